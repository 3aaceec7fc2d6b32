"""Quitting on request."""

from ..basics import Invalid
from ..catalog import command
from ..extension import action


class Quitting:
    def __init__(self):
        self.seconds = 0.1
        """From the reply to the end of the process. None if it never ends."""


@action
def quit_takes(editor, seconds):
    editor.own(Quitting).seconds = seconds


def end_soon(editor):
    seconds = editor.own(Quitting).seconds
    if seconds is not None:
        editor.later(seconds, lambda: editor.end(cleanly=True))


@command(
    "editor quit",
    None,
    "destructive",
    "save:bool discard:bool exit-code:int=0",
    batch="never",
    versions=">=0.10",
)
def quit_editor(editor, save, discard, exit_code):
    """Close the Editor."""
    if save:
        editor.perform_by_hand("editor save_all", {})
    if not discard and any(scene.dirty for scene in editor.world.scenes):
        raise Invalid("There are unsaved scenes. Pass save or discard.")
    end_soon(editor)
    return {"quitting": True}
