"""The panels for items outside the wands: the bag of a run, and the card library of the range."""

from collections.abc import Sequence

from game.content.cards import Card, CardType
from game.content.cores import Core
from game.content.wands import WandSlot
from game.run.commands import BAG_INDEX, CardLocation
from game.run.inventory import MERGE_COPY_COUNT
from game.run.progress import BAG_SIZE, MAX_SPARE_CORES
from game.ui.editor.context_menus import format_discard_label, merge_cards, open_context_menu
from game.ui.editor.editor_model import DISCARD_KEY, RunEditorModel
from game.ui.editor.item_icons import compute_pulse, draw_highlight, draw_inventory_item, draw_socket
from game.ui.editor.wand_editor import OPTIONS_KEY, WandEditor
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_button, draw_tabs
from game.ui.widgets.core import Ui
from game.ui.widgets.draw_cache import draw_cached
from game.ui.widgets.focus import WidgetKey
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import InputDevice
from game.ui.widgets.primitives import draw_chevron, draw_panel
from game.ui.widgets.scrolling import begin_scroll_area
from gpu.canvas import ALIGN_CENTER
from gpu.color import WHITE, scale_alpha

_CELL_SIZE = 42
_CELL_GAP = 5
_PADDING = 10
BAG_HEIGHT = 2 * _CELL_SIZE + _CELL_GAP + 2 * _PADDING + 16
LIBRARY_HEIGHT = 2 * (_CELL_SIZE + _CELL_GAP) + 2 * _PADDING + 54
_BAG_SECTIONS: dict[str, list[WidgetKey]] = {
    "editor.bag": [CardLocation(BAG_INDEX, slot) for slot in range(BAG_SIZE)],
    "editor.spares": [("spare", index) for index in range(MAX_SPARE_CORES)],
}


def draw_bag(ui: Ui, editor: WandEditor, editor_model: RunEditorModel, rect: Rect) -> None:
    dependencies = editor.version, editor.held_item, rect.xywh
    draw_cached(ui, "bag", dependencies, lambda: _draw_bag(ui, editor, editor_model, rect))


def _draw_bag(ui: Ui, editor: WandEditor, editor_model: RunEditorModel, rect: Rect) -> None:
    strings = editor.context.strings
    content_rect = draw_panel(ui, rect, color=theme.FAINT, padding=_PADDING)
    mergeable_locations = editor.get_cached("mergeable", lambda: find_mergeable_locations(editor_model))
    total_column_count = (BAG_SIZE + MAX_SPARE_CORES) // 2
    pitch = min(_CELL_SIZE + _CELL_GAP, (content_rect.w - 150) / total_column_count)
    for title_key, keys in _BAG_SECTIONS.items():
        column_count = len(keys) // 2
        area = content_rect.cut_left(column_count * pitch - _CELL_GAP, 14)
        title_rect = area.cut_top(13, 5).offset_by(2, -1)
        ui.draw_label(title_rect, strings(title_key).upper(), theme.FONT_TINY, theme.MUTED, bold=True)
        for row, first_index in enumerate((0, column_count)):
            row_keys = keys[first_index : first_index + column_count]
            _draw_row(ui, editor, row_keys, area.offset_by(0, row * pitch), pitch, pitch - _CELL_GAP)
        for index in (keys.index(location) for location in mergeable_locations if location in keys):
            row, column = divmod(index, column_count)
            _draw_merge_badge(ui, area.x + (column + 1) * pitch - _CELL_GAP - 4, area.y + row * pitch + 4)
    merge_rect, options_rect, discard_rect = content_rect.split_rows(3, 4)
    text = strings("shop.merge")
    can_merge = bool(mergeable_locations)
    if draw_button(ui, "merge", merge_rect, text, primary=True, enabled=can_merge, size=theme.FONT_SMALL, sound=None):
        merge_cards(ui, editor, editor_model, mergeable_locations[-1])
    _draw_item_actions(ui, editor, options_rect, discard_rect)


def _draw_merge_badge(ui: Ui, x: float, y: float) -> None:
    ui.draw_uncached(lambda ui: ui.canvas.draw_circle(x, y, 8, theme.POSITIVE, glow=8 * compute_pulse(ui)))
    draw_chevron(ui, x, y - 1, 4.5, -1.5708, theme.BACKGROUND)


def find_mergeable_locations(editor_model: RunEditorModel) -> list[CardLocation]:
    """Return the locations of all cards that can be merged: those in the bag first, then those in wands."""
    inventory = editor_model.run.inventory
    mergeable_cards = {
        card
        for card, copy_count in inventory.count_cards().items()
        if copy_count >= MERGE_COPY_COUNT and inventory.can_merge(card)
    }
    if not mergeable_cards:
        return []
    return [location for location in inventory.iter_locations() if inventory.get_card(location) in mergeable_cards]


