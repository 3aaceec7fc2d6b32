"""What changed between two versions of one scene, prefab or other text asset."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import structs

from scenewright.analysis.diff.change import Change, ChangeKind, kind_of
from scenewright.analysis.diff.collisions import MATRIX, changed_pairs
from scenewright.analysis.diff.compare import Comparison, Difference
from scenewright.analysis.diff.wording import POSE, Wording
from scenewright.core.ordering import longest_rise
from scenewright.project.model.graph import (
    SCENE_ROOTS,
    Component,
    GameObject,
    Instance,
    Object,
    Scene,
    node_of,
)
from scenewright.project.model.subjects import field_name
from scenewright.project.model.view import ProjectView
from scenewright.project.store.settings import layers
from scenewright.project.usage import file_references as ln
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.fields import Keys
from scenewright.unity_yaml.instances import REMOVALS, SOURCE_KEY

_KEPT_IN_STEP = ("m_RootOrder", "m_LocalEulerAnglesHint")


class SceneChanges:
    """The changes of one file.

    Both versions must be expanded with the same prefabs, or a prefab's change is told again here.
    """

    def __init__(self, old: Scene, new: Scene, past: ProjectView) -> None:
        self._old = old
        self._new = new
        self._words = Wording(new, past)
        self.comparison = Comparison(old, new)

    def __iter__(self) -> Iterator[Change]:
        for node in self._old.walk():
            if not _twin(node, self._new) and not _comes_with_parent(node, self._new):
                yield self._change("removed", node, note=self._words.contents(node))
        yield from self._reordered(self._old.roots, self._new.roots)
        for node in self._new.walk():
            if former := _twin(node, self._old):
                yield from self._kept(former, node)
            else:
                yield from self._added(node)
        yield from self._members(_loose(self._old), _loose(self._new))
        for id, instance in self._new.instances.items():
            yield from self._unseen_overrides(self._old.instances.get(id), instance)

    def _change(
        self,
        kind: ChangeKind,
        subject: Object,
        line: int = 0,
        field: str | None = None,
        **rest: Any,
    ) -> Change:
        place = ln.place(self._new, line or subject.line, subject, field)
        place.component = place.component and self._words.type(subject)
        return Change(**structs.asdict(place), kind=kind, **rest)

    def _added(self, node: GameObject) -> Iterator[Change]:
        if not _comes_with_parent(node, self._old):
            notes = filter(None, [self._words.contents(node), *self._words.traits(node)])
            yield self._change("added", node, note="; ".join(notes))
        for part in (node, *node.components):
            if part.instance:
                yield from self._first_overrides(part)
            elif node.instance:
                yield self._change("added", part, note=self._words.settings(part))

    def _first_overrides(self, copy: Object) -> Iterator[Change]:
        """Where a new instance differs from its prefab, apart from its name and pose."""
        if copy.source is None or not copy.overrides or copy.instance is None:
            return
        is_root = node_of(copy) is copy.instance.root
        set_here = _overridden_keys(copy)
        comparison = Comparison(copy.source.scene, self._new)
        for difference in comparison.fields(copy.source.fields, copy.fields):
            if difference.keys in set_here and not (
                is_root and difference.keys[0] in (*POSE, "m_Name")
            ):
                yield self._field_change(copy.source, copy, difference, "override")

    def _kept(self, old: GameObject, new: GameObject) -> Iterator[Change]:
        if (old.parent and old.parent.id) != (new.parent and new.parent.id):
            yield self._change("moved", new, before=old.path, after=new.path)
        if old.name != new.name:
            yield self._change("renamed", new, before=old.name, after=new.name)
        if old.instance and new.instance and new is new.instance.root:
            before = self._words.prefab(old.instance)
            after = self._words.prefab(new.instance)
            if before != after:
                yield self._change("changed", new, 0, SOURCE_KEY, before=before, after=after)
        yield from self._fields(old, new)
        yield from self._members(old.components, new.components)
        yield from self._reordered(old.components, new.components)
        yield from self._reordered(old.children, new.children)

    def _members(self, old: Sequence[Object], new: Sequence[Object]) -> Iterator[Change]:
        before = {(member.id, member.class_id): member for member in old}
        after = {(member.id, member.class_id): member for member in new}
        for key, member in before.items():
            if key not in after:
                yield self._change("removed", member, note="override" if member.instance else None)
        for key, member in after.items():
            if key in before:
                yield from self._fields(before[key], member)
            elif member.instance:
                yield self._change("added", member, note="override reverted")
            else:
                yield self._change("added", member, note=self._words.settings(member))

    def _fields(self, old: Object, new: Object) -> Iterator[Change]:
        if old.document and new.document and old.document.text == new.document.text:
            return
        if old.instance and new.instance and old.overrides == new.overrides:
            return
        was = _overridden_keys(old)
        now = _overridden_keys(new)
        changed: set[str | int] = set()
        for difference in self.comparison.fields(old.fields, new.fields):
            changed.add(difference.keys[0])
            if difference.keys != ("m_Name",) or not isinstance(new, GameObject):
                note = "override" if new.instance else None
                if difference.keys in was and difference.keys not in now:
                    note = "override reverted"
                yield self._field_change(old, new, difference, note)
        for key in sorted({keys[0] for keys in was ^ now if len(keys) == 1} - changed, key=str):
            if key in new.fields and key not in _KEPT_IN_STEP:
                verb = "added" if (key,) in now else "removed"
                same = Difference((key,), old.fields.get(key), new.fields[key])
                note = f"override {verb}, with the prefab's value"
                yield self._field_change(old, new, same, note)

    def _field_change(
        self,
        old: Object,
        new: Object,
        difference: Difference,
        note: str | None,
    ) -> Change:
        keys, before, after = difference
        origin = next(iter(new.origins(keys)), None)
        line = origin.line if origin and origin.path == self._new.path else 0
        field = field_name(old.fields if after is None else new.fields, keys)
        was, now = self._words.pair(old.scene, before, after)
        if keys == (MATRIX,):
            was, now = changed_pairs(before, after, layers(self._new.view)) or (was, now)
        kind = kind_of(before, after)
        return self._change(kind, new, line, field, before=was, after=now, note=note)

    def _reordered(self, old: Sequence[Object], new: Sequence[Object]) -> Iterator[Change]:
        places = {member.id: place for place, member in enumerate(old)}
        steady = longest_rise([places[member.id] for member in new if member.id in places])
        for place, member in enumerate(new):
            if member.id in places and places[member.id] not in steady:
                before = f"index {places[member.id]}"
                yield self._change("reordered", member, before=before, after=f"index {place}")

    def _unseen_overrides(self, old: Instance | None, new: Instance) -> Iterator[Change]:
        """Overrides of a model's parts, which have no objects here to compare."""
        if new.root is None or (new.prefab and new.prefab.is_complete):
            return
        before = _unseen(self._old, old)
        after = _unseen(self._new, new)
        for id, path in after | before:
            was = before.get((id, path))
            now = after.get((id, path))
            if self.comparison.differ(path, was, now):
                texts = self._words.pair(self._old, was, now)
                yield self._change(
                    kind_of(was, now),
                    new.root,
                    field=path,
                    before=texts[0],
                    after=texts[1],
                    note=f"override of part {id}",
                )


