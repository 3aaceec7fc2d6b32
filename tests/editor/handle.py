"""The test's side of the simulated Editor."""

import contextlib
from pathlib import Path

from .child import Child, EditorGone

VERSIONS = ("0.4", "0.5", "0.6", "0.7", "0.8", "0.9", "0.10", "1.0")


class SimulatedEditor:
    """A simulated Editor, which starts on entering a `with` block.

    Every method may be called from any thread, also during a reload.
    `discoverable` makes the process look like `Unity -projectPath <project> <arguments>` to psutil.
    """

    def __init__(self, project, version="1.0", *, discoverable=False, arguments=(), **options):
        self.project = Path(project).resolve()
        self.version = version
        self.descriptor = self.project / "Library" / "Pipeline" / ".unity-pipeline-port"
        self._options = options
        self._arguments = ["-projectPath", str(self.project), *arguments] if discoverable else None
        self._launches = []

    def __enter__(self):
        self._launches.append(Child(self._arguments))
        try:
            self._call(
                "launch",
                project=str(self.project),
                options={"version": self.version, **self._options},
            )
        except RuntimeError:
            self._launches[-1].close()
            raise
        return self

    def __exit__(self, *_):
        self._launches[-1].close()

    def _call(self, action, /, **arguments):
        return self._launches[-1].call(action, **arguments)

    def __getattr__(self, name):
        """An `@action` that a module in simulation/commands/ declares."""
        if name.startswith("_"):
            raise AttributeError(name)

        def act(*positional, **keywords):
            return self._call(
                "declared_action", name=name, positional=positional, keywords=keywords
            )

        return act

    @staticmethod
    def _recall(child, what):
        try:
            return child.call(what)
        except EditorGone:
            return child.last_words[what]

    # Observe

    @property
    def pid(self):
        return self._launches[-1].process.pid

    @property
    def alive(self):
        return self._launches[-1].process.returncode is None

    @property
    def port(self):
        return self._call("address")["port"]

    @property
    def token(self):
        return self._call("address")["token"]

    def journal(self, command=None):
        """What really ran for HTTP clients, oldest first, also after a kill or a restart.

        Each entry has `command`, `params` (those sent that bound, under 1.0's names, in the wire's
        units), `bound` (with defaults), `batch` (inside a native batch), `ok` and `rolled_back`.
        """
        entries = [entry for child in self._launches for entry in self._recall(child, "journal")]
        return [entry for entry in entries if command in (None, entry["command"])]

    def requests(self, path=None):
        """The HTTP requests, as they arrived.

        Each has `method`, `path`, `query`, `body` (parsed), `command`, `status` and `fault`.
        """
        entries = [entry for child in self._launches for entry in self._recall(child, "requests")]
        return [entry for entry in entries if path in (None, entry["path"])]

    def state(self):
        """A snapshot: `scenes`, `materials`, `play_mode`, `console` and more (see snapshot.py).

        A scene has `name`, `path`, `dirty`, `active` and `objects`, depth first. An object has
        `name`, `path`, `id`, `active`, `static`, `tag`, `layer`, `prefab`, `position`, `rotation`
        (a quaternion), `euler`, `scale` and `components`, each with `type`, `id` and `values`. A
        reference shows as its asset or hierarchy path.
        """
        return self._recall(self._launches[-1], "state")

    def objects(self):
        """The objects of every open scene by hierarchy path. Among namesakes the last wins."""
        return {item["path"]: item for scene in self.state()["scenes"] for item in scene["objects"]}

    # Seed

    def configure(self, **options):
        self._call("configure", options=options)

    def run(self, command, /, **params):
        """Run a command as a person at the Editor would: no queue, no faults and no journal."""
        return self._call("run", command=command, params=params)

    def add_objects(self, objects, *, scene=None, dirty=False):
        """Add objects to an open scene (default: the active one) and return their instance ids.

        Each is a name, or a dict with `name` and any of `primitive`, `position`, `rotation`,
        `scale`, `active`, `tag`, `layer`, `components` ({"Rigidbody": {"m_Mass": 2}} or a list of
        types) and `children`. A number stands for that many objects. The scene's file is not
        written.
        """
        if isinstance(objects, int):
            objects = [f"Object{index}" for index in range(objects)]
        return self._call("add_objects", objects=objects, scene=scene, dirty=dirty)

    def add_scene(self, path, objects=(), *, loaded=False):
        """Write a scene file; with `loaded`, also open it additively."""
        self._call("add_scene", path=path, objects=objects, loaded=loaded)

    def add_component_type(self, name, /, **fields):
        """Make a MonoBehaviour known: `add_component_type("Player", score=0, target=None)`.

        Classes in the project's .cs files become known too, at launch and at each compile.
        """
        self._call("add_component_type", name=name, fields=fields)

    def add_command(
        self,
        name,
        parameters="",
        *,
        result=None,
        effect=None,
        main_thread=True,
        at_once=True,
        **more,
    ):
        """Add a project's command, now or at the next reload.

        With no `result` it answers {"bound": its arguments}.
        `parameters` reads like "target:ref! count:int=1 label" (see simulation/catalog.py).
        `effect` is read, idempotent, additive or destructive. `description` is accepted too.
        """
        details = {
            "result": result,
            "effect": effect,
            "main_thread": main_thread,
            "at_once": at_once,
            **more,
        }
        self._call("add_command", name=name, parameters=parameters, **details)

    def log(self, message, level="log", *, stack="", times=1):
        """Write to the console. `level` is log, warn, error, exception or assert."""
        self._call("log", message=message, level=level, stack=stack, times=times)

    def edit_scripts(self, errors=(), *, compiled=False):
        """Give the next compile work to do, and make it fail with `errors`.

        An error reads "Assets/A.cs(3,9): error CS1002: ; expected".
        With `compiled`, that compile has already happened. Real changes to .cs files count too, and
        `#error` fails.
        """
        self._call("edit_scripts", errors=errors, compiled=compiled)

    # Script

    def on_eval(
        self, containing, value=None, *, diagnostics=None, exception=None, times=None, **effects
    ):
        """Answer eval and `script run` for code that holds `containing`. The latest match wins.

        `diagnostics` ([{"message", "id", "line", "column"}], lines from 1) fail the compile;
        `exception` is thrown. Unregistered code gives the value of a final `return <literal>;`, or
        else null.
        """
        reply = {
            "value": value,
            "diagnostics": diagnostics,
            "exception": exception,
            "effects": effects,
        }
        self._call("on_eval", containing=containing, times=times, **reply)

    def on_snippet(self, name, value=None, **reply):
        """`on_eval` for the code whose first line is `// scenewright: <name>`.

        Those in simulation/snippets.py work unregistered; any other throws.
        """
        self.on_eval(f"// scenewright: {name}\n", value, **reply)

    def override(self, command, result=None, *, error=None, run=True, times=None, skip=0):
        """Make a command give `result`, or fail with `error` unrun. The latest rule wins."""
        self._call(
            "override", command=command, result=result, error=error, run=run, times=times, skip=skip
        )

    def react(self, trigger, where=None, *, delay=0, times=None, **effects):
        """Cause effects after each run of a command whose parameters include `where`.

        The trigger can also be "playing" or "stopped".

        react("runtime simulate_key", {"key": "Space"}, members={"Game.Jumps": 1}, commands=[
            ("gameobject create", {"name": "Dust"})])
        """
        self._call(
            "react", trigger=trigger, where=where or {}, delay=delay, times=times, effects=effects
        )

    # Disturb

    def fault(
        self, kind, *, command=None, route="/api/exec", times=1, skip=0, when="before", **details
    ):
        """Disturb the next `times` requests (None: all) to `route` ("*": any), after `skip`.

        `command` narrows that to one command, alone or inside a native batch. `when` is "before"
        the command runs, "after" it ran, or once it has "replied".

        drop, empty_200, 500     no proper reply
        bare_400                 Mono's own reply while nothing holds the address
        401, 429, 503            refused unrun
        timeout_not_run          the 504 that says so (0.9+)
        timeout_runs_later       a timeout reply at once; the command runs `seconds` (0.05) later
        slow                     the command holds its thread for `seconds` first
        reply                    answers with `status` and `body` (text or JSON)
        reload, kill, quit       as the methods; the reply is lost unless "replied"
        dialog, stall, tear_descriptor     as the methods; the request carries on
        """
        self._call(
            "fault",
            kind=str(kind),
            command=command,
            route=route,
            times=times,
            skip=skip,
            when=when,
            **details,
        )

    def clear_faults(self):
        self._call("clear_faults")

    def reload(self, duration=None, *, wait=True, **changes):
        """Reload the domain. Without `wait`, return as soon as the server is down.

        `move_port=True` or `port=<n>`; `new_token=True`; `new_ids=True`, or "shuffled" to give each
        object another one's id.
        """
        self._call("reload", duration=duration, **changes)
        if wait:
            self.wait_for_reload()

    def wait_for_reload(self):
        """Return once no reload is under way."""
        while self._call("reloading", patience=0.02):
            pass

    def dialog(self, title="Save changes?", *, detected=True, seconds=None, **details):
        """Open a modal dialog. Undetected, or before 0.6, it only blocks the main thread."""
        self._call("dialog", title=title, detected=detected, seconds=seconds, **details)

    def dismiss_dialog(self):
        self._call("dismiss_dialog")

    def stall(self, seconds=None):
        """Stop the main thread, for `seconds` or until `resume`."""
        self._call("stall", seconds=seconds)

    def resume(self):
        self._call("stall", seconds=0)

    def tear_descriptor(self, text=None, *, seconds=None):
        """Leave `text` (default: half of it) in the descriptor, for `seconds` or until a reload."""
        self._call("tear_descriptor", text=text, seconds=seconds)

    def switch_http(self, on):
        """Off, the descriptor has port 0 from 0.9 and is deleted before."""
        self._call("switch_http", on=on)

    def kill(self):
        """Crash: the descriptor and the lock file stay behind."""
        with contextlib.suppress(EditorGone):
            self._call("kill")

    def quit(self):
        with contextlib.suppress(EditorGone):
            self._call("quit")

    def restart(self, **options):
        """Quit if need be, and launch again. Only the files are kept."""
        self.__exit__()
        self._options.update(options)
        self.__enter__()
