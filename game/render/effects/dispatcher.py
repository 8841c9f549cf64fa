"""Dispatches a tick's events to effects in one kernel pass.

The kernel spawns particles and applies unit tints for batchable effects, and returns the rest as requests for Python.
"""

import math

import numpy as np

from game.content.enums import Rank, Status
from game.core.deterministic_math import DT
from game.core.kernel_functions import kernel_function
from game.core.records import INVALID_INDEX, Floats, Record, Table, allocate_record, f32, i32
from game.core.rng import hash_combine
from game.jit.decorators import kernel
from game.jit.structs import KernelStruct
from game.render.camera import ViewBounds, is_in_view
from game.render.effects.particles import (
    ParticleEmitters,
    ParticleRingBuffer,
    SpawnContext,
    next_random,
    spawn_particles,
)
from game.render.effects.schema import EVENT_DETAIL_COUNT, EffectPlacement, ViewEventKind
from game.render.effects.tables import SUBJECT_BY_EVENT_KIND, EffectRecord, EffectRoutes, EffectTables, EventSubject
from game.render.tints import TintState, apply_tint
from game.state.battle_state import BattleState
from game.state.events import ELEMENT_MASK, BattleEvent, EventKind
from game.state.pools import Pool, acquire_record, allocate_pool
from game.state.units import PLAYER_SLOT, LifecycleState, Unit

PARTICLE_BUDGET_PER_TICK = 150
"""Particles per tick at full detail. Above it, effects with a `spacing` spawn proportionally fewer."""
REFERENCE_UNIT_RADIUS, REFERENCE_BLAST_RADIUS = 16.0, 100.0
"""The unit radius and the blast radius at which an effect has scale 1."""

_MAX_SCALE, _MAX_BLAST_SCALE = 4.0, 2.5
_MAX_PARTICLES_PER_TICK = 20_000  # a hard cap, which also applies to effects without a `spacing`
_CULL_MARGIN = 120
_COOLDOWN_TABLE_SIZE = 8192
_STATUS_INTERVAL_TICKS = 10
_AMBIENCE_INTERVAL_TICKS = 3
_TRAIL_SAMPLES_PER_TICK = 24
_TRAIL_PROBABILITY = 0.55
_STATUS_COUNT = len(Status)
_PLACEMENT_COUNT = len(EffectPlacement)
_PACKED_WHITE = 0xFFFFFF


class EffectRequest(Record):
    """A request to start an effect that is not batchable."""

    effect_index: i32
    unit_handle: i32  # INVALID_INDEX if the event has no target
    event_source: i32
    tint: i32
    x: f32
    y: f32
    heading: f32
    scale: f32


class ParticleThrottle(Record):
    average_demand: f32  # moving average of the particles requested per tick
    spawn_fraction: f32  # fraction of the requested particles that is spawned


class DispatchBuffers(KernelStruct):
    cooldown_end_times: Floats  # seconds, indexed by a hash of the effect and its `spacing` cell
    requests: Pool[EffectRequest]
    throttle: ParticleThrottle


class EffectDispatcher:
    def __init__(self, state: BattleState) -> None:
        self._state = state
        self._view_events = allocate_pool(BattleEvent, 1024)
        self._buffers = DispatchBuffers(
            np.zeros(_COOLDOWN_TABLE_SIZE, np.float32),
            allocate_pool(EffectRequest, 16),
            allocate_record(ParticleThrottle),
        )
        self._has_started = False

    def dispatch_events(
        self,
        tables: EffectTables,
        particles: ParticleRingBuffer,
        tint_states: Table[TintState],
        view_bounds: ViewBounds,
        arena_index: int,
        detail: float,
    ) -> list[tuple[int, int, int, int, float, float, float, float]]:
        """Play the batchable effects, and return the `EffectRequest` fields of each remaining one."""
        state, buffers = self._state, self._buffers
        _generate_view_events(state, arena_index, self._has_started, view_bounds, particles, self._view_events)
        self._has_started = True
        request_count = _dispatch_events(
            state, self._view_events, tint_states, view_bounds, tables.records, tables.emitters,
            tables.routes, particles, buffers, PARTICLE_BUDGET_PER_TICK * detail,
        )  # fmt: skip
        return np.asarray(buffers.requests.records)[:request_count].tolist() if request_count else []


@kernel_function
def _push_view_event(
    view_events: Pool[BattleEvent], kind: int, detail: int, source: int, target_slot: int, x: float, y: float
) -> None:
    index = acquire_record(view_events)
    if index != INVALID_INDEX:
        event = view_events.records[index]
        event.kind = kind
        event.detail = detail
        event.source = source
        event.target = target_slot
        event.x, event.y = x, y


