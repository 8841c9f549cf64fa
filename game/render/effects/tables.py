"""Compiles an `EffectLibrary`, for one content model and palette, into tables that kernels index."""

import colorsys
import logging
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.content.catalogue import DEFINITION_SCHEMAS, iter_root_emissions
from game.content.common import Definition
from game.content.enums import EffectSlot, Element
from game.content.model import ContentModel
from game.core.errors import format_unknown_name
from game.core.records import INVALID_INDEX, Ints, Table, build_table, f32, flag, i32
from game.jit.structs import KernelStruct
from game.render.effects.library import EffectLibrary
from game.render.effects.particles import ParticleEmitters, build_emitters
from game.render.effects.parts import EffectLayer, EffectPart, FlashPart, ParticlePart, TintPart
from game.render.effects.schema import (
    EVENT_DETAIL_COUNT,
    EffectDefinition,
    EffectPlacement,
    EffectTrigger,
    SimulationSpace,
    ViewEventKind,
)
from game.render.palette import PLAYER_COLOR, TINT_COLOR_NAME, Palette
from game.render.style import build_bullet_appearances, pack_rgb
from game.render.tints import StatusTints, TintParameters
from game.state.events import EventKind
from gpu.color import Color, pack_color, parse_color

EVENT_KIND_COUNT = max(ViewEventKind) + 1

_EMISSION_EVENTS_BY_SLOT = {
    EffectSlot.HIT: [EventKind.BULLET_HIT],
    EffectSlot.BLAST: [EventKind.EXPLOSION],
    EffectSlot.BEAM: [EventKind.BEAM],
    EffectSlot.FLIGHT: [ViewEventKind.BULLET_IN_FLIGHT],
}
_UNIT_EVENTS_BY_SLOT: dict[EffectSlot, list[int]] = {
    EffectSlot.WARNING: [EventKind.BOSS_ARRIVED],
    EffectSlot.ENTRANCE: [ViewEventKind.UNIT_SPAWNED],
    EffectSlot.PHASE: [EventKind.BOSS_PHASE_CHANGED],
    EffectSlot.WIND_UP: [EventKind.SKILL_WOUND_UP],
    EffectSlot.SKILL: [EventKind.SKILL_FIRED],
    EffectSlot.DEATH: [EventKind.ENEMY_KILLED, EventKind.MINION_EXPIRED],
}
_HOSTILE_DIRECTORIES = ("enemies", "elites")

log = logging.getLogger(__name__)


class EventSubject(IntEnum):
    """The kind of entity that an event refers to. It selects the override route, the tint and the scale."""

    NONE = 0
    EMISSION = 1
    UNIT = 2
    REACTION = 3
    ELEMENT = 4


SUBJECT_BY_EVENT_KIND = np.zeros(EVENT_KIND_COUNT, np.int32)
SUBJECT_BY_EVENT_KIND[np.concatenate(list(_EMISSION_EVENTS_BY_SLOT.values()))] = EventSubject.EMISSION
SUBJECT_BY_EVENT_KIND[[EventKind.BOUNCED, EventKind.ARC]] = EventSubject.EMISSION
SUBJECT_BY_EVENT_KIND[np.concatenate(list(_UNIT_EVENTS_BY_SLOT.values()))] = EventSubject.UNIT
SUBJECT_BY_EVENT_KIND[[EventKind.BOSS_KILLED, EventKind.MINION_SPAWNED]] = EventSubject.UNIT
SUBJECT_BY_EVENT_KIND[EventKind.REACTION] = EventSubject.REACTION
SUBJECT_BY_EVENT_KIND[EventKind.CAST_BEGUN] = EventSubject.ELEMENT


class EffectRecord(TintParameters):
    """The data of one effect that the dispatch kernel reads."""

    placement: i32
    is_batchable: flag  # needs no update after it starts, so the kernel can play it
    first_emitter: i32
    emitter_count: i32
    spacing: f32
    interval: f32
    particle_count: f32  # total `count` of its emitters


