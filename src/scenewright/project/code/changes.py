"""What was renamed in the code between an earlier state of the project and now."""

import re
from collections.abc import Callable, Collection, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from scenewright.project.code.listeners import keyword
from scenewright.project.model.saved_forms import INTEGERS
from scenewright.project.model.view import ProjectView
from scenewright.project.types.csharp import UNKNOWN_NAME, Outline
from scenewright.project.types.csharp_types import ScriptField, ScriptType
from scenewright.project.types.scripts import SCRIPT_ID
from scenewright.project.usage.type_names import TypeName
from scenewright.unity.file_kinds import is_script
from scenewright.unity.unity_classes import family
from scenewright.unity_yaml.fields import FileRef

_ALIKE = 0.6
_CLEARLY_MORE_ALIKE = 0.05
_NUMBERS = (*INTEGERS, "float", "double")
_COMMON_VALUE = re.compile(r'[01](\.0*)?[fF]?|true|false|null|""|new.*\(\)|\w+\.(zero|one|white)|')
"""An initialiser that is too common to tell a field by."""


class Successors(NamedTuple):
    """The members that one may have become. A single one is in doubt if others may be it too."""

    names: tuple[str, ...]
    is_certain: bool


class RenamedField(NamedTuple):
    owner: ScriptType
    old: str
    new: Successors


class _Declared(NamedTuple):
    """A field, a method or a class, with what could show it to be the same after a rename."""

    name: str
    shape: object
    value: str | None = None


class _Match(NamedTuple):
    """A member that is gone and one that is new, with the evidence that they are the same."""

    signs: int
    likeness: float
    has_same_value: bool
    old: str
    new: str

    def is_as_good_as(self, best: "_Match") -> bool:
        is_close = self.likeness > best.likeness - _CLEARLY_MORE_ALIKE
        return is_close and (self.signs, self.has_same_value) >= (best.signs, best.has_same_value)


class CodeChanges:
    """Compares the classes of two states. `changed` are the files that differ between them."""

    def __init__(self, now: ProjectView, past: ProjectView, changed: Collection[str]) -> None:
        self._now = now
        self._past = past
        self._scripts = sorted(path for path in changed if is_script(path))

    @property
    def has_changed(self) -> bool:
        return bool(self._scripts)

    def former_scripts(self) -> list[FileRef]:
        """The scripts that have changed."""
        guids = filter(None, map(self._past.guid, self._scripts))
        return [FileRef(SCRIPT_ID, guid) for guid in guids]

    def past_type(self, script: FileRef) -> ScriptType | None:
        """A script's class as it was; None if no code has changed."""
        return self._past.scripts.type_of(script) if self._scripts else None

    def successor(self, former: ScriptType) -> ScriptType | None:
        """What a class of the earlier state has become."""
        scripts = self._now.scripts
        guid = self._past.guid(former.path) or ""
        is_main = self._past.scripts.type_in(former.path) is former and former.outside_base
        if is_main and (found := scripts.type_of(FileRef(SCRIPT_ID, guid))):
            return found
        namesakes = scripts.named(former.name)
        same = [found for found in namesakes if found.full_name == former.full_name]
        if same:
            return min(same, key=lambda found: found.assembly != former.assembly)
        moved = [found for found in namesakes if not self._past.scripts.find(found.full_name)]
        if len(moved) == 1:
            return moved[0]
        path = self._now.guids.path(guid) or former.path
        before = _classes(self._past.scripts.outline(former.path))
        new_name = _certain_name(before, _classes(scripts.outline(path)), former.full_name)
        return next((found for found in scripts.find(new_name or "") if found.path == path), None)

    def renamed_class(self, name: TypeName) -> ScriptType | None:
        former = name.find_exact(self._past.scripts)
        return self.successor(former) if former else None

    def renamed_fields(self) -> Iterator[RenamedField]:
        """The saved fields with a new name and no `[FormerlySerializedAs]` for the old one."""
        changed = set(self._scripts)
        for former in self._past.scripts.declared_in(changed) if changed else ():
            if any(part.path in changed for part in former.parts) and former.fields:
                now = self.successor(former)
                if now and now.is_parsed and former.is_parsed:
                    yield from self._renamed_in(former, now)

    def _renamed_in(self, former: ScriptType, now: ScriptType) -> Iterator[RenamedField]:
        def is_like(old: str, new: str) -> bool:
            return self._has_like_type(former.fields[old], now.fields[new])

        pairs = _pair(_fields(former.fields), _fields(now.fields, former.fields), is_like)
        for name, field in former.fields.items():
            kept = now.field(name)
            new = Successors((kept.name,), is_certain=True) if kept else pairs.get(name)
            if new is None or field.owner is not former:
                continue
            candidates = [now.fields[name] for name in new.names]
            if any(UNKNOWN_NAME in candidate.variable.former_names for candidate in candidates):
                continue
            owner = candidates[0].owner if new.is_certain else now
            for old in (name, *field.variable.former_names):
                if now.field(old) is None and not self._now.scripts.may_hide(now, old):
                    yield RenamedField(owner, old, new)

    def _has_like_type(self, old: ScriptField, new: ScriptField) -> bool:
        """Whether the new field's type can hold the old one's values."""
        if _storage(old) != _storage(new):
            return False
        if keyword(old.item_type) == keyword(new.item_type):
            return True
        was = old.script_type and self.successor(old.script_type)
        if was and new.script_type:
            is_shared = was.outside_base or new.variable.by_reference
            return was is new.script_type or bool(is_shared and was.is_a(new.script_type))
        kind = was.outside_base if was else keyword(old.item_type)
        return keyword(new.item_type) in family(kind) or (_is_number(old) and _is_number(new))

    def renamed_method(self, script: FileRef, name: str) -> str | None:
        """The method of a script's class that took the place of one which it had."""
        before = _methods(self.past_type(script))
        return _certain_name(before, _methods(self._now.scripts.type_of(script)), name)


