"""The screen for choosing a character, danger level and seed, or the daily run."""

from game.content.passives import Character
from game.run.progress import RunSetup
from game.run.waves import get_danger_levels
from game.ui.context import UiContext
from game.ui.definition_tooltips import build_tooltip, get_sprite_zoom
from game.ui.dialog import ask_confirmation
from game.ui.page import draw_page
from game.ui.screen import Screen
from game.ui.screens.build_view import draw_wand_list
from game.ui.screens.run import request_run
from game.ui.screens.seed_entry import SeedEntryScreen
from game.ui.screens.unlocks import draw_ember_count, request_unlock
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button, draw_selector, draw_tile
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_panel, draw_portrait
from game.ui.widgets.scrolling import begin_scroll_area
from game.ui.widgets.tooltip import draw_tooltip_content


class CharacterSelectScreen(Screen):
    def __init__(self, context: UiContext) -> None:
        super().__init__(context)
        self._characters = sorted(context.model.catalogue.characters.values(), key=lambda character: character.unlock)
        self._selected = self._previewed = self._characters[0]
        self._danger_index = 0

    def draw(self, ui: Ui) -> None:
        context, strings = self.context, self.context.strings
        body, header = draw_page(ui, self, strings("characters.title"))
        draw_ember_count(ui, context, header)
        left_column = body.cut_left(body.w * 0.54, theme.PADDING)
        height = 2 * ui.row_height + 2 * ui.get_line_height(theme.FONT_SMALL) + 68
        self._draw_run_options(ui, draw_panel(ui, left_column.cut_bottom(height, 16), color=theme.GOLD))
        self._draw_character_grid(ui, draw_panel(ui, left_column))
        if ui.focus.key in ("start", "danger", "daily", "seed"):
            self._previewed = self._selected
        self._draw_character_details(ui, draw_panel(ui, body), self._previewed)

    def _draw_character_grid(self, ui: Ui, area: Rect) -> None:
        context = self.context
        with begin_scroll_area(ui, "roster", area) as column:
            cells = column.cut_grid(len(self._characters), area.w / 4 - 8, min(area.h / 2 - 5, 170), theme.GAP)
            for character, cell in zip(self._characters, cells):
                name = context.strings.localize_text(character.name)
                is_locked = not context.career.is_unlocked(character)
                is_selected = character is self._selected
                color = theme.GOLD if is_selected else theme.ACCENT
                response = draw_tile(
                    ui, ("character", character.id), cell, character.sprite_id, color, caption=name, faded=is_locked,
                    badge=str(character.unlock) * is_locked, selected=is_selected, zoom=get_sprite_zoom(character),
                )  # fmt: skip
                if is_locked:
                    ui.canvas.draw_sprite("ui_lock", cell.x + 15, cell.y + 15, 8)
                self._previewed = character if response.is_focused else self._previewed
                if response and is_locked:
                    request_unlock(context, character)
                elif response:
                    self._selected = character
                    ui.focus.key = "start"

    def _draw_character_details(self, ui: Ui, area: Rect, character: Character) -> None:
        context = self.context
        portrait_rect = area.cut_top(min(area.h * 0.3, 200), theme.GAP)
        draw_portrait(ui, portrait_rect, character.sprite_id, theme.ACCENT, get_sprite_zoom(character))
        with begin_scroll_area(ui, "about", area) as column:
            draw_tooltip_content(ui, column, build_tooltip(context, character)._replace(sprite=None))
            column.cut_top(theme.GAP)
            draw_wand_list(ui, context, column, character.wands)

    def _draw_run_options(self, ui: Ui, area: Rect) -> None:
        context, strings = self.context, self.context.strings
        all_levels = list(get_danger_levels(context.model.catalogue).values())
        unlocked_levels = [level for level in all_levels if level.level <= context.career.profile.danger]
        names = [f"{level.level} · {strings.localize_text(level.name)}" for level in unlocked_levels]
        danger_rect = area.cut_top(ui.row_height, 8)
        self._danger_index = draw_selector(
            ui, "danger", danger_rect, strings("summary.danger"), names, self._danger_index
        )
        daily_rect, seed_rect, start_rect = area.cut_bottom(ui.row_height + 4, 8).split_columns(3, theme.GAP)
        text_rect = area.inset_by(16, 0)
        level = unlocked_levels[self._danger_index]
        ui.canvas.draw_sprite(level.sprite_id, *text_rect.cut_left(40, theme.GAP).center, 18)
        if level is unlocked_levels[-1] is not all_levels[-1]:
            hint_rect = text_rect.cut_bottom(text_rect.h / 2)
            ui.draw_label(hint_rect, strings("characters.next_danger"), theme.FONT_SMALL, theme.FAINT)
        ui.draw_label(text_rect, strings.localize_text(level.text), theme.FONT_SMALL, theme.MUTED)
        if draw_button(ui, "start", start_rect, strings("characters.start"), primary=True, default=True):
            self._request_run(context.career.create_setup(self._selected.id, level.level, context.seed))
        if draw_button(ui, "seed", seed_rect, strings("seed.random" if context.seed is None else "seed.chosen")):
            context.stack.push(SeedEntryScreen(context))
        if draw_button(ui, "daily", daily_rect, strings("characters.daily")):
            setup = context.career.create_daily_setup()
            name = strings.localize_text(context.model.catalogue.characters[setup.character].name)
            description = strings("characters.daily.text", date=setup.daily, character=name, danger=setup.danger)
            title = strings("characters.daily")
            ask_confirmation(context, title, description, strings("characters.start"), lambda: self._request_run(setup))

    def _request_run(self, setup: RunSetup) -> None:
        request_run(self.context, setup, self.close)
