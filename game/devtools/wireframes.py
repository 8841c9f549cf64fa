"""Debug overlays for a battle: the grid, hitboxes and homing locks. Each group of outlines is one instanced draw."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from game.core.deterministic_math import DT
from game.state.battle_state import BattleState
from game.state.bullets import CANCELLED_TICK, BulletPool
from game.state.units import LifecycleState, Side
from game.ui.widgets import theme
from gpu.color import Color, pack_color, scale_alpha
from gpu.draw_list import RenderLayer, RenderScene

WIREFRAME_DTYPE = np.dtype([*((name, "f4") for name in ("x", "y", "end_x", "end_y", "radius")), ("color", "u4")])
"""An instance for the program `wireframe`."""


def draw_wireframes(
    scene: RenderScene,
    color: Color,
    x: ArrayLike,
    y: ArrayLike,
    *,
    end: tuple[Any, Any] | None = None,
    radius: ArrayLike = 0,
) -> None:
    """Draw circles or, with `end`, capsules (lines if `radius` is 0). The array arguments are broadcast together."""
    values: tuple[Any, ...] = (x, y, *(end or (x, y)), radius, pack_color(color))
    instances = np.empty(np.broadcast(*values).size, WIREFRAME_DTYPE)
    for name, column in zip(WIREFRAME_DTYPE.names or (), values):
        instances[name] = column
    if len(instances):
        scene[RenderLayer.HOSTILE_BULLETS].draw_instances("wireframe", instances)


def draw_grid(scene: RenderScene, state: BattleState, alpha: float) -> None:
    """Draw the enemy grid. Each occupied cell has a circle whose area grows with its entry count."""
    grid = state.enemy_grid
    layout = grid.layout
    if not layout.member_count:
        return
    cell_size = 1 / layout.cells_per_pixel
    column_count, row_count = layout.column_count, layout.row_count
    xs = layout.left + np.arange(column_count + 1) * cell_size
    ys = layout.top + np.arange(row_count + 1) * cell_size
    draw_wireframes(scene, scale_alpha(theme.FOCUS, 0.25), xs, ys[0], end=(xs, ys[-1]))
    draw_wireframes(scene, scale_alpha(theme.FOCUS, 0.25), xs[0], ys, end=(xs[-1], ys))
    entry_counts = np.diff(grid.cell_starts[: column_count * row_count + 1])
    (occupied_cells,) = entry_counts.nonzero()
    radius = np.minimum(np.sqrt(entry_counts[occupied_cells]) * cell_size / 14, cell_size / 2)
    center_x = xs[occupied_cells % column_count] + cell_size / 2
    center_y = ys[occupied_cells // column_count] + cell_size / 2
    draw_wireframes(scene, theme.FOCUS, center_x, center_y, radius=radius)


def draw_hitboxes(scene: RenderScene, state: BattleState, alpha: float) -> None:
    """Draw the hitboxes of units and bullets. A bullet's is the capsule that it swept in the last tick."""
    units = state.units.get_live_records()
    for side, bullets in zip(Side, state.bullet_pools):
        color = theme.POSITIVE if side is Side.FRIENDLY else theme.WARNING
        side_units = units[(units["lifecycle"] == LifecycleState.ACTIVE) & (units["side"] == side)]
        draw_wireframes(scene, color, *interpolate_unit_positions(side_units, alpha), radius=side_units["radius"])
        (live_indices,) = (bullets.end_tick[: bullets.header.count] != CANCELLED_TICK).nonzero()
        sweep_start = _interpolate_bullet_positions(bullets, live_indices, alpha - 1)
        sweep_end = _interpolate_bullet_positions(bullets, live_indices, alpha)
        draw_wireframes(scene, color, *sweep_end, end=sweep_start, radius=bullets.radius[live_indices])


def draw_homing_locks(scene: RenderScene, state: BattleState, alpha: float) -> None:
    for side, bullets in zip(Side, state.bullet_pools):
        (locked_indices,) = (bullets.kinematics.target_slot[: bullets.header.count] >= 0).nonzero()
        targets = state.units.records[bullets.kinematics.target_slot[locked_indices]]
        color = theme.CARD_TYPE_COLORS[2] if side is Side.FRIENDLY else theme.WARNING
        opacity = max(0.1, min(0.8, 80 / (len(locked_indices) + 1)))
        x, y = _interpolate_bullet_positions(bullets, locked_indices, alpha)
        draw_wireframes(scene, scale_alpha(color, opacity), x, y, end=interpolate_unit_positions(targets, alpha))


def interpolate_unit_positions(units: Any, alpha: float) -> tuple[Any, Any]:
    """Return the x and y arrays of `units`, interpolated by `alpha` from the previous tick to the latest one."""
    x, y = (units[f"previous_{axis}"] + (units[axis] - units[f"previous_{axis}"]) * alpha for axis in "xy")
    return x, y


def _interpolate_bullet_positions(bullets: BulletPool, indices: Any, alpha: float) -> tuple[Any, Any]:
    kinematics = bullets.kinematics
    rewind_distance = kinematics.speed[indices] * (DT * (1 - alpha))
    x = kinematics.x[indices] - kinematics.dx[indices] * rewind_distance
    y = kinematics.y[indices] - kinematics.dy[indices] * rewind_distance
    return x, y
