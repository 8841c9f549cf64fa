"""Routes each frame's input to a widget, using the widget rects of the previous frame."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field

from game.ui.widgets.animation import clamp_value
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import DIRECTION_VECTORS, Action, InputState, Point, PointerState

WidgetKey = Hashable
"""Identifies a widget across frames. It must be unique within a screen."""

_DRAG_THRESHOLD = 8
"""The distance, in UI units, that a pressed pointer must move to start a drag or swipe."""
_CROSS_AXIS_COST = 4
"""In directional navigation, the cost of sideways distance relative to forward distance."""


@dataclass(slots=True)
class ScrollViewport:
    """The clip rect and vertical scroll offset of a scroll area."""

    rect: Rect
    offset: float = 0
    target_offset: float = 0
    max_offset: float = 0


@dataclass(slots=True)
class FocusTarget:
    """A widget's record for hit testing and directional navigation."""

    key: WidgetKey
    rect: Rect
    viewport: ScrollViewport | None = None
    captured_actions: tuple[Action, ...] = ()
    """The direction actions that the widget handles itself, which therefore do not move the focus."""
    is_draggable: bool = False
    is_default: bool = False

    @property
    def visible_rect(self) -> Rect | None:
        return self.rect.get_intersection(self.viewport.rect) if self.viewport else self.rect

    @property
    def navigation_rect(self) -> Rect:
        """The visible rect or, if the widget is scrolled out of view, the rect at which it would enter the view."""
        rect = self.rect
        clip_rect = self.viewport.rect if self.viewport else rect
        return self.visible_rect or Rect(
            rect.x, clamp_value(rect.y, clip_rect.y, clip_rect.bottom - rect.h), rect.w, rect.h
        )


