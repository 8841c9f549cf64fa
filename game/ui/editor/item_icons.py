"""Draws the icons, sockets and highlights of cards and cores."""

import math

from game.content.cards import Card, CardSetting, CardSettings
from game.content.cores import Core
from game.content.wands import WandSlot
from game.spells.diagnostics import MILD_DIAGNOSTICS
from game.spells.layout import SlottedCard
from game.spells.parser import Diagnostic
from game.spells.tooltips import ContentDescriber
from game.ui.context import UiContext
from game.ui.definition_tooltips import get_definition_color
from game.ui.editor.core_diagram import build_core_diagrams
from game.ui.widgets import theme
from game.ui.widgets.animation import clamp_value
from game.ui.widgets.core import Ui, WidgetResponse
from game.ui.widgets.geometry import Rect
from game.ui.widgets.primitives import draw_diamond, draw_glow
from gpu.canvas import ALIGN_CENTER
from gpu.color import BLACK, WHITE, Color, lerp_color, scale_alpha

_BADGE_PREFIXES = {CardSetting.COUNT: "×", CardSetting.LABEL: "#"}
_GRADIENT_TOP_COLORS = {
    color: lerp_color(theme.RAISED, color, 0.2)
    for color in (*theme.CARD_TYPE_COLORS, *theme.RARITY_COLORS, theme.FAINT)
}
_SOCKET_BORDER_COLOR = scale_alpha(theme.BORDER, 0.8)


def compute_pulse(ui: Ui) -> float:
    """Return a value that oscillates between 0 and 1, for elements that draw attention."""
    return 0.5 + 0.5 * math.sin(ui.time * 5)


def draw_socket(ui: Ui, rect: Rect, response: WidgetResponse | None = None) -> None:
    """Draw the background of a slot, highlighted by the focus amount of `response`."""
    highlight = clamp_value(response.focus_amount) if response else 0
    border_color = lerp_color(_SOCKET_BORDER_COLOR, theme.FOCUS, highlight) if highlight else _SOCKET_BORDER_COLOR
    ui.canvas.draw_rect(
        *rect.xywh,
        theme.BACKGROUND,
        gradient=theme.PANEL_DARK,
        radius=rect.w / 7,
        border=1 + highlight,
        border_color=border_color,
    )


def draw_highlight(ui: Ui, rect: Rect, color: Color, intensity: float, radius: float | None = None) -> None:
    """Draw a glowing outline around `rect`. `intensity` is clamped to [0, 1]."""
    if intensity > 0.02:
        alpha = clamp_value(intensity)
        ui.canvas.draw_rect(
            *rect.inset_by(-3).xywh,
            radius=3 + (radius or rect.w / 7),
            border=2,
            border_color=scale_alpha(color, alpha),
            glow=12,
            glow_color=scale_alpha(color, 0.5 * alpha),
        )


def draw_pulsing_highlight(ui: Ui, rect: Rect, radius: float | None = None) -> None:
    """Draw a pulsing outline that marks `rect` as the suggested target."""
    ui.draw_uncached(lambda ui: draw_highlight(ui, rect, theme.POSITIVE, 0.4 + 0.6 * compute_pulse(ui), radius))


def draw_item_icon(
    ui: Ui, rect: Rect, item: Card | Core, tier: int = 1, *, highlight: float = 0, diagnostic: Diagnostic | None = None
) -> None:
    """Draw a card or core with its tier pips and diagnostic badge. `highlight` is in [0, 1]."""
    is_disabled = diagnostic is not None and diagnostic not in MILD_DIAGNOSTICS
    color = theme.FAINT if is_disabled else get_definition_color(item)
    canvas = ui.canvas
    x, y = rect.center
    top_color = _GRADIENT_TOP_COLORS[color]
    canvas.draw_rect(
        *rect.xywh,
        lerp_color(top_color, color, 0.3 * highlight) if highlight else top_color,
        gradient=theme.PANEL_DARK,
        radius=rect.w / 7,
        border=1 + rect.w / 110,
        border_color=theme.WARNING if diagnostic else scale_alpha(color, 0.85),
        glow=6 + 10 * highlight,
        glow_color=scale_alpha(color, 0.12 + 0.4 * highlight),
    )
    # A sprite is rasterized once per size, so round the radius to limit the number of sizes.
    canvas.draw_sprite(item.sprite_id, x, y, 2 * round(rect.w * 0.175), opacity=0.35 if is_disabled else 1)
    for pip_index in range(tier if tier > 1 else 0):
        draw_diamond(ui, x + (pip_index - (tier - 1) / 2) * 10, rect.y + 1, 4, theme.GOLD)
    if diagnostic:
        canvas.draw_circle(rect.right - 3, rect.y + 3, 11, theme.BACKGROUND)
        canvas.draw_sprite("ui_warning", rect.right - 3, rect.y + 2, 9)


