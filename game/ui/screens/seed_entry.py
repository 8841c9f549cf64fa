"""An on-screen keypad for entering the seed of new runs with any input device."""

from game.run.progress import MAX_SEED
from game.ui.context import UiContext
from game.ui.screen import Screen
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button
from game.ui.widgets.core import Ui
from game.ui.widgets.primitives import dim_background, draw_panel, draw_recess
from gpu.canvas import ALIGN_CENTER

_DIGITS = "1234567890"
_DIGITS_BY_INPUT = {f"key:{prefix}{digit}": digit for digit in _DIGITS for prefix in ("", "kp_")}


class SeedEntryScreen(Screen):
    is_overlay = True

    def __init__(self, context: UiContext) -> None:
        super().__init__(context)
        self._digits = "" if context.seed is None else str(context.seed)

    def update(self, ui: Ui) -> None:
        for input_name in ui.input.pressed_inputs:
            if input_name == "key:backspace":
                self._digits = self._digits[:-1]
            elif input_name in _DIGITS_BY_INPUT:
                self._set_digits(self._digits + _DIGITS_BY_INPUT[input_name])

    def draw(self, ui: Ui) -> None:
        strings = self.context.strings
        title_height = ui.get_line_height(theme.FONT_HEADING)
        dim_background(ui, 0.7)
        panel_height = title_height + 4 * (ui.row_height + theme.GAP) + 66
        content = draw_panel(ui, ui.area.align_child(ui.scale_size(520), panel_height), padding=28)
        title_rect = content.cut_top(title_height, 10)
        ui.draw_label(title_rect, strings("seed.title"), theme.FONT_HEADING, align=ALIGN_CENTER, bold=True)
        field_rect, *keypad_rows, footer = content.split_rows(4, theme.GAP)
        draw_recess(ui, field_rect)
        color = theme.GOLD if self._digits else theme.FAINT
        text = self._digits or strings("seed.random")
        ui.draw_label(field_rect, text, theme.FONT_LARGE, color, align=ALIGN_CENTER, bold=True)
        for digit, cell in zip(_DIGITS, [cell for row in keypad_rows for cell in row.split_columns(5, theme.GAP)]):
            if draw_button(ui, digit, cell, digit, sound="ui_move"):
                self._set_digits(self._digits + digit)
        erase_rect, paste_rect, ok_rect = footer.split_columns(3, theme.GAP)
        if draw_button(ui, "erase", erase_rect, strings("seed.erase"), sound="ui_back"):
            self._digits = ""
        if draw_button(ui, "paste", paste_rect, strings("seed.paste")):
            self._set_digits(self.context.clipboard.text.strip())
        if draw_button(ui, "ok", ok_rect, strings("menu.ok"), primary=True, default=True):
            self.context.seed = int(self._digits) if self._digits else None
            self.close()

    def _set_digits(self, text: str) -> None:
        """Accept `text` if it is a decimal number of at most `MAX_SEED`; otherwise show an error toast."""
        if text.isdecimal() and len(text) <= len(str(MAX_SEED)) and int(text) <= MAX_SEED:
            self._digits = str(int(text))
        else:
            message = self.context.strings("seed.refused", most=str(MAX_SEED))
            self.context.toasts.show_message(self.context.strings("seed.title"), message, sound="ui_error", tag="seed")
