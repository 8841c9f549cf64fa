"""Starts, updates and draws the effects of a battle."""

import cmath
import logging
import math
from collections.abc import Iterator, Mapping
from itertools import count, pairwise
from typing import Any

import numpy as np

from game.content.enums import AreaShape
from game.core.deterministic_math import DT
from game.core.errors import InputError, ValidationIssue
from game.core.records import INVALID_INDEX, Table, allocate_table, build_table
from game.jit.decorators import kernel
from game.render.areas import AREA_DTYPE, LIGHTNING_QUAD_COUNT, ZoneStyle
from game.render.camera import Camera, ViewBounds
from game.render.effects.dispatcher import EffectDispatcher
from game.render.effects.instance import Dynamic, EffectInstance, Point
from game.render.effects.particles import (
    ParticleRenderer,
    SpawnContext,
    allocate_particle_buffer,
    build_emitters,
    run_emitters,
)
from game.render.effects.parts import BeamPart, EffectLayer, EffectPart, ParticlePart, TimedPart
from game.render.effects.schema import EffectDefinition, EffectPlacement, ParameterValue, SimulationSpace
from game.render.effects.screen import ScreenEffects
from game.render.effects.sockets import EffectTransform, SocketResolver
from game.render.effects.tables import compile_effects, get_tint_fields
from game.render.palette import TINT_COLOR_NAME
from game.render.style import RenderStyle, pack_rgb
from game.render.tints import TintParameters, TintState, apply_tint
from game.sim.battle import Battle
from game.state.units import SLOT_MASK
from gpu.color import WHITE, Color, pack_color, unpack_color
from gpu.draw_list import RenderLayer, RenderScene

MAX_ACTIVE_EFFECTS = 200
"""Effects that only spawn a burst of world-space particles end immediately, and do not count."""

_LOW_HEALTH_FRACTION = 0.35
_INPUT_QUANTIZATION_STEPS = 32

log = logging.getLogger(__name__)


@kernel
def _apply_unit_tint(
    tint_states: Table[TintState],
    unit_handle: int,
    tint_parameters: Table[TintParameters],
    now: float,
    source_color: int,
) -> None:
    apply_tint(tint_states[unit_handle & SLOT_MASK], unit_handle, tint_parameters[0], now, source_color)


