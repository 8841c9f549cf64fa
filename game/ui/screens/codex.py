"""The codex: a gallery of the content that the player has discovered."""

from collections.abc import Sequence
from operator import attrgetter

from game.content.common import Definition, ShopItem
from game.content.units import UnitKind
from game.ui.context import UiContext
from game.ui.definition_tooltips import build_tooltip, get_definition_color
from game.ui.page import draw_page
from game.ui.screen import Screen
from game.ui.screens.gallery import Gallery, GalleryTile
from game.ui.widgets import theme
from game.ui.widgets.controls import draw_tabs
from game.ui.widgets.core import Ui
from game.ui.widgets.tooltip import TooltipContent, TooltipLine
from gpu.canvas import ALIGN_RIGHT


class CodexScreen(Screen):
    def __init__(self, context: UiContext) -> None:
        super().__init__(context)
        catalogue = context.model.catalogue
        cards = sorted(catalogue.cards.values(), key=lambda card: (card.type, card.rarity))
        enemies = sorted(catalogue.enemies.values(), key=lambda kind: (kind.rank, kind.health))
        self._categories: dict[str, Sequence[Definition]] = {
            "cards": cards,
            "cores": sorted(catalogue.cores.values(), key=attrgetter("rarity")),
            "relics": sorted(catalogue.relics.values(), key=attrgetter("rarity")),
            "enemies": enemies,
            "statuses": [*catalogue.statuses.values(), *catalogue.reactions.values()],
        }
        self._seen_ids = set(context.career.profile.seen)
        self._gallery = Gallery[Definition]()
        self._tab_index = 0

    def draw(self, ui: Ui) -> None:
        strings = self.context.strings
        body, header = draw_page(ui, self, strings("menu.codex"))
        entries = list(self._categories.values())[self._tab_index]
        count_rect = header.cut_right(ui.scale_size(90), theme.GAP)
        discovered_count = sum(map(self._is_discovered, entries))
        ui.draw_label(count_rect, f"{discovered_count} / {len(entries)}", color=theme.MUTED, align=ALIGN_RIGHT)
        self._gallery.draw(ui, self._tab_index, body, entries, self._build_tile, self._build_details)
        tab_names = [strings(f"codex.{name}") for name in self._categories]
        self._tab_index = draw_tabs(ui, "tabs", header, tab_names, self._tab_index)

    def _is_discovered(self, entry: Definition) -> bool:
        """Return whether `entry` is revealed. Statuses, reactions and items that no shop sells always are."""
        is_discoverable = entry.sold if isinstance(entry, ShopItem) else isinstance(entry, UnitKind)
        return entry.id in self._seen_ids or not is_discoverable

    def _build_tile(self, entry: Definition) -> GalleryTile:
        is_discovered = self._is_discovered(entry)
        name = self.context.strings.localize_text(entry.name) if is_discovered else "???"
        return GalleryTile(entry.sprite_id, get_definition_color(entry), name, is_faded=not is_discovered)

    def _build_details(self, entry: Definition) -> TooltipContent:
        if self._is_discovered(entry):
            return build_tooltip(self.context, entry)
        strings = self.context.strings
        is_locked = isinstance(entry, ShopItem) and not self.context.career.is_unlocked(entry)
        text = strings("codex.locked" if is_locked else "codex.unknown.text")
        lines = [TooltipLine(text, color=theme.MUTED)]
        return TooltipContent(strings("codex.unknown"), "", lines, "ui_lock", theme.FAINT)
