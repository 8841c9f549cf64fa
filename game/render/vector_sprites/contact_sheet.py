"""Renders sprites in a labeled grid for visual review."""

import math

from PIL import Image

from game.render.vector_sprites.schema import VectorSprite
from game.render.vector_sprites.sdf import compute_bounding_circles
from gpu.canvas import ALIGN_CENTER
from gpu.color import parse_color
from gpu.draw_list import RenderLayer
from gpu.renderer import Renderer

_CELL_SIZE = 200
_COLUMN_COUNT = 8
_LABEL_COLOR = parse_color("#9aa6c8")


def render_contact_sheet(renderer: Renderer, sprites: dict[str, VectorSprite]) -> Image.Image:
    """Draw each sprite enlarged, and below it at in-game size: static, or in two gait poses and a wind-up pose."""
    column_count = min(len(sprites), _COLUMN_COUNT)
    row_count = math.ceil(len(sprites) / _COLUMN_COUNT)
    draw_list = renderer.begin_frame((_CELL_SIZE * column_count, _CELL_SIZE * row_count))
    canvas = draw_list.scene[RenderLayer.UNITS]
    for index, (name, sprite) in enumerate(sprites.items()):
        with canvas.push_group((index % _COLUMN_COUNT + 0.5) * _CELL_SIZE, index // _COLUMN_COUNT * _CELL_SIZE):
            half_extent = max(
                max(abs(center.real), abs(center.imag)) + radius
                for part in sprite.parts
                for center, radius in compute_bounding_circles(part)
            )
            canvas.draw_sprite(name, 0, 68, min(44, 64 / max(half_extent, 1)))
            if any(part.motion for part in sprite.parts):
                canvas.draw_animated_sprite(name, -60, 156, 17, 0.2, gait_weight=1, gait_phase=0.25)
                canvas.draw_animated_sprite(name, 0, 156, 17, 0.7, gait_weight=1, gait_phase=0.75, heading=2.6)
                canvas.draw_animated_sprite(name, 60, 156, 17, 0, windup=1)
            else:
                canvas.draw_sprite(name, -24, 156, 18)
                canvas.draw_sprite(name, 24, 156, 10)
            canvas.draw_text(0, 190, name, 12, _LABEL_COLOR, align=ALIGN_CENTER)
    renderer.draw(draw_list)
    return renderer.capture_frame()
