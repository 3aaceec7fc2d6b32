"""What a module in commands/ can declare besides commands.

@snippet                    what csharp/<function's name>.cs does: f(editor, *inputs as text)
@action                     a method of the test's `SimulatedEditor`: f(editor, ...), in JSON
@on("frame")                f(editor) for each frame of the game; also "playing", "stopped"
                            and "reload"
component_type("Image", m_RaycastTarget=True, m_Sprite=reference("Sprite"))
editor.own(Keyboard)        this Editor's one `Keyboard()`, made on first use
"""

from .fields import BUILT_IN_TYPES, script_fields

SNIPPETS = {}
ACTIONS = {}
HOOKS = {"frame": [], "playing": [], "stopped": [], "reload": []}


def snippet(function):
    """Declare what a snippet is meant to do. Its C# is neither compiled nor checked here.

    Raise `Thrown` for an exception in the C#.
    """
    SNIPPETS[function.__name__] = function
    return function


def action(function):
    ACTIONS[function.__name__] = function
    return function


def on(event):
    """Declare a hook. Those of frames catch up before each command or action."""

    def register(function):
        HOOKS[event].append(function)
        return function

    return register


def component_type(name, /, **fields):
    """Declare a component type. Each field is a default value or a `fields.Field`."""
    BUILT_IN_TYPES[name] = script_fields(fields)
