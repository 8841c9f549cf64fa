"""The records that content compiles to. Kernels access content only through these."""

from typing import Annotated

import numpy as np

from game.content.enums import Element
from game.content.stats import STAT_COUNT
from game.content.units import MAX_PHASES
from game.core.records import Floats, Record, Table, f32, flag, i16, i32, u8
from game.jit.structs import KernelStruct

StatVector = Annotated[Floats, (np.float32, STAT_COUNT)]


class StatModifier(Record):
    """One or more compiled modifiers. Each stat becomes `stat * scale + shift`."""

    scale: StatVector
    shift: StatVector
    mark_mask: i32  # one bit per `ModifierMark`
    multicast_count: i32


class EmissionRecord(Record):
    base_stats: StatVector
    damage_coefficient: f32
    chance: f32
    spawn_id: i32  # the unit kind of a summon, or the entry address of a pattern
    tree_size: i32  # its follow-ups are the next `tree_size - 1` records
    on_hit: i32  # emission index, or INVALID_INDEX
    on_end: i32  # emission index, or INVALID_INDEX
    form: u8
    area_shape: u8
    follows_caster: flag
    is_aura: flag
    targets_allies: flag


class StatLimits(Record):
    min_values: StatVector
    max_values: StatVector
    is_inherited: StatVector  # 1 or 0


class SpellTables(KernelStruct):
    """The compiled emissions, modifiers and stat limits that the spell VM reads."""

    emissions: Table[EmissionRecord]
    modifiers: Table[StatModifier]
    stat_limits: StatLimits


class StatusRecord(Record):
    duration_ticks: i32
    priority: i32
    max_stacks: i32
    weaker_status: i32  # the status that this one outranks, or INVALID_INDEX
    stronger_status: i32  # the status that outranks this one, or INVALID_INDEX
    control_immune_fallback: i32
    element: i32
    damage_per_second: f32
    speed_reduction: f32
    vulnerability: f32
    armor_reduction: f32
    damage_dealt_reduction: f32
    crit_chance_bonus: f32
    is_disabling: flag
    is_charming: flag


class ReactionRecord(Record):
    required_status_mask: i32  # one bit per `Status`
    status: i32
    required_stacks: i32
    element: i32  # INVALID_INDEX if no element is required
    consumed_status_mask: i32  # one bit per `Status`
    applied_status: i32  # INVALID_INDEX if none
    emission: i32  # INVALID_INDEX if none
    damage_fraction: f32


class SkillRecord(Record):
    cooldown_seconds: f32
    wind_up_seconds: f32
    recovery_seconds: f32
    range: f32
    attack_coefficient: f32
    root_seconds: f32
    lunge_speed: f32
    lunge_seconds: f32
    blink_distance: f32
    emission: i32  # INVALID_INDEX if none
    phase: i32  # INVALID_INDEX if used in every phase
    targeting_mode: u8
    targets_allies: flag
    fires_on_death: flag
    kills_caster: flag


class UnitTraits(Record):
    """The initial values of a unit, compiled from `UnitKind` and `UnitMovement`, which document them."""

    radius: f32
    max_health: f32
    armor: f32
    dodge_chance: f32
    guard_fraction: f32
    resistances: Annotated[Floats, (np.float32, len(Element))]
    knockback_scale: f32  # multiplies knockback received
    hit_invulnerability_ticks: i16
    rank: u8
    is_control_immune: flag  # cannot be disabled or charmed
    is_ai_disabled: flag  # keeps its velocity and ignores the arena walls
    kind: i16
    first_skill_index: i16  # its skills are consecutive in the skill table, highest priority first
    skill_count: i16
    attack: f32
    contact_damage_scale: f32
    regeneration_rate: f32
    speed: f32
    steering_rate: f32
    turn_rate: f32
    preferred_distance: f32
    strafe_factor: f32
    weave_amplitude: f32
    hop_period: f32
    sight_range: f32
    flee_threshold: f32
    separation_strength: f32
    attack_speed: f32
    cooldown_rate: f32
    phase_thresholds: Annotated[Floats, (np.float32, MAX_PHASES)]  # health fraction that ends each phase, or 0
    phase_invulnerability_ticks: i32  # applied at the start of each phase
    experience_reward: f32
    gold_reward: f32
    health_drop_chance: f32
    card_drop_chance: f32
