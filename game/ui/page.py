"""The page layout shared by the menu screens."""

from game.ui.screen import Screen
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action
from game.ui.widgets.primitives import dim_background, draw_diamond, draw_input_hints
from gpu.color import WHITE, lerp_color, scale_alpha

_MAX_CONTENT_SIZE = (1500, 900)


def get_content_area(ui: Ui) -> Rect:
    """Return the centred content rect, whose size is limited for very wide or tall windows."""
    return ui.area.align_child(*_MAX_CONTENT_SIZE).inset_by(36, 22)


def draw_title_bar(ui: Ui, area: Rect, title: str) -> Rect:
    """Draw a title bar, cut off the top of `area`. Return the free rect to the right of `title`."""
    header = area.cut_top(50, 18)
    end_color = scale_alpha(theme.ACCENT, 0.05)
    ui.canvas.draw_rect(header.x, header.bottom - 1, header.w, 1.5, theme.ACCENT, gradient=end_color, horizontal=True)
    draw_diamond(ui, *header.cut_left(16, 12).center, 7, theme.ACCENT)
    title_width = ui.draw_label(header, title, 32, WHITE, bold=True, gradient=lerp_color(theme.ACCENT, WHITE, 0.55))
    header.cut_left(title_width, 30)
    return header


def draw_page(ui: Ui, screen: Screen, title: str, extra_hints: dict[Action, str] | None = None) -> tuple[Rect, Rect]:
    """Dim the background and draw a title bar, back button and input hints. Return the body and free header rects."""
    strings = screen.context.strings
    dim_background(ui, 0.91)
    body = get_content_area(ui)
    header = draw_title_bar(ui, body, title)
    footer = body.cut_bottom(ui.row_height, 16)
    back_rect = footer.cut_left(ui.scale_size(140), theme.PADDING)
    if draw_button(ui, "back", back_rect, strings("menu.back"), sound="ui_back"):
        screen.go_back()
    hints = {Action.CONFIRM: strings("menu.select"), **(extra_hints or {}), Action.BACK: strings("menu.back")}
    draw_input_hints(ui, footer, hints)
    return body, header
