"""Script compilation: what changed, whether it fails, and which classes it brings."""

import re

from .fields import array, color, infer, reference

CLASS = re.compile(r"\bclass\s+(\w+)\s*:\s*(?:\w+\.)*(MonoBehaviour|ScriptableObject)\b")
FIELD = re.compile(
    r"(?:\bpublic|\[SerializeField\](?:\s*private)?)\s+([\w<>\[\]]+)\s+(\w+)\s*(?:=(?!>)\s*([^;]+))?;"
)
PLAIN_TYPES = {
    "int": 0,
    "float": 0.0,
    "bool": False,
    "string": "",
    "Vector2": (0, 0),
    "Vector3": (0, 0, 0),
}


def _field(kind, initial=""):
    if element := re.fullmatch(r"(\w+)\[\]|List<(\w+)>", kind):
        return array(_field(element[1] or element[2]))
    if kind in ("int", "float") and re.fullmatch(r"-?\d+(\.\d+)?f?", initial):
        return infer(type(PLAIN_TYPES[kind])(float(initial.rstrip("f"))))
    if kind in ("bool", "string") and initial:
        return infer(initial == "true" if kind == "bool" else initial.strip('"'))
    if kind == "Color":
        return color(0.0, 0.0, 0.0, 0.0)
    return infer(PLAIN_TYPES[kind]) if kind in PLAIN_TYPES else reference(kind)


class Compiler:
    def __init__(self, editor):
        self._editor = editor
        self.status = {"status": "idle"}
        self.compiling = False
        self.errors = []
        self.script_paths, self.data_types = {}, {}
        self._planted_errors, self._edited = [], False
        self._attempted = self._built = self._sources()
        self.load()

    def _sources(self):
        assets = self._editor.assets
        return {path: assets.read(path) for path in assets.paths() if path.endswith(".cs")}

    def load(self):
        """Bring in the classes of the last good compile."""
        for path, source in self._built.items():
            if found := CLASS.search(source):
                fields = {
                    name: _field(kind, initial.strip())
                    for kind, name, initial in FIELD.findall(source)
                }
                known = self._editor.world.types if found[2] == "MonoBehaviour" else self.data_types
                known[found[1]] = fields
                self.script_paths[found[1]] = path

    def edit(self, errors, *, compiled):
        self._planted_errors, self._edited = list(errors), not compiled
        if compiled:
            self._conclude()

    def _report(self, status, errors=()):
        self.status = {"status": status, "failed": bool(errors), "errors": list(errors)}

    def refresh(self, *, forced=False):
        """Start a compile if there is anything to compile, and return Pipeline's word for it."""
        editor, options = self._editor, self._editor.options
        if self.compiling:
            return "compiling"
        sources = self._sources() if options.auto_refresh or forced else self._attempted
        if not (self._edited or forced) and sources == self._attempted:
            standing = self.errors if editor.version.since("0.7") else ()
            self._report("completed" if standing else "up_to_date", standing)
            return "failed" if standing else "up_to_date"
        self._attempted, self._edited = sources, False
        if options.stale_compile_status:
            self._report("completed", self.errors)
            editor.later(options.stale_compile_status, self._begin, outlasts_reload=True)
        else:
            self._begin()
        return "compiling"

    def _begin(self):
        self.compiling = True
        if self._editor.play_mode != "stopped" and not self._editor.options.compile_in_play_mode:
            self._report("triggered")
            self._editor.later(0.01, self._begin, outlasts_reload=True)
            return
        self._report("compiling")
        self._editor.later(
            self._editor.options.compile_duration, self._finish, outlasts_reload=True
        )

    def _finish(self):
        self.compiling = False
        self._conclude()
        if not self.errors:
            self._built = self._attempted
            self._editor.later(self._editor.options.reload_delay, self._editor.reload)

    def _conclude(self):
        console = self._editor.console
        for entry in [entry for entry in console.window if entry["message"] in self.errors]:
            console.window.remove(entry)
        self.errors = self._planted_errors + [
            f"{path}({number},8): error CS1029: #error: '{line.strip()[7:]}'"
            for path, source in self._attempted.items()
            for number, line in enumerate(source.splitlines(), 1)
            if line.strip().startswith("#error")
        ]
        for error in self.errors:
            console.error(error)
        self._report("completed", self.errors)
