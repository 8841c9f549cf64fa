"""Simulate a scene file, for bug reports, mod tests and screenshots."""

import argparse
from pathlib import Path
from typing import Any

lazy from rich.console import Console
lazy from rich.table import Table

from game.cli import options
lazy from game.content.model import load_model
lazy from game.render import screenshot
lazy from game.render.battle_view import precompile_render_kernels
lazy from game.render.integrators import SwitchableIntegrator
lazy from game.run.scene import SceneRunner
lazy from game.run.scene_schema import read_scene

MAX_ROWS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a JSON scene file")
    options.add_json_option(parser)
    options.add_integrator_option(parser)
    options.add_mod_options(parser)
    options.add_language_option(parser)
    options.add_screenshot_options(parser)


def run(args: argparse.Namespace) -> int:
    model = load_model(args.mods)
    scene = read_scene(model, args.file)
    integrator = SwitchableIntegrator(args.integrator)
    options.precompile_kernels([precompile_render_kernels] if args.screenshot else [])
    runner = SceneRunner(model, scene, integrator)
    if args.screenshot:
        view = screenshot.create_origin_view(args.size, args.mods)
        runner.run(view.update)
        screenshot.save_screenshot(view, runner.battle, args.screenshot, args.size, args.mods)
    else:
        runner.run()
    if args.json:
        options.print_json(runner.build_report())
    else:
        _print_report(runner.build_report(), scene.ticks)
    return 0


def _print_report(report: dict[str, Any], tick_count: int) -> None:
    console = Console(highlight=False, markup=False)
    console.print(f"After {tick_count:,} ticks on the {report['integrator']} integrator: checksum {report['checksum']}")
    player = report["player"]
    console.print(f"Player at {_format_cell(player['pos'])} with {_format_cell(player['hp'])} health")
    console.print(f"Shots fired: {report['shots']:,}")
    if report["notices"]:
        console.print("Notices: " + ", ".join(report["notices"]), style="yellow")
    for name in ("enemies", "bullets"):
        if rows := report[name]:
            title_suffix = f", of which the first {MAX_ROWS}" if len(rows) > MAX_ROWS else ""
            title = f"{name.capitalize()}: {len(rows):,}{title_suffix}"
            table = Table("#", *rows[0], title=title, title_justify="left")
            for index, row in enumerate(rows[:MAX_ROWS]):
                table.add_row(str(index), *map(_format_cell, row.values()))
            console.print(table)


def _format_cell(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{round(value, 2) + 0.0:g}"  # adding 0.0 turns -0.0 into 0.0
        case list():
            return ", ".join(map(_format_cell, value))
        case dict():
            return ", ".join(f"{name} x{stacks}" for name, stacks in value.items())
    return "" if value is None else str(value)
