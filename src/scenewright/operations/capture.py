"""capture: a PNG of the Game view, the Scene view, the Editor's window or an asset."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

from scenewright.core.catalog import Effect
from scenewright.core.confine import asset_path
from scenewright.core.errors import Failed, Refused, bad_argument
from scenewright.core.operation import operation
from scenewright.core.results import Result
from scenewright.engine.context import Context
from scenewright.operations.support.images import decode_png, save_png

_EDGE = range(1, 4097)
_DEFAULT_WIDTH, _DEFAULT_HEIGHT = 1280, 720
_TAKES = {
    "game": ("width", "height", "camera", "source"),
    "scene": ("width", "height", "source"),
    "editor": ("width", "height"),
    "asset": ("width", "height", "asset", "source"),
}
_SOURCES = {
    "game": ("screen", "camera"),
    "scene": ("screen", "camera"),
    "asset": ("preview", "icon"),
}
_SCREEN_SINCE = {"game": "0.5", "scene": "0.10"}


class Capture(Result):
    view: str
    path: str
    width: int
    height: int
    source: str | None

    def text(self, budget: int) -> str:
        source = f" ({self.source})" if self.source else ""
        return f"Captured the {self.view} view{source}, {self.width}×{self.height}: {self.path}"


@operation(Effect.READ, tool=True, positional=("view", "asset"))
def capture(
    ctx: Context,
    view: Annotated[Literal["game", "scene", "editor", "asset"] | None, "Default game."] = None,
    asset: Annotated[str | None, "Its path."] = None,
    width: Annotated[int | None, "In pixels.", _EDGE] = None,
    height: Annotated[int | None, "In pixels.", _EDGE] = None,
    size: Annotated[int | None, "Longest edge.", _EDGE] = None,
    camera: Annotated[str | None, "Its name."] = None,
    source: Annotated[
        Literal["screen", "camera", "preview", "icon"] | None, "For a view, or for an asset."
    ] = None,
    output: Annotated[str | None, "Save to this file."] = None,
    overwrite: Annotated[bool, "Replace the file."] = False,
) -> Capture:
    """Take a PNG of a view, the Editor window or an asset."""
    view = view or ("asset" if asset else "game")
    _check(
        view, {"asset": asset, "width": width, "height": height, "camera": camera, "source": source}
    )
    target = _target(ctx, output, overwrite) if output else None
    ctx.editor("capture")
    edge = size or max(width or 0, height or 0) or None
    if view == "editor":
        reply = ctx.call("capture editor", {"max-resolution": edge})
    elif view == "asset":
        path = asset_path(asset or "", ctx.root)
        reply = ctx.call("capture asset", {"asset": path, "size": edge, "source": source})
    else:
        reply = ctx.call(
            f"capture {view}_view", _view_params(ctx, view, width, height, size, camera, source)
        )
    data = decode_png(str(reply.get("base64"))) if isinstance(reply, dict) else None
    if not data:
        raise Failed(
            f"Unity sent no whole PNG for the {view} view.",
            fix="Captures need a graphics device: start Unity without -nographics.",
            code="no_image",
        )
    image = save_png(ctx, data, target)
    return Capture(view, image.path, image.width, image.height, reply.get("source"))


def _check(view: str, given: dict[str, Any]) -> None:
    for name, value in given.items():
        if value is not None and name not in _TAKES[view]:
            raise bad_argument(
                f"'{name}' does not apply to the {view} view.",
                "Leave it out, or choose another view.",
            )
    if view == "asset" and not given["asset"]:
        raise bad_argument(
            "The asset view needs 'asset'.", "Give a path such as Assets/Hero.prefab."
        )
    if given["source"] and given["source"] not in _SOURCES[view]:
        raise bad_argument(
            f"The {view} view has no source {given['source']!r}.",
            f"Give {' or '.join(_SOURCES[view])}.",
        )
    if given["camera"] and given["source"] == "screen":
        raise bad_argument(
            "The source 'screen' shows every camera.", "Leave out 'camera' or 'source'."
        )


def _target(ctx: Context, output: str, overwrite: bool) -> Path:
    if ctx.options.policy.read_only:
        raise Refused(
            "'output' writes a file, and Scenewright is read-only here.",
            fix="Leave it out: the capture is then kept under Library/Scenewright.",
            code="read_only",
        )
    path = ctx.target.output_path(output)
    if path.suffix.lower() != ".png":
        raise bad_argument(f"{output!r} is no name for a PNG.", "End it in .png.")
    if path.exists() and not overwrite:
        raise Refused(
            f"{path} exists.", fix="Pass `overwrite`, or name another file.", code="exists"
        )
    return path


def _view_params(
    ctx: Context,
    view: str,
    width: int | None,
    height: int | None,
    size: int | None,
    camera: str | None,
    source: str | None,
) -> dict[str, Any]:
    ratio = _DEFAULT_WIDTH / _DEFAULT_HEIGHT
    width = width or (min(round(height * ratio), _EDGE[-1]) if height else size or _DEFAULT_WIDTH)
    height = height or max(round(width / ratio), 1)
    params: dict[str, Any] = {"width": width, "height": height} | (
        {"camera": camera} if camera else {}
    )
    offered = ctx.resolve(f"capture {view}_view").by_spelling
    if "maxresolution" in offered:
        params["max-resolution"] = size or max(width, height)
    if "source" in offered:
        params["source"] = "camera" if camera else source
    elif source == "screen":
        raise Refused(
            f"Capturing the {view} view from the screen needs Pipeline {_SCREEN_SINCE[view]} or later.",
            fix="Update it in the Package Manager, or use the source 'camera'.",
            code="unsupported",
        )
    return params
