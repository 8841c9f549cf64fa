"""Runs BulletML patterns in a battle. Movers only steer; their bullets otherwise behave like any hostile bullet."""

from game.bulletml.runner import compute_heading, step_movers
from game.bulletml.runner_state import MoverStatus, start_mover
from game.content.enums import EmissionForm
from game.core.deterministic_math import TICKS_PER_SECOND, normalize_vector, to_ticks
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Table
from game.core.rng import hash_combine
from game.jit.decorators import kernel
from game.sim.battle import Battle
from game.sim.bullet_spawning import spawn_bullet
from game.sim.collision import MAX_BULLET_SPEED
from game.state.battle_state import BattleState
from game.state.bullets import CANCELLED_TICK, BulletPool
from game.state.clock import Clock, LimitWarning, WaveState, set_limit_warning
from game.state.emitters import STYLE_RADII, PatternState
from game.state.pools import Pool, acquire_record, swap_remove
from game.state.queues import Volley
from game.state.stat_blocks import StatBlock
from game.state.units import PLAYER_SLOT, Side, Unit, resolve_handle

MAX_BULLET_LIFETIME_TICKS = to_ticks(20)
"""Removes pattern bullets that never leave the arena."""


def update_patterns(battle: Battle) -> None:
    state = battle.state
    _prepare_movers(state)
    if state.patterns.runner.header.live_count:
        step_movers(battle.model.catalogue.patterns.code, state.patterns.runner)
        _apply_mover_velocities(state)


def spawn_pattern_bullets(battle: Battle) -> None:
    """Spawn the bullets fired by movers. This runs after collision, because they start moving on the next tick."""
    _spawn_pattern_bullets(battle.state)


def precompile_kernels(battle: Battle) -> None:
    """Compile the kernels that `update_patterns` skips while no pattern is running."""
    step_movers(battle.model.catalogue.patterns.code, battle.state.patterns.runner)
    _apply_mover_velocities(battle.state)


@kernel
def _prepare_movers(state: BattleState) -> None:
    volleys = state.volleys[Side.HOSTILE.value]
    _start_emitters(state.patterns, volleys, state.stat_blocks.records, state.units.records, state.clock)
    if state.patterns.runner.header.live_count:
        _sync_movers(state.patterns, state.hostile_bullets, state.units.records, state.wave)


@kernel_function
def _start_emitters(
    patterns: PatternState, volleys: Pool[Volley], blocks: Table[StatBlock], units: Table[Unit], clock: Clock
) -> None:
    for volley_index in range(volleys.header.count):
        volley = volleys.records[volley_index]
        block = blocks[volley.block_index]
        if block.form != EmissionForm.PATTERN or volley.due_tick > clock.tick:
            continue
        mover_index = INVALID_INDEX
        if patterns.emitters.header.count < len(patterns.emitters.records):
            rng_key = hash_combine(clock.rng_key, ~volley_index)
            mover_index = start_mover(patterns.runner, block.spawn_id, volley.x, volley.y, rng_key, volley.block_index)
        if mover_index == INVALID_INDEX:
            set_limit_warning(clock, LimitWarning.PATTERN_BUDGET)
            continue
        emitter = patterns.emitters.records[acquire_record(patterns.emitters)]
        emitter.mover_index = mover_index
        emitter.block_index = volley.block_index
        emitter.anchor_x, emitter.anchor_y = volley.x, volley.y
        # The caster of a death skill is already gone, so its emitter has no anchor.
        has_anchor = resolve_handle(units, volley.anchor_handle) != INVALID_INDEX
        emitter.anchor_handle = volley.anchor_handle if has_anchor else INVALID_INDEX


