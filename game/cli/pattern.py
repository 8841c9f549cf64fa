"""Preview BulletML patterns, or trace their bullets."""

import argparse
import contextlib
import sys
from pathlib import Path

from game.cli import options
from game.cli.exit_codes import EXIT_INVALID_INPUT
from game.core.errors import InputError
lazy from game.app.pattern_preview import PatternPreview
lazy from game.app.pattern_window import run_preview_window
lazy from game.bulletml.compiler import compile_patterns
lazy from game.bulletml.parser import read_pattern
lazy from game.bulletml.runner_state import HASHED_RAND
lazy from game.bulletml.trace import trace_pattern
lazy from game.render.battle_view import precompile_render_kernels

MAX_FRAMES = 216_000
DEFAULT_TRACE_FRAMES = 600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a BulletML file")
    parser.add_argument(
        "--rank", type=_parse_fraction, default=0.5, metavar="R", help="$rank, from 0 to 1 (default: 0.5)"
    )
    parser.add_argument("--rand", type=_parse_fraction, metavar="X", help="fix every $rand at X, from 0 to 1")
    parser.add_argument(
        "--frames", type=options.create_int_parser(0, MAX_FRAMES), metavar="N", help="the number of frames per pattern"
    )
    options.add_json_option(parser)
    options.add_language_option(parser)
    options.add_screenshot_options(parser)


def run(args: argparse.Namespace) -> int:
    rand = HASHED_RAND if args.rand is None else args.rand
    if args.json:
        frame_count = DEFAULT_TRACE_FRAMES if args.frames is None else args.frames
        successes = [_print_trace(file, args.rank, rand, frame_count) for file in args.files]
        if not all(successes):
            return EXIT_INVALID_INPUT
    if args.screenshot or not args.json:
        _run_preview(args, rand)
    return 0


def _run_preview(args: argparse.Namespace, rand: float) -> None:
    preview = PatternPreview(args.files, args.rank, rand)
    if args.screenshot:
        options.precompile_kernels([precompile_render_kernels])
        preview.save_screenshot(args.screenshot, args.size, args.frames)
    else:
        run_preview_window(preview, args.size, args.frames)


def _print_trace(file: str, rank: float, rand: float, frame_count: int) -> bool:
    try:
        bullets = trace_pattern(compile_patterns({file: read_pattern(Path(file))}), file, rank, rand, frame_count)
    except InputError as error:
        print(error, file=sys.stderr)
        options.print_json({"file": file, "error": str(error)})
        return False
    options.print_json({"file": file, "shots": [[int(frame), *rest] for frame, *rest in bullets.round(5).tolist()]})
    return True


def _parse_fraction(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= (value := float(text)) <= 1:
            return value
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")
