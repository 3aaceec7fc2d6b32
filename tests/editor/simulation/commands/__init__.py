"""The built-in commands, a file for each group."""

from . import (  # noqa: F401  Importing them declares them.
    assets,
    batch,
    captures,
    components,
    console,
    diagnostics,
    gameobjects,
    lifecycle,
    long_work,
    materials,
    scenes,
    scripts,
    settings,
    testing,
    waits,
)
