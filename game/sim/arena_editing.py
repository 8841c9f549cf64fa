"""Inserts and removes bullets outside the casting pipeline, for scenes, benchmarks, the firing range and bombs."""

import numpy as np
from numpy.typing import ArrayLike

from game.content.enums import EmissionForm
from game.content.model import DEFAULT_EMISSION_INDEX
from game.core.deterministic_math import NEVER, normalize_vector, to_ticks
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Doubles, Ints, copy_records, set_fields
from game.jit.decorators import kernel
from game.sim.battle import Battle
from game.sim.bullet_spawning import spawn_bullet
from game.spells.vm import run_casts
from game.state.battle_state import BattleState
from game.state.bullets import CANCELLED_TICK, BulletPool
from game.state.clock import Clock, LimitWarning, set_limit_warning
from game.state.damage_stats import FIRST_UNIT_SOURCE_ID
from game.state.pools import allocate_pool
from game.state.queues import Cast, enqueue_cast, enqueue_volley
from game.state.stat_blocks import StatBlock
from game.state.units import Side


def create_plain_stat_block(battle: Battle, side: Side, damage: float, **stats: float) -> int:
    """Create a stat block of the default emission with `stats` overridden. Return its index, or `INVALID_INDEX`.

    Use the block before the next tick, which may collect it.
    """
    state = battle.state
    casts = allocate_pool(Cast, 2)
    volleys = state.volleys[side]
    queued_count = volleys.header.count
    set_fields(
        enqueue_cast(casts, state.clock, 0, 0, 1, 0),
        emission=DEFAULT_EMISSION_INDEX,
        side=side,
        source_id=FIRST_UNIT_SOURCE_ID,
    )
    run_casts(battle.model, state, casts, 0)
    if volleys.header.count == queued_count:
        return INVALID_INDEX
    volleys.header.count = queued_count
    block_index = volleys.records[queued_count].block_index
    set_fields(state.stat_blocks.records[block_index], damage=damage, scaled_damage=damage, **stats)
    return block_index


def copy_stat_block(battle: Battle, block_index: int, count: int) -> Ints:
    """Allocate up to `count` copies of the block at `block_index`, and return their indices."""
    blocks = battle.state.stat_blocks
    header = blocks.header
    copy_indices = blocks.free_list[max(header.free_count - count, 0) : header.free_count][::-1].copy()
    header.free_count -= len(copy_indices)
    header.count = int(copy_indices.max(initial=header.count - 1)) + 1
    copy_records(blocks.records, copy_indices, blocks.records[block_index])
    return copy_indices


def insert_bullets(battle: Battle, block_index: int | Ints, bullets: ArrayLike) -> None:
    """Insert one bullet per (x, y, vx, vy, lifetime in seconds) row of `bullets`.

    `block_index` is one index for all, or one per bullet. Bullets that do not fit set `LimitWarning.SPAWN_BUDGET`.
    """
    parameters = np.array(bullets, np.float64).reshape(-1, 5)
    _insert_bullets(battle.state, np.full(len(parameters), block_index, np.int32), parameters)


@kernel
def _insert_bullets(state: BattleState, block_indices: Ints, parameters: Doubles) -> None:
    clock = state.clock
    for row_index in range(len(parameters)):
        block_index = block_indices[row_index]
        block = state.stat_blocks.records[block_index]
        bullets = state.bullet_pools[block.side]
        if bullets.header.count == len(bullets.records):
            set_limit_warning(clock, LimitWarning.SPAWN_BUDGET)
        else:
            x, y = parameters[row_index, 0], parameters[row_index, 1]
            dx, dy, speed = normalize_vector(parameters[row_index, 2], parameters[row_index, 3])
            insert_bullet(bullets, clock, block_index, block, x, y, dx, dy, speed, parameters[row_index, 4])


@kernel_function
def insert_bullet(
    bullets: BulletPool,
    clock: Clock,
    block_index: int,
    block: StatBlock,
    x: float,
    y: float,
    dx: float,
    dy: float,
    speed: float,
    lifetime_seconds: float,
) -> None:
    """Insert one bullet that starts moving on the next tick. The pool must not be full."""
    index = spawn_bullet(bullets, clock, block_index, block, clock.tick + 1, x, y, dx, dy)
    bullets.kinematics.speed[index] = speed
    bullets.end_tick[index] = clock.tick + max(to_ticks(lifetime_seconds), 1)


def start_pattern(battle: Battle, name: str, x: float, y: float, damage: float) -> None:
    """Start the BulletML pattern `name` at (`x`, `y`), with no anchor unit."""
    state = battle.state
    address = battle.model.catalogue.patterns.entry_points[name]
    block_index = create_plain_stat_block(battle, Side.HOSTILE, damage, form=EmissionForm.PATTERN, spawn_id=address)
    if block_index != INVALID_INDEX:
        enqueue_volley(state.volleys[Side.HOSTILE], state.clock, block_index, x, y, 0, 1)


def clear_friendly_attacks(battle: Battle) -> None:
    """Remove the player's bullets, zones, minions and queued attacks, such as when the firing range changes wands."""
    state = battle.state
    state.friendly_bullets.end_tick[: state.friendly_bullets.header.count] = CANCELLED_TICK
    state.friendly_bullets.wake_tick[: state.friendly_bullets.header.count] = NEVER
    state.payloads.header.count = state.impacts.header.count = state.volleys[Side.FRIENDLY].header.count = 0
    _remove_zones(battle, Side.FRIENDLY)
    units = state.units.get_live_records()
    is_minion = (units["side"] == Side.FRIENDLY) & (units["block_index"] != INVALID_INDEX)
    units["expiry_tick"][is_minion] = 0
    units["block_index"][is_minion] = INVALID_INDEX


def clear_hostile_attacks(battle: Battle) -> None:
    """Remove hostile bullets, zones, volleys and emitters, for a bomb or a boss phase change."""
    state = battle.state
    state.hostile_bullets.end_tick[: state.hostile_bullets.header.count] = CANCELLED_TICK
    state.volleys[Side.HOSTILE].header.count = state.patterns.emitters.header.count = 0
    _remove_zones(battle, Side.HOSTILE)


def _remove_zones(battle: Battle, side: Side) -> None:
    zones = battle.state.zones.get_live_records()
    is_on_side = battle.state.stat_blocks.records["side"][zones["block_index"]] == side
    zones["removal_tick"][is_on_side] = 0
