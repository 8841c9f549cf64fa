"""The shop's offers, each with its predicted effect on the player's DPS."""

from functools import partial

from game.content.cards import Card
from game.content.common import ShopItem
from game.content.cores import Core
from game.content.passives import Relic
from game.content.wands import MAX_WANDS
from game.run import commands
from game.run.inventory import MERGE_COPY_COUNT
from game.run.progress import OwnedCard, ShopOffer
from game.ui.definition_tooltips import build_tooltip
from game.ui.editor.candidates import EditRecommendation, Wands, replace_core
from game.ui.editor.editor_model import RunEditorModel, collect_bonuses, create_slot
from game.ui.editor.evaluator import EvaluationPriority
from game.ui.editor.item_icons import draw_core_thumbnail, draw_highlight
from game.ui.editor.metrics_panel import format_dps_delta
from game.ui.editor.wand_editor import WandEditor
from game.ui.shop.item_panel import draw_assessment, draw_description_lines, draw_item_panel, draw_panel_icon
from game.ui.widgets import theme
from game.ui.widgets.animation import clamp_value
from game.ui.widgets.controls import draw_button
from game.ui.widgets.core import Ui
from game.ui.widgets.draw_cache import draw_cached
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import InputDevice
from game.ui.widgets.primitives import draw_recess
from game.ui.widgets.tooltip import TooltipContent
from gpu.canvas import ALIGN_CENTER
from gpu.color import Color

_BUTTON_HEIGHT = 34


def draw_offers(ui: Ui, editor: WandEditor, editor_model: RunEditorModel, area: Rect) -> TooltipContent | None:
    """Draw the offers. Return the tooltip of the highlighted offer if its text did not fit."""
    progress = editor_model.run.progress
    overflow_tooltip = None
    for index, cell in enumerate(area.split_columns(len(progress.offers), theme.GAP)):
        offer = progress.offers[index]
        if offer is None:
            # A sold offer stays focusable. Otherwise the focus would jump, and a second press would hit a button.
            response = ui.register_widget(("offer", index), cell, sound=None)
            draw_recess(ui, cell)
            draw_highlight(ui, cell, theme.FAINT, clamp_value(response.focus_amount), 12)
            sold_label = editor.context.strings("shop.sold")
            ui.draw_label(cell.inset_by(8), sold_label, theme.FONT_SMALL, theme.FAINT, align=ALIGN_CENTER)
            continue
        animation_key = "reveal", index, offer.id, 0 if offer.locked else progress.rerolls
        reveal_progress = ui.animate_spring(animation_key, 1, float(offer.locked))
        with ui.canvas.push_group(y=-16 * (1 - reveal_progress), opacity=clamp_value(reveal_progress)):
            draw_offer = partial(_draw_offer, ui, editor, editor_model, cell, index, offer)
            dependencies = editor.version, editor.evaluator.revision, cell.xywh
            overflow_tooltip = draw_cached(ui, ("offer", index), dependencies, draw_offer) or overflow_tooltip
    return overflow_tooltip


def recommend_card_slot(editor: WandEditor, card: OwnedCard) -> EditRecommendation:
    return editor.recommend_slot(create_slot(card), range(len(editor.editor_model.wands)))


def assess_card(editor: WandEditor, editor_model: RunEditorModel, card: OwnedCard) -> tuple[str, Color]:
    """Return the text and color that summarize the effect of `card` in its best slot."""
    strings = editor.context.strings
    recommendation = recommend_card_slot(editor, card).update(editor.evaluator, EvaluationPriority.VISIBLE)
    best = recommendation.best
    dps_delta = recommendation.dps_delta
    adds_no_dps = dps_delta is not None and dps_delta.amount <= 0
    if best is None or (adds_no_dps and _count_cards(best.wands) == _count_cards(editor_model.wands)):
        return strings("shop.no_slot"), theme.MUTED
    if adds_no_dps and editor.catalogue.cards[card.id].logic:
        return strings("shop.depends"), theme.MUTED  # its condition may never hold against dummies
    return format_dps_delta(strings, dps_delta)


def _count_cards(wands: Wands) -> int:
    return sum(len(wand.slots) for wand in wands)


