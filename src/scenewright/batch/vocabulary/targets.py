"""Finding objects as MCP for Unity does: by name at any depth, by path, id, tag or component."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from scenewright.batch.plan import Later, Plan
from scenewright.batch.vocabulary.values import NULL, answer, page, unsupported
from scenewright.core.errors import Failed, bad_argument
from scenewright.core.objects import FILE_ID_PREFIX, ambiguous, live_id, object_reference
from scenewright.core.references import Lookup, Ref

Method = Literal["by_id", "by_name", "by_path", "by_tag", "by_layer", "by_component", "by_id_or_name_or_path"]
PageSize = Annotated[int, range(1, 501)]
Cursor = Annotated[int, range(2**31)]
_FILTERS = {"by_name": "name", "by_path": "hierarchy-path", "by_tag": "tag", "by_component": "type"}


def _method_for(target: Any, method: str | None) -> str:
    if isinstance(target, bool) or not isinstance(target, str | int | dict | Ref | Lookup) or target == "":
        raise bad_argument(f"The target cannot be {target!r}.", "Give an object's name, path or id.")
    if method == "by_layer":
        raise unsupported("search_method 'by_layer'", "Search by name, path, id, tag or component.")
    if isinstance(target, dict | Ref | Lookup):
        return "by_id"
    is_id = isinstance(target, int) or live_id(target) is not None or target.startswith(FILE_ID_PREFIX)
    if method == "by_id" and not is_id:
        raise bad_argument(f"{target!r} is not an id.", "Give an instance id, or another search_method.")
    if method and method != "by_id_or_name_or_path":
        return method
    return "by_id" if is_id else "by_path" if "/" in str(target) else "by_name"


def one(plan: Plan, target: Any, method: str | None = None) -> Any:
    """An object reference for a command. Only a search by tag or component has to look first."""
    if isinstance(target, str) and target.lower().endswith(".prefab"):
        raise unsupported(f"The prefab asset {target!r} as a target", "Use `component set_field` on the asset.")
    if type(target) is Ref and method not in (None, "by_id", "by_id_or_name_or_path"):
        target = plan.known(target)
    method = _method_for(target, method)
    if method == "by_id":
        return target
    if method == "by_name":
        return Lookup(str(target))
    if method == "by_path":
        return "/" + str(target).removeprefix("/")
    return only(plan, target, method)["instanceId"]


def related(plan: Plan, target: Any) -> Any:
    """A parent or a reference object, which is tried as an id, a path and then a name."""
    found = one(plan, target)
    return Lookup(found.name, root_first=True) if type(found) is Lookup else found


def parent(plan: Plan, given: Any) -> Any:
    """None stands for the scene's root."""
    return None if given in (None, NULL, "") else related(plan, given)


def search(target: Any, method: str, *, inactive: bool) -> dict[str, Any]:
    """The parameters of `gameobject find`."""
    term = "/" + str(target).removeprefix("/") if method == "by_path" else str(target)
    return {_FILTERS[method]: term, "include-inactive": inactive}


def matches(plan: Plan, target: Any, method: str | None, *, inactive: bool = True) -> list[dict[str, Any]]:
    """The identities of what the target fits, as the steps so far leave the scene."""
    target = plan.known(target)
    if type(target) is Lookup:
        named = matches(plan, target.name, "by_name", inactive=inactive)
        return [each for each in named if target.root_first and each["hierarchyPath"] == f"/{target.name}"] or named
    method = _method_for(target, method)
    if method != "by_id":
        return list(plan.read("gameobject find", search(target, method, inactive=inactive)))
    transform = plan.read("component get_properties", {"target": target, "type": "Transform"})["component"]
    found = plan.read("gameobject find", search(transform["hierarchyPath"], "by_path", inactive=inactive))
    wanted = object_reference(target)
    return [each for each in found if len(found) == 1 or each["instanceId"] == (live_id(wanted) or wanted)]


def required(plan: Plan, target: Any, method: str | None) -> list[dict[str, Any]]:
    if found := matches(plan, target, method, inactive=method not in ("by_tag", "by_component")):
        return found
    raise Failed(f"No object matches {_shown(target)!r}.", fix="Look with `hierarchy`.", code="not_found")


def _shown(target: Any) -> str:
    return target.name if type(target) is Lookup else str(target)


def only(plan: Plan, target: Any, method: str | None = None) -> dict[str, Any]:
    first, *others = found = required(plan, target, method)
    if others:
        raise ambiguous(_shown(target), ((each["instanceId"], each["hierarchyPath"]) for each in found))
    return first


def find_gameobjects(
    plan: Plan,
    search_term: str | None = None,
    target: str | None = None,
    search_method: Method = "by_name",
    include_inactive: bool = False,
    search_inactive: bool = False,
    page_size: PageSize = 50,
    cursor: Cursor = 0,
    page_number: Annotated[int | None, range(1, 2**31)] = None,
) -> dict[str, Any]:
    if not (term := search_term or target):
        raise bad_argument("'find_gameobjects' needs 'search_term'.", "Give a name, path, id, tag or component type.")
    method, inactive = _method_for(term, search_method), include_inactive or search_inactive
    start = (page_number - 1) * page_size if page_number else cursor
    if method == "by_id":
        found: Any = matches(plan, term, method, inactive=inactive)
    else:
        found = plan.call("gameobject find", search(term, method, inactive=inactive))

    def data() -> dict[str, Any]:
        ids = [each["instanceId"] for each in plan.known(found)]
        shown, following = page(ids, start, page_size)
        paging = {"pageSize": page_size, "cursor": start, "nextCursor": following, "hasMore": following is not None}
        return {"instanceIDs": shown, "totalCount": len(ids), **paging}

    return answer("Searched the open scenes.", Later(data))
