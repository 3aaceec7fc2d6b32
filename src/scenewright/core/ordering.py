"""Tells which items of a list have kept their order."""

import bisect


def longest_rise(numbers: list[int]) -> set[int]:
    """The most numbers that are already in rising order. The others are those that were moved."""
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for number in numbers:
        size = bisect.bisect(ends, number)
        previous[number] = ends[size - 1] if size else None
        ends[size : size + 1] = [number]
    rise = set()
    last = ends[-1] if ends else None
    while last is not None:
        rise.add(last)
        last = previous[last]
    return rise
