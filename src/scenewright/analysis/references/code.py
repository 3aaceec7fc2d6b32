"""Finds the uses of a C# class, a method or a field in a project's assets."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

from msgspec import structs

from scenewright.analysis.references.finder import Finder, Found
from scenewright.analysis.references.result import ListedUse
from scenewright.core.catalog import did_you_mean
from scenewright.core.errors import Failed
from scenewright.project.code.listeners import listeners
from scenewright.project.code.method_uses import event_uses, target_type
from scenewright.project.code.saved_fields import field_uses
from scenewright.project.model.graph import Scene
from scenewright.project.store.source import decode
from scenewright.project.types.csharp_text import whole_word, without_comments
from scenewright.project.types.csharp_types import ScriptType
from scenewright.project.usage import file_references as ln
from scenewright.project.usage import labels
from scenewright.project.usage.index import Answer, Question
from scenewright.project.usage.place import Place
from scenewright.project.usage.scope import files_holding

_UNSURE_RECEIVER = "the files do not show which script gets this event"


class CodeFinder:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._usage = finder.usage
        self._view = finder.view
        self._scripts = finder.view.scripts

    def find(self, name: str) -> Found | None:
        """The uses of `Class` or `Class.member`; None if the project has no such class."""
        outer, _, member = name.rpartition(".")
        if self._is_class(name):
            return self._class(self._scripts.one(name))
        return self._member(self._scripts.one(outer), member) if self._is_class(outer) else None

    def _is_class(self, name: str) -> bool:
        return bool(name and (self._scripts.find(name) or self._scripts.unread_script(name)))

    def _class(self, owner: ScriptType) -> Found:
        used_by = self._finder.listed(self._usage.users(owner))
        for use in used_by.found:
            if use.target == owner.path:
                use.target = owner.full_name
        if not owner.outside_base:
            used_by += self._inline(owner)
        return Found(owner.full_name, used_by, in_code=self.naming(owner))

    def _inline(self, owner: ScriptType) -> Answer[ListedUse]:
        """Where fields of a `[Serializable]` class, a struct or an enum are saved."""
        answer: Answer[ListedUse] = Answer()
        for holder in self._scripts.declared_in(self._scripts_holding(owner.name)):
            variables = chain.from_iterable(part.declared.variables for part in holder.parts)
            for name in sorted({field.name for field in variables if owner.name in field.type}):
                saved = holder.field(name)
                if saved and saved.script_type is owner and not saved.variable.by_reference:
                    names = {saved.name, *saved.variable.former_names}
                    answer += self._fields(holder, names, f"{holder.full_name}.{name}")
        return answer

    def _member(self, owner: ScriptType, name: str) -> Found:
        label = f"{owner.full_name}.{name}"
        saved = owner.field(name) or owner.field(f"<{name}>k__BackingField")
        used_by = self._listeners(owner, name, label)
        if saved or not owner.methods(name):
            names = {saved.name, *saved.variable.former_names} if saved else {name}
            used_by += self._fields(owner, names, label)
        if not saved:
            used_by += self._events(owner, name, label)
        members = {
            *owner.all_fields,
            *(method.name.removeprefix("set_") for method in owner.methods()),
        }
        for part in owner.parts:
            members.update(part.declared.properties)
        is_declared = saved or name in members or owner.methods(name)
        if not (is_declared or used_by.found) and owner.is_complete:
            fix = f"{did_you_mean(name, members)}Name a method, a property or a field."
            raise Failed(f"{owner.name} has no {name!r}.", fix=fix, code="not_found")
        used_by += Answer([], self._usage.unread_about(owner))
        return Found(label, used_by, in_code=self.naming(owner, name))

    def _listeners(self, owner: ScriptType, name: str, label: str) -> Answer[ListedUse]:
        methods = (name, f"set_{name}")
        paths = self._usage.files_labelled(labels.METHOD, methods)
        # An instance often sets only the target of a listener that its prefab names.
        paths |= self._usage.instances_of(paths)
        read = partial(_listeners_of, owner, methods, label)
        return self._usage.each_file(paths, read, question=Question(label, list[ListedUse]))

    def _events(self, owner: ScriptType, name: str, label: str) -> Answer[ListedUse]:
        found = []
        for use in event_uses(self._usage, owner, name, partial(ln.readable, self._view)):
            problem = _UNSURE_RECEIVER if use.is_meant == "unknown" else None
            if use.is_meant != "no":
                found += [_listed(place, label, problem) for place in use.places]
        return Answer(found)

    def _fields(self, owner: ScriptType, names: set[str], label: str) -> Answer[ListedUse]:
        if owner.outside_base:
            paths = set(self._usage.files_naming(self._usage.script_guids(owner)))
            paths |= self._usage.instances_of(paths)
        else:
            files = self._usage.mentions.items()
            paths = {path for path, mentions in files if labels.may_hold_values(mentions.kinds)}
        read = partial(_saved_fields, owner, sorted(names), label)
        question = Question(f"{label} field", list[ListedUse])
        return self._usage.each_file(paths, read, holding=names, question=question)

    def _scripts_holding(self, text: str) -> list[str]:
        scripts = self._usage.in_time(self._scripts.names.paths, "Reading the scripts")
        return files_holding(self._view, scripts, text)

    def naming(self, owner: ScriptType, member: str | None = None) -> list[Place]:
        """The first line of each script that names a class, or a member beside its class."""
        family = {*self._scripts.subclasses(owner), *owner.lineage}
        word = re.compile(whole_word(member or owner.name))
        context = re.compile("|".join(rf"\b{re.escape(kin.name)}\b" for kin in family))
        own = {part.path for part in owner.parts}
        found = []
        for path in self._scripts_holding(member or owner.name):
            if path in self._usage.unread or (path in own and not member):
                continue
            text = decode(self._view.read(path) or b"")
            if member and not (context.search(text) or f'"{member}"' in text):
                continue
            declared = _declaration_lines(owner, path, member) if member else set()
            for number in _lines_with(word, text):
                if number not in declared:
                    found.append(Place(path, number))
                    break
        return found


def _lines_with(word: re.Pattern[str], script: str) -> Iterator[int]:
    """The number of each line that has a word outside its comments."""
    code = without_comments(script) if word.search(script) else ""
    for found in word.finditer(code):
        yield code.count("\n", 0, found.start()) + 1


def _listeners_of(
    owner: ScriptType, methods: tuple[str, ...], label: str, scene: Scene
) -> Iterator[ListedUse]:
    for listener in listeners(scene):
        target = target_type(listener) if listener.method in methods else None
        if target and target.is_a(owner):
            yield _listed(listener.place, label)


def _saved_fields(
    owner: ScriptType, names: list[str], label: str, scene: Scene
) -> Iterator[ListedUse]:
    for name in names:
        for use in field_uses(scene, owner, name):
            yield _listed(use.place, label)


def _declaration_lines(owner: ScriptType, path: str, member: str) -> set[int]:
    lines = set()
    for part in chain.from_iterable(ancestor.parts for ancestor in owner.lineage):
        if part.path == path:
            lines |= {field.line for field in part.declared.variables if field.name == member}
            names = (member, f"set_{member}")
            lines |= {method.line for method in part.declared.methods if method.name in names}
    return lines


def _listed(place: Place, target: str, problem: str | None = None) -> ListedUse:
    return ListedUse(*structs.astuple(place), target=target, problem=problem)
