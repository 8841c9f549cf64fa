"""Modal dialogs for messages and confirmations."""

from collections.abc import Callable
from typing import NamedTuple

from game.ui.context import UiContext
from game.ui.screen import Screen
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button
from game.ui.widgets.core import Ui
from game.ui.widgets.primitives import dim_background, draw_panel
from game.ui.widgets.scrolling import begin_scroll_area
from gpu.canvas import ALIGN_CENTER


class DialogButton(NamedTuple):
    text: str
    callback: Callable[[], object] | None = None
    """Called after the dialog has closed."""


class DialogScreen(Screen):
    """A modal dialog. Pass the non-destructive button last: it has the initial focus, and `go_back` activates it."""

    is_overlay = True

    def __init__(self, context: UiContext, title: str, text: str, *buttons: DialogButton) -> None:
        super().__init__(context)
        self.title = title
        self.text = text
        self.buttons = buttons or (DialogButton(context.strings("menu.ok")),)

    def draw(self, ui: Ui) -> None:
        dim_background(ui, 0.7)
        width = ui.scale_size(500)
        padding = 28
        title_height = ui.get_line_height(theme.FONT_HEADING)
        text_height = min(ui.measure_paragraph_height(width, self.text), 400)
        panel_height = title_height + text_height + ui.row_height + 2 * padding + 36
        content = draw_panel(ui, ui.area.align_child(width + 2 * padding, panel_height), padding=padding)
        ui.draw_label(content.cut_top(title_height, 12), self.title, theme.FONT_HEADING, align=ALIGN_CENTER, bold=True)
        footer = content.cut_bottom(ui.row_height, 24)
        button_row = footer.align_child(ui.scale_size(230) * len(self.buttons), ui.row_height)
        with begin_scroll_area(ui, "text", content) as column:
            ui.draw_paragraph(column, self.text, color=theme.MUTED, align=ALIGN_CENTER)
        cells = button_row.split_columns(len(self.buttons), theme.GAP)
        for index, (dialog_button, cell) in enumerate(zip(self.buttons, cells)):
            if draw_button(ui, index, cell, dialog_button.text, default=dialog_button is self.buttons[-1]):
                self._activate_button(dialog_button)

    def go_back(self) -> None:
        self._activate_button(self.buttons[-1])

    def _activate_button(self, dialog_button: DialogButton) -> None:
        self.close()
        if dialog_button.callback:
            dialog_button.callback()


def ask_confirmation(
    context: UiContext, title: str, text: str, confirm_label: str, on_confirm: Callable[[], object]
) -> None:
    """Open a dialog that calls `on_confirm` if the player confirms. Use it before irreversible actions."""
    confirm_button = DialogButton(confirm_label, on_confirm)
    cancel_button = DialogButton(context.strings("menu.cancel"))
    context.stack.push(DialogScreen(context, title, text, confirm_button, cancel_button))
