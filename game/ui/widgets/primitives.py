"""Non-interactive elements: panels, dividers, progress bars and key caps."""

import math

from game.ui.widgets import theme
from game.ui.widgets.animation import clamp_value
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action, InputDevice
from gpu.canvas import ALIGN_CENTER, ALIGN_RIGHT
from gpu.color import BLACK, WHITE, Color, lerp_color, scale_alpha

_SPRITE_PREFIX = "ui_"
"""A key cap label with this prefix is a sprite id."""


def draw_panel(
    ui: Ui, rect: Rect, title: str = "", color: Color = theme.ACCENT, padding: float = theme.PADDING
) -> Rect:
    """Draw a panel and return its content rect."""
    ui.canvas.draw_rect(
        *rect.xywh, theme.PANEL, gradient=theme.PANEL_DARK, radius=12, border=1,
        border_color=lerp_color(theme.BORDER, color, 0.15), glow=18, glow_color=scale_alpha(BLACK, 0.5),
    )  # fmt: skip
    draw_divider(ui, Rect(rect.x + 12, rect.y, rect.w - 24, 1), color)
    content = rect.inset_by(padding)
    if title:
        draw_heading(ui, content, title, color)
    return content


def draw_recess(ui: Ui, rect: Rect, color: Color = theme.BORDER) -> None:
    """Draw a sunken background, as for an empty slot."""
    ui.canvas.draw_rect(
        *rect.xywh, theme.RECESS, radius=theme.CORNER_RADIUS, border=1, border_color=scale_alpha(color, 0.6)
    )


def draw_heading(ui: Ui, area: Rect, text: str, color: Color = theme.ACCENT) -> None:
    """Draw a section heading, cut off the top of `area`."""
    line = area.cut_top(ui.get_line_height(theme.FONT_SMALL), 8)
    line.cut_left(ui.draw_label(line, text.upper(), theme.FONT_SMALL, lerp_color(color, WHITE, 0.35), bold=True), 10)
    if ui.is_visible(line):
        rule_color = scale_alpha(color, 0.5)
        ui.canvas.draw_rect(
            line.x, line.center[1], line.w, 1, rule_color, gradient=scale_alpha(color, 0), horizontal=True
        )


def draw_key_value(
    ui: Ui, area: Rect, name: str, value: str, color: Color = theme.TEXT, size: float = theme.FONT_BODY
) -> None:
    """Draw `name` on the left and `value` on the right of a line cut off the top of `area`."""
    line = area.cut_top(ui.get_line_height(size) + 2)
    max_width = max(line.w * 0.6, line.w - ui.measure_text_width(name, size) - theme.GAP)
    width = min(ui.measure_text_width(value, size, True), max_width)
    ui.draw_label(line.cut_right(width, theme.GAP), value, size, color, align=ALIGN_RIGHT, bold=True)
    ui.draw_label(line, name, size, theme.MUTED)


def draw_divider(ui: Ui, rect: Rect, color: Color = theme.ACCENT) -> None:
    """Draw a horizontal line that fades toward both ends, with a diamond at its centre."""
    x, y = rect.center
    ui.canvas.draw_rect(rect.x, y - 0.75, rect.w / 2, 1.5, scale_alpha(color, 0), gradient=color, horizontal=True)
    ui.canvas.draw_rect(x, y - 0.75, rect.w / 2, 1.5, color, gradient=scale_alpha(color, 0), horizontal=True)
    draw_diamond(ui, x, y, 4.5, color)


def draw_diamond(ui: Ui, x: float, y: float, radius: float, color: Color, lit: bool = True) -> None:
    side = radius * math.sqrt(2)
    fill = lerp_color(color, WHITE, 0.45) if lit else theme.BACKGROUND
    ui.canvas.draw_rect(
        x - side / 2, y - side / 2, side, side, fill, angle=math.pi / 4, radius=1, border=0 if lit else 1,
        border_color=color, glow=radius * 1.6 * lit, glow_color=scale_alpha(color, 0.7),
    )  # fmt: skip


def draw_chevron(ui: Ui, x: float, y: float, size: float, angle: float, color: Color) -> None:
    """Draw an arrowhead that points along `angle`, in radians."""
    tip = x + math.cos(angle) * size / 2, y + math.sin(angle) * size / 2
    for angle_offset in (-2.3, 2.3):
        end = tip[0] + math.cos(angle + angle_offset) * size * 1.4, tip[1] + math.sin(angle + angle_offset) * size * 1.4
        ui.canvas.draw_line(*tip, *end, size * 0.42, color)


