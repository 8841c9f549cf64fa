"""Vertical scroll areas."""

from collections.abc import Iterator
from contextlib import contextmanager

from game.ui.widgets import theme
from game.ui.widgets.animation import clamp_value, damp_toward
from game.ui.widgets.core import Ui
from game.ui.widgets.focus import ScrollViewport, WidgetKey
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action
from gpu.color import scale_alpha

_MARGIN = 8
"""Horizontal space beside the content, for the focus glow and the scroll bar."""
_SCROLL_STEP = 70
_UNBOUNDED_HEIGHT = 1e7
_SNAP_DISTANCE = 0.05


@contextmanager
def begin_scroll_area(ui: Ui, key: WidgetKey, rect: Rect) -> Iterator[Rect]:
    """Yield an unbounded column to cut rows from. It scrolls with the wheel, swipes, the right stick and the focus."""
    clip_rect = rect.inset_by(-_MARGIN, -4)
    viewport = ui.state.viewports.setdefault(key, ScrollViewport(clip_rect))
    viewport.rect = clip_rect
    top = rect.y - round(viewport.offset * ui.canvas.scale) / ui.canvas.scale
    column = Rect(rect.x, top, rect.w, _UNBOUNDED_HEIGHT)
    initial_widget_count = len(ui.focus.targets)
    ui.viewport = viewport
    with ui.canvas.push_clip(*clip_rect.xywh):
        yield column
    ui.viewport = None
    viewport.max_offset = max(column.y - top - rect.h - theme.GAP, 0)
    is_focused = False
    if viewport.max_offset and len(ui.focus.targets) == initial_widget_count:
        is_focused = _register_as_widget(ui, key, rect, viewport)
    _update_offset(ui, viewport)
    if viewport.max_offset:
        thumb_height = max(rect.h * rect.h / (rect.h + viewport.max_offset), 24)
        thumb_y = rect.y + (rect.h - thumb_height) * clamp_value(viewport.offset / viewport.max_offset)
        ui.canvas.draw_rect(clip_rect.right, rect.y, 4, rect.h, scale_alpha(theme.BORDER, 0.4), radius=2)
        thumb_color = theme.FOCUS if is_focused else theme.ACCENT
        ui.canvas.draw_rect(clip_rect.right, thumb_y, 4, thumb_height, thumb_color, radius=2)


def _register_as_widget(ui: Ui, key: WidgetKey, rect: Rect, viewport: ScrollViewport) -> bool:
    """Make a scroll area that has no widgets focusable, so that directions scroll it. Return whether it is focused."""
    can_scroll_up = viewport.target_offset > 0
    can_scroll_down = viewport.target_offset < viewport.max_offset
    captured_actions = (Action.UP,) * can_scroll_up + (Action.DOWN,) * can_scroll_down
    response = ui.register_widget(key, rect, captured_actions=captured_actions, sound=None)
    ui.focus.targets[key].viewport = ScrollViewport(viewport.rect)
    viewport.target_offset += response.step * _SCROLL_STEP
    return response.is_focused


def _update_offset(ui: Ui, viewport: ScrollViewport) -> None:
    focus = ui.focus
    pointer = ui.input.pointer
    clip_rect = viewport.rect
    previous_offset = viewport.offset
    if clip_rect.contains_point(pointer.position):
        viewport.target_offset -= pointer.wheel_delta * _SCROLL_STEP
    viewport.target_offset += ui.input.aim[1] * 900 * ui.dt
    target = focus.targets.get(focus.key)
    if focus.swipe and clip_rect.contains_point(focus.swipe[0]):
        viewport.offset = viewport.target_offset = viewport.target_offset - focus.swipe[1]
    elif (focus.has_navigated or ui.input.pressed) and target and target.viewport is viewport:
        # Scroll to the focused widget, with a margin that reveals part of the next row.
        margin = min(ui.row_height, (clip_rect.h - target.rect.h) / 2)
        target_top = target.rect.y + viewport.offset - clip_rect.y
        min_offset = target_top + target.rect.h + margin - clip_rect.h
        viewport.target_offset = clamp_value(viewport.target_offset, min_offset, target_top - margin)
    viewport.target_offset = clamp_value(viewport.target_offset, 0, viewport.max_offset)
    offset = clamp_value(damp_toward(viewport.offset, viewport.target_offset, ui.dt), 0, viewport.max_offset)
    viewport.offset = offset if abs(offset - viewport.target_offset) > _SNAP_DISTANCE else viewport.target_offset
    if viewport.offset != previous_offset or viewport.offset != viewport.target_offset:
        ui.animation_count += 1
