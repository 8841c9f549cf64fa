"""The single declaration of each stat. Its column, validation, tooltip and form field are derived from it."""

import math
from dataclasses import dataclass
from enum import Enum
from typing import Any

from game.content.enums import Aim, Element, Motion, NamedEnum
from game.core.records import Record, f32


class CombineMode(Enum):
    """How a modifier is applied to a stat, and therefore how modifiers stack."""

    ADD = "add"
    MULTIPLY = "multiply"
    REPLACE = "replace"


@dataclass(frozen=True)
class StatSpec:
    unit: str
    """Selects the display format. A "%" stat is stored as a fraction of 1."""
    default: float
    combine_mode: CombineMode
    min_value: float
    max_value: float
    is_inherited: bool = True
    """Whether modifiers also apply to an action's follow-ups."""
    enum_type: type[NamedEnum] | None = None


def declare_additive(
    unit: str, default: float, min_value: float, max_value: float, *, is_inherited: bool = True
) -> Any:
    return StatSpec(unit, default, CombineMode.ADD, min_value, max_value, is_inherited)


def declare_multiplicative(
    unit: str, default: float, min_value: float, max_value: float, *, is_inherited: bool = True
) -> Any:
    return StatSpec(unit, default, CombineMode.MULTIPLY, min_value, max_value, is_inherited)


def declare_enum(default: NamedEnum, *, is_inherited: bool = True) -> Any:
    return StatSpec("", default, CombineMode.REPLACE, 0, len(type(default)) - 1, is_inherited, type(default))


_STATUS_STACKS = declare_additive("stacks", 0, 0, 16)


class BulletStats(Record):
    """The stats of an emission of any form."""

    # Stacks applied per hit; the fractional part is a probability.
    # These come first and in `Status` order, so that a status's value is its column.
    burn: f32 = _STATUS_STACKS
    scorch: f32 = _STATUS_STACKS
    poison: f32 = _STATUS_STACKS
    corrode: f32 = _STATUS_STACKS
    chill: f32 = _STATUS_STACKS
    freeze: f32 = _STATUS_STACKS
    slow: f32 = _STATUS_STACKS
    stun: f32 = _STATUS_STACKS
    wet: f32 = _STATUS_STACKS
    shock: f32 = _STATUS_STACKS
    oil: f32 = _STATUS_STACKS
    mark: f32 = _STATUS_STACKS
    bleed: f32 = _STATUS_STACKS
    brittle: f32 = _STATUS_STACKS
    weaken: f32 = _STATUS_STACKS
    charm: f32 = _STATUS_STACKS

    # Hit effects.
    damage: f32 = declare_additive("", 0, 0, 1e9)
    multiplier: f32 = declare_multiplicative("x", 1, 0, 1e6)
    boost: f32 = declare_additive("%", 0, 0, 100)  # bonus damage; additive, so it does not compound in a loop
    element: f32 = declare_enum(Element.PHYSICAL)
    crit_chance: f32 = declare_additive("%", 0, 0, 1)
    crit_damage: f32 = declare_additive("x", 2, 1, 100)
    armor_pierce: f32 = declare_additive("%", 0, 0, 1)
    knockback: f32 = declare_additive("px/s", 0, -2000, 2000)  # negative values pull
    status_time: f32 = declare_multiplicative("x", 1, 0.1, 10)
    exploit: f32 = declare_additive("%", 0, 0, 10)  # bonus damage per status on the target
    execute: f32 = declare_additive("%", 0, 0, 0.5)  # kills a non-boss target below this health fraction
    ambush: f32 = declare_additive("%", 0, 0, 20)  # bonus damage against targets at full health
    leech: f32 = declare_additive("%", 0, 0, 1)  # chance that a kill heals the player by 1
    siphon: f32 = declare_additive("mana", 0, 0, 100)  # mana refunded to the wand per kill
    bounty: f32 = declare_additive("%", 0, 0, 1)  # chance that a kill drops 1 extra gold

    # Volley layout, and costs to the caster.
    count: f32 = declare_additive("", 1, 1, 256, is_inherited=False)
    copies: f32 = declare_multiplicative("x", 1, 1, 32, is_inherited=False)
    spread: f32 = declare_additive("rad", 0, 0, math.tau, is_inherited=False)  # total fan angle; a full turn is a ring
    scatter: f32 = declare_additive("rad", 0, 0, math.tau, is_inherited=False)
    gap: f32 = declare_additive("px", 0, 0, 200, is_inherited=False)  # lateral spacing between bullets
    angle: f32 = declare_additive("rad", 0, -100, 100, is_inherited=False)
    sweep: f32 = declare_additive("rad/s", 0, -30, 30, is_inherited=False)  # rotates the aim direction over time
    offset: f32 = declare_additive("px", 0, -1000, 1000, is_inherited=False)  # forward offset of the spawn position
    aim: f32 = declare_enum(Aim.FORWARD, is_inherited=False)
    echo: f32 = declare_additive("", 0, 0, 8, is_inherited=False)  # delayed repeats of the volley
    delay: f32 = declare_additive("s", 0, -2, 30, is_inherited=False)
    recoil: f32 = declare_additive("px/s", 0, -1500, 1500, is_inherited=False)
    blood: f32 = declare_additive("hp", 0, 0, 50, is_inherited=False)  # health cost per volley; never lethal

    # Flight.
    speed: f32 = declare_multiplicative("px/s", 500, 0, 20_000)
    accel: f32 = declare_additive("px/s²", 0, -20_000, 20_000)
    radius: f32 = declare_multiplicative("px", 6, 1, 600)
    life: f32 = declare_multiplicative("s", 1.5, 0.01, 60)
    motion: f32 = declare_enum(Motion.STRAIGHT, is_inherited=False)
    spin: f32 = declare_additive("rad/s", 0, -60, 60)
    sway: f32 = declare_additive("rad", 0.7, 0, 1.5)  # angular amplitude of `Motion.WAVE`
    orbit_radius: f32 = declare_additive("px", 90, 20, 600)
    growth: f32 = declare_additive("px/s", 0, -100, 400)  # rate of change of `radius`
    ramp: f32 = declare_additive("%/s", 0, -5, 20)  # bonus damage per second of age
    momentum: f32 = declare_additive("%", 0, 0, 10)  # bonus damage per 1,000 px/s of speed
    homing: f32 = declare_additive("rad/s", 0, 0, 180)
    homing_range: f32 = declare_additive("px", 400, 0, 3000)
    timer: f32 = declare_multiplicative("s", 0.4, 0.05, 10)  # period of a timer trigger

    # After a hit.
    pierce: f32 = declare_additive("", 0, 0, 31)
    pierce_damage: f32 = declare_additive("x", 1, 0, 3)
    bounce: f32 = declare_additive("", 0, 0, 31)
    bounce_range: f32 = declare_additive("px", 250, 0, 2000)
    bounce_damage: f32 = declare_additive("x", 0.9, 0, 2)
    bounce_speed: f32 = declare_additive("x", 1, 0.1, 2)
    ricochet: f32 = declare_additive("", 0, 0, 31)  # number of bounces off the arena walls
    split: f32 = declare_additive("", 0, 0, 16)  # half-damage shards spawned by the first hit
    blast: f32 = declare_additive("px", 0, 0, 400)  # radius of the explosion when the bullet ends

    # Areas.
    area: f32 = declare_multiplicative("x", 1, 0.1, 6)
    length: f32 = declare_multiplicative("px", 400, 1, 3000)
    arc: f32 = declare_additive("rad", 1, 0.05, math.tau)
    interval: f32 = declare_multiplicative("s", 0.5, 0.05, 10)
    targets: f32 = declare_additive("", 32, 1, 512)  # maximum units per hit, nearest first
    arming: f32 = declare_additive("s", 0, 0, 10)  # visible but inactive for this long
    ward: f32 = declare_additive("", 0, 0, 1)  # 1 destroys hostile bullets in the area
    heal: f32 = declare_additive("%", 0, 0, 1)  # fraction of maximum health, for areas that target allies
    barrier: f32 = declare_additive("%", 0, 0, 2)  # shield, as a fraction of maximum health


