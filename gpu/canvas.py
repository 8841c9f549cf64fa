"""Immediate-mode drawing. Consecutive shapes, glyphs and static sprites are drawn in order by one instanced call."""

import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gpu.color import TRANSPARENT, WHITE, Color, pack_color, scale_alpha, scale_brightness
from gpu.sprite_cache import ANIMATED_SPRITE_DTYPE, SpriteCache
from gpu.text import CAP_HEIGHT, QUAD_STRUCT, measure_text

ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT = 0.0, 0.5, 1.0

_SHAPE_FIELDS = ("quad", "texels", "transform", "box", "style", "fill", "fill_end", "border_color", "glow", "clip")
SHAPE_DTYPE = np.dtype([(name, "f4", 4) for name in _SHAPE_FIELDS])
"""A `QUAD_STRUCT` followed by a `_STYLE_STRUCT`. shape_vertex.glsl describes the fields."""
_STYLE_STRUCT = struct.Struct("32f")
_EMPTY_QUAD = QUAD_STRUCT.pack(*[0] * 8)
_FULL_CIRCLE_HALF_ANGLE = 4.0  # radians; more than pi


class ShapeMode(IntEnum):
    """How a shape is filled. The modes from `SPRITE` on sample the atlas."""

    VERTICAL_GRADIENT = 0
    HORIZONTAL_GRADIENT = 1
    SPRITE = 2
    GLYPH = 3


@dataclass(slots=True, eq=False)
class InstanceBatch:
    """One instanced draw call. Each field of `records` feeds the program's attribute `in_<field>`."""

    program: str
    records: NDArray[Any]
    uniforms: dict[str, Any]
    quad_count: int = 1  # per instance


DrawCommand = bytes | InstanceBatch
"""A batch, or packed records of `SHAPE_DTYPE`."""


