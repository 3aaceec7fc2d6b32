"""The file in which an Editor says where its Pipeline server listens."""

from __future__ import annotations

import json
from pathlib import Path

import msgspec

from scenewright.core.deadline import Deadline
from scenewright.core.disk_paths import same_file
from scenewright.core.errors import Unreachable
from scenewright.host.held_files import read_without_holding

DESCRIPTOR = Path("Library", "Pipeline", ".unity-pipeline-port")
_TORN_SECONDS = 2.0


class Descriptor(msgspec.Struct, frozen=True, rename="camel"):
    pid: int
    port: int
    project_path: str
    eval_token: str = ""
    project_name: str | None = None
    unity_version: str | None = None
    mode: str | None = None
    started_at: str | None = None
    capabilities: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if not (
            self.pid > 0
            and 0 <= self.port < 2**16
            and self.eval_token.isascii()
            and self.eval_token.isprintable()
        ):
            raise ValueError("its pid, port or token is not one that an Editor writes")

    def __repr__(self) -> str:
        return f"Descriptor(pid={self.pid}, port={self.port})"

    __rich_repr__ = None  # type: ignore[assignment]

    def describes(self, root: Path) -> bool:
        """A copied Library folder carries the descriptor of another project."""
        return same_file(root, self.project_path)


def read_descriptor(root: Path, deadline: Deadline) -> Descriptor | None:
    """The project's descriptor, if any. Unity rewrites it in place, so a torn one is retried."""
    for _ in deadline.within(_TORN_SECONDS).polls(0.02):
        try:
            return msgspec.convert(
                json.loads(read_without_holding(root / DESCRIPTOR)), Descriptor, strict=False
            )
        except (FileNotFoundError, NotADirectoryError):
            return None
        except PermissionError:  # On Windows this also means that the Editor is writing it.
            error = Unreachable(
                f"Permission was denied to read {root / DESCRIPTOR}.",
                fix="Run as the Editor's user, or let the sandbox read Library/Pipeline.",
                code="permission_denied",
            )
        except (ValueError, msgspec.ValidationError) as problem:
            cause = "it is not text" if isinstance(problem, UnicodeError) else str(problem)
            error = Unreachable(
                f"The Editor's descriptor {root / DESCRIPTOR} is broken: {cause}.",
                fix="Restart the Editor, or delete that file if no Editor is running.",
                code="bad_descriptor",
            )
    raise error


def readable_descriptor(root: Path, deadline: Deadline) -> Descriptor | None:
    """None for a broken one too."""
    try:
        return read_descriptor(root, deadline)
    except Unreachable:
        return None
