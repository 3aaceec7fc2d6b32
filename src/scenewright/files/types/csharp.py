"""An outline of a C# file: its types and the fields that Unity would save. It reads declarations, not code."""

import re
from dataclasses import dataclass, field

from scenewright.files.store.source import decode

_NOISE = re.compile(
    r"""//[^\n]*+|/\*[\s\S]*?(?:\*/|\Z)|^[ \t]*+#[^\n]*+"""
    r"""|@\$?"(?:[^"]|"")*+"|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)++'""",
    re.MULTILINE,
)
_STATEMENT = re.compile(r"([^{};]*+)([{};]|\Z)")
_ATTRIBUTES = re.compile(r"\s*+(?:\[[^\]]*+\]\s*+)*+")
_NAMESPACE = re.compile(r"namespace\s+([\w.]+)")
_TYPE = re.compile(
    r"((?:\w+\s+)*?)(class|struct|enum|interface)\s+(\w+)\s*(<[^>]*>)?\s*(?::\s*([\w.]+))?"
)
_MODIFIERS = "public|private|protected|internal|static|const|readonly|new|event|volatile"
_FIELD = re.compile(
    rf"((?:(?:{_MODIFIERS})\s++)*+)([\w.]++(?:<[^=()]*>)?(?:\s*+\[\])?)\s*+(?=@?\w)([\s\S]*+)"
)
_DECLARATOR = re.compile(r"\s*@?([A-Za-z_]\w*+)\s*+(?:=(?!>)\s*+([\s\S]*+))?")
_BRACKETED = re.compile(r"\([^()]*+\)|<[\w\s,.]*+>|\[[^\[\]]*+\]")


@dataclass
class Declaration:
    kind: str
    name: str
    namespace: str
    base: str
    is_abstract: bool
    requires: list[str]
    is_single: bool
    fields: dict[str, str] = field(default_factory=dict)
    """The type of each field that is saved by value, as written."""
    members: dict[str, int] = field(default_factory=dict)
    """An enum's names and values; empty if one of them is computed."""

    @property
    def full_name(self) -> str:
        return f"{self.namespace}.{self.name}".lstrip(".")


def outline(path: str, source: bytes) -> list[Declaration]:
    code = _NOISE.sub(" ", decode(source))
    found: list[Declaration] = []
    scopes: list[Declaration | str | None] = []  # A type, a namespace's name, or any other block.
    for statement, sign in _STATEMENT.findall(code):
        attributes = _ATTRIBUTES.findall(statement)[0]
        body, scope = statement[len(attributes) :].rstrip(), scopes[-1] if scopes else ""
        opened: Declaration | str | None = None
        if isinstance(scope, str) and (namespace := _NAMESPACE.fullmatch(body)):
            opened = f"{scope}.{namespace[1]}".lstrip(".")
        elif scope is not None and sign == "{" and (header := _TYPE.match(body)):
            opened = _declare(
                header, attributes, scope if isinstance(scope, str) else scope.full_name
            )
            found.append(opened)
        elif isinstance(scope, Declaration):
            _add_members(scope, attributes, body, sign)
        if sign == "{" or opened:
            scopes.append(opened)
        elif sign == "}" and scopes:
            scopes.pop()
    return found


def _declare(header: re.Match[str], attributes: str, namespace: str) -> Declaration:
    required = " ".join(
        re.findall(r"RequireComponent\s*\(((?:\s*typeof\s*\([\w.\s]+\)\s*,?)+)", attributes)
    )
    return Declaration(
        kind=header[2],
        name=header[3],
        namespace=namespace,
        base=(header[5] or "").rpartition(".")[2],
        is_abstract=bool(header[4] or {"abstract", "static"} & set(header[1].split())),
        requires=re.findall(r"(\w+)\s*\)", required),
        is_single="DisallowMultipleComponent" in attributes,
    )


def _add_members(owner: Declaration, attributes: str, body: str, sign: str) -> None:
    if owner.kind == "enum":
        owner.members = _enum_members(body)
        return
    declared = _FIELD.fullmatch(body)
    if declared is None or "NonSerialized" in attributes or "SerializeReference" in attributes:
        return
    modifiers, kind, names = declared[1].split(), "".join(declared[2].split()), declared[3]
    is_marked = "SerializeField" in attributes
    if {"static", "const", "readonly", "event"} & set(modifiers) or not (
        is_marked or "public" in modifiers
    ):
        return
    if sign == "{" and "=" not in names:
        if is_marked and names.isidentifier():
            owner.fields[f"<{names}>k__BackingField"] = kind
        return
    for _ in range(4):
        names = _BRACKETED.sub("~", names)
    for declarator in names.split(","):
        if name := _DECLARATOR.fullmatch(declarator):
            owner.fields[name[1]] = kind


def _enum_members(body: str) -> dict[str, int]:
    members, value = {}, -1
    for member in filter(str.strip, _BRACKETED.sub("", body).split(",")):
        declared = re.fullmatch(r"\s*(\w+)\s*(?:=\s*(-?\d{1,18})(?:\s*<<\s*(\d\d?))?\s*)?", member)
        if declared is None:
            return {}
        value = members[declared[1]] = (
            int(declared[2]) << int(declared[3] or 0) if declared[2] else value + 1
        )
    return members
