"""The pause menu."""

from collections.abc import Callable

from game.run.run import Run
from game.ui.context import UiContext
from game.ui.dialog import ask_confirmation
from game.ui.page import draw_title_bar, get_content_area
from game.ui.screen import Screen
from game.ui.screens.build_view import draw_build
from game.ui.screens.codex import CodexScreen
from game.ui.screens.settings import SettingsScreen
from game.ui.shop.player_panel import build_attribute_lines
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_menu_item
from game.ui.widgets.core import Ui
from game.ui.widgets.input_state import Action
from game.ui.widgets.primitives import dim_background, draw_heading, draw_input_hints, draw_key_value, draw_panel
from game.ui.widgets.scrolling import begin_scroll_area
from gpu.canvas import ALIGN_RIGHT


class PausableScreen(Screen):
    """A screen that owns a run, which the pause menu and the summary can restart, abandon or exit."""

    run: Run

    def restart_run(self) -> None:
        raise NotImplementedError

    def abandon_run(self) -> None:
        raise NotImplementedError

    def exit_to_title(self) -> None:
        self.context.stack.clear(above=self)
        self.close()


class PauseScreen(Screen):
    def __init__(self, context: UiContext) -> None:
        super().__init__(context)
        self._run_screen = next(screen for screen in context.stack.screens if isinstance(screen, PausableScreen))
        self._attribute_lines = build_attribute_lines(context, self._run_screen.run)
        context.audio.play_sound("ui_open")

    def update(self, ui: Ui) -> None:
        if ui.consume_action(Action.PAUSE):
            ui.play_sound("ui_back")
            self.close()

    def draw(self, ui: Ui) -> None:
        context, strings = self.context, self.context.strings
        run_screen = self._run_screen
        dim_background(ui, 0.78)
        body = get_content_area(ui)
        setup = run_screen.run.progress.setup
        run_description = strings("pause.run", wave=run_screen.run.wave, danger=setup.danger, seed=setup.seed)
        header = draw_title_bar(ui, body, strings("pause.title"))
        ui.draw_label(header, run_description, color=theme.MUTED, align=ALIGN_RIGHT)
        hints = {Action.CONFIRM: strings("menu.select"), Action.BACK: strings("pause.resume")}
        draw_input_hints(ui, body.cut_bottom(ui.row_height, 16), hints)
        menu_items = {
            "pause.resume": self.close,
            "menu.settings": lambda: context.stack.push(SettingsScreen(context)),
            "menu.codex": lambda: context.stack.push(CodexScreen(context)),
            "pause.restart": lambda: self._confirm_action("pause.restart", run_screen.restart_run),
            "pause.abandon": lambda: self._confirm_action("pause.abandon", run_screen.abandon_run),
            "pause.leave": run_screen.exit_to_title,
            "menu.quit": context.stack.clear,
        }
        menu = body.cut_left(ui.scale_size(260), theme.PADDING)
        for text_key, callback in menu_items.items():
            item_rect = menu.cut_top(ui.row_height + 8, 4)
            if draw_menu_item(ui, text_key, item_rect, strings(text_key), default=text_key == "pause.resume"):
                callback()
        menu.cut_top(theme.GAP)
        ui.draw_paragraph(menu.inset_by(18, 0), strings("pause.saving"), theme.FONT_SMALL, theme.MUTED)
        attributes_rect = draw_panel(ui, body.cut_right(ui.scale_size(310), theme.PADDING), color=theme.POSITIVE)
        with begin_scroll_area(ui, "attributes", attributes_rect) as column:
            draw_heading(ui, column, strings("pause.attributes"), theme.POSITIVE)
            for line in self._attribute_lines:
                draw_key_value(ui, column, *line, theme.FONT_SMALL)
        with begin_scroll_area(ui, "build", draw_panel(ui, body)) as column:
            draw_build(ui, context, column, run_screen.run.progress)

    def _confirm_action(self, text_key: str, callback: Callable[[], None]) -> None:
        strings = self.context.strings
        ask_confirmation(self.context, strings(text_key), strings(f"{text_key}.text"), strings(text_key), callback)
