"""Floating damage numbers. A unit's normal hits accumulate in one number, and its critical hits in another."""

import math
from typing import Annotated, Any

import numpy as np

from game.content.enums import Element
from game.core.kernel_functions import kernel_function
from game.core.records import Floats, Ints, Record, Table, allocate_table, f32, flag, i32, u32
from game.jit.decorators import kernel
from game.render.camera import ViewBounds, is_in_view
from game.render.style import RenderStyle, pack_rgb
from game.state.battle_state import BattleState
from game.state.events import CRITICAL_FLAG, ELEMENT_MASK, BattleEvent, EventKind
from game.state.units import Unit
from gpu.color import WHITE, lerp_color
from gpu.draw_list import RenderLayer, RenderScene
from gpu.sprite_cache import SpriteCache
from gpu.text import QUAD_STRUCT, measure_text

MAX_DAMAGE_NUMBERS = 28
"""More would obscure the battle. `_RESERVED_SLOT_COUNT` of them are reserved for critical hits and player damage."""
MERGE_SECONDS = 0.45
"""A hit is added to a number if it follows the previous hit within this interval."""
DISPLAY_SECONDS = 0.6
"""How long a number stays visible after its last hit."""

_RESERVED_SLOT_COUNT = 6
_MAX_CRITICAL_NUMBERS = 10
_MAX_ACCUMULATION_SECONDS = 1.6
_MIN_SPACING_X, _MIN_SPACING_Y = 52, 26
_CHARACTERS = "0123456789.KMBT!"
_DECIMAL_POINT_INDEX, _EXCLAMATION_INDEX = _CHARACTERS.index("."), _CHARACTERS.index("!")
_MAX_TEXT_LENGTH = 6
_FONT_SIZE = 26.0
"""The size at which glyphs are rasterized, in world units. Most numbers are drawn smaller."""
_NORMAL_HIT, _CRITICAL_HIT, _PLAYER_HIT = range(3)  # categories, in increasing priority
_OUTLINE_COLOR = 0x120907


class DamageNumber(Record):
    unit_handle: i32
    category: i32
    element: i32
    total_damage: f32
    x: f32
    y: f32
    start_time: f32  # seconds
    last_hit_time: f32
    is_active: flag


class DigitInstance(Record):
    """An instance for digit.vert."""

    bounds: Annotated[Floats, (np.float32, 4)]
    texels: Annotated[Floats, (np.float32, 4)]
    top_color: u32
    bottom_color: u32


@kernel
def _accumulate_damage(
    events: Table[BattleEvent],
    units: Table[Unit],
    numbers: Table[DamageNumber],
    slot_by_unit: Ints,
    view_bounds: ViewBounds,
    now: float,
) -> None:
    free_count = critical_count = 0
    for index in range(len(numbers)):
        number = numbers[index]
        number.is_active &= now - number.last_hit_time < DISPLAY_SECONDS
        free_count += not number.is_active
        critical_count += number.is_active and number.category == _CRITICAL_HIT
    for index in range(len(events)):
        event = events[index]
        if event.kind != EventKind.APPLY_DAMAGE and event.kind != EventKind.PLAYER_DAMAGED:
            continue
        if event.kind == EventKind.PLAYER_DAMAGED:
            category = _PLAYER_HIT
        else:
            category = _CRITICAL_HIT if event.detail & CRITICAL_FLAG else _NORMAL_HIT
        unit = units[event.target]
        number = numbers[slot_by_unit[event.target, category]]
        x, y = event.x, event.y - unit.radius - (30 if category else 10)
        can_merge = (
            number.is_active
            and now - number.last_hit_time < MERGE_SECONDS
            and now - number.start_time < _MAX_ACCUMULATION_SECONDS
        )
        if not (can_merge and number.unit_handle == unit.handle and number.category == category):
            is_culled = not is_in_view(view_bounds, x, y, 0)
            if (
                is_culled
                or free_count <= (_RESERVED_SLOT_COUNT, 1, 0)[category]
                or (category == _CRITICAL_HIT and critical_count >= _MAX_CRITICAL_NUMBERS)
            ):
                continue
            slot = _find_slot(numbers, unit.handle, category, x, y)
            if slot < 0:
                continue
            slot_by_unit[event.target, category] = slot
            number = numbers[slot]
            free_count -= not number.is_active
            critical_count += category == _CRITICAL_HIT
            number.is_active = True
            number.unit_handle = unit.handle
            number.category = category
            number.total_damage = 0
            number.start_time = now
        number.total_damage += event.amount
        number.x, number.y = x, y
        number.last_hit_time = now
        number.element = event.detail & ELEMENT_MASK


