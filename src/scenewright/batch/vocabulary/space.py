"""World positions and rotations, which Pipeline neither reports nor takes: it only knows local ones."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from scenewright.batch.plan import Plan
from scenewright.batch.vocabulary import targets
from scenewright.core.errors import Failed
from scenewright.core.references import Ref

Vector = Sequence[float]
Basis = Sequence[Vector]
"""A rotation, as where it takes right, up and forward."""

UNTURNED: Basis = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
_TINY = 1e-9


def add(a: Vector, b: Vector, times: float = 1) -> Vector:
    return [x + y * times for x, y in zip(a, b, strict=True)]


def rotate(basis: Basis, v: Vector) -> Vector:
    return [_dot(row, v) for row in zip(*basis, strict=True)]


def _unrotate(basis: Basis, v: Vector) -> Vector:
    return [_dot(axis, v) for axis in basis]


def _dot(a: Vector, b: Vector) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def _cross(a: Vector, b: Vector) -> Vector:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def _unit(v: Vector) -> Vector | None:
    return [x / length for x in v] if (length := math.hypot(*v)) > _TINY else None


def looking(direction: Vector, up: Vector) -> Basis:
    if not (forward := _unit(direction)):
        raise Failed("The object is at the very point that it should look at.", fix="Give another point.")
    right = _unit(_cross(up, forward)) or _unit(_cross((0, 1, 0), forward)) or (1, 0, 0)
    return right, _cross(forward, right), forward


def from_euler(degrees: Vector) -> Basis:
    """Unity turns about z, then x, then y."""
    (sx, cx), (sy, cy), (sz, cz) = ((math.sin(angle), math.cos(angle)) for angle in map(math.radians, degrees))
    return (
        (cy * cz + sy * sx * sz, cx * sz, cy * sx * sz - sy * cz),
        (sy * sx * cz - cy * sz, cx * cz, sy * sz + cy * sx * cz),
        (sy * cx, -sx, cy * cx),
    )


def _to_euler(basis: Basis) -> Vector:
    right, up, forward = basis
    level = math.hypot(forward[0], forward[2])
    if level > 1e-6:
        yaw, roll = math.atan2(forward[0], forward[2]), math.atan2(right[1], up[1])
    else:
        yaw, roll = math.atan2(-right[2], right[0]), 0
    return [math.degrees(angle) for angle in (math.atan2(-forward[1], level), yaw, roll)]


def _from_quaternion(value: dict[str, float]) -> Basis:
    axis, w = [value[key] for key in "xyz"], value["w"]
    return [add(add(v, _cross(axis, v), 2 * w), _cross(axis, _cross(axis, v)), 2) for v in UNTURNED]


class _Pose(NamedTuple):
    position: Vector
    rotation: Basis
    scale: Vector


class Placed(NamedTuple):
    """An object's id and its local pose, after those of its ancestors from the root down."""

    id: str
    poses: list[_Pose]

    @property
    def position(self) -> Vector:
        point: Vector = (0, 0, 0)
        for pose in reversed(self.poses):
            point = add(pose.position, rotate(pose.rotation, [x * s for x, s in zip(point, pose.scale, strict=True)]))
        return point

    @property
    def rotation(self) -> Basis:
        basis = UNTURNED
        for pose in reversed(self.poses):
            basis = [rotate(pose.rotation, axis) for axis in basis]
        return basis

    def move(self, plan: Plan, point: Vector) -> Ref:
        for pose in self.poses[:-1]:
            if not all(pose.scale):
                raise Failed("A parent of the object has a scale of zero.", fix="Set a local position instead.")
            turned = _unrotate(pose.rotation, add(point, pose.position, -1))
            point = [x / s for x, s in zip(turned, pose.scale, strict=True)]
        return self._set(plan, "position", point)

    def turn(self, plan: Plan, basis: Basis) -> Ref:
        for pose in self.poses[:-1]:
            basis = [_unrotate(pose.rotation, axis) for axis in basis]
        return self._set(plan, "rotation", _to_euler(basis))

    def _set(self, plan: Plan, channel: str, value: Vector) -> Ref:
        return plan.call("gameobject set_transform", {"target": self.id, channel: [round(x, 5) + 0.0 for x in value]})


def locate(plan: Plan, target: Any, method: str | None = None) -> Placed:
    found = targets.only(plan, target, method)
    wanted = found["instanceId"]
    lineage = [wanted] if found["hierarchyPath"].count("/") == 1 else _lineage(plan, wanted)
    return Placed(wanted, [_pose(plan, each) for each in lineage])


def _lineage(plan: Plan, wanted: str) -> list[str]:
    """By the tree, since a parent's path can fit several objects."""
    for scene in sorted(plan.read("scene list_open"), key=lambda each: not each["isActive"]):
        if not scene["isLoaded"]:
            continue
        tree = plan.read("scene get_hierarchy", {} if scene["isActive"] else {"path": scene["path"]})
        pending = [(root, [root["instanceId"]]) for root in tree["roots"]]
        while pending:
            node, ids = pending.pop()
            if ids[-1] == wanted:
                return ids
            pending += [(child, [*ids, child["instanceId"]]) for child in node["children"]]
    raise Failed(f"The object {wanted} is in no open scene.", fix="Look with `hierarchy`.", code="not_found")


def _pose(plan: Plan, target: str) -> _Pose:
    position, rotation, scale = (
        plan.read("component get_fields", {"target": target, "component": "Transform", "field": field})["value"]
        for field in ("m_LocalPosition", "m_LocalRotation", "m_LocalScale")
    )
    return _Pose([position[axis] for axis in "xyz"], _from_quaternion(rotation), [scale[axis] for axis in "xyz"])
