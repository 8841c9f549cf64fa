"""The end-of-run summary: the final battle state, statistics and damage breakdown."""

from collections.abc import Sequence

from game.content.common import Definition
from game.render.battle_view import BattleView
from game.run.summary import summarize_run
from game.ui.battle_controller import get_player_sprite
from game.ui.context import UiContext
from game.ui.definition_tooltips import get_definition_color
from game.ui.formatting import format_compact, format_duration
from game.ui.page import draw_title_bar, get_content_area
from game.ui.screen import Screen
from game.ui.screens.build_view import draw_build
from game.ui.screens.pause import PausableScreen
from game.ui.screens.replay_viewer import open_replay
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button, draw_tabs
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import (
    dim_background,
    draw_heading,
    draw_icon_value,
    draw_key_value,
    draw_panel,
    draw_progress_bar,
)
from game.ui.widgets.scrolling import begin_scroll_area
from gpu.canvas import ALIGN_RIGHT


class SummaryScreen(Screen):
    def __init__(self, context: UiContext, run_screen: PausableScreen, screenshot_name: str) -> None:
        """`screenshot_name` is the file name of the end-of-run screenshot, or empty if none was taken."""
        super().__init__(context)
        self._run_screen = run_screen
        self._run = run_screen.run
        self._screenshot_name = screenshot_name
        self._summary = summarize_run(run_screen.run)
        self._embers = context.career.get_earned_embers(run_screen.run)
        self._view = BattleView(context.style, get_player_sprite(run_screen.run))
        player_unit = self._run.battle.player_unit
        self._view.camera.set_fixed_view(float(player_unit.x), float(player_unit.y), 800, 400)
        self._tab_index = 0

    def draw(self, ui: Ui) -> None:
        context, strings = self.context, self.context.strings
        run = self._run
        dim_background(ui, 0.88)
        body = get_content_area(ui)
        header = draw_title_bar(ui, body, strings(f"summary.{self._summary.outcome}"))
        reward_text = (
            strings("summary.embers", embers=self._embers) if run.progress.is_ranked else strings("summary.unranked")
        )
        reward_rect = header.cut_right(ui.measure_text_width(reward_text, theme.FONT_LARGE, True) + 40)
        draw_icon_value(ui, reward_rect, "ui_ember", reward_text, theme.FONT_LARGE)
        self._draw_buttons(ui, body.cut_bottom(ui.row_height + 4, 16))
        left, right = body.split_columns(2, theme.PADDING)
        self._draw_overview(ui, draw_panel(ui, left))
        content = draw_panel(ui, right)
        tab_names = [strings("summary.damage"), strings("summary.build")]
        self._tab_index = draw_tabs(ui, "tabs", content.cut_top(ui.row_height - 8, 14), tab_names, self._tab_index)
        with begin_scroll_area(ui, self._tab_index, content) as column:
            if self._tab_index:
                draw_build(ui, context, column, run.progress)
                return
            for wand_index, cards in enumerate(self._summary.card_damage):
                self._draw_damage_breakdown(ui, column, strings("summary.wand", number=wand_index + 1), cards)
            self._draw_damage_breakdown(ui, column, strings("codex.relics"), self._summary.passive_damage)
            if not self._summary.total_damage:
                ui.draw_paragraph(column, strings("summary.no_damage"), color=theme.MUTED)

    def go_back(self) -> None:
        self._run_screen.exit_to_title()

    def _draw_buttons(self, ui: Ui, row: Rect) -> None:
        context, strings = self.context, self.context.strings
        title_rect, seed_rect, replay_rect, restart_rect = row.split_columns(4, theme.GAP)
        if draw_button(ui, "again", restart_rect, strings("summary.again"), primary=True, default=True):
            self._run_screen.restart_run()
        if draw_button(ui, "watch", replay_rect, strings("summary.watch")):
            open_replay(context, self._run.build_replay())
        if draw_button(ui, "seed", seed_rect, strings("summary.copy_seed")):
            context.clipboard.text = str(self._run.progress.setup.seed)
            context.toasts.show_message(strings("summary.copied"), context.clipboard.text)
        if draw_button(ui, "title", title_rect, strings("summary.title"), sound="ui_back"):
            self.go_back()

    def _draw_overview(self, ui: Ui, area: Rect) -> None:
        strings = self.context.strings
        run = self._run
        killer = self._summary.killer
        statistics = run.progress.statistics
        setup = run.progress.setup
        metrics = {
            "wave": str(run.wave),
            "time": format_duration(statistics.ticks),
            "danger": str(setup.danger),
            "level": str(run.level),
            "kills": format_compact(statistics.kills),
            "total": format_compact(self._summary.total_damage),
            "best_dps": format_compact(statistics.best_dps),
            "peak_shots": format_compact(statistics.peak_bullets),
        }
        line_height = ui.get_line_height() + 2
        if self._screenshot_name:
            saved_text = strings("summary.picture", file=self._screenshot_name)
            saved_rect = area.cut_bottom(ui.get_line_height(theme.FONT_TINY), 4)
            ui.draw_label(saved_rect, saved_text, theme.FONT_TINY, theme.FAINT)
        table_rect = area.cut_bottom(line_height * (5 + bool(killer)), 14)
        self._view.draw(ui.draw_list.add_inset_scene(*area.xywh, theme.CORNER_RADIUS), run.battle)
        ui.canvas.draw_rect(*area.xywh, radius=theme.CORNER_RADIUS, border=1, border_color=theme.BORDER)
        if killer:
            definitions = [killer.elite, killer.definition] if killer.elite else [killer.definition]
            killer_name = " ".join(strings.localize_text(definition.name) for definition in definitions)
            draw_key_value(ui, table_rect, strings("summary.killer"), killer_name, theme.NEGATIVE)
        columns = table_rect.cut_top(4 * line_height).split_columns(2, 28)
        for index, (name, value) in enumerate(metrics.items()):
            draw_key_value(ui, columns[index // 4], strings(f"summary.{name}"), value)
        seed_label = strings("summary.daily", date=setup.daily) if setup.daily else strings("summary.seed")
        draw_key_value(ui, table_rect, seed_label, str(setup.seed))

    def _draw_damage_breakdown(
        self, ui: Ui, column: Rect, title: str, sources: Sequence[tuple[Definition, float]]
    ) -> None:
        if not (subtotal := sum(damage for _, damage in sources)):
            return
        draw_heading(ui, column, f"{title} · {format_compact(subtotal)}")
        for source, damage in sources:
            row = column.cut_top(ui.get_line_height() + 14, 6)
            fraction = damage / self._summary.total_damage
            if ui.is_visible(row):
                ui.canvas.draw_sprite(source.sprite_id, *row.cut_left(36, theme.GAP).center, 15)
                fill_fraction = fraction * ui.animate_spring((title, source.id), 1, start=0)
                draw_progress_bar(ui, row.cut_bottom(5, 4), fill_fraction, get_definition_color(source))
                percent_rect = row.cut_right(ui.scale_size(52))
                ui.draw_label(percent_rect, f"{fraction:.0%}", theme.FONT_SMALL, theme.MUTED, align=ALIGN_RIGHT)
                draw_key_value(ui, row, self.context.strings.localize_text(source.name), format_compact(damage))
        column.cut_top(theme.GAP)
