"""The basic workloads of `spellforge bench`. Each sets up a battle and keeps its load constant for `step`."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from game.content.model import DUMMY_KIND, ContentModel
from game.core.deterministic_math import cos_sin
from game.core.directories import get_assets_directory
from game.core.kernel_functions import kernel_function
from game.core.records import Record, Table, allocate_table, f32, set_fields
from game.core.rng import hash_combine, hash_uniform
from game.jit.decorators import kernel
from game.sim.arena_editing import create_plain_stat_block, insert_bullet, insert_bullets
from game.sim.battle import Battle, create_battle, spawn_unit
from game.sim.integrators import Integrator
from game.state.battle_state import TEST_ARENA_SIZE, BattleCapacity, BattleState
from game.state.clock import Clock
from game.state.player import PlayerInput
from game.state.units import Side

BENCHMARK_DIRECTORY = get_assets_directory() / "benchmarks"
BULLET_SPEED = 350.0
HOMING_RATE = 3.0
UNKILLABLE_HEALTH = 1e30
WALK_SPEED = 60.0
RESPAWN_RADIUS = 200.0
"""A swarm enemy within this distance of the origin is moved to a random position."""
RING_ENEMY_COUNT, RING_RADIUS = 30, 300.0


@dataclass(frozen=True)
class Workload:
    battle: Battle
    prepare_tick: Callable[[], PlayerInput]
    """Called before each tick, and included in its time."""
    warm_up_ticks: int = 60
    timed_ticks: int = 300


class PendingBullet(Record):
    """The initial state of a bullet that is about to be inserted."""

    x: f32
    y: f32
    dx: f32
    dy: f32
    life: f32


def create_scaled_battle(model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator) -> Battle:
    """Create a battle with the default capacities, enlarged where the counts exceed them."""
    default_capacity = BattleCapacity()
    capacity = BattleCapacity(
        friendly_bullets=max(bullet_count, default_capacity.friendly_bullets),
        units=max(enemy_count, default_capacity.units),
        spawns_per_tick=max(bullet_count, default_capacity.spawns_per_tick),
        searches_per_tick=max(bullet_count, default_capacity.searches_per_tick),
    )
    return create_battle(model, 1, integrator=integrator, capacity=capacity, arena_size=TEST_ARENA_SIZE)


def create_swarm_workload(
    model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator, **stats: float
) -> Workload:
    """Create a swarm: unkillable enemies walk to the origin through bullets, half of which are homing.

    Every bullet that ends is replaced. `stats` overrides fields of the bullets' stat blocks.
    """
    battle = create_scaled_battle(model, bullet_count, enemy_count, integrator)
    state = battle.state
    for _ in range(enemy_count):
        enemy = state.units.records[spawn_unit(battle, DUMMY_KIND, 0, 0)]
        set_fields(
            enemy,
            is_ai_disabled=False,
            speed=WALK_SPEED,
            steering_rate=60,
            health=UNKILLABLE_HEALTH,
            max_health=UNKILLABLE_HEALTH,
        )
    stats = {"speed": BULLET_SPEED} | stats
    straight_block_index, homing_block_index = (
        create_plain_stat_block(battle, Side.FRIENDLY, 1, homing=rate, **stats) for rate in (0, HOMING_RATE)
    )
    pending_bullets = allocate_table(PendingBullet, bullet_count)

    def prepare_tick() -> PlayerInput:
        _replenish_swarm(state, pending_bullets, straight_block_index, homing_block_index)
        return battle.player_input

    prepare_tick()
    return Workload(battle, prepare_tick)


@kernel
def _replenish_swarm(
    state: BattleState, pending_bullets: Table[PendingBullet], straight_block_index: int, homing_block_index: int
) -> None:
    bullets = state.friendly_bullets
    stat_blocks = state.stat_blocks.records
    clock = state.clock
    # Hash a counter, not the slot: with the slot, the loop is vectorised and computes a hash for every enemy.
    respawn_count = 0
    for slot in range(1, state.units.header.count):
        enemy = state.units.records[slot]
        if enemy.x**2 + enemy.y**2 < RESPAWN_RADIUS**2:
            respawn_count += 1
            enemy.x, enemy.y = _sample_arena_position(clock, hash_combine(clock.rng_key, -respawn_count))
    missing_count = len(pending_bullets) - bullets.header.count
    missing_homing_count = (len(pending_bullets) + 1) // 2
    for index in range(bullets.header.count):
        missing_homing_count -= bullets.block_index[index] == homing_block_index
    for pending_index in range(missing_count):  # separate from insertion, so that it vectorises
        key = hash_combine(clock.rng_key, pending_index)
        pending = pending_bullets[pending_index]
        pending.x, pending.y = _sample_arena_position(clock, key)
        pending.dx, pending.dy = cos_sin(hash_uniform(key, 2) * math.tau)
        pending.life = 1 + 2 * hash_uniform(key, 3)
    for pending_index in range(missing_count):
        pending = pending_bullets[pending_index]
        block_index = homing_block_index if pending_index < missing_homing_count else straight_block_index
        stat_block = stat_blocks[block_index]
        x, y = pending.x, pending.y
        dx, dy = pending.dx, pending.dy
        insert_bullet(bullets, clock, block_index, stat_block, x, y, dx, dy, stat_block.speed, pending.life)


@kernel_function
def _sample_arena_position(clock: Clock, key: int) -> tuple[float, float]:
    return (2 * hash_uniform(key, 0) - 1) * clock.half_width, (2 * hash_uniform(key, 1) - 1) * clock.half_height


def create_relock_workload(
    model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator
) -> Workload:
    """Create homing bullets inside a ring of enemies that they have all hit, so that every target search fails."""
    battle = create_scaled_battle(model, bullet_count, RING_ENEMY_COUNT, integrator)
    for index in range(RING_ENEMY_COUNT):
        x, y = cos_sin(math.tau * index / RING_ENEMY_COUNT)
        spawn_unit(battle, DUMMY_KIND, x * RING_RADIUS, y * RING_RADIUS)
    block_index = create_plain_stat_block(battle, Side.FRIENDLY, 1, homing=HOMING_RATE)
    initial_states = [(0, 30 * index / bullet_count, BULLET_SPEED, 0, 30) for index in range(bullet_count)]
    insert_bullets(battle, block_index, initial_states)
    bullets = battle.state.friendly_bullets
    bullets.records["history_index"][:bullet_count] = np.arange(bullet_count)
    bullets.records["history_length"][:bullet_count] = RING_ENEMY_COUNT
    bullets.hit_history[:bullet_count, :RING_ENEMY_COUNT] = battle.state.units.get_live_records()["handle"][1:]
    bullets.header.free_history_count -= bullet_count
    return Workload(battle, PlayerInput, warm_up_ticks=0, timed_ticks=40)
