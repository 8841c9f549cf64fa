"""All mutable state of a battle. Each battle allocates its own `BattleState`, so nothing leaks into the next."""

from dataclasses import dataclass

import numpy as np

from game.content.model import ContentModel
from game.core.deterministic_math import NEVER
from game.core.records import Flags, Table, allocate_record, allocate_table, set_fields
from game.core.rng import RandomStream
from game.jit.structs import KernelStruct, KernelVisible
from game.state.bullets import BulletPool, allocate_bullet_pool
from game.state.clock import Clock, ScheduledSpawn, WaveState
from game.state.damage_stats import MAX_PROCS, DamageStats, allocate_damage_stats
from game.state.emitters import PatternState, allocate_pattern_state
from game.state.events import BattleEvent, EventBuffer
from game.state.grid import SpatialGrid, allocate_grid
from game.state.pickups import MAX_PICKUPS, Pickup
from game.state.player import PlayerState, ProcState
from game.state.pools import Pool, allocate_pool
from game.state.queues import Cast, Impact, Volley
from game.state.spell_vm import SpellVm, allocate_spell_vm
from game.state.stat_blocks import StatBlockPool, allocate_stat_block_pool
from game.state.units import MAX_STATUSES, StatusInstance, Unit, UnitPool, allocate_unit_pool
from game.state.zones import LightningArc, Zone

ARENA_SIZE = (3200.0, 2000.0)
TEST_ARENA_SIZE = (4096.0, 4096.0)
"""Width and height of the arena in scenes and benchmarks."""


@dataclass(frozen=True)
class BattleCapacity:
    """Pool sizes and per-tick budgets."""

    friendly_bullets: int = 131_072
    hostile_bullets: int = 16_384
    units: int = 8_192
    spawns_per_tick: int = 8_192
    """Maximum number of friendly bullets spawned per tick."""
    searches_per_tick: int = 8_192
    """Maximum number of homing target searches per tick."""
    zones: int = 8_192
    trace_steps: int = 0
    """Number of spell VM steps to record for the debugger; 0 disables tracing."""


class CombatContext(KernelStruct):
    """The subset of `BattleState` that dealing damage needs."""

    units: Table[Unit]
    impacts: Pool[Impact]
    events: EventBuffer
    damage_stats: DamageStats
    clock: Clock


class BattleState(KernelVisible):
    def __init__(
        self, model: ContentModel, seed: int, capacity: BattleCapacity, arena_size: tuple[float, float]
    ) -> None:
        self.capacity = capacity
        self.clock = allocate_record(Clock)
        set_fields(
            self.clock,
            seed=RandomStream.from_seed(seed, "combat").key,
            half_width=arena_size[0] / 2,
            half_height=arena_size[1] / 2,
            spawn_limit=capacity.spawns_per_tick,
            search_limit=capacity.searches_per_tick,
        )
        self.wave = allocate_record(WaveState)
        set_fields(self.wave, end_tick=NEVER, health_scale=1, attack_scale=1, reward_scale=1, rank=0.5)
        self.scheduled_spawns: Table[ScheduledSpawn] = allocate_table(ScheduledSpawn, 0)

        self.player = allocate_record(PlayerState)
        self.spell_vm: SpellVm = allocate_spell_vm(capacity.trace_steps)
        self.procs: Pool[ProcState] = allocate_pool(ProcState, MAX_PROCS)

        slot_count = capacity.units + 1  # one extra slot for the player
        self.units: UnitPool = allocate_unit_pool(model.unit_traits, slot_count)
        self.statuses: Table[StatusInstance] = allocate_table(StatusInstance, slot_count * MAX_STATUSES)
        """`MAX_STATUSES` consecutive records per unit slot."""
        self.ally_grid: SpatialGrid = allocate_grid(slot_count)
        self.enemy_grid: SpatialGrid = allocate_grid(slot_count)

        self.friendly_bullets: BulletPool = allocate_bullet_pool(capacity.friendly_bullets, self.enemy_grid.positions)
        self.hostile_bullets: BulletPool = allocate_bullet_pool(capacity.hostile_bullets, self.ally_grid.positions)
        block_capacity = capacity.friendly_bullets + capacity.hostile_bullets + 4 * capacity.zones
        self.stat_blocks: StatBlockPool = allocate_stat_block_pool(block_capacity)
        self.patterns: PatternState = allocate_pattern_state(
            model.catalogue.patterns, capacity.hostile_bullets, slot_count
        )
        self.zones: Pool[Zone] = allocate_pool(Zone, capacity.zones)
        self.arcs: Pool[LightningArc] = allocate_pool(LightningArc, capacity.zones)
        self.pickups: Pool[Pickup] = allocate_pool(Pickup, MAX_PICKUPS)

        self.casts: Pool[Cast] = allocate_pool(Cast, 2 * slot_count)
        self.payloads: Pool[Cast] = allocate_pool(Cast, capacity.spawns_per_tick + 1)
        # One queue per `Side`, so that the player's volleys cannot displace a boss's attack.
        self.volleys = (
            allocate_pool(Volley, 4 * capacity.spawns_per_tick),
            allocate_pool(Volley, capacity.hostile_bullets),
        )
        self.impacts: Pool[Impact] = allocate_pool(Impact, 2 * (capacity.friendly_bullets + capacity.hostile_bullets))
        self.events: EventBuffer = allocate_pool(BattleEvent, 32_768)
        self.damage_stats: DamageStats = allocate_damage_stats(len(model.unit_variants))

        self.combat = CombatContext(self.units.records, self.impacts, self.events, self.damage_stats, self.clock)
        self.bullet_pools = (self.friendly_bullets, self.hostile_bullets)
        """Indexed by `Side`."""
        self.grids = (self.ally_grid, self.enemy_grid)
        """Indexed by `Side`."""

        # Scratch for the mark phase of stat block collection; all false between stages.
        self.is_block_reachable: Flags = np.zeros(len(self.stat_blocks.records), np.bool_)
