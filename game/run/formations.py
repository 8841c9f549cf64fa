"""Spawn offsets from the player for each formation."""

import math
from functools import cache

import numpy as np

from game.content.waves import Formation
from game.core.deterministic_math import cos_sin
from game.core.records import Doubles
from game.core.rng import RandomStream, hash_uniform

VERTICAL_SCALE = 0.68
"""The ratio of vertical to horizontal spawn distance."""
_DIRECTION_COUNT = 2048
_GOLDEN_ANGLE_TURNS = 0.3819660112501051
_CLUSTER_SPACING = 1.35
_LINE_SPACING = 2.5
"""Both spacings are multiples of a member's radius."""
_MAX_LINE_LENGTH = 1300.0


def sample_uniform_array(stream: RandomStream, *shape: int) -> Doubles:
    """Return an array of uniform values in [0, 1). Consumes one draw from `stream`, whatever the `shape`."""
    indices = np.arange(math.prod(shape), dtype=np.int64).reshape(shape)
    return np.asarray(hash_uniform(stream.next_int(2**32), indices))  # type: ignore[arg-type]


def compute_formation_offsets(
    formation: Formation, group_count: int, member_count: int, distance: float, radius: float, stream: RandomStream
) -> Doubles:
    """Return offsets of shape (`group_count`, `member_count`, 2). Each group gets its own random direction."""
    group_turns = sample_uniform_array(stream, group_count, 1)
    member_indices = np.arange(member_count)
    match formation:
        case Formation.SCATTER:
            distance_scale = 0.85 + 0.3 * sample_uniform_array(stream, group_count, member_count, 1)
            member_turns = sample_uniform_array(stream, group_count, member_count)
            return _compute_ellipse_offsets(member_turns, distance) * distance_scale
        case Formation.RING:
            return _compute_ellipse_offsets(group_turns + member_indices / member_count, distance)
        case Formation.CLUSTER:
            return _compute_ellipse_offsets(group_turns, distance) + _compute_cluster_offsets(member_count, radius)
        case Formation.PINCER:
            centers = _compute_ellipse_offsets(group_turns + member_indices % 2 / 2, distance)
            return centers + _compute_cluster_offsets(member_count, radius)[member_indices // 2]
        case Formation.LINE:
            spacing = radius * _LINE_SPACING
            column_count = min(member_count, max(int(_MAX_LINE_LENGTH / spacing), 1))
            column_offsets = member_indices % column_count - (column_count - 1) / 2
            row_indices = member_indices // column_count
            offsets = (
                _look_up_directions(group_turns + 0.25) * column_offsets[:, None]
                + _look_up_directions(group_turns) * row_indices[:, None]
            )
            return _compute_ellipse_offsets(group_turns, distance) + offsets * spacing


def _compute_ellipse_offsets(turns: Doubles, distance: float) -> Doubles:
    return _look_up_directions(turns) * np.array([distance, distance * VERTICAL_SCALE])


def _compute_cluster_offsets(count: int, radius: float) -> Doubles:
    """Return `count` offsets on a golden-angle spiral, which packs a disc evenly."""
    member_indices = np.arange(count, dtype=np.float64)
    distances = np.sqrt(member_indices) * radius * _CLUSTER_SPACING
    return _look_up_directions(member_indices * _GOLDEN_ANGLE_TURNS) * distances[:, None]


def _look_up_directions(turns: Doubles) -> Doubles:
    return _get_direction_table()[(turns * _DIRECTION_COUNT).astype(np.int64) % _DIRECTION_COUNT]


@cache
def _get_direction_table() -> Doubles:
    """Return evenly spaced unit vectors. Uses `cos_sin` because numpy's trigonometry differs between machines."""
    return np.array([cos_sin(math.tau * index / _DIRECTION_COUNT) for index in range(_DIRECTION_COUNT)])