@kernel
def _generate_view_events(
    state: BattleState,
    arena_index: int,
    has_started: bool,
    view_bounds: ViewBounds,
    particles: ParticleRingBuffer,
    view_events: Pool[BattleEvent],
) -> None:
    """Refill `view_events` with this tick's `ViewEventKind` events."""
    units = state.units.records
    kinematics = state.friendly_bullets.kinematics
    bullet_count = state.friendly_bullets.header.count
    tick = state.clock.tick
    view_events.header.count = 0
    cursor = particles.cursor
    if not has_started:
        player_x, player_y = units[PLAYER_SLOT].x, units[PLAYER_SLOT].y
        _push_view_event(view_events, ViewEventKind.BATTLE_STARTED, 0, INVALID_INDEX, PLAYER_SLOT, player_x, player_y)
        if state.wave.number:
            _push_view_event(view_events, ViewEventKind.WAVE_STARTED, 0, INVALID_INDEX, PLAYER_SLOT, player_x, player_y)
    if tick % _AMBIENCE_INTERVAL_TICKS == 0:
        x = view_bounds.x + (2 * next_random(cursor) - 1) * view_bounds.half_width
        y = view_bounds.y + (2 * next_random(cursor) - 1) * view_bounds.half_height
        _push_view_event(view_events, ViewEventKind.AMBIENCE, arena_index, INVALID_INDEX, INVALID_INDEX, x, y)
    stride = bullet_count // _TRAIL_SAMPLES_PER_TICK + 1
    for index in range(int(next_random(cursor) * stride), bullet_count, stride):
        if next_random(cursor) < _TRAIL_PROBABILITY:
            stat_block = state.stat_blocks.records[state.friendly_bullets.block_index[index]]
            element, emission = int(stat_block.element), stat_block.emission
            dx, dy = kinematics.dx[index], kinematics.dy[index]
            rewind_distance = kinematics.speed[index] * DT * next_random(cursor)
            x, y = kinematics.x[index] - dx * rewind_distance, kinematics.y[index] - dy * rewind_distance
            _push_view_event(view_events, ViewEventKind.BULLET_IN_FLIGHT, element, emission, INVALID_INDEX, x, y)
            view_events.records[view_events.header.count - 1].amount = math.atan2(dy, dx)
    for slot in range(state.units.header.count):
        unit = units[slot]
        if unit.lifecycle != LifecycleState.ACTIVE:
            continue
        if unit.spawn_tick == tick and (
            unit.rank == Rank.BOSS or is_in_view(view_bounds, unit.x, unit.y, _CULL_MARGIN)
        ):
            _push_view_event(view_events, ViewEventKind.UNIT_SPAWNED, unit.rank, unit.kind, slot, unit.x, unit.y)
        if (
            unit.status_mask
            and (tick + slot) % _STATUS_INTERVAL_TICKS == 0
            and is_in_view(view_bounds, unit.x, unit.y, 0)
        ):
            status = int(next_random(cursor) * _STATUS_COUNT)
            while not unit.status_mask >> status & 1:
                status = (status + 1) % _STATUS_COUNT
            _push_view_event(view_events, ViewEventKind.STATUS_ACTIVE, status, INVALID_INDEX, slot, unit.x, unit.y)


@kernel_function
def _create_spawn_context(event: BattleEvent, units: Table[Unit], routes: EffectRoutes) -> SpawnContext:
    """Derive an effect's position, heading, scale and tint from `event`.

    The heading is away from the target's center for a hit, along the motion for a dash or bullet, and away from the
    player for a unit event.
    """
    subject = SUBJECT_BY_EVENT_KIND[event.kind]
    unit = units[max(event.target, PLAYER_SLOT)]
    tint = _PACKED_WHITE
    scale = 1.0
    if subject == EventSubject.EMISSION or subject == EventSubject.ELEMENT:
        emission_index = event.source if subject == EventSubject.EMISSION else 0
        tint = routes.bullet_colors[emission_index, event.detail & ELEMENT_MASK]
    elif subject == EventSubject.UNIT:
        tint = routes.unit_colors[unit.kind]
        scale = unit.radius / REFERENCE_UNIT_RADIUS
    if event.kind == EventKind.EXPLOSION:
        scale = min(event.amount / REFERENCE_BLAST_RADIUS, _MAX_BLAST_SCALE)
    elif (
        subject == EventSubject.REACTION
        or event.kind == ViewEventKind.STATUS_ACTIVE
        or event.kind == EventKind.STATUS_APPLIED
    ):
        scale = math.sqrt(max(unit.radius / REFERENCE_UNIT_RADIUS, 1))
    if event.kind == EventKind.DASH or event.kind == ViewEventKind.BULLET_IN_FLIGHT:
        heading = float(event.amount)
    elif event.kind == EventKind.CHARGE_FIRED:
        heading = math.atan2(unit.facing_y, unit.facing_x)
    elif subject and event.target != INVALID_INDEX:
        origin = units[PLAYER_SLOT] if subject == EventSubject.UNIT else unit
        heading = math.atan2(event.y - origin.y, event.x - origin.x)
    else:
        heading = 0.0
    return SpawnContext(float(event.x), float(event.y), heading, min(scale, _MAX_SCALE), tint, INVALID_INDEX, 0.0, 0.0)


