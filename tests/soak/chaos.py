"""What goes wrong during the soak."""

import random

REQUEST_FAULTS = (
    ("drop", {"when": "before"}),
    ("drop", {"when": "after"}),
    ("empty_200", {"when": "before"}),
    ("empty_200", {"when": "after"}),
    ("bare_400", {"times": 3}),
    ("500", {"when": "after"}),
    ("timeout_runs_later", {"seconds": 0.02}),
    ("401", {}),
    ("429", {"times": 3}),
    ("503", {"times": 3}),
    ("reload", {"when": "before"}),
    ("reload", {"when": "after", "move_port": True}),
)


def disturb(editors, rng: random.Random):
    """Do one thing to one Editor, and return its name."""
    editor, other = rng.sample(editors, 2)
    roll = rng.random()
    if roll < 0.04:
        editor.run("editor.playmode start")
        return "Play mode"
    if roll < 0.1:
        editor.run("editor.playmode stop")
        return "Edit mode"
    if roll < 0.7:
        kind, details = rng.choice(REQUEST_FAULTS)
        editor.fault(kind, command=rng.choice((None, "gameobject create")), **details)
        return kind
    if roll < 0.8:
        new_ids = rng.choice((False, True, "shuffled"))
        editor.reload(move_port=rng.random() < 0.5, new_token=rng.random() < 0.5, new_ids=new_ids)
        return "reload"
    if roll < 0.85:
        _swap_ports(editor, other)
        return "swapped ports"
    if roll < 0.92:
        editor.tear_descriptor(seconds=0.03)
        return "torn descriptor"
    if roll < 0.98:
        editor.dialog(seconds=0.03)
        return "dialog"
    editor.kill()
    editor.restart()
    return "kill"


def _swap_ports(editor, other):
    for each in (editor, other):
        each.clear_faults()  # A reload of its own could take one of the ports back.
        each.wait_for_reload()
    first, second = editor.port, other.port
    editor.reload(move_port=True)
    other.reload(port=first)
    editor.reload(port=second)
