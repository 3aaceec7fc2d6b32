"""A script's text as the compiler gets it: decoded, and with its `#if` directives evaluated."""

import codecs
import json
import re
from collections.abc import Collection
from typing import NamedTuple

_DIRECTIVE = re.compile(
    r"\s*#\s*(if|elif|else|endif|define|undef|region|endregion|pragma|nullable|line|error|warning)"
    r"\b(.*?)(?://.*)?"
)
_CONDITION = re.compile(r"^[^\S\n]*#[^\S\n]*(?:if|elif)\b([^/\n]*)", re.MULTILINE)
_TOKEN = re.compile(r"\w+|&&|\|\||[=!]=|\S")
_OPERATORS = (("||",), ("&&",), ("==", "!="))
"""From the one that binds least."""
_COMMENT_OR_LITERAL = re.compile(
    r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
    r'|@\$?"(?:[^"]|"")*+"?|"(?:\\.|[^"\\\n])*+"?'
    r"|'(?:\\.|[^'\\\n]){1,9}'"
)


class ScriptText(NamedTuple):
    code: str
    is_guess: bool
    """The file is not Unicode, so what is not ASCII may be misread."""


def decode_script(data: bytes) -> ScriptText:
    try:
        code = data.decode(json.detect_encoding(data))
        is_guess = False
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        code = str(from_bytes(data.removeprefix(codecs.BOM_UTF8)).best() or "\ufffd")
        is_guess = True
    code = code.rstrip("\x1a")  # C# allows DOS's mark for the end of a file.
    return ScriptText(code.replace("\r\n", "\n").replace("\r", "\n"), is_guess)


def without_comments(code: str) -> str:
    """Code with spaces for its comments, so that offsets stay. Shaders have the same ones."""
    return _COMMENT_OR_LITERAL.sub(
        lambda found: blanked(found[0]) if found[0].startswith("/") else found[0], code
    )


def whole_word(word: str) -> str:
    """The pattern of a word that is no part of another. A leading `\\b` would be far slower."""
    plain = re.escape(word)
    return rf"{plain}\b(?<!\w{plain})"


def blanked(text: str) -> str:
    if "\n" not in text:
        return " " * len(text)
    return "\n".join(" " * len(line) for line in text.split("\n"))


class DirectiveError(Exception):
    """The `#if` directives of a script are unbalanced, or a condition cannot be read."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def asked_symbols(code: str) -> list[str]:
    """The symbols that the conditions of a script name."""
    words = re.findall(r"\w+", " ".join(_CONDITION.findall(code)))
    return sorted(set(words) - {"true", "false"})


def compiled_code(code: str, defines: Collection[str] | None) -> str:
    """The code with its directives and skipped branches blanked, so that lines keep their numbers.

    With None for `defines`, every branch is kept that some symbols could select.
    """
    if "#" not in code:
        return code
    branches = _Branches(defines)
    lines = []
    start = 0
    lexed = 0
    for number, line in enumerate(code.split("\n"), 1):
        # A `#` inside a comment or a verbatim string starts no directive.
        directive = _DIRECTIVE.fullmatch(line) if "#" in line and lexed <= start else None
        end = start + len(line)
        if directive:
            branches.obey(directive[1], directive[2].strip(), number)
        if directive or not branches.is_kept:
            lines.append("")
        else:
            lines.append(line)
            may_span_lines = "/*" in line or "@" in line
            while may_span_lines and (
                token := _COMMENT_OR_LITERAL.search(code, max(lexed, start), end)
            ):
                lexed = (_COMMENT_OR_LITERAL.match(code, token.start()) or token).end()
        start = end + 1
    if branches.open:
        raise DirectiveError(branches.open[-1].line, "this #if has no #endif")
    return "\n".join(lines)


class _OpenIf(NamedTuple):
    line: int
    is_kept: bool
    is_settled: bool
    """No later branch of it can be kept."""


class _Branches:
    """Follows the directives of one script."""

    def __init__(self, defines: Collection[str] | None) -> None:
        self._keeps_all = defines is None
        self._defined = {"true", *(defines or ())}
        self.open: list[_OpenIf] = []
        self.is_kept = True

    def obey(self, word: str, rest: str, line: int) -> None:
        if word == "if":
            self._enter(rest, line, is_settled=not self.is_kept)
        elif word in ("elif", "else", "endif"):
            if not self.open:
                raise DirectiveError(line, f"this #{word} has no #if")
            last = self.open.pop()
            if word != "endif":
                self._enter(rest if word == "elif" else "true", line, last.is_settled)
        elif word == "define" and self.is_kept:
            self._defined.add(rest)
        elif word == "undef" and self.is_kept:
            self._defined.discard(rest)
        self.is_kept = not self.open or self.open[-1].is_kept

    def _enter(self, condition: str, line: int, is_settled: bool) -> None:
        tokens = _TOKEN.findall(condition)[::-1]
        try:
            holds = self._evaluate(tokens)
        except (IndexError, ValueError, RecursionError):
            holds = None
        if holds is None or tokens:
            raise DirectiveError(line, "this condition cannot be read")
        is_open = self._keeps_all and condition not in ("true", "false")
        is_kept = (holds or is_open) and not is_settled
        self.open.append(_OpenIf(line, is_kept, is_settled or (holds and not is_open)))

    def _evaluate(self, tokens: list[str], level: int = 0) -> bool:
        """Takes an expression off `tokens`, which are in reverse order."""
        if level == len(_OPERATORS):
            return self._operand(tokens)
        value = self._evaluate(tokens, level + 1)
        while tokens and tokens[-1] in _OPERATORS[level]:
            sign = tokens.pop()
            right = self._evaluate(tokens, level + 1)
            results = {"||": value or right, "&&": value and right, "==": value == right}
            value = results.get(sign, value != right)
        return value

    def _operand(self, tokens: list[str]) -> bool:
        token = tokens.pop()
        if token == "!":
            return not self._operand(tokens)
        if token.isidentifier():
            return token in self._defined
        value = self._evaluate(tokens)
        if token + tokens.pop() != "()":
            raise ValueError(token)
        return value
