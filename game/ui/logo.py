"""The title logo: letter sprites over a rotating sigil."""

import math

from game.ui.widgets import theme
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_diamond, draw_glow
from gpu.color import lerp_color, parse_color, scale_alpha

_LETTER_ADVANCES = {"l": 1.32, "o": 1.72, "f": 1.3}
"""The letters whose advance differs from `_DEFAULT_ADVANCE`, in letter radii."""
_DEFAULT_ADVANCE = 1.5
_COOL_GRADIENT = (parse_color("#e4e0ff"), parse_color("#9d8bff"))
_WARM_GRADIENT = (parse_color("#ffc266"), parse_color("#ff8a2b"))
_PARTICLE_COUNT = 16


def draw_logo(ui: Ui, rect: Rect) -> None:
    """Draw the logo across the width of `rect`. The letters are about a sixth as high; the sigil is taller."""
    name = "spellforge"
    radius = rect.w / sum(_LETTER_ADVANCES.get(letter, _DEFAULT_ADVANCE) for letter in name)
    letter_xs = []
    x, y = rect.x, rect.center[1]
    for letter in name:
        advance = _LETTER_ADVANCES.get(letter, _DEFAULT_ADVANCE) * radius
        letter_xs.append(x + (advance if letter == "o" else _DEFAULT_ADVANCE * radius) / 2)
        x += advance
    draw_glow(ui, letter_xs[2], y, radius * 5.5, scale_alpha(theme.ACCENT, 0.42))
    _draw_sigil(ui, letter_xs[name.index("o")], y, radius)
    for index, (letter, x) in enumerate(zip(name, letter_xs)):
        color = lerp_color(*(_COOL_GRADIENT if index < 5 else _WARM_GRADIENT), index % 5 / 4)
        ui.canvas.draw_sprite(f"logo_{letter}", x, y + radius * 0.12, radius, body_color=theme.BACKGROUND, opacity=0.8)
        ui.canvas.draw_sprite(f"logo_{letter}", x, y, radius, body_color=color)
    for particle in range(_PARTICLE_COUNT):
        age = (ui.time * (0.22 + particle % 3 * 0.06) + particle * 0.618) % 1
        emitter_x = letter_xs[5] + (letter_xs[9] - letter_xs[5]) * (particle * 0.382 % 1)
        x = emitter_x + math.sin(age * 6 + particle) * radius * 0.3
        color = scale_alpha(_WARM_GRADIENT[0], math.sin(age * math.pi))
        ui.canvas.draw_circle(x, y - radius * (0.8 + 2.2 * age), 1.6, color, glow=6)


def _draw_sigil(ui: Ui, x: float, y: float, radius: float) -> None:
    color = _WARM_GRADIENT[1]
    draw_glow(ui, x, y, radius * 5, scale_alpha(color, 0.5 + 0.08 * math.sin(ui.time * 2)))
    ui.canvas.draw_ring(x, y, radius * 2.5, 1, scale_alpha(color, 0.5))
    arc_color = scale_alpha(color, 0.6)
    for arc_index in range(3):
        base_angle = arc_index * math.tau / 3
        start_angle = base_angle + ui.time * 0.25
        ui.canvas.draw_ring(x, y, radius * 2.2, 2.5, arc_color, start_angle=start_angle, sweep_angle=1.6, glow=6)
        angle = base_angle - ui.time * 0.15
        draw_diamond(ui, x + math.cos(angle) * radius * 2.5, y + math.sin(angle) * radius * 2.5, radius * 0.11, color)
