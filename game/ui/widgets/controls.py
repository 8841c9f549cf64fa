"""Interactive widgets. Each takes a key and a rect; one that edits a value takes it and returns the new value."""

import math
from collections.abc import Sequence

from game.ui.widgets import theme
from game.ui.widgets.animation import clamp_value
from game.ui.widgets.core import Ui, WidgetResponse
from game.ui.widgets.draw_cache import draw_cached
from game.ui.widgets.focus import WidgetKey
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action, InputDevice
from game.ui.widgets.primitives import draw_chevron, draw_diamond, draw_glow, draw_key_cap, measure_key_cap_width
from gpu.canvas import ALIGN_CENTER, ALIGN_RIGHT
from gpu.color import WHITE, Color, lerp_color, scale_alpha

_HORIZONTAL_ACTIONS = (Action.LEFT, Action.RIGHT)


def draw_widget_background(
    ui: Ui, rect: Rect, response: WidgetResponse, color: Color = theme.FOCUS, *, tint: float = 0, selected: bool = False
) -> Rect:
    """Draw a widget's background, which brightens and grows with focus. Return the rect that was drawn."""
    highlight = clamp_value(response.focus_amount)
    face = rect.inset_by(-2.5 * response.focus_amount + 3 * response.press_amount)
    top_color = lerp_color(theme.RAISED, color, 0.16 * highlight + 0.12 * selected + 0.1 * tint)
    bottom_color = lerp_color(theme.RAISED_DARK, color, 0.06 * highlight)
    idle_border_color = lerp_color(theme.BORDER, color, max(tint, selected))
    border_color = lerp_color(idle_border_color, lerp_color(color, WHITE, 0.45), highlight)
    ui.canvas.draw_rect(
        *face.xywh, top_color, gradient=bottom_color, radius=theme.CORNER_RADIUS, border=1 + max(highlight, selected),
        border_color=border_color, glow=14 * highlight, glow_color=scale_alpha(color, 0.45),
    )  # fmt: skip
    return face


def draw_button(
    ui: Ui, key: WidgetKey, rect: Rect, text: str, *, primary: bool = False, enabled: bool = True,
    default: bool = False, sprite: str | None = None, size: float = theme.FONT_BODY, sound: str | None = "ui_confirm",
) -> WidgetResponse:  # fmt: skip
    """Draw a button. A `primary` button is filled with the accent colour; `sprite` is an icon before `text`."""

    def draw() -> WidgetResponse:
        response = ui.register_widget(key, rect, enabled=enabled, default=default, sound=sound)
        if response.is_visible:
            _draw_button_face(ui, rect, response, text, sprite, size, primary, enabled)
        return response

    return draw_cached(ui, ("button", key), (rect.xywh, text, sprite, size, primary, enabled, default), draw)


def _draw_button_face(
    ui: Ui,
    rect: Rect,
    response: WidgetResponse,
    text: str,
    sprite: str | None,
    size: float,
    primary: bool,
    enabled: bool,
) -> None:
    face = draw_widget_background(ui, rect, response)
    if primary and enabled:
        idle_color = lerp_color(theme.ACCENT, theme.ACCENT_DARK, 0.3)
        top_color = lerp_color(idle_color, theme.FOCUS, 0.25 * clamp_value(response.focus_amount))
        fill_rect = face.inset_by(1.5)
        ui.canvas.draw_rect(*fill_rect.xywh, top_color, gradient=theme.ACCENT_DARK, radius=theme.CORNER_RADIUS - 1.5)
    content = rect.inset_by(theme.GAP, 0)
    if sprite:
        icon_size = ui.scale_size(size) * 1.15
        content = content.align_child(icon_size + (7 + ui.measure_text_width(text, size, True) if text else 0), rect.h)
        icon_rect = content.cut_left(icon_size, 7)
        ui.canvas.draw_sprite(sprite, *icon_rect.center, icon_size / 2, opacity=1 if enabled else 0.4)
    ui.draw_label(content, text, size, theme.TEXT if enabled else theme.FAINT, align=ALIGN_CENTER, bold=True)


