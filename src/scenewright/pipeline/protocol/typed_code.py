"""Running C# as people type it, on every version of Pipeline.

Up to 0.9 the code is a method's body, with no `using` lines and no bare value at its end. Code
that does not compile has not run, so the compiler's errors can guide another try.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeVar

from scenewright.core.errors import Failed
from scenewright.pipeline.protocol.hidden_failures import compile_failure

T = TypeVar("T")
_NOT_CODE = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?\*/|^[ \t]*\#[^\n]*)
    |(?:\$@|@\$?)"(?:[^"]|"")*"
    |\$"(?:[^"\\{\n]|\\.|\{\{|\{[^{}\n]*\})*"
    |"(?:[^"\\\n]|\\.)*"
    |'(?:[^'\\\n]|\\.)+'
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_HOLE = re.compile(r"\{\{|\{[^{}]*\}|.", re.DOTALL)
_USING = re.compile(r"\s*using\s+(?:static\s+)?(?:(\w+)\s*=\s*([^;=]+?)|([\w.]+))\s*;")
_KEYWORD = re.compile(
    r"(if|else|for|foreach|while|do|switch|try|catch|finally|using|lock|return|throw|const)\b|\{"
)
_NOT_A_BLOCK = re.compile(r"(return|throw|const)\b|using\s+\w")
_DECLARATION = re.compile(r"(?!new\b|await\b)[\w.]+(<[^=;()]*>)?(\[,*\])*\??\s+\w+\s*[=(<]")
_PLAINLY_VOID = re.compile(r"(UnityEngine\.)?Debug\.Log\w*\(")
_QUOTED_NAME = re.compile(r"'(\w+)(?:<,*>)?'")
_UNKNOWN_NAME = ("CS0103", "CS0246", "CS0234", "CS0117", "CS0426")
_AMBIGUOUS_NAME, _VOID_RETURNED, _BARE_VALUE = "CS0104", "CS0029", "CS0201"
_MOST_TRIES = 12


def run_typed_code(code: str, run: Callable[[str], T], *, is_script: bool) -> T:
    """The result of `run` for a form that compiles. Errors are placed in the caller's text."""
    amended = AmendedCode(code, is_script=is_script)
    tries = 0
    while True:
        try:
            return run(amended.text())
        except Failed as failure:
            if failure.code != "compile_error":
                raise
            errors = failure.result["diagnostics"]
        placed = [amended.placed(error) for error in errors]
        tries += 1
        if tries == _MOST_TRIES or not amended.mend(errors):
            raise compile_failure(placed)


