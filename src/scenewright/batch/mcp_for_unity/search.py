"""Finding objects as MCP for Unity does: by name at any depth, by path, id, tag or component."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from scenewright.batch.mcp_for_unity.replies import NULL, answer, page, unsupported
from scenewright.batch.plan import Later, Plan
from scenewright.core.errors import Failed, bad_argument
from scenewright.core.locator import Locator, ambiguous, undo_git_bash
from scenewright.core.objects import FILE_ID_PREFIX, live_id, object_reference
from scenewright.core.placeholders import ResultRef
from scenewright.unity.file_kinds import is_prefab

Method = Literal[
    "by_id", "by_name", "by_path", "by_tag", "by_layer", "by_component", "by_id_or_name_or_path"
]
PageSize = Annotated[int, range(1, 501)]
Cursor = Annotated[int, range(2**31)]
_FILTERS = {"by_tag": "tag", "by_component": "type"}


def _method_for(target: Any, method: str | None) -> str:
    if (
        isinstance(target, bool)
        or not isinstance(target, str | int | dict | ResultRef | Locator)
        or target == ""
    ):
        raise bad_argument(
            f"The target cannot be {target!r}.", "Give an object's name, path or id."
        )
    if method == "by_layer":
        raise unsupported("search_method 'by_layer'", "Search by name, path, id, tag or component.")
    if isinstance(target, dict | ResultRef | Locator):
        return "by_id"
    is_id = (
        isinstance(target, int) or live_id(target) is not None or target.startswith(FILE_ID_PREFIX)
    )
    if method == "by_id" and not is_id:
        raise bad_argument(
            f"{target!r} is not an id.", "Give an instance id, or another search_method."
        )
    if method and method != "by_id_or_name_or_path":
        return method
    if is_id:
        return "by_id"
    return "by_path" if "/" in str(target) else "by_name"


def one(plan: Plan, target: Any, method: str | None = None) -> Any:
    """An object reference for a command. Only a search by tag or component has to look first."""
    if isinstance(target, str) and is_prefab(target):
        raise unsupported(
            f"The prefab asset {target!r} as a target", "Use `manage_prefabs` with modify_contents."
        )
    if type(target) is ResultRef and method not in (None, "by_id", "by_id_or_name_or_path"):
        target = plan.known(target)
    method = _method_for(target, method)
    if method == "by_id":
        return target
    if method in ("by_name", "by_path"):
        return _locator(target)
    return only(plan, target, method)["instanceId"]


def parent(plan: Plan, given: Any) -> Any:
    """None stands for the scene's root."""
    return None if given in (None, NULL, "") else one(plan, given)


def search(target: Any, method: str, *, inactive: bool) -> dict[str, Any]:
    """The parameters of `gameobject find`."""
    if method in ("by_name", "by_path"):
        return {"name": _locator(target).name, "include-inactive": inactive}
    return {_FILTERS[method]: str(target), "include-inactive": inactive}


def _locator(target: Any) -> Locator:
    return target if type(target) is Locator else Locator(undo_git_bash(str(target)))


def _fitting(target: Any, method: str, found: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Those that a search found, less the namesakes that are not at the target's path."""
    if method not in ("by_name", "by_path"):
        return list(found)
    return [identity for identity in found if _locator(target).matches(identity["hierarchyPath"])]


def matches(
    plan: Plan, target: Any, method: str | None, *, inactive: bool = True
) -> list[dict[str, Any]]:
    """The identities of what the target fits, as the steps so far leave the scene."""
    target = plan.known(target)
    method = "by_path" if type(target) is Locator else _method_for(target, method)
    if method != "by_id":
        return _fitting(
            target, method, plan.read("gameobject find", search(target, method, inactive=inactive))
        )
    transform = plan.read("component get_properties", {"target": target, "type": "Transform"})[
        "component"
    ]
    found = plan.read(
        "gameobject find",
        {"hierarchy-path": transform["hierarchyPath"], "include-inactive": inactive},
    )
    wanted = object_reference(target)
    return [
        identity
        for identity in found
        if len(found) == 1 or identity["instanceId"] == (live_id(wanted) or wanted)
    ]


def required(plan: Plan, target: Any, method: str | None) -> list[dict[str, Any]]:
    if found := matches(plan, target, method, inactive=method not in ("by_tag", "by_component")):
        return found
    raise Failed(
        f"No object matches {_shown(target)!r}.", fix="Look with `hierarchy`.", code="not_found"
    )


def _shown(target: Any) -> str:
    return target.text if type(target) is Locator else str(target)


def only(plan: Plan, target: Any, method: str | None = None) -> dict[str, Any]:
    first, *others = found = required(plan, target, method)
    if others:
        raise ambiguous(
            _shown(target),
            ((identity["instanceId"], identity["hierarchyPath"]) for identity in found),
        )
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
        raise bad_argument(
            "'find_gameobjects' needs 'search_term'.",
            "Give a name, path, id, tag or component type.",
        )
    method, inactive = _method_for(term, search_method), include_inactive or search_inactive
    start = (page_number - 1) * page_size if page_number else cursor
    if method == "by_id":
        plan.ctx.require_permitted("gameobject find")
        found: Any = matches(plan, term, method, inactive=inactive)
    else:
        found = plan.call("gameobject find", search(term, method, inactive=inactive))

    def data() -> dict[str, Any]:
        ids = [identity["instanceId"] for identity in _fitting(term, method, plan.known(found))]
        shown, following = page(ids, start, page_size)
        paging = {
            "pageSize": page_size,
            "cursor": start,
            "nextCursor": following,
            "hasMore": following is not None,
        }
        return {"instanceIDs": shown, "totalCount": len(ids), **paging}

    return answer("Searched the open scenes.", Later(data))
