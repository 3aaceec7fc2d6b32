from scenewright.core.results import plain
from scenewright.engine.engine import Engine
from scenewright.engine.options import Options


def step(tool, /, id=None, for_each=None, **params):
    return {"tool": tool, "params": params, "id": id, "for_each": for_each}


def gameobject(action, /, **params):
    return step("manage_gameobject", action=action, **params)


class Ran:
    """A batch's reply, whatever its verdict."""

    def __init__(self, reply):
        self.reply = reply
        self.document = reply.document()
        self.steps = self.document["data"]["results"]
        self.statuses = [each["status"] for each in self.steps]
        self.exit_code = reply.failure.exit_code if reply.failure else 0

    def data(self, index):
        return self.steps[index]["result"]["data"]

    def error(self, index):
        return self.steps[index]["error"]

    def succeeded(self):
        assert self.exit_code == 0, [
            plain(each) for each in self.steps if not each["callSucceeded"]
        ] or self.document
        return self


def run(editor, *steps, options=None, **arguments):
    engine = Engine(Options(project=str(editor.project), timeout=30, **options or {}))
    return Ran(engine.perform("batch_execute", {"commands": list(steps), **arguments}))


def values(editor, path, component):
    return next(
        each["values"] for each in editor.objects()[path]["components"] if each["type"] == component
    )
