"""Single-precision numbers, quaternions [x, y, z, w] and poses (position, rotation, scale)."""

import math
import struct

IDENTITY = [0.0, 0.0, 0.0, 1.0]
ORIGIN = ([0.0, 0.0, 0.0], IDENTITY, [1.0, 1.0, 1.0])


def single(value):
    """The number as .NET prints it after storing it in a float."""
    value = float(value)
    if not math.isfinite(value) or (value.is_integer() and abs(value) < 2**24):
        return value
    packed = struct.pack("f", value)
    short = float(f"{value:.7g}")
    return (
        short
        if struct.pack("f", short) == packed
        else float(f"{struct.unpack('f', packed)[0]:.9g}")
    )


def multiply(first, second):
    (x, y, z, w), (a, b, c, d) = first, second
    return [
        w * a + x * d + y * c - z * b,
        w * b + y * d + z * a - x * c,
        w * c + z * d + x * b - y * a,
        w * d - x * a - y * b - z * c,
    ]


def inverse(rotation):
    x, y, z, w = rotation
    return [-x, -y, -z, w]


def rotate(rotation, vector):
    return multiply(multiply(rotation, [*vector, 0.0]), inverse(rotation))[:3]


def from_euler(degrees):
    """Unity turns about z, then x, then y."""
    rotation = IDENTITY
    for axis in (1, 0, 2):
        half = math.radians(degrees[axis]) / 2
        turn = [math.sin(half) if index == axis else 0.0 for index in range(3)]
        rotation = multiply(rotation, [*turn, math.cos(half)])
    return [single(part) for part in rotation]


def to_euler(rotation):
    if rotation == IDENTITY:
        return [0.0, 0.0, 0.0]
    x, y, z, w = rotation
    sine = 2 * (w * x - y * z)
    if abs(sine) > 0.999999:
        angles = (math.copysign(math.pi / 2, sine), 2 * math.atan2(y, w), 0.0)
    else:
        yaw = math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y))
        angles = (math.asin(sine), yaw, math.atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z)))
    return [round(math.degrees(angle), 3) % 360 for angle in angles]


def compose(parent, local):
    offset = rotate(parent[1], [a * b for a, b in zip(local[0], parent[2], strict=True)])
    position = [a + b for a, b in zip(parent[0], offset, strict=True)]
    return (
        position,
        multiply(parent[1], local[1]),
        [a * b for a, b in zip(parent[2], local[2], strict=True)],
    )


def relative(parent, pose):
    def unscale(vector):
        return [a / b if b else 0.0 for a, b in zip(vector, parent[2], strict=True)]

    offset = rotate(inverse(parent[1]), [a - b for a, b in zip(pose[0], parent[0], strict=True)])
    parts = (unscale(offset), multiply(inverse(parent[1]), pose[1]), unscale(pose[2]))
    return [[single(round(number, 7) + 0.0) for number in part] for part in parts]
