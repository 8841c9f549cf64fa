"""Player state outside the unit pool: input, abilities, wands, procs and collected rewards."""

from dataclasses import dataclass
from enum import IntFlag
from typing import Annotated

import numpy as np

from game.content.cards import MAX_SLOTS, REGISTER_COUNT
from game.content.stats import PlayerAttributes
from game.content.tables import StatModifier
from game.core.records import Floats, Ints, Record, f32, f64, flag, i32

MAX_STICK_DEFLECTION = 127
MAX_AIM_OFFSET = 32767


class InputButton(IntFlag):
    FIRE = 1
    DASH = 2
    BOMB = 4
    AUTO_AIM = 8  # aim at the nearest enemy
    AUTO_FIRE = 16  # fire while an enemy is in range


@dataclass(frozen=True, slots=True)
class PlayerInput:
    """The only input to a tick. It comes from a keyboard, a gamepad, a bot or a replay."""

    move_x: int = 0  # with `move_y`: from -MAX_STICK_DEFLECTION to MAX_STICK_DEFLECTION
    move_y: int = 0
    aim_x: int = 0  # with `aim_y`: the aim point in pixels from the player; (0, 0) keeps the previous aim
    aim_y: int = 0
    buttons: int = 0  # InputButton flags


class PlayerState(PlayerAttributes):
    is_moving: flag
    is_firing: flag
    proc_event_mask: i32  # one bit per ProcEvent raised since the last wand update
    aim_distance: f32  # pixels from the player to the aim point
    stationary_ticks: i32
    pre_dash_stationary_ticks: i32  # `stationary_ticks` at the start of the last dash
    last_dash_tick: i32
    dash_ready_tick: i32
    dash_x: f32
    dash_y: f32
    charge_fraction: f32  # 0 to 1
    has_charge_wand: flag
    bomb_count: i32
    last_bomb_tick: i32
    free_cast_count: i32  # remaining casts, one per tick, that ignore cooldown and mana
    # Collected in this battle.
    gold: f64
    experience: f64
    card_count: i32


class WandState(StatModifier):
    """An equipped wand. The inherited `StatModifier` combines the modifiers of its core and the player's passives."""

    program_address: i32  # or INVALID_INDEX if no wand is equipped
    op_limit: i32
    mana_capacity: f64
    mana_regen: f64  # per second
    mana: f64
    base_delay: f64  # the core's cast delay, in seconds
    cooldown_seconds: f64  # time until the next cast
    dash_power: f32  # power of the automatic cast on a dash; 0 disables it
    hurt_power: f32  # power of the automatic cast on being hit; 0 disables it
    moving_bonus: f32  # fraction of power added while the player moves
    charge_power: f32  # power of the automatic cast at full charge; 0 disables it
    registers: Annotated[Floats, (np.float32, REGISTER_COUNT // 2)]  # the registers that persist between casts
    visit_counts: Annotated[Ints, (np.int32, MAX_SLOTS)]
    # Statistics of the last cast.
    last_cast_tick: i32
    last_op_count: i32
    last_mana_cost: f64
    last_cast_delay: f64


class ProcState(Record):
    proc_event: i32
    emission: i32
    chance: f32
    cooldown_ticks: i32
    ready_tick: i32
    power: f32  # number of copies of the relic that the player holds
