"""What else a reference may mean: an object's components, a component's object, or a sprite."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from scenewright.core.errors import Failed
from scenewright.core.objects import namesakes, object_reference
from scenewright.pipeline.extras.snippets import Ask
from scenewright.pipeline.protocol.ids import LiveId, asset_guid

_SINGLE_SPRITE = "21300000"
_SPRITE_ID = re.compile(r"^ {6}internalID: (-?[1-9]\d*)", re.MULTILINE)
# No command lists the components of a prefab asset.
_USUAL_TYPES = (
    *("Transform", "MonoBehaviour", "Rigidbody", "Rigidbody2D", "Collider", "Collider2D"),
    *("Renderer", "ParticleSystem", "AudioSource", "Animator", "Light", "Camera"),
)


def parts_of(ask: Ask, root: Path, handle: Any, held_type: str | None) -> Iterator[str]:
    """Handles of the parts that dragging `handle` onto a field could choose."""
    path = handle.get("path") if isinstance(handle, dict) else handle
    if sprites := _sprites(root, str(path)):
        yield from sprites
        return
    transform = component_of(ask, handle, "Transform")
    if transform is None or transform["instanceId"] == handle:
        component = transform or component_of(ask, handle, None)
        owners = _objects_at(ask, component)
        if len(owners) == 1:
            yield owners[0]["instanceId"]
        return
    types = _listed_types(ask, handle, transform["hierarchyPath"]) or [held_type, *_USUAL_TYPES]
    found = (part for kind in dict.fromkeys(types) if kind for part in _all_of(ask, handle, kind))
    yield from dict.fromkeys(found)


def component_of(ask: Ask, target: Any, kind: str | None) -> dict[str, Any] | None:
    """The identity of an object's first component of a type, or of the component `target` is."""
    with suppress(Failed):
        found: dict[str, Any] = ask("component get_properties", {"target": target, "type": kind})
        return dict(found["component"])
    return None


def _objects_at(ask: Ask, identity: dict[str, Any] | None) -> list[dict[str, Any]]:
    path = identity and identity["hierarchyPath"]
    return list(ask("gameobject find", {"hierarchy-path": path})) if path else []


def _all_of(ask: Ask, target: Any, kind: str) -> list[str]:
    try:
        ask("component get_fields", {"target": target, "component": kind})
    except Failed as failure:
        return namesakes(failure.message)
    first = component_of(ask, target, kind)
    return [object_reference(first)] if first else []


def _listed_types(ask: Ask, handle: Any, path: str | None) -> list[str | None]:
    """The component types of an object in an open scene."""
    for scene in ask("scene list_open", {}) if path else ():
        if not scene.get("isLoaded"):
            continue
        pending = list(ask("scene get_hierarchy", {"path": scene.get("path") or None})["roots"])
        while pending:
            node = pending.pop()
            is_twin = isinstance(handle, LiveId) and node["instanceId"] != handle
            if node["hierarchyPath"] == path and not is_twin:
                return list(node["components"])
            if f"{path}/".startswith(f"{node['hierarchyPath']}/"):
                pending += node.get("children") or ()
    return []


def _sprites(root: Path, path: str) -> list[str]:
    if not path.startswith("Assets/") or not (guid := asset_guid(root, path)):
        return []
    meta = (root / f"{path}.meta").read_text(encoding="utf-8", errors="replace")
    if "TextureImporter:" not in meta:
        return []
    ids = _SPRITE_ID.findall(meta) if "spriteMode: 2" in meta else [_SINGLE_SPRITE]
    return [f"guid:{guid}:{file_id}" for file_id in ids]
