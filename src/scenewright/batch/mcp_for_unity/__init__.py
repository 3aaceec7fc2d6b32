"""MCP for Unity's tools as steps.

Each action is a function that plans commands, and its signature names the keys that it takes.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scenewright.batch.mcp_for_unity import (
    assets,
    components,
    data,
    editor,
    gameobjects,
    materials,
    placing,
    prefabs,
    scenes,
    scripts,
    search,
)
from scenewright.batch.mcp_for_unity.elsewhere import OTHER_ACTIONS, OTHER_TOOLS
from scenewright.batch.mcp_for_unity.replies import NULL, Action, signature_of, unsupported
from scenewright.batch.plan import Plan
from scenewright.core.binding import bind
from scenewright.core.catalog import Command as Command
from scenewright.core.catalog import Effect, did_you_mean, spelling
from scenewright.core.errors import Refused
from scenewright.core.operation import Operation as Operation
from scenewright.core.placeholders import ResultRef


def _named(*actions: Action, **renamed: Action) -> dict[str, Action]:
    return {action.__name__: action for action in actions} | renamed


TOOLS: dict[str, dict[str, Action]] = {
    "manage_gameobject": _named(
        gameobjects.create,
        gameobjects.modify,
        gameobjects.delete,
        placing.duplicate,
        placing.move_relative,
        placing.look_at,
    ),
    "manage_components": _named(components.add, components.remove, components.set_property),
    "manage_material": _named(
        materials.create,
        materials.set_material_color,
        materials.set_material_shader_property,
        materials.assign_material_to_renderer,
        materials.set_renderer_color,
        materials.get_material_info,
        materials.ping,
    ),
    "manage_scene": _named(
        scenes.create,
        scenes.load,
        scenes.save,
        scenes.set_active_scene,
        scenes.screenshot,
        scenes.get_hierarchy,
        scenes.get_active,
        scenes.get_loaded_scenes,
        scenes.get_build_settings,
    ),
    "manage_editor": _named(
        editor.play,
        editor.pause,
        editor.stop,
        editor.add_tag,
        editor.remove_tag,
        editor.add_layer,
        editor.remove_layer,
    ),
    "manage_prefabs": _named(
        prefabs.create_from_gameobject,
        prefabs.modify_contents,
        prefabs.get_info,
        prefabs.get_hierarchy,
    ),
    "manage_asset": _named(
        assets.create,
        assets.create_folder,
        assets.modify,
        assets.delete,
        assets.duplicate,
        assets.move,
        assets.search,
        assets.get_info,
        prefabs.get_components,
        rename=assets.move,
        **{"import": assets.reimport},
    ),
    "manage_scriptable_object": _named(data.create, data.modify, create_so=data.create),
    "manage_script": _named(scripts.create, scripts.read, scripts.delete),
    "refresh_unity": {"": scripts.refresh_unity},
    "read_console": {"": editor.get} | _named(editor.get, editor.clear),
    "find_gameobjects": {"": search.find_gameobjects},
    "execute_menu_item": {"": editor.execute_menu_item, "execute": editor.execute_menu_item},
}
_SET_CONTEXT = (
    scenes.create,
    scenes.load,
    scenes.set_active_scene,
    editor.play,
    editor.pause,
    editor.stop,
    scripts.refresh_unity,
)
_NULL_COUNTS = (
    (gameobjects.modify, "parent"),
    (placing.duplicate, "parent"),
    (components.set_property, "value"),
)
_OVERRIDES = {
    spelling(name): name for name in ("discard", "overwrite", "allow-play-mode", "break-references")
}
_FLAGS = {"yes": True, "on": True, "no": False, "off": False}
_PIPELINE_FIND_KEYS = {"name", "tag", "type", "hierarchypath", "includeinactive"}


def translated_tool(name: str, params: dict[str, Any]) -> str | None:
    """The tool of MCP for Unity that a step means. Pipeline has a `find_gameobjects` too."""
    if name == "find_gameobjects" and _PIPELINE_FIND_KEYS.issuperset(map(spelling, params)):
        return None
    return name if name in TOOLS or name in OTHER_TOOLS else None


def is_delete(params: dict[str, Any]) -> bool:
    """Whether a step of one of these tools is there to delete something."""
    return spelling(str(params.get("action", params.get("Action")))) in ("delete", "remove")


def translate(
    plan: Plan, tool: str, params: dict[str, Any], link: Callable[[dict[str, Any]], Any]
) -> Any:
    """Plan one step and return its result.

    `link` resolves the step's references, or raises if they lead to a failure.
    """
    if tool in OTHER_TOOLS:
        if plan.queue.catalog.find(tool) is None:  # A project may have a command of that name.
            raise unsupported(f"MCP for Unity's '{tool}'", OTHER_TOOLS[tool])
        return plan.call(tool, link(params))
    name, action = _action(tool, params.get("action", params.get("Action")))
    plan.sets_context = action in _SET_CONTEXT
    plan.ctx.options.policy.check((tool,), Effect.READ, granted=True)
    command, given = signature_of(action, f"{tool} {name}".strip()), {}
    for key, value in link(params).items():
        spelt = spelling(key)
        parameter = command.by_spelling.get(spelt)
        kind = parameter.type if parameter else None
        if spelt in _OVERRIDES:
            plan.overrides[_OVERRIDES[spelt]] = value
        elif value is None and (action, spelt) in _NULL_COUNTS:
            given[key] = NULL
        elif kind == "boolean" and isinstance(value, str):
            given[key] = _FLAGS.get(value.lower(), value)
        elif spelt != "action" and (value is not None or parameter):
            given[key] = plan.known(value) if type(value) is ResultRef and kind != "any" else value
    return action(plan, **bind(command, given))


def _action(tool: str, given: Any) -> tuple[str, Action]:
    actions, wanted = TOOLS[tool], spelling("" if given is None else str(given))
    for name, action in actions.items():
        if spelling(name) == wanted:
            return name, action
    offered = ", ".join(filter(None, actions))
    fix = f"Its actions are: {offered}." if offered else "It takes no action."
    if given is None:
        raise Refused(f"'{tool}' needs an action.", fix=fix, code="unsupported")
    ways = {spelling(name): way for name, way in OTHER_ACTIONS.get(tool, {}).items()}
    hint = f"{ways[wanted]} " if wanted in ways else did_you_mean(wanted, actions)
    raise unsupported(f"The action {given!r} of '{tool}'", hint + fix)
