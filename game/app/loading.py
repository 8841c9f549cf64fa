"""The loading screen, shown while modules are imported and, on the first launch, kernels are compiled."""

from game.app.display import Display
from game.content.localization import StringTable
from game.ui.logo import draw_logo
from game.ui.widgets import theme
from game.ui.widgets.animation import damp_toward
from game.ui.widgets.core import Ui
from game.ui.widgets.input_state import InputState
from game.ui.widgets.primitives import draw_progress_bar
from gpu.canvas import ALIGN_CENTER
lazy from game.app.precompile import APP_PRECOMPILE_TASKS
lazy from game.app.warmup import KernelWarmup

_FRAME_SECONDS = 1 / 12
"""The loading screen's frame interval. It is long because software rendering competes with the compiler."""


class LoadingView:
    def __init__(self, display: Display, strings: StringTable, font_scale: float) -> None:
        self._display = display
        self._strings = strings
        self._font_scale = font_scale
        self._time = self._displayed_progress = 0.0

    def run(self) -> KernelWarmup | None:
        """Show progress while kernels compile; cached ones load later. Return None if the window is closed."""
        self._draw_frame()  # before the slow lazy imports are resolved
        warmup = KernelWarmup(APP_PRECOMPILE_TASKS)
        while warmup.needs_compilation and not warmup.wait_until_ready(_FRAME_SECONDS):
            self._draw_frame(warmup.progress, is_compiling=True)
            if self._display.window.is_closing:
                return None
        return warmup

    def _draw_frame(self, progress: float = 0, is_compiling: bool = False) -> None:
        dt = self._display.wait_for_next_frame()
        self._display.window.poll_events()
        self._time += dt
        self._displayed_progress = damp_toward(self._displayed_progress, progress, dt, 3)
        draw_list = self._display.begin_frame()
        ui = Ui(draw_list, InputState(), dt, self._time, self._font_scale, lambda _: None)
        draw_loading(ui, self._strings, self._displayed_progress, is_compiling)
        self._display.present_frame(draw_list)


def draw_loading(ui: Ui, strings: StringTable, progress: float, is_compiling: bool) -> None:
    area = ui.area.align_child(680, 380)
    draw_logo(ui, area.cut_top(230, 30))
    draw_progress_bar(ui, area.cut_top(6, 18).align_child(420, 6), progress, theme.ACCENT)
    if is_compiling:
        label = strings("loading.compiling", progress=progress)
        ui.draw_label(area.cut_top(ui.get_line_height()), label, align=ALIGN_CENTER)
        ui.draw_paragraph(area, strings("loading.once"), theme.FONT_SMALL, theme.MUTED, align=ALIGN_CENTER)
