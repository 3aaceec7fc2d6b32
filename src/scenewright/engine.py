"""The engine behind every face: it chooses the project, runs an operation, and says what came of it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from scenewright.core.catalog import Effect
from scenewright.core.deadline import Deadline, Progress
from scenewright.core.errors import MISSHAPEN, Failed, Refused, ScenewrightError, unreadable
from scenewright.core.results import Image, Result, plain
from scenewright.core.wording import some
from scenewright.operations import get_operation
from scenewright.operations.context import Context, Options
from scenewright.operations.support.site import Site

_LONGEST_TIMEOUT = 7 * 86_400


class Reply(Struct, frozen=True):
    """An operation's result, with where it came from and what the caller must know besides."""

    result: Result
    project: str | None
    backend: str | None
    notes: list[str]
    images: list[Image]
    unsaved: bool
    written: list[str]

    @property
    def failure(self) -> ScenewrightError | None:
        return self.result.failure()

    def document(self) -> dict[str, Any]:
        """The result as one JSON object. A bad verdict adds `error`, unless the result has its own."""
        failure = self.failure
        extras = {
            "project": self.project,
            "backend": self.backend,
            "notes": self.notes,
            "images": self.images,
            "unsaved": self.unsaved,
            "written": self.written,
            "error": failure and {"code": failure.code, "message": failure.message, "fix": failure.fix},
        }
        document: dict[str, Any] = plain(self.result)
        return document | {key: plain(value) for key, value in extras.items() if value and not document.get(key)}

    def footer(self) -> list[str]:
        lines = list(self.notes)
        if self.unsaved:
            lines.append("The scene has unsaved changes. `scene save` saves it.")
        if self.written:
            lines.append(f"Saved {some(self.written, 8)}.")
        if self.project:
            lines.append(f"Project: {self.project}" + (f" ({self.backend})" if self.backend else ""))
        return lines


class Engine:
    """Safe to call from several threads. It keeps the first project that it chose by itself."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._sites: dict[tuple[Path, int | None], Site] = {}
        self._default: Site | None = None

    def perform(
        self,
        name: str,
        params: Mapping[str, Any] | None = None,
        *,
        cancel: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        **overrides: Any,
    ) -> Reply:
        """Run one operation. `overrides` are Options for this call alone; None leaves an option as it is."""
        operation = get_operation(name)
        context = self.context(operation.timeout, cancel, on_progress, **overrides)
        try:
            result = context.perform(name, params)
            backend = context.chosen_backend
            written = backend.commit() if backend else []
        except OSError as problem:
            raise Failed(f"{problem}.", fix="Check that the path exists and may be used.", code="file_error") from None
        except MISSHAPEN as problem:
            if not (context.chosen_backend and context.live):
                raise
            raise unreadable(f"'{name}'", problem, wrote=operation.effect is not Effect.READ) from problem
        except ScenewrightError as error:
            if site := context.chosen_site:
                error.add_note(f"Project: {site.root}")
            raise
        site = context.chosen_site
        project = str(site.root) if site else None
        kind = backend.kind if backend else None
        return Reply(result, project, kind, context.notes, context.images, context.unsaved, written)

    def context(
        self,
        default_timeout: float,
        cancel: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        **overrides: Any,
    ) -> Context:
        options = structs.replace(self.options, **{key: value for key, value in overrides.items() if value is not None})
        seconds = options.timeout or default_timeout
        if not (isinstance(seconds, int | float) and seconds > 0):
            raise Refused(f"The timeout cannot be {seconds!r}.", fix="Give seconds above 0.", code="bad_argument")
        return Context(options, Deadline(min(seconds, _LONGEST_TIMEOUT), cancel, on_progress), self._site)

    def _site(self, options: Options) -> Site:
        is_default = (options.project, options.port) == (self.options.project, self.options.port)
        if is_default and self._default:
            return self._default
        from scenewright.pipeline.targeting import choose_project

        root = choose_project(options.project, options.port)
        site = self._sites.setdefault((root, options.port), Site(root, options.port))
        if is_default:
            site = self._default = self._default or site
        return site
