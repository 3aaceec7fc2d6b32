"""Our own lines in a file of the user's, between two comments, so that they can be taken out."""

from __future__ import annotations

import re

_BEGIN = "# Begin: added by `scenewright setup git`"
_END = "# End: added by `scenewright setup git`"
_BLOCK = re.compile(rf"^{_BEGIN}\r?\n(?:.*\n)*?{_END}(?:\r?\n|\Z)", re.MULTILINE)


def lines_before_block(text: str) -> list[str]:
    return _BLOCK.split(text)[0].splitlines()


def with_block(text: str, lines: list[str], offset: int | None = None) -> str:
    """The text with these lines as its block: where that is now, else at `offset` or the end.

    With no lines the block is removed, which gives back the text as it was before.
    """
    newline = "\r\n" if "\r\n" in text else "\n"
    found = _BLOCK.search(text)
    start = len(text) if offset is None else offset
    start, end = found.span() if found else (start, start)
    before, after = text[:start], text[end:]
    # A file that did not end with a line break still does not, so removing the block is exact.
    is_open_ended = bool(text) and not after and not text.endswith("\n")
    if is_open_ended and found:
        before = before.removesuffix(newline)
    if not lines:
        return before + after
    block = newline.join([_BEGIN, *lines, _END])
    return before + (newline + block if is_open_ended else block + newline) + after
