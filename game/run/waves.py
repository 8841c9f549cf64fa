"""Converts wave plans into the spawn schedule of a battle."""

import math
from dataclasses import dataclass
from typing import cast

import numpy as np

from game.content.catalogue import Catalogue
from game.content.enums import Rank
from game.content.model import ContentModel
from game.content.units import UnitKind, format_elite_id
from game.content.waves import LAST_WAVE, Danger, Formation, SpawnGroup, WavePlan
from game.core.deterministic_math import NEVER, TICKS_PER_SECOND, to_ticks
from game.core.errors import InputError, ValidationIssue
from game.core.records import Table, allocate_table, set_fields
from game.core.rng import RandomStream, hash_combine
from game.run.formations import compute_formation_offsets, sample_uniform_array
from game.sim.battle import Battle
from game.state.clock import ScheduledSpawn

MAX_GROWTH_MULTIPLIER = 1e9
"""Caps the scaling of Endless waves, far below the float32 limit."""
BOSS_FATIGUE_DELAY_TICKS = to_ticks(60)
"""The time after its spawn at which a boss starts to lose resistance."""


@dataclass(frozen=True)
class WaveForecast:
    """A preview of an upcoming wave."""

    plan: WavePlan
    """Provides the wave's `name`, `kind` and `seconds`."""
    bosses: tuple[UnitKind, ...]
    new_enemies: tuple[UnitKind, ...]
    """The non-boss enemies that appear in no earlier wave."""


def get_danger_levels(catalogue: Catalogue) -> dict[int, Danger]:
    """Return the danger definitions keyed by level, in ascending order."""
    return {danger.level: danger for danger in sorted(catalogue.dangers.values(), key=lambda danger: danger.level)}


def resolve_wave_plan(catalogue: Catalogue, wave_number: int) -> WavePlan:
    """Return the latest plan that has `wave_number` or recurs on it, scaled by its recurrence count.

    If there is none, the closest earlier plan is repeated.
    """
    earlier_plans = sorted(
        (plan for plan in catalogue.waves.values() if plan.number <= wave_number), key=lambda plan: plan.number
    )
    if not earlier_plans:
        raise InputError(ValidationIssue("waves", "number", f"no wave has a number of {wave_number} or lower"))
    for plan in reversed(earlier_plans):
        if plan.number == wave_number:
            return plan
        if plan.recurs and (wave_number - plan.number) % plan.recurs.every == 0:
            recurrence_count = (wave_number - plan.number) // plan.recurs.every
            health = plan.health * _compute_growth(plan.recurs.health, recurrence_count)
            attack = plan.attack * _compute_growth(plan.recurs.attack, recurrence_count)
            return plan.model_copy(update={"health": health, "attack": attack})
    return earlier_plans[-1]


def _compute_growth(factor: float, exponent: int) -> float:
    """Return the capped power by repeated multiplication, because `**` rounds differently between machines."""
    return min(math.prod([factor] * exponent), MAX_GROWTH_MULTIPLIER)


def compute_health_multiplier(danger_level: Danger, wave_number: int) -> float:
    """Return the enemy health multiplier of `danger_level` on `wave_number`. It stops growing at `LAST_WAVE`."""
    return danger_level.health * _compute_growth(danger_level.growth, min(wave_number, LAST_WAVE) - 1)


def forecast_wave(catalogue: Catalogue, wave_number: int, danger: int = 0) -> WaveForecast:
    plan = resolve_wave_plan(catalogue, wave_number)
    earlier_plans = (earlier_plan for earlier_plan in catalogue.waves.values() if earlier_plan.number < wave_number)
    seen_enemy_ids = {squad.enemy for earlier_plan in earlier_plans for squad in _select_squads(earlier_plan, danger)}
    kinds = [catalogue.enemies[name] for name in dict.fromkeys(squad.enemy for squad in _select_squads(plan, danger))]
    bosses = tuple(kind for kind in kinds if kind.rank is Rank.BOSS)
    new_enemies = tuple(kind for kind in kinds if kind.rank is not Rank.BOSS and kind.id not in seen_enemy_ids)
    return WaveForecast(plan, bosses, new_enemies)


