"""The selection screens that precede the shop: an upgrade for each level gained, and a reward card after a boss."""

from typing import NamedTuple

from game.content.enums import Rarity
from game.run import commands
from game.run.progress import OwnedCard, RunPhase, UpgradeChoice
from game.spells.tooltips import ContentDescriber, Tooltip
from game.ui.definition_tooltips import build_tooltip, convert_description
from game.ui.editor.candidates import EditRecommendation
from game.ui.editor.editor_model import RunEditorModel, collect_bonuses
from game.ui.editor.evaluator import EvaluationPriority
from game.ui.editor.metrics_panel import format_dps_delta
from game.ui.editor.wand_editor import WandEditor
from game.ui.shop.item_panel import draw_assessment, draw_description_lines, draw_item_panel, draw_panel_icon
from game.ui.shop.offers import assess_card
from game.ui.shop.player_panel import build_attribute_lines, draw_player_panel
from game.ui.widgets import theme
from game.ui.widgets.animation import ease_out_cubic
from game.ui.widgets.core import Ui, WidgetResponse
from game.ui.widgets.geometry import Rect
from game.ui.widgets.input_state import Action
from game.ui.widgets.primitives import dim_background, draw_divider, draw_glow, draw_input_hints
from game.ui.widgets.tooltip import TooltipContent, show_tooltip
from gpu.canvas import ALIGN_CENTER
from gpu.color import WHITE, Color, lerp_color, scale_alpha

_INPUT_DELAY_SECONDS = 0.25
"""New options ignore input for this long, so that a double click selects only one."""
_STAGGER_SECONDS = 0.05


class _ChoiceOption(NamedTuple):
    tooltip_content: TooltipContent
    rarity: Rarity
    assessment: tuple[str, Color]


def draw_choices(ui: Ui, editor: WandEditor, editor_model: RunEditorModel, elapsed_seconds: float) -> bool:
    """Draw the pending options, which appeared `elapsed_seconds` ago. Return whether one was selected."""
    context = editor.context
    strings = context.strings
    run = editor_model.run
    progress = run.progress
    is_level_up = run.phase is RunPhase.LEVEL_UP
    color = theme.FOCUS if is_level_up else theme.GOLD
    dim_background(ui, 0.82)
    area = ui.area.align_child(1220, 640)
    draw_input_hints(ui, area.cut_bottom(30, 16), {Action.CONFIRM: strings("menu.select")}, ALIGN_CENTER)
    header = area.cut_top(116, 24)
    draw_glow(ui, *header.center, 300, scale_alpha(color, 0.22))
    title = strings("choice.level", level=progress.level + 1) if is_level_up else strings("choice.gift")
    gradient = lerp_color(color, WHITE, 0.3)
    ui.draw_label(header.cut_top(64), title, theme.FONT_TITLE, WHITE, align=ALIGN_CENTER, bold=True, gradient=gradient)
    draw_divider(ui, header.cut_top(14).align_child(520, 14), color)
    pending_level_count = run.level - progress.level - 1
    if pending_level_count > 0:
        prompt = strings("choice.more", count=pending_level_count)
    else:
        prompt = strings("choice.gain" if is_level_up else "choice.card")
    ui.draw_label(header, prompt, color=theme.MUTED, align=ALIGN_CENTER)
    row = area.align_child(area.w, 380 if is_level_up else area.h, y=0.2)
    attributes = editor.get_cached("attributes", lambda: build_attribute_lines(context, run))
    sidebar = row.cut_right(280, 24)
    if progress.choices:
        options = [_create_upgrade_option(editor, editor_model, choice) for choice in progress.choices]
    else:
        options = [_create_gift_option(editor, editor_model, gift) for gift in progress.gifts]
    selected_index = overflow_tooltip = None
    for index, (option, cell) in enumerate(zip(options, row.split_columns(len(options), 14))):
        reveal_progress = ease_out_cubic((elapsed_seconds - index * _STAGGER_SECONDS) / _INPUT_DELAY_SECONDS)
        with ui.canvas.push_group(y=30 * (1 - reveal_progress), opacity=reveal_progress):
            response = ui.register_widget(("choice", index), cell, default=index == 0, sound=None)
            all_lines_fit = _draw_option(ui, cell, response, option, is_level_up)
        selected_index = index if response and elapsed_seconds > _INPUT_DELAY_SECONDS else selected_index
        overflow_tooltip = option.tooltip_content if response.is_focused and not all_lines_fit else overflow_tooltip
    if overflow_tooltip:
        # The tooltip replaces the player panel.
        show_tooltip(ui, sidebar.offset_by(sidebar.w + 40, 0), overflow_tooltip._replace(is_dense=True))
    else:
        draw_player_panel(ui, context, run, sidebar, attributes)
    if selected_index is None:
        return False
    return editor.report_result(ui, editor_model.send_command(commands.ChooseCommand(selected_index)), "ui_unlock")


