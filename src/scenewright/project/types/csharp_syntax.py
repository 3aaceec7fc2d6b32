"""Parses C# with tree-sitter, and finds its syntax errors."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from scenewright.core.memory import require_room
from scenewright.project.types.csharp_text import (
    DirectiveError,
    asked_symbols,
    compiled_code,
    decode_script,
)

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_LIST = re.compile(r"(?:[\w.]+\.)?List<(.+)>|(.+)\[\]")
_LINE_COMMENT = re.compile(r"(?:^|\s)//.*")
_KEYWORD_AS_NAME = re.compile(r'("(?:\\.|[^"\\\n])*+"?)|(?<![\w@])(?:await|nu?int)(?=\s*[.,;)=?])')
_TREE_BYTES_PER_CHARACTER = 300  # At most. Tree-sitter crashes when it finds no room.
_MAX_ERRORS = 10
_MAX_SYMBOLS = 16
_NEAR_ROWS = 4


class ScriptError(NamedTuple):
    """A syntax error. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    message: str


@cache
def _language() -> "Language":
    import tree_sitter_c_sharp
    from tree_sitter import Language

    return Language(tree_sitter_c_sharp.language())


def parse(code: str) -> "Node":
    from tree_sitter import Parser

    require_room(len(code) * _TREE_BYTES_PER_CHARACTER)
    root = Parser(_language()).parse(code.encode(errors="replace")).root_node
    if root.has_error:
        # C# lets a variable be named `await`, which the grammar accepts only as `@await`.
        escaped = _KEYWORD_AS_NAME.sub(lambda found: found[1] or f"@{found[0]}", code)
        if escaped != code:
            return parse(escaped)
    return root


def syntax_errors(path: str, data: bytes, defines: Collection[str]) -> list[ScriptError]:
    """A script's syntax errors, when it is compiled with exactly these symbols defined.

    Errors in a script whose `decode_script` is a guess may come from that guess alone.
    """
    try:
        code = compiled_code(decode_script(data).code, defines)
    except DirectiveError as error:
        return [ScriptError(path, error.line, 1, str(error))]
    nodes = _faulty_nodes(parse(code))
    lines = code.split("\n")
    if nodes and (missing := _missing_sign(path, lines, nodes[0])):
        return [missing]
    by_row: dict[int, ScriptError] = {}
    for node in nodes[:_MAX_ERRORS]:
        row, offset = node.start_point
        column = len(lines[row].encode()[:offset].decode(errors="replace")) + 1
        found = text(node).strip().partition("\n")[0][:40]
        message = f"{node.type} expected" if node.is_missing else f"unexpected `{found}`"
        by_row.setdefault(row, ScriptError(path, row + 1, column, message))
    return list(by_row.values())


def _faulty_nodes(root: "Node") -> list["Node"]:
    """The innermost nodes with an error, and the statements outside any class."""
    faulty = []
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [part for part in node.children if part.has_error]
        pending += reversed(inner)
        if not inner:
            faulty.append(node)
    return faulty or [node for node in children(root, "global_statement") if text(node) != ";"]


def _missing_sign(path: str, lines: list[str], fault: "Node") -> ScriptError | None:
    """A `;` or `}` that alone would mend the script. The parser often blames another line."""
    first = fault.start_point[0]
    trials = [(";", row) for row in range(first, first + _NEAR_ROWS)]
    for sign, row in [*trials, ("}", len(lines))]:
        if _faulty_nodes(parse("\n".join([*lines[:row], sign, *lines[row:]]))):
            continue
        for number in range(min(row, len(lines)), 0, -1):
            if before := _LINE_COMMENT.sub("", lines[number - 1]).rstrip():
                return ScriptError(path, number, len(before) + 1, f"{sign} expected")
    return None


