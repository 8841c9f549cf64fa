"""The list of saved replays."""

from pathlib import Path

from game.core.errors import InputError
from game.save.slots import REPLAY_FORMAT
from game.ui.context import UiContext
from game.ui.dialog import DialogScreen
from game.ui.formatting import format_duration, format_run_date
from game.ui.page import draw_page
from game.ui.screen import Screen
from game.ui.screens.replay_viewer import open_replay
from game.ui.screens.table import TableRow, draw_empty_table, draw_table, get_character_display
from game.ui.widgets import theme
from game.ui.widgets.core import Ui
from game.ui.widgets.input_state import Action
from gpu.canvas import ALIGN_RIGHT

_MAX_REPLAYS = 200
_COLUMN_WEIGHTS = {
    "table.date": 3,
    "table.character": 3,
    "table.outcome": 2.5,
    "summary.wave": 1.5,
    "summary.danger": 1.7,
    "summary.time": 1.7,
    "summary.seed": 3.5,
}


def open_replay_file(context: UiContext, path: Path) -> None:
    try:
        open_replay(context, REPLAY_FORMAT.read(path))
    except InputError as error:
        context.stack.push(DialogScreen(context, context.strings("replays.cannot"), str(error)[:2000]))


class ReplayListScreen(Screen):
    def __init__(self, context: UiContext) -> None:
        super().__init__(context)
        self._paths = context.career.list_replays()[:_MAX_REPLAYS]
        self._row_cache: dict[int, TableRow] = {}
        self._can_read_file = True

    def draw(self, ui: Ui) -> None:
        strings = self.context.strings
        extra_hints = {Action.CONFIRM: strings("replays.watch")} if self._paths else None
        body, header = draw_page(ui, self, strings("menu.replays"), extra_hints)
        if not self._paths:
            draw_empty_table(ui, body, "ui_play", strings("replays.empty"))
            return
        ui.draw_label(header, strings("replays.export"), theme.FONT_SMALL, theme.MUTED, align=ALIGN_RIGHT)
        columns = {strings(key): weight for key, weight in _COLUMN_WEIGHTS.items()}
        self._can_read_file = True
        selected_index = draw_table(ui, body, columns, len(self._paths), self._get_row)
        if selected_index is not None:
            open_replay_file(self.context, self._paths[selected_index])

    def _get_row(self, index: int) -> TableRow:
        """Return a row, or a placeholder until it is loaded. At most one file is read per frame, to avoid a stall."""
        if index not in self._row_cache and self._can_read_file:
            self._row_cache[index] = self._load_row(self._paths[index])
            self._can_read_file = False
        return self._row_cache.get(index) or TableRow([format_run_date(self._paths[index].stem)], "ui_play")

    def _load_row(self, path: Path) -> TableRow:
        strings = self.context.strings
        try:
            replay = REPLAY_FORMAT.read(path)
        except InputError:
            return TableRow([format_run_date(path.stem), strings("replays.unreadable")], "ui_warning", theme.MUTED)
        name, sprite = get_character_display(self.context, replay.setup.character)
        values = replay.wave, replay.setup.danger, format_duration(replay.ticks), replay.setup.seed
        cells = [format_run_date(path.stem), name, strings(f"summary.{replay.outcome}"), *map(str, values)]
        return TableRow(cells, sprite, theme.GOLD if replay.outcome == "won" else theme.TEXT)
