"""What the person who started Scenewright lets it do."""

from __future__ import annotations

from collections.abc import Iterable
from fnmatch import fnmatchcase

from msgspec import Struct

from scenewright.core.catalog import Effect, spelling
from scenewright.core.errors import Refused


class Policy(Struct, frozen=True):
    read_only: bool = False
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()

    def allows(self, names: Iterable[str]) -> bool:
        return not self.allow or _first_match(self.allow, names) is not None

    def check(self, names: tuple[str, ...], effect: Effect, *, granted: bool = False) -> None:
        """Refuse by any of the names. What is `granted` needs no place on the allow list."""
        if self.read_only and effect is not Effect.READ:
            raise Refused(
                f"'{names[0]}' changes things, and Scenewright is read-only here.",
                fix="Start it without --read-only to allow that.",
                code="read_only",
            )
        if glob := _first_match(self.deny, names):
            raise Refused(f"'{names[0]}' is denied by policy.", fix=f"Lift --deny {glob!r} to use it.", code="denied")
        if not granted and not self.allows(names):
            raise Refused(
                f"'{names[0]}' is not allowed by policy, which allows only: {', '.join(self.allow)}.",
                fix=f"Add --allow {names[0]!r} to use it.",
                code="denied",
            )

    def permits(self, names: tuple[str, ...], effect: Effect, *, granted: bool = False) -> bool:
        try:
            self.check(names, effect, granted=granted)
        except Refused:
            return False
        return True


def _first_match(globs: tuple[str, ...], names: Iterable[str]) -> str | None:
    for glob in globs:
        for name in names:
            if fnmatchcase(_separated(name), _separated(glob)) or spelling(name) == spelling(glob):
                return glob
    return None


def _separated(text: str) -> str:
    return text.lower().replace(" ", "_")