def _twin(node: GameObject, scene: Scene) -> GameObject | None:
    """The same GameObject in the other version."""
    found = scene.objects.get(node.id)
    return found if isinstance(found, GameObject) else None


def _comes_with_parent(node: GameObject, other: Scene) -> bool:
    """Whether it is an inner part of a prefab instance that came or went with its parent."""
    return bool(
        node.instance
        and node is not node.instance.root
        and node.parent
        and not _twin(node.parent, other)
    )


def _loose(scene: Scene) -> list[Object]:
    """The objects outside the hierarchy: a material, or a scene's settings."""
    loose = []
    for thing in scene.objects.values():
        is_structure = thing.class_id == SCENE_ROOTS or thing.kind in ("Prefab", "PrefabInstance")
        if not (is_structure or isinstance(thing, GameObject | Component)):
            loose.append(thing)
    return loose


def _overridden_keys(copy: Object) -> set[Keys]:
    """The keys of each override, and of every value that holds it."""
    paths = (f.stored_keys(copy.fields, f.split_path(path)) for path in copy.overrides)
    return {keys[:size] for keys in paths for size in range(1, len(keys) + 1)}


def _unseen(scene: Scene, instance: Instance | None) -> dict[tuple[int, str], Any]:
    if instance is None:
        return {}
    found: dict[tuple[int, str], Any] = {}
    for id, entries in instance.overrides.items():
        if instance.id_of(id) not in scene.objects:
            for path, override in entries.items():
                found[id, path] = override.value
    for keys in REMOVALS:
        for entry in instance.saved.entries(keys):
            id = f.ref(entry).id
            if id and not (instance.prefab and instance.prefab.get(id)):
                found[id, str(keys[-1])] = str(id)
    return found
