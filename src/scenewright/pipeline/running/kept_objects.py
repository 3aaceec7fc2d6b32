"""Objects under DontDestroyOnLoad. Pipeline reaches them by id, but never lists or finds them."""

from __future__ import annotations

from typing import Any, NamedTuple

from scenewright.core.backend import Call
from scenewright.core.deadline import Deadline
from scenewright.core.errors import Failed, Refused
from scenewright.core.text import clipped
from scenewright.pipeline.extras.snippets import run_snippet
from scenewright.pipeline.protocol.connection import Connection
from scenewright.pipeline.protocol.versions import Dialect
from scenewright.pipeline.running.send import bound, send


def is_playing(connection: Connection, deadline: Deadline) -> bool:
    if connection.dialect >= Dialect.GROUPED:  # This route does not wait for the main thread.
        playing = "frameCount" in connection.get("/api/status", deadline)
        connection.saw_play_mode(is_stopped=not playing)
        return playing
    status = send(connection, bound(connection, "editor status", {}), deadline, read=True)
    return status.unwrap().get("playMode") in ("playing", "paused")


class KeptObjects(NamedTuple):
    listed: list[dict[str, Any]]
    """What csharp/kept_objects.cs lists, depth first."""
    gap: str = ""
    """Why they could not be listed. Then nothing is known of them."""


def kept_objects(connection: Connection, deadline: Deadline) -> KeptObjects:
    def ask(name: str, params: dict[str, Any]) -> Any:
        return send(connection, bound(connection, name, params), deadline, read=True).unwrap()

    try:
        listed = run_snippet(ask, "kept_objects")
    except (Failed, Refused) as error:
        return _unlisted(clipped(error.message, 300))
    if not (isinstance(listed, list) and all(map(_is_described, listed))):
        return _unlisted("The Editor gave no list.")
    connection.ids.mark(listed)
    return KeptObjects(listed)


def _unlisted(cause: str) -> KeptObjects:
    gap = f"Objects under DontDestroyOnLoad could not be listed with our C#. {cause}"
    return KeptObjects([], gap)


def _is_described(item: Any) -> bool:
    return isinstance(item, dict) and isinstance(item.get("identity"), dict)


def may_miss_kept_objects(call: Call, result: Any) -> bool:
    if call.command.name == "scene get_hierarchy":
        return not call.args.get("path") and isinstance(result, dict)
    return call.command.name == "gameobject find" and isinstance(result, list)


def is_found_by_name(call: Call, result: Any) -> bool:
    """The commonest read, which is one request while the Editor was just seen in Edit mode."""
    return bool(result and call.args.keys() & {"name", "hierarchy-path"})


def with_kept_objects(call: Call, result: Any, kept: list[dict[str, Any]]) -> Any:
    if call.command.name == "scene get_hierarchy":
        return result | {"roots": [*(result.get("roots") or ()), *_trees(kept)]}
    return [*result, *(item["identity"] for item in kept if _matches(item, call.args))]


def _matches(kept: dict[str, Any], search: dict[str, Any]) -> bool:
    path, kind = search.get("hierarchy-path"), search.get("type")
    return (
        search.get("name") in (None, "", kept["name"])
        and search.get("tag") in (None, "", kept["tag"])
        and (not path or kept["identity"]["hierarchyPath"] == f"/{path.strip('/')}")
        and (not kind or kind.rpartition(".")[2] in kept["types"])
        and (kept["activeInHierarchy"] or search.get("include-inactive", True))
    )


def _trees(kept: list[dict[str, Any]]) -> list[dict[str, Any]]:
    levels: list[list[dict[str, Any]]] = [[]]
    for item in kept:
        node = {key: item["identity"][key] for key in ("instanceId", "hierarchyPath")}
        node |= {key: item[key] for key in ("name", "activeSelf", "components")}
        node["children"] = []
        del levels[item["depth"] + 1 :]
        levels[-1].append(node)
        levels.append(node["children"])
    return levels[0]