def draw_menu_item(
    ui: Ui, key: WidgetKey, rect: Rect, text: str, *, size: float = theme.FONT_LARGE, default: bool = False
) -> WidgetResponse:
    """Draw a borderless menu entry, which slides right over a gradient when focused."""
    response = ui.register_widget(key, rect, default=default)
    highlight = clamp_value(response.focus_amount)
    if highlight:
        fill = scale_alpha(theme.ACCENT, 0.5 * highlight)
        ui.canvas.draw_rect(*rect.xywh, fill, gradient=scale_alpha(theme.ACCENT, 0), horizontal=True, radius=4)
        ui.canvas.draw_rect(rect.x, rect.y, 3, rect.h, scale_alpha(theme.FOCUS, highlight), radius=1.5, glow=10)
        draw_diamond(ui, rect.x + 20, rect.center[1], 5 * highlight, theme.FOCUS)
    label_rect = Rect(rect.x + 18 + 20 * response.focus_amount + 6 * response.press_amount, rect.y, rect.w - 48, rect.h)
    text_color = lerp_color(lerp_color(theme.MUTED, WHITE, 0.3), WHITE, highlight)
    ui.draw_label(label_rect, text, size, text_color, bold=True, outline=scale_alpha(theme.BACKGROUND, 0.5))
    return response


def draw_form_row(ui: Ui, rect: Rect, response: WidgetResponse, text: str) -> Rect:
    """Draw a form row with the label `text` on the left. Return the rect on the right for its control."""
    highlight = clamp_value(response.focus_amount)
    fill = lerp_color(scale_alpha(theme.RAISED, 0.45), lerp_color(theme.RAISED, theme.FOCUS, 0.14), highlight)
    border_color = scale_alpha(theme.FOCUS, highlight)
    ui.canvas.draw_rect(*rect.xywh, fill, radius=theme.CORNER_RADIUS, border=1.5 * highlight, border_color=border_color)
    content = rect.inset_by(16, 0)
    control = content.cut_right(min(ui.scale_size(280), content.w * 0.55) if text else content.w, theme.GAP)
    text_color = lerp_color(lerp_color(theme.MUTED, WHITE, 0.5), WHITE, highlight)
    ui.draw_label(content.offset_by(4 * response.focus_amount, 0), text, color=text_color)
    return control


def draw_toggle(ui: Ui, key: WidgetKey, rect: Rect, text: str, is_on: bool) -> bool:
    response = ui.register_widget(key, rect, sound="ui_toggle")
    is_on ^= response.is_activated
    if response.is_visible:
        draw_form_row(ui, rect, response, "")
        content = rect.inset_by(16, 0)
        track = content.cut_right(48, theme.GAP).align_child(48, 24)
        text_color = lerp_color(theme.MUTED, WHITE, 0.5 + response.is_focused / 2)
        ui.draw_label(content.offset_by(4 * response.focus_amount, 0), text, color=text_color)
        knob_position = ui.animate_spring((key, "slide"), is_on)
        on_fraction = clamp_value(knob_position)
        track_color = lerp_color(theme.BACKGROUND, theme.ACCENT, on_fraction)
        border_color = lerp_color(theme.FAINT, theme.ACCENT, on_fraction)
        ui.canvas.draw_rect(*track.xywh, track_color, radius=12, border=1, border_color=border_color)
        knob_color = lerp_color(theme.FAINT, WHITE, on_fraction)
        ui.canvas.draw_circle(track.x + 12 + 24 * knob_position, track.y + 12, 8.5, knob_color)
    return is_on


