"""A simulated Unity Editor: a real process with a loopback HTTP server and a descriptor.

It is written from the protocol, shares no code with the client, and is as strict or as lax as the
version it plays.

    with SimulatedEditor(tmp_path / "Game", version="0.6", tick=0) as editor:
        editor.fault("drop", command="gameobject create", when="after")
        ...
        assert len(editor.journal("gameobject create")) == 1

Everything here uses 1.0's names, whatever the version. Each method of `SimulatedEditor` has the
details.

Options    keywords of the constructor and of `configure`; `simulation/options.py` lists them
Observe    journal, requests, state, objects,
           and the attributes project, pid, port, token, descriptor
Seed       run, add_objects, add_scene, add_component_type, add_command, log, edit_scripts
Script     on_eval, on_snippet, override, react
Disturb    fault, clear_faults (tied to requests); reload, dialog, dismiss_dialog,
           stall, resume, tear_descriptor, switch_http, kill, quit, restart (at once)
Extend     from a new module in simulation/commands/; see `simulation/extension.py`

Several methods take *effects*: `commands=[(name, params), ...]` run as if by hand, `logs=["text",
("error", "text")]` go to the console, and `members={"Game.Score": 3}` set static members that `job
wait` can read.
"""

from .handle import VERSIONS, SimulatedEditor

__all__ = ["VERSIONS", "SimulatedEditor"]
