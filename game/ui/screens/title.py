"""The title screen. It stays at the bottom of the stack, and reports new achievements and save issues."""

from collections.abc import Callable

from game.audio.music_schema import MusicMood
from game.save.store import SaveIssue
from game.ui.context import UiContext
from game.ui.dialog import DialogButton, DialogScreen, ask_confirmation
from game.ui.editor.range import RangeScreen
from game.ui.logo import draw_logo
from game.ui.page import get_content_area
from game.ui.screen import Screen
from game.ui.screens.achievements import AchievementsScreen
from game.ui.screens.attract_mode import AttractMode
from game.ui.screens.character_select import CharacterSelectScreen
from game.ui.screens.codex import CodexScreen
from game.ui.screens.leaderboard import LeaderboardScreen
from game.ui.screens.replay_list import ReplayListScreen
from game.ui.screens.run import RunScreen
from game.ui.screens.settings import SettingsScreen
from game.ui.screens.unlocks import UnlocksScreen, draw_ember_count
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button, draw_menu_item
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action
from game.ui.widgets.primitives import draw_input_hints
from gpu.color import scale_alpha

_TAGLINE_WIDTH = 290
"""Limited so that the tagline does not overlap the logo's sigil."""
_SCREEN_FACTORIES: dict[str, Callable[[UiContext], Screen]] = {
    "play": CharacterSelectScreen,
    "range": RangeScreen,
    "codex": CodexScreen,
    "unlocks": UnlocksScreen,
    "achievements": AchievementsScreen,
    "leaderboard": LeaderboardScreen,
    "replays": ReplayListScreen,
    "settings": SettingsScreen,
}


class TitleScreen(Screen):
    _first_item = ""
    _attract_mode: AttractMode | None = None

    def begin_frame(self) -> None:
        context, strings = self.context, self.context.strings
        if any(isinstance(screen, RunScreen | RangeScreen) for screen in context.stack.screens):
            self._attract_mode = None  # free its battle, which uses as much memory as the player's
        for achievement in context.career.drain_achievements():
            name = strings.localize_text(achievement.name)
            text = strings.localize_text(achievement.text)
            context.toasts.show_message(
                name, text, sprite=achievement.sprite_id, color=theme.GOLD, sound="achievement",
                subtitle=strings("achievements.earned"),
            )  # fmt: skip
        for message in context.store.drain_messages():
            text = strings(message.locale_key, file=message.file, detail=message.detail)
            if message.issue is SaveIssue.RUN_LOST:
                buttons = (
                    DialogButton(strings("menu.play"), lambda: context.stack.push(CharacterSelectScreen(context))),
                    DialogButton(strings("menu.main_menu")),
                )
                context.stack.push(DialogScreen(context, strings("menu.saves"), text, *buttons))
            else:
                context.show_warning(strings("menu.saves"), text)

    def draw_background(self, ui: Ui) -> bool:
        self.context.audio.set_mood(MusicMood.TITLE)
        if self.context.are_kernels_ready():
            self._attract_mode = self._attract_mode or AttractMode(self.context)
            self._attract_mode.draw(ui)
        else:
            ui.canvas.draw_rect(*ui.area.xywh, theme.BACKGROUND)
        return True

    def draw(self, ui: Ui) -> None:
        context, strings = self.context, self.context.strings
        area = get_content_area(ui)
        _draw_edge_shading(ui, area)
        top_row = area.copy().cut_top(ui.row_height)
        other_language = "zh" if strings.language == "en" else "en"
        language_rect = top_row.cut_right(ui.scale_size(120), theme.PADDING)
        language_name = strings(f"settings.option.{other_language}")
        if draw_button(ui, "language", language_rect, language_name, size=theme.FONT_SMALL):
            context.change_settings(language=other_language)
        draw_ember_count(ui, context, top_row)
        draw_input_hints(ui, area.copy().cut_bottom(ui.row_height), {Action.CONFIRM: strings("menu.select")})

        column = area.inset_by(34, 0).align_child(600, 720, 0)
        draw_logo(ui, column.cut_top(176).offset_by(0, 4))
        tagline = column.cut_top(ui.get_line_height(), 22).offset_by(0, 6)
        ui.draw_label(tagline.inset_by(18, 0).cut_left(_TAGLINE_WIDTH), strings("menu.tagline"), color=theme.MUTED)
        self._draw_menu(ui, column.cut_left(ui.scale_size(330)))

    def go_back(self) -> None:
        strings = self.context.strings
        quit_label = strings("menu.quit")
        ask_confirmation(self.context, quit_label, strings("menu.quit.text"), quit_label, self.close)

    def _draw_menu(self, ui: Ui, column: Rect) -> None:
        context, strings = self.context, self.context.strings
        saved_run = context.career.get_saved_progress()
        names = ["continue"] * bool(saved_run) + [*_SCREEN_FACTORIES, "quit"]
        if self._first_item != names[0]:
            ui.focus.key = self._first_item = names[0]
        height = min(column.h / len(names), ui.row_height + 4)
        for name in names:
            text = strings(f"menu.{name}", wave=saved_run.wave if saved_run else 0)
            size = theme.FONT_HEADING - 2 if name == names[0] else theme.FONT_LARGE - 1
            if draw_menu_item(ui, name, column.cut_top(height - 2, 2), text, size=size):
                self._activate_menu_item(name)

    def _activate_menu_item(self, name: str) -> None:
        context = self.context
        if name in _SCREEN_FACTORIES:
            context.stack.push(_SCREEN_FACTORIES[name](context))
        elif name == "quit":
            self.close()
        elif run := context.career.resume_run(context.integrator):
            context.stack.push(RunScreen(context, run))


def _draw_edge_shading(ui: Ui, content_area: Rect) -> None:
    """Darken the left, top and bottom of the attract mode, so that the menu is readable over it."""
    shade_color = scale_alpha(theme.BACKGROUND, 0.84)
    transparent_color = scale_alpha(shade_color, 0)
    shade_rect = ui.area.inset_by(0, -40)
    ui.canvas.draw_rect(*shade_rect.cut_left(content_area.x + 304).xywh, shade_color)
    ui.canvas.draw_rect(*shade_rect.cut_left(520).xywh, shade_color, gradient=transparent_color, horizontal=True)
    bounds = ui.area.inset_by(0, -20)
    band_size = ui.area.w, content_area.y + 110
    ui.canvas.draw_rect(*bounds.align_child(*band_size, y=0).xywh, shade_color, gradient=transparent_color)
    ui.canvas.draw_rect(*bounds.align_child(*band_size, y=1).xywh, transparent_color, gradient=shade_color)
