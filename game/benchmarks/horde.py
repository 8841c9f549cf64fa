"""A late-wave benchmark on real content: three wands against mixed enemies that fight, die and respawn."""

import math

import numpy as np

from game.benchmarks.workloads import BENCHMARK_DIRECTORY, UNKILLABLE_HEALTH, Workload, create_scaled_battle
from game.content.common import ContentId
from game.content.json_reader import Schema, read_json_file
from game.content.model import ContentModel
from game.content.wands import Wand
from game.core.deterministic_math import NEVER, cos_sin
from game.core.records import Ints, set_fields
from game.core.rng import hash_combine, hash_uniform
from game.jit.decorators import kernel
from game.sim.battle import equip_player
from game.sim.integrators import Integrator
from game.sim.waves import apply_wave_scaling
from game.state.clock import Clock, WaveState
from game.state.player import PlayerInput
from game.state.units import LifecycleState, Side, UnitPool, add_unit

MIN_SPAWN_DISTANCE, MAX_SPAWN_DISTANCE = 350.0, 1100.0
AIM_RADIANS_PER_TICK = 0.04
AIM_DISTANCE = 450


class HordeConfig(Schema):
    wave: int
    health_scale: float
    enemies: dict[ContentId, int]
    """The relative spawn weight of each enemy id."""
    wands: tuple[Wand, ...]
    """These cast on every tick, ignoring delay and mana."""


def create_horde_workload(model: ContentModel, bullet_count: int, enemy_count: int, integrator: Integrator) -> Workload:
    """Create the horde workload. `bullet_count` only sizes the pool: the wands determine the actual count."""
    config = read_json_file(HordeConfig, BENCHMARK_DIRECTORY / "horde.json")
    battle = create_scaled_battle(model, bullet_count, 2 * enemy_count, integrator)
    state = battle.state
    equip_player(battle, config.wands)
    set_fields(battle.player_unit, health=UNKILLABLE_HEALTH, max_health=UNKILLABLE_HEALTH)
    set_fields(state.wave, number=config.wave, health_scale=config.health_scale)
    state.player.free_cast_count = NEVER
    enemy_kind_indices = [model.kind_index_by_id[enemy_id] for enemy_id in config.enemies]
    kind_indices = np.repeat(enemy_kind_indices, list(config.enemies.values())).astype(np.int32)

    def prepare_tick() -> PlayerInput:
        _respawn_enemies(state.units, state.wave, state.clock, kind_indices, enemy_count)
        x, y = cos_sin(battle.tick * AIM_RADIANS_PER_TICK)
        return PlayerInput(aim_x=int(x * AIM_DISTANCE), aim_y=int(y * AIM_DISTANCE))

    prepare_tick()
    return Workload(battle, prepare_tick, warm_up_ticks=300)


@kernel
def _respawn_enemies(units: UnitPool, wave: WaveState, clock: Clock, kind_indices: Ints, enemy_count: int) -> None:
    """Spawn random entries of `kind_indices` until `enemy_count` enemies are active or the pool is full."""
    missing_count = enemy_count
    for slot in range(units.header.count):
        unit = units.records[slot]
        missing_count -= unit.lifecycle == LifecycleState.ACTIVE and unit.side == Side.HOSTILE
    for index in range(min(missing_count, units.header.free_count)):
        key = hash_combine(clock.rng_key, index)
        dx, dy = cos_sin(hash_uniform(key, 0) * math.tau)
        distance = MIN_SPAWN_DISTANCE + hash_uniform(key, 1) * (MAX_SPAWN_DISTANCE - MIN_SPAWN_DISTANCE)
        kind_index = kind_indices[hash_combine(key, 2) % len(kind_indices)]
        slot = add_unit(units, kind_index, Side.HOSTILE, dx * distance, dy * distance, clock.tick, 0)
        apply_wave_scaling(units.records[slot], wave)
