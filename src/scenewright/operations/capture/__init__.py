"""A PNG of a view or an asset: Unity's own from an Editor, and otherwise drawn from the files."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

from scenewright.core.catalog import Effect, PathUse
from scenewright.core.errors import bad_argument, option_fix
from scenewright.core.memory import load_numpy
from scenewright.core.operation import Target, operation
from scenewright.engine.context import Context
from scenewright.operations.capture.live import capture_live
from scenewright.operations.capture.request import EDGE, CaptureRequest
from scenewright.operations.capture.result import Capture as Capture
from scenewright.operations.support.images import require_replaceable


@operation(Effect.READ, tool=True, positional=("view", "asset"), routing=("project", "scene"))
def capture(
    ctx: Context,
    view: Annotated[
        Literal["game", "scene", "editor", "asset"] | None, "What to see. Default: game."
    ] = None,
    asset: Annotated[str | None, "A prefab's or image's path.", PathUse.ASSET] = None,
    width: Annotated[int | None, "In pixels.", EDGE] = None,
    height: Annotated[int | None, "In pixels.", EDGE] = None,
    size: Annotated[int | None, "Longest edge.", EDGE] = None,
    camera: Annotated[str | None, "A camera's name."] = None,
    source: Annotated[
        Literal["screen", "camera", "preview", "icon"] | None,
        "Editor only: where the pixels come from.",
    ] = None,
    output: Annotated[str | None, "Save to this file.", PathUse.OUTPUT] = None,
    overwrite: Annotated[bool, "Replace the file."] = False,
    target: Annotated[Target, "No Editor: frame this object."] = None,
    angle: Annotated[
        Literal["top", "front", "side", "oblique"] | None, "No Editor: seen from."
    ] = None,
    names: Annotated[bool, "No Editor: label objects."] = False,
    show: Annotated[list[str] | None, "No Editor: objects to switch on."] = None,
    hide: Annotated[list[str] | None, "No Editor: objects to leave out."] = None,
) -> Capture:
    """See the game, a scene or an asset as a PNG. With no Editor, it is drawn from the files.

    Notes:
        In an Editor, `game` is the Game view at its own size, and takes `camera` and a `source` of
        `camera` or, from Pipeline 0.5, `screen`. With `size` or only one side it keeps the view's
        shape, and the reply says how a pixel becomes a point for `pointer`. With both `width` and
        `height`, the view takes that size for the capture, so that its UI is laid out for it. If it
        cannot be resized, the reply says so.

        `scene` is the Scene view at 1280 by 720, and `asset` is a preview or an icon of 256 pixels.
        `editor` is the main window without floating windows, up to 1600 pixels. Drawing it has
        crashed Editors, so it and the Scene view's `screen` source (Pipeline 0.10) are refused
        while a scene has unsaved changes. A PNG in the result of any other command is saved as a
        capture is.

        From the files, `game` is the main camera's view with the canvases, at 1280 by 720. A named
        `camera` has no overlay canvases, as in Unity. `scene` shows the whole scene or one `target`
        without perspective, and `asset` shows a prefab, a texture or a sprite at 512 by 512. A side
        can have 4096 pixels. The usual angle is the front for a scene of mostly sprites, and
        otherwise oblique. A `source` or `--launch` asks for Unity's own picture, which refuses the
        arguments that only the files have.

        - Sprites and tiles are drawn by sorting layer, order, sorting group and distance, or along
          the project's custom axis. Tilemaps may be rectangular, hexagonal or isometric.
        - A primitive has the colour of its first material, and a mesh that is saved as text is
          drawn as its box. A model shows as its colliders in grey-blue, or else as an orange
          marker. Particles, lines, terrain, lights, shaders, textures on meshes, sprite masks and
          further cameras are listed under `leftOut`.
        - UI has images of every type, masks, canvas groups, shadows, outlines, and legacy and
          TextMeshPro text. Rich text follows `b`, `i`, `u`, `s`, `color`, `alpha`, `size`, `align`,
          `br`, `nobr`, `noparse`, `sub`, `sup` and the tags for letter case. Right-to-left and
          joined scripts are not shaped.
        - Plain shapes stand in for Unity's built-in sprites, a font with Arial's widths for its
          built-in font, and a faint box for an image that cannot be read. A blank white image under
          bright text is greyed, or the text is outlined.
        - PNG, JPEG, PSD, TIFF, TGA, BMP, GIF and DDS are read, up to as many pixels as 8192 by
          8192. A font file may have 64 MiB.
    """
    usual = "scene" if target or angle else "game"
    request = CaptureRequest(
        view=view or ("asset" if asset else usual),
        asset=asset,
        width=width,
        height=height,
        size=size,
        camera=camera,
        source=source,
        target=target,
        angle=angle,
        names=names,
        show=show or [],
        hide=hide or [],
        output=_output_file(ctx, output, overwrite) if output else None,
    )
    request.check()
    if not (ctx.live or ctx.can_launch() or source or request.view == "editor"):
        load_numpy()
        from scenewright.operations.capture.saved import capture_saved

        return capture_saved(ctx, request)
    if given := request.only_for_files:
        raise bad_argument(
            f"'{given[0]}' is for a picture from the files, and this one would be Unity's own.",
            option_fix(
                "Leave it out, or draw the saved files with --offline and no `source`.",
                for_a_call="Leave it out. Only with no Editor and no `source` are the files drawn.",
            ),
        )
    ctx.editor("capture")
    return capture_live(ctx, request)


def _output_file(ctx: Context, output: str, overwrite: bool) -> Path:
    path = ctx.target.output_path(output)
    if path.suffix.lower() != ".png":
        raise bad_argument(f"{output!r} is no name for a PNG.", "End it in .png.")
    require_replaceable(path, overwrite=overwrite)
    return path
