"""Paging and wording that the results of the analyses share."""

from collections.abc import Iterable, Sequence
from typing import Annotated, TypeVar

from scenewright.core.text import fitting

T = TypeVar("T")
Offset = Annotated[int, "Skip this many entries.", range(1_000_000_001)]
Limit = Annotated[int | None, "List at most this many.", range(1, 1_000_000_001)]

SAVED = "This was read from the saved files; changes that an Editor has not saved are not in it."
_MAX_LINE = 600
_CONTROLS = {code: repr(chr(code))[1:-1] for code in (*range(32), *range(127, 160), 0x2028, 0x2029)}


def window(items: Sequence[T], offset: int, limit: int | None) -> list[T]:
    return list(items[offset : offset + limit if limit else None])


def one_line(text: str) -> str:
    """Names may hold line breaks and terminal codes, which must not start lines or colours of their own."""
    return clip(text.translate(_CONTROLS), _MAX_LINE)


def clip(text: str, size: int = 200) -> str:
    return text if len(text) <= size else f"{text[: size - 1]}…"


def paged(
    head: list[str], rows: Iterable[str], tail: list[str], offset: int, total: int, budget: int
) -> str:
    room = budget - sum(len(line) + 1 for line in (*head, *tail)) - 60
    shown = fitting(rows, room)
    end = offset + len(shown)
    return "\n".join(
        [
            *head,
            *shown,
            *[f"{total - end} more; pass offset {end} for them."] * (end < total),
            *tail,
        ]
    )