def likely_defines(code: str, known: Mapping[str, bool]) -> list[set[str]]:
    """Sets of symbols that a script may be meant for. Of those not `known`: none, all, and each."""
    defined = {symbol for symbol in known if known[symbol]}
    free = [symbol for symbol in asked_symbols(code) if symbol not in known]
    choices = [[], free] if len(free) > 1 else [[]]
    choices += [[symbol] for symbol in free[:_MAX_SYMBOLS]]
    return [defined.union(choice) for choice in choices]


def readings(code: str) -> tuple[list["Node"], str]:
    """A script's syntax trees that have no error, and the code that is in none of them.

    All branches of an `#if` are read together if they can be. Where they exclude each other, as
    two headers of one class do, the script is read once for each likely set of symbols. It has no
    trees unless it parses for the Editor.
    """
    whole = _compiled(code, None)
    if tree := _sound_tree(whole):
        return [tree], ""
    tried = {whole}
    trees: list[Node] = []
    left = {row: line for row, line in enumerate((whole or code).split("\n")) if line.strip()}
    for is_editor in (True, False):
        for defines in likely_defines(code, {"UNITY_EDITOR": is_editor}):
            compiled = _compiled(code, defines)
            if compiled is None or compiled in tried:
                continue
            tried.add(compiled)
            lines = compiled.split("\n")
            rest = {row: left[row] for row in left if not lines[row]}
            is_news = len(rest) < len(left) or not trees
            if is_news and (tree := _sound_tree(compiled)):
                trees.append(tree)
                left = rest
            if trees and not left:
                return trees, ""
        if not trees:
            return [], code
    return trees, "\n".join(left.values())


def is_sound(code: str, defines: Collection[str]) -> bool:
    """Whether a script parses with exactly these symbols defined."""
    return _sound_tree(_compiled(code, defines)) is not None


def _compiled(code: str, defines: Collection[str] | None) -> str | None:
    try:
        return compiled_code(code, defines)
    except DirectiveError:
        return None


def _sound_tree(compiled: str | None) -> "Node | None":
    if compiled is None:
        return None
    tree = parse(compiled)
    return None if _faulty_nodes(tree) else tree


def text(node: "Node | None") -> str:
    return (node.text or b"").decode() if node else ""


def field_text(node: "Node", name: str) -> str:
    """A part of a node such as its name or type, without spaces and the `@` of an escaped word."""
    return compact(node.child_by_field_name(name))


def compact(node: "Node | None") -> str:
    return "".join(text(node).split()).replace("@", "").replace("global::", "")


def children(node: "Node | None", kind: str) -> Iterator["Node"]:
    return (part for part in node.named_children if part.type == kind) if node else iter(())


def child(node: "Node | None", kind: str) -> "Node | None":
    return next(children(node, kind), None)


def operands(node: "Node | None") -> list["Node"]:
    """A node's named children, without comments."""
    return [part for part in node.named_children if not part.is_extra] if node else []


def assigned(node: "Node") -> "Node | None":
    """The expression after the `=` of a declaration."""
    if any(part.type == "=" for part in node.children):
        return operands(node)[-1]
    return None


def short_name(written: str) -> str:
    """`List` for `System.Collections.Generic.List<A.B>`."""
    return split_generic(written)[0].rpartition(".")[2]


def split_generic(written: str) -> tuple[str, list[str]]:
    """A type's dotted name, and its last type arguments."""
    if "<" not in written:
        return written, []
    name, depth = "", 0
    arguments: list[str] = []
    for sign in written:
        depth -= sign in ">)"
        if depth == 0 and sign == "<":
            arguments = [""]
        elif depth == 0:
            name += sign.strip(">")
        elif depth == 1 and sign == "," and arguments:
            arguments.append("")
        elif arguments:
            arguments[-1] += sign
        depth += sign in "<("
    return name, arguments


def item_type(declared: str | None) -> str | None:
    """The type of the items, if the declared type is a list or an array."""
    found = _LIST.fullmatch(declared or "")
    return (found[1] or found[2]) if found else None
