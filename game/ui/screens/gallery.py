"""A grid of definitions, with a details panel for the most recently focused one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from game.content.common import Definition
from game.ui.definition_tooltips import get_sprite_zoom
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_tile
from game.ui.widgets.core import Ui
from game.ui.widgets.focus import WidgetKey
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_panel, draw_portrait
from game.ui.widgets.scrolling import begin_scroll_area
from game.ui.widgets.tooltip import TooltipContent, draw_tooltip_content
from gpu.color import Color

_MAX_LARGE_TILES = 12
"""A gallery with at most this many entries enlarges its tiles by `_LARGE_TILE_SCALE`."""
_LARGE_TILE_SCALE = 1.5


class GalleryTile(NamedTuple):
    sprite: str
    color: Color
    caption: str
    badge: str = ""
    is_faded: bool = False


class Gallery[D: Definition]:
    def __init__(self) -> None:
        self._selected: D | None = None

    def draw(
        self, ui: Ui, key: WidgetKey, body: Rect, entries: Sequence[D], build_tile: Callable[[D], GalleryTile],
        build_details: Callable[[D], TooltipContent], sound: str | None = None,
    ) -> D | None:  # fmt: skip
        """Draw the grid and the details panel. Return the entry activated in this frame, if any."""
        details_rect = body.cut_right(ui.scale_size(200) + 190, theme.PADDING)
        activated = None
        selected = next((entry for entry in entries if entry is self._selected), entries[0] if entries else None)
        with begin_scroll_area(ui, key, draw_panel(ui, body)) as column:
            scale = _LARGE_TILE_SCALE if len(entries) <= _MAX_LARGE_TILES else 1
            cells = column.cut_grid(len(entries), ui.scale_size(114) * scale, (ui.scale_size(30) + 72) * scale, 8)
            for index, (entry, cell) in enumerate(zip(entries, cells)):
                sprite, color, caption, badge, is_faded = build_tile(entry)
                response = draw_tile(
                    ui, (key, index), cell, sprite, color, caption=caption, badge=badge, faded=is_faded,
                    selected=entry is selected, default=entry is entries[0], sound=sound, zoom=get_sprite_zoom(entry),
                )  # fmt: skip
                self._selected = entry if response.is_focused else self._selected
                activated = entry if response else activated
        if selected:
            details = build_details(selected)
            content = draw_panel(ui, details_rect, color=details.color)
            portrait_rect = content.cut_top(140, theme.GAP)
            draw_portrait(ui, portrait_rect, details.sprite or "unknown", details.color, get_sprite_zoom(selected))
            with begin_scroll_area(ui, "about", content) as column:
                draw_tooltip_content(ui, column, details._replace(sprite=None))
        return activated
