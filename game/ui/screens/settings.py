"""The settings screen. Changes apply immediately."""

from typing import get_args

from game.save.settings import MAX_FONT_SCALE, UserSettings
from game.ui import bindings
from game.ui.context import UiContext
from game.ui.dialog import ask_confirmation
from game.ui.page import draw_page
from game.ui.screen import Screen
from game.ui.widgets import theme
from game.ui.widgets.controls import (
    draw_button,
    draw_selector,
    draw_slider,
    draw_tabs,
    draw_toggle,
    draw_widget_background,
)
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import REBINDABLE_ACTIONS, Action
from game.ui.widgets.primitives import (
    dim_background,
    draw_heading,
    draw_key_cap,
    draw_panel,
    draw_progress_bar,
    measure_key_cap_width,
)
from game.ui.widgets.scrolling import begin_scroll_area
from gpu.canvas import ALIGN_CENTER

_SETTINGS_BY_TAB = {
    "game": ("language", "game_speed", "auto_aim", "auto_fire", "auto_slot"),
    "display": ("fullscreen", "vsync", "frame_cap", "quality", "integrator"),
    "access": ("font_scale", "high_contrast", "palette", "shot_opacity", "shake", "flashes", "damage_numbers"),
    "sound": ("master_volume", "effects_volume", "music_volume"),
    "controls": ("dead_zone",),
}
_SLIDER_RANGES = {
    "game_speed": (0.5, 1.5, 0.05),
    "font_scale": (0.9, MAX_FONT_SCALE, 0.1),
    "shot_opacity": (0.1, 1, 0.05),
    "dead_zone": (0.05, 0.5, 0.05),
}
"""The minimum, maximum and step of each slider that does not use the default range."""
_FRAME_CAPS = (30, 60, 90, 120, 144, 165, 240, 360, 1000)
_REBIND_TIMEOUT_SECONDS = 5