def _classes(script: Outline) -> list[_Declared]:
    return [_Declared(declared.full_name, declared.kind) for declared in script.types]


def _methods(owner: ScriptType | None) -> list[_Declared]:
    return (
        [_Declared(method.name, method.parameters) for method in owner.methods()] if owner else []
    )


def _fields(fields: dict[str, ScriptField], earlier: Collection[str] = ()) -> list[_Declared]:
    """Each field, under the name that it had among the `earlier` ones if it declares that."""
    members = []
    for field in fields.values():
        names = [name for name in (field.name, *field.variable.former_names) if name in earlier]
        name = names[0] if names else field.name
        members.append(_Declared(name, keyword(field.item_type), field.variable.initializer))
    return members


def _storage(field: ScriptField) -> tuple[bool, bool]:
    """Whether a field is a list, and whether it holds managed references."""
    return field.item_type != field.type, field.variable.by_reference


def _is_number(field: ScriptField) -> bool:
    inner = field.script_type
    return inner.kind == "enum" if inner else keyword(field.item_type) in _NUMBERS


def _likeness(old: str, new: str) -> float:
    names = [name.replace("k__BackingField", "").strip("<>").lower() for name in (old, new)]
    short, long = sorted((name.removeprefix("m_").strip("_") for name in names), key=len)
    ratio = SequenceMatcher(None, short, long).ratio()
    return max(ratio, _ALIKE) if len(short) > 2 and short in long else ratio


def _certain_name(before: list[_Declared], after: list[_Declared], old: str) -> str | None:
    new = _pair(before, after, lambda old, new: True).get(old)
    return new.names[0] if new and new.is_certain else None


def _pair(
    before: list[_Declared], after: list[_Declared], is_like: Callable[[str, str], bool]
) -> dict[str, Successors]:
    """What each member that is gone has become. The best matches are settled first."""
    matches = [match for match in _matches(before, after) if is_like(match.old, match.new)]
    pairs: dict[str, Successors] = {}
    contested: set[str] = set()
    while matches:
        best = max(matches)
        equals = [match for match in matches if match.is_as_good_as(best)]
        names = tuple(sorted({match.new for match in equals if match.old == best.old}))
        has_rival = any(match.new == best.new and match.old != best.old for match in equals)
        is_certain = len(names) == 1 and not has_rival and best.new not in contested
        pairs[best.old] = Successors(names, is_certain)
        matches = [match for match in matches if match.old != best.old]
        if is_certain:
            matches = [match for match in matches if match.new != best.new]
        else:
            contested.update(names)
    return pairs


def _matches(before: list[_Declared], after: list[_Declared]) -> Iterator[_Match]:
    """Any two of these signs make a match: the same type, the same place among the members that
    stayed, and a like name or the same initialiser.
    """
    kept = {member.name for member in before} & {member.name for member in after}
    for old, old_place in _places(before, kept):
        for new, new_place in _places(after, kept):
            likeness = _likeness(old.name, new.name)
            has_value = old.value == new.value and not _COMMON_VALUE.fullmatch(old.value or "")
            is_alike = likeness >= _ALIKE
            signs = (old.shape == new.shape) + (old_place == new_place) + (is_alike or has_value)
            if signs >= 2:
                yield _Match(signs, likeness if is_alike else 0, has_value, old.name, new.name)


def _places(members: list[_Declared], kept: set[str]) -> Iterator[tuple[_Declared, str]]:
    """The members that are not kept, each with the name of the kept one before it."""
    last = ""
    for member in members:
        if member.name in kept:
            last = member.name
        else:
            yield member, last