def draw_slider(
    ui: Ui, key: WidgetKey, rect: Rect, text: str, value: float, low: float = 0, high: float = 1, step: float = 0.05,
    value_format: str = "{:.0%}",
) -> float:  # fmt: skip
    """Draw a slider from `low` to `high` and return its value. A changed value snaps to a multiple of `step`."""
    response = ui.register_widget(key, rect, captured_actions=_HORIZONTAL_ACTIONS, draggable=True, sound=None)
    if not response.is_visible:
        return value
    control = draw_form_row(ui, rect, response, text)
    value_rect = control.cut_right(ui.scale_size(52), 14)
    new_value = value + step * response.step
    pointer = ui.input.pointer
    if (response.is_dragged or (response and pointer.is_released)) and pointer.position[0] > control.x - 40:
        new_value = low + (pointer.position[0] - control.x) / control.w * (high - low)
    if new_value != value and (new_value := clamp_value(round(round(new_value / step) * step, 6), low, high)) != value:
        ui.play_sound("ui_move")
        value = new_value
    fill_width = control.w * clamp_value(ui.animate_spring((key, "slide"), (value - low) / (high - low)))
    y = control.center[1]
    ui.canvas.draw_rect(control.x, y - 3, control.w, 6, theme.BACKGROUND, radius=3, border=1, border_color=theme.BORDER)
    ui.canvas.draw_rect(control.x, y - 3, fill_width, 6, theme.ACCENT, gradient=theme.FOCUS, horizontal=True, radius=3)
    knob_radius = 7.5 + 2 * response.focus_amount
    ui.canvas.draw_circle(
        control.x + fill_width, y, knob_radius, WHITE, glow=9, glow_color=scale_alpha(theme.FOCUS, 0.6)
    )
    ui.draw_label(value_rect, value_format.format(value), align=ALIGN_RIGHT, bold=True)
    return value


def draw_selector(ui: Ui, key: WidgetKey, rect: Rect, text: str, options: Sequence[str], selected_index: int) -> int:
    """Draw the selected option between two arrows that cycle through `options`. Return the selected index."""
    response = ui.register_widget(key, rect, captured_actions=_HORIZONTAL_ACTIONS, sound=None)
    if not response.is_visible:
        return selected_index
    control = draw_form_row(ui, rect, response, text)
    pointer = ui.input.pointer
    is_previous_clicked = pointer.is_released and control.x - 20 < pointer.position[0] < control.x + control.w / 3
    if step := response.step or (response.is_activated and (-1 if is_previous_clicked else 1)):
        ui.play_sound("ui_toggle")
        selected_index = (selected_index + step) % len(options)
    color = lerp_color(theme.FAINT, theme.FOCUS, clamp_value(response.focus_amount))
    draw_chevron(ui, *control.cut_left(16, 4).center, 5, math.pi, color)
    draw_chevron(ui, *control.cut_right(16, 4).center, 5, 0, color)
    ui.draw_label(control.offset_by(0, -2), options[selected_index], align=ALIGN_CENTER, bold=True)
    if len(options) <= 12:
        for index, pip in enumerate(control.align_child(14 * len(options), 2, y=0.86).split_columns(len(options), 4)):
            ui.canvas.draw_rect(*pip.xywh, theme.FOCUS if index == selected_index else theme.BORDER, radius=1)
    return selected_index


