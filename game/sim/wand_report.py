"""Measures a wand incrementally, by firing it at dummies in the real simulation."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from time import perf_counter
from typing import NamedTuple

from game.content.model import DUMMY_KIND, ContentModel
from game.content.passives import Passive
from game.content.stat_sets import StatSet
from game.content.wands import Wand
from game.core.deterministic_math import DT, TICKS_PER_SECOND, cos_sin
from game.core.records import copy_records, set_fields
from game.sim.arena_editing import clear_friendly_attacks
from game.sim.battle import Battle, create_battle, equip_player, spawn_unit
from game.sim.integrators import Integrator
from game.sim.step import step
from game.spells.diagnostics import diagnose_wand
from game.state.battle_state import BattleCapacity
from game.state.clock import LimitWarning, decode_limit_warnings
from game.state.player import InputButton, PlayerInput
from game.state.units import UnitPool

Positions = Sequence[tuple[float, float]]

SAMPLE_CAST_COUNT = 60
MEASUREMENT_SECONDS = 30
DUMMY_DISTANCE = 200
SINGLE_DUMMY_POSITIONS: Positions = [(DUMMY_DISTANCE, 0)]
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
CROWD_POSITIONS: Positions = [
    (math.sqrt(100**2 + 1500 * index) * x, math.sqrt(100**2 + 1500 * index) * y)
    for index in range(100)
    for x, y in [cos_sin(index * _GOLDEN_ANGLE)]
]
"""100 positions of uniform density in a ring around the player, from 100 to 400 pixels away."""
FIRE_INPUT = PlayerInput(aim_x=DUMMY_DISTANCE, buttons=InputButton.FIRE)

SMALL_RANGE_CAPACITY = BattleCapacity(
    friendly_bullets=16_384, hostile_bullets=16, units=256, spawns_per_tick=2048, zones=512
)
"""Small enough to allocate after every edit, and large enough for almost every wand."""
FULL_RANGE_CAPACITY = replace(BattleCapacity(), hostile_bullets=16, units=256)
"""The friendly budgets of normal play, so that a wand reaches the same limits as in a battle."""
_DUMMY_MAX_HEALTH = 1e30


class CastAverages(NamedTuple):
    """Means over `SAMPLE_CAST_COUNT` casts, each starting from full mana."""

    op_count: float
    mana: float
    delay: float
    bullet_count: float
    """Bullets fired by the cast itself, excluding echoes and payloads."""


class ManaBalance(NamedTuple):
    """Mana flow of a wand that casts as fast as its delay allows."""

    spent_per_second: float
    regained_per_second: float
    seconds_to_empty: float
    """Measured from full mana; infinite if regeneration covers the cost."""


def create_firing_range(
    model: ContentModel,
    wand: Wand,
    passives: Sequence[Passive] = (),
    upgrades: Sequence[StatSet] = (),
    dummy_positions: Positions = SINGLE_DUMMY_POSITIONS,
    capacity: BattleCapacity = FULL_RANGE_CAPACITY,
) -> Battle:
    """Create a battle to `step` with `FIRE_INPUT`. Its dummies never die, and start below full health."""
    battle = _create_unarmed_range(model, dummy_positions, capacity)
    equip_player(battle, [wand], passives, upgrades)
    return battle


def _create_unarmed_range(model: ContentModel, dummy_positions: Positions, capacity: BattleCapacity) -> Battle:
    battle = create_battle(model, capacity=capacity)
    units = battle.state.units
    dummy_pool = _create_dummy_pool(model, tuple(dummy_positions))
    copy_records(units.records, slice(dummy_pool.header.count), dummy_pool.get_live_records())
    set_fields(units.header, count=dummy_pool.header.count, free_count=capacity.units - dummy_pool.header.count)
    return battle


@lru_cache(maxsize=4)
def _create_dummy_pool(model: ContentModel, dummy_positions: Positions) -> UnitPool:
    """Spawn the dummies once. This dominates the cost of a range, and the editor creates several ranges per edit."""
    battle = create_battle(model, capacity=SMALL_RANGE_CAPACITY)
    for x, y in dummy_positions:
        dummy = battle.state.units.records[spawn_unit(battle, DUMMY_KIND, x, y)]
        set_fields(dummy, max_health=_DUMMY_MAX_HEALTH, health=0.75 * _DUMMY_MAX_HEALTH)
    return battle.state.units


class WandReport:
    """Static analysis and measured performance of one wand.

    `program`, `diagnostics` and `worst_case` are available immediately. `run_for` first computes `cast_averages` and
    `mana_balance`, and then `dps`.
    """

    def __init__(
        self,
        model: ContentModel,
        wand: Wand,
        passives: Sequence[Passive] = (),
        upgrades: Sequence[StatSet] = (),
        *,
        dummy_positions: Positions = SINGLE_DUMMY_POSITIONS,
        seconds: int = MEASUREMENT_SECONDS,
        integrator: Integrator | None = None,
    ) -> None:
        self._integrator = integrator
        battle = _create_unarmed_range(model, dummy_positions, SMALL_RANGE_CAPACITY)
        (self.worst_case,) = equip_player(battle, [wand], passives, upgrades)
        (self.program,) = battle.programs
        self.diagnostics = diagnose_wand(model, battle.state, 0, self.program)
        self.mana_capacity = battle.state.spell_vm.wands[0].mana_capacity
        self.op_limit = battle.state.spell_vm.wands[0].op_limit
        self.cast_averages: CastAverages | None = None
        self.mana_balance: ManaBalance | None = None
        self.dps = 0.0
        """Mean over the time measured so far. It converges as the initial mana is used up."""
        self.dps_by_slot: dict[int, float] = {}
        self.peak_bullet_count = 0
        self.progress = 0.0
        self._limit_warning_mask = 0

        create_range = partial(create_firing_range, model, wand, passives, upgrades, dummy_positions)
        self._pending_steps = chain(
            self._run_measurement(self._measure_casts, battle, create_range),
            self._run_measurement(partial(self._measure_damage, seconds=seconds), None, create_range),
        )

    @property
    def is_complete(self) -> bool:
        return self.progress == 1

    @property
    def limit_warnings(self) -> list[LimitWarning]:
        return decode_limit_warnings(self._limit_warning_mask)

    def run_for(self, budget_seconds: float) -> bool:
        """Simulate for about `budget_seconds` of wall time, and at least one tick. Return `is_complete`.

        The results do not depend on how the work is divided between calls.
        """
        deadline = perf_counter() + budget_seconds
        for _ in self._pending_steps:
            if perf_counter() >= deadline:
                break
        return self.is_complete

    def run_to_completion(self) -> WandReport:
        self.run_for(math.inf)
        return self

    def cancel_measurement(self) -> None:
        """Release the battles now. The pending generators form a reference cycle with the report, which delays that."""
        self._pending_steps = chain()

    def _run_measurement(
        self,
        measure: Callable[[Battle], Iterator[None]],
        battle: Battle | None,
        create_range: Callable[[BattleCapacity], Battle],
    ) -> Iterator[None]:
        """Run `measure` on a small range, and restart it on a full-size range if it exceeds the spawn budget."""
        battle = battle or create_range(SMALL_RANGE_CAPACITY)
        initial_warning_mask = self._limit_warning_mask
        for _ in measure(battle):
            if battle.state.clock.limit_warnings >> LimitWarning.SPAWN_BUDGET & 1:
                self._limit_warning_mask = initial_warning_mask
                yield from measure(create_range(FULL_RANGE_CAPACITY))
                return
            yield

    def _measure_casts(self, battle: Battle) -> Iterator[None]:
        state = battle.state
        wand = state.spell_vm.wands[0]
        total_op_count = total_mana = total_delay = 0.0
        for _ in range(SAMPLE_CAST_COUNT):
            set_fields(wand, cooldown_seconds=0, mana=self.mana_capacity)
            self._step_battle(battle)
            total_op_count += wand.last_op_count
            total_mana += wand.last_mana_cost
            total_delay += wand.last_cast_delay
            clear_friendly_attacks(battle)
            yield
        self.cast_averages = CastAverages(
            total_op_count / SAMPLE_CAST_COUNT,
            total_mana / SAMPLE_CAST_COUNT,
            total_delay / SAMPLE_CAST_COUNT,
            state.clock.bullet_count / SAMPLE_CAST_COUNT,
        )
        spent_per_second = total_mana / max(total_delay / state.player.haste, SAMPLE_CAST_COUNT * DT)
        deficit_per_second = spent_per_second - wand.mana_regen
        seconds_to_empty = self.mana_capacity / deficit_per_second if deficit_per_second > 0 else math.inf
        self.mana_balance = ManaBalance(spent_per_second, wand.mana_regen, seconds_to_empty)

    def _measure_damage(self, battle: Battle, seconds: int) -> Iterator[None]:
        state = battle.state
        for second in range(1, seconds + 1):
            for _ in range(TICKS_PER_SECOND):
                self._step_battle(battle)
                self.peak_bullet_count = max(self.peak_bullet_count, state.friendly_bullets.header.count)
                yield
            slot_dps = state.damage_stats.get_slot_totals(0) / second
            self.dps_by_slot = {slot: float(slot_dps[slot]) for slot in self.program.layout.cards if slot_dps[slot]}
            self.dps = float(slot_dps.sum())
            self.progress = second / seconds

    def _step_battle(self, battle: Battle) -> None:
        battle.integrator = self._integrator or battle.integrator
        step(battle, FIRE_INPUT)
        self._limit_warning_mask |= battle.state.clock.limit_warnings
