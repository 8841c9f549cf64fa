"""Battle-wide state: the tick counter, arena bounds, limit warnings, statistics and wave parameters."""

from enum import IntEnum

from game.content.enums import NamedEnum
from game.core.kernel_functions import kernel_function
from game.core.records import Record, f32, i32, i64
from game.core.rng import hash_combine


class LimitWarning(NamedEnum, label="notice"):
    """A limit that truncated a cast, a spawn or a pattern. The HUD shows a message for each."""

    SPAWN_BUDGET = 0, "spawn_budget"
    OPS_EXCEEDED = 1, "ops_exceeded"
    DEPTH_EXCEEDED = 2, "depth_exceeded"
    MANA_EXCEEDED = 3, "mana_exceeded"
    PATTERN_BUDGET = 4, "pattern_budget"


class BattleOutcome(IntEnum):
    IN_PROGRESS = 0
    CLEARED = 1
    DIED = 2


class Clock(Record):
    tick: i32  # the current or last completed tick; the first is 1
    seed: i64
    rng_key: i64  # hash of `seed` and `tick`: the root key of this tick's random numbers
    half_width: f32  # the arena is centred on the origin
    half_height: f32
    limit_warnings: i32  # one bit per LimitWarning raised in this tick
    spawn_limit: i32  # friendly bullets per tick
    search_limit: i32  # homing target searches per tick
    next_serial: i64  # serial number of the next bullet or zone
    outcome: i32  # BattleOutcome
    # Totals since the battle began.
    bullet_count: i64
    hit_count: i64
    search_count: i64
    payload_count: i64
    kill_count: i64
    last_kill_tick: i32


class WaveState(Record):
    """The parameters and progress of the current wave."""

    number: i32
    end_tick: i32  # or NEVER
    remaining_boss_count: i32  # the wave cannot end until this is zero
    health_scale: f32
    attack_scale: f32
    reward_scale: f32
    rank: f32  # BulletML's $rank
    spawned_count: i32  # index of the next record of `scheduled_spawns`


class ScheduledSpawn(Record):
    """An enemy that the wave will spawn. The table is sorted by `tick`."""

    tick: i32
    kind: i32
    x: f32  # with `y`: the offset from the player's position at `tick`
    y: f32


@kernel_function
def set_limit_warning(clock: Clock, warning: int) -> None:
    clock.limit_warnings |= 1 << warning


@kernel_function
def advance_clock(clock: Clock) -> None:
    clock.tick += 1
    clock.rng_key = hash_combine(clock.seed, clock.tick)
    clock.limit_warnings = 0


@kernel_function
def clamp_to_arena(clock: Clock, x: float, y: float, margin: float) -> tuple[float, float]:
    """Return the point nearest to (`x`, `y`) that is at least `margin` inside the walls."""
    max_x, max_y = clock.half_width - margin, clock.half_height - margin
    return min(max(x, -max_x), max_x), min(max(y, -max_y), max_y)


def decode_limit_warnings(mask: int) -> list[LimitWarning]:
    return [warning for warning in LimitWarning if mask >> warning & 1]
