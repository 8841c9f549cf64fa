"""Steers, accelerates and moves bullets on the CPU.

Results must be bit-identical to shaders/integrate_bullets.comp. Both use only single-precision + - * in the same
order, and flush tiny values to zero explicitly, because a GPU may flush denormals.
"""

import numpy as np

from game.core.deterministic_math import DT
from game.core.kernel_functions import kernel_function
from game.core.records import f32, to_f32
from game.jit.decorators import kernel
from game.state.bullets import BATCH_SIZE, BulletBatch, BulletKinematics, BulletPool

TIMESTEP = to_f32(DT)
FLUSH_THRESHOLD = to_f32(1e-12)
ZERO, HALF, ONE, THREE_HALVES = to_f32(0), to_f32(0.5), to_f32(1), to_f32(1.5)
INVERSE_SQRT_MAGIC = 0x5F3759DF
"""Subtracting half of a float's bits from this estimates its inverse square root to within 3.5%."""
INVERSE_SQRT_ITERATIONS = 3


@kernel
def step_bullets(bullets: BulletPool, count: int) -> None:
    """Advance the first `count` bullets by one tick."""
    kinematics = bullets.kinematics
    target_positions = bullets.target_positions
    batch = bullets.batch
    for batch_start in range(0, count, BATCH_SIZE):
        batch_size = min(BATCH_SIZE, count - batch_start)
        for batch_index in range(batch_size):
            target = target_positions[kinematics.target_slot[batch_start + batch_index] + 1]
            batch.x[batch_index], batch.y[batch_index] = target.x, target.y
        _compute_target_directions(kinematics, batch, batch_start, batch_size)
        _rotate_headings(kinematics, batch, batch_start, batch_size)
        _integrate_positions(kinematics, batch_start, batch_size)


# These loops are branch-free so that they vectorise, and short so that the CPU overlaps their iterations.
@kernel_function
def _compute_target_directions(
    kinematics: BulletKinematics, batch: BulletBatch, batch_start: int, batch_size: int
) -> None:
    """Replace each target position in `batch` with its direction, and store the squared distance in `batch.radius`."""
    for batch_index in range(batch_size):
        index = batch_start + batch_index
        offset_x = _flush_to_zero(batch.x[batch_index] - kinematics.x[index])
        offset_y = _flush_to_zero(batch.y[batch_index] - kinematics.y[index])
        distance_squared = offset_x * offset_x + offset_y * offset_y
        inverse_distance = _compute_inverse_sqrt(ONE if distance_squared < FLUSH_THRESHOLD else distance_squared)
        batch.x[batch_index], batch.y[batch_index] = offset_x * inverse_distance, offset_y * inverse_distance
        batch.radius[batch_index] = distance_squared


@kernel_function
def _rotate_headings(kinematics: BulletKinematics, batch: BulletBatch, batch_start: int, batch_size: int) -> None:
    """Rotate each heading by its turn angle. A homing bullet turns toward its target, without overshooting it."""
    for batch_index in range(batch_size):
        index = batch_start + batch_index
        dx, dy = kinematics.dx[index], kinematics.dy[index]
        cos, sin = kinematics.turn_cos[index], kinematics.turn_sin[index]
        is_homing = kinematics.target_slot[index] >= 0
        is_at_target = batch.radius[batch_index] < FLUSH_THRESHOLD
        target_dx, target_dy = batch.x[batch_index], batch.y[batch_index]
        target_dx, target_dy = (dx if is_at_target else target_dx), (dy if is_at_target else target_dy)
        sin = -sin if is_homing & (dx * target_dy - dy * target_dx < -FLUSH_THRESHOLD) else sin
        should_snap = is_homing & (is_at_target | (dx * target_dx + dy * target_dy >= cos))
        dx, dy = (
            (target_dx if should_snap else dx * cos - dy * sin),
            (target_dy if should_snap else dx * sin + dy * cos),
        )
        correction = THREE_HALVES - HALF * (dx * dx + dy * dy)  # renormalise, so that rounding errors do not accumulate
        kinematics.dx[index], kinematics.dy[index] = _flush_to_zero(dx * correction), _flush_to_zero(dy * correction)


@kernel_function
def _integrate_positions(kinematics: BulletKinematics, batch_start: int, batch_size: int) -> None:
    for index in range(batch_start, batch_start + batch_size):
        speed = kinematics.speed[index] + kinematics.accel[index] * TIMESTEP
        kinematics.speed[index] = speed = speed if speed > FLUSH_THRESHOLD else ZERO
        kinematics.x[index] = _flush_to_zero(kinematics.x[index] + kinematics.dx[index] * (speed * TIMESTEP))
        kinematics.y[index] = _flush_to_zero(kinematics.y[index] + kinematics.dy[index] * (speed * TIMESTEP))


@kernel_function
def _flush_to_zero(value: f32) -> f32:
    return value if abs(value) > FLUSH_THRESHOLD else ZERO


@kernel_function
def _compute_inverse_sqrt(value: f32) -> f32:
    """Approximate 1 / sqrt(`value`) with a bit-level initial guess and Newton iterations."""
    estimate = np.int32(INVERSE_SQRT_MAGIC - (np.float32(value).view(np.int32) >> 1)).view(np.float32)
    for _ in range(INVERSE_SQRT_ITERATIONS):
        estimate = estimate * (THREE_HALVES - HALF * value * estimate * estimate)
    return estimate  # type: ignore[return-value]
