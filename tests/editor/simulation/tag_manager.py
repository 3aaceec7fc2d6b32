"""The project's tags and layers, and their file."""

import os

from . import unity_text
from .assets import write_file

PATH = "ProjectSettings/TagManager.asset"
TAGS = ("Untagged", "Respawn", "Finish", "EditorOnly", "MainCamera", "Player", "GameController")
LAYERS = {0: "Default", 1: "TransparentFX", 2: "Ignore Raycast", 4: "Water", 5: "UI"}


def load(editor):
    text = editor.assets.read(PATH) if os.path.exists(editor.assets.file(PATH)) else ""
    values = next((values for _, _, values in unity_text.documents(text)), {})
    tags, layers = (
        [unity_text.unquote(item.strip()) for item in values.get(key, "").split("\n  -")[1:]]
        for key in ("tags", "layers")
    )
    return [*TAGS, *tags], {**LAYERS, **{index: name for index, name in enumerate(layers) if name}}


def save(editor):
    world = editor.world
    tags = [unity_text.quote(tag) for tag in world.tags if tag not in TAGS]
    layers = [
        unity_text.quote(world.layers[index]) if index in world.layers else ""
        for index in range(32)
    ]
    lines = [
        "serializedVersion: 2",
        *unity_text.sequence("tags", tags),
        *unity_text.sequence("layers", layers),
    ]
    write_file(
        editor.assets.file(PATH),
        unity_text.HEADER + unity_text.document(78, 1, "TagManager", lines),
    )
