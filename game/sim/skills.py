"""Selects, winds up and executes unit skills. Their casts then run on the spell VM like any other."""

from game.content.enums import TargetingMode
from game.content.model import ContentModel
from game.content.tables import SkillRecord
from game.core.deterministic_math import NEVER, normalize_vector, to_ticks
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Table
from game.core.rng import hash_combine, hash_uniform
from game.jit.decorators import kernel
from game.sim.battle import Battle
from game.sim.unit_ai import update_grids
from game.state.battle_state import BattleState
from game.state.clock import Clock, clamp_to_arena
from game.state.events import EventKind, emit_event
from game.state.grid import SpatialGrid
from game.state.grid_queries import begin_query, exclude_unit, pack_sort_key, query_circle
from game.state.pools import Pool
from game.state.queues import Cast, enqueue_cast
from game.state.units import PLAYER_SLOT, SLOT_MASK, LifecycleState, Unit, get_effective_side, resolve_handle

RETRY_TICKS = 10
AIM_LOCK_TICKS = 20
"""A wind-up stops tracking its target this many ticks before it fires, so that the skill can be dodged."""
COOLDOWN_JITTER = 0.2
"""Width of the random variation of a cooldown, as a fraction. It keeps a crowd from firing simultaneously."""
BLINK_CLEARANCE = 60.0
"""A blink stops this many pixels short of its target, because its destination is not telegraphed."""


def update_skills(battle: Battle) -> None:
    if _update_skills(battle.model, battle.state):
        update_grids(battle)


@kernel
def _update_skills(model: ContentModel, state: BattleState) -> bool:
    """Return whether a unit blinked, in which case the caller must rebuild the grids."""
    skills = model.skills
    units = state.units.records
    clock = state.clock
    events = state.events
    has_blinked = False
    for slot in range(state.units.header.count):
        unit = units[slot]
        if unit.next_action_tick > clock.tick or unit.lifecycle != LifecycleState.ACTIVE:
            continue
        if unit.speed_multiplier == 0:  # frozen or stunned, which also cancels a wind-up
            unit.skill_index = INVALID_INDEX
            continue
        if unit.skill_index == INVALID_INDEX:
            _select_skill(skills, units, unit, state.grids, clock)
            if unit.skill_index == INVALID_INDEX:
                continue
            wind_up_seconds = skills[unit.skill_index].wind_up_seconds
            emit_event(events, EventKind.SKILL_WOUND_UP, 0, unit.skill_index, slot, unit.x, unit.y, wind_up_seconds)
        target_slot = resolve_handle(units, unit.skill_target_handle)
        is_tracking = clock.tick == unit.wind_up_start_tick or clock.tick + AIM_LOCK_TICKS < unit.fire_tick
        if target_slot != INVALID_INDEX and is_tracking:
            unit.aim_x, unit.aim_y = units[target_slot].x, units[target_slot].y
        if clock.tick >= unit.fire_tick:
            emit_event(events, EventKind.SKILL_FIRED, 0, unit.skill_index, slot, unit.x, unit.y, 0.0)
            has_blinked |= skills[unit.skill_index].blink_distance != 0
            _execute_skill(skills[unit.skill_index], unit, state.casts, clock)
    return has_blinked


@kernel_function
def _select_skill(
    skills: Table[SkillRecord], units: Table[Unit], unit: Unit, grids: tuple[SpatialGrid, SpatialGrid], clock: Clock
) -> None:
    """Start winding up the highest-priority skill that is ready and has a target, or schedule the next attempt."""
    unit.next_action_tick = NEVER
    for skill_offset in range(unit.skill_count):
        skill = skills[unit.first_skill_index + skill_offset]
        if skill.fires_on_death or (skill.phase != INVALID_INDEX and skill.phase != unit.phase):
            continue
        if clock.tick >= unit.skill_ready_ticks[skill_offset]:
            grid = grids[get_effective_side(unit) if skill.targets_allies else 1 - get_effective_side(unit)]
            target_slot = (
                PLAYER_SLOT
                if skill.targeting_mode == TargetingMode.NONE
                else _select_target(skill, units, unit, grid, hash_combine(clock.rng_key, unit.handle))
            )
            if target_slot != INVALID_INDEX:
                unit.skill_index = unit.first_skill_index + skill_offset
                unit.skill_target_handle = units[target_slot].handle
                unit.next_action_tick = clock.tick
                unit.wind_up_start_tick = clock.tick
                unit.fire_tick = clock.tick + to_ticks(skill.wind_up_seconds / unit.attack_speed)
                return
        retry_tick = max(unit.skill_ready_ticks[skill_offset], clock.tick + RETRY_TICKS)
        unit.next_action_tick = min(unit.next_action_tick, retry_tick)