@kernel_function
def _sync_movers(patterns: PatternState, bullets: BulletPool, units: Table[Unit], wave: WaveState) -> None:
    """Move each mover with its bullet or anchor unit. A mover whose owner is gone, for any reason, vanishes."""
    movers = patterns.runner.movers
    runner_header = patterns.runner.header
    has_owner = patterns.has_owner
    runner_header.target_x, runner_header.target_y = units[PLAYER_SLOT].x, units[PLAYER_SLOT].y
    runner_header.rank = wave.rank
    for emitter_index in range(patterns.emitters.header.count):
        emitter = patterns.emitters.records[emitter_index]
        slot = resolve_handle(units, emitter.anchor_handle)
        if slot != INVALID_INDEX:
            movers[emitter.mover_index].x += units[slot].x - emitter.anchor_x
            movers[emitter.mover_index].y += units[slot].y - emitter.anchor_y
            emitter.anchor_x, emitter.anchor_y = units[slot].x, units[slot].y
        has_owner[emitter.mover_index] = slot != INVALID_INDEX or emitter.anchor_handle == INVALID_INDEX
    for index in range(bullets.header.count):
        bullet = bullets.records[index]
        if bullets.end_tick[index] == CANCELLED_TICK:
            bullet.mover_index = INVALID_INDEX
        elif bullet.mover_index != INVALID_INDEX:
            mover = movers[bullet.mover_index]
            mover.x, mover.y = bullets.kinematics.x[index], bullets.kinematics.y[index]
            has_owner[bullet.mover_index] = True
    for slot in range(runner_header.high_water_mark):
        if not has_owner[slot] and movers[slot].status == MoverStatus.RUNNING:
            movers[slot].status = MoverStatus.VANISHED
        has_owner[slot] = False
    for emitter_index in range(patterns.emitters.header.count - 1, -1, -1):
        if movers[patterns.emitters.records[emitter_index].mover_index].status != MoverStatus.RUNNING:
            swap_remove(patterns.emitters, emitter_index)


@kernel
def _apply_mover_velocities(state: BattleState) -> None:
    patterns = state.patterns
    bullets = state.hostile_bullets
    clock = state.clock
    runner_header = patterns.runner.header
    if runner_header.step_limit_address != INVALID_INDEX or runner_header.overflow_address != INVALID_INDEX:
        set_limit_warning(clock, LimitWarning.PATTERN_BUDGET)
    for index in range(bullets.header.count):
        bullet = bullets.records[index]
        if bullet.mover_index != INVALID_INDEX:
            mover = patterns.runner.movers[bullet.mover_index]
            dx, dy, speed = normalize_vector(mover.vx, mover.vy)
            if speed == 0:
                dx, dy = compute_heading(mover.direction)
            _set_velocity(bullets, index, dx, dy, speed)
            if mover.status != MoverStatus.RUNNING:
                bullet.mover_index = INVALID_INDEX
            if mover.status == MoverStatus.VANISHED:
                bullets.end_tick[index] = CANCELLED_TICK


@kernel
def _spawn_pattern_bullets(state: BattleState) -> None:
    patterns = state.patterns
    bullets = state.hostile_bullets
    blocks = state.stat_blocks.records
    clock = state.clock
    for request_index in range(patterns.runner.header.fired_count if patterns.runner.header.live_count else 0):
        if bullets.header.count == len(bullets.records):
            set_limit_warning(clock, LimitWarning.PATTERN_BUDGET)
            return
        request = patterns.runner.fired_bullets[request_index]
        dx, dy = compute_heading(request.direction + (180 if request.speed < 0 else 0))
        block = blocks[request.source_id]
        index = spawn_bullet(bullets, clock, request.source_id, block, clock.tick + 1, request.x, request.y, dx, dy)
        _set_velocity(bullets, index, dx, dy, abs(request.speed))
        bullets.radius[index] = STYLE_RADII[request.style]
        bullets.end_tick[index] = clock.tick + MAX_BULLET_LIFETIME_TICKS
        bullets.records[index].mover_index = request.mover_index
        bullets.records[index].style = request.style


@kernel_function
def _set_velocity(bullets: BulletPool, index: int, dx: float, dy: float, pixels_per_tick: float) -> None:
    bullets.kinematics.dx[index], bullets.kinematics.dy[index] = dx, dy
    bullets.kinematics.speed[index] = min(pixels_per_tick * TICKS_PER_SECOND, MAX_BULLET_SPEED)
