"""`manage_asset`."""

from __future__ import annotations

from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Annotated, Any

from scenewright.batch.mcp_for_unity import components, data, materials
from scenewright.batch.mcp_for_unity.replies import (
    about_asset,
    answer,
    asset_path,
    make_folder_for,
    page,
    parsed,
    unsupported,
)
from scenewright.batch.mcp_for_unity.scripts import refresh_unity
from scenewright.batch.mcp_for_unity.search import PageSize
from scenewright.batch.plan import Plan
from scenewright.core.errors import Failed, bad_argument
from scenewright.unity.file_kinds import is_material, is_prefab

_ALL = 100_000
_FILTERS = {"t": "type", "l": "label"}


def _path(given: str) -> str:
    return "Assets" if given.strip("/").lower() == "assets" else asset_path(given, "").rstrip("/")


def _properties(given: Any) -> dict[str, Any]:
    values = parsed(given) or {}
    if not isinstance(values, dict):
        raise bad_argument("'properties' is not an object.", 'Give {"name": value}.')
    return dict(values)


def create(plan: Plan, path: str, asset_type: str, properties: Any = None) -> dict[str, Any]:
    path, values = _path(path), _properties(properties)
    if asset_type.lower() == "folder":
        return create_folder(plan, path)
    if asset_type.lower() == "material":
        shader = values.pop("shader", "Standard")
        return materials.create(plan, path, shader, properties=_shader_values(values))
    if asset_type.lower() == "prefab":
        raise unsupported("Creating a prefab here", "Use `manage_prefabs`.")
    make_folder_for(plan, path)
    made = plan.call("asset create", {"path": path, "type": asset_type})
    if values:
        data.set_by_name(plan, plan.known(made)["assetPath"], values)
    return about_asset("Created.", made)


def create_folder(plan: Plan, path: str) -> dict[str, Any]:
    return about_asset(
        "The folder exists.", plan.call("asset create_folder", {"path": _path(path)})
    )


def modify(plan: Plan, path: str, properties: Any) -> dict[str, Any]:
    path, values = _path(path), _properties(properties)
    if not values:
        raise bad_argument("'modify' needs 'properties'.", 'Give {"name": value}.')
    if is_material(path):
        shader = values.pop("shader", None)
        changes = materials.twinned(_shader_values(values)) or None
        params = {"material": path, "shader": shader, "properties": changes}
        plan.call("material set_properties", params)
    elif is_prefab(path):
        components.change_all(plan, path, [], [], values)
    else:
        data.set_by_name(plan, path, values)
    return answer("Modified.", {"path": path}, assetPath=path)


def _shader_values(given: dict[str, Any]) -> dict[str, Any]:
    """A material's values by property. `color`, `float` and `texture` may name theirs inside."""
    values = {}
    for key, value in given.items():
        if key == "texture" and isinstance(value, dict):
            values[value.get("name", "_MainTex")] = _path(value.get("path", ""))
        elif key in ("color", "float") and isinstance(value, dict) and "value" in value:
            values[value.get("name", key)] = value["value"]
        else:
            values[key] = value
    return values


def delete(plan: Plan, path: str) -> dict[str, Any]:
    return about_asset(
        "Deleted.", plan.call("asset delete", {"asset": _path(path), "confirm": True})
    )


def duplicate(plan: Plan, path: str, destination: str | None = None) -> dict[str, Any]:
    source = PurePosixPath(_path(path))
    copy = _path(destination) if destination else str(source.with_stem(f"{source.stem} 1"))
    make_folder_for(plan, copy)
    return about_asset(
        "Copied.", plan.call("asset copy", {"asset": str(source), "destination": copy})
    )


def move(plan: Plan, path: str, destination: str) -> dict[str, Any]:
    make_folder_for(plan, _path(destination))
    params = {"asset": _path(path), "destination": _path(destination)}
    return about_asset("Moved.", plan.call("asset move", params))


def reimport(plan: Plan, path: str) -> dict[str, Any]:
    """Unity imports every file that has changed, this one among them."""
    refresh_unity(plan)
    return get_info(plan, path) | {"message": "Refreshed."}


def search(
    plan: Plan,
    path: str = "Assets",
    search_pattern: str = "",
    filter_type: str | None = None,
    page_size: PageSize = 50,
    page_number: Annotated[int, range(1, 2**31)] = 1,
    generate_preview: bool = False,
) -> dict[str, Any]:
    _require_no_preview(generate_preview)
    folder, words = ("Assets", [path]) if path.startswith("t:") else (_path(path), [])
    filters, patterns = {"type": filter_type}, []
    for word in [*words, *search_pattern.split()]:
        prefix, colon, value = word.partition(":")
        if colon and prefix in _FILTERS:
            filters[_FILTERS[prefix]] = value
        else:
            patterns.append(f"*{word.lower()}*")
    found = [
        _described(asset)
        for asset in _find(plan, folder, filters)
        if all(fnmatchcase(asset["assetPath"].rpartition("/")[2].lower(), p) for p in patterns)
    ]
    shown, _ = page(found, (page_number - 1) * page_size, page_size)
    paging = {"totalAssets": len(found), "pageSize": page_size, "pageNumber": page_number}
    return answer("Searched.", paging | {"assets": shown})


def _find(plan: Plan, folder: str, filters: dict[str, Any]) -> list[dict[str, Any]]:
    plan.ctx.require_permitted("asset find")
    if not any(filters.values()):  # Pipeline refuses a search with no filter.
        filters = {"type": "Object"}
    return list(plan.read("asset find", filters | {"search-in": folder, "limit": _ALL}))


def get_info(plan: Plan, path: str, generate_preview: bool = False) -> dict[str, Any]:
    _require_no_preview(generate_preview)
    wanted = PurePosixPath(_path(path))
    for asset in _find(plan, str(wanted.parent), {"name": wanted.stem}):
        if asset["assetPath"].lower() == str(wanted).lower():
            return answer("Read.", _described(asset), assetPath=asset["assetPath"])
    raise Failed(f"There is no asset at {wanted}.", fix="Use the action search.", code="not_found")


def _described(identity: dict[str, Any]) -> dict[str, Any]:
    path = PurePosixPath(identity["assetPath"])
    kind = {"guid": identity["guid"], "assetType": identity["type"]}
    return {"path": str(path), "name": path.stem, "fileName": path.name} | kind


def _require_no_preview(wanted: bool) -> None:
    if wanted:
        raise unsupported("'generate_preview'", "Use `capture` with the asset's path.")
