"""Which files may hold a match, so that only those are parsed."""

import re
from collections.abc import Iterator
from contextlib import suppress

from scenewright.analysis.search.query import Query
from scenewright.core.errors import Refused
from scenewright.project.usage import labels
from scenewright.project.usage.usage import Usage
from scenewright.unity.file_kinds import is_scene_or_prefab

_HOLDERS = {"GameObject", "MonoBehaviour", "PrefabInstance"}


def candidates(usage: Usage, query: Query) -> set[str]:
    """An object gets its values from its own file or from a prefab, so instances are kept too."""
    nesting = usage.nesting
    # What a downloaded prefab holds is not in the index, and a model's root has the file's name.
    opaque = [
        path
        for path in nesting.source_paths()
        if path not in usage.mentions or not is_scene_or_prefab(path)
    ]
    found: set[str] | None = None
    for paths in _likely_by_filter(usage, query):
        unsure = opaque if query.name else [path for path in opaque if is_scene_or_prefab(path)]
        likely = {*paths, *nesting.instances_of([*paths, *unsure])}
        found = likely if found is None else found & likely
    return found or set()


def _likely_by_filter(usage: Usage, query: Query) -> Iterator[list[str]]:
    """For each filter, the files whose own objects may pass it."""
    if query.type:
        kinds = query.type.kinds
        if "Transform" in kinds or "GameObject" in kinds:
            kinds = kinds | {"PrefabInstance"}  # The root of a model has both.
        yield _by_kinds(usage, kinds)
    else:
        yield _by_kinds(usage, _HOLDERS)
    if query.name:
        piece = max(re.split(r"[*?]|\[.*\]", query.name.casefold()), key=len)
        yield _by_label(usage, labels.NAME, piece)
    if query.tag and query.tag != "Untagged":
        yield _by_label(usage, labels.TAG, f"{labels.TAG}={query.tag.casefold()}\n")
    if query.layer:
        yield _by_label(usage, labels.LAYER, f"{labels.LAYER}={query.layer}\n")
    if query.text is not None:
        yield _by_label(usage, labels.TEXT, labels.shown_words(query.text))
    if query.prefab:
        yield [path for path, held in usage.mentions.items() if query.prefab in held.sources]


def _by_kinds(usage: Usage, kinds: set[str]) -> list[str]:
    distinct = {held.kinds for held in usage.mentions.values()}  # Many files hold the same kinds.
    likely = {held for held in distinct if not kinds.isdisjoint(held.split())}
    return [path for path, held in usage.mentions.items() if held.kinds in likely]


def _by_label(usage: Usage, kind: str, piece: str) -> list[str]:
    key = f"{kind}="
    unsure = f"{kind}={labels.UNSURE}"
    files = usage.facts(labels.LABELS).items()
    return [path for path, held in files if unsure in held or (piece in held and key in held)]


def by_values(usage: Usage, query: Query, paths: set[str]) -> set[str]:
    """Those of `paths` that write a value which may meet each condition, or inherit one.

    Reading a file for this is some twenty times quicker than parsing it.
    """
    if not (query.type and query.conditions) or query.type.has_renamed_fields():
        return paths
    markers, nesting = query.type.markers(), usage.nesting
    sources = {path for path in nesting.sources_of(paths) if is_scene_or_prefab(path)}
    likely: list[list[str]] = [[] for _ in query.conditions]
    for path in usage.in_time(paths | sources, "Searching"):
        data = None
        with suppress(Refused):  # The parse will report it.
            data = usage.view.read(path)
        for condition, kept in zip(query.conditions, likely, strict=True):
            if data is None or condition.may_fit(data, markers):
                kept.append(path)
    for kept in likely:
        paths = paths & {*kept, *nesting.instances_of(kept)}
    return paths
