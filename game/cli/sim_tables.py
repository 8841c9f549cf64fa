"""The human-readable output of `spellforge sim`."""

from collections import Counter
from typing import Any

from rich.console import Console
from rich.table import Table

from game.content.catalogue import Catalogue
from game.content.common import Definition
from game.ui.formatting import format_duration

RunReport = dict[str, Any]
_OUTCOME_COLORS = {"won": "green", "died": "red", "stopped": "yellow"}
_TOP_CARD_COUNT = 5


def print_reports(catalogue: Catalogue, reports: list[RunReport], language: str) -> None:
    registries = (catalogue.cards, catalogue.cores, catalogue.relics, catalogue.characters, catalogue.enemies)
    definitions: list[Definition] = [definition for registry in registries for definition in registry.values()]
    display_names = {definition.id: definition.name.get_translation(language) for definition in definitions}
    console = Console(highlight=False, markup=False)
    console.print(_build_runs_table(reports, display_names))
    if len(reports) == 1:
        _print_build(console, reports[0], display_names)
    else:
        _print_totals(console, reports, display_names)


def _build_runs_table(reports: list[RunReport], display_names: dict[str, str]) -> Table:
    table = Table("Seed", "Character", "Outcome", box=None, pad_edge=False)
    for heading in ("Wave", "Time", "Shots", "Enemies"):
        table.add_column(heading, justify="right")
    table.add_column("Most damage")
    for report in reports:
        damage = sum(map(Counter, report["damage"]), Counter[str]())
        top_card_name = "".join(display_names.get(card_id, card_id) for card_id, _ in damage.most_common(1))
        identity_cells = str(report["seed"]), display_names[report["character"]], report["outcome"]
        peak_cells = f"{report['peak_bullets']:,}", f"{report['peak_enemies']:,}"
        style = _OUTCOME_COLORS[report["outcome"]]
        progress_cells = str(report["wave"]), format_duration(report["ticks"])
        table.add_row(*identity_cells, *progress_cells, *peak_cells, top_card_name, style=style)
    return table


def _print_build(console: Console, report: RunReport, display_names: dict[str, str]) -> None:
    console.print()
    for wand, damage in zip(report["wands"], report["damage"]):
        console.print(f"{display_names[wand['core']]}, {sum(damage.values()):,} damage", style="bold")
        console.print("  " + (" > ".join(display_names[card_id] for card_id in wand["cards"]) or "empty"))
    if report["relics"]:
        console.print("Relics: " + ", ".join(display_names[relic] for relic in report["relics"]))
    if report["killer"]:
        console.print(f"Killed by: {display_names.get(report['killer'].partition('+')[0], report['killer'])}")
    console.print(f"Level {report['level']}, {report['kills']:,} kills, checksum {report['checksum']}")


def _print_totals(console: Console, reports: list[RunReport], display_names: dict[str, str]) -> None:
    wins = [report for report in reports if report["outcome"] == "won"]
    waves = sorted(report["wave"] for report in reports)
    win_rate = len(wins) / len(reports)
    median_wave = waves[len(waves) // 2]
    console.print(f"\nWon {len(wins)} of {len(reports)} ({win_rate:.0%}); the median run ends in wave {median_wave}")
    if wands := [set(wand["cards"]) for report in wins for wand in report["wands"] if wand["cards"]]:
        top_cards = Counter(card_id for wand in wands for card_id in sorted(wand)).most_common(_TOP_CARD_COUNT)
        usage = ", ".join(f"{display_names[card_id]} {count / len(wands):.0%}" for card_id, count in top_cards)
        console.print(f"In winning wands: {usage}")
