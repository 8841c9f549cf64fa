"""The performance overlay (F3): the integrator, frame rate, entity counts and stage timings."""

from game.sim.battle import Battle
from game.state.units import Side
from game.ui.context import UiContext
from game.ui.widgets import theme
from game.ui.widgets.core import Ui
from gpu.canvas import ALIGN_RIGHT
from gpu.color import scale_alpha

_REFRESH_SECONDS = 0.25
"""The interval between updates of the metrics, which would be unreadable if they changed every frame."""
_LINE_HEIGHT = 15
_WIDTH = 230


class PerformanceOverlay:
    def __init__(self, context: UiContext) -> None:
        self._context = context
        self._stage_seconds: dict[str, float] = {}
        self._tick_count = self._frame_count = 0
        self._elapsed_seconds = 0.0
        self._rows: list[tuple[str, str, float]] = []
        """The label, formatted value and bar fraction of each line."""

    def record_timings(self, timings: dict[str, float]) -> None:
        self._tick_count += 1
        for stage, seconds in timings.items():
            self._stage_seconds[stage] = self._stage_seconds.get(stage, 0) + seconds

    def draw(self, ui: Ui, battle: Battle) -> None:
        self._frame_count += 1
        self._elapsed_seconds += ui.dt
        if not self._rows or (self._elapsed_seconds >= _REFRESH_SECONDS and self._tick_count):
            self._refresh_rows(battle)
        ui.begin_layer()
        height = (len(self._rows) + 1) * _LINE_HEIGHT + 4
        box = ui.area.inset_by(16, 86).align_child(ui.scale_size(_WIDTH), height, 1, 0)
        fill = scale_alpha(theme.BACKGROUND, 0.82)
        ui.canvas.draw_rect(*box.xywh, fill, radius=theme.CORNER_RADIUS, border=1, border_color=theme.BORDER)
        content = box.inset_by(10)
        for name, value, fraction in self._rows:
            line = content.cut_top(_LINE_HEIGHT)
            bar_color = scale_alpha(theme.ACCENT, 0.5)
            ui.canvas.draw_rect(line.x, line.y + 1, line.w * fraction, line.h - 2, bar_color, radius=2)
            ui.draw_label(line, name, 11, theme.MUTED)
            ui.draw_label(line, value, 11, align=ALIGN_RIGHT, bold=True)

    def _refresh_rows(self, battle: Battle) -> None:
        strings = self._context.strings
        integrator = self._context.integrator
        state = battle.state
        total_seconds = sum(self._stage_seconds.values())
        tick_count = max(self._tick_count, 1)
        metrics = {
            "integrator": f"{integrator.mode} → {integrator.name}",
            "frames": f"{self._frame_count / max(self._elapsed_seconds, 1e-3):.0f}",
            "friendly": f"{state.friendly_bullets.header.count:,}",
            "hostile": f"{state.hostile_bullets.header.count:,}",
            "enemies": f"{state.units.count_active(Side.HOSTILE):,}",
            "tick": f"{total_seconds / tick_count * 1e3:.2f} ms",
        }
        self._rows = [(strings(f"overlay.{name}"), value, 0) for name, value in metrics.items()]
        for stage, seconds in self._stage_seconds.items():
            key = f"overlay.stage.{stage.replace(' ', '_')}"
            label = strings(key) if key in strings else stage
            self._rows.append((label, f"{seconds / tick_count * 1e3:.2f}", seconds / total_seconds))
        self._stage_seconds = {}
        self._tick_count = 0
        self._frame_count = 0
        self._elapsed_seconds = 0
