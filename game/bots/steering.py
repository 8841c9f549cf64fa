"""Context steering: scores each movement direction by threat and by interest, and picks the best."""

import math
from typing import NamedTuple

import numpy as np

from game.content.enums import Rank
from game.content.motions import is_ballistic
from game.core.deterministic_math import DT, cos_sin, normalize_vector
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Doubles, Longs, Table
from game.jit.decorators import kernel
from game.sim.battle import Battle
from game.sim.zones import is_overlapping_circle
from game.state.bullets import BulletPool
from game.state.clock import Clock
from game.state.pickups import Pickup, PickupKind
from game.state.player import MAX_STICK_DEFLECTION
from game.state.pools import Pool
from game.state.stat_blocks import StatBlock
from game.state.units import PLAYER_SLOT, LifecycleState, Side, Unit, UnitPool
from game.state.zones import Zone

_UNIT_VECTORS = (cos_sin(math.tau * index / 16) for index in range(16))
STICK_DIRECTIONS: Longs = np.array(
    [(0, 0), *((round(MAX_STICK_DEFLECTION * x), round(MAX_STICK_DEFLECTION * y)) for x, y in _UNIT_VECTORS)], np.int64
)
"""The candidate stick positions: neutral, then 16 directions at full deflection."""

LOOKAHEAD_SECONDS = 0.5
PERCEPTION_RANGE = 420.0
BULLET_MARGIN, UNIT_MARGIN = 14.0, 45.0
SLAM_RADIUS, LOB_LANDING_RADIUS = 80.0, 70.0
WALL_MARGIN = 300.0
MIN_TARGET_DISTANCE, MAX_TARGET_DISTANCE = 170.0, 300.0
"""The range of distances that the bot tries to keep from its target."""


class SteeringDecision(NamedTuple):
    move: tuple[int, int]
    aim: tuple[int, int]
    """The offset to a boss, or (0, 0) if there is none or an enemy is too close."""
    threat: float
    """The threat score of the chosen direction: about 1 per imminent hit."""


def compute_steering(battle: Battle) -> SteeringDecision:
    state = battle.state
    threats = np.zeros(len(STICK_DIRECTIONS))
    interests = np.zeros(len(STICK_DIRECTIONS))
    velocities = STICK_DIRECTIONS.astype(np.float64) * (state.player.speed / MAX_STICK_DEFLECTION)
    stat_blocks = state.stat_blocks.records
    _score_bullets_and_zones(
        threats, velocities, state.units.records, state.hostile_bullets, state.zones, stat_blocks, state.clock
    )
    aim_x, aim_y = _score_threats_and_interests(threats, interests, velocities, state.units, state.pickups, state.clock)
    best_index = int((threats - interests).argmin())
    move_x, move_y = STICK_DIRECTIONS[best_index].tolist()
    return SteeringDecision((move_x, move_y), (int(aim_x), int(aim_y)), float(threats[best_index]))


@kernel_function
def _add_circle_threat(
    threats: Doubles, velocities: Doubles, x: float, y: float, vx: float, vy: float, radius: float, margin: float
) -> None:
    """Add the threat of a moving circle at offset (`x`, `y`) from the player. Closer and earlier passes score more."""
    for direction_index in range(len(velocities)):
        dx, dy = vx - velocities[direction_index, 0], vy - velocities[direction_index, 1]
        seconds = min(max(-(x * dx + y * dy) / (dx * dx + dy * dy + 1), 0.05), LOOKAHEAD_SECONDS)
        clearance = math.sqrt((x + dx * seconds) ** 2 + (y + dy * seconds) ** 2) - radius
        if clearance < margin:
            penetration = 1 - clearance / margin if clearance > 0 else 2 - clearance / radius
            threats[direction_index] += penetration * penetration * 0.04 / (0.1 + seconds)


@kernel
def _score_bullets_and_zones(
    threats: Doubles,
    velocities: Doubles,
    units: Table[Unit],
    bullets: BulletPool,
    zones: Pool[Zone],
    stat_blocks: Table[StatBlock],
    clock: Clock,
) -> None:
    player_unit = units[PLAYER_SLOT]
    kinematics = bullets.kinematics
    for index in range(bullets.header.count):
        x, y = kinematics.x[index] - player_unit.x, kinematics.y[index] - player_unit.y
        radius = bullets.radius[index] + player_unit.radius
        vx, vy = kinematics.dx[index] * kinematics.speed[index], kinematics.dy[index] * kinematics.speed[index]
        if is_ballistic(bullets.records[index].motion):
            remaining_seconds = (bullets.end_tick[index] - clock.tick) * DT
            landing_x, landing_y = x + vx * remaining_seconds, y + vy * remaining_seconds
            _add_circle_threat(threats, velocities, landing_x, landing_y, 0.0, 0.0, LOB_LANDING_RADIUS, BULLET_MARGIN)
        elif abs(x) < PERCEPTION_RANGE and abs(y) < PERCEPTION_RANGE:
            _add_circle_threat(threats, velocities, x, y, vx, vy, radius, BULLET_MARGIN)
    for index in range(zones.header.count):
        zone = zones.records[index]
        stat_block = stat_blocks[zone.block_index]
        if stat_block.side == Side.HOSTILE and not stat_block.targets_allies and clock.tick < zone.end_tick:
            for direction_index in range(len(velocities)):
                for seconds in (0.15, 0.35, 0.6):
                    x = player_unit.x + velocities[direction_index, 0] * seconds
                    y = player_unit.y + velocities[direction_index, 1] * seconds
                    if is_overlapping_circle(zone, x, y, player_unit.radius + BULLET_MARGIN):
                        threats[direction_index] += 0.35


