"""Which objects are of the type that a search names. Subclasses count."""

from collections.abc import Collection
from functools import cached_property

from scenewright.core.catalog import did_you_mean
from scenewright.core.errors import Refused
from scenewright.project.model.graph import MONO_BEHAVIOUR, Component, Object
from scenewright.project.model.view import ProjectView
from scenewright.project.store.asset_paths import asset_path
from scenewright.project.store.guids import BARE_GUID
from scenewright.project.types.scripts import SCRIPT_ID, file_stem
from scenewright.unity import builtin_assets
from scenewright.unity.file_kinds import is_script
from scenewright.unity.unity_classes import family, unity_classes
from scenewright.unity_yaml.fields import FileRef

_ANY_COMPONENT = ("component", "behaviour")
_ANY_SCRIPT = ("monobehaviour", "scriptableobject")


class WantedType:
    """A type, given by its short or full name, or by the path or GUID of its script."""

    def __init__(self, view: ProjectView, given: str, kinds: Collection[str]) -> None:
        """`kinds` are those that the project's files hold, as `labels.kinds` writes them."""
        self._view, self._given, self._guid = view, given, ""
        if bare := BARE_GUID.fullmatch(given.lower()):
            self._guid = bare[1]
        elif is_script(given):
            self._guid = view.guid(asset_path(view, given)) or ""
        self._name = given.rpartition(".")[2].lower()
        self.kinds = {kind for kind in kinds if self.includes(kind)}
        """Those of the project's kinds that are of this type."""
        if not self.kinds and not self._guid:
            self._require_known(kinds)

    def fits(self, thing: Object) -> bool:
        if self._name in _ANY_COMPONENT:
            return isinstance(thing, Component)
        if thing.class_id != MONO_BEHAVIOUR:
            return thing.kind in self.kinds or thing.type.lower() == self._name
        if self._name in _ANY_SCRIPT:
            return isinstance(thing, Component) == (self._name == "monobehaviour")
        script = thing.script
        if f"{script.id}:{script.guid}" in self.kinds:
            return True
        if script.id == SCRIPT_ID and self._view.guids.path(script.guid):
            return False  # It has a name, and need not be parsed for it.
        return not self._view.scripts.name(script) and f":{thing.type}" in self.kinds

    def markers(self) -> list[bytes]:
        """Text that each document of this type holds."""
        return [
            (kind.partition(":")[2] if ":" in kind else f"\n{kind}:").encode()
            for kind in self.kinds
        ]

    def has_renamed_fields(self) -> bool:
        """Whether a file may save a field of this type under a former name."""
        parts = (kind.partition(":") for kind in self.kinds)
        scripts = (FileRef(int(id), guid) for id, _, guid in parts if id and guid)
        for declared in filter(None, map(self._view.scripts.type_of, scripts)):
            if any(field.variable.former_names for field in declared.fields.values()):
                return True
        return False

    def includes(self, kind: str) -> bool:
        id, colon, rest = kind.partition(":")
        if not colon:
            if kind == "MonoBehaviour" and self._name in _ANY_SCRIPT:
                return True
            is_old_layer = kind == "Behaviour" and self._name in ("flarelayer", "guilayer")
            return self._name in _ANY_COMPONENT or is_old_layer or self._is_in_family(kind)
        if not id:
            return self._is_in_family(rest)
        return self._includes_script(FileRef(int(id), rest))

    def _includes_script(self, script: FileRef) -> bool:
        if script.guid == self._guid:
            return True
        scripts = self._view.scripts
        if self._view.guids.path(script.guid) in self._unrelated_scripts:
            return False
        declared = scripts.type_of(script)
        if self._guid:
            base = scripts.type_in(self._view.guids.path(self._guid) or "")
            return bool(declared and base and declared.is_a(base))
        if declared is None:
            return self._is_in_family(scripts.name(script) or "")
        return declared.is_a(self._given) or self._is_in_family(declared.outside_base)

    @cached_property
    def _unrelated_scripts(self) -> set[str]:
        """The scripts that names alone rule out, so that they need not be parsed."""
        scripts = self._view.scripts
        names = scripts.names
        if self._guid:
            base = scripts.type_in(self._view.guids.path(self._guid) or "")
            roots = {base.name} if base else set()
        else:
            roots = names.spellings(self._name) | set(filter(self._is_in_family, names.heirs))
        related = set(names.declaring(names.with_heirs(roots)))
        # A script that does not parse is taken for the class that it is named for.
        related.update(path for path in names.paths if self._is_in_family(file_stem(path)))
        scripts.load(related)
        return set(names.paths) - related

    def _is_in_family(self, kind: str) -> bool:
        if self._name in _ANY_SCRIPT or not kind or self._is_own_class_by_full_name:
            return False
        return self._name in map(str.lower, family(kind))

    @cached_property
    def _is_own_class_by_full_name(self) -> bool:
        return "." in self._given and bool(self._view.scripts.find(self._given))

    def _require_known(self, kinds: Collection[str]) -> None:
        """A misspelt name must not pass for a type that nothing has."""
        scripts = self._view.scripts
        names = set(unity_classes())
        names |= {script[0] for script in builtin_assets.PACKAGE_SCRIPTS.values()}
        names |= {kind for kind in kinds if ":" not in kind}
        names |= scripts.unknown.keys()
        own = scripts.all_types
        if self._name in (*map(str.lower, names), *_ANY_COMPONENT, *_ANY_SCRIPT):
            return
        if any(script_type.is_a(self._given) for script_type in own):
            return
        for script_type in own:
            names |= {script_type.full_name, script_type.name}
        fix = "For a class of a package that is not on disk, give its script's GUID."
        raise Refused(
            f"No file has a {self._given!r}, and neither Unity nor a script on disk declares one.",
            fix=did_you_mean(self._name, names) + fix,
            code="bad_argument",
        )
