"""The commands that are served from the files. Importing this package declares them all."""

from importlib import import_module
from pkgutil import iter_modules

from scenewright.files.commands.registry import HANDLERS

__all__ = ["HANDLERS"]

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
