"""Saved PNGs as image content, scaled down to what clients accept."""

from __future__ import annotations

import base64
import io
import math
from collections.abc import Sequence
from pathlib import Path

from mcp.types import ImageContent

from scenewright.core.results import Image

MAX_EDGE = 1_999
MAX_IMAGES = 8
_MAX_PNG_BYTES = 720_000
"""For all images of one reply, which with base64 and the text must stay under 1 MB."""


def attach(images: Sequence[Image]) -> tuple[list[ImageContent], list[str]]:
    """Content for the latest images, and a line on each that gives its file."""
    shown = images[-MAX_IMAGES:]
    content, lines = [], []
    if left_out := len(images) - len(shown):
        lines.append(f"{left_out} earlier images are not shown. The first is {images[0].path}")
    for image in shown:
        try:
            png, remark = _within_limits(image, _MAX_PNG_BYTES // len(shown))
            content.append(
                ImageContent(
                    type="image", data=base64.b64encode(png).decode(), mime_type="image/png"
                )
            )
        except OSError as problem:
            remark = f", not shown: {problem.strerror or 'it is no readable PNG'}"
        lines.append(f"Image ({image.width}x{image.height}{remark}): {image.path}")
    return content, lines


def _within_limits(image: Image, max_bytes: int) -> tuple[bytes, str]:
    png = Path(image.path).read_bytes()
    edge = max(image.width, image.height)
    if edge <= MAX_EDGE and len(png) <= max_bytes:
        return png, ""
    import PIL.Image

    with PIL.Image.open(io.BytesIO(png)) as original:
        while True:
            # Bytes grow with the area.
            edge = min(MAX_EDGE, int(edge * min(1.0, 0.95 * math.sqrt(max_bytes / len(png)))))
            smaller, buffer = original.copy(), io.BytesIO()
            smaller.thumbnail((edge, edge))
            smaller.save(buffer, "PNG", icc_profile=None)
            if len(png := buffer.getvalue()) <= max_bytes:
                return png, f", shown at {smaller.width}x{smaller.height}"
