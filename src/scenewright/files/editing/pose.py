"""The arithmetic of Unity's transforms."""

import math
from itertools import takewhile
from typing import NamedTuple

from scenewright.files import fields as f
from scenewright.files.graph import RECT_TRANSFORM, GameObject

Vector = tuple[float, ...]


class Pose(NamedTuple):
    position: Vector = (0.0, 0.0, 0.0)
    rotation: Vector = (0.0, 0.0, 0.0, 1.0)
    scale: Vector = (1.0, 1.0, 1.0)


def pose_of(node: GameObject) -> Pose | None:
    """None where the files do not tell it: a RectTransform is laid out by the Editor, and a model has its own scale."""
    transform = node.transform
    if transform is None or transform.class_id == RECT_TRANSFORM:
        return None
    keys = (("m_LocalPosition", "xyz"), ("m_LocalRotation", "xyzw"), ("m_LocalScale", "xyz"))
    try:
        return Pose(*(tuple(float(f.lookup(transform.fields, (key, axis))) for axis in axes) for key, axes in keys))
    except (TypeError, ValueError):
        return None


def poses_above(parent: GameObject | None, other: GameObject | None = None) -> list[Pose] | None:
    """The poses from `parent` up to its root, without those that `other` is under too. None if one is unknown."""
    # Inside a model, two objects can be under the same node here and yet on different bones.
    shared = {node for node in other.lineage() if not node.unexpanded} if other else set()
    lineage = list(takewhile(lambda node: node not in shared, parent.lineage())) if parent else []
    poses = [pose for node in lineage if (pose := pose_of(node))]
    inside_model = any(node.unexpanded for node in lineage)
    return poses if len(poses) == len(lineage) and not inside_model else None


def from_euler(degrees: Vector) -> Vector:
    """Unity turns about z, then x, then y."""
    x, y, z = (math.radians(angle) / 2 for angle in degrees)
    about_x, about_y = (math.sin(x), 0, 0, math.cos(x)), (0, math.sin(y), 0, math.cos(y))
    return _tidy(_product(_product(about_y, about_x), (0, 0, math.sin(z), math.cos(z))))


def reparented(pose: Pose, old: list[Pose], new: list[Pose]) -> Pose:
    """The local pose under `new` parents that looks as `pose` does under the `old` ones."""
    rotation = pose.rotation
    for parent in old:
        rotation = _product(parent.rotation, rotation)
    for parent in reversed(new):
        rotation = _product(_inverse(parent.rotation), rotation)
    scale = []
    for axis in range(3):
        edge = _turn(pose.rotation, tuple(pose.scale[axis] * (axis == each) for each in range(3)))
        scale.append(_turn(_inverse(rotation), _carry(edge, old, new, 0))[axis])
    return Pose(_tidy(_carry(pose.position, old, new, 1)), _tidy(rotation), _tidy(tuple(scale)))


def _carry(vector: Vector, old: list[Pose], new: list[Pose], weight: int) -> Vector:
    """Take a point (`weight` 1) or a direction (0) from one chain of parents' space to the other's."""
    for parent in old:
        turned = _turn(parent.rotation, tuple(a * b for a, b in zip(vector, parent.scale, strict=True)))
        vector = tuple(a + b * weight for a, b in zip(turned, parent.position, strict=True))
    for parent in reversed(new):
        moved = tuple(a - b * weight for a, b in zip(vector, parent.position, strict=True))
        vector = tuple(
            a / b if b else 0.0 for a, b in zip(_turn(_inverse(parent.rotation), moved), parent.scale, strict=True)
        )
    return vector


def _product(a: Vector, b: Vector) -> Vector:
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def _inverse(rotation: Vector) -> Vector:
    x, y, z, w = rotation
    size = x * x + y * y + z * z + w * w or 1.0
    return (-x / size, -y / size, -z / size, w / size)


def _turn(rotation: Vector, vector: Vector) -> Vector:
    return _product(_product(rotation, (*vector, 0.0)), _inverse(rotation))[:3]


def _tidy(vector: Vector) -> Vector:
    return tuple(0.0 if abs(part) < 1e-12 else part for part in vector)
