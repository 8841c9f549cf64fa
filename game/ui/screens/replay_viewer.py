"""The replay viewer and its playback controls."""

from game.run.playback import ReplayPlayback, find_incompatibility
from game.run.replay import Replay
from game.ui.battle_controller import BattleController, get_player_sprite
from game.ui.context import UiContext
from game.ui.dialog import DialogScreen
from game.ui.formatting import format_duration
from game.ui.hud.gauges import HudRunStatus
from game.ui.screen import Screen
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action
from game.ui.widgets.primitives import draw_panel, draw_progress_bar
from gpu.canvas import ALIGN_CENTER

_SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)


def open_replay(context: UiContext, replay: Replay) -> None:
    """Open the viewer on `replay`, or a dialog that explains why it is incompatible."""
    if incompatibility := find_incompatibility(replay, context.model):
        reason = context.strings(incompatibility.locale_key)
        context.stack.push(DialogScreen(context, context.strings("replays.cannot"), reason))
    else:
        context.stack.push(ReplayViewerScreen(context, replay))


class ReplayViewerScreen(Screen):
    def __init__(self, context: UiContext, replay: Replay) -> None:
        super().__init__(context)
        self._speed_index = _SPEEDS.index(1)
        self._is_paused = False
        self._restart_playback(replay)

    def update(self, ui: Ui) -> None:
        playback = self.playback
        strings = self.context.strings
        self._is_paused ^= ui.consume_action(Action.TERTIARY)
        self._change_speed(ui.consume_action(Action.NEXT_TAB) - ui.consume_action(Action.PREVIOUS_TAB))
        if self._is_paused or playback.is_finished:
            return
        for _ in self._controller.timestep.consume_ticks(ui.dt, _SPEEDS[self._speed_index]):
            if not playback.step():
                if playback.desync_tick is not None:
                    text = strings("playback.differs", tick=playback.desync_tick)
                    self.context.show_warning(strings("menu.replays"), text)
                break
            self._controller.update_presentation(playback.run.battle)

    def draw_background(self, ui: Ui) -> bool:
        self._controller.draw(ui, self.playback.run.battle)
        self._controller.update_music(self.playback.run.battle, self._is_paused or self.playback.is_finished)
        return True

    def draw(self, ui: Ui) -> None:
        run = self.playback.run
        self._controller.draw_hud(ui, run.battle, HudRunStatus(run.gold, run.level, run.level_fraction))
        ui.begin_layer()
        corner = ui.area.inset_by(theme.PADDING, 18).align_child(ui.scale_size(390), ui.row_height + 34, 1, 1)
        self._draw_controls(ui, draw_panel(ui, corner.offset_by(-170, 0), padding=10))

    def _draw_controls(self, ui: Ui, row: Rect) -> None:
        playback = self.playback
        strings = self.context.strings
        draw_progress_bar(ui, row.cut_bottom(4, 8), playback.tick / max(playback.replay.ticks, 1), theme.ACCENT)
        is_stopped = self._is_paused or playback.is_finished
        sprite = "ui_play" if is_stopped else "ui_pause"
        if draw_button(ui, "play", row.cut_left(ui.row_height, 6), "", sprite=sprite, default=True):
            self._is_paused = not is_stopped
            if playback.is_finished:
                self._restart_playback(playback.replay)
        if draw_button(ui, "back", row.cut_right(ui.scale_size(76), 6), strings("menu.back"), sound="ui_back"):
            self.go_back()
        if draw_button(ui, "slower", row.cut_left(ui.row_height - 6), "−", enabled=self._speed_index > 0):
            self._change_speed(-1)
        speed_text = f"{_SPEEDS[self._speed_index]:g}×"
        ui.draw_label(row.cut_left(ui.scale_size(56)), speed_text, align=ALIGN_CENTER, bold=True)
        can_speed_up = self._speed_index < len(_SPEEDS) - 1
        if draw_button(ui, "faster", row.cut_left(ui.row_height - 6, 6), "+", enabled=can_speed_up):
            self._change_speed(1)
        time_text = f"{format_duration(playback.tick)} / {format_duration(playback.replay.ticks)}"
        ui.draw_label(row, time_text, theme.FONT_SMALL, theme.MUTED, align=ALIGN_CENTER)

    def _restart_playback(self, replay: Replay) -> None:
        self.playback = ReplayPlayback(self.context.model, replay, self.context.integrator)
        self._controller = BattleController(self.context, get_player_sprite(self.playback.run))

    def _change_speed(self, steps: int) -> None:
        self._speed_index = max(0, min(self._speed_index + steps, len(_SPEEDS) - 1))
