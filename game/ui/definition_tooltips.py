"""Builds tooltips for content definitions."""

from game.content.cards import Card
from game.content.common import Definition
from game.content.cores import Core
from game.content.enums import Rank
from game.content.passives import Character, Passive
from game.content.statuses import Reaction, StatusRule
from game.content.units import UnitKind
from game.spells.formatting import format_number
from game.spells.tooltips import ContentDescriber, DescriptionTone, Tooltip
from game.ui.context import UiContext
from game.ui.widgets import theme
from game.ui.widgets.tooltip import TooltipContent, TooltipLine
from gpu.color import Color

_TONE_COLORS = {
    DescriptionTone.NEUTRAL: theme.TEXT,
    DescriptionTone.POSITIVE: theme.POSITIVE,
    DescriptionTone.NEGATIVE: theme.NEGATIVE,
}
_INDENT = "    "


def get_sprite_zoom(definition: Definition) -> float:
    """Return the zoom at which the sprite fits a tile. Unit sprites extend beyond their radius; icons do not."""
    return 0.72 if isinstance(definition, UnitKind | Character) else 1


def get_definition_color(definition: Definition) -> Color:
    """Return the type colour of a card, the rarity colour of another item or a boss, or else the accent colour."""
    match definition:
        case Card():
            return theme.CARD_TYPE_COLORS[definition.type]
        case Core() | Passive() if not isinstance(definition, Character):
            return theme.RARITY_COLORS[definition.rarity]
        case UnitKind(rank=Rank.BOSS):
            return theme.RARITY_COLORS[-1]
    return theme.ACCENT


def convert_description(description: Tooltip, definition: Definition) -> TooltipContent:
    lines = [TooltipLine(description.description, color=theme.MUTED)] if description.description else []
    lines += [
        TooltipLine(_INDENT * line.indent + line.label, line.value, _TONE_COLORS[line.tone])
        for line in description.lines
    ]
    return TooltipContent(
        description.title, description.subtitle, lines, definition.sprite_id, get_definition_color(definition)
    )


def build_tooltip(context: UiContext, definition: Definition, tier: int = 1) -> TooltipContent:
    strings = context.strings
    describer = ContentDescriber(context.model, strings)
    match definition:
        case Card():
            return convert_description(describer.describe_card(definition, tier), definition)
        case Core():
            return convert_description(describer.describe_core(definition), definition)
        case Character():  # the subtitle is the rarity, which does not apply to characters
            return convert_description(describer.describe_passive(definition), definition)._replace(subtitle="")
        case Passive():
            return convert_description(describer.describe_passive(definition), definition)
        case StatusRule():
            return convert_description(describer.describe_status(definition), definition)
        case Reaction():
            return convert_description(describer.describe_reaction(definition), definition)
    description = Tooltip(strings.localize_text(definition.name), "", strings.localize_text(definition.text), ())
    content = convert_description(description, definition)
    return _add_unit_stats(context, content, definition) if isinstance(definition, UnitKind) else content


def _add_unit_stats(context: UiContext, content: TooltipContent, kind: UnitKind) -> TooltipContent:
    strings = context.strings
    stats = {"health": kind.health, "attack": kind.attack, "armor": kind.armor, "speed": kind.movement.speed}
    lines = [TooltipLine(strings(f"codex.{name}"), format_number(value)) for name, value in stats.items() if value]
    for element, resistance in kind.resistances.items():
        name = strings("codex.resists", element=strings(f"element.{element.key}"))
        lines.append(TooltipLine(name, f"{resistance:+.0%}", theme.NEGATIVE if resistance > 0 else theme.POSITIVE))
    return content._replace(subtitle=strings(f"codex.rank.{kind.rank.key}"), lines=[*content.lines, *lines])