@dataclass
class FocusManager:
    """The focus, hover and drag state of one screen."""

    key: WidgetKey = None
    """The focused widget."""
    targets: dict[WidgetKey, FocusTarget] = field(default_factory=dict)
    hovered_key: WidgetKey = None
    held_key: WidgetKey = None
    """The widget that was under the pointer at the press, until the release."""
    dragged_key: WidgetKey = None
    # Events of the current frame.
    activated_key: WidgetKey = None
    secondary_key: WidgetKey = None
    drop: tuple[WidgetKey, WidgetKey] | None = None
    """The keys of the dragged widget and of the widget under the pointer at the release (None if there is none)."""
    captured_action: Action | None = None
    """The pressed direction, if it is among the focused widget's `captured_actions`."""
    has_navigated: bool = False
    """Whether a direction action moved the focus."""
    swipe: tuple[Point, float] | None = None
    """The press position of a scroll gesture, and its downward movement in this frame."""

    _press_origin: Point | None = None
    _last_pointer_y: float = 0
    _is_past_drag_threshold: bool = False
    _last_center: Point | None = None

    def process_input(self, input_state: InputState) -> None:
        self.activated_key = self.secondary_key = self.drop = self.captured_action = self.swipe = None
        self.has_navigated = False
        self._restore_focus()
        self._process_pointer(input_state.pointer)
        if self.key is None or self._press_origin:
            return
        for action in sorted(DIRECTION_VECTORS.keys() & input_state.pressed):
            if action in self.targets[self.key].captured_actions:
                self.captured_action = action
            elif neighbor := self.find_neighbor(self.targets[self.key], action):
                self.key = neighbor.key
                self.has_navigated = True
        if self.activated_key is None and Action.CONFIRM in input_state.pressed:
            self.activated_key = self.key
        elif Action.SECONDARY in input_state.pressed:
            self.secondary_key = self.key

    def find_neighbor(self, source: FocusTarget, action: Action) -> FocusTarget | None:
        """Return the nearest target in the direction of `action`.

        The search tries the viewport of `source`, then the other visible targets, then wraps around vertically.
        """
        candidates = [target for target in self.targets.values() if target is not source]
        viewport = source.viewport
        siblings = [(target, target.rect) for target in candidates if viewport and target.viewport is viewport]
        outside = [target for target in candidates if not viewport or target.viewport is not viewport]
        # A viewport with no visible widget (only text) is entered through a widget that is scrolled out of view.
        visible_viewport_ids = {id(target.viewport) for target in outside if target.visible_rect}
        visible_targets = [
            (target, target.navigation_rect)
            for target in outside
            if target.visible_rect or id(target.viewport) not in visible_viewport_ids
        ]
        origin = source.navigation_rect
        dx, dy = DIRECTION_VECTORS[action]
        wrapped_origin = origin.offset_by(0, -dy * 1e4)
        return (
            _find_nearest_target(source.rect, siblings, dx, dy)
            or _find_nearest_target(origin, visible_targets, dx, dy)
            or (_find_nearest_target(wrapped_origin, visible_targets, dx, dy) if dy else None)
        )

    def _restore_focus(self) -> None:
        """If the focused widget is gone, focus the one nearest to its last position, or initially the default one."""
        if self.key not in self.targets:
            targets = self.targets.values()
            last_center = self._last_center

            def get_sort_key(target: FocusTarget) -> tuple[float, bool]:
                cost = math.dist(target.rect.center, last_center) if last_center else not target.is_default
                return cost, target.viewport is None

            self.key = min(targets, key=get_sort_key).key if targets else None
        if self.key is not None:
            self._last_center = self.targets[self.key].rect.center

    def _process_pointer(self, pointer: PointerState) -> None:
        if pointer.press_position:
            self._press_origin = pointer.press_position
            self._last_pointer_y = pointer.press_position[1]
            self._is_past_drag_threshold = False
            self.held_key = self._find_key_at(pointer.press_position)
        self.hovered_key = self._find_key_at(pointer.position)
        is_pointer_active = pointer.has_moved or pointer.press_position or pointer.is_secondary_pressed
        if self.hovered_key is not None and is_pointer_active:
            self.key = self.hovered_key
        if pointer.is_secondary_pressed and not self._press_origin:
            self.secondary_key = self.hovered_key
        if self._press_origin:
            self._track_press(self._press_origin, pointer)

    def _track_press(self, origin: Point, pointer: PointerState) -> None:
        """Resolve the press that began at `origin` into a drag, a swipe or a click."""
        target = self.targets.get(self.held_key)
        self._is_past_drag_threshold |= math.dist(origin, pointer.position) > _DRAG_THRESHOLD
        if self._is_past_drag_threshold and target and target.is_draggable:
            self.dragged_key = self.held_key
        elif self._is_past_drag_threshold and self.dragged_key is None and (not target or target.viewport):
            self.swipe = (origin, pointer.position[1] - self._last_pointer_y)
            self.held_key = None
        self._last_pointer_y = pointer.position[1]
        if not pointer.is_down:
            if pointer.is_released and self.dragged_key is not None:
                self.drop = self.dragged_key, self.hovered_key
            elif pointer.is_released and self.held_key == self.hovered_key:
                self.activated_key = self.held_key
            self._press_origin = self.held_key = self.dragged_key = None

    def _find_key_at(self, point: Point) -> WidgetKey:
        for target in reversed(self.targets.values()):
            viewport = target.viewport
            if target.rect.contains_point(point) and (not viewport or viewport.rect.contains_point(point)):
                return target.key
        return None


def _find_nearest_target(
    origin: Rect, candidates: list[tuple[FocusTarget, Rect]], dx: int, dy: int
) -> FocusTarget | None:
    """Return the lowest-cost candidate in the direction (`dx`, `dy`), preferring those in line with `origin`."""

    def get_extent(rect: Rect, is_horizontal: bool) -> tuple[float, float]:
        return (rect.x, rect.right) if is_horizontal else (rect.y, rect.bottom)

    best_target = None
    min_cost = math.inf
    origin_start, origin_end = get_extent(origin, dx != 0)
    origin_cross_start, origin_cross_end = get_extent(origin, dx == 0)
    for target, rect in candidates:
        target_start, target_end = get_extent(rect, dx != 0)
        target_cross_start, target_cross_end = get_extent(rect, dx == 0)
        main_gap = target_start - origin_end if dx + dy > 0 else origin_start - target_end
        if main_gap > -min(origin_end - origin_start, target_end - target_start) / 2:
            cross_gap = max(target_cross_start - origin_cross_end, origin_cross_start - target_cross_end, -1) + 1
            cost = (
                max(main_gap, 0)
                + _CROSS_AXIS_COST * cross_gap
                + 50 * (cross_gap > 0)
                + abs(target_cross_start + target_cross_end - origin_cross_start - origin_cross_end) / 100
            )
            if cost < min_cost:
                best_target = target
                min_cost = cost
    return best_target
