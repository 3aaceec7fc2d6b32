"""The project's scripts: which class a reference or a name means, and which assembly holds it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from scenewright.core.catalog import did_you_mean
from scenewright.core.errors import Refused
from scenewright.core.text import some
from scenewright.core.unread import Reason, Unread
from scenewright.project.store.facts import Fact, suffixes
from scenewright.project.store.workspace import ProjectFiles
from scenewright.project.types.assemblies import ASSEMBLY_NAMES, DEFAULT_ASSEMBLY, AssemblyOwners
from scenewright.project.types.csharp import Declaration, Outline, dotted, outline
from scenewright.project.types.csharp_syntax import short_name, split_generic
from scenewright.project.types.csharp_text import whole_word
from scenewright.project.types.csharp_types import Part, ScriptType, looks_like_interface
from scenewright.project.types.headers import HEADERS, Headers, TypeNames
from scenewright.unity import builtin_assets
from scenewright.unity.file_kinds import is_binary, is_lfs_pointer, is_script
from scenewright.unity_yaml.fields import FileRef

SCRIPT_ID = 11500000
CONTENTS_UNKNOWN = (Reason.LFS_POINTER, Reason.CANNOT_OPEN, Reason.PATH_TOO_LONG)
_OWN_WORDING = {
    Reason.TOO_LARGE: "it is larger than the 8 MiB that are read of a script",
    Reason.UNKNOWN_ENCODING: "it is not UTF-8, and does not parse or has names that may be misread",
}
OUTLINES = Fact("outlines", suffixes(".cs"), Outline, outline)


class Scripts:
    """The C# of a project, as one call sees it."""

    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self._names: dict[FileRef, str | None] = {}
        self._outlines: dict[str, Outline] = {}
        self._types: dict[str, ScriptType | None] = {}
        self._named: dict[str, list[ScriptType]] = {}
        self._owners = AssemblyOwners(files, files.guids.path)

    def __reduce__(self) -> tuple[Any, ...]:
        """In a helper process, they are those of its own view."""
        return getattr, (self._files, "scripts")

    def name(self, script: FileRef, identifier: str = "") -> str | None:
        """A script's class name, if it can be told. `identifier` is `m_EditorClassIdentifier`."""
        if script not in self._names:
            self._names[script] = self._look_up(script)
        return self._names[script] or identifier.rpartition(":")[2].rpartition(".")[2] or None

    def _look_up(self, script: FileRef) -> str | None:
        if script.id != SCRIPT_ID:
            return builtin_assets.DLL_SCRIPTS.get(script.id)
        if script.guid in builtin_assets.PACKAGE_SCRIPTS:
            return builtin_assets.PACKAGE_SCRIPTS[script.guid][0]
        path = self._files.guids.path(script.guid)
        return self._class_name(path) if path else None

    def _class_name(self, path: str) -> str:
        declared = self.main_class(path)
        return declared.name if declared else file_stem(path)

    def outline(self, path: str) -> Outline:
        """What a script declares. It is parsed at first use."""
        if path not in self._outlines:
            self.load([path])
        return self._outlines[path]

    def load(self, paths: Iterable[str]) -> None:
        """Have these scripts' outlines ready. Many are quicker together than one by one."""
        wanted = [path for path in paths if path not in self._outlines]
        if wanted:
            indexed = self._files.index.some(OUTLINES, filter(is_script, wanted))
            for path in wanted:
                self._outlines[path] = indexed.get(path) or self._outline_apart(path)

    def _outline_apart(self, path: str) -> Outline:
        """That of a script which the index does not cover."""
        try:
            found = self._files.derive(path, outline) if is_script(path) else None
        except Refused as error:
            found = Outline(is_parsed=False, problem=Unread.from_error(path, error).reason)
        return found or Outline(is_parsed=False, problem=Reason.ABSENT)

    def main_class(self, path: str) -> Declaration | None:
        """The class that Unity binds to a script: the one named like it, else one with a base."""
        classes = [declared for declared in self.outline(path).types if declared.kind == "class"]
        classes.sort(key=_unlikeliness)
        for declared in classes:
            if declared.name == file_stem(path):
                return declared
        return next((declared for declared in classes if declared.base), None)

    @cached_property
    def paths(self) -> list[str]:
        """The project's own scripts, also those that lack a `.meta` or have only that."""
        return sorted({*self._headers, *self._files.guids.assets_ending(".cs")})

    @cached_property
    def _headers(self) -> dict[str, Headers]:
        return self._files.facts(HEADERS)

    @cached_property
    def names(self) -> TypeNames:
        """What may be declared where. No script is parsed for it."""
        return TypeNames(self._headers)

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self.paths:
            paths.setdefault(file_stem(path), []).append(path)
        return paths

    @cached_property
    def by_class(self) -> dict[str, list[str]]:
        """The project's own scripts by the name of their class."""
        found: dict[str, list[str]] = {}
        self.load(self.paths)
        for path in self.paths:
            found.setdefault(self._class_name(path), []).append(path)
        return found

    def named(self, name: str) -> list[ScriptType]:
        """The project's own types that have this short name."""
        if name not in self._named:
            parts: dict[tuple[str, int, str], list[Part]] = {}
            for path in self.names.scripts.get(name, ()):
                for declared in self.outline(path).types:
                    if declared.name == name:
                        key = declared.full_name, len(declared.type_parameters), self.assembly(path)
                        parts.setdefault(key, []).append(Part(path, declared))
            for of_type in parts.values():
                of_type.sort(key=lambda part: file_stem(part.path) != name)
            self._named[name] = [ScriptType(self, of_type) for of_type in parts.values()]
        return self._named[name]

    def _all_named(self, names: Collection[str]) -> list[ScriptType]:
        """The types that have one of these names, in the order of their scripts."""
        paths = self.names.declaring(names)
        self.load(paths)
        declared = (declared.name for path in paths for declared in self.outline(path).types)
        in_order = [name for name in dict.fromkeys(declared) if name in names]
        return [found for name in in_order for found in self.named(name)]

    def declared_in(self, paths: Iterable[str]) -> list[ScriptType]:
        """The types that have a part in one of these scripts, and their namesakes."""
        known = [self._headers[path] for path in paths if path in self._headers]
        return self._all_named({name for headers in known for name in headers.bases})

    @cached_property
    def all_types(self) -> list[ScriptType]:
        """The project's own types. Every script is parsed for them."""
        return self._all_named(self.names.scripts)

    @cached_property
    def unread(self) -> dict[str, Unread]:
        """The scripts of which all, or a branch of an `#if`, could not be read, by path."""
        return self._unread_among(self.paths)

    def _unread_among(self, paths: list[str]) -> dict[str, Unread]:
        unread = {}
        self.load(paths)
        for path in paths:
            if reason := self.outline(path).problem:
                unread[path] = Unread(path, reason, _OWN_WORDING.get(reason, ""))
        return unread

    def unread_naming(self, words: Collection[str]) -> list[Unread]:
        """The unread scripts that may hold one of these words. An absent one holds none."""
        naming = []
        likely = [path for path in self.paths if self._may_be_unread_with(path, words)]
        for path, unread in self._unread_among(likely).items():
            is_sealed = unread.reason in CONTENTS_UNKNOWN
            if is_sealed or not set(words).isdisjoint(self.outline(path).words):
                naming.append(unread)
        return naming

    def _may_be_unread_with(self, path: str, words: Collection[str]) -> bool:
        """False if a script's bytes show that it need not be parsed to look for these words."""
        if self._files.index.knows(OUTLINES, path):
            return True
        try:
            data = self._files.read(path) or b""
        except Refused:
            return True
        if is_lfs_pointer(data) or is_binary(data) or not all(map(str.isascii, words)):
            return True
        return any(_has_word(data, word) for word in words)

    def unread_script(self, name: str) -> str | None:
        """The same as `unknown.get(name)`, for which far fewer scripts are parsed."""
        likely = {*self.names.scripts.get(name, ()), *self._by_stem.get(name, ())}
        return self._unknown_among(sorted(likely)).get(name)

    @cached_property
    def unknown(self) -> dict[str, str]:
        """The names of the types that unread scripts seem to declare, each with its script."""
        return self._unknown_among(self.paths)

    def _unknown_among(self, paths: list[str]) -> dict[str, str]:
        names: dict[str, str] = {}
        for path in self._unread_among(paths):
            script = self.outline(path)
            names |= dict.fromkeys(script.unknown, path)
            if not script.is_parsed:
                names[file_stem(path)] = path
        return names

    def may_hide(self, owner: ScriptType, member: str) -> bool:
        """Whether a class's script has a word of this name in a branch that was not read."""
        parts = [part for ancestor in owner.lineage for part in ancestor.parts]
        return any(member in self.outline(part.path).words for part in parts)

    @cached_property
    def moved(self) -> list[ScriptType]:
        """The types that have a `[MovedFrom]`."""
        names: set[str] = set()
        for headers in self._headers.values():
            if headers.has_moved_type:
                names.update(headers.bases)
        every = self._all_named(names)
        return [found for found in every if any(part.declared.moved_from for part in found.parts)]

    def find(self, name: str) -> list[ScriptType]:
        """The project's types that a short, partly qualified or full name can mean."""
        name = name.replace("+", ".").replace("/", ".")
        namesakes = self.named(short_name(name))
        exact = [meant for meant in namesakes if "." in name and meant.full_name == name]
        return exact or [meant for meant in namesakes if f".{meant.full_name}".endswith(f".{name}")]

    def one(self, name: str) -> ScriptType:
        """The type that a user names, by its name or its script's path. Refuses any doubt."""
        by_path = self.type_in(name) if name in self.paths else None
        found = [by_path] if by_path else self.find(name)
        if len(found) == 1:
            return found[0]
        if found:
            listed = some([f"{meant.full_name} ({meant.path})" for meant in found], 5)
            fix = "Give the class with its namespace, or the path of its script."
            raise Refused(f"{name!r} matches {listed}.", fix=fix, code="ambiguous_object")
        if path := self.unread_script(short_name(name)):
            unread = self._unread_among([path])[path]
            raise Refused(f"{name} is unknown. {unread}.", fix=unread.fix, code="unreadable_file")
        names = dict.fromkeys(declared.name for declared in self.all_types)
        fix = f"{did_you_mean(name, names)}Name a class of the project's own scripts."
        raise Refused(f"No script declares {name!r}.", fix=fix, code="bad_argument")

    def type_of(self, script: FileRef) -> ScriptType | None:
        """The class of an `m_Script`; None if its source is not on disk or does not parse."""
        path = self._files.guids.path(script.guid) if script.id == SCRIPT_ID else None
        return self.type_in(path) if path else None

    def type_in(self, path: str) -> ScriptType | None:
        """The `main_class` of a script, as a whole."""
        if path not in self._types:
            self._types[path] = self._whole(path)
        return self._types[path]

    def _whole(self, path: str) -> ScriptType | None:
        declared = self.main_class(path)
        if declared is None:
            return None
        for namesake in self.named(declared.name):
            if any(part.declared is declared for part in namesake.parts):
                return namesake
        return ScriptType(self, [Part(path, declared)])  # In a downloaded package.

    def subclasses(self, base: ScriptType | str) -> list[ScriptType]:
        """The project's types that are, extend or implement `base`."""
        name = base.name if isinstance(base, ScriptType) else base.rpartition(".")[2]
        family = self.names.with_heirs(self.names.spellings(name))
        return [found for found in self._all_named(family) if found.is_a(base)]

    def resolve(
        self, written: str, parts: Sequence[Part], inherited: Sequence[ScriptType] = ()
    ) -> ScriptType | None:
        """The project's type that a name means where `parts` stand, by C#'s rules of scope."""
        for path, declared in parts:
            script = self.outline(path)
            head, dot, rest = written.removesuffix("?").partition(".")
            name, arguments = split_generic(script.aliases.get(head, head) + dot + rest)
            namesakes = self.named(name.rpartition(".")[2])
            if "." not in name:
                arity = len(arguments)
                namesakes = [other for other in namesakes if len(other.type_parameters) == arity]
            if not namesakes:
                continue
            scopes = [ancestor.full_name for ancestor in inherited]
            scopes += _enclosing(declared.full_name)
            namespaces = list(_enclosing(declared.namespace))
            scopes += [dotted(outer, used) for outer in namespaces for used in script.usings]
            for scope in scopes:
                found = [other for other in namesakes if other.full_name == dotted(scope, name)]
                if found:
                    return self._nearest(found, path, len(arguments))
        return None

    def _nearest(self, namesakes: list[ScriptType], path: str, arguments: int) -> ScriptType:
        def distance(other: ScriptType) -> tuple[bool, bool]:
            return len(other.type_parameters) != arguments, other.assembly != self.assembly(path)

        return min(namesakes, key=distance)

    def assembly(self, path: str) -> str:
        """The assembly that Unity compiles a script into."""
        return self._owners.owner(path)

    @cached_property
    def assemblies(self) -> set[str]:
        """The assemblies that the project's own `.asmdef` files define."""
        return set(self._files.facts(ASSEMBLY_NAMES).values())

    def is_own(self, assembly: str) -> bool:
        """Whether an assembly is compiled from the project's own scripts."""
        return assembly.startswith(DEFAULT_ASSEMBLY) or assembly in self.assemblies


def _has_word(data: bytes, word: str) -> bool:
    return word.encode() in data and bool(re.search(whole_word(word).encode(), data))


def file_stem(path: str) -> str:
    name = path.rpartition("/")[2]
    return name[:-3] if is_script(name) else name


def _unlikeliness(declared: Declaration) -> tuple[bool, ...]:
    """Orders a script's classes by how likely each is to be its component or asset."""
    is_helper = declared.base == "UnityEvent" or looks_like_interface(declared.base)
    is_object = declared.base in ("MonoBehaviour", "ScriptableObject")
    return bool(declared.outer), declared.is_abstract, is_helper, not is_object


def _enclosing(name: str) -> Iterator[str]:
    """`A.B`, `A` and the empty name, for `A.B`."""
    while name:
        yield name
        name = name.rpartition(".")[0]
    yield ""
