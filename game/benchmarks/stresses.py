"""Worst-case workloads to compare with a swarm of equal size, and workloads that stress a single system."""

from dataclasses import replace

from game.benchmarks.workloads import (
    BENCHMARK_DIRECTORY,
    RESPAWN_RADIUS,
    UNKILLABLE_HEALTH,
    WALK_SPEED,
    Workload,
    create_scaled_battle,
    create_swarm_workload,
)
from game.content.enums import Status
from game.content.json_reader import read_json_file
from game.content.model import DUMMY_KIND, ContentModel, load_model
from game.content.wands import Wand
from game.core.deterministic_math import NEVER
from game.core.records import set_fields
from game.sim.arena_editing import create_plain_stat_block, insert_bullets, start_pattern
from game.sim.battle import equip_player, spawn_unit
from game.sim.integrators import Integrator
from game.state.player import PlayerInput
from game.state.units import LifecycleState, Side

HUGE_RADIUS = 300
EXTREME_SPEED = 20_000
PILE_COORDINATE, SIEGE_HALF_EXTENT, SIEGE_HOMING_RATE = 900, 350, 30
WIPE_INTERVAL_TICKS = 20
_NON_REACTING_STATUSES = (
    Status.POISON,
    Status.SLOW,
    Status.SHOCK,
    Status.MARK,
    Status.BLEED,
    Status.BRITTLE,
    Status.WEAKEN,
    Status.CHILL,
)


def create_pile_workload(model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator) -> Workload:
    """Create a swarm whose enemies all stand in one grid cell."""
    workload = create_swarm_workload(model, bullet_count, enemy_count, integrator)
    units = workload.battle.state.units.get_live_records()[1:]
    units["x"] = PILE_COORDINATE + units["x"] / 200
    units["y"] = PILE_COORDINATE + units["y"] / 200
    units["speed"] = 0
    return workload


def create_siege_workload(model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator) -> Workload:
    """Create a pile workload whose bullets all start near the pile and home sharply into it."""
    workload = create_pile_workload(model, bullet_count, enemy_count, integrator)
    state = workload.battle.state
    state.units.get_live_records()["x"][1:] -= PILE_COORDINATE - RESPAWN_RADIUS
    state.units.get_live_records()["y"][1:] -= PILE_COORDINATE - RESPAWN_RADIUS
    set_fields(state.clock, half_width=SIEGE_HALF_EXTENT, half_height=SIEGE_HALF_EXTENT)
    stat_blocks = state.stat_blocks.get_live_records()
    stat_blocks["homing"] = SIEGE_HOMING_RATE
    stat_blocks["homing_range"] = 10_000
    return workload


def create_focus_workload(model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator) -> Workload:
    """Create a siege workload with a single enemy. `enemy_count` is ignored."""
    return create_siege_workload(model, bullet_count, 1, integrator)


def create_giants_workload(
    model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator
) -> Workload:
    """Create a swarm in which 1% of the enemies, and on each tick 1% of the bullets, get `HUGE_RADIUS`."""
    workload = create_swarm_workload(model, bullet_count, enemy_count, integrator)
    state = workload.battle.state
    state.units.get_live_records()["radius"][1::100] = HUGE_RADIUS

    def prepare_tick() -> PlayerInput:
        player_input = workload.prepare_tick()
        state.friendly_bullets.radius[:bullet_count:100] = HUGE_RADIUS
        return player_input

    return replace(workload, prepare_tick=prepare_tick)


def create_boulders_workload(
    model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator
) -> Workload:
    """Create a swarm whose bullets all have `HUGE_RADIUS`, so that nearly all hit immediately."""
    return create_swarm_workload(model, bullet_count, enemy_count, integrator, radius=HUGE_RADIUS)


def create_fast_workload(model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator) -> Workload:
    return create_swarm_workload(model, bullet_count, enemy_count, integrator, speed=EXTREME_SPEED)


def create_wipe_workload(model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator) -> Workload:
    """Create a swarm that swaps its enemies every `WIPE_INTERVAL_TICKS`, so that all homing locks break at once."""
    workload = create_swarm_workload(model, bullet_count, 2 * enemy_count, integrator)
    battle = workload.battle
    units = battle.state.units.get_live_records()[1:]
    units["spawn_tick"] = NEVER

    def prepare_tick() -> PlayerInput:
        parity = battle.tick // WIPE_INTERVAL_TICKS % 2
        units["lifecycle"][parity::2] = LifecycleState.ACTIVE
        units["lifecycle"][1 - parity :: 2] = LifecycleState.SPAWNING
        return workload.prepare_tick()

    return replace(workload, prepare_tick=prepare_tick)


def create_crowd_workload(model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator) -> Workload:
    """Create a workload for separation: all enemies start at one position and walk towards the player."""
    battle = create_scaled_battle(model, 0, enemy_count, integrator)
    for _ in range(enemy_count):
        unit = battle.state.units.records[spawn_unit(battle, DUMMY_KIND, 100, 0)]
        set_fields(unit, is_ai_disabled=False, speed=WALK_SPEED, separation_strength=1)
    return Workload(battle, PlayerInput, warm_up_ticks=0)


def create_statuses_workload(
    model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator
) -> Workload:
    """Create a workload in which every enemy has the maximum number of statuses."""
    battle = create_scaled_battle(model, 0, enemy_count, integrator)
    positions = [(50.0 * (index % 80) - 2000, 50.0 * (index // 80 % 80) - 2000) for index in range(enemy_count)]
    for position in positions:
        unit = battle.state.units.records[spawn_unit(battle, DUMMY_KIND, *position)]
        set_fields(unit, health=UNKILLABLE_HEALTH, max_health=UNKILLABLE_HEALTH)
    stacks = dict.fromkeys((status.key for status in _NON_REACTING_STATUSES), 1.0)
    status_mask = sum(1 << status for status in _NON_REACTING_STATUSES)
    block_index = create_plain_stat_block(battle, Side.FRIENDLY, 0, status_mask=status_mask, status_time=100, **stacks)
    insert_bullets(battle, block_index, [(*position, 0, 0, 0) for position in positions])
    return Workload(battle, PlayerInput)


def create_barrage_workload(
    model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator
) -> Workload:
    """Create a workload of 16,000 hostile bullets that each run a BulletML action. The count arguments are ignored."""
    battle = create_scaled_battle(load_model([BENCHMARK_DIRECTORY]), 0, 0, integrator)
    start_pattern(battle, "barrage", 0, -900, 0)
    return Workload(battle, PlayerInput, warm_up_ticks=420)


def create_explosive_workload(
    model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator
) -> Workload:
    """Create a workload that casts looped shotguns, three payloads deep, into unkillable enemies on every tick."""
    workload = create_swarm_workload(model, 0, enemy_count, integrator)
    equip_player(workload.battle, [read_json_file(Wand, BENCHMARK_DIRECTORY / "explosive.json")])
    workload.battle.state.player.free_cast_count = NEVER
    return workload
