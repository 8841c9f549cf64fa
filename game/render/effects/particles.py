"""Particles: records in a ring buffer, written once and animated by particle.vert from their seed and age."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from game.core.kernel_functions import kernel_function
from game.core.records import (
    INVALID_INDEX,
    Floats,
    Ints,
    Record,
    Table,
    allocate_record,
    allocate_table,
    build_table,
    f32,
    flag,
    get_dtype,
    i32,
    i64,
)
from game.core.rng import hash_uniform
from game.jit.decorators import kernel
from game.jit.structs import KernelStruct
from game.render.effects.parts import EffectLayer, ParticlePart, ParticleShape
from game.render.palette import TINT_COLOR_NAME, Palette
from gpu.color import pack_color
from gpu.draw_list import RenderLayer, RenderScene
from gpu.sprite_cache import MAX_PIECES

PARTICLE_CAPACITY = 1 << 17

_DRAW_GROUP_COUNT = 2 * (max(EffectLayer) + 1)
"""Two groups per layer: quads, then ring strips for large rings, whose quads would be mostly empty."""
_MIN_RING_STRIP_RADIUS = 70.0
_GLARE_COVERAGE_THRESHOLD = 0.4  # the fraction of the view that bright particles cover when their whiteness is halved


class Particle(Record):
    """The field order must match `_INSTANCE_DTYPE`. `ParticlePart` describes the fields of the same names."""

    x: f32
    y: f32
    heading: f32
    scale: f32
    spawn_time: f32  # seconds
    seed: f32
    shape_id: f32  # a `ParticleShape`
    spin: f32
    life: f32
    speed: f32
    drag: f32
    rise: f32
    spread: f32
    radius: f32
    scatter: f32
    vary: f32
    start_size: f32
    grow: f32
    stretch: f32
    heat: f32
    glow: f32
    opacity: f32
    color: i32  # packed
    end_color: i32
    draw_group: i32  # 2 * layer, plus 1 for a ring strip
    anchor_id: i32  # the serial number of the effect instance that it follows, or `INVALID_INDEX`


_INSTANCE_DTYPE = np.dtype(
    {
        "names": ["transform", "spawn", "motion", "distribution", "appearance", "light", "colors"],
        "formats": [*[("f4", 4)] * 5, ("f4", 2), ("u4", 2)],
        "itemsize": get_dtype(Particle).itemsize,
    }
)


class EmitterSettings(Record):
    count: f32
    rate: f32
    stagger: f32
    is_start_tinted: flag
    is_end_tinted: flag


class ParticleEmitters(KernelStruct):
    """Parallel tables with one record per `ParticlePart`."""

    prototypes: Table[Particle]
    settings: Table[EmitterSettings]


class ParticleCursor(Record):
    head: i64  # the total number of particles spawned
    tail: i64  # all particles with a lower sequence index have expired
    random_counter: i64
    now: f32


class ParticleRingBuffer(KernelStruct):
    records: Table[Particle]
    cursor: ParticleCursor


class SpawnContext(NamedTuple):
    """The transform and tint with which an effect spawns particles."""

    x: float
    y: float
    heading: float
    scale: float
    tint: int
    anchor_id: int = INVALID_INDEX
    segment_dx: float = 0.0  # particles are distributed along this segment from (x, y)
    segment_dy: float = 0.0


def build_emitters(parts: Iterable[tuple[ParticlePart, EffectLayer]], palette: Palette) -> ParticleEmitters:
    """Build an emitter for each (part, default layer) pair. `part.layer` overrides the default."""
    records = []
    for part, layer in parts:
        end_color = part.end_color or part.color
        is_light = part.shape in (ParticleShape.LIGHT, ParticleShape.RIPPLE)
        fields = {
            "x": 0,
            "y": 0,
            "heading": math.radians(part.direction),
            "scale": 1,
            "spawn_time": part.delay,
            "seed": 0,
            "shape_id": part.shape,
            "spin": math.radians(part.spin),
            "spread": math.radians(part.spread),
            "start_size": part.size,
            "color": pack_color(palette.resolve_color(part.color)) & 0xFFFFFF,
            "end_color": pack_color(palette.resolve_color(end_color)) & 0xFFFFFF,
            "draw_group": 2 * (RenderLayer.LIGHTS if is_light else part.layer or layer),
            "anchor_id": INVALID_INDEX,
            "is_start_tinted": part.color == TINT_COLOR_NAME,
            "is_end_tinted": end_color == TINT_COLOR_NAME,
        }
        records.append(vars(part) | fields)
    return ParticleEmitters(build_table(Particle, records), build_table(EmitterSettings, records))


def allocate_particle_buffer() -> ParticleRingBuffer:
    return ParticleRingBuffer(allocate_table(Particle, PARTICLE_CAPACITY), allocate_record(ParticleCursor))


@kernel_function
def next_random(cursor: ParticleCursor) -> float:
    """Return a uniform value in [0, 1) from a stream that is independent of the simulation's."""
    cursor.random_counter += 1
    return hash_uniform(0, cursor.random_counter)


@kernel_function
def _is_ring(particle: Particle) -> bool:
    return ParticleShape.RING.value <= particle.shape_id <= ParticleShape.SEAL.value