@kernel_function
def _find_slot(numbers: Table[DamageNumber], unit_handle: int, category: int, x: float, y: float) -> int:
    """Return the slot of the unit's number in `category`, or a free slot. Deactivates overlapping numbers.

    Returns -1 if no slot is free, or if another unit's number of at least the same priority overlaps (`x`, `y`).
    """
    free_slot = -1
    for index in range(len(numbers)):
        number = numbers[index]
        if not number.is_active:
            free_slot = index
        elif number.unit_handle == unit_handle and number.category == category:
            return index
        elif (
            number.unit_handle != unit_handle
            and abs(number.x - x) < _MIN_SPACING_X
            and abs(number.y - y) < _MIN_SPACING_Y
        ):
            if number.category >= category:
                return -1
            number.is_active = False
    return free_slot


@kernel_function
def format_damage(total_damage: float, is_critical: bool, text_buffer: Ints) -> int:
    """Write text such as 7, 1.2K or 340M to `text_buffer`, reversed, as `_CHARACTERS` indices. Returns its length."""
    magnitude = 0
    length = int(is_critical)
    text_buffer[0] = _EXCLAMATION_INDEX
    while total_damage >= 999.5 and magnitude < 4:
        total_damage = total_damage / 1000
        magnitude += 1
    if magnitude:
        text_buffer[length] = _DECIMAL_POINT_INDEX + magnitude
        length += 1
    show_tenths = magnitude > 0 and total_damage < 9.95
    value = max(int(min(total_damage * (10 if show_tenths else 1) + 0.5, 999)), 1)
    while value:
        text_buffer[length] = value % 10
        length += 1
        value //= 10
        if show_tenths:
            text_buffer[length] = _DECIMAL_POINT_INDEX
            length += 1
            show_tenths = False
    return length


@kernel
def _layout_digits(
    numbers: Table[DamageNumber],
    glyph_metrics: Floats,
    colors: Ints,
    now: float,
    text_buffer: Ints,
    digits: Table[DigitInstance],
) -> int:
    """Write the glyph instances of `numbers` to `digits` in order of category, and return their count.

    `glyph_metrics[character, is_fill]` holds the bounds, the texel bounds and the advance.
    `colors[category, element]` holds the top and bottom colors.
    """
    digit_count = 0
    for draw_order in range(3 * len(numbers)):
        number = numbers[draw_order % len(numbers)]
        idle_seconds = max(now - number.last_hit_time, 0)
        if not number.is_active or number.category != draw_order // len(numbers) or idle_seconds >= DISPLAY_SECONDS:
            continue
        length = format_damage(number.total_damage, number.category == _CRITICAL_HIT, text_buffer)
        age = max(now - number.start_time, 0)
        scale = (0.56, 0.72, 0.85)[number.category] + 0.035 * min(math.log10(number.total_damage + 1), 6)
        scale *= 1 + (0.6 if number.category else 0.35) * math.exp(-16 * age) + 0.12 * math.exp(-20 * idle_seconds)
        visibility = min(6 * (1 - idle_seconds / DISPLAY_SECONDS), 1)
        scale *= 0.4 + 0.6 * visibility
        opacity = int(255 * min(2 * visibility, 1)) << 24
        y = number.y - 12 * (1 - math.exp(-12 * age)) - 34 * idle_seconds * idle_seconds / DISPLAY_SECONDS
        width = 0.0
        for text_index in range(length):
            width += glyph_metrics[text_buffer[text_index], 0, 8] * scale
        for is_fill in range(2):
            top_color = colors[number.category, number.element, 0] if is_fill else _OUTLINE_COLOR
            bottom_color = colors[number.category, number.element, 1] if is_fill else _OUTLINE_COLOR
            x = number.x + width / 2
            for text_index in range(length):
                character = text_buffer[text_index]
                digit = digits[digit_count]
                x -= glyph_metrics[character, is_fill, 8] * scale
                for edge_index in range(4):
                    origin = y if edge_index & 1 else x
                    digit.bounds[edge_index] = origin + glyph_metrics[character, is_fill, edge_index] * scale
                    digit.texels[edge_index] = glyph_metrics[character, is_fill, 4 + edge_index]
                digit.top_color = opacity | top_color
                digit.bottom_color = opacity | bottom_color
                digit_count += 1
    return digit_count