@kernel_function
def _select_target(skill: SkillRecord, units: Table[Unit], unit: Unit, grid: SpatialGrid, rng_key: int) -> int:
    """Return the slot of the best unit within `skill.range` for `skill.targeting_mode`, or `INVALID_INDEX`."""
    best_key = NEVER * (SLOT_MASK + 1)
    begin_query(grid)
    exclude_unit(grid, unit.handle)
    for index in range(query_circle(grid, unit.x, unit.y, skill.range)):
        slot = grid.results[index]
        candidate = units[slot]
        if skill.targeting_mode == TargetingMode.NEAREST:
            score = (candidate.x - unit.x) ** 2 + (candidate.y - unit.y) ** 2
        elif skill.targeting_mode == TargetingMode.WEAKEST:
            score = candidate.health / candidate.max_health
        else:
            score = hash_uniform(rng_key, slot)
        best_key = min(best_key, pack_sort_key(score, slot))
    return INVALID_INDEX if best_key == NEVER * (SLOT_MASK + 1) else best_key & SLOT_MASK


@kernel_function
def _execute_skill(skill: SkillRecord, unit: Unit, casts: Pool[Cast], clock: Clock) -> None:
    dx, dy, distance = normalize_vector(unit.aim_x - unit.x, unit.aim_y - unit.y)
    if skill.blink_distance:
        blink_distance = min(skill.blink_distance, max(distance - unit.radius - BLINK_CLEARANCE, 0.0))
        unit.x, unit.y = clamp_to_arena(clock, unit.x + dx * blink_distance, unit.y + dy * blink_distance, unit.radius)
        unit.previous_x, unit.previous_y = unit.x, unit.y
    if skill.lunge_seconds:
        unit.vx, unit.vy = dx * skill.lunge_speed, dy * skill.lunge_speed
        unit.lunge_end_tick = clock.tick + to_ticks(skill.lunge_seconds)
    unit.root_end_tick = clock.tick + to_ticks(skill.root_seconds)
    enqueue_skill_cast(skill, unit, casts, clock)
    jitter = 1 + COOLDOWN_JITTER * (hash_uniform(clock.rng_key, unit.handle) - 0.5)
    cooldown_ticks = to_ticks(skill.cooldown_seconds * jitter / unit.cooldown_rate)
    unit.skill_ready_ticks[unit.skill_index - unit.first_skill_index] = clock.tick + cooldown_ticks
    unit.skill_index = INVALID_INDEX
    unit.next_action_tick = clock.tick + 1 + to_ticks(max(skill.recovery_seconds, skill.lunge_seconds))
    if skill.kills_caster:
        unit.lifecycle = LifecycleState.DEAD
        unit.gold_reward = unit.experience_reward = unit.health_drop_chance = unit.card_drop_chance = 0


@kernel_function
def enqueue_skill_cast(skill: SkillRecord, unit: Unit, casts: Pool[Cast], clock: Clock) -> None:
    """Enqueue the emission of `skill`, if it has one, toward (`unit.aim_x`, `unit.aim_y`)."""
    if skill.emission != INVALID_INDEX:
        dx, dy, aim_distance = normalize_vector(unit.aim_x - unit.x, unit.aim_y - unit.y)
        cast = enqueue_cast(casts, clock, unit.x, unit.y, dx, dy)
        cast.emission = skill.emission
        cast.source_id = unit.source_id
        cast.caster_handle = unit.handle
        cast.side = get_effective_side(unit)
        cast.aim_distance = aim_distance
        cast.power = unit.damage_multiplier
        cast.added_damage = unit.attack * skill.attack_coefficient
