"""A heuristic model of one action's hits and damage, based on the stat block that the spell VM produced."""

import math
from typing import NamedTuple

from game.content.enums import Aim, AreaShape, EmissionForm, TriggerEvent
from game.content.motions import get_motion_properties

StatValues = dict[str, float]
"""The fields of a `StatBlock`, by name."""

TYPICAL_ENEMY_DISTANCE = 260.0
"""In pixels from the player."""
BOSS_ANGULAR_WIDTH = 0.45
"""In radians, as seen from `TYPICAL_ENEMY_DISTANCE`."""
CERTAIN_HIT_DISTANCE = 650.0
"""The distance in pixels within which an unaimed bullet is assumed to hit, at density 1."""

_DAMAGE_PER_STACK = {"burn": 6, "scorch": 16, "poison": 4, "corrode": 8, "bleed": 5}
_BONUS_PER_STACK = {"chill": 0.04, "freeze": 0.3, "slow": 0.05, "stun": 0.4, "shock": 0.12, "mark": 0.2, "brittle": 0.2}


class EnemyProfile(NamedTuple):
    """The assumed enemies of the next wave."""

    health: float
    density: float
    """From 0 to 1: how likely an unaimed bullet is to hit an enemy."""
    max_effective_dps: float
    """The saturation limit of one wand's useful damage per second."""
    minion_fraction: float = 1.0
    """The fraction of requested minions that the minion cap allows."""


class CombatEstimate(NamedTuple):
    """A damage amount or an event count, estimated against a crowd and against a boss."""

    crowd: float = 0.0
    boss: float = 0.0
    minion_seconds: float = 0.0

    def add_scaled(self, other: CombatEstimate, scale: CombatEstimate) -> CombatEstimate:
        return CombatEstimate(
            self.crowd + other.crowd * scale.crowd,
            self.boss + other.boss * scale.boss,
            self.minion_seconds + other.minion_seconds * scale.crowd,
        )


def compute_effective_dps(dps: float, enemy_profile: EnemyProfile) -> float:
    """Apply diminishing returns to `dps`, which saturates at `max_effective_dps`."""
    return dps * enemy_profile.max_effective_dps / (dps + enemy_profile.max_effective_dps)


def estimate_damage(stats: StatValues, enemy_profile: EnemyProfile, hits: CombatEstimate) -> CombatEstimate:
    """Return the damage of `hits`. Against a crowd, most overkill is discounted."""
    damage = _estimate_hit_damage(stats)
    overkill = max(damage - enemy_profile.health, 0.0) * 0.8
    return CombatEstimate(hits.crowd * (damage - overkill), hits.boss * damage, hits.minion_seconds)


def estimate_emission_count(stats: StatValues, enemy_profile: EnemyProfile) -> float:
    count = min(int(stats["count"]) * int(stats["copies"]), 1024) * (1 + int(stats["echo"]))
    return count * (enemy_profile.minion_fraction if stats["form"] == EmissionForm.SUMMON else 1.0)


def estimate_hits(stats: StatValues, enemy_profile: EnemyProfile, *, from_target: bool) -> CombatEstimate:
    """Return the hit count of one volley. `from_target` means that it starts on an enemy, which its bullets ignore."""
    count = estimate_emission_count(stats, enemy_profile)
    form = stats["form"]
    if stats["targets_allies"]:
        return CombatEstimate()
    if form == EmissionForm.SUMMON:
        seconds = count * stats["life"]
        return CombatEstimate(seconds * 1.6, seconds * 0.6, seconds)
    if form == EmissionForm.CHAIN:
        hits_per_chain = 1 + int(stats["bounce"]) * (0.4 + enemy_profile.density / 2)
        return CombatEstimate(count * hits_per_chain, count * (0 if from_target else 0.6))
    accuracy = _estimate_accuracy(stats, from_target)
    if form == EmissionForm.BULLET:
        hits_per_emission = _estimate_bullet_hits(stats, enemy_profile, accuracy, from_target)
    else:
        hits_per_emission = _estimate_area_hits(stats, enemy_profile, accuracy, from_target)
    return CombatEstimate(count * hits_per_emission.crowd, count * hits_per_emission.boss)


