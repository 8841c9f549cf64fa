"""The large panel that presents a shop offer, a boss reward or a level upgrade."""

from game.ui.widgets import theme
from game.ui.widgets.animation import clamp_value
from game.ui.widgets.core import Ui, WidgetResponse
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_diamond, draw_divider, draw_glow, draw_key_value
from game.ui.widgets.tooltip import TooltipContent
from gpu.canvas import ALIGN_CENTER
from gpu.color import WHITE, Color, lerp_color, scale_alpha

_MIN_TEXT_SCALE = 0.85


def draw_item_panel(ui: Ui, rect: Rect, response: WidgetResponse, color: Color) -> Rect:
    """Draw the panel's background and return its content area."""
    highlight = clamp_value(response.focus_amount)
    ui.canvas.draw_rect(
        *rect.inset_by(-2 * response.focus_amount + 2 * response.press_amount).xywh,
        lerp_color(theme.PANEL, color, 0.17 + 0.1 * highlight),
        gradient=theme.PANEL_DARK,
        radius=12,
        border=1.5 + highlight,
        border_color=lerp_color(scale_alpha(color, 0.65), WHITE, 0.5 * highlight),
        glow=8 + 12 * highlight,
        glow_color=scale_alpha(color, 0.12 + 0.35 * highlight),
    )
    return rect.inset_by(11, 9)


def draw_panel_icon(ui: Ui, rect: Rect, tooltip_content: TooltipContent, tier: int = 1) -> None:
    x, y = rect.center
    draw_glow(ui, x, y, rect.h * 0.85, scale_alpha(tooltip_content.color, 0.55))
    ui.canvas.draw_sprite(tooltip_content.sprite or "", x, y, round(rect.h * 0.44))
    for pip_index in range(tier if tier > 1 else 0):
        draw_diamond(ui, x + (pip_index - (tier - 1) / 2) * 11, rect.bottom, 4, theme.GOLD)


def draw_description_lines(
    ui: Ui, area: Rect, tooltip_content: TooltipContent, font_size: float, align: float = 0
) -> bool:
    """Draw as many lines as fit in `area`, and return whether all of them did."""
    for line in tooltip_content.lines:
        # A stat line that is too wide even with its label at `_MIN_TEXT_SCALE` is wrapped as a paragraph.
        min_label_width = ui.measure_text_width(line.text, font_size) * _MIN_TEXT_SCALE / ui.font_scale
        min_width = min_label_width + ui.measure_text_width(line.value, font_size, True)
        fits_one_line = bool(line.value) and min_width + theme.GAP <= area.w
        text = f"{line.text}  {line.value}".rstrip()
        if fits_one_line:
            height = ui.get_line_height(font_size) + 2
        else:
            height = ui.measure_paragraph_height(area.w, text, font_size)
        if height > area.h:
            return False
        if fits_one_line:
            draw_key_value(ui, area, line.text, line.value, line.color, font_size)
        else:
            ui.draw_paragraph(area, text, font_size, line.color, align=align, gap=3)
    return True


def draw_assessment(ui: Ui, area: Rect, text: str, color: Color, rarity_color: Color) -> None:
    """Draw `text`, the predicted effect of taking the item, cutting it from the bottom of `area`."""
    if text:
        ui.draw_label(area.cut_bottom(20), text, 15, color, align=ALIGN_CENTER, bold=True)
        area.cut_bottom(2)
        draw_divider(ui, area.cut_bottom(9), scale_alpha(rarity_color, 0.6))
