"""Scores a wand in about a millisecond: the spell VM runs its casts, and `damage_model` replaces the combat."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from game.bots.damage_model import (
    CombatEstimate,
    EnemyProfile,
    StatValues,
    compute_effective_dps,
    estimate_damage,
    estimate_hits,
    estimate_trigger_count,
)
from game.content.cards import Card
from game.content.enums import Operand, TriggerEvent
from game.content.model import DUMMY_KIND
from game.content.stat_sets import ATTRIBUTE_COLUMNS, StatSet
from game.content.wands import Wand, WandSlot
from game.core.records import INVALID_INDEX, get_dtype, set_fields
from game.core.rng import hash_combine
from game.run.player_stats import collect_upgrade_stat_sets, get_passives
from game.run.progress import OwnedCard
from game.run.run import Run
from game.run.waves import compute_health_multiplier, forecast_wave, get_danger_levels
from game.sim.battle import create_battle, spawn_unit
from game.sim.step import step
from game.spells.compiler import compile_wand
from game.spells.layout import resolve_layout, slot_to_position
from game.spells.loader import load_wand
from game.spells.vm import run_casts
from game.state.battle_state import BattleCapacity
from game.state.player import PlayerInput
from game.state.spell_vm import get_program_address
from game.state.stat_blocks import MAX_PAYLOAD_DEPTH, StatBlock

TYPICAL_ENEMY_HEALTH = 22
TYPICAL_WAVE_SECONDS = 30
DEFAULT_BOSS_WEIGHT, BOSS_WAVE_BOSS_WEIGHT = 1.5, 3.0
SAMPLED_CAST_COUNT = 6
"""The number of casts sampled for a wand that reads non-constant operands."""
MAX_SAMPLED_VOLLEYS = 8
"""A cast with more volleys than this is estimated from an evenly spaced sample."""

_SANDBOX_CAPACITY = BattleCapacity(friendly_bullets=4096, hostile_bullets=16, units=8, spawns_per_tick=512, zones=16)
_DUMMY_POSITIONS = ((240, 0), (-150, 110))
_STAT_BLOCK_FIELDS = get_dtype(StatBlock).names or ()

PayloadCache = dict[tuple[int, int], CombatEstimate]
"""The estimate for each payload of one cast, keyed by (program address, depth)."""


class WandBuild(NamedTuple):
    """A wand whose cards fill its first slots, with no closing brackets: every body extends to the end."""

    core_id: str
    cards: tuple[OwnedCard, ...] = ()


class WandEstimator:
    """Scores builds against the next wave, using the run's passives and upgrades plus any extra stat sets."""

    def __init__(
        self, run: Run, extra_attributes: Sequence[StatSet] = (), extra_bullet_stats: Sequence[StatSet] = ()
    ) -> None:
        self._model = run.model
        catalogue = run.model.catalogue
        passives = get_passives(catalogue, run.progress)
        self._passive_stat_sets = [*(passive.changes for passive in passives), *extra_bullet_stats]
        stat_sets = [
            *(passive.attributes for passive in passives),
            *collect_upgrade_stat_sets(catalogue, run.progress),
            *extra_attributes,
        ]
        self.attributes = ATTRIBUTE_COLUMNS.compute_modified_defaults(stat_sets)
        next_wave = forecast_wave(catalogue, run.wave + 1)
        danger = get_danger_levels(catalogue)[run.progress.setup.danger]
        density = min(0.12 + 0.04 * run.wave, 0.9)
        health = TYPICAL_ENEMY_HEALTH * next_wave.plan.health * compute_health_multiplier(danger, run.wave + 1)
        self._enemy_profile = EnemyProfile(health, density, max_effective_dps=health * (30 + 2.5 * run.wave * run.wave))
        self._boss_weight = BOSS_WAVE_BOSS_WEIGHT if next_wave.bosses else DEFAULT_BOSS_WEIGHT
        self._score_cache: dict[WandBuild, float] = {}

        self._sandbox = create_battle(run.model, capacity=_SANDBOX_CAPACITY)
        for x, y in _DUMMY_POSITIONS:
            spawn_unit(self._sandbox, DUMMY_KIND, x, y)
        step(self._sandbox, PlayerInput())
        set_fields(self._sandbox.state.player, is_moving=True, **self.attributes)

    def create_wand(self, build: WandBuild) -> Wand:
        core = self._model.catalogue.cores[build.core_id]
        indexed_cards = enumerate(build.cards)
        slots = (
            WandSlot(spell_id=card.id, tier=card.tier, position=slot_to_position(core, slot))
            for slot, card in indexed_cards
        )
        return Wand(core_id=build.core_id, slots=tuple(slots))

    def get_score(self, build: WandBuild) -> float:
        """Return the cached score of `build`: a weighted sum of effective crowd and boss damage per second."""
        if build not in self._score_cache:
            self._score_cache[build] = self._compute_score(build)
        return self._score_cache[build]

    def _compute_score(self, build: WandBuild) -> float:
        cards = [self._model.catalogue.cards[card.id] for card in build.cards]
        if not any(card.action for card in cards) or any(map(_has_health_cost, cards)):
            return 0.0
        state = self._sandbox.state
        program = compile_wand(self._model, resolve_layout(self._model.catalogue, self.create_wand(build)))
        load_wand(self._model, state, 0, program, self._passive_stat_sets)
        cast_count = SAMPLED_CAST_COUNT if (program.code["operand_source"] != Operand.CONSTANT).any() else 1
        enemy_profile = self._enemy_profile
        minion_cap = max(self.attributes["minion_cap"], 1)
        per_second = self._estimate_per_second(cast_count, enemy_profile)
        if per_second.minion_seconds > minion_cap:
            capped_profile = enemy_profile._replace(minion_fraction=minion_cap / per_second.minion_seconds)
            per_second = self._estimate_per_second(cast_count, capped_profile)
        crowd_dps = compute_effective_dps(per_second.crowd, enemy_profile)
        boss_dps = compute_effective_dps(per_second.boss, enemy_profile)
        return crowd_dps + boss_dps * self._boss_weight

    def _estimate_per_second(self, cast_count: int, enemy_profile: EnemyProfile) -> CombatEstimate:
        """Return the loaded wand's output per second, limited by cast delay, mana and one cast per tick."""
        state = self._sandbox.state
        wand = state.spell_vm.wands[0]
        total = CombatEstimate()
        mana = 0.0
        seconds = 0.0
        for cast_index in range(cast_count):
            state.stat_blocks.header.free_count = len(state.stat_blocks.records)
            set_fields(state.clock, rng_key=hash_combine(0, cast_index))
            set_fields(wand, mana=wand.mana_capacity * 0.3)
            cast_estimate = self._estimate_cast(get_program_address(0), 0, enemy_profile, {}, from_target=False)
            total = total.add_scaled(cast_estimate, CombatEstimate(1, 1))
            mana += wand.last_mana_cost
            seconds += wand.last_cast_delay / self.attributes["haste"]
        mana_per_second = float(wand.mana_regen + wand.mana_capacity / TYPICAL_WAVE_SECONDS)
        seconds = max(seconds, mana / mana_per_second, cast_count / 60)
        rate = (1 + float(wand.moving_bonus)) / seconds
        return CombatEstimate().add_scaled(total, CombatEstimate(rate, rate))

    def _estimate_cast(
        self, address: int, depth: int, enemy_profile: EnemyProfile, payload_cache: PayloadCache, *, from_target: bool
    ) -> CombatEstimate:
        state = self._sandbox.state
        queue = state.volleys[0]
        queue.header.count = 0
        state.casts.header.count = 1
        set_fields(
            state.casts.records[0],
            wand_index=0,
            caster_handle=INVALID_INDEX,
            target_handle=INVALID_INDEX,
            dx=1,
            program_address=address,
            depth=depth,
            should_pay_mana=depth == 0,
            power=self.attributes["power"],
        )
        run_casts(self._model, state, state.casts, _SANDBOX_CAPACITY.spawns_per_tick)
        block_indices = queue.get_live_records()["block_index"].tolist()
        sample = block_indices[:: len(block_indices) // MAX_SAMPLED_VOLLEYS + 1]
        total = CombatEstimate()
        for block_index in sample:
            sample_weight = len(block_indices) / len(sample)
            estimate = self._estimate_volley(block_index, depth, enemy_profile, payload_cache, from_target=from_target)
            total = total.add_scaled(estimate, CombatEstimate(sample_weight, sample_weight))
        return total

    def _estimate_volley(
        self,
        block_index: int,
        depth: int,
        enemy_profile: EnemyProfile,
        payload_cache: PayloadCache,
        *,
        from_target: bool,
    ) -> CombatEstimate:
        record = self._sandbox.state.stat_blocks.records[block_index]
        stats: StatValues = dict(zip(_STAT_BLOCK_FIELDS, cast(Any, record).item()))
        hits = estimate_hits(stats, enemy_profile, from_target=from_target)
        total = estimate_damage(stats, enemy_profile, hits)
        follow_ups = ((TriggerEvent.HIT, int(stats["on_hit"])), (TriggerEvent.END, int(stats["on_end"])))
        for trigger_event, follow_up_index in follow_ups:
            if follow_up_index != INVALID_INDEX:
                estimate = self._estimate_volley(follow_up_index, depth, enemy_profile, payload_cache, from_target=True)
                total = total.add_scaled(estimate, estimate_trigger_count(stats, enemy_profile, hits, trigger_event))
        for trigger_event, address in zip(TriggerEvent, record.payload_addresses.tolist()):
            if address != INVALID_INDEX and depth < MAX_PAYLOAD_DEPTH:
                if (address, depth) not in payload_cache:
                    starts_on_target = trigger_event != TriggerEvent.TIMER
                    payload_cache[address, depth] = self._estimate_cast(
                        address, depth + 1, enemy_profile, payload_cache, from_target=starts_on_target
                    )
                trigger_count = estimate_trigger_count(stats, enemy_profile, hits, trigger_event)
                total = total.add_scaled(payload_cache[address, depth], trigger_count)
        return total


def _has_health_cost(card: Card) -> bool:
    """Return whether casting `card` costs health, which would kill a bot that fires continuously."""
    drawback = card.modifier and card.modifier.drawback
    return bool((card.action and card.action.get_stat("blood")) or (drawback and getattr(drawback, "blood", 0)))
