"""Options, argument parsers and helpers shared by several commands."""

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

lazy from rich.console import Console
lazy from rich.progress import Progress

lazy from game.app.warmup import KernelWarmup, PrecompileTask
lazy from game.core.directories import get_cache_directory
lazy from game.mods.selection import select_mods

MIN_IMAGE_DIMENSION, MAX_IMAGE_DIMENSION = 16, 8192
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp")


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print only JSON, one object per line")


def add_integrator_option(parser: argparse.ArgumentParser, default: str | None = "auto") -> None:
    choices = ("auto", "cpu", "gpu")
    parser.add_argument("--integrator", type=str.lower, choices=choices, default=default, help="the bullet integrator")


def add_mod_options(parser: argparse.ArgumentParser, *, skip_invalid: bool = False) -> None:
    """Add the mod options. With `skip_invalid`, an invalid `--mod` is skipped with a warning instead of failing."""
    parser.add_argument(
        "--mod", type=parse_directory_path, action="append", default=[], dest="mods", metavar="DIR", help="load a mod"
    )
    parser.add_argument("--no-installed-mods", action="store_true", help="ignore the mods in the data directory")
    parser.set_defaults(skip_invalid=skip_invalid)


def resolve_mods(args: argparse.Namespace) -> None:
    """Set `args.mods` to all mods to load and `args.rejected_mods` to the invalid ones, which are reported."""
    if "mods" in args:
        selection = select_mods(args.mods, include_installed=not args.no_installed_mods, skip_invalid=args.skip_invalid)
        args.mods = selection.loaded
        args.rejected_mods = selection.rejected
        for mod, issues in selection.rejected.items():
            suffix = f" ({len(issues) - 1} more: see spellforge check)" if len(issues) > 1 else ""
            print(f"The mod {mod.resolve().name} is left out: {issues[0]}{suffix}", file=sys.stderr, flush=True)


def add_language_option(parser: argparse.ArgumentParser, default: str | None = "en") -> None:
    parser.add_argument(
        "--lang", type=str.lower, choices=("en", "zh"), default=default, help="the language of game text"
    )


def add_screenshot_options(parser: argparse.ArgumentParser, default_size: tuple[int, int] | None = (1280, 720)) -> None:
    parser.add_argument("--screenshot", type=parse_image_path, metavar="FILE.png", help="save the last frame")
    parser.add_argument(
        "--size", type=_parse_size, default=default_size, metavar="WxH", help="the image size in pixels"
    )


def create_int_parser(minimum: int, maximum: int) -> Callable[[str], int]:
    """Return an argparse `type` for integers in an inclusive range. It accepts `,` and `_` as digit separators."""

    def parse(text: str) -> int:
        is_integer = re.fullmatch(r"\s*[+-]?\d[\d,_]{0,30}\s*", text)
        if not is_integer or not minimum <= (value := int(re.sub("[,_]", "", text))) <= maximum:
            raise argparse.ArgumentTypeError(f"{text!r} is not an integer from {minimum:,} to {maximum:,}")
        return value

    return parse


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False), flush=True)


@contextmanager
def show_progress_bar(title: str, total: float) -> Iterator[Callable[[float], None]]:
    """Show a progress bar if stderr is a terminal. Yields a callback that takes the amount completed."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as progress:
        task = progress.add_task(title, total=total)
        yield lambda completed: progress.update(task, completed=completed)


def precompile_kernels(extra_tasks: Sequence[PrecompileTask] = ()) -> None:
    """Load or compile the kernels, showing a progress bar if compilation is needed."""
    warmup = KernelWarmup(extra_tasks)
    if not warmup.is_cache_writable:
        print(f"{get_cache_directory()} cannot be written, so kernels compile at each start.", file=sys.stderr)
    if warmup.needs_compilation:
        title = "Compiling kernels (only this once)" if warmup.is_cache_writable else "Compiling kernels"
        with show_progress_bar(title, 1) as report_progress:
            while not warmup.wait_until_ready(0.1):
                report_progress(warmup.progress)
    warmup.wait_until_ready()


def _parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,5})\s*[xX×]\s*(\d{1,5})\s*", text)
    if not match or not all(MIN_IMAGE_DIMENSION <= int(side) <= MAX_IMAGE_DIMENSION for side in match.groups()):
        limits = f"{MIN_IMAGE_DIMENSION} to {MAX_IMAGE_DIMENSION} pixels per side"
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 1280x720, with {limits}")
    return int(match[1]), int(match[2])


def parse_output_path(text: str) -> Path:
    """Parse the path of an output file, rejecting an obviously unwritable one before the command does any work."""
    if not Path(text).name or (Path(text).exists() and not Path(text).is_file()):
        raise argparse.ArgumentTypeError(f"{text!r} cannot be written: it is not a regular file")
    return Path(text)


def parse_image_path(text: str) -> Path:
    """Parse the path of an output image, which needs a supported suffix and an existing parent directory."""
    path = parse_output_path(text)
    if path.suffix.lower() not in _IMAGE_SUFFIXES:
        suffixes = ", ".join(_IMAGE_SUFFIXES)
        raise argparse.ArgumentTypeError(f"{text!r} cannot be written: its name must end in {suffixes}")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"{text!r} cannot be written: there is no directory {str(path.parent)!r}")
    return path


def parse_directory_path(text: str) -> Path:
    """Parse the path of an existing directory."""
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text!r} is not a directory")
    return Path(text)
