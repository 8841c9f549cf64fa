"""Time and trigonometry that are bit-identical on every machine, because they use only + - * / and square roots."""

import math

from game.core.kernel_functions import kernel_function

TICKS_PER_SECOND = 60
DT = 1 / TICKS_PER_SECOND
NEVER = 2**31 - 1
"""A tick number that no battle reaches."""


@kernel_function
def to_ticks(seconds: float) -> int:
    """Convert a non-negative duration to the nearest whole number of ticks."""
    return int(seconds * TICKS_PER_SECOND + 0.5)


@kernel_function
def cos_sin(angle: float) -> tuple[float, float]:
    """Return (cos, sin) of `angle` to within 1e-12: a Taylor series at `angle` / 8, then three angle doublings."""
    x = (angle - math.tau * math.floor(angle * (1 / math.tau) + 0.5)) * 0.125
    xx = x * x
    sin = x * (1 + xx * (-1 / 6 + xx * (1 / 120 + xx * (-1 / 5040 + xx * (1 / 362880 - xx * (1 / 39916800))))))
    cos = 1 + xx * (-1 / 2 + xx * (1 / 24 + xx * (-1 / 720 + xx * (1 / 40320 - xx * (1 / 3628800)))))
    for _ in range(3):
        cos, sin = cos * cos - sin * sin, 2 * cos * sin
    return cos, sin


@kernel_function
def compute_angle(x: float, y: float) -> float:
    """Return atan2(y, x) to within 1e-12: four angle halvings, then a Taylor series."""
    length = math.sqrt(x * x + y * y)
    if length == 0:
        return 0.0
    t = y / (length + abs(x))
    for _ in range(3):
        t = t / (1 + math.sqrt(1 + t * t))
    tt = t * t
    angle = 16 * t * (1 + tt * (-1 / 3 + tt * (1 / 5 + tt * (-1 / 7 + tt * (1 / 9 - tt * (1 / 11))))))
    if x >= 0:
        return angle
    return math.pi - angle if y >= 0 else -math.pi - angle


@kernel_function
def rotate_vector(x: float, y: float, angle: float) -> tuple[float, float]:
    cos, sin = cos_sin(angle)
    return x * cos - y * sin, x * sin + y * cos


@kernel_function
def normalize_vector(x: float, y: float) -> tuple[float, float, float]:
    """Return the unit vector along (`x`, `y`) and the original length. A zero vector gives (1, 0, 0)."""
    length = math.sqrt(x * x + y * y)
    if length == 0:
        return 1.0, 0.0, 0.0
    return x / length, y / length, length