def draw_tabs(ui: Ui, key: WidgetKey, rect: Rect, names: Sequence[str], selected_index: int) -> int:
    """Draw a tab bar, which also handles `NEXT_TAB` and `PREVIOUS_TAB`. Return the selected index."""
    if step := ui.consume_action(Action.NEXT_TAB) - ui.consume_action(Action.PREVIOUS_TAB):
        ui.play_sound("ui_toggle")
        selected_index = (selected_index + step) % len(names)
    strip = rect.copy()
    action_labels = ui.input.action_labels
    is_gamepad = ui.input.device is InputDevice.GAMEPAD
    if Action.NEXT_TAB in action_labels:
        next_label = action_labels[Action.NEXT_TAB]
        draw_key_cap(ui, strip, action_labels[Action.PREVIOUS_TAB], is_gamepad)
        draw_key_cap(ui, strip.cut_right(measure_key_cap_width(ui, next_label), 7), next_label, is_gamepad)
    cells = strip.split_columns(len(names), 4)
    for index, (name, cell) in enumerate(zip(names, cells)):
        response = ui.register_widget((key, index), cell, sound="ui_toggle")
        selected_index = index if response else selected_index
        highlight = clamp_value(response.focus_amount)
        top_color = scale_alpha(theme.FOCUS, 0.04 * highlight)
        ui.canvas.draw_rect(*cell.xywh, top_color, gradient=scale_alpha(theme.FOCUS, 0.24 * highlight), radius=4)
        color = WHITE if index == selected_index else lerp_color(theme.MUTED, WHITE, highlight)
        ui.draw_label(cell.inset_by(6, 0), name, color=color, align=ALIGN_CENTER, bold=True)
    x = strip.x + (cells[0].w + 4) * ui.animate_spring((key, "slide"), selected_index)
    ui.canvas.draw_rect(x + 8, strip.bottom - 3, cells[0].w - 16, 3, theme.FOCUS, radius=1.5, glow=8)
    return selected_index


def draw_tile(
    ui: Ui, key: WidgetKey, rect: Rect, sprite: str, color: Color = theme.ACCENT, *, caption: str = "", badge: str = "",
    pip_count: int = 0, selected: bool = False, faded: bool = False, enabled: bool = True, default: bool = False,
    draggable: bool = False, sound: str | None = "ui_confirm", zoom: float = 1,
) -> WidgetResponse:  # fmt: skip
    """Draw an icon tile with `caption` below, `badge` at the top right and `pip_count` tier pips at the top left."""
    response = ui.register_widget(key, rect, enabled=enabled, default=default, draggable=draggable, sound=sound)
    if response.is_visible:
        with ui.canvas.push_group(opacity=0.3 if response.is_dragged else 1):
            draw_widget_background(ui, rect, response, theme.FAINT if faded else color, tint=0.55, selected=selected)
            draw_tile_content(
                ui, rect, sprite, color, caption=caption, badge=badge, pip_count=pip_count, faded=faded,
                focus_amount=response.focus_amount, zoom=zoom,
            )  # fmt: skip
    return response


def draw_tile_content(
    ui: Ui, rect: Rect, sprite: str, color: Color, *, caption: str = "", badge: str = "", pip_count: int = 0,
    faded: bool = False, focus_amount: float = 0, zoom: float = 1,
) -> None:  # fmt: skip
    """Draw a tile's icon, caption, pips and badge, without its background."""
    content = rect.inset_by(4)
    if caption:
        caption_rect = content.cut_bottom(ui.get_line_height(theme.FONT_SMALL) + 2)
        caption_color = theme.FAINT if faded else theme.TEXT
        ui.draw_label(caption_rect, caption, theme.FONT_SMALL, caption_color, align=ALIGN_CENTER, bold=True)
    radius = min(content.w, content.h) * 0.37
    if not faded:
        draw_glow(ui, *content.center, radius * 1.5, scale_alpha(color, 0.5))
    sprite_radius = radius * zoom * (1 + 0.1 * focus_amount)
    ui.canvas.draw_sprite(sprite, *content.center, sprite_radius, opacity=0.3 if faded else 1)
    for index in range(pip_count):
        draw_diamond(ui, rect.x + 9 + 9 * index, rect.y + 9, 3.5, theme.GOLD)
    badge_rect = Rect(rect.x + 4, rect.y + 3, rect.w - 9, ui.get_line_height(theme.FONT_TINY))
    ui.draw_label(badge_rect, badge, theme.FONT_TINY, align=ALIGN_RIGHT, bold=True, outline=theme.BACKGROUND)