def configure_wave(battle: Battle, wave_number: int, danger: int, seed: int) -> None:
    """Schedule a wave's spawns and scaling in a new `battle`. The result does not depend on earlier waves."""
    model, state = battle.model, battle.state
    plan = resolve_wave_plan(model.catalogue, wave_number)
    danger_levels = get_danger_levels(model.catalogue)
    if danger not in danger_levels:
        reason = f"there is no level {danger}; the levels are {', '.join(map(str, danger_levels))}"
        raise InputError(ValidationIssue("danger", "", reason))
    danger_level = danger_levels[danger]
    stream = RandomStream(hash_combine(RandomStream.from_seed(seed, "waves").key, wave_number))
    squad_spawns = [
        _schedule_squad(model, plan, squad, danger_level.crowd, stream) for squad in _select_squads(plan, danger)
    ]
    scheduled_spawns = np.concatenate([allocate_table(ScheduledSpawn, 0), *squad_spawns])
    tick_order = np.argsort(scheduled_spawns["tick"], kind="stable")
    state.scheduled_spawns = cast(Table[ScheduledSpawn], scheduled_spawns[tick_order])

    spawn_traits = model.unit_traits[state.scheduled_spawns["kind"]]
    boss_count = int(np.count_nonzero(spawn_traits["rank"] == Rank.BOSS))
    total_gold = math.fsum(spawn_traits["gold_reward"][spawn_traits["rank"] == Rank.COMMON].tolist())
    set_fields(
        state.wave,
        number=wave_number,
        end_tick=NEVER if boss_count else to_ticks(plan.seconds),
        remaining_boss_count=boss_count,
        health_scale=plan.health * compute_health_multiplier(danger_level, wave_number),
        attack_scale=plan.attack * danger_level.attack,
        reward_scale=plan.gold / total_gold if total_gold else 1,
        rank=danger_level.rank,
        spawned_count=0,
    )


def apply_boss_fatigue(battle: Battle, danger: int) -> None:
    """Lower the resistances of bosses older than `BOSS_FATIGUE_DELAY_TICKS` once per second. Call after each tick.

    Single-target damage varies fiftyfold between builds, so the weakest would otherwise fight for minutes.
    """
    if battle.tick % TICKS_PER_SECOND == 0 and battle.state.wave.remaining_boss_count > 0:
        units = battle.state.units.get_live_records()
        is_fatigued = (units["rank"] == Rank.BOSS) & (units["spawn_tick"] + BOSS_FATIGUE_DELAY_TICKS <= battle.tick)
        units["resistances"][is_fatigued] -= get_danger_levels(battle.model.catalogue)[danger].fatigue


def _select_squads(plan: WavePlan, danger: int) -> list[SpawnGroup]:
    return [squad for squad in plan.squads if squad.danger <= danger]


def _schedule_squad(
    model: ContentModel, plan: WavePlan, squad: SpawnGroup, count_multiplier: float, stream: RandomStream
) -> Table[ScheduledSpawn]:
    enemy = model.catalogue.enemies[squad.enemy]
    group_count = plan.count_repetitions(squad)
    is_common = enemy.rank is Rank.COMMON
    if squad.elite and is_common:
        kind_ids = [format_elite_id(enemy.id, elite) for elite in model.catalogue.elites]
    else:
        kind_ids = [enemy.id]
    kind_indices = np.array([model.kind_index_by_id[name] for name in kind_ids])
    member_count = int(squad.count * count_multiplier + 0.5) if is_common and not squad.elite else squad.count

    # The spawns of a scattered group are staggered over the interval until the next group.
    stagger_fractions = np.arange(member_count) / member_count * (squad.formation is Formation.SCATTER)
    spawn_seconds = squad.start + (np.arange(group_count)[:, None] + stagger_fractions) * (squad.every or 0)
    radius = float(model.unit_traits["radius"][kind_indices].max())
    offsets = compute_formation_offsets(squad.formation, group_count, member_count, squad.distance, radius, stream)

    scheduled_spawns = allocate_table(ScheduledSpawn, group_count * member_count)
    scheduled_spawns["tick"] = 1 + spawn_seconds.ravel() * TICKS_PER_SECOND
    group_choices = (sample_uniform_array(stream, group_count) * len(kind_indices)).astype(np.int64)
    scheduled_spawns["kind"] = kind_indices[group_choices].repeat(member_count)
    scheduled_spawns["x"], scheduled_spawns["y"] = offsets.reshape(-1, 2).T
    return scheduled_spawns[scheduled_spawns["tick"] <= to_ticks(plan.seconds)]
