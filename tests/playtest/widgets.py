"""Pieces of a simulated game's screen."""

WHOLE_SCREEN = [0, 0, 1280, 720]


def widget(kind, name, row=0, **more):
    return {"kind": kind, "name": name, "rect": [100, 600 - 50 * row, 200, 40], **more}


def button(name, row=0, **more):
    return widget("button", name, row, **{"text": name, **more})


def panel(name, *children, **more):
    return {"name": name, "children": list(children), **more}


def landed(editor):
    return [(event["action"], event["path"]) for event in editor.screen_journal()]


def pressed(editor):
    return [(each["control"], *each["value"]) for each in editor.input_journal()]