def _draw_offer(
    ui: Ui, editor: WandEditor, editor_model: RunEditorModel, rect: Rect, index: int, offer: ShopOffer
) -> TooltipContent | None:
    strings = editor.context.strings
    shop = editor_model.run.shop
    key = ("offer", index)
    item, price = editor.get_cached(
        ("offer item", index), lambda: (shop.get_definition(offer), shop.compute_price(offer))
    )
    tooltip_content = editor.get_cached(
        ("offer tooltip", index), lambda: build_tooltip(editor.context, item, offer.tier)
    )
    is_affordable = price <= editor_model.run.gold
    rarity_color = theme.RARITY_COLORS[item.rarity]
    buttons_rect = rect.cut_bottom(_BUTTON_HEIGHT, 5)
    response = ui.register_widget(key, rect, draggable=isinstance(item, Card), default=index == 0, sound=None)
    content_rect = draw_item_panel(ui, rect, response, rarity_color)
    draw_highlight(ui, rect, theme.GOLD, 0.8 * offer.locked, 12)
    header = content_rect.cut_top(44, 6)
    draw_panel_icon(ui, header.cut_left(44, 8), tooltip_content, offer.tier)
    ui.draw_label(header.cut_top(24), tooltip_content.title, theme.FONT_BODY, bold=True)
    ui.draw_label(header, tooltip_content.subtitle, theme.FONT_TINY, tooltip_content.color)
    draw_assessment(ui, content_rect, *_assess_offer(editor, editor_model, index, offer, item), rarity_color)
    if isinstance(item, Core):
        draw_core_thumbnail(ui, content_rect.cut_top(30, 4), item, dict.fromkeys(range(item.slots), rarity_color))
    dependencies = tooltip_content, content_rect.xywh
    all_lines_fit = draw_cached(
        ui, ("lines", index), dependencies, lambda: draw_description_lines(ui, content_rect, tooltip_content, 13)
    )
    lock_rect = buttons_rect.cut_right(_BUTTON_HEIGHT + 10, 5)
    lock_response = draw_button(ui, ("lock", index), lock_rect, "", sprite="ui_lock", primary=offer.locked, sound=None)
    if lock_response or response.is_secondary_activated:
        editor.report_result(ui, editor_model.send_command(commands.LockCommand(index)), "ui_lock")
    text = f"{price:,}" + (f"  {strings('shop.merges')}" if _enables_merge(editor, editor_model, offer) else "")
    # Touch input has no hover, so a tap on the panel only highlights the offer.
    is_activated = response and ui.input.device is not InputDevice.TOUCH
    buy_response = draw_button(
        ui, ("buy", index), buttons_rect, text, sprite="pickup_gold", enabled=is_affordable, sound=None
    )
    if buy_response or is_activated:
        _buy_offer(ui, editor, editor_model, index, offer, item)
    return tooltip_content if editor.highlighted_key == key and not all_lines_fit else None


def _assess_offer(
    editor: WandEditor, editor_model: RunEditorModel, index: int, offer: ShopOffer, item: ShopItem
) -> tuple[str, Color]:
    strings = editor.context.strings
    wands = editor_model.wands
    progress = editor_model.run.progress
    if isinstance(item, Card):
        return assess_card(editor, editor_model, offer)
    if isinstance(item, Core) and len(wands) < MAX_WANDS:
        return strings("shop.new_wand"), theme.FOCUS

    def create_recommendation() -> EditRecommendation:
        if isinstance(item, Core):
            candidates = [
                editor.create_candidate(replace_core(editor.catalogue, wands, wand_index, item))
                for wand_index in range(len(wands))
            ]
        else:
            progress_with_relic = progress.model_copy(update={"relics": [*progress.relics, item.id]})
            bonuses = collect_bonuses(editor_model.model, progress_with_relic)
            candidates = [editor.create_candidate(wands, bonuses=bonuses)]
        return EditRecommendation(editor.evaluations, candidates)

    recommendation = editor.get_cached(("assessment", index), create_recommendation)
    recommendation.update(editor.evaluator, EvaluationPriority.VISIBLE)
    text, color = format_dps_delta(strings, recommendation.dps_delta)
    # Most relics do not affect DPS, and a "no change" label would make them look useless.
    return ("", color) if isinstance(item, Relic) and color in (theme.MUTED, theme.FAINT) else (text, color)


def _enables_merge(editor: WandEditor, editor_model: RunEditorModel, offer: ShopOffer) -> bool:
    owned_cards = editor.get_cached("owned", editor_model.run.inventory.count_cards)
    return owned_cards[OwnedCard(id=offer.id, tier=offer.tier)] == MERGE_COPY_COUNT - 1


def _buy_offer(
    ui: Ui, editor: WandEditor, editor_model: RunEditorModel, index: int, offer: ShopOffer, item: ShopItem
) -> None:
    """Buy the offer. A card is then held over its recommended slot, so that one more press inserts it."""
    recommendation = None
    if isinstance(item, Card):
        recommendation = recommend_card_slot(editor, offer).update(editor.evaluator, EvaluationPriority.VISIBLE)
    free_location = editor_model.run.inventory.find_free_location()
    wand_count = len(editor_model.wands)
    if not editor.report_result(ui, editor_model.send_command(commands.BuyCommand(index)), "ui_buy"):
        return
    if len(editor_model.wands) > wand_count:
        editor.wand_index = wand_count
    elif recommendation and recommendation.best and recommendation.best.location:
        editor.suggest_drop(ui, free_location, recommendation.best.location)
