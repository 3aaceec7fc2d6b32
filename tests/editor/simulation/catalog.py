"""Declaring commands, and describing them as each version does.

A parameter reads `name[/old spelling][:type][!][=default][@versions]`. The name is 1.0's. Up to 0.9
it is spelled with underscores unless an old spelling is given. `!` means required and `versions` is
`>=0.6` or `<1.0`.
"""

import json
import re

# Our word for a type: its .NET name and its schema.
# Objects and references claim to be strings, as Unity's do.
TYPES = {
    "str": ("String", {"type": "string"}),
    "bool": ("Boolean", {"type": "boolean"}),
    "int": ("Int32", {"type": "integer"}),
    "int?": ("Nullable`1", {"type": "integer"}),
    "long": ("Int64", {"type": "integer"}),
    "float": ("Single", {"type": "number"}),
    "double": ("Double", {"type": "number"}),
    "ref": ("ObjectRef", {"type": "string"}),
    "object": ("JObject", {"type": "string"}),
    "array": ("JArray", {"type": "string"}),
    "any": ("JToken", {"type": "string"}),
    "id": ("ObjectId", {"type": "string"}),
    "vector": ("Vector3", {"type": "string"}),
    "map": ("Dictionary`2", {"type": "string"}),
    "date": ("DateTime", {"type": "string", "format": "date-time"}),
    "opaque": ("Bounds", {"type": "string"}),
}
STRUCTURES = {
    "TagsLayersInput": "add-tags/addTags:str[] remove-tags/removeTags:str[] "
    "set-layers/setLayers:LayerInput[]",
    "LayerInput": "index:int! name!",
    "BatchOperation": "id command! params:object",
    "WaitCondition": "member! target:ref find-type/findType op value:any",
    "WaitOnMet": "capture:object pause:bool",
}
EFFECTS = {
    "read": (True, False, True),
    "idempotent": (False, False, True),
    "additive": (False, False, False),
    "destructive": (False, True, False),
}
PARAMETER = re.compile(r"([\w-]+)(?:/(\w+))?(?::([\w?\[\]]+))?(!)?(?:=([^@]*))?(?:@(.+))?")
BUILT_IN = []


class Parameter:
    def __init__(self, text, version):
        self.name, old, kind, required, default, self.versions = PARAMETER.fullmatch(text).groups()
        self.keyword = self.name.replace("-", "_")
        self.wire = self.name if version.since("0.10") else old or self.keyword
        self.type = kind or "str"
        self.required = bool(required)
        if default is not None:
            self.default = default if self.type == "str" else json.loads(default)
        else:
            self.default = False if self.type == "bool" and not required else None


def parse_parameters(text, version):
    parameters = (Parameter(word, version) for word in text.split())
    return [parameter for parameter in parameters if version.within(parameter.versions)]


def command(name, flat, effect, parameters="", **traits):
    """Declare a built-in, described by its handler's docstring. `Command` lists the traits."""

    def register(handler):
        BUILT_IN.append(
            {
                "name": name,
                "flat": flat,
                "effect": effect,
                "parameters": parameters,
                "handler": handler,
            }
        )
        BUILT_IN[-1].update(traits, description=handler.__doc__.partition("\n")[0])
        return handler

    return register


class Command:
    versions = ""
    main_thread = True
    awaits = False  # It goes on after its tick, holding the queue but not the main thread.
    batch = "always"  # Or "loose" (only with transactional=false), or "never".
    runtime = False
    package = "Unity.Pipeline.Editor"

    def __init__(self, version, *, name, flat, effect, parameters, handler, description, **traits):
        vars(self).update(traits)
        self.version, self.name, self.effect, self.handler = version, name, effect, handler
        self.description = description
        self.wire = name if version.since("0.9") else flat
        self.parameters = parse_parameters(parameters, version)

    def entry(self, compact=False):
        version = self.version
        entry = {"name": self.wire, "description": self.description}
        if version.since("0.9"):
            group, _, name = self.wire.rpartition(" ")
            entry.update(command=self.wire, name=name, group=group or "global")
        if version.since("0.5"):
            entry.update(tags=[re.split(r"[ .]", self.name)[0]], package=self.package)
        if version.since("1.0") and self.effect:
            entry.update(
                zip(("readOnly", "destructive", "idempotent"), EFFECTS[self.effect], strict=True)
            )
        if compact:
            return entry
        entry["mainThreadRequired"] = self.main_thread
        if version.before("0.9"):
            entry["runtimeOnly"] = self.runtime
        entry["parameters"] = [_describe(parameter) for parameter in self.parameters]
        schema = {
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": self.wire,
            "description": self.description,
            **_object_schema(self.parameters, version),
            "x-command-metadata": {
                "mainThreadRequired": self.main_thread,
                "methodName": self.handler.__name__,
            },
        }
        return {**entry, "schema": json.dumps(schema)}


def built_in_commands(version):
    commands = (Command(version, **declaration) for declaration in BUILT_IN)
    return [command for command in commands if command.wire and version.within(command.versions)]


def _describe(parameter):
    element = parameter.type.rstrip("[]")
    return {
        "name": parameter.wire,
        "description": f"The {parameter.name.replace('-', ' ')}.",
        "type": TYPES.get(element, (element,))[0] + parameter.type[len(element) :],
        "required": parameter.required,
        "defaultValue": parameter.default,
    }


def _type_schema(kind, version):
    if kind.endswith("[]"):
        return {"type": "array", "items": _type_schema(kind[:-2], version)}
    if kind in STRUCTURES:
        schema = _object_schema(parse_parameters(STRUCTURES[kind], version), version)
        return {key: value for key, value in schema.items() if value != []}
    return TYPES[kind][1]


def _object_schema(parameters, version):
    properties = {
        parameter.wire: {
            **_type_schema(parameter.type, version),
            "description": _describe(parameter)["description"],
            **({} if parameter.default is None else {"default": parameter.default}),
        }
        for parameter in parameters
    }
    required = [parameter.wire for parameter in parameters if parameter.required]
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }
