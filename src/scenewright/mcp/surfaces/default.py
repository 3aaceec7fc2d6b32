"""The default tools, and how a tool call becomes a request to the engine."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import structs

from scenewright.core.binding import bind
from scenewright.core.catalog import Command, Effect, Parameter, did_you_mean, spelling
from scenewright.core.errors import Refused
from scenewright.core.operation import Operation
from scenewright.engine.engine import Engine
from scenewright.engine.options import can_work
from scenewright.engine.registry import all_operations
from scenewright.mcp.instructions import instructions_for
from scenewright.mcp.schemas import Json, object_schema, tool_definition

PROJECT = Parameter("project", description="Its path or name.")
UNITY_INSTANCE = Parameter("unity_instance", description="Same as project.")
SCENE = Parameter("scene", description="The scene or prefab to work in.")
TIMEOUT = Parameter("timeout", "number", "In seconds.", bounds=(0.001, 86_400))
PORT = Parameter("port", "integer", "Picks among running Editors.", bounds=(1, 65_535))
_ROUTING = Command("this tool", parameters=(PROJECT, UNITY_INSTANCE, SCENE, TIMEOUT, PORT))


# Clients run a read-only tool without asking, so it must not write where the model says.
_WITHHELD = {"capture": ("output", "overwrite")}

WAIT = Command(
    "wait",
    "Get the result of a call that answered NOT FINISHED. Do not repeat that call.",
    (Parameter("handle", description="From that answer.", required=True),),
    Effect.READ,
)


class Request(NamedTuple):
    operation: str
    params: dict[str, Any]
    overrides: dict[str, Any]
    """Options for this call alone."""


def split_routing(
    command: Command, arguments: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The command's own arguments, and the routing options. The command wins a shared name."""
    params, routing = {}, {}
    for key, value in arguments.items():
        if spelling(key) in command.by_spelling or spelling(key) not in _ROUTING.by_spelling:
            params[key] = value
        elif value != "":
            routing[key] = value
    routing = bind(_ROUTING, routing)
    if (instance := routing.pop("unity_instance", None)) and routing.setdefault(
        "project", instance
    ) != instance:
        raise Refused(
            "'project' and 'unity_instance' name different projects.",
            fix="Give one.",
            code="bad_argument",
        )
    return params, routing


class Surface:
    """A fixed list, which needs no Editor."""

    changes = False
    """The list can change while the server runs."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.policy = engine.options.policy
        self._operations = {
            operation.name: operation for operation in all_operations() if operation.tool
        }

    @property
    def instructions(self) -> str:
        return instructions_for(self.engine.options)

    def list_tools(self) -> list[Json]:
        offered = filter(self._offers, self._operations.values())
        return [*map(self._tool, offered), *self.wait_tools()]

    def wait_tools(self) -> list[Json]:
        if not self.policy.offers(WAIT, granted=True):
            return []
        return [tool_definition(WAIT.name, WAIT, object_schema(WAIT.parameters))]

    def _offers(self, operation: Operation) -> bool:
        if operation.name == "run" and self.policy.read_only:
            return False  # A batch can be all reads, but `run` would add nothing to `query`.
        return can_work(operation, self.engine.options)

    def _tool(self, operation: Operation) -> Json:
        command = operation.command
        left_out = (*operation.unlisted, *_WITHHELD.get(operation.name, ()))
        own = [parameter for parameter in command.parameters if parameter.name not in left_out]
        routing = [_ROUTING.by_spelling[spelling(name)] for name in operation.routing]
        return self.define(operation.name, command, object_schema([*own, *routing]))

    def has_news(self) -> bool:
        """True once for each time that the list has become another."""
        return False

    def translate(self, tool: str, arguments: dict[str, Any]) -> Request:
        """The request for a call. A tool that is denied is passed on, for the engine to refuse."""
        if tool not in self._operations:
            advice = "Whatever find_commands lists goes through query or run."
            raise unknown_tool(tool, [*self._operations, WAIT.name], advice)
        if any(
            spelling(key) in _WITHHELD.get(tool, ()) and value for key, value in arguments.items()
        ):
            fix = f"Use the file that its reply names, or run '{tool}' as a step of batch_execute."
            raise Refused(
                f"The '{tool}' tool only reads, so it takes no output path.",
                fix=fix,
                code="bad_argument",
            )
        return Request(tool, *split_routing(self._operations[tool].command, arguments))

    def define(self, name: str, command: Command, schema: Json) -> Json:
        """Whatever a read-only server offers can only read."""
        return tool_definition(
            name,
            structs.replace(command, effect=Effect.READ) if self.policy.read_only else command,
            schema,
        )


def unknown_tool(tool: str, known: list[str], advice: str) -> Refused:
    return Refused(
        f"There is no tool {tool!r}.", fix=did_you_mean(tool, known) + advice, code="unknown_tool"
    )