def estimate_trigger_count(
    stats: StatValues, enemy_profile: EnemyProfile, hits: CombatEstimate, trigger_event: TriggerEvent
) -> CombatEstimate:
    """Return how many times one volley raises `trigger_event`, which fires a payload or a follow-up."""
    count = estimate_emission_count(stats, enemy_profile)
    boss_hit_rate = min(hits.boss / count, 1.0)
    match trigger_event:
        case TriggerEvent.HIT:
            return hits
        case TriggerEvent.END:
            return CombatEstimate(count * min(0.3 + hits.crowd / count, 1.0), count * min(boss_hit_rate + 0.02, 1.0))
        case TriggerEvent.TIMER:
            is_persistent = stats["form"] in (EmissionForm.BULLET, EmissionForm.ZONE, EmissionForm.SUMMON)
            survival_fraction = 0.7 if stats["pierce"] > 2 else 0.4
            timer_event_count = count * int(stats["life"] / stats["timer"]) * is_persistent * survival_fraction
            return CombatEstimate(timer_event_count * 0.6, timer_event_count * (0.02 + 0.2 * boss_hit_rate))
        case TriggerEvent.KILL:
            return CombatEstimate(hits.crowd * min(_estimate_hit_damage(stats) / enemy_profile.health, 1.0) * 0.7)
        case TriggerEvent.BOUNCE:
            return CombatEstimate(hits.crowd * stats["bounce"] / (1 + stats["bounce"] + stats["pierce"]))
        case TriggerEvent.CRIT:
            return CombatEstimate(hits.crowd * stats["crit_chance"], hits.boss * stats["crit_chance"])


def _estimate_hit_damage(stats: StatValues) -> float:
    bonus = stats["crit_chance"] * (stats["crit_damage"] - 1) + stats["ambush"] * 0.3 + stats["exploit"] * 0.6
    bonus += stats["momentum"] * stats["speed"] / 1000 + stats["ramp"] * 0.4 + stats["execute"]
    bonus += stats["armor_pierce"] * 0.15
    damage_over_time = 0.0
    for status, bonus_per_stack in _BONUS_PER_STACK.items():
        bonus += min(stats[status], 1.5) * bonus_per_stack
    for status, damage_per_stack in _DAMAGE_PER_STACK.items():
        damage_over_time += stats[status] * damage_per_stack
    return stats["scaled_damage"] * max(1 + bonus, 0.1) + damage_over_time * stats["damage_scale"]


def _estimate_accuracy(stats: StatValues, from_target: bool) -> float:
    """Return the fraction of a volley that heads towards the targeted enemy."""
    count = int(stats["count"]) * int(stats["copies"])
    angular_gap = stats["gap"] * (count - 1) / TYPICAL_ENEMY_DISTANCE
    angular_width = stats["spread"] * (count > 1) + stats["scatter"] + angular_gap
    aim_error = abs(stats["sweep"]) + abs(stats["spin"]) + 4 * abs(stats["angle"]) + 6 * (stats["aim"] == Aim.RANDOM)
    if from_target and stats["aim"] not in (Aim.NEAREST, Aim.AT_TARGET):
        aim_error += 1
    return max(BOSS_ANGULAR_WIDTH / max(angular_width + aim_error * 2, BOSS_ANGULAR_WIDTH), 0.05)


def _estimate_targets_in_area(area: float, stats: StatValues, enemy_profile: EnemyProfile) -> float:
    return min(area * enemy_profile.density * 2.5e-4, stats["targets"])