@kernel_function
def _try_pass_rate_limit(
    effect: EffectRecord,
    effect_index: int,
    event: BattleEvent,
    view_bounds: ViewBounds,
    cooldown_end_times: Floats,
    now: float,
) -> bool:
    """Return False if a rate-limited effect is out of view or on cooldown; otherwise start its cooldown, if any."""
    if (effect.spacing or effect.interval) and not is_in_view(view_bounds, event.x, event.y, _CULL_MARGIN):
        return False
    if effect.interval:
        key = effect_index
        if effect.spacing:
            key = hash_combine(key * 4099 + math.floor(event.x / effect.spacing), math.floor(event.y / effect.spacing))
        elif event.kind == EventKind.CAST_BEGUN:
            key = hash_combine(key, event.source)
        if now < cooldown_end_times[key & _COOLDOWN_TABLE_SIZE - 1]:
            return False
        cooldown_end_times[key & _COOLDOWN_TABLE_SIZE - 1] = now + effect.interval
    return True


@kernel
def _dispatch_events(
    state: BattleState, view_events: Pool[BattleEvent], tint_states: Table[TintState], view_bounds: ViewBounds,
    effects: Table[EffectRecord], emitters: ParticleEmitters, routes: EffectRoutes, particles: ParticleRingBuffer,
    buffers: DispatchBuffers, budget: float,
) -> int:  # fmt: skip
    """Play the batchable effects within `budget` particles, queue the rest in `buffers.requests`, and count those."""
    throttle = buffers.throttle
    now = particles.cursor.now
    head_limit = particles.cursor.head + _MAX_PARTICLES_PER_TICK
    throttle.spawn_fraction = min(budget / max(throttle.average_demand, 1), 1)
    buffers.requests.header.count = 0
    particle_demand = 0.0
    units = state.units.records
    for events in (state.events, view_events):
        for index in range(events.header.count):
            event = events.records[index]
            subject = SUBJECT_BY_EVENT_KIND[event.kind]
            subject_index = units[max(event.target, PLAYER_SLOT)].kind if subject == EventSubject.UNIT else event.source
            route_index = event.detail if subject == EventSubject.REACTION else subject_index
            override_index = routes.overrides[event.kind, route_index] if subject else INVALID_INDEX
            for placement in range(_PLACEMENT_COUNT):
                effect_index = routes.defaults[event.kind, event.detail & (EVENT_DETAIL_COUNT - 1), placement]
                if override_index != INVALID_INDEX and effects[override_index].placement == placement:
                    effect_index = override_index
                if effect_index == INVALID_INDEX:
                    continue
                effect = effects[effect_index]
                if not _try_pass_rate_limit(effect, effect_index, event, view_bounds, buffers.cooldown_end_times, now):
                    continue
                unit_handle = units[event.target].handle if event.target != INVALID_INDEX else INVALID_INDEX
                # Fast path for most hits: a tint alone needs no spawn context.
                if effect.is_batchable and not (effect.emitter_count or subject) and unit_handle != INVALID_INDEX:
                    apply_tint(tint_states[event.target], unit_handle, effect, now, _PACKED_WHITE)
                    continue
                # `average_demand` lags behind a sudden burst, so each tick has a limit of its own.
                is_over_budget = particle_demand * throttle.spawn_fraction >= 4 * budget
                if is_over_budget and effect.is_batchable and effect.spacing and placement != EffectPlacement.TARGET:
                    particle_demand += effect.particle_count
                    continue
                spawn_context = _create_spawn_context(event, units, routes)
                if not effect.is_batchable:
                    _push_request(buffers.requests, effect_index, unit_handle, event.source, spawn_context)
                    continue
                if placement == EffectPlacement.TARGET and unit_handle != INVALID_INDEX:
                    apply_tint(tint_states[event.target], unit_handle, effect, now, spawn_context.tint)
                is_below_cap = particles.cursor.head < head_limit
                spawn_fraction = (throttle.spawn_fraction if effect.spacing else 1.0) * is_below_cap
                if effect.spacing:
                    particle_demand += effect.particle_count
                    spawn_fraction *= not is_over_budget
                for emitter_index in range(effect.first_emitter, effect.first_emitter + effect.emitter_count):
                    settings = emitters.settings[emitter_index]
                    prototype = emitters.prototypes[emitter_index]
                    spawn_particles(particles, prototype, settings, settings.count * spawn_fraction, spawn_context)
    throttle.average_demand += (particle_demand - throttle.average_demand) * 0.1
    return buffers.requests.header.count


@kernel_function
def _push_request(
    requests: Pool[EffectRequest], effect_index: int, unit_handle: int, event_source: int, spawn_context: SpawnContext
) -> None:
    index = acquire_record(requests)
    if index != INVALID_INDEX:
        request = requests.records[index]
        request.effect_index = effect_index
        request.unit_handle = unit_handle
        request.event_source = event_source
        request.tint = spawn_context.tint
        request.x, request.y = spawn_context.x, spawn_context.y
        request.heading = spawn_context.heading
        request.scale = spawn_context.scale