class CardLibraryPanel:
    """Lists every unlocked card and core, with one tab per card type and one for cores."""

    def __init__(self) -> None:
        self.tab_index = 0

    def draw(self, ui: Ui, editor: WandEditor, rect: Rect) -> None:
        dependencies = editor.version, editor.held_item, self.tab_index, rect.xywh
        draw_cached(ui, "library", dependencies, lambda: self._draw_contents(ui, editor, rect))

    def _draw_contents(self, ui: Ui, editor: WandEditor, rect: Rect) -> None:
        strings = editor.context.strings
        content_rect = draw_panel(ui, rect, color=theme.FAINT, padding=_PADDING)
        _draw_item_actions(ui, editor, *content_rect.cut_right(116, 20).split_rows(2, 6))
        tab_labels = [
            *(strings(f"card_type.{card_type.key}").capitalize() for card_type in CardType),
            strings("range.cores"),
        ]
        self.tab_index = draw_tabs(ui, "category", content_rect.cut_top(30, 10), tab_labels, self.tab_index)
        keys = editor.get_cached(("category", self.tab_index), lambda: self._list_item_keys(editor))
        with begin_scroll_area(ui, ("category", "scroll", self.tab_index), content_rect) as column:
            column_count = max(int((column.w + _CELL_GAP) / (_CELL_SIZE + _CELL_GAP)), 1)
            for first_index in range(0, len(keys), column_count):
                row = column.cut_top(_CELL_SIZE, _CELL_GAP)
                pitch = (row.w + _CELL_GAP) / column_count
                # A touch drag scrolls the library, so touch input picks up cards by tapping.
                is_draggable = ui.input.device is not InputDevice.TOUCH
                row.cut_left((pitch - _CELL_GAP - _CELL_SIZE) / 2)
                row_keys = keys[first_index : first_index + column_count]
                _draw_row(ui, editor, row_keys, row, pitch, _CELL_SIZE, is_draggable)

    def _list_item_keys(self, editor: WandEditor) -> list[WidgetKey]:
        catalogue = editor.catalogue
        career = editor.context.career
        cards: list[Card | Core] = [card for card in catalogue.cards.values() if card.type == self.tab_index]
        kind, items = ("card", cards) if self.tab_index < len(CardType) else ("core", list(catalogue.cores.values()))
        sorted_items = sorted(items, key=lambda item: (item.rarity, item.price, item.id))
        return [(kind, item.id) for item in sorted_items if career.is_unlocked(item)]


def _draw_row(
    ui: Ui,
    editor: WandEditor,
    keys: Sequence[WidgetKey],
    origin: Rect,
    pitch: float,
    cell_size: float,
    is_draggable: bool = True,
) -> None:
    def draw() -> None:
        for index, key in enumerate(keys):
            _draw_cell(ui, editor, key, Rect(origin.x + index * pitch, origin.y, cell_size, cell_size), is_draggable)

    draw_cached(ui, ("row", keys[0]), (editor.version, editor.held_item, keys, origin.x, origin.y, pitch), draw)


def _draw_cell(ui: Ui, editor: WandEditor, key: WidgetKey, rect: Rect, is_draggable: bool) -> None:
    item = editor.get_item(key)
    hit_rect = rect.inset_by(-_CELL_GAP / 2)
    response = ui.register_widget(key, hit_rect, draggable=is_draggable and item is not None, sound=None)
    if not response.is_visible:
        return
    if item is None or not isinstance(item.value, WandSlot | Core):
        draw_socket(ui, rect, response)
        return
    value = item.value
    is_held = editor.held_item is not None and editor.held_item.key == key

    def draw_icon() -> None:
        with ui.canvas.push_group(opacity=0.35 if is_held else 1):
            draw_inventory_item(ui, editor.context, rect, value, response.is_focused)

    draw_cached(ui, key, (value, is_held, response.is_focused, rect.xywh), draw_icon)
    draw_highlight(ui, rect, WHITE, response.focus_amount)
    if response:
        editor.pick_up_item(ui, key)


def _draw_item_actions(ui: Ui, editor: WandEditor, options_rect: Rect, discard_rect: Rect) -> None:
    """Draw the options and discard buttons for the held item. They replace the right click on a touch screen."""
    held_item = editor.held_item
    is_owned = held_item is not None and (isinstance(held_item.key, CardLocation) or isinstance(held_item.value, Core))
    options_label = editor.context.strings("editor.options")
    if draw_button(ui, OPTIONS_KEY, options_rect, options_label, enabled=is_owned, size=theme.FONT_SMALL, sound=None):
        open_context_menu(ui, editor, held_item.key if held_item else None)
    response = ui.register_widget(DISCARD_KEY, discard_rect, sound=None)
    color = theme.GOLD if is_owned else theme.FAINT
    ui.canvas.draw_rect(
        *discard_rect.xywh,
        scale_alpha(color, 0.06 + 0.2 * response.is_focused),
        radius=theme.CORNER_RADIUS,
        border=1 + response.is_focused,
        border_color=scale_alpha(color, 0.7),
    )
    cache_key = DISCARD_KEY, held_item and held_item.key
    caption = editor.get_cached(cache_key, lambda: format_discard_label(editor, held_item))
    ui.draw_label(discard_rect.inset_by(6, 2), caption, theme.FONT_SMALL, color, align=ALIGN_CENTER, bold=True)
