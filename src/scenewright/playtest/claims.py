"""Expectations about what is in the game and on its screen: `exists`, `visible`, `text`..."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from scenewright.core.binding import bind
from scenewright.core.catalog import Command, Parameter, spelling
from scenewright.core.errors import Failed, bad_argument
from scenewright.core.results import dumps
from scenewright.core.text import clipped, some
from scenewright.engine.context import Context
from scenewright.playtest.expected import Expected, matches
from scenewright.playtest.locators import LOCATOR, ScreenLocator, screen_for
from scenewright.playtest.steps import DEFAULT_WAIT, TIMEOUT
from scenewright.project.store.settings import unity_version
from scenewright.unity.screen import Element, Screen, shown_text

_CLAIMS = (
    Parameter("exists", "boolean"),
    Parameter("count", "integer", bounds=(0, 10**9)),
    Parameter("visible", "boolean"),
    Parameter("enabled", "boolean"),
    Parameter("text"),
    Parameter("text-contains"),
    Parameter("value", "any"),
)
_EXPECT = Command(
    "expect", parameters=(Parameter("target", "any", required=True), *_CLAIMS, TIMEOUT)
)
_FORMS = (
    "Give exists, count, visible, enabled, text, text_contains or value; "
    "active, has_component or lacks_component; a field; or log."
)
_PANEL_RENDERER_SINCE = (6000, 5)


class Claim(Expected):
    """What should hold of a locator's matches. All its parts must hold at one moment."""

    def __init__(self, given: dict[str, Any], *, only_gameobjects: bool = False) -> None:
        """A part may be given as a function that judges its value."""
        judges = {key: value for key, value in given.items() if callable(value)}
        plain = {key: value for key, value in given.items() if key not in judges}
        args = bind(_EXPECT, _with_target(plain)) | judges
        self._only_gameobjects = only_gameobjects
        self._target = ScreenLocator.read(args.pop("target"))
        self.timeout: float = args.pop("timeout", DEFAULT_WAIT)
        self._wanted = args
        if not args:
            raise bad_argument("'expect' claims nothing.", _FORMS)

    def __str__(self) -> str:
        parts = (f"{key} {dumps(value)}" for key, value in self._wanted.items())
        return f"{self._target} {', '.join(parts)}"

    def require_permitted(self, ctx: Context) -> None:
        ctx.require_permitted("gameobject find" if self._needs_no_screen() else "screen list")

    def _needs_every_object(self) -> bool:
        return "count" in self._wanted or self._wanted.get("exists") is False

    def _problem(self, ctx: Context) -> str | None:
        if self._needs_no_screen() and (self._only_gameobjects or not _has_toolkit(ctx)):
            paths = _find(ctx, self._target)
            seen = {key: self._presence(key, paths) for key in self._wanted}
        else:
            screen = screen_for(ctx, self._target)
            paths = [element.path for element in self._target.among(screen)]
            seen = {key: self._read(screen, key, paths) for key in self._wanted}
        self.seen = next(iter(seen.values())) if len(seen) == 1 else seen
        for key, value in seen.items():
            if not _holds(key, value, self._wanted[key]):
                found = f"It matches {some(paths, 5)}" if paths else "Nothing matches"
                shown = clipped(dumps(value), 300)
                return f"{found}, and {key.removesuffix('-contains')} is {shown}"
        return None

    def _needs_no_screen(self) -> bool:
        """Whether Pipeline's own search of the GameObjects can judge it."""
        own, *containers = self._target.chain()
        is_plain = all(part.text is None and part.nth is None for part in (own, *containers))
        by_path = not any(part.component for part in containers)
        return is_plain and by_path and self._wanted.keys() <= {"exists", "count"}

    def _presence(self, key: str, paths: list[str]) -> bool | int:
        if key == "count":
            return len(paths)
        if self._wanted[key] and len(paths) > 1 and "count" not in self._wanted:
            raise self._target.ambiguous(paths)
        return bool(paths)

    def _read(self, screen: Screen, key: str, paths: list[str]) -> Any:
        if key == "count" or (key == "exists" and (paths or not self._wanted[key])):
            return self._presence(key, paths)
        if key == "visible" and not self._wanted[key]:
            return self._is_any_visible(screen)
        return _fact(screen, self._target.only(screen), key)

    def _is_any_visible(self, screen: Screen) -> bool:
        elements = self._target.among(screen)
        for element in elements:
            if element.unplaced and not element.visible:
                self.doubt = f"{element.path} is drawn in the world or on a texture."
        return any(element.visible for element in elements)


def is_about_a_field(given: dict[str, Any]) -> bool:
    return any(spelling(key) in ("field", "property", "member") for key in given)


def _with_target(given: dict[str, Any]) -> dict[str, Any]:
    """The keys with the locator under `target`, where some of its keys stood beside the claim."""
    target = given.get("target")
    own = LOCATOR.by_spelling.keys() - ({"text"} if target else set())
    beside = {key: value for key, value in given.items() if key in own}
    if not beside:
        return given
    if target:
        beside = (target if isinstance(target, dict) else {"name": target}) | beside
    claims = {key: value for key, value in given.items() if key not in own}
    if not target and claims.keys() <= {"timeout"}:
        claims["visible"] = True
    return claims | {"target": beside}


def _fact(screen: Screen, element: Element, key: str) -> Any:
    if key.startswith("text"):
        return screen.text_of(element)
    return {"visible": element.visible, "enabled": element.enabled, "value": element.value}[key]


def _holds(key: str, seen: Any, wanted: Any) -> bool:
    if key == "text":
        return shown_text(seen) == shown_text(wanted)
    if key == "text-contains":
        return shown_text(wanted) in shown_text(seen)
    return matches(seen, wanted)


def _has_toolkit(ctx: Context) -> bool:
    """Whether the game shows UI Toolkit elements, which are no GameObjects."""
    hosts = ["UIDocument"]
    if unity_version(ctx.files) >= _PANEL_RENDERER_SINCE:
        hosts.append("PanelRenderer")
    for host in hosts:
        with suppress(Failed):  # The project has no such type.
            if ctx.peek("gameobject find", {"type": host, "include-inactive": False}):
                return True
    return False


def _find(ctx: Context, target: ScreenLocator) -> list[str]:
    """The paths of the GameObjects that match, by Pipeline's own search."""
    ctx.require_permitted("gameobject find")
    if target.component:
        found = ctx.call("gameobject find", {"type": target.component, "include-inactive": True})
        paths = [identity["hierarchyPath"] for identity in found]
    else:
        paths = [match.path for match in ctx.find(target.name)] if target.name else []
    return [path for path in paths if _has_path(target, path)]


def _has_path(target: ScreenLocator, path: str) -> bool:
    if target.name and not target.name.matches(path):
        return False
    if not target.within:
        return True
    ancestors = (path[:end] for end, letter in enumerate(path) if letter == "/")
    return any(_has_path(target.within, ancestor) for ancestor in ancestors)
