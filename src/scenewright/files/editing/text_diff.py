"""A unified diff that stays quick on a large scene, most of whose lines are there many times."""

from collections import Counter
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from itertools import pairwise

from scenewright.core.ordering import longest_rise

_STARTS = ("--- ", "")
"""The texts are cut at documents first, and then at any line."""
_MOST_PAIRS = 250_000


def text_diff(old: str, new: str, old_name: str, new_name: str) -> Iterator[str]:
    matcher = _Matcher(old.splitlines(), new.splitlines())
    for number, steps in enumerate(matcher.get_grouped_opcodes()):
        if number == 0:
            yield from (f"--- {old_name}", f"+++ {new_name}")
        first, last = steps[0], steps[-1]
        yield f"@@ -{_range(first[1], last[2])} +{_range(first[3], last[4])} @@"
        for tag, old_start, old_end, new_start, new_end in steps:
            sign = " " if tag == "equal" else "-"
            yield from (sign + line for line in matcher.old[old_start:old_end])
            if tag != "equal":
                yield from ("+" + line for line in matcher.new[new_start:new_end])


def _range(start: int, end: int) -> str:
    if end == start + 1:
        return str(end)
    return f"{min(start + 1, end)},{end - start}"


class _Matcher(SequenceMatcher[str]):
    """Lends difflib's grouping to the matches of `_matches`."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__()
        self.old = old
        self.new = new

    def get_matching_blocks(self) -> list[Match]:
        blocks = [Match(0, 0, 0)]
        for block in _matches(self.old, self.new, _STARTS):
            last = blocks[-1]
            if (last.a + last.size, last.b + last.size) == (block.a, block.b):
                blocks[-1] = Match(last.a, last.b, last.size + block.size)
            else:
                blocks.append(block)
        return [*blocks, Match(len(self.old), len(self.new), 0)]


def _matches(old: list[str], new: list[str], starts: tuple[str, ...]) -> Iterator[Match]:
    """Cuts both texts at the lines that each has once, and compares only the pieces that differ."""
    if old == new:
        yield Match(0, 0, len(old))
    elif starts:
        cuts = [(0, 0), *_cuts(old, new, starts[0]), (len(old), len(new))]
        for (old_start, new_start), (old_end, new_end) in pairwise(cuts):
            for found in _matches(old[old_start:old_end], new[new_start:new_end], starts[1:]):
                yield Match(old_start + found.a, new_start + found.b, found.size)
    elif len(old) * len(new) <= _MOST_PAIRS:
        yield from SequenceMatcher(None, old, new).get_matching_blocks()[:-1]
    else:
        yield from _matches_in_place(old, new)


def _matches_in_place(old: list[str], new: list[str]) -> Iterator[Match]:
    """For a long list of like values: those at its end, and before them those that stayed put."""
    tail = 0
    while tail < min(len(old), len(new)) and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    for place in range(min(len(old), len(new)) - tail):
        if old[place] == new[place]:
            yield Match(place, place, 1)
    if tail:
        yield Match(len(old) - tail, len(new) - tail, tail)


def _cuts(old: list[str], new: list[str], start: str) -> list[tuple[int, int]]:
    """The places in both texts of the lines that each has once, where these are in order."""
    old_places, new_places = _single_lines(old, start), _single_lines(new, start)
    pairs = {new_places[line]: place for line, place in old_places.items() if line in new_places}
    return [(pairs[place], place) for place in sorted(longest_rise(list(pairs)))]


def _single_lines(lines: list[str], start: str) -> dict[str, int]:
    places = [place for place, line in enumerate(lines) if line.startswith(start)]
    counts = Counter(lines[place] for place in places)
    return {lines[place]: place for place in places if counts[lines[place]] == 1}
