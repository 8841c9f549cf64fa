"""Watch a replay, verify it, or export part of it as a GIF."""

import argparse
from pathlib import Path
from typing import Any

from game.cli import options
from game.cli.exit_codes import EXIT_CHECK_FAILED
from game.cli.play import launch_game
from game.core.errors import InputError, ValidationIssue
lazy from game.content.localization import StringTable
lazy from game.content.model import load_model
lazy from game.core.deterministic_math import to_ticks
lazy from game.render import battle_view, export
lazy from game.render.integrators import SwitchableIntegrator
lazy from game.run.playback import ReplayPlayback, find_incompatibility
lazy from game.run.replay import Replay
lazy from game.save.slots import REPLAY_FORMAT
lazy from game.ui.formatting import format_duration
lazy from game.ui.screens.replay_viewer import open_replay

WINDOW_SIZE, GIF_SIZE = (1280, 720), (640, 360)
MAX_GIF_PIXELS = 2**30
"""The limit on the pixels of all frames together, which stay in memory until the GIF is written."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_argument = parser.add_argument
    int_parser = options.create_int_parser
    add_argument("file", type=Path, metavar="FILE", help="a file from the replays directory or from sim --record")
    add_argument("--verify", action="store_true", help="play without a window and compare every checksum")
    add_argument("--export", type=Path, metavar="FILE.gif", help="write a GIF; by default, of the end of the run")
    add_argument("--start", type=int_parser(0, 86_400), metavar="S", help="the GIF's start, in seconds of the run")
    add_argument("--seconds", type=int_parser(1, 600), default=8, metavar="S", help="the GIF's duration (default: 8)")
    add_argument(
        "--colors",
        type=int_parser(16, 256),
        default=128,
        metavar="N",
        help="the GIF's palette size; fewer colors make a smaller file (default: 128)",
    )
    options.add_json_option(parser)
    options.add_integrator_option(parser, default=None)
    options.add_mod_options(parser)
    options.add_language_option(parser, default=None)
    options.add_screenshot_options(parser, default_size=None)


def run(args: argparse.Namespace) -> int:
    replay = REPLAY_FORMAT.read(args.file)
    model = load_model(args.mods)
    report = _summarize_replay(replay)
    needs_playback = args.verify or args.export or args.screenshot
    if incompatibility := find_incompatibility(replay, model):
        reason = StringTable(args.lang or "en")(incompatibility.locale_key)
        _print_report(report | {"ok": False, "obstacle": incompatibility.value, "reason": reason}, args.json)
        if args.verify:
            return EXIT_CHECK_FAILED
        if args.json and not needs_playback:
            return 0
        raise InputError(ValidationIssue(str(args.file), incompatibility.value.removeprefix("other_"), reason))
    if needs_playback:
        playback = _play_headless(args, replay)
        report |= {
            "ok": playback.desync_tick is None,
            "ticks": playback.tick,
            "checksum": playback.run.compute_checksum(),
        }
        report |= {} if report["ok"] else {"first_bad_tick": playback.desync_tick}
    elif not args.json:
        args.size = args.size or WINDOW_SIZE
        return launch_game(args, lambda context: open_replay(context, replay))
    _print_report(report, args.json)
    return 0 if report.get("ok", True) else EXIT_CHECK_FAILED


def _play_headless(args: argparse.Namespace, replay: Replay) -> ReplayPlayback:
    export_ticks = _resolve_export_ticks(args, replay) if args.export else None
    integrator = SwitchableIntegrator(args.integrator or "auto")
    options.precompile_kernels([battle_view.precompile_render_kernels] if args.export or args.screenshot else [])
    playback = ReplayPlayback(load_model(args.mods), replay, integrator)
    should_play_to_end = args.verify or args.screenshot
    tick_count = export_ticks.stop if export_ticks and not should_play_to_end else replay.ticks
    with options.show_progress_bar("Playing", tick_count) as report_progress:
        if export_ticks:
            gif_size = args.size or GIF_SIZE
            export.export_gif(playback, export_ticks, args.export, gif_size, args.colors, args.mods, report_progress)
        while should_play_to_end and playback.step():
            report_progress(playback.tick)
    if args.screenshot:
        export.save_run_screenshot(playback.run, args.screenshot, args.size or WINDOW_SIZE, args.mods)
    return playback


def _resolve_export_ticks(args: argparse.Namespace, replay: Replay) -> range:
    duration_ticks = to_ticks(args.seconds)
    width, height = args.size or GIF_SIZE
    start_tick = max(replay.ticks - duration_ticks, 0) if args.start is None else to_ticks(args.start)
    ticks = range(start_tick, min(start_tick + duration_ticks, replay.ticks))
    if not ticks:
        reason = f"the replay ends after {replay.ticks / 60:.1f} seconds"
        raise InputError(ValidationIssue(str(args.file), "--start", reason))
    if len(ticks) // export.TICKS_PER_GIF_FRAME * width * height > MAX_GIF_PIXELS:
        reason = "the GIF would be too large; reduce --seconds or --size"
        raise InputError(ValidationIssue("", "--seconds", reason))
    if args.export.suffix.lower() != ".gif" or not args.export.parent.is_dir():
        raise InputError(ValidationIssue(str(args.export), "--export", "must be a .gif file in an existing directory"))
    return ticks


def _summarize_replay(replay: Replay) -> dict[str, Any]:
    setup = replay.setup.model_dump(mode="json", include={"seed", "character", "danger", "daily", "mods"})
    return setup | replay.model_dump(include={"outcome", "wave", "ticks", "checksum"})


def _print_report(report: dict[str, Any], as_json: bool) -> None:
    if as_json:
        options.print_json(report)
        return

    mods = f", with the mods {', '.join(report['mods'])}" if report["mods"] else ""
    print(f"Seed {report['seed']}, {report['character']}, danger {report['danger']}{mods}")
    print(f"{report['outcome'].capitalize()} in wave {report['wave']}")
    duration = format_duration(report["ticks"])
    if "reason" in report:
        print(f"It lasts {duration}, and cannot be played. {report['reason']}")
    elif report["ok"]:
        print(f"Played {duration}, {report['ticks']:,} ticks: all match, up to {report['checksum']}")
    else:
        print(f"It differs from its recording at tick {report['first_bad_tick']:,} ({duration})")