class AmendedCode:
    """The caller's code with insertions. Nothing is removed, so places are easily traced back."""

    def __init__(self, code: str, *, is_script: bool) -> None:
        self._code = code
        self._bare = _NOT_CODE.sub(_blanked, code)
        """The code without its comments and the contents of its strings."""
        self._is_script = is_script
        self._namespaces: list[str] = []
        self._prefixes: dict[str, str] = {}
        """What goes before a name, wherever it stands alone."""
        self._aliases: dict[str, str] = {}
        self._tried: dict[str, int] = {}
        """For each unknown name, how many of the namespaces it was sought in."""
        self._changed_ending = False
        body_start = self._read_usings()
        self._end = len(self._bare.rstrip())
        self._last = _last_statement(self._bare, body_start, self._end)
        last = self._bare[self._last : self._end]
        self._lacks_semicolon = bool(last) and not last.endswith(";") and not _is_block(last)
        self._may_be_value = not (_KEYWORD.match(last) or _DECLARATION.match(last))
        is_value = self._lacks_semicolon and self._may_be_value
        self._returns = is_value and not is_script and not _PLAINLY_VOID.match(last)
        if is_value and is_script:
            self._lacks_semicolon = False

    def text(self) -> str:
        parts, position = [], 0
        for offset, inserted in self._insertions():
            parts += [self._code[position:offset], inserted]
            position = offset
        return "".join([*parts, self._code[position:]])

    def placed(self, error: dict[str, Any]) -> dict[str, Any]:
        """An error in `text()`, at its place in the caller's code."""
        lines = self.text().split("\n")
        line = error["line"]
        if not 1 <= line <= len(lines):
            return error
        start = sum(len(above) + 1 for above in lines[: line - 1])
        offset = start + max(error["column"] - 1, 0)
        for at, inserted in self._insertions():
            if at < offset:
                offset = max(at, offset - len(inserted))
        line_start = sum(len(above) + 1 for above in self._code.split("\n")[: line - 1])
        column = offset - line_start + 1 if error["column"] else 0
        return error | {"line": line, "column": column}

    def mend(self, errors: list[dict[str, Any]]) -> bool:
        """Change the code where the errors show how. False if there is nothing to try."""
        before = self.text()
        for error in errors:
            self._mend_ending(error)
        named = ((error.get("id"), _QUOTED_NAME.findall(error["message"])) for error in errors)
        for number, name in {(number, names[0]) for number, names in named if names}:
            if number == _AMBIGUOUS_NAME and name in ("Object", "Random"):
                self._prefixes[name] = "UnityEngine."
        for name in {name for error in errors for name in self._unknown_names(error)}:
            self._seek_further(name)
        return self.text() != before

    def _read_usings(self) -> int:
        """Note the leading `using` lines, which only a script can keep. Returns where they end."""
        position = 0
        while found := _USING.match(self._bare, position):
            position = found.end()
            alias, aliased, namespace = found.groups()
            if alias:
                self._aliases[alias] = aliased
            else:
                self._namespaces.append(namespace)
        if self._is_script:
            self._namespaces, self._aliases = [], {}
            return position
        blank = re.sub(r"[^\n]", " ", self._bare[:position])
        self._code, self._bare = blank + self._code[position:], blank + self._bare[position:]
        return position

    def _insertions(self) -> list[tuple[int, str]]:
        insertions = [(self._last, "return ")] if self._returns else []
        for name, prefix in self._prefixes.items():
            insertions += [(found.start(), prefix) for found in self._uses(name)]
        for name, aliased in self._aliases.items():
            for found in self._uses(name):
                insertions += [(found.start(), f"{aliased}/*"), (found.end(), "*/")]
        if self._lacks_semicolon:
            insertions.append((self._end, ";"))
        return sorted(insertions, key=lambda insertion: insertion[0])

    def _uses(self, name: str) -> list[re.Match[str]]:
        """Where a name stands alone: not as a member, and not being assigned."""
        return list(re.finditer(rf"(?<![\w.@]){name}\b(?!\s*=[^=])", self._bare))

    def _mend_ending(self, error: dict[str, Any]) -> None:
        if self._changed_ending or not self._may_be_value:
            return
        is_void = error.get("id") == _VOID_RETURNED and "'void'" in error["message"]
        place = self.placed(error)
        is_last = place["line"] == self._code.count("\n", 0, self._last) + 1
        is_unused_value = error.get("id") == _BARE_VALUE and is_last
        if is_void if self._returns else is_unused_value:
            self._returns, self._changed_ending = not self._returns, True

    def _unknown_names(self, error: dict[str, Any]) -> list[str]:
        names = _QUOTED_NAME.findall(error["message"]) if error.get("id") in _UNKNOWN_NAME else []
        is_unqualified = error.get("id") in _UNKNOWN_NAME[:2]
        return names[:1] if is_unqualified else [name for name in names if name in self._prefixes]

    def _seek_further(self, name: str) -> None:
        """Try the next namespace. After the last, the name stays as typed, for a plain error."""
        tried = self._tried.get(name, 0)
        self._tried[name] = tried + 1
        if tried < len(self._namespaces):
            self._prefixes[name] = f"{self._namespaces[tried]}."
        else:
            self._prefixes.pop(name, None)


def _blanked(found: re.Match[str]) -> str:
    """A comment as spaces, and a string as quotes, but for the code in an interpolated one."""
    if found["comment"]:
        return re.sub(r"[^\n]", " ", found[0])
    if not found[0].startswith(("$", "@$")):
        return re.sub(r"[^\n]", '"', found[0])
    return "".join(_hole_or_quotes(part) for part in _HOLE.findall(found[0]))


def _hole_or_quotes(part: str) -> str:
    if len(part) > 1 and part.endswith("}"):
        code = _NOT_CODE.sub(_blanked, part[1:-1]).replace(";", " ")
        return f'"{code}"'
    return re.sub(r"[^\n]", '"', part)


def _last_statement(bare: str, start: int, end: int) -> int:
    """Where the last statement at the top level begins."""
    depth = 0
    for found in re.finditer(r"[;(){}\[\]]", bare[:end]):
        depth += (found[0] in "({[") - (found[0] in ")}]")
        if depth or found.start() < start or found.end() == end:
            continue
        if found[0] == ";" or (found[0] == "}" and _is_block(bare[start : found.end()].lstrip())):
            start = found.end()
    return end - len(bare[start:end].lstrip())


def _is_block(statement: str) -> bool:
    """Whether it is complete at its closing brace, as a loop or a local function is."""
    if not statement.endswith("}") or _NOT_A_BLOCK.match(statement):
        return False
    head = statement.partition("{")[0]
    is_declaration = re.match(r"(?!new\b|await\b)[\w.<>,\[\]?]+\s+\w[^=]*$", head)
    return bool(_KEYWORD.match(statement) or (is_declaration and " switch" not in head))
