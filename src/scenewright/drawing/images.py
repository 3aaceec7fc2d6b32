"""Loads the sprites and textures that a picture uses, and notes those that it cannot."""

import warnings
from typing import NamedTuple

from PIL import Image

from scenewright.core.errors import Refused
from scenewright.core.unread import Reason, Unread
from scenewright.drawing import stand_ins
from scenewright.drawing.omissions import Omissions
from scenewright.project.model.sprites import (
    SpriteShape,
    open_image,
    sprite_shape,
    texture_settings,
)
from scenewright.project.model.view import ProjectView
from scenewright.project.store.workspace import ProjectFiles
from scenewright.unity.file_kinds import FileKind, is_lfs_pointer, kind_of
from scenewright.unity_yaml import fields as f
from scenewright.unity_yaml.fields import FileRef

MOST_PIXELS = 8192 * 8192
_KEPT_PIXELS = 32 << 20
_POINT_FILTER = "0"
_NO_ALPHA = "0"


class Sprite(NamedTuple):
    """A sprite or a whole texture. Its RGBA image is shared, and must not be changed."""

    image: Image.Image
    shape: SpriteShape
    is_smooth: bool = True
    """False for pixel art, whose filter mode is Point."""
    repeats: bool = False


def read_asset(view: ProjectFiles, path: str) -> bytes | Unread:
    """The bytes of an image, a font or a script, or why they cannot be had."""
    try:
        data = view.read(path)
    except Refused as error:
        return Unread.from_error(path, error)
    if data is None:
        return Unread(path, Reason.ABSENT)
    return Unread(path, Reason.LFS_POINTER) if is_lfs_pointer(data) else data


class Images:
    """The images of one picture. `user` is the path of the object that needs one."""

    def __init__(self, view: ProjectView, omissions: Omissions) -> None:
        self._view = view
        self._omissions = omissions
        self._kept: dict[tuple[str, int], Sprite | None] = {}
        self._kept_pixels = 0

    def shape(self, reference: FileRef) -> SpriteShape | None:
        """A sprite's measures, if the files tell them. No pixels are decoded."""
        if shape := stand_ins.shape_of(reference):
            return shape
        path = self._path(reference)
        try:
            return sprite_shape(self._view, path, reference.id) if path else None
        except Refused:
            return None

    def sprite(self, reference: FileRef, user: str) -> Sprite | None:
        """None for a null reference, and for a sprite that is noted as left out."""
        if shape := stand_ins.shape_of(reference):
            self._omissions.add("Plain shapes stand in for Unity's built-in sprites", user)
            return Sprite(stand_ins.image_of(reference), shape)
        key = (reference.guid, reference.id)
        if key in self._kept:
            return self._kept[key]
        texture = self.texture(reference, user)
        if texture is None:
            return None
        shape = self.shape(reference)
        if shape is None:
            self._omissions.add("A sprite is left out, as its texture no longer has it", user)
            return None
        return self._keep(key, texture._replace(image=_cut(texture.image, shape), shape=shape))

    def texture(self, reference: FileRef, user: str) -> Sprite | None:
        """The whole image that a reference leads into. None as for `sprite`."""
        if not reference.id:
            return None
        key = (reference.guid, 0)
        if key in self._kept:
            return self._kept[key]
        path = self._path(reference)
        if path:
            return self._keep(key, self._load(path))
        if self._view.guids.path(reference.guid):
            self._omissions.add("An image is left out, as only Unity can make it", user)
        else:
            self._omissions.add("An image is left out, as it is not in the project's files", user)
        return None

    def _path(self, reference: FileRef) -> str | None:
        path = self._view.guids.path(reference.guid)
        return path if path and kind_of(path) is FileKind.IMAGE else None

    def _keep(self, key: tuple[str, int], sprite: Sprite | None) -> Sprite | None:
        if self._kept_pixels > _KEPT_PIXELS:
            self._kept.clear()
            self._kept_pixels = 0
        self._kept[key] = sprite
        if sprite:
            self._kept_pixels += sprite.image.width * sprite.image.height
        return sprite

    def _load(self, path: str) -> Sprite | None:
        data = read_asset(self._view, path)
        image = data.why if isinstance(data, Unread) else _decode(data)
        if isinstance(image, str):
            self._omissions.add(f"An image is left out, as {image}", path)
            return None
        importer = texture_settings(self._view, path).importer
        if importer.get("alphaUsage") == _NO_ALPHA:
            image.putalpha(255)
        sampling = f.mapping(importer.get("textureSettings"))
        is_smooth = sampling.get("filterMode") != _POINT_FILTER
        repeats = f.integer(sampling.get("wrapU", sampling.get("wrapMode"))) <= 0
        return Sprite(image, SpriteShape(image.size), is_smooth, repeats)


def _decode(data: bytes) -> Image.Image | str:
    """The image in RGBA, or why there is none."""
    image = open_image(data)
    if image is None:
        return "it is damaged, far too large, or of a format that is not read"
    if image.width * image.height > MOST_PIXELS:
        return "it has more pixels than 8192×8192"
    try:
        with warnings.catch_warnings(action="ignore"):
            if image.mode == "I;16":
                image = image.point(lambda level: level / 256)
            return image.convert("RGBA")
    except (OSError, ValueError, SyntaxError, EOFError):
        return "it is cut off, or damaged"


def _cut(texture: Image.Image, shape: SpriteShape) -> Image.Image:
    if tuple(shape.size) == texture.size:
        return texture
    left = min(max(round(shape.corner[0]), 0), texture.width - 1)
    bottom = min(max(texture.height - round(shape.corner[1]), 1), texture.height)
    right = min(left + max(round(shape.size[0]), 1), texture.width)
    top = max(bottom - max(round(shape.size[1]), 1), 0)
    return texture.crop((left, top, right, bottom))
