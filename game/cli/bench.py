"""Benchmark the simulation on one workload, or on the default suite if none is named."""

import argparse
import os
import platform
from importlib.metadata import version
from typing import Any, NamedTuple

lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Table

from game.cli import options
lazy from game.benchmarks.runner import WORKLOAD_FACTORIES, measure_workload
lazy from game.content.model import load_model
lazy from game.jit.cache import get_cpu_name
lazy from game.render import screenshot
lazy from game.render.battle_view import precompile_render_kernels
lazy from game.render.integrators import SwitchableIntegrator
lazy from game.render.offscreen import open_offscreen_renderer
lazy from game.sim.battle import Battle
lazy from gpu.context import get_renderer_name

MAX_BULLETS, MAX_ENEMIES = 4_000_000, 30_000


class BenchmarkCase(NamedTuple):
    name: str
    bullet_count: int
    enemy_count: int


SWARM_CASE = BenchmarkCase("swarm", 20_000, 2_000)
RELOCK_CASE = BenchmarkCase("relock", 1_500, 30)
HORDE_CASE = BenchmarkCase("horde", 20_000, 2_000)
STRESS_CASES = (
    *(SWARM_CASE._replace(name=name) for name in ("pile", "siege", "focus", "giants", "boulders", "fast", "wipe")),
    SWARM_CASE._replace(name="explosive"),
    BenchmarkCase("crowd", 0, 5_000),
    BenchmarkCase("statuses", 0, 1_000),
    BenchmarkCase("barrage", 16_000, 0),
)
CASES_BY_NAME = {case.name: case for case in (SWARM_CASE, RELOCK_CASE, HORDE_CASE, *STRESS_CASES)}
DEFAULT_SUITE = (
    BenchmarkCase("swarm", 2_000, 1_000),
    SWARM_CASE,
    BenchmarkCase("swarm", 100_000, 5_000),
    RELOCK_CASE,
    HORDE_CASE,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", type=str.lower, choices=CASES_BY_NAME, help="the workload")
    parser.add_argument("--bullets", type=options.create_int_parser(0, MAX_BULLETS), metavar="B")
    parser.add_argument("--enemies", type=options.create_int_parser(0, MAX_ENEMIES), metavar="E")
    parser.add_argument("--render", action="store_true", help="also draw each tick, with the whole arena in view")
    options.add_json_option(parser)
    options.add_language_option(parser)
    options.add_integrator_option(parser)
    options.add_mod_options(parser)
    options.add_screenshot_options(parser)


def run(args: argparse.Namespace) -> int:
    selected_cases = [CASES_BY_NAME[args.name]] if args.name else DEFAULT_SUITE
    cases = dict.fromkeys(_override_sizes(case, args) for case in selected_cases)
    options.precompile_kernels([precompile_render_kernels] if args.render or args.screenshot else [])
    results = []
    progress_console = Console(stderr=True)
    for case_number, case in enumerate(cases, 1):
        # Print plain lines: a live progress bar's thread would distort the timings.
        if not args.json:
            progress_line = f"[{case_number}/{len(cases)}] {_format_title(case)}"
            progress_console.print(progress_line, style="dim", markup=False, highlight=False)
        results.append({"name": case.name} | _measure_case(case, args))
        if args.json:
            options.print_json(results[-1])
    if not args.json:
        _print_results(list(cases), results)
    return 0


def _override_sizes(case: BenchmarkCase, args: argparse.Namespace) -> BenchmarkCase:
    bullet_count = case.bullet_count if args.bullets is None else args.bullets
    enemy_count = case.enemy_count if args.enemies is None else args.enemies
    return BenchmarkCase(case.name, bullet_count, enemy_count)


def _measure_case(case: BenchmarkCase, args: argparse.Namespace) -> dict[str, Any]:
    create_workload = WORKLOAD_FACTORIES[case.name]
    model = load_model(args.mods)
    workload = create_workload(model, case.bullet_count, case.enemy_count, SwitchableIntegrator(args.integrator))
    view = screenshot.create_arena_view(workload.battle)
    if args.render:
        with open_offscreen_renderer(args.mods, "auto") as renderer:

            def draw_frame(battle: Battle) -> float:
                view.update(battle)
                return screenshot.render_frame(renderer, view, battle, args.size)

            result = measure_workload(workload, draw_frame) | {"renderer": get_renderer_name(renderer.ctx)}
    else:
        result = measure_workload(workload)
    if args.screenshot:
        view.update(workload.battle)
        screenshot.save_screenshot(view, workload.battle, args.screenshot, args.size, args.mods)
    return result


def _format_title(case: BenchmarkCase) -> str:
    return f"{case.name} {case.bullet_count:,} x {case.enemy_count:,}"


def _print_results(cases: list[BenchmarkCase], results: list[dict[str, Any]]) -> None:
    console = Console(highlight=False, markup=False)
    console.print(f"{platform.platform()}, {get_cpu_name()} with {os.cpu_count()} cores")
    console.print(f"Python {platform.python_version()}, numba {version('numba')}, numpy {version('numpy')}")
    if "renderer" in results[0]:
        console.print(f"Drawn by {results[0]['renderer']}")
    metric_names = [name for name in ("median", "p99", "worst", "submit", "frame") if f"{name}_ms" in results[0]]
    table = Table("workload", "on", box=box.MARKDOWN)
    for heading in (*(f"{name} ms" for name in metric_names), "hits"):
        table.add_column(heading, justify="right")
    for case, result in zip(cases, results):
        cells = [f"{result[f'{name}_ms']:.2f}" for name in metric_names]
        table.add_row(_format_title(case), result["integrator"], *cells, f"{result['hits_per_tick']:,.0f}")
    console.print(table)
    if len(results) == 1:
        stage_table = Table("stage", "median ms", box=box.MARKDOWN)
        for name, milliseconds in results[0]["stages"].items():
            stage_table.add_row(name, f"{milliseconds:.3f}")
        console.print(stage_table)