def _estimate_bullet_hits(
    stats: StatValues, enemy_profile: EnemyProfile, accuracy: float, from_target: bool
) -> CombatEstimate:
    speed, life, accel = stats["speed"], stats["life"], stats["accel"]
    flight_seconds = min(life, speed / -accel) if accel < 0 else life
    distance = speed * flight_seconds + accel * flight_seconds * flight_seconds / 2 + stats["offset"]
    starts_at_target = from_target or stats["aim"] == Aim.AT_TARGET
    head_start = TYPICAL_ENEMY_DISTANCE * 0.6 * starts_at_target
    range_factor = min((distance + head_start) / (TYPICAL_ENEMY_DISTANCE * 1.3), 1.0)
    motion = get_motion_properties(stats["motion"])
    if motion.is_orbiting:
        accuracy = 0.1
        range_factor = 0.5
        distance = min(distance, TYPICAL_ENEMY_DISTANCE)
    homing_fraction = min(stats["homing"] / 4, 0.9) * min(life, 1.0)
    accuracy = accuracy * min(0.5 + speed / 1200, 1.0)
    boss_hit_rate = accuracy + (1 - accuracy) * homing_fraction * 0.5  # homing may pick another enemy
    accuracy += (1 - accuracy) * homing_fraction
    stray_hit_probability = min(enemy_profile.density * distance / CERTAIN_HIT_DISTANCE, 0.95)
    first_hits = CombatEstimate(
        accuracy * range_factor + (1 - accuracy) * stray_hit_probability,
        boss_hit_rate * range_factor * range_factor * (not from_target),
    )
    blast_radius = stats["blast"] * stats["area"]
    blast_area = math.pi * blast_radius * blast_radius
    splash_hits = _estimate_targets_in_area(blast_area, stats, enemy_profile) + min(blast_radius / 50, 1.0)
    if motion.is_ballistic:
        return CombatEstimate(splash_hits * (0.3 + 0.5 * accuracy), min(blast_radius / 70, 1.0) * accuracy)
    next_hit_probability = min(enemy_profile.density * (0.6 + stats["radius"] / 60) + homing_fraction * 0.4, 0.9)
    pierce_ratio = next_hit_probability * min(stats["pierce_damage"], 1.1)
    bounce_ratio = min((0.55 + enemy_profile.density * 0.4) * stats["bounce_damage"], 1.0)
    split_hits = int(stats["split"]) * 0.35 * enemy_profile.density
    extra_hits = _sum_geometric_series(pierce_ratio, stats["pierce"]) + split_hits
    extra_hits += _sum_geometric_series(bounce_ratio, stats["bounce"])
    return CombatEstimate(first_hits.crowd * (1 + extra_hits + splash_hits), first_hits.boss * (1 + (blast_radius > 0)))


def _estimate_area_hits(
    stats: StatValues, enemy_profile: EnemyProfile, accuracy: float, from_target: bool
) -> CombatEstimate:
    radius, length = stats["radius"] * stats["area"], stats["length"] * stats["area"]
    if stats["form"] == EmissionForm.BEAM or stats["area_shape"] == AreaShape.RECTANGLE:
        area = length * (2 * radius + 24)
        extent = length
    elif stats["area_shape"] == AreaShape.FAN:
        area = length * length * stats["arc"] / 2
        extent = length
    else:
        area = math.pi * radius * radius
        extent = radius
        accuracy = 1.0
    starts_at_target = from_target or stats["aim"] == Aim.AT_TARGET
    range_factor = 1 / (1 + stats["arming"]) if starts_at_target else min(extent / TYPICAL_ENEMY_DISTANCE / 1.3, 1.0)
    pulse_count = 1 + int(stats["life"] / stats["interval"]) * 0.5 * (stats["form"] == EmissionForm.ZONE)
    target_limit = stats["targets"] + stats["pierce"]
    target_count = min(accuracy + _estimate_targets_in_area(area, stats, enemy_profile), target_limit)
    # Enemies around a boss use up part of the `targets` limit.
    boss_hit_rate = accuracy * range_factor * range_factor * min(0.4 + stats["targets"] / 40, 1.0)
    return CombatEstimate(target_count * range_factor * pulse_count, boss_hit_rate * pulse_count)


def _sum_geometric_series(ratio: float, term_count: float) -> float:
    """Return `ratio + ratio**2 + ...` over `term_count` terms: the extra hits when each may lead to another."""
    total = 0.0
    term = 1.0
    for _ in range(int(term_count)):
        term *= ratio
        total += term
    return total
