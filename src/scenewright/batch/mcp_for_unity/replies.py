"""MCP for Unity's forms of values and of answers."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from scenewright.batch.plan import Later, Plan, part
from scenewright.core.binding import coerce
from scenewright.core.catalog import Command, Effect, Parameter
from scenewright.core.errors import Refused, bad_argument
from scenewright.core.operation import Operation
from scenewright.core.placeholders import ResultRef

Action = Callable[..., Any]

NULL: Any = object()
"""An explicit null, for the keys where that is not the same as leaving the key out."""
_HEX_COLOUR = re.compile(r"#(?:[0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")


@cache
def signature_of(action: Action, name: str) -> Command:
    """The keys that an action takes."""
    return Operation(action, name, Effect.WRITE).command


def unsupported(what: str, fix: str) -> Refused:
    return Refused(f"{what} is not supported.", fix=fix, code="unsupported")


def parsed(value: Any) -> Any:
    """An array or an object that was sent as its JSON text; anything else as it is."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            return value
    return value


def _numbers(key: str, value: Any) -> Any:
    if isinstance(value := parsed(value), str):
        value = re.split(r"[\s,]+", value.strip("()[] "))
    if type(value) is list and all(type(each) in (int, float) for each in value):
        return value
    return coerce(Parameter(key, "array", items=Parameter(key, "number")), value, "the step")


def vector(key: str, value: Any) -> Any:
    if value is None or type(value) is ResultRef:
        return value
    if len(numbers := _numbers(key, value)) != 3:
        raise bad_argument(f"'{key}' has {len(numbers)} numbers.", "Give three: [x, y, z].")
    return numbers


def colour(key: str, value: Any) -> Any:
    """Red, green, blue and alpha, never rescaled."""
    if type(value) is ResultRef:
        return value
    if isinstance(value := parsed(value), str) and _HEX_COLOUR.fullmatch(value):
        digits = "".join(digit * 2 for digit in value[1:]) if len(value) == 4 else value[1:]
        value = [channel / 255 for channel in bytes.fromhex(digits)]
    elif isinstance(value, dict) and value.keys() - {"a"} == {"r", "g", "b"}:
        value = [value["r"], value["g"], value["b"], value.get("a", 1)]
    if len(numbers := _numbers(key, value)) not in (3, 4):
        raise bad_argument(
            f"'{key}' has {len(numbers)} numbers.", "Give [r, g, b] or [r, g, b, a], from 0 to 1."
        )
    return [*numbers, 1][:4]


def asset_path(path: str, suffix: str) -> str:
    """With the `Assets/` and the extension that MCP for Unity adds."""
    path = path.replace("\\", "/")
    if path.lower().startswith("assets/"):
        path = "Assets/" + path[7:]
    elif not re.match(r"Packages/|/|[A-Za-z]:", path):
        path = "Assets/" + path
    return path if path.lower().endswith(suffix) else path + suffix


def make_folder_for(plan: Plan, path: str) -> None:
    if (folder := path.rpartition("/")[0]) != "Assets":
        plan.call("asset create_folder", {"path": folder})


def answer(message: str, data: Any = None, **more: Any) -> dict[str, Any]:
    return {"success": True, "message": message, "data": data, **more}


def name_of(identity: dict[str, Any] | None) -> str:
    """Unity may have cut the identity from a native batch's reply."""
    return str(identity["hierarchyPath"]).rpartition("/")[2] if identity else ""


def about_object(
    plan: Plan, message: str, identity: ResultRef, name: str | None = None
) -> dict[str, Any]:
    """An answer that can be read in either vocabulary: `.instanceId` or `.data.instanceID`."""
    instance, path = part(identity, "instanceId"), part(identity, "hierarchyPath")
    data = {
        "name": name or Later(lambda: name_of(plan.queue.value(identity))),
        "instanceID": instance,
        "path": path,
    }
    return answer(message, data, instanceId=instance, hierarchyPath=path)


def about_asset(message: str, identity: ResultRef) -> dict[str, Any]:
    path = part(identity, "assetPath")
    return answer(message, {"path": path}, assetPath=path, guid=part(identity, "guid"))


def page(items: list[Any], cursor: int, size: int) -> tuple[list[Any], int | None]:
    """One page, and the cursor of the next."""
    return items[cursor : cursor + size], cursor + size if cursor + size < len(items) else None