@kernel_function
def spawn_particles(
    particles: ParticleRingBuffer,
    prototype: Particle,
    settings: EmitterSettings,
    count: float,
    spawn_context: SpawnContext,
) -> None:
    """Spawn `count` copies of `prototype`, rounded stochastically. A full buffer overwrites its oldest particles."""
    cursor = particles.cursor
    for _ in range(int(count + next_random(cursor))):
        index = cursor.head % PARTICLE_CAPACITY
        cursor.head += 1
        particles.records[index] = prototype
        particle = particles.records[index]
        fraction = next_random(cursor)
        particle.x = spawn_context.x + fraction * spawn_context.segment_dx
        particle.y = spawn_context.y + fraction * spawn_context.segment_dy
        particle.heading += spawn_context.heading
        particle.scale = spawn_context.scale
        particle.anchor_id = spawn_context.anchor_id
        particle.seed = 1000 * next_random(cursor)
        particle.spawn_time += cursor.now + settings.stagger * fraction
        if settings.is_start_tinted:
            particle.color = spawn_context.tint
        if settings.is_end_tinted:
            particle.end_color = spawn_context.tint
        if _is_ring(particle):
            max_radius = particle.start_size * max(particle.grow, 1) * spawn_context.scale
            particle.draw_group += max_radius > _MIN_RING_STRIP_RADIUS


@kernel
def run_emitters(
    particles: ParticleRingBuffer,
    emitters: ParticleEmitters,
    burst_scale: float,
    seconds: float,
    spawn_context: SpawnContext,
) -> None:
    """Spawn `count * burst_scale + rate * seconds` particles from each emitter."""
    for index in range(len(emitters.settings)):
        settings = emitters.settings[index]
        count = settings.count * burst_scale + settings.rate * seconds
        spawn_particles(particles, emitters.prototypes[index], settings, count, spawn_context)


@kernel_function
def _find_anchor_index(anchor_ids: Ints, anchor_id: int) -> int:
    for index in range(len(anchor_ids)):
        if anchor_ids[index] == anchor_id:
            return index
    return INVALID_INDEX


@kernel
def _collect_particles(
    particles: ParticleRingBuffer,
    now: float,
    anchor_ids: Ints,
    anchor_transforms: Floats,
    instances: Table[Particle],
    group_ends: Ints,
) -> float:
    """Counting-sort the live particles into `instances` by draw group, and estimate the area that bright ones cover.

    `group_ends` must be zeroed. It receives the end index of each group. The returned area is in square world units.
    """
    cursor = particles.cursor
    covered_area = 0.0
    cursor.tail = max(cursor.tail, cursor.head - PARTICLE_CAPACITY)
    for is_copy_pass in range(2):
        for sequence_index in range(cursor.tail, cursor.head):
            particle = particles.records[sequence_index % PARTICLE_CAPACITY]
            if particle.spawn_time + particle.life < now:
                cursor.tail += sequence_index == cursor.tail
                continue
            is_anchored = particle.anchor_id != INVALID_INDEX
            anchor_index = _find_anchor_index(anchor_ids, particle.anchor_id) if is_anchored else 0
            if particle.spawn_time > now or anchor_index == INVALID_INDEX:
                continue
            if is_copy_pass:
                if particle.glow > 1 and particle.draw_group > 1:
                    size = particle.start_size * particle.scale
                    width = particle.scale * particle.grow if _is_ring(particle) else size
                    covered_area += 2 * size * particle.stretch * width
                instances[group_ends[particle.draw_group]] = particle
                if is_anchored:
                    instance = instances[group_ends[particle.draw_group]]
                    instance.x = particle.x + anchor_transforms[anchor_index, 0]
                    instance.y = particle.y + anchor_transforms[anchor_index, 1]
                    instance.heading += anchor_transforms[anchor_index, 2]
            group_ends[particle.draw_group] += 1
        offset = 0
        for group in range(0 if is_copy_pass else len(group_ends)):
            group_size = group_ends[group]
            group_ends[group] = offset
            offset += group_size
    return covered_area


class ParticleRenderer:
    def __init__(self, particles: ParticleRingBuffer) -> None:
        self._particles = particles
        self._visible_particles = allocate_table(Particle, PARTICLE_CAPACITY)
        self._instances = np.asarray(self._visible_particles).view(_INSTANCE_DTYPE)

    def collect_particles(self, now: float, anchors: dict[int, tuple[float, float, float]]) -> tuple[list[int], float]:
        """Sort the live particles, and return the end index of each draw group and the covered area.

        `anchors` maps the serial number of each effect instance with anchored particles to its x, y and heading.
        """
        group_ends = np.zeros(_DRAW_GROUP_COUNT, np.int32)
        anchor_transforms = np.array([*anchors.values(), (0, 0, 0)], np.float32)
        covered_area = _collect_particles(
            self._particles, now, np.array([*anchors], np.int32), anchor_transforms, self._visible_particles, group_ends
        )
        return group_ends.tolist(), covered_area

    def draw(
        self, scene: RenderScene, now: float, anchors: dict[int, tuple[float, float, float]], flash_intensity: float
    ) -> None:
        group_ends, covered_area = self.collect_particles(now, anchors)
        # Reduce whiteness and exposure as screen coverage grows, so that the image does not saturate.
        glare = covered_area * scene.zoom**2 / (scene.size[0] * scene.size[1] * _GLARE_COVERAGE_THRESHOLD)
        attenuation = 1 / (1 + glare**2)
        uniforms = {"effect_time": now, "whiteness": flash_intensity * attenuation, "exposure": 0.6 + 0.4 * attenuation}
        start = 0
        for group, end in enumerate(group_ends):
            if end > start:
                quad_count = MAX_PIECES if group % 2 else 1
                instances = self._instances[start:end]
                canvas = scene[RenderLayer(group // 2)]
                canvas.draw_instances("particle", instances, quad_count, segment_count=quad_count, **uniforms)
            start = end
