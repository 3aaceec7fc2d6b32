"""Finding a command and running it: the journal, overrides and reactions."""

from .basics import Failure, Missing, Thrown, Version
from .binding import UNCONVERTIBLE, bind
from .catalog import BUILT_IN, Command, built_in_commands
from .faults import Rules


class Dispatcher:
    """The part of the Editor that knows commands."""

    def __init__(self):
        self._commands = {command.wire: command for command in built_in_commands(self.version)}
        self._by_hand = {command.name: command for command in built_in_commands(Version("1.0"))}
        self.renames = {
            entry["flat"]: entry["name"]
            for entry in BUILT_IN
            if entry["flat"] and " " in entry["name"]
        }
        self.new_commands = []
        self.acts_by_hand = False  # A person or the game is acting, and not Pipeline.
        self.journal, self.overrides, self.reactions = [], Rules(), Rules()

    def _visible(self, command):
        return command.name not in self.options.hidden_commands

    def visible_commands(self):
        return [command for command in list(self._commands.values()) if self._visible(command)]

    def command_named(self, name):
        return next(command for command in list(self._commands.values()) if command.name == name)

    def find_command(self, wire_name):
        command = self._commands.get(wire_name)
        if command and self._visible(command):
            return command
        details = f"No command named '{wire_name}' is available."
        if self.version.before("0.9"):
            details += (
                f" Available: [{', '.join(command.wire for command in self.visible_commands())}]"
            )
        elif self.version.before("1.0") and wire_name in self.renames:
            details += f" It is now '{self.renames[wire_name]}'."
        raise Failure(details, "Command Not Found")

    def names_in(self, body):
        """The 1.0 names of the command in a request's body and, for a batch, of its operations."""
        if not isinstance(body, dict) or not isinstance(body.get("command"), str):
            return []
        command = self._commands.get(body["command"])
        names = [command.name if command else body["command"]]
        parameters = body.get("parameters")
        if (
            names == ["job batch"]
            and isinstance(parameters, dict)
            and isinstance(parameters.get("operations"), list)
        ):
            names += [
                name for operation in parameters["operations"] for name in self.names_in(operation)
            ]
        return names

    def add_command(
        self, name, parameters, result, effect, main_thread, description="A command of the project."
    ):
        def user_command(_, **bound):
            return {"bound": bound} if result is None else result

        declaration = {
            "name": name,
            "flat": name,
            "effect": effect,
            "parameters": parameters,
            "handler": user_command,
        }
        traits = {
            "description": description,
            "main_thread": main_thread,
            "package": "Assembly-CSharp-Editor",
        }
        self.new_commands.append(Command(self.version, **declaration, **traits))

    def load_new_commands(self):
        self._commands.update((command.wire, command) for command in self.new_commands)
        self.new_commands = []

    def perform(self, command, bound):
        self.run_frames()
        override = self.overrides.take(lambda rule: rule["command"] == command.name)
        if override and override["error"]:
            raise self._as_reported(command, Thrown(override["error"]))
        result = self._call(command, bound) if not override or override["run"] else None
        self.react(command.name, bound)
        return override["result"] if override else result

    def perform_for_client(self, command, bound, given, *, batch=False):
        params = {name: bound[name] for name in given}
        entry = {"command": command.name, "params": params, "bound": bound, "batch": batch}
        entry.update(ok=False, rolled_back=False)
        self.journal.append(entry)
        result = self.perform(command, bound)
        entry["ok"] = True
        return result

    def perform_by_hand(self, name, params):
        command = self._by_hand[name]
        sent = {key.rstrip("_").replace("_", "-"): value for key, value in params.items()}
        outer, self.acts_by_hand = self.acts_by_hand, True
        try:
            return self._call(command, bind(command, sent, self.console.warn)[0])
        finally:
            self.acts_by_hand = outer

    def _call(self, command, bound):
        try:
            return command.handler(
                self, **{name.replace("-", "_"): value for name, value in bound.items()}
            )
        except Failure as failure:
            raise self._as_reported(command, failure) from None
        except (*UNCONVERTIBLE, LookupError, AttributeError, OSError) as error:
            raise self._as_reported(command, Thrown(f"{type(error).__name__}: {error}")) from error

    def _as_reported(self, command, failure):
        if isinstance(failure, Thrown):
            return Failure(f"Command '{command.wire}' failed: {failure.details}")
        if isinstance(failure, Missing) and self.version.since("1.0"):
            return Failure(failure.details, "Not Found")
        return failure

    def react(self, trigger, bound):
        def applies(rule):
            return rule["trigger"] == trigger and all(
                bound.get(key) == item for key, item in rule["where"].items()
            )

        for rule in self.reactions.matching(applies):
            if rule["delay"]:
                self.later(
                    rule["delay"],
                    lambda rule=rule: self.cause(**rule["effects"]),
                    outlasts_reload=True,
                )
            else:
                self.cause(**rule["effects"])

    def cause(self, commands=(), logs=(), members=None):
        for name, params in commands:
            self.perform_by_hand(name, params)
        for line in logs:
            level, message = ("log", line) if isinstance(line, str) else line
            self.console.write(message, level)
        self.options.members = {**(self.options.members or {}), **(members or {})}
