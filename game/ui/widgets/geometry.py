"""Rect-cut layout: start from the screen rect and cut strips off its edges."""

import math
from dataclasses import dataclass

from game.ui.widgets.input_state import Point


@dataclass(slots=True)
class Rect:
    """An axis-aligned rectangle. The `cut_*` methods shrink it in place and return the removed part."""

    x: float
    y: float
    w: float
    h: float

    def copy(self) -> Rect:
        return Rect(self.x, self.y, self.w, self.h)

    @property
    def xywh(self) -> tuple[float, float, float, float]:
        """The fields as canvas arguments: `canvas.draw_rect(*rect.xywh, fill)`."""
        return self.x, self.y, self.w, self.h

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def center(self) -> Point:
        return self.x + self.w / 2, self.y + self.h / 2

    def contains_point(self, point: Point) -> bool:
        return self.x <= point[0] < self.x + self.w and self.y <= point[1] < self.y + self.h

    def get_intersection(self, other: Rect) -> Rect | None:
        x, y = max(self.x, other.x), max(self.y, other.y)
        w, h = min(self.right, other.right) - x, min(self.bottom, other.bottom) - y
        return Rect(x, y, w, h) if w > 0 and h > 0 else None

    def inset_by(self, x: float, y: float | None = None) -> Rect:
        """Return a copy inset by `x` horizontally and `y` (default `x`) vertically. Negative values enlarge it."""
        y = x if y is None else y
        return Rect(self.x + x, self.y + y, self.w - 2 * x, self.h - 2 * y)

    def offset_by(self, dx: float, dy: float) -> Rect:
        return Rect(self.x + dx, self.y + dy, self.w, self.h)

    def align_child(self, w: float, h: float, x: float = 0.5, y: float = 0.5) -> Rect:
        """Return an inner rect of at most `w` by `h`, aligned by the fractions `x` and `y` (0.5 centres it)."""
        w, h = min(w, self.w), min(h, self.h)
        return Rect(self.x + (self.w - w) * x, self.y + (self.h - h) * y, w, h)

    def cut_top(self, h: float, gap: float = 0) -> Rect:
        strip = Rect(self.x, self.y, self.w, h)
        self.y = self.y + h + gap
        self.h = self.h - h - gap
        return strip

    def cut_bottom(self, h: float, gap: float = 0) -> Rect:
        self.h -= h + gap
        return Rect(self.x, self.bottom + gap, self.w, h)

    def cut_left(self, w: float, gap: float = 0) -> Rect:
        strip = Rect(self.x, self.y, w, self.h)
        self.x = self.x + w + gap
        self.w = self.w - w - gap
        return strip

    def cut_right(self, w: float, gap: float = 0) -> Rect:
        self.w -= w + gap
        return Rect(self.right + gap, self.y, w, self.h)

    def cut_grid(self, count: int, w: float, h: float, gap: float) -> list[Rect]:
        """Cut `count` cells off the top, row by row. Cells are widened from `w` so that a full row fills the width."""
        column_count = max(1, math.floor((self.w + gap) / (w + gap)))
        rows = (self.cut_top(h, gap) for _ in range(math.ceil(count / column_count)))
        return [cell for row in rows for cell in row.split_columns(column_count, gap)][:count]

    def split_columns(self, count: int, gap: float = 0) -> list[Rect]:
        w = (self.w - gap * (count - 1)) / max(count, 1)
        return [Rect(self.x + index * (w + gap), self.y, w, self.h) for index in range(count)]

    def split_rows(self, count: int, gap: float = 0) -> list[Rect]:
        h = (self.h - gap * (count - 1)) / max(count, 1)
        return [Rect(self.x, self.y + index * (h + gap), self.w, h) for index in range(count)]