def draw_slotted_card(
    ui: Ui, context: UiContext, rect: Rect, slotted_card: SlottedCard, highlight: float, diagnostic: Diagnostic | None
) -> None:
    """Draw a card in a wand, with a badge for its settings if `rect` is large enough."""
    draw_item_icon(ui, rect, slotted_card.card, slotted_card.tier, highlight=highlight, diagnostic=diagnostic)
    if slotted_card.card.configurable and rect.w >= 44:
        text = _format_badge(context, slotted_card.card, slotted_card.settings)
        badge_rect = rect.align_child(ui.measure_text_width(text, theme.FONT_TINY, True) + 10, 16, y=1).offset_by(0, 4)
        border_color = scale_alpha(get_definition_color(slotted_card.card), 0.7)
        ui.canvas.draw_rect(*badge_rect.xywh, theme.BACKGROUND, radius=8, border=1, border_color=border_color)
        ui.draw_label(badge_rect.inset_by(2, 1), text, theme.FONT_TINY, align=ALIGN_CENTER, bold=True)


def draw_card_label(
    ui: Ui, context: UiContext, card_rect: Rect, max_width: float, definition: Card, color: Color
) -> None:
    """Draw the card's name above `card_rect`, unless it is too long for `max_width`."""
    name = context.strings.localize_text(definition.name)
    if ui.measure_text_width(name, theme.FONT_TINY / ui.font_scale) * 0.8 <= max_width:
        label_rect = Rect(card_rect.center[0] - max_width / 2, card_rect.y - 22, max_width, 15)
        ui.draw_label(label_rect, name, theme.FONT_TINY, color, align=ALIGN_CENTER, outline=theme.PANEL)


def draw_inventory_item(ui: Ui, context: UiContext, rect: Rect, item: WandSlot | Core, highlight: float = 0) -> None:
    if isinstance(item, Core):
        draw_item_icon(ui, rect, item, highlight=highlight)
    else:
        draw_item_icon(ui, rect, context.model.catalogue.cards[item.spell_id], item.tier, highlight=highlight)


def draw_dragged_item(ui: Ui, context: UiContext, rect: Rect, item: WandSlot | Core) -> None:
    draw_glow(ui, rect.center[0], rect.center[1] + 14, rect.w, scale_alpha(BLACK, 0.9))
    draw_inventory_item(ui, context, rect, item, 1)
    draw_highlight(ui, rect, WHITE, 0.7)


def draw_core_thumbnail(ui: Ui, rect: Rect, core: Core, colors: dict[int, Color], align: float = 0.5) -> None:
    """Draw a miniature diagram of `core`. `colors` maps a slot to its fill color."""
    diagram = max(
        build_core_diagrams(core), key=lambda diagram: min(rect.w / diagram.column_count, rect.h / diagram.row_count)
    )
    pitch = min(rect.w / diagram.column_count, rect.h / diagram.row_count, 16)
    bounds = rect.align_child(pitch * diagram.column_count, pitch * diagram.row_count, align)
    for slot, (x, y) in enumerate(diagram.positions):
        color = colors.get(slot, theme.BORDER)
        left, top = bounds.x + (x + 0.12) * pitch, bounds.y + (y + 0.12) * pitch
        ui.canvas.draw_rect(left, top, pitch * 0.76, pitch * 0.76, color, radius=2)


def _format_badge(context: UiContext, card: Card, settings: CardSettings) -> str:
    """Format a card's settings for its badge. A loop's size is omitted, because its bracket shows it."""
    describer = ContentDescriber(context.model, context.strings)
    visible_settings = (setting for setting in card.configurable if setting is not CardSetting.SIZE)
    return " ".join(
        _BADGE_PREFIXES.get(setting, "") + describer.describe_setting(card, setting, settings).value[:5]
        for setting in visible_settings
    )
