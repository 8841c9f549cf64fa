"""Tooltips: their content, layout and drawing."""

from collections.abc import Sequence
from typing import NamedTuple

from game.ui.widgets import theme
from game.ui.widgets.animation import clamp_value
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_glow, draw_key_value, draw_panel
from gpu.color import Color, scale_alpha

_GUTTER = 20


class TooltipLine(NamedTuple):
    """A label and value pair or, if `value` is empty, a wrapped paragraph."""

    text: str
    value: str = ""
    color: Color = theme.TEXT


class TooltipContent(NamedTuple):
    title: str
    subtitle: str = ""
    lines: Sequence[TooltipLine] = ()
    sprite: str | None = None
    color: Color = theme.ACCENT
    is_dense: bool = False
    """Whether short label and value pairs are laid out two per row."""


def measure_tooltip_height(ui: Ui, content: TooltipContent, width: float) -> float:
    def measure_row_height(line: TooltipLine) -> float:
        if line.value:
            return ui.get_line_height(theme.FONT_SMALL) + 2
        return ui.measure_paragraph_height(width, line.text, theme.FONT_SMALL) + 6

    body_height = sum(measure_row_height(row[0]) for row in _layout_rows(ui, content, width))
    return _measure_header_height(ui, content) + body_height + theme.GAP * bool(content.lines)


def draw_tooltip_content(ui: Ui, area: Rect, content: TooltipContent) -> None:
    """Draw `content` without a panel, cut off the top of `area`."""
    header = area.cut_top(_measure_header_height(ui, content), theme.GAP)
    if content.sprite:
        icon = header.cut_left(header.h, theme.GAP)
        draw_glow(ui, *icon.center, icon.h * 0.7, scale_alpha(content.color, 0.5))
        ui.canvas.draw_sprite(content.sprite, *icon.center, icon.h * 0.42)
    ui.draw_label(header.cut_top(ui.get_line_height(theme.FONT_LARGE)), content.title, theme.FONT_LARGE, bold=True)
    ui.draw_label(header, content.subtitle, theme.FONT_SMALL, content.color)
    for row in _layout_rows(ui, content, area.w):
        if row[0].value:
            row_rect = area.cut_top(ui.get_line_height(theme.FONT_SMALL) + 2)
            for line, cell in zip(row, row_rect.split_columns(len(row), _GUTTER)):
                draw_key_value(ui, cell, line.text, line.value, line.color, theme.FONT_SMALL)
        else:
            ui.draw_paragraph(area, row[0].text, theme.FONT_SMALL, row[0].color, gap=6)


def show_tooltip(ui: Ui, anchor: Rect, content: TooltipContent) -> None:
    """Show `content` in a floating panel above the rest of the screen, on the side of `anchor` with more space."""
    bounds = ui.area.inset_by(theme.GAP)
    padding = 14
    width: float = ui.scale_size(290)
    while measure_tooltip_height(ui, content, width) + 2 * padding > bounds.h and width < bounds.w / 2:
        width += 60
    box = Rect(0, 0, width + 2 * padding, measure_tooltip_height(ui, content, width) + 2 * padding)
    box.x = anchor.right + 12 if anchor.center[0] < bounds.center[0] else anchor.x - 12 - box.w
    box.x = clamp_value(box.x, bounds.x, bounds.right - box.w)
    box.y = clamp_value(anchor.y, bounds.y, bounds.bottom - box.h)

    def draw() -> None:
        opacity = ui.animate_spring("tooltip", 1, start=0)
        with ui.canvas.push_group(y=8 * (1 - opacity), opacity=clamp_value(opacity)):
            ui.canvas.draw_rect(*box.xywh, theme.BACKGROUND, radius=12)
            draw_tooltip_content(ui, draw_panel(ui, box, color=content.color, padding=padding), content)

    ui.defer_draw(draw)


def _layout_rows(ui: Ui, content: TooltipContent, width: float) -> list[list[TooltipLine]]:
    """Group the lines into rows. Dense content pairs adjacent lines if both fit and both or neither are indented."""

    def fits_half_row(line: TooltipLine) -> bool:
        required_width = (
            ui.measure_text_width(line.text, theme.FONT_SMALL)
            + theme.GAP
            + ui.measure_text_width(line.value, theme.FONT_SMALL, True)
        )
        return bool(line.value) and required_width <= (width - _GUTTER) / 2

    rows: list[list[TooltipLine]] = []
    for line in content.lines:
        unpaired_line = rows[-1][0] if content.is_dense and rows and len(rows[-1]) == 1 else None
        if (
            unpaired_line
            and unpaired_line.text[:1].isspace() == line.text[:1].isspace()
            and fits_half_row(unpaired_line)
            and fits_half_row(line)
        ):
            rows[-1].append(line._replace(text=line.text.lstrip()))
        else:
            rows.append([line])
    return rows


def _measure_header_height(ui: Ui, content: TooltipContent) -> float:
    return ui.get_line_height(theme.FONT_LARGE) + ui.get_line_height(theme.FONT_SMALL) * bool(content.subtitle)