class EffectRoutes(KernelStruct):
    defaults: Ints  # [event kind, detail, placement]: an effect index, or INVALID_INDEX
    overrides: Ints  # [event kind, subject index]: an effect index, or INVALID_INDEX
    bullet_colors: Ints  # [emission index, element]: packed RGB
    unit_colors: Ints  # [unit kind]: packed RGB


class EffectTables(NamedTuple):
    effect_ids: list[str]
    records: Table[EffectRecord]
    emitters: ParticleEmitters
    emitters_by_id: dict[str, ParticleEmitters]
    routes: EffectRoutes
    status_tints: StatusTints


@lru_cache(maxsize=2)
def compile_effects(library: EffectLibrary, model: ContentModel, palette: Palette) -> EffectTables:
    effect_ids = list(library.effects)
    particle_parts: list[tuple[ParticlePart, EffectLayer]] = []
    records = []
    status_tint_entries = []
    for effect_id, effect in library.effects.items():
        parts = library.get_parts(effect_id)
        effect_particle_parts = [(part, effect.layer) for part in parts if isinstance(part, ParticlePart)]
        compiled_fields = {
            "is_batchable": _is_batchable(effect, parts),
            "first_emitter": len(particle_parts),
            "emitter_count": len(effect_particle_parts),
            "particle_count": sum(part.count for part, _ in effect_particle_parts),
        }
        records.append(vars(effect) | get_tint_fields(parts, effect.seconds, palette) | compiled_fields)
        particle_parts += effect_particle_parts
        status_triggers = [
            trigger
            for trigger in effect.on
            if trigger.event == ViewEventKind.STATUS_ACTIVE and trigger.status is not None
        ]
        status_tint_entries += [
            (part.priority, trigger.status, _pack_part_color(part, palette))
            for part in parts
            if isinstance(part, TintPart)
            for trigger in status_triggers
        ]
    routes = EffectRoutes(
        _build_default_routes(library),
        _build_override_routes(effect_ids, model),
        _build_bullet_colors(model, palette),
        _build_unit_colors(model),
    )
    _, statuses, colors = np.array(sorted(status_tint_entries), np.int64).reshape(-1, 3).T.copy()
    emitters = build_emitters(particle_parts, palette)
    spans = (slice(record["first_emitter"], record["first_emitter"] + record["emitter_count"]) for record in records)
    emitters_by_id = {
        effect_id: ParticleEmitters(emitters.prototypes[span], emitters.settings[span])
        for effect_id, span in zip(effect_ids, spans)
    }
    return EffectTables(
        effect_ids, build_table(EffectRecord, records), emitters, emitters_by_id, routes, StatusTints(statuses, colors)
    )


def get_tint_fields(parts: Iterable[EffectPart], seconds: float, palette: Palette) -> dict[str, Any]:
    """Return the `TintParameters` fields for the flash and tint parts in `parts`."""
    fields = {
        "flash_color": 0,
        "flash_hold_seconds": 0,
        "flash_fade_seconds": 1,
        "flash_boost": 1,
        "tint_color": 0,
        "tint_seconds": seconds,
    }
    for part in parts:
        if isinstance(part, FlashPart):
            fields |= {
                "flash_color": _pack_part_color(part, palette),
                "flash_hold_seconds": part.hold,
                "flash_fade_seconds": part.fade,
                "flash_boost": part.boost,
            }
        elif isinstance(part, TintPart):
            fields["tint_color"] = _pack_part_color(part, palette)
    return fields


def _pack_part_color(part: FlashPart | TintPart, palette: Palette) -> int:
    """Pack the color with `strength` as alpha. RGB 0 means the event's tint, so black is stored as 1."""
    color = 0 if part.color == TINT_COLOR_NAME else pack_rgb(palette.resolve_color(part.color)) or 1
    return color | pack_color((0, 0, 0, part.strength))


