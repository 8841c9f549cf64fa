"""The local leaderboard."""

from game.save.career import REPLAY_DIRECTORY
from game.save.leaderboard import LeaderboardEntry
from game.ui.context import UiContext
from game.ui.formatting import format_compact, format_duration, format_run_date
from game.ui.page import draw_page
from game.ui.screen import Screen
from game.ui.screens.replay_list import open_replay_file
from game.ui.screens.table import TableRow, draw_empty_table, draw_table, get_character_display
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_tabs
from game.ui.widgets.core import Ui
from game.ui.widgets.input_state import Action

_COLUMN_WEIGHTS = {
    "table.rank": 1,
    "table.character": 3,
    "table.cleared": 2,
    "summary.danger": 1.8,
    "summary.kills": 1.8,
    "summary.time": 1.8,
    "table.date": 3.4,
}


class LeaderboardScreen(Screen):
    def __init__(self, context: UiContext) -> None:
        super().__init__(context)
        self._tab_index = 0

    def draw(self, ui: Ui) -> None:
        context, strings = self.context, self.context.strings
        extra_hints = {Action.CONFIRM: strings("replays.watch")} if context.career.leaderboard_entries else None
        body, header = draw_page(ui, self, strings("menu.leaderboard"), extra_hints)
        tab_names = [strings("leaderboard.all"), strings("characters.daily")]
        self._tab_index = draw_tabs(ui, "tabs", header, tab_names, self._tab_index)
        entries = [entry for entry in context.career.leaderboard_entries if entry.daily or not self._tab_index]
        columns = {strings(key): weight for key, weight in _COLUMN_WEIGHTS.items()}
        if not entries:
            text = strings("leaderboard.no_daily" if self._tab_index else "leaderboard.empty")
            draw_empty_table(ui, body, "ui_trophy", text)
            return
        selected_index = draw_table(
            ui, body, columns, len(entries), lambda index: self._build_row(index, entries[index])
        )
        if selected_index is not None:
            path = context.store.directory / REPLAY_DIRECTORY / f"{entries[selected_index].run}.json"
            open_replay_file(context, path)

    def _build_row(self, index: int, entry: LeaderboardEntry) -> TableRow:
        name, sprite = get_character_display(self.context, entry.character)
        cells = [
            str(index + 1),
            name,
            str(entry.waves),
            str(entry.danger),
            format_compact(entry.kills),
            format_duration(entry.ticks),
            format_run_date(entry.run),
        ]
        return TableRow(cells, sprite, theme.TEXT if index else theme.GOLD)
