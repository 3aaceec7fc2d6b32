"""job wait: watching a member until a condition holds."""

import operator
import os
import time

from .. import values
from ..basics import Failure, Invalid, Missing
from ..catalog import command
from ..fields import AXES
from ..references import resolve
from ..scheduling import Work
from ..world import Component, GameObject

MOST_AT_ONCE = 8
COMPARISONS = {
    "equals": operator.eq,
    "notEquals": operator.ne,
    "greaterThan": operator.gt,
    "lessThan": operator.lt,
    "contains": lambda value, part: str(part) in str(value),
    "changed": operator.ne,
}
OBJECT_MEMBERS = {
    "name": "name",
    "tag": "tag",
    "layer": "layer",
    "activeSelf": "active",
    "transform": "transform",
}


def _static(editor, member):
    known = {
        "UnityEditor.EditorApplication.isPlaying": editor.play_mode != "stopped",
        "UnityEditor.EditorApplication.isPaused": editor.play_mode == "paused",
        "UnityEditor.EditorApplication.isCompiling": editor.compiler.compiling,
        "UnityEngine.Application.isPlaying": editor.play_mode != "stopped",
        "UnityEngine.Time.frameCount": editor.frame_count(),
        **(editor.options.members or {}),
    }
    for name, value in known.items():
        if f".{name}".endswith(f".{member}"):
            return value
    raise Missing(f"Could not resolve the member '{member}'.")


def _member(editor, owner, name):
    """C# members: a script's own fields, and for built-in types `mass` rather than `m_Mass`."""
    if isinstance(owner, dict) and name in owner:
        return owner[name]
    if isinstance(owner, Component):
        if name in ("gameObject", "transform", "name", "tag"):
            return owner.owner if name == "gameObject" else _member(editor, owner.owner, name)
        if name == "position" and owner is owner.owner.transform:
            return dict(zip(AXES["Vector3"], owner.owner.world_pose()[0], strict=True))
        for field in (name, f"m_{name[0].upper()}{name[1:]}"):
            if field in owner.fields and not name.startswith("m_"):
                return values.read(editor, owner.fields[field], owner.get(field), "fields")
    if isinstance(owner, GameObject) and name == "activeInHierarchy":
        return owner.active_in_hierarchy()
    if isinstance(owner, GameObject) and name in OBJECT_MEMBERS:
        return getattr(owner, OBJECT_MEMBERS[name])
    raise Missing(f"Could not resolve the member '{name}'.")


def _read(editor, condition):
    target, kind = condition.get("target"), condition.get("find-type")
    if target:
        value = resolve(editor, target)
    elif kind:
        everything = (*editor.world.walk(), *editor.world.kept.walk())
        value = next(
            (part for item in everything for part in item.components if part.is_a(kind)),
            None,
        )
        if value is None:
            raise Missing(f"No object of the type '{kind}' is loaded.")
    else:
        return _static(editor, condition["member"])
    for name in condition["member"].split("."):
        value = _member(editor, value, name)
    if isinstance(value, dict) and "instanceId" not in value:
        return (
            f"({', '.join(f'{number:.2f}' for number in value.values())})"  # A vector's ToString().
        )
    return (
        f"{value.path.rpartition('/')[2]} ({value.type})"
        if isinstance(value, GameObject | Component)
        else value
    )


class Wait:
    def __init__(self, editor, condition, timeout, tolerate_missing, on_met):
        self._editor, self._condition, self._on_met = editor, condition, on_met or {}
        self._began, self._timeout, self._tolerant = (
            time.monotonic(),
            min(timeout, 600),
            tolerate_missing,
        )
        self._seen = False
        self.result = {
            "state": "pending",
            "met": False,
            "timedOut": False,
            "value": None,
            "initialValue": None,
        }

    @property
    def pending(self):
        return self.result["state"] == "pending"

    def finish(self, state, **members):
        if self.pending:
            self.result.update(
                state=state, met=state == "met", timedOut=state == "timedOut", **members
            )

    def look(self):
        if not self.pending:
            return
        elapsed = time.monotonic() - self._began
        self.result["elapsedMs"] = round(elapsed * 1000)
        try:
            self._compare(_read(self._editor, self._condition))
        except (Missing, TypeError) as error:
            if not (self._tolerant and isinstance(error, Missing)):
                self.finish("failed", error=str(error))
        if elapsed >= self._timeout:
            self.finish("timedOut")

    def _compare(self, value):
        self.result.update(
            {"value": value} if self._seen else {"value": value, "initialValue": value}
        )
        self._seen = True
        comparison = self._condition.get("op", "equals")
        other = (
            self.result["initialValue"] if comparison == "changed" else self._condition.get("value")
        )
        if COMPARISONS[comparison](value, other):
            self.finish("met")
            if self._on_met.get("pause") and self._editor.play_mode == "playing":
                self._editor.set_play_mode("paused")

    def keep_looking(self, interval):
        self.look()
        if self.pending:
            self._editor.later(interval, lambda: self.keep_looking(interval))


def _validate(condition):
    comparison = condition.get("op", "equals")
    if not condition.get("member") or comparison not in COMPARISONS:
        raise Invalid(f"A condition needs a member and one of the ops {', '.join(COMPARISONS)}.")
    if condition.get("target") and condition.get("find-type"):
        raise Invalid("A condition takes a target or a type to find, not both.")
    if comparison != "changed" and "value" not in condition:
        raise Invalid(f"The op '{comparison}' needs a value.")


@command(
    "job wait",
    "wait_for",
    "destructive",
    "condition:WaitCondition! timeout/timeout_s:double=30@<0.9 timeout:double=30@>=0.9 "
    "poll-interval-ms:double=100 on-met:WaitOnMet "
    "return-history:bool tolerate-missing:bool async:bool",
    batch="never",
    awaits=True,
    versions=">=0.7",
)
def wait_for(editor, condition, timeout, poll_interval_ms, on_met, tolerate_missing, **flags):
    """Wait until a field or property meets a condition."""
    _validate(condition)
    if sum(other.pending for other in editor.waits.values()) >= MOST_AT_ONCE:
        raise Invalid(f"At most {MOST_AT_ONCE} waits can run at once.")
    wait_id = os.urandom(8).hex()
    wait = editor.waits[wait_id] = Wait(editor, condition, timeout, tolerate_missing, on_met)
    interval = min(max(poll_interval_ms, 16), 5000) / 1000
    if flags["async"]:
        # Its first look is on the next tick.
        editor.main_thread.submit(Work(lambda: wait.keep_looking(interval)))
        wait.result["waitId"] = wait_id
        return dict(wait.result)
    wait.keep_looking(interval)
    while wait.pending:
        editor.sleep(0.002)
    if not wait.result["met"] and editor.version.since("1.0"):
        raise Failure(
            wait.result.get("error", f"The wait ended as {wait.result['state']}."),
            result=wait.result,
        )
    return wait.result


@command("job wait_status", "wait_status", "read", "wait-id!", main_thread=False, versions=">=0.7")
def wait_status(editor, wait_id):
    """Show how an asynchronous wait is going."""
    wait = editor.waits.get(wait_id)
    return (
        dict(wait.result)
        if wait
        else {"state": "not_found", "met": False, "timedOut": False, "waitId": wait_id}
    )


@command(
    "job wait_cancel", "wait_cancel", "idempotent", "wait-id!", main_thread=False, versions=">=0.7"
)
def wait_cancel(editor, wait_id):
    """End an asynchronous wait."""
    if wait_id in editor.waits:
        editor.waits[wait_id].finish("canceled")
    return wait_status(editor, wait_id)
