"""The shop tutorial: one hint at a time, each shown until the player has performed its action."""

from game.content.cards import Card
from game.run.commands import BAG_INDEX, CardLocation
from game.ui.editor.editor_model import RunEditorModel
from game.ui.editor.inventory_panels import find_mergeable_locations
from game.ui.editor.item_icons import compute_pulse, draw_pulsing_highlight
from game.ui.editor.wand_editor import WandEditor
from game.ui.widgets import theme
from game.ui.widgets.core import Ui
from game.ui.widgets.focus import WidgetKey
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_diamond
from gpu.color import scale_alpha

EDITOR_TAB_KEY = ("page", 1)


class ShopTutorial:
    def __init__(self, editor: WandEditor, editor_model: RunEditorModel) -> None:
        self._editor = editor
        self._editor_model = editor_model
        self._initial_cards = editor_model.run.inventory.count_cards()

    def draw(self, ui: Ui, rect: Rect, is_editing: bool) -> bool:
        """Draw the next pending hint, and return whether there was one."""
        editor = self._editor
        editor.get_cached(("hint progress", is_editing), lambda: self._update_completed_hints(is_editing))
        if editor.held_item:
            bracket_keys = [("bracket", bracket.opener.slot) for bracket in editor.displayed_evaluation.brackets]
            if editor.held_item.key in bracket_keys:
                self._complete_hint("bracket")
        cache_key = "hint", is_editing, editor.wand_index, len(self._completed_hints)
        hint = editor.get_cached(cache_key, lambda: self._find_next_hint(is_editing))
        if hint is None:
            return False
        name, key = hint
        if editor.held_item and name == "slot":
            name = "drop"
            key = None
        ui.canvas.draw_rect(
            *rect.xywh,
            scale_alpha(theme.POSITIVE, 0.3),
            gradient=scale_alpha(theme.POSITIVE, 0.03),
            horizontal=True,
            radius=8,
        )
        marker_position = rect.cut_left(30).center
        ui.draw_uncached(lambda ui: draw_diamond(ui, *marker_position, 5 + compute_pulse(ui), theme.POSITIVE))
        ui.draw_label(rect.inset_by(0, 2), editor.context.strings(f"workshop.lesson.{name}"), 16, bold=True)
        if target := ui.focus.targets.get(key):
            draw_pulsing_highlight(ui, target.rect, theme.CORNER_RADIUS)
        return True

    @property
    def _completed_hints(self) -> list[str]:
        return self._editor.context.career.profile.hints

    def _complete_hint(self, name: str) -> None:
        self._editor.context.career.mark_hint_shown(f"workshop.{name}")

    def _update_completed_hints(self, is_editing: bool) -> None:
        owned_cards = self._editor_model.run.inventory.count_cards()
        has_new_upgrade = any(card.tier > 1 for card in owned_cards - self._initial_cards)
        is_completed = {
            "buy": owned_cards.total() > self._initial_cards.total(),
            "slot": bool(self._editor_model.undo_stack),
            "editor": is_editing,
            "merge": owned_cards.total() < self._initial_cards.total() and has_new_upgrade,
        }
        for name in filter(is_completed.get, is_completed):
            self._complete_hint(name)

    def _find_next_hint(self, is_editing: bool) -> tuple[str, WidgetKey] | None:
        """Return the name and target widget of the first hint that applies and is not completed."""
        editor = self._editor
        run = self._editor_model.run
        bag_locations = (CardLocation(BAG_INDEX, slot) for slot, card in enumerate(run.progress.bag) if card)
        affordable_keys = (
            ("buy", index)
            for index, offer in enumerate(run.progress.offers)
            if offer and isinstance(run.shop.get_definition(offer), Card) and run.shop.compute_price(offer) <= run.gold
        )
        bracket_keys = (
            ("bracket", bracket.opener.slot)
            for bracket in editor.evaluations[editor.wand_index].brackets
            if bracket.is_resizable
        )
        targets: dict[str, WidgetKey] = {
            "slot": next(bag_locations, None),
            "buy": None if is_editing else next(affordable_keys, None),
            "editor": EDITOR_TAB_KEY if "workshop.slot" in self._completed_hints else None,
            "merge": "merge" if find_mergeable_locations(self._editor_model) else None,
            "bracket": next(bracket_keys, None) if is_editing else None,
        }
        pending_hints = (
            (name, key)
            for name, key in targets.items()
            if key is not None and f"workshop.{name}" not in self._completed_hints
        )
        return next(pending_hints, None)
