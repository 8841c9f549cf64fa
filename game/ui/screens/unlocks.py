"""The screen for spending embers on characters, cards, cores and relics."""

from game.content.common import ShopItem
from game.ui.context import UiContext
from game.ui.definition_tooltips import build_tooltip, get_definition_color
from game.ui.dialog import ask_confirmation
from game.ui.page import draw_page
from game.ui.screen import Screen
from game.ui.screens.gallery import Gallery, GalleryTile
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_tabs
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action
from game.ui.widgets.primitives import draw_icon_value
from game.ui.widgets.tooltip import TooltipContent, TooltipLine

_CATEGORIES = ("characters", "cards", "cores", "relics")


def draw_ember_count(ui: Ui, context: UiContext, area: Rect) -> None:
    """Draw the player's ember balance, cut off the right of `area`."""
    text = f"{context.career.profile.embers:,}"
    width = ui.measure_text_width(text, theme.FONT_LARGE, True) + ui.scale_size(theme.FONT_LARGE) + 10
    draw_icon_value(ui, area.cut_right(width, theme.PADDING), "ui_ember", text, theme.FONT_LARGE)


def request_unlock(context: UiContext, item: ShopItem) -> None:
    """Ask to confirm unlocking `item`, or show a toast if the player has too few embers."""
    strings = context.strings
    embers = context.career.profile.embers
    name = strings.localize_text(item.name)

    def unlock_item() -> None:
        context.career.unlock_item(item)
        title = strings("unlocks.done")
        context.toasts.show_message(title, name, sprite=item.sprite_id, color=theme.GOLD, sound="ui_unlock")

    if embers < item.unlock:
        text = strings("unlocks.too_poor", embers=item.unlock - embers)
        context.toasts.show_message(name, text, sprite="ui_lock", sound="ui_error", tag="unlock")
    else:
        text = strings("unlocks.ask", cost=item.unlock, embers=embers)
        ask_confirmation(context, name, text, strings("unlocks.verb"), unlock_item)


class UnlocksScreen(Screen):
    def __init__(self, context: UiContext) -> None:
        super().__init__(context)
        categories = {name: context.model.catalogue.get_definitions(name).values() for name in _CATEGORIES}
        self._categories: dict[str, list[ShopItem]] = {
            name: items
            for name, definitions in categories.items()
            if (items := sorted((item for item in definitions if item.unlock), key=lambda item: item.unlock))
        }
        self._gallery = Gallery[ShopItem]()
        self._tab_index = 0

    def draw(self, ui: Ui) -> None:
        context, strings = self.context, self.context.strings
        body, header = draw_page(ui, self, strings("menu.unlocks"), {Action.CONFIRM: strings("unlocks.verb")})
        draw_ember_count(ui, context, header)
        if not self._categories:
            return
        tab_names = [strings(f"codex.{name}") for name in self._categories]
        self._tab_index = draw_tabs(ui, "tabs", header, tab_names, self._tab_index)
        items = list(self._categories.values())[self._tab_index]
        item = self._gallery.draw(ui, self._tab_index, body, items, self._build_tile, self._build_details)
        if item and not context.career.is_unlocked(item):
            request_unlock(context, item)

    def _build_tile(self, item: ShopItem) -> GalleryTile:
        career = self.context.career
        name = self.context.strings.localize_text(item.name)
        if career.is_unlocked(item):
            return GalleryTile(item.sprite_id, theme.POSITIVE, name, "✓")
        is_unaffordable = item.unlock > career.profile.embers
        return GalleryTile(item.sprite_id, get_definition_color(item), name, str(item.unlock), is_unaffordable)

    def _build_details(self, item: ShopItem) -> TooltipContent:
        strings = self.context.strings
        details = build_tooltip(self.context, item)
        if self.context.career.is_unlocked(item):
            price_line = TooltipLine(strings("unlocks.done"), color=theme.POSITIVE)
        else:
            price_line = TooltipLine(strings("unlocks.cost"), str(item.unlock), theme.GOLD)
        return details._replace(lines=[price_line, *details.lines])