class PlayerAttributes(Record):
    """The stats of the player."""

    max_health: f32 = declare_additive("hp", 100, 1, 10_000)
    regeneration: f32 = declare_additive("hp/s", 0, 0, 100)
    armor: f32 = declare_additive("", 0, 0, 1000)
    dodge: f32 = declare_additive("%", 0, 0, 0.6)
    speed: f32 = declare_multiplicative("px/s", 300, 100, 700)
    dash_cooldown: f32 = declare_multiplicative("s", 1.4, 0.3, 10)
    power: f32 = declare_additive("%", 1, 0.1, 1000)
    physical_power: f32 = declare_additive("%", 1, 0, 100)
    fire_power: f32 = declare_additive("%", 1, 0, 100)
    frost_power: f32 = declare_additive("%", 1, 0, 100)
    storm_power: f32 = declare_additive("%", 1, 0, 100)
    venom_power: f32 = declare_additive("%", 1, 0, 100)
    arcane_power: f32 = declare_additive("%", 1, 0, 100)
    haste: f32 = declare_additive("%", 1, 0.2, 20)
    mana_capacity: f32 = declare_additive("%", 1, 0.2, 100)
    mana_regen: f32 = declare_additive("%", 1, 0.1, 100)
    cpu_limit: f32 = declare_additive("", 0, -4, 20)  # added to each core's `cpu_limit`
    minion_cap: f32 = declare_additive("", 8, 0, 128)
    pickup_range: f32 = declare_multiplicative("px", 130, 20, 4000)
    luck: f32 = declare_additive("%", 1, 0, 20)
    gold_gain: f32 = declare_additive("%", 1, 0, 20)
    experience_gain: f32 = declare_additive("%", 1, 0, 20)
    enemy_health: f32 = declare_multiplicative("%", 1, 0.1, 10)

    # Economy, used only between waves.
    prices: f32 = declare_multiplicative("%", 1, 0.25, 10)
    resale: f32 = declare_additive("%", 0.4, 0, 1)  # fraction of an item's price refunded on sale
    free_rerolls: f32 = declare_additive("", 0, 0, 10)  # per shop visit
    income: f32 = declare_additive("", 0, 0, 1000)  # gold after each wave
    interest: f32 = declare_additive("%", 0, 0, 1)  # paid on unspent gold
    card_income: f32 = declare_additive("", 0, 0, 5)  # cards after each wave; the fractional part is a chance
    bomb_income: f32 = declare_additive("", 0.25, 0, 5)  # bombs after each wave; fractions accumulate
    duplicates: f32 = declare_additive("%", 0.15, 0, 1)  # chance that a shop card is one that the player owns


def _collect_stat_specs(record_type: type[Record]) -> dict[str, StatSpec]:
    return {name: getattr(record_type, name) for name in record_type.__annotations__}


BULLET_STATS = _collect_stat_specs(BulletStats)
ATTRIBUTES = _collect_stat_specs(PlayerAttributes)
STAT_COUNT = len(BULLET_STATS)
