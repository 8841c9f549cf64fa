"""The victory screen, where the player finishes the run or continues in Endless."""

import math

from game.run import commands
from game.run.run import Run
from game.ui.battle_controller import get_player_sprite
from game.ui.context import UiContext
from game.ui.screen import Screen
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button
from game.ui.widgets.core import Ui
from game.ui.widgets.primitives import dim_background, draw_diamond, draw_divider, draw_glow
from gpu.canvas import ALIGN_CENTER
from gpu.color import WHITE, scale_alpha

_RAY_COUNT = 18
_PARTICLE_COUNT = 40


class VictoryScreen(Screen):
    def __init__(self, context: UiContext, run: Run) -> None:
        super().__init__(context)
        self._run = run

    def draw(self, ui: Ui) -> None:
        strings = self.context.strings
        dim_background(ui, 0.88)
        area = ui.area.align_child(ui.scale_size(560), 600)
        x, y = area.cut_top(270).center
        _draw_sunburst(ui, x, y)
        ui.canvas.draw_animated_sprite(get_player_sprite(self._run), x, y, 58, ui.time)
        zoom = ui.animate_spring("title", 1, start=2)
        title_rect = area.cut_top(ui.get_line_height(60))
        title = strings("victory.title")
        ui.draw_label(title_rect, title, 60, WHITE, align=ALIGN_CENTER, bold=True, gradient=theme.GOLD, zoom=zoom)
        draw_divider(ui, area.cut_top(12, 12), theme.GOLD)
        ui.draw_paragraph(area, strings("victory.text"), color=theme.MUTED, align=ALIGN_CENTER, gap=26)
        endless_rect, finish_rect = area.cut_top(ui.row_height + 6).inset_by(20, 0).split_columns(2, theme.PADDING)
        if draw_button(ui, "endless", endless_rect, strings("victory.endless"), primary=True, default=True):
            self._run.send_command(commands.GoEndlessCommand())
        if draw_button(ui, "finish", finish_rect, strings("victory.finish")):
            self._run.send_command(commands.RetireCommand())

    def go_back(self) -> None:
        """Ignore `Action.BACK`; the player must choose one of the buttons."""


def _draw_sunburst(ui: Ui, x: float, y: float) -> None:
    draw_glow(ui, x, y, 330, scale_alpha(theme.GOLD, 0.55))
    inner_color = scale_alpha(theme.GOLD, 0.6)
    outer_color = scale_alpha(theme.GOLD, 0)
    for ray in range(_RAY_COUNT):
        angle = ray * math.tau / _RAY_COUNT + ui.time * 0.1
        radius = 170.0 + 70 * (ray % 2)
        dx, dy = math.cos(angle), math.sin(angle)
        start = x + dx * 112, y + dy * 112
        end = x + dx * radius, y + dy * radius
        ui.canvas.draw_line(*start, *end, 3, inner_color, gradient=outer_color)
    ui.canvas.draw_ring(x, y, 104, 2, theme.GOLD, glow=12)
    for particle in range(_PARTICLE_COUNT):
        age = (ui.time * 0.2 + particle * 0.618) % 1
        angle = particle * particle * 1.7
        radius = 110 + 520 * age
        draw_diamond(ui, x + math.cos(angle) * radius, y + math.sin(angle) * radius * 0.6, 5 * (1 - age), theme.GOLD)
