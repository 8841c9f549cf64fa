"""Initialises new bullets."""

import math

from game.content.enums import Motion, TriggerEvent
from game.content.motions import has_controller
from game.core.deterministic_math import DT, NEVER, compute_angle, rotate_vector, to_ticks
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX
from game.state.bullets import BulletPool, set_steering
from game.state.clock import Clock
from game.state.stat_blocks import StatBlock

MIN_LOB_SECONDS = 0.45
LOB_REFERENCE_DISTANCE = 400.0
"""The distance at which a lob flies at its `speed` stat. Flight time grows with the square root of the distance."""
LOB_HEIGHT_RATIO = 0.4
"""Arc height as a fraction of the distance."""


@kernel_function
def spawn_bullet(
    bullets: BulletPool,
    clock: Clock,
    block_index: int,
    block: StatBlock,
    tick: int,
    x: float,
    y: float,
    dx: float,
    dy: float,
) -> int:
    """Append a straight bullet whose first tick is `tick`, and return its index. The pool must not be full."""
    index = bullets.header.count
    kinematics = bullets.kinematics
    bullets.header.count += 1
    kinematics.x[index], kinematics.y[index] = x, y
    kinematics.dx[index], kinematics.dy[index] = dx, dy
    kinematics.speed[index] = block.speed
    kinematics.accel[index] = block.accel
    set_steering(bullets, index, INVALID_INDEX, block.spin)
    bullets.radius[index] = block.radius
    bullets.block_index[index] = block_index
    bullets.end_tick[index] = tick + max(to_ticks(block.life), 1) - 1
    bullets.header.has_growing_bullets |= block.growth != 0
    needs_controller = block.homing > 0 or has_controller(int(block.motion)) or block.ricochet > 0
    bullets.wake_tick[index] = tick if needs_controller or block.trigger_mask & 1 << TriggerEvent.TIMER else NEVER

    bullet = bullets.records[index]
    bullet.serial = clock.next_serial
    clock.next_serial += 1
    bullet.spawn_tick = tick
    bullet.next_search_tick = tick if block.homing > 0 else NEVER
    bullet.ignored_handle = bullet.history_index = bullet.anchor_handle = bullet.mover_index = INVALID_INDEX
    bullet.anchor_x, bullet.anchor_y = x, y
    bullet.phase = 0
    bullet.multiplier = 1
    bullet.history_length = 0
    bullet.motion = Motion.STRAIGHT
    bullet.style = 0
    bullet.is_shard = False
    bullet.remaining_pierces = int(block.pierce)
    bullet.remaining_bounces = int(block.bounce)
    bullet.remaining_ricochets = int(block.ricochet)
    return index


@kernel_function
def initialize_motion(bullets: BulletPool, index: int, block: StatBlock, anchor_handle: int, distance: float) -> None:
    """Set up `block.motion` for a new bullet. `distance` is the range of a lob."""
    bullet = bullets.records[index]
    kinematics = bullets.kinematics
    bullet.motion = int(block.motion)
    bullet.anchor_handle = anchor_handle
    if bullet.motion == Motion.WAVE:
        bullet.phase = 1 if bullet.serial % 2 else -1  # consecutive bullets sway in opposite directions
        kinematics.dx[index], kinematics.dy[index] = rotate_vector(
            kinematics.dx[index], kinematics.dy[index], bullet.phase * block.sway
        )
    elif bullet.motion == Motion.ORBIT:
        bullet.phase = compute_angle(kinematics.dx[index], kinematics.dy[index])
    elif bullet.motion == Motion.LOB:
        flight_seconds = math.sqrt(distance * LOB_REFERENCE_DISTANCE) / max(block.speed, 1.0)
        flight_ticks = to_ticks(min(max(flight_seconds, MIN_LOB_SECONDS), 10.0))
        kinematics.speed[index] = distance / (flight_ticks * DT)
        kinematics.accel[index] = 0
        bullets.end_tick[index] = bullet.spawn_tick + flight_ticks - 1
        bullet.phase = distance * LOB_HEIGHT_RATIO
