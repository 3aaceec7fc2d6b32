"""The process's end of the control pipe: a JSON line in, a JSON line out."""

import json
import os
import sys
import threading

from . import faults, scene_files
from .basics import Failure
from .editor import Editor
from .extension import ACTIONS
from .fields import script_fields
from .options import Options
from .snapshot import snapshot
from .world import Scene


def send(message):
    sys.stdout.buffer.write(json.dumps(message).encode() + b"\n")
    sys.stdout.buffer.flush()


def serve():
    control = Control()
    for line in sys.stdin.buffer:
        action, arguments = json.loads(line)
        with control.lock:
            try:
                send({"value": getattr(control, action)(**arguments)})
            except (Failure, ValueError, TypeError, LookupError, OSError) as error:
                send({"error": f"{type(error).__name__}: {error}"})
    with control.lock:
        if control.editor:
            control.quit()


class Control:
    """One method for each action of `SimulatedEditor`."""

    def __init__(self):
        self.lock = threading.RLock()
        self.editor = None

    def launch(self, project, options):
        chosen = Options()
        chosen.update(options)
        self.editor = Editor(project, chosen, self.lock, self._exit)

    def _exit(self):
        try:
            send(
                {
                    "last_words": {
                        "journal": self.journal(),
                        "requests": self.requests(),
                        "state": self.state(),
                    }
                }
            )
        finally:
            os._exit(0)

    def declared_action(self, name, positional, keywords):
        self.editor.run_frames()
        return ACTIONS[name](self.editor, *positional, **keywords)

    def address(self):
        return {"port": self.editor.listener.port, "token": self.editor.token}

    def journal(self):
        return self.editor.journal

    def requests(self):
        return self.editor.requests

    def state(self):
        self.editor.run_frames()
        return snapshot(self.editor)

    def configure(self, options):
        self.editor.frame_count()  # Frames so far passed under the old options.
        self.editor.options.update(options)

    def run(self, command, params):
        return self.editor.perform_by_hand(command, params)

    def add_objects(self, objects, scene, dirty):
        world = self.editor.world
        target = world.open_scene_at(scene)
        target.dirty = target.dirty or dirty
        return [world.seed(target, None, description).id for description in objects]

    def add_scene(self, path, objects, loaded):
        editor = self.editor
        scene = Scene(path)
        for description in objects:
            editor.world.seed(scene, None, description)
        scene_files.save(editor, scene)
        editor.world.forget(scene)
        if loaded:
            editor.world.load(path, additive=True)

    def add_component_type(self, name, fields):
        self.editor.world.types[name] = script_fields(fields)

    def add_command(self, at_once, **declaration):
        self.editor.add_command(**declaration)
        if at_once:
            self.editor.load_new_commands()

    def log(self, message, level, stack, times):
        for _ in range(times):
            self.editor.console.write(message, level, stack)

    def edit_scripts(self, errors, compiled):
        self.editor.compiler.edit(errors, compiled=compiled)

    def on_eval(self, **rule):
        self.editor.evals.add(first=True, **rule)

    def override(self, **rule):
        self.editor.overrides.add(first=True, **rule)

    def react(self, **rule):
        self.editor.reactions.add(**rule)

    def fault(self, kind, command, route, times, skip, when, **details):
        known = (*faults.ACTIONS, *faults.REFUSALS, *faults.EXECUTION_FAULTS)
        if kind not in known or when not in ("before", "after", "replied"):
            raise ValueError(f"There is no fault {kind!r} at the moment {when!r}.")
        self.editor.faults.add(
            times, skip, kind=kind, command=command, route=route, when=when, details=details
        )

    def clear_faults(self):
        self.editor.faults.clear()

    def reload(self, **changes):
        self.editor.reload(**changes)

    def reloading(self, patience):
        for _ in range(10):
            if self.editor.reloading:
                threading.Condition(self.lock).wait(patience / 10)
        return self.editor.reloading

    def dialog(self, **details):
        self.editor.open_dialog(**details)

    def dismiss_dialog(self):
        self.editor.dismiss_dialog()

    def stall(self, seconds):
        self.editor.stall(seconds)

    def tear_descriptor(self, text, seconds):
        self.editor.descriptor.tear(text, seconds)

    def switch_http(self, on):
        self.editor.switch_http(on)

    def kill(self):
        self.editor.end(cleanly=False)

    def quit(self):
        self.editor.end(cleanly=True)
