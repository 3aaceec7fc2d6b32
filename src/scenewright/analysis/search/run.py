"""Runs a search over the project: checks the filters, narrows the files down, and reads those."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from scenewright.analysis.search.candidates import by_values, candidates
from scenewright.analysis.search.conditions import FieldCondition, parse_conditions
from scenewright.analysis.search.kinds import WantedType
from scenewright.analysis.search.query import Query
from scenewright.analysis.search.result import SearchMatch, SearchResult
from scenewright.core.catalog import did_you_mean
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Refused
from scenewright.core.paging import window
from scenewright.core.text import some
from scenewright.core.unread import Unread
from scenewright.project.code.unread_scripts import unread_dependents
from scenewright.project.model.resolve import FileResolver
from scenewright.project.model.view import ProjectView
from scenewright.project.store import settings
from scenewright.project.store.facts import Fact
from scenewright.project.types.headers import HEADERS
from scenewright.project.types.scripts import file_stem
from scenewright.project.usage.index import Answer, Question
from scenewright.project.usage.labels import LABELS
from scenewright.project.usage.scope import existing_path
from scenewright.project.usage.usage import Usage
from scenewright.unity.file_kinds import MODELS, is_script

_ALL_FOLDERS = ("Assets/", "Packages/")
_LAYERS = 32


class Filters(NamedTuple):
    """A search as its caller wrote it."""

    name: str | None
    component: str | None
    where: list[str]
    tag: str | None
    layer: str | None
    prefab: str | None
    text: str | None


def search(
    view: ProjectView,
    deadline: Deadline,
    filters: Filters,
    *,
    under: str | None,
    own: bool,
    allow_unread: bool,
    offset: int,
    limit: int | None,
) -> SearchResult:
    if not any(filters) and not under:
        fix = "Give a name, component, where, tag, layer, prefab, text or path."
        raise Refused("There is nothing to search for.", fix=fix, code="bad_argument")
    folders = (f"{existing_path(under, view)}/",) if under else _ALL_FOLDERS
    usage = Usage(view, deadline, also=_facts_for(filters))
    query = _query(usage, filters)
    everywhere = candidates(usage, query)
    likely = _within(folders, everywhere)
    # A prefab from elsewhere is read too, so that it is reported if it cannot be.
    sources = usage.nesting.sources_of(_within(folders, usage.mentions)) if under else set()
    shows_names = any(condition.may_match_reference for condition in query.conditions)
    answer = usage.each_file(
        likely | (sources & everywhere),
        query.matches,
        narrow=partial(by_values, usage, query),
        question=Question(repr(query.layer) + repr(filters), list[SearchMatch], shows_names),
    )
    matches = [match for match in answer.found if match.file in likely]
    if not matches:
        _require_meaning(usage, query, likely)
    if own:
        matches = [match for match in matches if not match.inherited]
    # A prefab in conflict hides its part of each instance, whichever file has what is looked for.
    needed = usage.nesting.sources_of(likely)
    unread = [file for path, file in usage.unread.items() if path in needed]
    for file in usage.unread_holders():
        may_match = view.is_folder(file.path) or query.may_match_in(file.path)
        if may_match and (file.path in sources or _overlaps(folders, file.path)):
            unread.append(file)
    if filters.component:
        unread += _unread_subclasses(usage, filters.component)
    answer += Answer([], unread)
    return SearchResult(
        total=len(matches),
        files=len({match.file for match in matches}),
        offset=offset,
        matches=window(matches, offset, limit),
        unchecked=list(answer.unread),
        allow_unread=allow_unread,
    )


def _facts_for(filters: Filters) -> Iterator[Fact[Any]]:
    if filters.component:
        yield HEADERS
    if filters.name or filters.tag or filters.layer or filters.text:
        yield LABELS


def _unread_subclasses(usage: Usage, given: str) -> list[Unread]:
    """The unread scripts whose objects may be of the class that is looked for."""
    scripts = usage.view.scripts
    names = scripts.names.spellings(file_stem(given).rpartition(".")[2])
    owners = [owner for name in names for owner in scripts.find(name)]
    family = scripts.names.with_heirs(owner.name for owner in owners)
    if not (usage.opaque(is_script) or any(map(scripts.unread_script, family))):
        return []  # This spares parsing every script.
    return [unread for owner in owners for unread in unread_dependents(usage, owner)]


def _query(usage: Usage, filters: Filters) -> Query:
    view, wanted = usage.view, None
    if filters.component:
        distinct = {mentions.kinds for mentions in usage.mentions.values()}
        kinds = set(" ".join(distinct).split())
        wanted = WantedType(view, filters.component, kinds | {"GameObject", "Transform"})
    return Query(
        name=filters.name or None,
        type=wanted,
        conditions=parse_conditions(view, filters.where),
        tag=filters.tag or None,
        layer=_layer(view, filters.layer) if filters.layer else None,
        prefab=_prefab(view, filters.prefab) if filters.prefab else None,
        text=filters.text or None,
    )


def _within(folders: tuple[str, ...], paths: Iterable[str]) -> set[str]:
    return {path for path in paths if f"{path}/".startswith(folders)}


def _overlaps(folders: tuple[str, ...], path: str) -> bool:
    return f"{path}/".startswith(folders) or folders[0].startswith(f"{path}/")


def _layer(view: ProjectView, given: str) -> int:
    names = settings.layers(view)
    for index, name in enumerate(names):
        if name.casefold() == given.casefold():
            return index
    if given.isdecimal() and int(given) < _LAYERS:
        return int(given)
    fix = f"Give a number below {_LAYERS}, or one of: {some(list(filter(None, names)), _LAYERS)}."
    raise Refused(f"There is no layer {given!r}.", fix=fix, code="bad_argument")


def _prefab(view: ProjectView, given: str) -> str:
    """The GUID of a prefab or a model, which may also be given by a name that only one has."""
    resolver = FileResolver(view)
    if "/" not in given and not given.lower().endswith(MODELS) and len(given) < 32:
        given = resolver.scene_path(given.removesuffix(".prefab") + ".prefab")
    found = resolver.asset(given)
    if found.type not in ("GameObject", "DefaultAsset") or view.is_folder(found.path or ""):
        fix = "`references` lists what uses any other asset."
        raise Refused(f"{found.path} is not a prefab or a model.", fix=fix, code="wrong_type")
    return found.ref.guid


def _require_meaning(usage: Usage, query: Query, paths: set[str]) -> None:
    """A misspelt tag or field must not pass for one that nothing has."""
    if query.tag and query.tag not in (tags := settings.tags(usage.view)):
        fix = f"{did_you_mean(query.tag, tags)}The tags are: {some(tags, 20)}."
        raise Refused(f"There is no tag {query.tag!r}.", fix=fix, code="bad_argument")
    for condition in query.conditions:
        _require_field(usage, query, condition, paths)


def _require_field(usage: Usage, query: Query, condition: FieldCondition, paths: set[str]) -> None:
    names: dict[str, Any] = {}
    held = None
    for path in usage.in_time(paths, "Searching"):
        try:
            objects = usage.view.scene(path).objects.values()
            for holder in filter(query.type.fits, objects) if query.type else objects:
                names |= holder.fields
                if condition.applies_to(holder) and not (held := condition.mismatch(holder)):
                    return
        except Refused:
            return  # The field may be in this file.
        usage.view.release(path)
    if held:
        message = f"{condition.field} holds {held}."
        raise Refused(message, fix="Compare it with such a value.", code="bad_argument")
    if names:
        fix = f"{did_you_mean(condition.field, names)}`inspect` shows an object's fields."
        message = f"Nothing that was searched has a field {condition.field!r}."
        raise Refused(message, fix=fix, code="bad_argument")
