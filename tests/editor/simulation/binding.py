"""Turning a request's parameters into a command's arguments, with each version's laxness."""

import json
import re

from .basics import Failure, Invalid
from .catalog import STRUCTURES, parse_parameters

ISO_DATE_TIME = re.compile(r"(\d{4})-(\d\d)-(\d\d)T(\d\d:\d\d:\d\d)(\.\d+)?(Z|[+-]\d\d:\d\d)?")
REFERENCE_KEYS = ("globalId", "path", "guid", "fileId", "instanceId", "hierarchyPath")
ZEROS = {"bool": False, "int": 0, "long": 0, "float": 0.0, "double": 0.0}
UNCONVERTIBLE = (ValueError, TypeError, OverflowError)


def bind(command, sent, warn):
    """Return the arguments by 1.0's names, and the names of those that came from the request."""
    version = command.version
    if version.since("0.10"):
        _refuse_unknown(command, sent)
    bound, given = {}, []
    for parameter in command.parameters:
        value = sent.get(parameter.wire)
        if value is not None:
            try:
                value = convert(value, parameter.type, version)
                given.append(parameter.name)
            except UNCONVERTIBLE as error:
                message = f"Parameter '{parameter.wire}' could not be converted: {error}"
                if version.since("0.6"):
                    raise Invalid(message) from error
                warn(f"Failed to convert parameter '{parameter.wire}' to {parameter.type}: {error}")
                value = None
        if parameter.required and value in (None, "") and parameter.type != "any":
            if parameter.type not in ZEROS:
                raise Invalid(f"Required parameter '{parameter.wire}' is missing or empty")
            value = ZEROS[parameter.type]
        bound[parameter.name] = parameter.default if value is None else value
    return bound, given


def _refuse_unknown(command, sent):
    names = [parameter.wire for parameter in command.parameters]
    unknown = [key for key in sent if key not in names and key != "token"]
    if not unknown:
        return
    squashed = {_squash(name): name for name in names}
    raise Failure(
        f"Unknown parameter '{unknown[0]}' for command '{command.wire}'.",
        "Invalid Command Arguments",
        errorCode="INVALID_COMMAND_ARGS",
        argProblems=[
            {"kind": "unknownName", "name": key, "suggestion": squashed.get(_squash(key))}
            for key in unknown
        ],
        commandSchema={key: value for key, value in command.entry().items() if key != "schema"},
    )


def _squash(name):
    return re.sub(r"[-_]", "", name).lower()


def convert(value, kind, version):
    if kind in SCALARS:
        if isinstance(value, dict | list):
            raise TypeError("a single value was expected")
        return SCALARS[kind](value)
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            value = json.loads(value)
        except ValueError:
            if kind not in ("any", "ref"):
                raise
    if kind == "any":
        return value
    if kind == "ref":
        return to_reference(value)
    if not isinstance(value, list if kind == "array" or kind.endswith("[]") else dict):
        raise TypeError(f"{kind} was expected")
    if kind.endswith("[]"):
        return [convert(item, kind[:-2], version) for item in value]
    return _structure(value, kind, version) if kind in STRUCTURES else value


def _structure(value, kind, version):
    members = {
        member.wire.lower(): member for member in parse_parameters(STRUCTURES[kind], version)
    }
    result = {}
    for key, item in value.items():
        member = members.get(key.lower())
        if member is None and version.since("0.10"):
            raise ValueError(f"unknown key '{key}'")
        if member is not None and (item is not None or member.type == "any"):
            result[member.name] = convert(item, member.type, version)
    return result


def to_text(value):
    date = ISO_DATE_TIME.fullmatch(value) if isinstance(value, str) else None
    return f"{date[2]}/{date[3]}/{date[1]} {date[4]}" if date else str(value)


def to_boolean(value):
    if not isinstance(value, str):
        return bool(value)
    if value.strip().lower() not in ("true", "false"):
        raise ValueError(f"'{value}' is not a Boolean")
    return value.strip().lower() == "true"


def to_integer(value, bits=32):
    number = int(value) if isinstance(value, str) else round(value)
    if not -(2 ** (bits - 1)) <= number < 2 ** (bits - 1):
        raise OverflowError(f"{number} does not fit in Int{bits}")
    return number


SCALARS = {
    "str": to_text,
    "bool": to_boolean,
    "int": to_integer,
    "int?": to_integer,
    "long": lambda value: to_integer(value, 64),
    "id": int,
    "date": str,
    "float": float,
    "double": float,
}


def to_reference(value):
    """An ObjectRef in any form, as a dict of the keys that are set."""
    if isinstance(value, dict):
        lowered = {key.lower(): item for key, item in value.items()}
        reference = {
            key: lowered[key.lower()]
            for key in REFERENCE_KEYS
            if lowered.get(key.lower()) is not None
        }
        return {
            key: int(item) if key in ("fileId", "instanceId") else str(item)
            for key, item in reference.items()
        }
    if type(value) is int:
        return {"instanceId": value}
    if not isinstance(value, str):
        raise TypeError("an object reference was expected")
    if not value:
        return None
    if value.startswith("GlobalObjectId_V1-"):
        return {"globalId": value}
    if value.startswith(("Assets/", "Packages/")):
        return {"path": value}
    if match := re.fullmatch(r"guid:(\w+)(?::(-?\d+))?", value):
        return to_reference({"guid": match[1], "fileId": match[2]})
    if match := re.fullmatch(r"(?:instanceId:)?(-?[0-9]+)", value):
        return {"instanceId": int(match[1])}
    if re.fullmatch(r"[0-9a-fA-F]{32}", value):
        return {"guid": value}
    return {"path" if re.fullmatch(r"[^/].*\.[^./]+", value) else "hierarchyPath": value}