def _draw_option(ui: Ui, rect: Rect, response: WidgetResponse, option: _ChoiceOption, is_compact: bool) -> bool:
    """Draw one option and return whether all of its lines fit."""
    tooltip_content = option.tooltip_content
    color = theme.RARITY_COLORS[option.rarity]
    content_rect = draw_item_panel(ui, rect, response, color).inset_by(6, 8)
    icon_rect = content_rect.cut_top(124 if is_compact else 84, 8).inset_by(0, 8 if is_compact else 2)
    draw_panel_icon(ui, icon_rect, tooltip_content)
    ui.draw_label(content_rect.cut_top(34), tooltip_content.title, 24, align=ALIGN_CENTER, bold=True)
    subtitle_rect = content_rect.cut_top(22, 14)
    ui.draw_label(subtitle_rect, tooltip_content.subtitle, theme.FONT_SMALL, tooltip_content.color, align=ALIGN_CENTER)
    draw_assessment(ui, content_rect, *option.assessment, color)
    for line in tooltip_content.lines if is_compact else ():
        ui.draw_label(content_rect.cut_top(30), line.value, 24, line.color, align=ALIGN_CENTER, bold=True)
        ui.draw_label(content_rect.cut_top(20, 2), line.text, theme.FONT_SMALL, theme.MUTED, align=ALIGN_CENTER)
    return is_compact or draw_description_lines(ui, content_rect, tooltip_content, theme.FONT_SMALL, ALIGN_CENTER)


def _create_upgrade_option(editor: WandEditor, editor_model: RunEditorModel, choice: UpgradeChoice) -> _ChoiceOption:
    context = editor.context
    strings = editor.context.strings
    progress = editor_model.run.progress
    upgrade = editor.catalogue.gains[choice.id]

    def build_option_data() -> tuple[TooltipContent, EditRecommendation]:
        describer = ContentDescriber(context.model, strings)
        lines = tuple(describer.describe_attribute_modifiers(upgrade.attributes, choice.stack_count))
        description = Tooltip(strings.localize_text(upgrade.name), strings(f"rarity.{choice.rarity.key}"), "", lines)
        tooltip_content = convert_description(description, upgrade)._replace(color=theme.RARITY_COLORS[choice.rarity])
        upgrades = progress.upgrades | {choice.id: progress.upgrades.get(choice.id, 0) + choice.stack_count}
        bonuses = collect_bonuses(editor_model.model, progress.model_copy(update={"upgrades": upgrades}))
        candidate = editor.create_candidate(editor_model.wands, bonuses=bonuses)
        return tooltip_content, EditRecommendation(editor.evaluations, [candidate])

    tooltip_content, recommendation = editor.get_cached(choice, build_option_data)
    recommendation.update(editor.evaluator, EvaluationPriority.VISIBLE)
    text, color = format_dps_delta(strings, recommendation.dps_delta)
    return _ChoiceOption(tooltip_content, choice.rarity, ("" if color in (theme.MUTED, theme.FAINT) else text, color))


def _create_gift_option(editor: WandEditor, editor_model: RunEditorModel, gift: OwnedCard) -> _ChoiceOption:
    card = editor.catalogue.cards[gift.id]
    tooltip_content = editor.get_cached(gift, lambda: build_tooltip(editor.context, card, gift.tier))
    return _ChoiceOption(tooltip_content, card.rarity, assess_card(editor, editor_model, gift))
