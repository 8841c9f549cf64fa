"""Timed notifications that slide in at the top right, below any widgets there."""

from dataclasses import dataclass, field

from game.ui.widgets import theme
from game.ui.widgets.animation import compute_fade, damp_toward
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_panel
from game.ui.widgets.tooltip import TooltipContent, TooltipLine, draw_tooltip_content, measure_tooltip_height
from gpu.color import Color

_MAX_VISIBLE = 2
_MAX_QUEUED = 40
_PADDING = 14


@dataclass
class _Toast:
    content: TooltipContent
    sound: str
    tag: str
    lifetime: float = field(compare=False)
    age: float = field(default=0, compare=False)


class ToastQueue:
    def __init__(self) -> None:
        self._toasts: list[_Toast] = []
        self._top: float | None = None

    @property
    def contents(self) -> list[TooltipContent]:
        return [toast.content for toast in self._toasts]

    def show_message(
        self, title: str, text: str = "", *, sprite: str | None = None, color: Color = theme.ACCENT,
        subtitle: str = "", sound: str = "ui_toast", tag: str = "",
    ) -> None:  # fmt: skip
        """Queue a toast, replacing any with the same `tag`. Longer `text` stays longer; duplicates are dropped."""
        content = TooltipContent(title, subtitle, [TooltipLine(text)] if text else [], sprite, color)
        toast = _Toast(content, sound, tag, 3 + len(text.encode()) / 25)
        self._toasts = [queued for queued in self._toasts if not tag or queued.tag != tag]
        if toast not in self._toasts and len(self._toasts) < _MAX_QUEUED:
            self._toasts.append(toast)

    def draw(self, ui: Ui) -> None:
        if not self._toasts:
            self._top = None
            return
        ui.begin_layer()
        column = ui.area.inset_by(theme.PADDING, 72).cut_right(ui.scale_size(310))
        heights = [
            measure_tooltip_height(ui, toast.content, column.w - 2 * _PADDING) + 2 * _PADDING
            for toast in self._toasts[:_MAX_VISIBLE]
        ]
        top = _find_free_top(ui, column, sum(heights) + theme.GAP)
        column.y = self._top = top if self._top is None else damp_toward(self._top, top, ui.dt)
        for toast, height in zip(self._toasts, heights):
            if not toast.age:
                ui.play_sound(toast.sound)
            toast.age += ui.dt
            opacity = compute_fade(toast.age, toast.lifetime)
            box = column.cut_top(height, theme.GAP)
            with ui.canvas.push_group(x=60 * (1 - opacity), opacity=opacity):
                content_rect = draw_panel(ui, box, color=toast.content.color, padding=_PADDING)
                draw_tooltip_content(ui, content_rect, toast.content)
        self._toasts = [toast for toast in self._toasts if toast.age < toast.lifetime]


def _find_free_top(ui: Ui, column: Rect, height: float) -> float:
    """Return the smallest y in `column` at which a box of `height` covers no widget, or `column.y` if there is none.

    Widgets in scroll areas are ignored, because the player can scroll them clear.
    """
    box = Rect(column.x, column.y, column.w, height)
    widgets = [target.rect for target in ui.focus.targets.values() if not target.viewport]
    for widget in sorted(widgets, key=lambda rect: rect.y):
        if widget.get_intersection(box):
            box.y = widget.bottom + theme.GAP
    return box.y if box.bottom <= column.bottom else column.y
