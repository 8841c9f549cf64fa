"""Generates the Markdown card reference from tooltips."""

from collections.abc import Iterator

from game.content.cards import CardType
from game.content.common import Definition, ShopItem
from game.content.cores import Core
from game.spells.tooltips import ContentDescriber, DescriptionLine, DescriptionTone, Tooltip

ReferenceEntry = tuple[Definition, Tooltip]


def generate_card_reference(describer: ContentDescriber) -> str:
    catalogue = describer.model.catalogue
    strings = describer.strings
    cards = sorted(catalogue.cards.values(), key=_get_sort_key)
    cores = sorted(catalogue.cores.values(), key=_get_sort_key)
    sections: dict[str, list[ReferenceEntry]] = {
        **{
            card_type.key: [(card, describer.describe_card(card)) for card in cards if card.type is card_type]
            for card_type in CardType
        },
        "cores": [(core, describer.describe_core(core)) for core in cores],
        "statuses": [(status, describer.describe_status(status)) for status in catalogue.statuses.values()],
        "reactions": [(reaction, describer.describe_reaction(reaction)) for reaction in catalogue.reactions.values()],
    }
    lines = [f"# {strings('reference.title')}", "", strings("reference.note")]
    for key, entries in sections.items():
        lines += ["", f"## {strings(f'reference.{key}')} ({len(entries)})", "", *_format_table(describer, entries)]
    return "\n".join(lines) + "\n"


def _get_sort_key(item: ShopItem) -> tuple[int, str]:
    return item.rarity, item.id


def _format_table(describer: ContentDescriber, entries: list[ReferenceEntry]) -> Iterator[str]:
    strings = describer.strings
    yield _format_row(*(strings(f"reference.{column}") for column in ("name", "text", "numbers")))
    yield "|---|---|---|"
    for definition, tooltip in entries:
        name_lines = [f"**{tooltip.title}**", f"`{definition.id}`"]
        lines = list(tooltip.lines)
        if isinstance(definition, ShopItem) and definition.sold:
            shop_details = [
                strings(f"rarity.{definition.rarity.key}"),
                strings("reference.price", price=definition.price),
            ]
            if definition.unlock:
                shop_details.append(strings("reference.unlock", cost=definition.unlock))
            name_lines.append(", ".join(shop_details))
        if isinstance(definition, Core) and definition.wires:
            wires = " ".join(f"{source}→{sink}" for source, sink in definition.wires)
            lines.append(DescriptionLine(strings("reference.wires"), wires))
        yield _format_row("<br>".join(name_lines), tooltip.description, "<br>".join(map(_format_line, lines)))


def _format_line(line: DescriptionLine) -> str:
    return "&emsp;" * line.indent + (f"*{line}*" if line.tone is DescriptionTone.NEGATIVE else str(line))


def _format_row(*cells: str) -> str:
    return "| " + " | ".join(" ".join(cell.replace("|", "\\|").split()) for cell in cells) + " |"