class SettingsScreen(Screen):
    def __init__(self, context: UiContext) -> None:
        super().__init__(context)
        self._tab_index = 0

    def draw(self, ui: Ui) -> None:
        strings = self.context.strings
        body, header = draw_page(ui, self, strings("menu.settings"))
        tab_names = [strings(f"settings.tab.{name}") for name in _SETTINGS_BY_TAB]
        self._tab_index = draw_tabs(ui, "tabs", header, tab_names, self._tab_index)
        tab = list(_SETTINGS_BY_TAB)[self._tab_index]
        help_rect = draw_panel(ui, body.cut_right(body.w * 0.32, theme.PADDING), color=theme.FOCUS)
        with begin_scroll_area(ui, tab, draw_panel(ui, body)) as column:
            for name in _SETTINGS_BY_TAB[tab]:
                self._draw_setting(ui, name, column.cut_top(ui.row_height + 6, 8))
            if tab == "controls":
                self._draw_bindings(ui, column)
            reset_rect = column.cut_top(ui.row_height + 8).align_child(ui.scale_size(240), ui.row_height, 0, 1)
            if draw_button(ui, "reset", reset_rect, strings("settings.reset")):
                title = strings("settings.reset")
                text = strings("settings.reset.text")
                confirm_label = strings("settings.reset.verb")
                ask_confirmation(self.context, title, text, confirm_label, lambda: self._reset_tab(tab))
        topic = str(ui.focus.key) if ui.focus.key in _SETTINGS_BY_TAB[tab] else f"tab.{tab}"
        topic_rect = help_rect.cut_top(ui.get_line_height(theme.FONT_LARGE), 8)
        ui.draw_label(topic_rect, strings(f"settings.{topic}"), theme.FONT_LARGE, bold=True)
        ui.draw_paragraph(help_rect, strings(f"settings.{topic}.text"), color=theme.MUTED)

    def _draw_setting(self, ui: Ui, name: str, row: Rect) -> None:
        """Draw a toggle, slider or selector for the setting `name`, according to its type, and apply any change."""
        strings = self.context.strings
        text = strings(f"settings.{name}")
        old_value = getattr(self.context.settings, name)
        value_type = UserSettings.model_fields[name].annotation
        new_value: object
        if value_type is bool:
            new_value = draw_toggle(ui, name, row, text, old_value)
        elif value_type is float:
            new_value = draw_slider(ui, name, row, text, old_value, *_SLIDER_RANGES.get(name, (0, 1, 0.05)))
        else:
            options = get_args(value_type) or sorted({*_FRAME_CAPS, old_value})
            option_labels = [
                str(option) if value_type is int else strings(f"settings.option.{option}") for option in options
            ]
            new_value = options[draw_selector(ui, name, row, text, option_labels, options.index(old_value))]
        if new_value != old_value:
            self.context.change_settings(**{name: new_value})

    def _draw_bindings(self, ui: Ui, column: Rect) -> None:
        context, strings = self.context, self.context.strings
        active_bindings = bindings.resolve_bindings(context.settings.bindings)
        header_cells = column.cut_top(ui.row_height * 0.8).split_columns(3, theme.GAP)
        for title, cell in zip(("action", "keyboard", "pad"), header_cells):
            draw_heading(ui, cell.offset_by(0, 8), strings(f"settings.{title}"))
        for action in REBINDABLE_ACTIONS:
            name_rect, *cells = column.cut_top(ui.row_height - 4, 6).split_columns(3, theme.GAP)
            ui.draw_label(name_rect.inset_by(16, 0), strings(f"action.{action}"))
            for is_gamepad, cell in zip((False, True), cells):
                response = ui.register_widget((action, is_gamepad), cell)
                draw_widget_background(ui, cell, response)
                if input_name := bindings.find_primary_input(active_bindings[action], is_gamepad):
                    label = bindings.get_input_label(input_name, ui.input.input_labels)
                    draw_key_cap(ui, cell.align_child(measure_key_cap_width(ui, label), cell.h), label, is_gamepad)
                if response:
                    context.stack.push(_RebindScreen(context, action, is_gamepad))

    def _reset_tab(self, tab: str) -> None:
        names = {*_SETTINGS_BY_TAB[tab], *["bindings"] * (tab == "controls")} - {"language"}
        self.context.change_settings(**{name: getattr(UserSettings(), name) for name in names})


class _RebindScreen(Screen):
    """Captures a new key or button. Any input can be bound, so only the timeout or another device cancels."""

    is_overlay = True

    def __init__(self, context: UiContext, action: Action, is_gamepad: bool) -> None:
        super().__init__(context)
        self._action = action
        self._is_gamepad = is_gamepad
        self._remaining_seconds = float(_REBIND_TIMEOUT_SECONDS)

    def update(self, ui: Ui) -> None:
        self._remaining_seconds -= ui.dt
        input_names = [name for name in ui.input.pressed_inputs if not name.startswith("pad:stick")]
        if input_names and bindings.is_gamepad_input(input_names[0]) == self._is_gamepad:
            overrides = bindings.rebind_action(self.context.settings.bindings, self._action, input_names[0])
            self.context.change_settings(bindings=overrides)
            ui.play_sound("ui_confirm")
        if input_names or self._remaining_seconds <= 0 or ui.input.pointer.is_released:
            self.close()

    def draw(self, ui: Ui) -> None:
        strings = self.context.strings
        dim_background(ui, 0.7)
        panel_rect = ui.area.align_child(ui.scale_size(480), ui.scale_size(100) + 64)
        content = draw_panel(ui, panel_rect, color=theme.FOCUS, padding=28)
        title_rect = content.cut_top(ui.get_line_height(theme.FONT_HEADING), 8)
        ui.draw_label(title_rect, strings(f"action.{self._action}"), theme.FONT_HEADING, align=ALIGN_CENTER, bold=True)
        draw_progress_bar(ui, content.cut_bottom(4, 12), self._remaining_seconds / _REBIND_TIMEOUT_SECONDS, theme.FOCUS)
        prompt = strings("settings.press_button" if self._is_gamepad else "settings.press_key")
        ui.draw_label(content, prompt, align=ALIGN_CENTER)