class DamageNumberRenderer:
    def __init__(self, state: BattleState) -> None:
        self.records = allocate_table(DamageNumber, MAX_DAMAGE_NUMBERS)
        self._state = state
        self._slot_by_unit = np.zeros((len(state.units.records), 3), np.int32)
        self._text_buffer = np.zeros(_MAX_TEXT_LENGTH, np.int32)
        self._digits = allocate_table(DigitInstance, 2 * _MAX_TEXT_LENGTH * MAX_DAMAGE_NUMBERS)
        self._glyph_metrics = np.zeros((len(_CHARACTERS), 2, 9), np.float32)
        self._colors = np.zeros((3, 8, 2), np.int32)
        self._cache_key: tuple[Any, ...] = ()

    def update(self, view_bounds: ViewBounds, now: float) -> None:
        events = self._state.events.get_live_records()
        _accumulate_damage(events, self._state.units.records, self.records, self._slot_by_unit, view_bounds, now)

    def layout_digits(self, now: float) -> Table[DigitInstance]:
        count = _layout_digits(self.records, self._glyph_metrics, self._colors, now, self._text_buffer, self._digits)
        return self._digits[:count]

    def draw(self, scene: RenderScene, now: float, style: RenderStyle) -> None:
        if self._cache_key != (scene.sprite_cache, scene.zoom, style.palette):
            self._cache_key = scene.sprite_cache, scene.zoom, style.palette
            self._build_glyph_tables(scene.sprite_cache, scene.zoom, style)
        scene[RenderLayer.NUMBERS].draw_instances("digit", self.layout_digits(now))

    def _build_glyph_tables(self, sprite_cache: SpriteCache, zoom: float, style: RenderStyle) -> None:
        pixel_size = max(round(_FONT_SIZE * zoom), 8)
        for metrics, character in zip(self._glyph_metrics, _CHARACTERS):
            for is_fill in range(2):
                quads = sprite_cache.glyph_cache.get_line_quads(character, pixel_size, bold=True, outline=not is_fill)
                metrics[is_fill, :8] = QUAD_STRUCT.unpack(quads[0])
            metrics[:, :4] *= _FONT_SIZE / pixel_size
            metrics[:, 8] = 0.94 * measure_text(character, _FONT_SIZE, bold=True)
        for element, color in enumerate(style.palette.element_colors):
            self._colors[_NORMAL_HIT, element] = pack_rgb(WHITE), pack_rgb(lerp_color(color, WHITE, 0.2))
        gold_color = style.palette.gold
        fire_color = style.palette.element_colors[Element.FIRE]
        self._colors[_CRITICAL_HIT] = (
            pack_rgb(lerp_color(gold_color, WHITE, 0.6)),
            pack_rgb(lerp_color(gold_color, fire_color, 0.8)),
        )
        danger_color = style.palette.danger
        self._colors[_PLAYER_HIT] = pack_rgb(lerp_color(danger_color, WHITE, 0.5)), pack_rgb(danger_color)
