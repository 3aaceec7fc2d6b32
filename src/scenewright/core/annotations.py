"""GitHub Actions annotations."""

from __future__ import annotations


def github_annotation(file: str | None, line: int | None, title: str, message: str) -> str:
    """The workflow command for an error. `file` is a path from the repository's root."""
    properties = {"file": file, "line": line if file else None, "title": title}
    written = (f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items() if value)
    return f"::error {','.join(written)}::{_escaped(message)}"


def _escaped(text: str, more: str = "") -> str:
    return text.translate({ord(sign): f"%{ord(sign):02X}" for sign in f"%\r\n{more}"})
