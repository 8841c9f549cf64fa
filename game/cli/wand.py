"""Explain a wand: its cast tree, costs, measured damage and cards that have no effect."""

import argparse
import math
from pathlib import Path
from typing import Any

lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text
lazy from rich.tree import Tree

from game.cli import options
lazy from game.content.localization import StringTable
lazy from game.content.model import ContentModel, load_model
lazy from game.content.wands import Wand
lazy from game.render.battle_view import precompile_render_kernels
lazy from game.render.integrators import SwitchableIntegrator
lazy from game.render.screenshot import create_origin_view, save_screenshot
lazy from game.sim.step import step
lazy from game.sim.wand_report import CROWD_POSITIONS, FIRE_INPUT, WandReport, create_firing_range
lazy from game.spells.formatting import format_number, format_quantity
lazy from game.spells.layout import slot_to_position
lazy from game.spells.outline import OutlineNode, build_outline
lazy from game.spells.share_codes import encode_share_code, localize_wand, read_wand
lazy from game.spells.tooltips import ContentDescriber

CROWD_SECONDS = 10
SCREENSHOT_TICKS = 200
_CARD_TYPE_STYLES = ("bold", "cyan", "magenta", "green")
"""Indexed by `CardType`."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("wand", nargs="+", metavar="FILE-OR-CODE", help="a wand file, or a share code")
    options.add_json_option(parser)
    options.add_language_option(parser)
    options.add_mod_options(parser)
    options.add_integrator_option(parser)
    options.add_screenshot_options(parser)


def run(args: argparse.Namespace) -> int:
    model = load_model(args.mods)
    strings = StringTable(args.lang, args.mods)
    wand = read_wand(model.catalogue, " ".join(args.wand))  # the shell may split a pasted share code
    integrator = SwitchableIntegrator(args.integrator)
    if args.screenshot:
        _save_wand_screenshot(model, wand, args)
    options.precompile_kernels()
    console = Console(highlight=False, markup=False, emoji=False)
    with Console(stderr=True).status(strings("report.measuring")):
        report = WandReport(model, wand, integrator=integrator).run_to_completion()
        crowd_report = WandReport(
            model, wand, dummy_positions=CROWD_POSITIONS, seconds=CROWD_SECONDS, integrator=integrator
        ).run_to_completion()
    share_code = encode_share_code(model.catalogue, wand)
    nodes = build_outline(ContentDescriber(model, strings), report.program)
    if args.json:
        options.print_json({"code": share_code, **_serialize_report(report, crowd_report, nodes, strings)})
        return 0

    core_name = strings.localize_text(report.program.layout.core.name)
    name, note = localize_wand(wand, Path(args.wand[0]), strings, args.mods)
    tree = Tree(Text(f"{name} · {core_name}" if name else core_name, "bold"))
    _add_tree_nodes(tree, nodes, report, strings)
    if note:
        console.print(note + "\n")
    console.print(tree, "", _build_metrics_table(report, crowd_report, strings), "", sep="\n")
    for slot, diagnostic in report.diagnostics.items():
        card_name = strings.localize_text(report.program.layout.cards[slot].card.name)
        slot_label = strings("report.slot", position=_format_position(report, slot), card=card_name)
        console.print(f"! {slot_label}: {strings(f'flaw.{diagnostic.value}')}", style="yellow")
    for warning in sorted({*report.limit_warnings, *crowd_report.limit_warnings}):
        console.print(f"! {strings(f'notice.{warning.key}')}", style="yellow")
    console.print(f"{strings('report.code')}: {share_code}", soft_wrap=True)
    return 0


def _save_wand_screenshot(model: ContentModel, wand: Wand, args: argparse.Namespace) -> None:
    options.precompile_kernels([precompile_render_kernels])
    battle = create_firing_range(model, wand, dummy_positions=CROWD_POSITIONS[30::5])
    view = create_origin_view(args.size, args.mods)
    for _ in range(SCREENSHOT_TICKS):
        step(battle, FIRE_INPUT)
        view.update(battle)
    save_screenshot(view, battle, args.screenshot, args.size, args.mods)


def _serialize_report(
    report: WandReport, crowd_report: WandReport, nodes: tuple[OutlineNode, ...], strings: StringTable
) -> dict[str, Any]:
    assert report.cast_averages and report.mana_balance
    return {
        "tree": [_serialize_node(report, node) for node in nodes],
        "ops": report.cast_averages.op_count,
        "mana": report.cast_averages.mana,
        "delay": report.cast_averages.delay,
        "shots": report.cast_averages.bullet_count,
        "dps": report.dps,
        "crowd_dps": crowd_report.dps,
        "mana_spent": report.mana_balance.spent_per_second,
        "mana_regained": report.mana_balance.regained_per_second,
        "worst_shots": report.worst_case.bullet_count,
        "peak_shots": max(report.peak_bullet_count, crowd_report.peak_bullet_count),
        "notices": sorted({warning.key for warning in (*report.limit_warnings, *crowd_report.limit_warnings)}),
        "warnings": [
            {
                "position": _serialize_position(report, slot),
                "reason": strings(f"flaw.{diagnostic.value}"),
                "flaw": diagnostic.value,
            }
            for slot, diagnostic in report.diagnostics.items()
        ],
    }


def _serialize_node(report: WandReport, node: OutlineNode) -> dict[str, Any]:
    card_fields = {}
    if slotted_card := node.slotted_card:
        card_fields = {"spell_id": slotted_card.card.id, "position": _serialize_position(report, slotted_card.slot)}
    children = [_serialize_node(report, child) for child in node.children]
    return {"label": node.label, "detail": node.detail, **card_fields, "children": children}


def _serialize_position(report: WandReport, slot: int) -> int | dict[str, int]:
    position = slot_to_position(report.program.layout.core, slot)
    return position if isinstance(position, int) else position.model_dump()


def _format_position(report: WandReport, slot: int) -> str:
    position = _serialize_position(report, slot)
    return str(position) if isinstance(position, int) else "{x},{y}".format(**position)


def _add_tree_nodes(tree: Tree, nodes: tuple[OutlineNode, ...], report: WandReport, strings: StringTable) -> None:
    for node in nodes:
        label = Text(node.label, "dim")
        if slotted_card := node.slotted_card:
            style = "yellow" if slotted_card.slot in report.diagnostics else _CARD_TYPE_STYLES[slotted_card.card.type]
            dps = report.dps_by_slot.get(slotted_card.slot)
            notes = [node.detail, strings("report.slot_dps", dps=format_number(dps)) if dps else ""]
            label = Text.assemble((f"{_format_position(report, slotted_card.slot)} ", "dim"), (node.label, style))
            label.append("".join(f"  {note}" for note in notes if note), "dim")
        _add_tree_nodes(tree.add(label), node.children, report, strings)


def _build_metrics_table(report: WandReport, crowd_report: WandReport, strings: StringTable) -> Table:
    assert report.cast_averages and report.mana_balance
    spent, regained, duration = map(format_number, report.mana_balance)
    balance_key = "report.sustained" if math.isinf(report.mana_balance.seconds_to_empty) else "report.drained"
    metrics = {
        "ops": f"{format_number(report.cast_averages.op_count)} / {report.op_limit}",
        "mana": f"{format_number(report.cast_averages.mana)} / {format_number(report.mana_capacity)}",
        "delay": format_quantity(strings, "s", report.cast_averages.delay),
        "balance": strings(balance_key, spent=spent, regained=regained, seconds=duration),
        "worst_shots": format_number(report.worst_case.bullet_count),
        "peak_shots": format_number(max(report.peak_bullet_count, crowd_report.peak_bullet_count)),
        "dps": format_number(report.dps),
        "crowd_dps": format_number(crowd_report.dps),
    }
    table = Table(show_header=False, box=None, padding=(0, 2, 0, 0))
    table.add_column(style="dim")
    for key, value in metrics.items():
        table.add_row(strings(f"report.{key}"), value)
    return table