class EffectSystem:
    """The effects of one battle. It has its own clock, so that effects continue after the battle's last tick."""

    def __init__(self, battle: Battle, style: RenderStyle, sockets: SocketResolver) -> None:
        self.instances: list[EffectInstance] = []
        self.particles = allocate_particle_buffer()
        self.tint_states = allocate_table(TintState, len(battle.state.units.records))
        self.screen_effects = ScreenEffects()
        self.now = 0.0
        self.detail = 1.0
        self._battle = battle
        self._style = style
        self._sockets = sockets
        self._dispatcher = EffectDispatcher(battle.state)
        self._particle_renderer = ParticleRenderer(self.particles)
        self._instance_ids = count()
        self._logged_warnings: set[str] = set()
        player_unit, player = battle.player_unit, battle.state.player
        self._battle_inputs: dict[str, Dynamic[float]] = {
            "peril": lambda: 1 - player_unit.health / player_unit.max_health / _LOW_HEALTH_FRACTION,
            "charge": lambda: player.charge_fraction,
        }
        """Inputs that track the battle state, offered to effects that events start."""
        self.rebuild_tables()

    def rebuild_tables(self) -> None:
        """Recompile `tables`. Call it after the style's palette or effect library changes."""
        self.tables = compile_effects(self._style.effect_library, self._battle.model, self._style.palette)
        for instance in self.instances:
            effect = self._style.effect_library.effects.get(instance.effect.id)
            # A running instance can adopt new parts, but any other change to its definition stops it.
            if effect and effect.model_dump(exclude={"parts"}) == instance.effect.model_dump(exclude={"parts"}):
                instance.effect = effect
                instance.cache_key = None
            else:
                instance.stop()

    def play_effect(
        self, effect_id: str, position: Dynamic[Point] = (0, 0), *, offset: Point = (0, 0),
        is_world_offset: bool = False, rotation: float = 0, scale: float = 1, layer: EffectLayer | None = None,
        tint: Color = WHITE, parent: int | EffectInstance | None = None,
        parameters: Mapping[str, ParameterValue] | None = None, **inputs: Any,
    ) -> EffectInstance | None:  # fmt: skip
        """Start an effect. `EffectInstance` documents the arguments.

        Returns None if the arguments are invalid (each distinct error is logged once), or if `MAX_ACTIVE_EFFECTS`
        lasting effects are running.
        """
        try:
            effect, values = self._resolve_effect(effect_id, parent, parameters or {}, inputs)
        except InputError as error:
            if str(error) not in self._logged_warnings:
                self._logged_warnings.add(str(error))
                log.warning(error)
            return None
        if len(self.instances) >= MAX_ACTIVE_EFFECTS and not self._evict_oldest():
            return None
        instance = EffectInstance(
            effect, position, offset, is_world_offset, rotation, scale, layer, tint, parent, values, inputs
        )
        instance.instance_id = next(self._instance_ids)
        instance.start_time = self.now
        self._refresh_parts(instance)
        if effect.placement is EffectPlacement.SCREEN and not effect.lasting:
            instance.parts = self.screen_effects.throttle_parts(instance.parts, self.now)
        instance.end_time = math.inf if effect.lasting else self.now + _compute_duration(instance)
        self._update_instance(instance, burst_scale=1.0)
        if instance.end_time > self.now and not instance.has_ended:
            self.instances.append(instance)
        return instance

    def update(self, view_bounds: ViewBounds, arena_index: int) -> None:
        """Advance the running effects and start those that the tick's events trigger. Call it after each tick."""
        self.advance_tick()
        requests = self._dispatcher.dispatch_events(
            self.tables, self.particles, self.tint_states, view_bounds, arena_index, self.detail
        )
        for effect_index, unit_handle, event_source, tint, x, y, heading, scale in requests:
            effect = self._style.effect_library.effects[self.tables.effect_ids[effect_index]]
            direction = math.cos(heading), math.sin(heading)
            available_inputs: dict[str, Any] = {
                **self._battle_inputs,
                "wand": event_source,
                "aim": direction,
                "normal": direction,
                "endpoints": (self._battle.player_unit.handle, (x, y)),
            }
            available_inputs |= {"target": unit_handle} if unit_handle != INVALID_INDEX else {}
            declared_inputs = {*effect.inputs, *effect.required_inputs}
            is_attached = effect.placement is EffectPlacement.SOCKET and unit_handle != INVALID_INDEX
            rotation = 0 if is_attached or declared_inputs & {"aim", "normal"} else heading
            parent = unit_handle if is_attached else None
            inputs = {key: value for key, value in available_inputs.items() if key in declared_inputs}
            self.play_effect(
                effect.id, (x, y), rotation=rotation, scale=scale, tint=unpack_color(tint), parent=parent, **inputs
            )

    def advance_tick(self) -> None:
        """Advance the clock and the running effects by one tick, without dispatching events."""
        self.now += DT
        self.particles.cursor.now = self.now - DT
        for instance in self.instances:
            instance.has_ended |= self.now >= instance.end_time
            if not instance.has_ended:
                self._refresh_parts(instance)
                self._update_instance(instance, burst_scale=0.0)
        self.instances = [instance for instance in self.instances if not instance.has_ended]

    def apply_screen_effects(self, scene: RenderScene, camera: Camera, alpha: float) -> None:
        """Apply the screen parts to `scene` and `camera`. Call it before the camera is positioned for the frame."""
        self.detail = scene.detail
        now = self.now - (1 - alpha) * DT
        self.screen_effects.apply_parts(self._iter_screen_parts(now, alpha), scene, camera, self._style, now)

    def draw(self, scene: RenderScene, alpha: float) -> None:
        now = self.now - (1 - alpha) * DT
        anchors = {}
        for instance in self.instances:
            if instance.effect.placement is EffectPlacement.LINK:
                self._draw_link(scene, instance, now, alpha)
            if instance.effect.geometry is SimulationSpace.LOCAL and (
                transform := instance.get_transform(self._sockets, alpha)
            ):
                anchors[instance.instance_id] = transform.position.real, transform.position.imag, transform.heading
        self._particle_renderer.draw(scene, now, anchors, self._style.flash_intensity)

    def precompile_kernels(self) -> None:
        self.update(ViewBounds(0.0, 0.0, 1.0, 1.0), 0)
        self._particle_renderer.collect_particles(0.0, {})
        palette = self._style.palette
        run_emitters(self.particles, build_emitters([], palette), 0.0, 0.0, SpawnContext(0.0, 0.0, 0.0, 1.0, 0))
        _apply_unit_tint(self.tint_states, 0, build_table(TintParameters, [get_tint_fields([], 0, palette)]), 0.0, 0)

    def _resolve_effect(
        self, effect_id: str, parent: object, parameters: Mapping[str, ParameterValue], inputs: Mapping[str, Any]
    ) -> tuple[EffectDefinition, dict[str, ParameterValue]]:
        values = self._style.effect_library.validate_parameters(effect_id, parameters)
        effect = self._style.effect_library.effects[effect_id]
        for input_name in effect.required_inputs:
            if inputs.get(input_name) is None:
                raise InputError(ValidationIssue("", effect_id, f"needs the input {input_name!r}"))
        if effect.placement is EffectPlacement.SOCKET and parent is None:
            raise InputError(ValidationIssue("", effect_id, "needs a parent"))
        return effect, values

    def _evict_oldest(self) -> bool:
        """Remove the oldest ended or finite instance, if there is one. Lasting ones stay: callers hold them."""
        oldest = next(
            (instance for instance in self.instances if instance.has_ended or not instance.effect.lasting), None
        )
        if oldest:
            oldest.stop()
            self.instances.remove(oldest)
        return oldest is not None

    def _refresh_parts(self, instance: EffectInstance) -> None:
        """Resolve `parts` and `emitters` again if the parameters, quantized inputs or layer have changed."""
        effect = instance.effect
        values = dict(instance.parameters)
        for name, value in instance.get_scalar_inputs().items():
            if f"${name}" in effect.parts_text:
                step_size = (effect.inputs[name].max - effect.inputs[name].min) / _INPUT_QUANTIZATION_STEPS or 1
                values[name] = effect.inputs[name].clamp_value(round(value / step_size) * step_size)
        if instance.cache_key == (values, instance.layer):
            return
        instance.cache_key = (values, instance.layer)
        instance.parts = self._style.effect_library.get_parts(effect.id, values)
        if values or instance.layer:
            layer = instance.layer or effect.layer
            particle_parts = [(part, layer) for part in instance.parts if isinstance(part, ParticlePart)]
            instance.emitters = build_emitters(particle_parts, self._style.palette)
        else:
            instance.emitters = self.tables.emitters_by_id[effect.id]

    def _update_instance(self, instance: EffectInstance, burst_scale: float) -> None:
        """Apply the tint and spawn one tick's particles. `burst_scale` is 1 at the start, and 0 afterward."""
        effect = instance.effect
        transform = instance.get_transform(self._sockets, 1)
        points = instance.get_endpoints(self._sockets, 1) if effect.placement is EffectPlacement.LINK else []
        if transform is None or points is None:
            instance.stop()
            return
        tint = pack_rgb(instance.tint)
        is_active = effect.lasting or self.now - instance.start_time < effect.seconds
        if effect.placement is EffectPlacement.TARGET and (burst_scale or is_active):
            tint_parameters = get_tint_fields(instance.parts, 2 * DT * is_active, self._style.palette)
            tint_parameters["flash_color"] *= bool(burst_scale) or effect.lasting
            tint_table = build_table(TintParameters, [tint_parameters])
            _apply_unit_tint(self.tint_states, int(instance.target_handle or 0), tint_table, self.now - DT, tint)
        is_emitting = is_active and any(isinstance(part, ParticlePart) and part.rate for part in instance.parts)
        if instance.emitters and len(instance.emitters.settings) and (burst_scale or is_emitting):
            for spawn_context in _iter_spawn_contexts(instance, transform, points, tint):
                run_emitters(self.particles, instance.emitters, burst_scale, DT * is_active, spawn_context)

    def _iter_screen_parts(self, now: float, alpha: float) -> Iterator[tuple[EffectPart, float | None, complex, Color]]:
        for instance in self.instances:
            if instance.effect.placement is EffectPlacement.SCREEN and (
                transform := instance.get_transform(self._sockets, alpha)
            ):
                age = None if instance.effect.lasting else now - instance.start_time + DT
                yield from ((part, age, transform.position, instance.tint) for part in instance.parts)

    def _draw_link(self, scene: RenderScene, instance: EffectInstance, now: float, alpha: float) -> None:
        points = None if instance.has_ended else instance.get_endpoints(self._sockets, alpha)
        progress = 0.0 if instance.effect.lasting else (now - instance.start_time) / instance.effect.seconds
        if not points or progress >= 1:
            return
        canvas = scene[RenderLayer(instance.layer or instance.effect.layer)]
        for part in (part for part in instance.parts if isinstance(part, BeamPart)):
            color = instance.tint if part.color == TINT_COLOR_NAME else self._style.palette.resolve_color(part.color)
            seed = instance.instance_id % 97 + part.jagged * int(now * 20)
            style_fields = progress, seed, pack_color(color), AreaShape.RECTANGLE, ZoneStyle.BEAM
            width = part.width * instance.scale
            records = [
                (start.real, start.imag, cmath.phase(end - start), width, abs(end - start), 0, *style_fields)
                for start, end in pairwise(points)
            ]
            program, quad_count = ("lightning", LIGHTNING_QUAD_COUNT) if part.jagged else ("zone", 1)
            canvas.draw_instances(program, np.array(records, AREA_DTYPE), quad_count)


def _compute_duration(instance: EffectInstance) -> float:
    is_local = instance.effect.geometry is SimulationSpace.LOCAL
    end_times = [instance.effect.seconds]
    for part in instance.parts:
        if isinstance(part, TimedPart):
            end_times.append(part.delay + part.seconds)
        elif isinstance(part, ParticlePart) and is_local:
            end_times.append(instance.effect.seconds + part.delay + part.stagger + part.life)
    return max(end_times)


def _iter_spawn_contexts(
    instance: EffectInstance, transform: EffectTransform, points: list[complex], tint: int
) -> Iterator[SpawnContext]:
    scale = float(instance.scale)
    if points:
        for start, end in pairwise(points):
            segment = end - start
            yield SpawnContext(
                start.real, start.imag, cmath.phase(segment), scale, tint, INVALID_INDEX, segment.real, segment.imag
            )
    elif instance.effect.geometry is SimulationSpace.LOCAL:
        yield SpawnContext(0.0, 0.0, 0.0, scale, tint, instance.instance_id)
    else:
        yield SpawnContext(transform.position.real, transform.position.imag, float(transform.heading), scale, tint)