class Canvas:
    """Collects draw commands. One unit is `scale` pixels, y points down, and angles are radians clockwise from +x."""

    def __init__(self, sprite_cache: SpriteCache, scale: float) -> None:
        self.sprite_cache = sprite_cache
        self.scale = scale
        self._batches: list[InstanceBatch] = []
        self._commands: list[DrawCommand] = []
        self._batched_count = 0
        self._offset_x = self._offset_y = 0.0
        self._opacity = 1.0
        self._clip_bounds = (-1e6, -1e6, 1e6, 1e6)

    def draw_rect(
        self, x: float, y: float, width: float, height: float, fill: Color = TRANSPARENT, *,
        radius: float = 0, gradient: Color | None = None, horizontal: bool = False, angle: float = 0,
        border: float = 0, border_color: Color = WHITE, glow: float = 0, glow_color: Color | None = None,
    ) -> None:  # fmt: skip
        """Draw a rectangle with its top left corner at (`x`, `y`) and its border inside it.

        `fill` blends to `gradient` downward, or rightward if `horizontal`. The glow extends `glow` units outward.
        `glow_color` defaults to the color of the border, if any, or else to `fill`; a black glow is a shadow.
        """
        if width > 0 and height > 0:
            half_width, half_height = width / 2, height / 2
            mode = ShapeMode.HORIZONTAL_GRADIENT if horizontal else ShapeMode.VERTICAL_GRADIENT
            self._commands.append(_EMPTY_QUAD + _STYLE_STRUCT.pack(
                self._offset_x + x + half_width, self._offset_y + y + half_height, angle, 1,
                half_width, half_height, radius, border,
                mode, self._opacity, glow, _FULL_CIRCLE_HALF_ANGLE,
                *fill, *(gradient or fill), *border_color, *(glow_color or (border_color if border else fill)),
                *self._clip_bounds,
            ))  # fmt: skip

    def draw_circle(
        self, x: float, y: float, radius: float, fill: Color = TRANSPARENT, *, gradient: Color | None = None,
        border: float = 0, border_color: Color = WHITE, glow: float = 0, glow_color: Color | None = None,
    ) -> None:  # fmt: skip
        self.draw_rect(
            x - radius, y - radius, 2 * radius, 2 * radius, fill, radius=radius, gradient=gradient,
            border=border, border_color=border_color, glow=glow, glow_color=glow_color,
        )  # fmt: skip

    def draw_ring(
        self, x: float, y: float, radius: float, width: float, color: Color, *,
        start_angle: float = -math.pi / 2, sweep_angle: float = math.tau, glow: float = 0,
    ) -> None:  # fmt: skip
        """Draw a ring whose center line has `radius`, or an arc of it from `start_angle` (by default the top)."""
        if sweep_angle:
            self._commands.append(_EMPTY_QUAD + _STYLE_STRUCT.pack(
                self._offset_x + x, self._offset_y + y, start_angle + sweep_angle / 2, 1,
                radius + width / 2, radius + width / 2, 0, -width,
                ShapeMode.VERTICAL_GRADIENT, self._opacity, glow, min(abs(sweep_angle) / 2, math.pi),
                *color, *color, *color, *color, *self._clip_bounds,
            ))  # fmt: skip

    def draw_line(
        self, x0: float, y0: float, x1: float, y1: float, width: float, color: Color, *,
        gradient: Color | None = None, glow: float = 0, glow_color: Color | None = None,
    ) -> None:  # fmt: skip
        """Draw a line with round caps. `color` blends to `gradient` along it."""
        length = math.hypot(x1 - x0, y1 - y0) + width
        self.draw_rect(
            (x0 + x1 - length) / 2, (y0 + y1 - width) / 2, length, width, color, radius=width, gradient=gradient,
            horizontal=True, angle=math.atan2(y1 - y0, x1 - x0), glow=glow, glow_color=glow_color,
        )  # fmt: skip

    def draw_text(
        self, x: float, y: float, text: str, size: float = 16, color: Color = WHITE, *,
        align: float = ALIGN_LEFT, bold: bool = False, outline: Color | None = None, gradient: Color | None = None,
        zoom: float = 1,
    ) -> float:  # fmt: skip
        """Draw one line of text with its capitals vertically centered on `y`, and return its width.

        Each new `size` rasterizes new glyphs, so animate `zoom`, which scales the cached ones.
        """
        width = measure_text(text, size, bold) * zoom
        x += self._offset_x - width * align
        y += self._offset_y + size * zoom * CAP_HEIGHT / 2
        glyph_cache = self.sprite_cache.glyph_cache
        pixel_size = size * self.scale
        if outline:
            outline_quads = glyph_cache.get_line_quads(text, pixel_size, bold, outline=True)
            self._draw_glyphs(x, y, outline_quads, zoom, outline, outline)
        fill_quads = glyph_cache.get_line_quads(text, pixel_size, bold, outline=False)
        self._draw_glyphs(x, y, fill_quads, zoom, color, gradient or color)
        return width

    def draw_sprite(
        self, name: str, x: float, y: float, radius: float, *,
        body_color: Color | None = None, accent_color: Color | None = None, angle: float = 0, opacity: float = 1,
    ) -> None:  # fmt: skip
        """Draw a static sprite, such as an icon. The colors default to the sprite's own."""
        default_body_color, default_accent_color = self.sprite_cache.sprite_source.get_colors(name)
        body_color = body_color or default_body_color
        self._commands.append(self.sprite_cache.get_static_quad(name, radius * self.scale) + _STYLE_STRUCT.pack(
            self._offset_x + x, self._offset_y + y, angle, radius, 0, 0, 0, 0,
            ShapeMode.SPRITE, self._opacity * opacity, 0, 0,
            *body_color, *body_color, *(accent_color or default_accent_color), *TRANSPARENT, *self._clip_bounds,
        ))  # fmt: skip

    def draw_animated_sprite(
        self, name: str, x: float, y: float, radius: float, animation_time: float, *,
        heading: float = 0, gait_weight: float = 0, gait_phase: float | None = None, windup: float = 0,
        squash: float = 0, body_color: Color | None = None, accent_color: Color | None = None,
        flash_color: Color = TRANSPARENT, opacity: float = 1, zoom: float = 1,
    ) -> None:  # fmt: skip
        """Draw an animated sprite. `ANIMATED_SPRITE_DTYPE` describes the pose parameters.

        Each call costs a draw call, so use `draw_instances` for many sprites. A new `radius` may rasterize the sprite
        again, so animate `zoom`.
        """
        default_body_color, default_accent_color = self.sprite_cache.sprite_source.get_colors(name)
        rig = self.sprite_cache.get_rig(name, radius * self.scale)
        if gait_phase is None:
            gait_phase = 2 * animation_time
        pose = math.cos(heading), math.sin(heading), animation_time, gait_phase, gait_weight, windup, squash
        flash_boost = max(*flash_color[:3], 1)
        colors = (
            pack_color(scale_alpha(body_color or default_body_color, self._opacity * opacity)),
            pack_color(accent_color or default_accent_color),
            pack_color(scale_brightness(flash_color, 1 / flash_boost)),
        )
        x, y = self._offset_x + x, self._offset_y + y
        instance = pack_instance(ANIMATED_SPRITE_DTYPE, x, y, radius * zoom, *pose, rig.row_index, *colors, flash_boost)
        self.draw_instances("animated_sprite", instance, rig.piece_count)

    def draw_instances(self, program: str, records: Any, quad_count: int = 1, **uniforms: Any) -> None:
        """Draw `quad_count` quads per record. The structured array must not change until the frame is uploaded."""
        if len(records):
            uniforms = {"clip_bounds": self._clip_bounds, **uniforms}
            self._commands.append(InstanceBatch(program, records, uniforms, quad_count))

    def pop_shape(self) -> NDArray[Any]:
        """Remove the shape that was drawn last and return its record, so that another program can draw it."""
        command = self._commands.pop()
        assert isinstance(command, bytes)
        return np.frombuffer(command, SHAPE_DTYPE)

    @contextmanager
    def push_clip(self, x: float, y: float, width: float, height: float) -> Iterator[None]:
        """Within the block, clip to the intersection of this rectangle and the current clip rectangle."""
        left, top, right, bottom = previous_bounds = self._clip_bounds
        x, y = x + self._offset_x, y + self._offset_y
        self._clip_bounds = max(left, x), max(top, y), min(right, x + width), min(bottom, y + height)
        try:
            yield
        finally:
            self._clip_bounds = previous_bounds

    @contextmanager
    def push_group(self, x: float = 0, y: float = 0, opacity: float = 1) -> Iterator[None]:
        """Within the block, offset all drawing by (`x`, `y`) and multiply its opacity by `opacity`."""
        previous_state = self._offset_x, self._offset_y, self._opacity
        self._offset_x += x
        self._offset_y += y
        self._opacity *= opacity
        try:
            yield
        finally:
            self._offset_x, self._offset_y, self._opacity = previous_state

    @property
    def command_count(self) -> int:
        return len(self._commands)

    @property
    def draw_state(self) -> tuple[object, ...]:
        """All state that affects the output of a draw method. Suitable as a cache key."""
        return self.sprite_cache, self.scale, self._offset_x, self._offset_y, self._opacity, self._clip_bounds

    def get_commands(self, start: int, end: int) -> list[DrawCommand]:
        """Return the commands between two values of `command_count`, with consecutive shapes merged."""
        merged_commands: list[DrawCommand] = []
        for command_type, group in groupby(self._commands[start:end], type):
            commands: list[Any] = list(group)
            merged_commands += [b"".join(commands)] if command_type is bytes else commands
        return merged_commands

    def append_commands(self, commands: list[DrawCommand]) -> None:
        self._commands += commands

    def get_batches(self) -> list[InstanceBatch]:
        """Return all commands so far as batches, in draw order."""
        if self._batched_count < len(self._commands):
            new_commands = self.get_commands(self._batched_count, len(self._commands))
            self._batched_count = len(self._commands)
            self._batches += [
                _create_shape_batch(command) if isinstance(command, bytes) else command for command in new_commands
            ]
        return self._batches

    def _draw_glyphs(
        self, x: float, y: float, quads: list[bytes], zoom: float, top_color: Color, bottom_color: Color
    ) -> None:
        if quads:
            style_bytes = _STYLE_STRUCT.pack(
                x, y, 0, zoom / self.scale, 0, 0, 0, 0, ShapeMode.GLYPH, self._opacity, 0, 0,
                *top_color, *bottom_color, *TRANSPARENT, *TRANSPARENT, *self._clip_bounds,
            )  # fmt: skip
            self._commands.append(style_bytes.join(quads) + style_bytes)


def pack_instance(dtype: np.dtype[Any], *values: float) -> NDArray[Any]:
    """Return an array of one record. This is much faster than `np.array`; `dtype` must have only scalar fields."""
    return np.frombuffer(_get_record_struct(dtype).pack(*values), dtype)


@cache
def _get_record_struct(dtype: np.dtype[Any]) -> struct.Struct:
    return struct.Struct("".join(dtype[name].char for name in dtype.names or ()))


def _create_shape_batch(packed_shapes: bytes) -> InstanceBatch:
    return InstanceBatch("shape", np.frombuffer(packed_shapes, SHAPE_DTYPE), {})
