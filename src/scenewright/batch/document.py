"""A batch as a document: reading one, and the template to start from."""

from __future__ import annotations

import json
from typing import Any, BinaryIO

from scenewright.core.binding import bind
from scenewright.core.errors import Refused
from scenewright.engine.registry import get_operation

MAX_BYTES = 32 * 2**20
CUBES = {"Red": [1, 0, 0, 1], "Blue": [0, 0, 1, 1], "Yellow": [1, 1, 0, 1]}


def template() -> str:
    """Three coloured cubes, in MCP for Unity's vocabulary."""
    cubes, materials, assignments = [], [], []
    for x, (name, colour) in enumerate(CUBES.items(), start=-1):
        cube, path = f"{name}Cube", {"material_path": f"Materials/{name}.mat"}
        cubes.append(
            {"action": "create", "name": cube, "primitive_type": "Cube", "position": [x, 0, 0]}
        )
        materials.append(
            {"action": "create", **path, "shader": "Standard", "properties": {"_Color": colour}}
        )
        assignments.append(
            {"action": "assign_material_to_renderer", "target": cube, "search_method": "by_name"}
            | path
        )
    steps = [{"tool": "manage_gameobject", "params": params} for params in cubes]
    steps += [{"tool": "manage_material", "params": params} for params in materials + assignments]
    return "[\n" + ",\n".join(f"  {json.dumps(step)}" for step in steps) + "\n]\n"


def read_batch(source: BinaryIO | str, name: str) -> dict[str, Any]:
    """The arguments of `batch_execute` in a document: an array, or an object with `commands`."""
    data = source if isinstance(source, str) else source.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise too_large(name)
    try:
        document = json.loads(data)
    except json.JSONDecodeError as problem:
        raise bad_batch(
            f"{name} is not valid JSON: "
            f"{problem.msg} at line {problem.lineno}, column {problem.colno}.",
            "Correct it. JSON has no comments and no trailing commas.",
        ) from None
    except (ValueError, RecursionError) as problem:
        raise bad_batch(
            f"{name} cannot be read: {problem}.", "Save it as plain JSON in UTF-8."
        ) from None
    if isinstance(document, list):
        return {"commands": document}
    if not isinstance(document, dict) or not isinstance(document.get("commands"), list):
        raise bad_batch(
            f"{name} holds no list of steps.", 'Write [step, ...] or {"commands": [step, ...]}.'
        )
    # Its Name@hash means nothing here, and the caller names the project.
    document.pop("unity_instance", None)
    return bind(get_operation("batch_execute").command, document)


def bad_batch(message: str, fix: str) -> Refused:
    return Refused(message, fix=fix, code="bad_batch")


def too_large(name: str) -> Refused:
    return Refused(
        f"{name} is over the limit of {MAX_BYTES >> 20} MiB.",
        fix="Split it into several.",
        code="batch_too_large",
    )
