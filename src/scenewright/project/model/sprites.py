"""The sprites of a texture, as its import settings cut and place them."""

import warnings
from io import BytesIO
from typing import TYPE_CHECKING, Any, NamedTuple

from scenewright.project.model.graph import SceneFiles
from scenewright.project.model.importers import SINGLE_SPRITE, read_imported
from scenewright.unity.geometry import Vector
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.document import Unreadable, parse_meta

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "JPEG", "PSD", "TIFF", "BMP", "GIF", "DDS", "TGA")
_SHEET = "2"
# By SpriteAlignment: the centre, then row by row from the top left. Any other is a custom pivot.
PIVOTS = [(0.5, 0.5), (0, 1), (0.5, 1), (1, 1), (0, 0.5), (1, 0.5), (0, 0), (0.5, 0), (1, 0)]
"""The pivot of each of Unity's alignments. The next number stands for any other pivot."""


class SpriteShape(NamedTuple):
    """A sprite's measures, in the pixels of its image file."""

    size: Vector
    pivot: Vector = (0.5, 0.5)
    """As a share of the size, from the bottom left."""
    border: Vector = (0, 0, 0, 0)
    """Left, bottom, right and top."""
    pixels_per_unit: float = 100
    corner: Vector = (0, 0)
    """Its bottom left corner, from that of the image."""


class TextureSettings(NamedTuple):
    """What a texture's `.meta` says. A shape with no size stands for the whole image."""

    shapes: dict[int, SpriteShape]
    importer: dict[str, Any]
    """The importer's other values, as they are stored."""


def texture_settings(view: SceneFiles, path: str) -> TextureSettings:
    return view.derive(view.meta_of(path), _read_settings) or TextureSettings({}, {})


def sprite_shape(view: SceneFiles, path: str, sprite_id: int) -> SpriteShape | None:
    """None if the texture has no such sprite, or if its size takes an image that is unreadable."""
    shape = texture_settings(view, path).shapes.get(sprite_id)
    if shape is None or shape.size:
        return shape
    size = image_size(view, path)
    return shape._replace(size=size) if size else None


def image_size(view: SceneFiles, path: str) -> Vector | None:
    return view.derive(path, _read_size)


def open_image(data: bytes) -> "Image | None":
    """An image whose pixels are not decoded yet. None if its format is not one that we read."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            return Image.open(BytesIO(data), formats=_FORMATS)
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


def _read_size(_path: str, data: bytes) -> Vector | None:
    image = open_image(data)
    return image.size if image else None


def _read_settings(path: str, meta: bytes) -> TextureSettings:
    try:
        importer = dict(f.mapping(parse_meta(path, meta).get("TextureImporter")))
    except Unreadable:
        return TextureSettings({}, {})
    sheet = f.mapping(importer.pop("spriteSheet", None))
    density = f.real(importer.get("spritePixelsToUnits")) or 100
    if importer.get("spriteMode") != _SHEET:
        pivot = _pivot(importer.get("alignment"), importer.get("spritePivot"))
        whole = SpriteShape((), pivot, f.numbers(importer.get("spriteBorder"), "xyzw"), density)
        return TextureSettings({SINGLE_SPRITE: whole}, importer)
    ids = {part.name: part.id for part in read_imported(path, meta).sub_assets.values()}
    shapes = {}
    for entry in map(f.mapping, f.items(sheet.get("sprites"))):
        sprite_id = f.integer(entry.get("internalID")) or ids.get(f.text(entry.get("name")), 0)
        shapes[sprite_id] = SpriteShape(
            f.numbers(entry.get("rect"), ("width", "height")),
            _pivot(entry.get("alignment"), entry.get("pivot")),
            f.numbers(entry.get("border"), "xyzw"),
            density,
            f.numbers(entry.get("rect"), "xy"),
        )
    return TextureSettings(shapes, importer)


def _pivot(alignment: Any, custom: Any) -> Vector:
    index = f.integer(alignment)
    return PIVOTS[index] if 0 <= index < len(PIVOTS) else f.numbers(custom, "xy")
