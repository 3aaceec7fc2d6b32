"""capture commands, which give real PNGs."""

import binascii
import os
import struct
import zlib

from ..assets import write_file
from ..basics import Missing, Thrown
from ..catalog import command

SIZE = "width:int=1280 height:int=720"
OUTPUT = "output-path/save_path include-inline-image:bool max-resolution:int=0"
WINDOWS = ("Game", "Scene", "Inspector", "Hierarchy", "Project", "Console")
NO_GPU = "No graphics device is available."


def png(width, height, *, noisy=False):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    rows = (
        os.urandom(width * 3) if noisy else bytes((40, 90, row * 255 // height)) * width
        for row in range(height)
    )
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows), 0 if noisy else 1)
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    )


def has_gpu(editor):
    return editor.options.gpu and not editor.options.batch_mode


def _save(editor, path, image):
    if editor.version.before("0.10"):
        return editor.assets.write(editor.assets.confine(path), image).path
    write_file(editor.assets.file(path), image)
    return editor.assets.file(path)


def _capture(editor, source, width, height, output_path, include_inline_image, max_resolution):
    if not has_gpu(editor):
        raise Thrown(NO_GPU)
    width, height = (min(max(side, 1), 4096) for side in (width, height))
    shrink = min(1, max_resolution / max(width, height)) if max_resolution > 0 else 1
    inline = (max(1, round(width * shrink)), max(1, round(height * shrink)))
    if not output_path:
        width, height = inline
    noisy = editor.options.noisy_captures
    image = png(width, height, noisy=noisy)
    result = {
        "width": width,
        "height": height,
        "encoding": "png",
        "bytes": len(image),
        "source": source,
    }
    result["savedPath"] = _save(editor, output_path, image) if output_path else None
    if include_inline_image or not output_path:
        if inline != (width, height):
            image = png(*inline, noisy=noisy)
            result.update(inlineWidth=inline[0], inlineHeight=inline[1])
        result["base64"] = binascii.b2a_base64(image, newline=False).decode()
    return result


@command(
    "capture game_view",
    "capture_game_view",
    "destructive",
    f"{SIZE} camera {OUTPUT} source@>=0.5 overlay@>=0.10",
)
def game_view(editor, camera, source=None, overlay=None, **arguments):
    """Take a picture of the Game view."""
    cameras = (
        item
        for item in editor.world.walk()
        if any(part.type == "Camera" for part in item.components)
    )
    if camera and not any(camera in (item.name, item.path) for item in cameras):
        raise Missing(f"There is no camera named '{camera}'.")
    default = "screen" if editor.version.since("0.8") and not camera else "camera"
    return _capture(editor, source or default, **arguments)


@command(
    "capture scene_view", "capture_scene_view", "destructive", f"{SIZE} {OUTPUT} source@>=0.10"
)
def scene_view(editor, source=None, **arguments):
    """Take a picture of the Scene view."""
    return _capture(editor, source or "camera", **arguments)


@command("capture editor_window", None, "destructive", f"window! {OUTPUT}", versions=">=0.10")
def editor_window(editor, window, **arguments):
    """Take a picture of one of the Editor's windows."""
    if not any(name.lower() in window.lower() for name in WINDOWS):
        raise Missing(f"There is no open window named '{window}'.")
    return _capture(editor, window, 800, 600, **arguments)


@command(
    "capture screenshot",
    "screenshot",
    "destructive",
    "view=game output-path/output= width:int=0 height:int=0",
    versions="<1.0",
)
def screenshot(editor, view, output_path, width, height):
    """Save a picture of the Game or Scene view to a file."""
    if view not in ("game", "scene") or not has_gpu(editor):
        return {
            "success": False,
            "message": f"Unknown view '{view}'." if has_gpu(editor) else NO_GPU,
        }
    path = editor.assets.file(
        output_path or f"Temp/pipeline-screenshots/{view}_{os.urandom(4).hex()}.png"
    )
    width, height = width or 1920, height or 1080
    write_file(path, png(width, height, noisy=editor.options.noisy_captures))
    return {
        "success": True,
        "path": path,
        "view": view,
        "width": width,
        "height": height,
        "message": "Saved.",
    }