def _is_batchable(effect: EffectDefinition, parts: Iterable[EffectPart]) -> bool:
    is_stationary = (
        effect.placement in (EffectPlacement.WORLD, EffectPlacement.TARGET) and effect.geometry is SimulationSpace.WORLD
    )
    is_emitting = any(isinstance(part, ParticlePart) and part.rate for part in parts)
    return is_stationary and not (is_emitting or effect.lasting or effect.inputs)


def _build_default_routes(library: EffectLibrary) -> Ints:
    routes = np.full((EVENT_KIND_COUNT, EVENT_DETAIL_COUNT, len(EffectPlacement)), INVALID_INDEX, np.int32)
    triggers: list[tuple[EffectTrigger, int, EffectDefinition]] = [
        (trigger, effect_index, effect)
        for effect_index, effect in enumerate(library.effects.values())
        for trigger in effect.on
    ]
    for trigger, effect_index, effect in sorted(triggers, key=lambda entry: entry[0].specificity):
        details = [detail for detail in range(EVENT_DETAIL_COUNT) if trigger.matches_detail(detail)]
        routes[trigger.event, details, effect.placement] = effect_index
    return routes


def _build_override_routes(effect_ids: list[str], model: ContentModel) -> Ints:
    subject_count = max(len(model.emissions), len(model.unit_variants), len(model.reactions))
    routes = np.full((EVENT_KIND_COUNT, subject_count), INVALID_INDEX, np.int32)
    index_by_id = {effect_id: effect_index for effect_index, effect_id in enumerate(effect_ids)}
    unknown_ids = set()
    for definition, events_by_slot, subject_index in _iter_subjects(model):
        for effect_slot, effect_id in definition.effects.items():
            if effect_id not in index_by_id:
                unknown_ids.add(effect_id)
            elif effect_slot in events_by_slot:
                routes[events_by_slot[effect_slot], subject_index] = index_by_id[effect_id]
    for effect_id in sorted(unknown_ids):
        log.warning(format_unknown_name("effect", effect_id, effect_ids))
    return routes


def _iter_subjects(model: ContentModel) -> Iterator[tuple[Definition, dict[EffectSlot, Any], int]]:
    for definition, index in _iter_emission_indices(model, DEFINITION_SCHEMAS):
        yield definition, _EMISSION_EVENTS_BY_SLOT, index
    for index, (kind, elite) in enumerate(model.unit_variants):
        yield from ((definition, _UNIT_EVENTS_BY_SLOT, index) for definition in (kind, elite) if definition)
    for index, reaction in enumerate(model.reaction_definitions):
        yield reaction, {EffectSlot.REACTION: [EventKind.REACTION]}, index


def _iter_emission_indices(model: ContentModel, directories: Iterable[str]) -> Iterator[tuple[Definition, int]]:
    """Yield `(definition, emission_index)` for each emission of each definition in `directories`."""
    for directory in directories:
        for definition in model.catalogue.get_definitions(directory).values():
            for _, root in iter_root_emissions(definition):
                yield from ((definition, model.get_emission_index(emission)) for emission in root.walk_tree())


def _build_bullet_colors(model: ContentModel, palette: Palette) -> NDArray[np.int32]:
    colors = build_bullet_appearances(model, palette)["color"].astype(np.int32).reshape(-1, len(Element))
    hostile_indices = [
        emission_index
        for _, emission_index in _iter_emission_indices(model, _HOSTILE_DIRECTORIES)
        if not model.emissions[emission_index].friends
    ]
    colors[hostile_indices] = pack_rgb(palette.danger)
    return colors


def _compute_glow_color(color: Color) -> int:
    """Return `color` as packed RGB at full brightness, with low saturation boosted."""
    hue, saturation, _ = colorsys.rgb_to_hsv(*color[:3])
    return pack_rgb((*colorsys.hsv_to_rgb(hue, min(1.5 * saturation, max(saturation, 0.62)), 1), 1))


def _build_unit_colors(model: ContentModel) -> NDArray[np.int32]:
    glow_colors = [_compute_glow_color(parse_color(kind.colour)) for kind, _ in model.unit_variants[1:]]
    return np.array([pack_rgb(PLAYER_COLOR), *glow_colors], np.int32)
