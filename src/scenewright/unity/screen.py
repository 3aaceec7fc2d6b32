"""The running game's screen at one moment: its elements, their texts, and what blocks a click."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cached_property
from typing import Literal

from msgspec import Struct

from scenewright.core.errors import Refused
from scenewright.core.results import Record

KEY_COMMAND = "runtime simulate_key"
POINTER_COMMAND = "runtime simulate_pointer"
GAMEPAD_COMMAND = "runtime simulate_gamepad"
STANDARD_CONTROLS = ("button", "toggle", "slider", "dropdown", "input")
CONTROLS = (*STANDARD_CONTROLS, "control")

ProblemKind = Literal["off_screen", "zero_size", "covered", "overflow"]

RICH_TEXT_TAG = re.compile(
    r"<#[0-9a-f]{3,8}>|</?(?:[abisu]|align|allcaps|alpha|br|color|cspace|font|font-weight"
    r"|gradient|indent|line-height|link|lowercase|margin|mark|material|mspace|nobr|noparse|pos"
    r"|rotate|size|smallcaps|space|sprite|style|sub|sup|uppercase|voffset|width)(?:[= ][^<>]*)?>",
    re.IGNORECASE,
)


class Hit(Struct):
    """What a pointer at some point lands on."""

    path: str
    clicks: bool
    """A handler takes clicks there. Otherwise only a game that reads the mouse would notice."""
    drags: bool
    id: str | None = None
    """The listed element that it is, or else the nearest one that it is in."""
    barrier: Literal["cursor_locked", "no_input_module"] | None = None
    """Why a player's pointer would not reach it."""
    may_cover: bool = True
    """False if it is known to lie behind the element, or if its place is not known."""


class UiProblem(Record):
    """A control or text that a player cannot see or use as it is."""

    kind: ProblemKind
    path: str
    message: str


class Element(Struct):
    """A GameObject, or an element of UI Toolkit. Points are pixels from the bottom left."""

    id: str
    path: str
    kind: str
    """One of CONTROLS, or scroll, label or object."""
    active: bool
    enabled: bool
    parent: str | None = None
    """The nearest listed element that it is in."""
    types: list[str] = []
    """Those that it has of the component types that were asked for."""
    text: str = ""
    value: bool | int | float | str | None = None
    limits: tuple[float, float] | None = None
    options: list[str] = []
    drawn: bool = False
    """It or something in it is not transparent, on the screen or off it."""
    visible: bool = False
    unplaced: bool = False
    """Some of it is drawn in the world or on a texture, so `visible` may be wrongly false."""
    focused: bool = False
    """It is a field that has the keyboard's focus."""
    at: tuple[int, int] | None = None
    """Where a player would point, if any of it is on the screen."""
    size: tuple[int, int] | None = None
    hit: Hit | None = None

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class Screen(Struct, dict=True):
    """An answer of `screen list`. The elements are in the order of the hierarchy."""

    paused: bool
    width: int
    height: int
    elements: list[Element]

    @cached_property
    def _by_id(self) -> dict[str | None, Element]:
        return {element.id: element for element in self.elements}

    @cached_property
    def _labels(self) -> dict[str, list[str]]:
        """The texts shown in each element. A control does not show those of controls in it."""
        labels = defaultdict(list)
        for element in self.elements:
            text = shown_text(element.text)
            if not (text and element.drawn):
                continue
            owner = self.control_of(element.id)
            for holder in self.upwards(element.id):
                if holder is owner or holder.kind not in CONTROLS:
                    labels[holder.id].append(text)
        return dict(labels)

    def upwards(self, identifier: str | None) -> Iterator[Element]:
        """An element, and then each one that it is in."""
        while element := self._by_id.get(identifier):
            yield element
            identifier = element.parent

    def is_in(self, identifier: str | None, containers: Container[str]) -> bool:
        """Whether an element is one of these, or is inside one."""
        return any(element.id in containers for element in self.upwards(identifier))

    def control_of(self, identifier: str | None) -> Element | None:
        """The control that gets the clicks on an element."""
        return next(
            (element for element in self.upwards(identifier) if element.kind in CONTROLS), None
        )

    def texts_in(self, element: Element) -> list[str]:
        return self._labels.get(element.id, [])

    def text_of(self, element: Element) -> str:
        """What a field or a dropdown holds, or all the text that another element shows."""
        if isinstance(element.value, str):
            return element.value
        return " ".join(self.texts_in(element))

    def is_hit_in(self, element: Element, container: Element) -> bool:
        """Whether the top hit at the element's point is the container or something in it."""
        return element.hit is not None and self.is_in(element.hit.id, {container.id})

    def is_top_hit(self, element: Element) -> bool:
        """Whether a press at its point is its own, and not another control's in or over it."""
        if not element.hit:
            return False
        receiver = self.control_of(element.hit.id)
        if element.kind == "scroll":  # A drag passes through the buttons of a list.
            passes = receiver is None or receiver.kind not in ("slider", "input")
            return passes and self.is_hit_in(element, element)
        if receiver is not self.control_of(element.id):
            return False
        return receiver is not None or self.is_hit_in(element, element)

    def is_covered(self, element: Element) -> bool:
        """Whether it is a control in use whose clicks go to something else that lies over it."""
        hit = element.hit
        if not (hit and hit.may_cover and element.kind in CONTROLS):
            return False
        is_kin = self.is_hit_in(element, element) or element.path.startswith(f"{hit.path}/")
        return element.enabled and element.visible and not (is_kin or self.is_top_hit(element))


def shown_text(markup: str) -> str:
    """Text as a player reads it: without rich-text tags, and with single spaces."""
    text = RICH_TEXT_TAG.sub("", markup.replace("<br>", " "))
    return " ".join(text.replace("\u200b", "").split())


def not_playing(message: str) -> Refused:
    return Refused(message, fix="Run `play` first, or use a playtest.", code="not_playing")


def old_input() -> Refused:
    return Refused(
        "This project uses the old Input Manager, which takes no simulated input.",
        fix="Install the Input System package and choose it under Player > Active Input Handling. "
        "`click`, `type`, `drag` and `set` work on UI without it.",
        code="old_input_manager",
    )
