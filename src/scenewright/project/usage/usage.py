"""What uses an asset, an object, a class, a tag or a layer."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property, partial

from msgspec import structs

from scenewright.core.errors import Refused
from scenewright.core.unread import Reason, Unread
from scenewright.project.model.graph import PREFAB_ASSET_ID, GameObject, Object, Scene
from scenewright.project.store import settings
from scenewright.project.store.source import folders_above
from scenewright.project.store.tree import folded
from scenewright.project.types.csharp_types import ScriptType
from scenewright.project.types.scripts import file_stem
from scenewright.project.usage import file_references as ln
from scenewright.project.usage import labels
from scenewright.project.usage.guid_holders import GuidHolders
from scenewright.project.usage.index import Answer, Question, UsageIndex
from scenewright.project.usage.mentions import as_utf8, guid_offsets, read_mentions
from scenewright.project.usage.model_links import LINKABLE, MODEL_FILES, NAMED_FILES, ModelLinks
from scenewright.project.usage.names import (
    CLASS_NAMES,
    NAMES,
    Name,
    Named,
    names_of_asset,
    names_of_class,
    names_of_shader,
    places_by_name,
    text_of,
)
from scenewright.project.usage.opaque import may_hold_objects, may_use
from scenewright.project.usage.parts import copies_in, with_stubs
from scenewright.project.usage.paths import written_paths
from scenewright.project.usage.place import Place
from scenewright.project.usage.type_names import type_uses
from scenewright.project.usage.use import By, Use, use_without_guid
from scenewright.unity.file_kinds import (
    FileKind,
    is_binary,
    is_meta,
    is_scene,
    is_scene_or_prefab,
    is_script,
    kind_of,
)
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import PREAMBLE
from scenewright.unity_yaml.fields import FileRef


class Usage(UsageIndex):
    """What uses what in a project."""

    def users(self, target: str | Collection[Object] | ScriptType | Name) -> Answer[Use]:
        """What other files use of a target.

        That is an asset or a folder by its path, some objects of one file, a class with its
        subclasses, a tag or a layer.
        """
        if isinstance(target, str):
            return self._users_from_outside(self.assets_in(target))
        if isinstance(target, Name):
            return Answer(self._written(target, target.text), self.opaque(is_script))
        if isinstance(target, ScriptType):
            return self._users_of_class(target)
        return self._users_of_objects(target)

    def refresh(self, paths: Collection[str]) -> None:
        super().refresh(paths)
        vars(self).pop("_build_scene_names", None)
        if any(NAMES.wants(path.lower()) for path in paths):
            vars(self).pop("names", None)
            vars(self).pop("class_names", None)
        if any(path.lower().endswith((*LINKABLE, *MODEL_FILES)) for path in paths):
            vars(self).pop("models", None)

    def widen(self, path: str, added: bytes) -> None:
        """Take in the assets and classes that some new documents of a file name, and no more."""
        new = read_mentions(path, PREAMBLE.encode() + added)
        if new:
            old = self.mentions[path]
            unknown = [guid for guid in new.guids.split() if guid not in old.guids]
            sources = [guid for guid in new.sources.split() if guid not in old.sources]
            if sources:
                vars(self).pop("nesting", None)
            self.mentions[path] = structs.replace(
                old,
                guids=" ".join([old.guids, *unknown]),
                sources=" ".join([old.sources, *sources]).strip(),
                paths=old.paths + new.paths,
                is_entry_point=old.is_entry_point or new.is_entry_point,
                has_saved_classes=old.has_saved_classes or new.has_saved_classes,
            )

    # Assets

    def assets_in(self, path: str) -> set[str]:
        """An asset, or a folder with all that is in it."""
        inside = self.view.walk(path) if self.view.is_folder(path) else ()
        return {path, *(asset for asset, _ in inside if not is_meta(asset))}

    def _users_from_outside(self, assets: set[str]) -> Answer[Use]:
        answer = self.users_of_assets(assets)
        asset_of = self.view.guids.asset_of
        found = [use for use in answer.found if asset_of(use.place.file) not in assets]
        # An unread `.meta` or folder among the assets hides GUIDs that others may use.
        inside = {asset for asset in assets if not self.view.is_folder(asset)}
        return Answer(found, [file for file in answer.unread if file.path not in inside])

    def users_of_assets(self, assets: set[str]) -> Answer[Use]:
        """What uses these assets in any way, be it one of them."""
        answer = self.users_of_guids(self.guids_of(*assets)) + self._users_of_scripts(assets)
        by_place = self.users_of_places(assets)
        # A URL in UI Toolkit has both the GUID and the path.
        lines = {(use.place.where, self.view.guids.path(use.target.guid)) for use in answer.found}
        answer += by_place.where(lambda use: (use.place.where, use.subject) not in lines)
        return answer + Answer([], self.unread_users(assets))

    def unread_users(self, assets: Collection[str]) -> list[Unread]:
        """The opaque files that could use one of these assets."""
        if any(asset.lower().endswith(LINKABLE) for asset in assets):
            for model in self.models.unread:
                self.unread[model] = Unread(model, Reason.LFS_POINTER)
        return self.opaque(partial(may_use, self.view, assets=assets))

    def users_of_places(self, assets: set[str]) -> Answer[Use]:
        """The uses of these assets that depend on where they lie, or on what they are called."""
        answer: Answer[Use] = Answer()
        by_path = {folded(asset): asset for asset in assets}
        for file in self.files_with_paths(assets):
            for place, path in self.paths_in(file):
                if asset := by_path.get(folded(path)):
                    answer.found.append(use_without_guid(place, By.PATH, asset))
        folders: set[str] = set()
        for asset in sorted(assets):
            answer.found += self.users_by_name(asset)
            folders.update(folders_above(asset))
        if any(asset.lower().endswith(LINKABLE) for asset in assets):
            for model, asset in self.models.users_of(assets):
                place = Place(model, 1, field="by name")
                answer.found.append(use_without_guid(place, By.MODEL, asset))
        above = self.users_of_guids(self.guids_of(*folders - assets))
        return answer + Answer([use._replace(by=By.FOLDER) for use in above.found], above.unread)

    def users_of_guids(self, guids: Collection[str]) -> Answer[Use]:
        """Every place that holds one of these GUIDs, whose assets need not exist."""
        wanted = set(guids) - {""}
        files = self.files_naming(wanted)
        of_objects = {file for file in files if self.mentions[file].kinds}
        question = Question(" ".join(sorted(wanted)), list[Use])
        answer = self.each_file(of_objects, partial(guid_uses, wanted), question=question)
        unparsed = {file.path for file in answer.unread}
        for file in files:
            if file in unparsed or file not in of_objects:
                lines = self.lines_with_guids(file)
                answer.found += [use for use in lines if use.target.guid in wanted]
        answer.found.sort(key=lambda use: use.place.file)
        return answer

    def guids_of(self, *assets: str) -> set[str]:
        """The GUIDs of some assets. A `.meta` in conflict gives both of its own."""
        guids: set[str] = set()
        for asset in assets:
            with suppress(Refused):  # The `.meta` is among the unread files.
                guids.add(self.view.guid(asset) or "")
            if meta := self.mentions.get(self.view.meta_of(asset)):
                guids.update(meta.rival_guids)
        return guids - {""}

    def users_by_name(self, asset: str) -> list[Use]:
        names = names_of_asset(asset)
        if is_scene(asset) and asset not in self._build_scene_names:
            names = names.difference(*self._build_scene_names.values())
        if kind_of(asset) is FileKind.SHADER:
            names |= names_of_shader(self.view, asset)
        if is_script(asset):
            for declared in self.view.scripts.outline(asset).types:
                names |= names_of_class(declared)
        return [use for name in sorted(names) for use in self._written(name, asset)]

    def _written(self, name: Name, subject: str) -> list[Use]:
        names = self.class_names if name.kind in (Named.CLASS, Named.ELEMENT) else self.names
        return [use_without_guid(place, By.NAME, subject) for place, _ in names.get(name, ())]

    @cached_property
    def _build_scene_names(self) -> dict[str, set[Name]]:
        """Of scenes that have the same name, code loads one that is in the build."""
        with suppress(Refused):
            scenes = settings.build_scenes(self.view)
            return {scene.path: names_of_asset(scene.path) for scene in scenes}
        return {}

    @cached_property
    def names(self) -> dict[Name, list[tuple[Place, Name]]]:
        return places_by_name(self.facts(NAMES))

    @cached_property
    def class_names(self) -> dict[Name, list[tuple[Place, Name]]]:
        """As `names`, but complete only for classes, and far quicker to find."""
        return places_by_name(self.facts(CLASS_NAMES))

    @cached_property
    def models(self) -> ModelLinks:
        return ModelLinks(self.view, self.facts(NAMED_FILES))

    def paths_in(self, file: str) -> Iterator[tuple[Place, str]]:
        """The paths that a file writes."""
        text = text_of(file, self.view.read(file) or b"")
        line = 1
        position = 0
        for written in written_paths(file, text):
            line += text.count("\n", position, written.start)
            position = written.start
            yield Place(file, line), written.path

    def lines_with_guids(self, file: str) -> Iterator[Use]:
        """The GUIDs in a file that is not made of Unity objects, or that does not parse."""
        try:
            data = as_utf8(self.view.read(file) or b"")
        except Refused:
            return  # It is among the unread files.
        if is_binary(data):
            for guid in self.mentions[file].guids.split() if file in self.mentions else ():
                yield Use(Place(file, 1), FileRef(0, guid))
            return
        own = self.view.guid(self.view.guids.asset_of(file))
        line = 1
        position = 0
        for offset, guid in sorted(guid_offsets(data)):
            line += data.count(b"\n", position, offset)
            position = offset
            if guid != own:
                yield Use(Place(file, line), FileRef(ln.id_before(data, offset), guid))

    # Classes

    def script_guids(self, owner: ScriptType) -> set[str]:
        """The GUIDs of the scripts that stand for a class or a subclass."""
        guids = set()
        for heir in self.view.scripts.subclasses(owner):
            for part in heir.parts:
                bound = self.view.scripts.type_in(part.path)
                if bound and bound.is_a(owner):
                    guids |= self.guids_of(part.path)
        return guids

    def _users_of_class(self, owner: ScriptType) -> Answer[Use]:
        heirs = self.view.scripts.subclasses(owner)
        answer = self.users_of_guids(self.script_guids(owner))
        answer += self.saved_classes({heir.full_name: owner.full_name for heir in heirs})
        for heir in heirs:
            for name in sorted(names_of_class(heir.parts[0].declared)):
                answer.found += self._written(name, owner.full_name)
        return answer + Answer([], self.unread_about(owner))

    def _users_of_scripts(self, assets: set[str]) -> Answer[Use]:
        classes: dict[str, str] = {}
        for script in filter(is_script, assets):
            outline = self.view.scripts.outline(script)
            classes |= dict.fromkeys(outline.unknown, script)
            if not outline.is_parsed:
                classes[file_stem(script)] = script
            classes |= {declared.full_name: script for declared in outline.types}
        if not classes:
            return Answer()
        return self.saved_classes(classes) + self.users_of_guids(self._heirs_outside(classes))

    def _heirs_outside(self, classes: dict[str, str]) -> set[str]:
        """The GUIDs of other scripts whose classes extend one that only these scripts declare."""
        scripts = self.view.scripts
        inside = set(classes.values())
        guids = set()
        for name in scripts.names.with_heirs(name.rpartition(".")[2] for name in classes):
            for path in set(scripts.names.scripts.get(name, ())) - inside:
                heir = scripts.type_in(path)
                for base in heir.lineage if heir else ():
                    if inside.issuperset(part.path for part in base.parts):
                        guids |= self.guids_of(path)
        return guids

    def saved_classes(self, subjects: dict[str, str]) -> Answer[Use]:
        """The `[SerializeReference]` objects of some classes, given as `{full name: subject}`."""
        if not subjects:
            return Answer()
        files = [path for path, mentions in self.mentions.items() if mentions.has_saved_classes]
        words = {name.rpartition(".")[2] for name in subjects}
        for moved in self.view.scripts.moved if files else ():
            if moved.full_name in subjects:
                formers = filter(None, (part.declared.moved_from for part in moved.parts))
                words |= {former.name for former in formers if former.name}
        question = Question(f"classes {sorted(subjects.items())}", list[Use])
        return self.each_file(
            files, partial(_class_uses, subjects), holding=words, question=question
        )

    def unread_about(self, owner: ScriptType) -> list[Unread]:
        """The unread files that could hold an object of a class, or declare a subclass of it."""
        scripts = self.view.scripts
        family = [heir.name for heir in scripts.subclasses(owner)]
        return self.unread_holders() + scripts.unread_naming(family)

    def unread_holders(self) -> list[Unread]:
        """The opaque files that could hold GameObjects or the values of scripts."""
        return self.opaque(partial(may_hold_objects, self.view))

    # Objects, tags and layers

    def _users_of_objects(self, parts: Collection[Object]) -> Answer[Use]:
        scene = next(iter(parts)).scene
        if not scene.guid or is_scene(scene.path):
            return Answer()
        ids = {part.id for part in parts}
        targets = {scene.guid: with_stubs(scene, ids)}
        answer: Answer[Use] = Answer([], self.unread_holders())
        if any(root in parts for root in scene.roots):
            targets[scene.guid] |= {PREFAB_ASSET_ID, 0}  # Each instance is then a use.
        elif scene.is_prefab:
            holders = self.instances_of([scene.path])
            copies = self.each_file(holders, partial(copies_in, scene.path, ids))
            answer += Answer([use for held in copies.found for use in held.uses], copies.unread)
            targets |= {held.guid: held.ids for held in copies.found if held.guid}

        def is_for_them(use: Use) -> bool:
            return use.target.id in targets[use.target.guid] and use.place.file != scene.path

        return answer + self.users_of_guids(targets).where(is_for_them)

    def objects_with(self, label: str, values: Collection[str]) -> Answer[Use]:
        """The GameObjects that are given one of these tags or layers. See `labels`."""
        files = self.files_labelled(label, values)
        answer = self.each_file(files, partial(_objects_with, f"m_{label}", values))
        return answer + Answer([], self.opaque(is_scene_or_prefab))


def guid_uses(guids: Collection[str] | None, scene: Scene) -> Iterator[Use]:
    """Where a file holds these GUIDs; with None, those of any other asset."""
    documents = scene.index(GuidHolders).documents_with(guids) if guids else None
    for link in (*ln.links(scene, documents), *ln.guids_as_text(scene, guids or (), documents)):
        guid = link.target.guid
        if guid in guids if guids else guid not in ("", scene.guid):
            yield Use(link.place, link.target)


def _class_uses(subjects: dict[str, str], scene: Scene) -> Iterator[Use]:
    scripts = scene.view.scripts
    for document in scene.file.documents.values():
        for use in type_uses(document):
            found = use.type.find(scripts)
            if use.form in ("qualified", "identifier") and (not found or found.outside_base):
                continue  # It only repeats what a GUID says.
            name = found.full_name if found else use.type.name.rpartition("/")[2]
            if name in subjects and (found or scripts.unread_script(name)):
                line = document.line_of(use.keys)
                place = ln.place(scene, line, scene.get(document.id), f.join_path(use.keys))
                yield use_without_guid(place, By.SAVED_CLASS, subjects[name])


def _objects_with(field: str, values: Collection[str], scene: Scene) -> Iterator[Use]:
    for node in scene.objects.values():
        if isinstance(node, GameObject) and (node.source is None or field in node.overrides):
            value = f.text(node.peek(field))
            if value in values or value.casefold() in values or (value and labels.UNSURE in values):
                line = node.origins((field,))[0].line
                yield use_without_guid(ln.place(scene, line, node, field), By.NAME, value)