def draw_progress_bar(ui: Ui, rect: Rect, fraction: float, color: Color, trail_fraction: float = 0) -> None:
    """Draw a bar filled to `fraction`. The pale span from there to `trail_fraction` shows a recent loss."""
    radius = min(rect.h / 2, 5)
    track = rect.inset_by(-1.5)
    ui.canvas.draw_rect(*track.xywh, theme.RECESS, radius=radius + 1.5, border=1, border_color=scale_alpha(color, 0.3))
    if trail_fraction > fraction:
        trail_width = rect.w * clamp_value(trail_fraction)
        ui.canvas.draw_rect(rect.x, rect.y, trail_width, rect.h, scale_alpha(WHITE, 0.7), radius=radius)
    ui.canvas.draw_rect(
        rect.x, rect.y, rect.w * clamp_value(fraction), rect.h, lerp_color(color, WHITE, 0.2),
        gradient=lerp_color(color, theme.BACKGROUND, 0.3), radius=radius, glow=7, glow_color=scale_alpha(color, 0.35),
    )  # fmt: skip


def draw_icon_value(
    ui: Ui, area: Rect, sprite: str, text: str, size: float = theme.FONT_BODY, color: Color = theme.GOLD
) -> None:
    """Draw an icon followed by `text`, cut off the left of `area`."""
    radius = ui.scale_size(size) * 0.5
    ui.canvas.draw_sprite(sprite, *area.cut_left(2 * radius, 7).center, radius)
    area.cut_left(ui.draw_label(area, text, size, color, bold=True, outline=theme.BACKGROUND), theme.PADDING)


def dim_background(ui: Ui, opacity: float = 0.8) -> None:
    """Darken everything drawn so far."""
    ui.canvas.draw_rect(*ui.area.inset_by(-40).xywh, scale_alpha(theme.BACKGROUND, opacity))


def measure_key_cap_width(ui: Ui, label: str) -> float:
    side = ui.scale_size(24)
    if label.startswith(_SPRITE_PREFIX):
        return side
    return max(side, ui.measure_text_width(label, theme.FONT_TINY, True) + 14)


def draw_key_cap(ui: Ui, area: Rect, label: str, is_round: bool = False) -> None:
    """Draw a key or gamepad button, cut off the left of `area`."""
    width = measure_key_cap_width(ui, label)
    cap = area.cut_left(width, 7).align_child(width, ui.scale_size(24))
    radius = cap.h / 2 if is_round else 5
    ui.canvas.draw_rect(*cap.offset_by(0, 2).xywh, theme.BACKGROUND, radius=radius)
    ui.canvas.draw_rect(
        *cap.xywh, theme.RAISED, gradient=theme.RAISED_DARK, radius=radius, border=1, border_color=theme.FAINT
    )
    if label.startswith(_SPRITE_PREFIX):
        ui.canvas.draw_sprite(label, *cap.center, cap.h * 0.32)
    else:
        ui.draw_label(cap, label, theme.FONT_TINY, align=ALIGN_CENTER, bold=True)


def draw_input_hints(ui: Ui, area: Rect, hints: dict[Action, str], align: float = ALIGN_RIGHT) -> None:
    """Draw each action's key cap and hint text. Actions with no label, as on a touch screen, are skipped."""
    action_labels = ui.input.action_labels
    visible_hints = [(action_labels[action], text) for action, text in hints.items() if action in action_labels]
    widths = [
        measure_key_cap_width(ui, label) + 7 + ui.measure_text_width(text, theme.FONT_SMALL)
        for label, text in visible_hints
    ]
    line = area.align_child(sum(widths) + theme.PADDING * (len(visible_hints) - 1), area.h, align)
    for label, text in visible_hints:
        draw_key_cap(ui, line, label, ui.input.device is InputDevice.GAMEPAD)
        text_width = ui.draw_label(
            line, text, theme.FONT_SMALL, theme.MUTED, outline=scale_alpha(theme.BACKGROUND, 0.8)
        )
        line.cut_left(text_width, theme.PADDING)


def draw_portrait(ui: Ui, rect: Rect, sprite: str, color: Color, zoom: float = 1) -> None:
    """Draw an animated sprite inside a rotating ring. It bounces when `sprite` changes."""
    x, y = rect.center
    radius = rect.h * 0.46
    draw_glow(ui, x, y, radius * 1.9, scale_alpha(color, 0.55))
    for arc_index in range(3):
        start_angle = ui.time * 0.4 + arc_index * math.tau / 3
        ui.canvas.draw_ring(
            x, y, radius, 1.5, scale_alpha(color, 0.7), start_angle=start_angle, sweep_angle=1.7, glow=6
        )
    squash = 0.4 - 0.4 * ui.animate_spring(("portrait", sprite), 1, start=0)
    ui.canvas.draw_animated_sprite(sprite, x, y, radius * 0.66 * zoom, ui.time, squash=squash)


def draw_glow(ui: Ui, x: float, y: float, radius: float, color: Color) -> None:
    """Draw a soft radial glow."""
    ui.canvas.draw_circle(x, y, 0.5, color, glow=radius, glow_color=color)