@kernel
def _score_threats_and_interests(
    threats: Doubles, interests: Doubles, velocities: Doubles, units: UnitPool, pickups: Pool[Pickup], clock: Clock
) -> tuple[float, float]:
    """Add unit threats to `threats` and fill `interests`. Returns the offset to a boss to aim at, or (0, 0)."""
    player_unit = units.records[PLAYER_SLOT]
    nearest_slot = INVALID_INDEX
    nearest_distance = 1e9
    boss_slot = INVALID_INDEX
    for slot in range(PLAYER_SLOT + 1, units.header.count):
        unit = units.records[slot]
        is_present = unit.lifecycle == LifecycleState.ACTIVE or unit.lifecycle == LifecycleState.SPAWNING
        if unit.side == Side.HOSTILE and is_present:
            x, y = unit.x - player_unit.x, unit.y - player_unit.y
            distance = math.sqrt(x * x + y * y) - unit.radius
            if distance < PERCEPTION_RANGE:
                margin = UNIT_MARGIN + (SLAM_RADIUS if unit.skill_index != INVALID_INDEX else 0.0)
                contact_radius = unit.radius + player_unit.radius
                _add_circle_threat(threats, velocities, x, y, unit.vx, unit.vy, contact_radius, margin)
            if distance < nearest_distance:
                nearest_slot = slot
                nearest_distance = distance
            boss_slot = slot if unit.rank == Rank.BOSS else boss_slot

    desired_x, desired_y = _compute_pickup_attraction(pickups, player_unit)
    target = units.records[max(nearest_slot, PLAYER_SLOT) if boss_slot == INVALID_INDEX else boss_slot]
    x, y = target.x - player_unit.x, target.y - player_unit.y
    if nearest_slot != INVALID_INDEX:
        dx, dy, distance = normalize_vector(x, y)
        gap = distance - target.radius
        approach_weight = 1.0 if gap > MAX_TARGET_DISTANCE else -1.0 if gap < MIN_TARGET_DISTANCE else 0.0
        approach_weight *= 1.0 if boss_slot == INVALID_INDEX else 2.0
        # The perpendicular term makes the bot circle its target.
        desired_x = desired_x + dx * approach_weight - dy * 0.3
        desired_y = desired_y + dy * approach_weight + dx * 0.3
    desired_x -= _compute_wall_repulsion(player_unit.x, clock.half_width)
    desired_y -= _compute_wall_repulsion(player_unit.y, clock.half_height)
    for direction_index in range(len(velocities)):
        vx, vy = velocities[direction_index, 0], velocities[direction_index, 1]
        interests[direction_index] = (vx * desired_x + vy * desired_y) * 1e-4
        predicted_x, predicted_y = player_unit.x + vx * 0.2, player_unit.y + vy * 0.2
        if abs(predicted_x) > clock.half_width or abs(predicted_y) > clock.half_height:
            interests[direction_index] -= 2.0
    return (float(x), float(y)) if boss_slot != INVALID_INDEX and nearest_distance > UNIT_MARGIN * 2 else (0.0, 0.0)


@kernel_function
def _compute_pickup_attraction(pickups: Pool[Pickup], player_unit: Unit) -> tuple[float, float]:
    x = y = best_weight = 0.0
    for index in range(pickups.header.count):
        pickup = pickups.records[index]
        dx, dy, distance = normalize_vector(pickup.x - player_unit.x, pickup.y - player_unit.y)
        weight = 6 * (1 - player_unit.health / player_unit.max_health) if pickup.kind == PickupKind.HEALTH else 0.8
        weight *= PERCEPTION_RANGE / (PERCEPTION_RANGE + distance)
        if weight > best_weight:
            x, y = dx * weight, dy * weight
            best_weight = weight
    return x, y


@kernel_function
def _compute_wall_repulsion(coordinate: float, half_extent: float) -> float:
    return math.copysign(max(abs(coordinate) - half_extent + WALL_MARGIN, 0.0) * 4 / WALL_MARGIN, coordinate)
