"""Locators: describing something in the running game by name, text, component and place."""

from __future__ import annotations

from difflib import get_close_matches
from typing import Any

from msgspec import Struct

from scenewright.core.binding import bind
from scenewright.core.catalog import Command, Parameter
from scenewright.core.errors import Failed, Refused, bad_argument
from scenewright.core.locator import Locator, undo_git_bash
from scenewright.core.objects import locator_of
from scenewright.core.results import dumps
from scenewright.core.text import clipped, some
from scenewright.engine.context import Context
from scenewright.operations.hierarchy.ui import read_screen
from scenewright.unity.screen import STANDARD_CONTROLS, Element, Screen, shown_text

LOCATOR = Command(
    "locator",
    parameters=(
        Parameter("name"),
        Parameter("path"),
        Parameter("text"),
        Parameter("component"),
        Parameter("within", "any"),
        Parameter("nth", "integer"),
    ),
)
_FORMS = 'A locator is a name, a path, or {"name", "text", "component", "within", "nth"}.'
_NEAREST = 5
_LONGEST_COMPARED = 100


class ScreenLocator(Struct, frozen=True):
    """A description of elements. It holds no element, so each use looks afresh."""

    name: Locator | None = None
    text: str | None = None
    component: str | None = None
    within: ScreenLocator | None = None
    nth: int | None = None

    @staticmethod
    def read(given: Any) -> ScreenLocator:
        """From a name, a path or an object of keys. Raises Refused for anything else."""
        if isinstance(given, str):
            given = undo_git_bash(given)
        if not isinstance(given, dict):
            if not (given and locator_of(given)):
                fix = f'{_FORMS} For a name that looks like an id, write {{"name": "7"}}.'
                raise bad_argument(f"{clipped(dumps(given), 80)} is no locator.", fix)
            return ScreenLocator(locator_of(given))
        keys = bind(LOCATOR, given)
        names = [Locator(keys[key]) for key in ("name", "path") if key in keys]
        wanted = [keys[key].strip() for key in ("name", "path", "text", "component") if key in keys]
        if len(names) > 1 or not (wanted and all(wanted)):
            raise bad_argument("A locator needs one name, a text or a component.", _FORMS)
        within = ScreenLocator.read(keys["within"]) if "within" in keys else None
        name = names[0] if names else None
        return ScreenLocator(name, keys.get("text"), keys.get("component"), within, keys.get("nth"))

    def __str__(self) -> str:
        parts = (
            self.name and repr(self.name.text),
            self.component and f"component {self.component}",
            self.text and f"text {self.text!r}",
            None if self.nth is None else f"nth {self.nth}",
        )
        own = " ".join(part for part in parts if part)
        return f"{own} within {self.within}" if self.within else own

    def chain(self) -> list[ScreenLocator]:
        """Itself, and each container outwards."""
        return [self, *self.within.chain()] if self.within else [self]

    def among(self, screen: Screen) -> list[Element]:
        """Every match. A text is matched only while it is shown, and `nth` skips the inactive."""
        matches = [element for element in screen.elements if self._fits(screen, element)]
        if self.within:
            containers = {container.id for container in self.within.among(screen)}
            matches = [match for match in matches if screen.is_in(match.parent, containers)]
        if self.nth is None:
            return matches
        matches = [match for match in matches if match.active] or matches
        return [matches[self.nth]] if -len(matches) <= self.nth < len(matches) else []

    def only(self, screen: Screen) -> Element:
        """The one match. Several are refused with the list, and none fails with the nearest."""
        matches = self.among(screen)
        if len(matches) > 1:
            raise self.ambiguous([_label(screen, match) for match in matches])
        if not matches:
            raise self._not_found(screen)
        return matches[0]

    def ambiguous(self, found: list[str]) -> Refused:
        return Refused(
            f"{self} matches {len(found)} elements: {some(found, 20)}.",
            fix="Narrow it with a path, `within`, `text`, `component` or `nth` (from 0).",
            code="ambiguous_object",
        )

    def _fits(self, screen: Screen, element: Element) -> bool:
        if self.name and not self.name.matches(element.path):
            return False
        if self.component and self.component not in element.types:
            return False
        if self.text is None:
            return True
        texts = screen.texts_in(element)
        if not any(self._is_text(text) for text in (*texts, " ".join(texts))):
            return False
        if self.name or self.component or element.kind in STANDARD_CONTROLS:
            return True
        # A button stands for its label, and a panel does not stand for all that is in it.
        control = screen.control_of(element.id)
        return self._is_text(element.text) and not (control and control.kind in STANDARD_CONTROLS)

    def _is_text(self, text: str) -> bool:
        # A style can show "Play" as "PLAY".
        return shown_text(text).casefold() == shown_text(self.text or "").casefold()

    def _not_found(self, screen: Screen) -> Failed:
        if self.within and not self.within.among(screen):
            return self.within._not_found(screen)
        hint = self._hint(screen)
        return Failed(
            f"Nothing matches {self}. {hint}".rstrip(),
            fix="`hierarchy --ui` shows what there is.",
            code="not_found",
        )

    def _hint(self, screen: Screen) -> str:
        """The nearest that there is to a match."""
        if self.nth is not None or self.within:
            within = None if self.nth is None else self.within
            wider = ScreenLocator(self.name, self.text, self.component, within)
            if matches := wider.among(screen):
                return f"There is only {some([_label(screen, match) for match in matches])}."
        labels = (
            element for element in screen.elements if self.text and self._is_text(element.text)
        )
        if hidden := next((label for label in labels if not label.drawn), None):
            state = "not visible" if hidden.active else "not active"
            return f"{hidden.path} has that text, but is {state}."
        by_word = {
            word[:_LONGEST_COMPARED].casefold(): screen.control_of(element.id) or element
            # Of namesakes the last stays, which should be one that the player sees.
            for element in sorted(screen.elements, key=lambda element: element.visible)
            for word in (element.name, shown_text(element.text))
        }
        wanted = self.text or (self.name.name if self.name else self.component) or ""
        close = get_close_matches(wanted[:_LONGEST_COMPARED].casefold(), by_word, _NEAREST, 0.5)
        nearest = dict.fromkeys(_label(screen, by_word[word]) for word in close)
        return f"Nearest: {', '.join(nearest)}." if nearest else ""


def filters_for(*locators: ScreenLocator) -> dict[str, list[str]]:
    """What a listing must include, besides controls and texts, for these locators to be judged."""
    parts = [part for locator in locators for part in locator.chain()]
    return {
        "paths": [part.name.path for part in parts if part.name],
        "types": [part.component for part in parts if part.component],
    }


def screen_for(ctx: Context, *locators: ScreenLocator) -> Screen:
    return read_screen(ctx, **filters_for(*locators))


def _label(screen: Screen, element: Element) -> str:
    text = clipped(" ".join(screen.texts_in(element)), 40)
    details = [repr(text)] if text else []
    if element.at:
        details.append(f"at {element.at[0]},{element.at[1]}")
    if not element.active:
        details.append("not active")
    return f"{element.path} ({' '.join(details)})" if details else element.path
