"""Simulate full runs played by a bot, without a window."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
lazy from concurrent.futures import ProcessPoolExecutor
lazy from multiprocessing import get_context

from game.cli import options
from game.core.errors import InputError, ValidationIssue
from game.core.files import write_bytes
lazy from game.bots import BOT_FACTORIES, precompile_bot_kernels
lazy from game.cli import sim_tables
lazy from game.content.localization import StringTable
lazy from game.content.model import load_model
lazy from game.render import battle_view
lazy from game.render.export import save_run_screenshot
lazy from game.render.integrators import SwitchableIntegrator
lazy from game.run.progress import DEFAULT_CHARACTER, MAX_SEED, RunSetup
lazy from game.run.run import Run, create_run, validate_character
lazy from game.save.career import Career, get_mod_names
lazy from game.save.slots import REPLAY_FORMAT
lazy from game.save.store import SaveStore
lazy from game.spells.share_codes import read_wand

RunReport = dict[str, Any]
EACH_CHARACTER = "each"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_argument = parser.add_argument
    int_parser = options.create_int_parser
    add_argument("--seed", type=int_parser(0, 2**63 - 1), metavar="N", help="the seed of the first run (default: 1)")
    add_argument(
        "--waves", type=int_parser(1, 999), default=20, metavar="W", help="stop after this wave; above 20 is Endless"
    )
    add_argument("--bot", type=str.lower, choices=("good", "careless"), default="good", help="the bot (default: good)")
    add_argument("--danger", type=int_parser(0, 5), default=0, metavar="D", help="the danger level, 0 to 5")
    add_argument(
        "--character", type=str.lower, metavar="ID", help=f"a character, or '{EACH_CHARACTER}' to cycle through all"
    )
    add_argument("--wand", metavar="FILE", help="start with this wand: a file or a share code")
    add_argument(
        "--runs", type=int_parser(1, 100_000), default=1, metavar="N", help="play N consecutive seeds in parallel"
    )
    add_argument(
        "--jobs",
        type=int_parser(1, 61),
        default=min(os.cpu_count() or 1, 61),
        metavar="N",
        help="use at most N processes",
    )
    add_argument(
        "--record",
        type=options.parse_output_path,
        metavar="FILE",
        help="write the replay; with --runs, the seed is appended to the name",
    )
    add_argument("--save", action="store_true", help="autosave as the game does, replacing the player's saved run")
    add_argument("--resume", action="store_true", help="resume the saved run")
    options.add_json_option(parser)
    options.add_integrator_option(parser)
    options.add_mod_options(parser)
    options.add_language_option(parser)
    options.add_screenshot_options(parser)


def run(args: argparse.Namespace) -> int:
    first_seed = 1 if args.seed is None else args.seed
    if args.runs > 1 and (args.save or args.resume or args.screenshot):
        reason = "--save, --resume and --screenshot support only one run at a time"
        raise InputError(ValidationIssue("", "--runs", reason))
    if first_seed + args.runs - 1 > MAX_SEED:
        raise InputError(ValidationIssue("", "--runs", f"would exceed the maximum seed, {MAX_SEED}"))
    model = load_model(args.mods)
    render_tasks = [battle_view.precompile_render_kernels] if args.screenshot else []
    options.precompile_kernels([precompile_bot_kernels, *render_tasks])
    reports = []
    with options.show_progress_bar("Playing", args.runs if args.runs > 1 else args.waves) as report_progress:
        for report in _play_runs(args, first_seed, report_progress):
            reports.append(report)
            if args.json:
                options.print_json(report)
    if not args.json:
        sim_tables.print_reports(model.catalogue, reports, args.lang)
    return 0


def _play_runs(
    args: argparse.Namespace, first_seed: int, report_progress: Callable[[int], None]
) -> Iterator[RunReport]:
    """Yield the reports in seed order. Progress counts the waves of a single run, or the runs of a batch."""
    if args.runs == 1:
        yield _play_run(args, first_seed, report_progress)
        return
    with _open_run(args, first_seed):  # report invalid options from this process, not from a worker
        pass
    initializer_args = (signal.SIGINT, signal.SIG_DFL)  # Ctrl-C terminates the workers without a traceback
    executor = ProcessPoolExecutor(min(args.jobs, args.runs), get_context("spawn"), signal.signal, initializer_args)
    try:
        reports = executor.map(partial(_play_run, args), range(first_seed, first_seed + args.runs))
        for completed_count, report in enumerate(reports, 1):
            report_progress(completed_count)
            yield report
    finally:
        executor.shutdown(cancel_futures=True)


def _play_run(
    args: argparse.Namespace, seed: int, report_progress: Callable[[int], None] = lambda _: None
) -> RunReport:
    with _open_run(args, seed) as game_run:
        bot = BOT_FACTORIES[args.bot](game_run)
        while not bot.is_done(args.waves):
            bot.play_wave()
            report_progress(game_run.wave)
    if args.record:
        _write_replay(game_run, args.record if args.runs == 1 else args.record.with_stem(f"{args.record.stem}-{seed}"))
    if args.screenshot:
        save_run_screenshot(game_run, args.screenshot, args.size, args.mods)
    return _build_report(game_run) | {"bot": args.bot}


@contextmanager
def _open_run(args: argparse.Namespace, seed: int) -> Iterator[Run]:
    """Yield a new or resumed run. A new run has every item unlocked, so it does not depend on the profile."""
    model = load_model(args.mods)
    integrator = SwitchableIntegrator(args.integrator)
    characters = sorted(model.catalogue.characters)
    if args.character == EACH_CHARACTER:
        character = characters[seed % len(characters)]
    else:
        character = args.character or DEFAULT_CHARACTER
    validate_character(model, character)
    wand = read_wand(model.catalogue, args.wand) if args.wand else None
    setup = RunSetup(seed=seed, character=character, danger=args.danger, wand=wand, mods=get_mod_names(args.mods))
    if not (args.save or args.resume):
        yield create_run(model, setup, integrator)
        return
    with SaveStore() as store:
        career = Career(store, model, args.mods)
        try:
            if args.resume:
                game_run = career.resume_run(integrator, autosave=args.save)
            else:
                game_run = career.start_run(setup, integrator)
            if game_run is None:
                raise InputError(ValidationIssue(str(store.directory), "--resume", "there is no saved run to resume"))
            if args.seed not in (None, game_run.progress.setup.seed):
                print(f"Resuming the saved run, whose seed is {game_run.progress.setup.seed}.", file=sys.stderr)
            yield game_run
            career.close_run(game_run)
        finally:
            strings = StringTable(args.lang, args.mods)
            for message in store.drain_messages():
                print(strings(message.locale_key, file=message.file, detail=message.detail), file=sys.stderr)


def _write_replay(game_run: Run, path: Path) -> None:
    write_bytes(path, REPLAY_FORMAT.encode(game_run.build_replay()))


def _build_report(game_run: Run) -> RunReport:
    progress, statistics = game_run.progress, game_run.progress.statistics
    return {
        "outcome": game_run.outcome,
        "wave": game_run.wave,
        "ticks": statistics.ticks,
        "checksum": game_run.compute_checksum(),
        "peak_bullets": statistics.peak_bullets,
        "peak_enemies": statistics.peak_enemies,
        "seed": progress.setup.seed,
        "character": progress.setup.character,
        "danger": progress.setup.danger,
        "level": game_run.level,
        "kills": statistics.kills,
        "best_dps": statistics.best_dps,
        "killer": statistics.killer or None,
        "wands": [{"core": wand.core_id, "cards": [slot.spell_id for slot in wand.slots]} for wand in progress.wands],
        "relics": progress.relics,
        "damage": [
            {card_id: round(amount) for card_id, amount in wand_damage.items()}
            for wand_damage in statistics.card_damage
        ],
    }
