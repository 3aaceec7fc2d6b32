"""Asking for a component's fields, and picking one out by any spelling."""

from __future__ import annotations

import re
from typing import Any

from msgspec import structs

from scenewright.core.catalog import did_you_mean, spelling
from scenewright.core.errors import Failed
from scenewright.operations.inspect.result import InspectedComponent


def is_path(field: str | None) -> bool:
    """Whether a field is a property path, rather than a plain name."""
    return bool(field and re.search(r"[.\[]", field))


def request(target: Any, field: str | None) -> dict[str, Any]:
    """The arguments of `component get_fields`. A plain name is picked out afterwards."""
    return {"target": target, "field": field if is_path(field) else None}


def from_reply(kind: str | None, reply: Any, id: str | None = None) -> InspectedComponent:
    described = reply if isinstance(reply, list) else [reply]
    fields = {each.get("path") or each["name"]: each.get("value") for each in described}
    return InspectedComponent(kind or "Asset", fields, id=id)


def only_field(components: list[InspectedComponent], field: str | None) -> list[InspectedComponent]:
    """The components that have a field, with that field alone. All of them if none is named."""
    if not field:
        return components
    path = re.sub(r"(?<!\.data)\[", ".Array.data[", field)
    wanted = {spelling(prefix + path) for prefix in ("", "m_", "m_Local")}

    def only(by_field: dict[str, Any] | None) -> dict[str, Any]:
        return {key: value for key, value in (by_field or {}).items() if spelling(key) in wanted}

    kept = [
        structs.replace(each, fields=only(each.fields), explained=only(each.explained) or None)
        for each in components
        if only(each.fields)
    ]
    if not kept:
        suggestion = did_you_mean(field, (key for each in components for key in each.fields))
        fix = f"{suggestion}Leave out `field` to see all."
        raise Failed(f"There is no field {field!r}.", fix=fix, code="not_found")
    return kept
