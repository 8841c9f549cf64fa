"""The animation state of each unit: its gait, hit reaction and wind-up."""

import math

from game.core.deterministic_math import DT
from game.core.records import INVALID_INDEX, Record, Table, f32, i32
from game.jit.decorators import kernel
from game.state.battle_state import BattleState
from game.state.units import DISTANT_PAST_TICK, LifecycleState

UNIT_SPRITE_SCALE = 1.15
"""The ratio of a unit's sprite radius to its hitbox radius."""

_SPRING_STIFFNESS = 200
_SPRING_DAMPING = 10
_HIT_IMPULSE = 4.5


class UnitPose(Record):
    unit_handle: i32
    last_hit_tick: i32
    gait_phase: f32  # in gait cycles
    gait_phase_per_tick: f32
    gait_weight: f32  # 0 when standing, 1 when running
    animation_time: f32  # seconds, scaled by the unit's `speed_multiplier`
    spring_offset: f32  # a damped spring that each hit excites; it scales and squashes the sprite
    spring_velocity: f32
    recent_hits: f32  # an exponentially decaying hit count
    windup: f32  # 0 to 1


@kernel
def update_poses(state: BattleState, poses: Table[UnitPose]) -> None:
    """Advance the pose of each active unit by one tick. `poses` is indexed by unit slot."""
    tick = state.clock.tick
    for slot in range(state.units.header.count):
        unit = state.units.records[slot]
        pose = poses[slot]
        if unit.lifecycle != LifecycleState.ACTIVE:
            continue
        if pose.unit_handle != unit.handle:
            pose.unit_handle = unit.handle
            pose.last_hit_tick = DISTANT_PAST_TICK
            pose.animation_time = pose.gait_phase = slot * 0.618 % 7
            pose.gait_weight = pose.spring_offset = pose.spring_velocity = pose.recent_hits = pose.windup = 0
        distance_moved = math.sqrt((unit.x - unit.previous_x) ** 2 + (unit.y - unit.previous_y) ** 2)
        pose.gait_phase_per_tick = min(distance_moved / (3 * unit.radius), 3.2 * DT)
        pose.gait_phase = (pose.gait_phase + pose.gait_phase_per_tick) % 1
        pose.gait_weight += (min(distance_moved / (30 * DT), 1) - pose.gait_weight) * 0.2
        pose.animation_time += DT * unit.speed_multiplier
        pose.recent_hits *= 0.96
        if unit.last_hit_tick > pose.last_hit_tick:
            pose.last_hit_tick = unit.last_hit_tick
            pose.spring_velocity = _HIT_IMPULSE / (1 + pose.recent_hits) * min(20 / unit.radius, 1)
            pose.recent_hits += 1
        pose.spring_velocity -= (_SPRING_STIFFNESS * pose.spring_offset + _SPRING_DAMPING * pose.spring_velocity) * DT
        pose.spring_offset += pose.spring_velocity * DT
        target_windup = 0.0
        if unit.skill_index != INVALID_INDEX:
            windup_ticks = max(unit.fire_tick - unit.wind_up_start_tick, 1)
            target_windup = min(1.5 * (tick - unit.wind_up_start_tick) / windup_ticks, 1)
        pose.windup += (target_windup - pose.windup) * 0.4
