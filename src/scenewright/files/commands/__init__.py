"""Pipeline's commands, served from the files. Importing this package declares them all."""

from scenewright.files.commands import assets, components, gameobjects, materials, project, scenes
from scenewright.files.commands.registry import HANDLERS

__all__ = ["HANDLERS", "assets", "components", "gameobjects", "materials", "project", "scenes"]
