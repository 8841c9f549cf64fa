"""Parses the command line and runs one command. Commands import the game lazily to keep `--help` fast."""

import argparse
import errno
import glob
import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

from game.cli import bench, cards, check, doctor, figures, pattern, play, replay, scene, schemas, sim, wand
from game.cli.exit_codes import EXIT_BROKEN_PIPE, EXIT_INTERRUPTED, EXIT_INVALID_INPUT
from game.cli.options import resolve_mods
from game.core.errors import InputError, ValidationIssue
from gpu.errors import GraphicsError


class Subcommand(NamedTuple):
    description: str | None
    configure_parser: Callable[[argparse.ArgumentParser], None]
    run: Callable[[argparse.Namespace], int]
    """Returns the exit code."""


COMMANDS = {
    "play": Subcommand(play.__doc__, play.add_arguments, play.run),
    "sim": Subcommand(sim.__doc__, sim.add_arguments, sim.run),
    "replay": Subcommand(replay.__doc__, replay.add_arguments, replay.run),
    "wand": Subcommand(wand.__doc__, wand.add_arguments, wand.run),
    "cards": Subcommand(cards.__doc__, cards.add_arguments, cards.run),
    "scene": Subcommand(scene.__doc__, scene.add_arguments, scene.run),
    "bench": Subcommand(bench.__doc__, bench.add_arguments, bench.run),
    "pattern": Subcommand(pattern.__doc__, pattern.add_arguments, pattern.run),
    "figures": Subcommand(figures.__doc__, figures.add_arguments, figures.run),
    "check": Subcommand(check.__doc__, check.add_arguments, check.run),
    "schemas": Subcommand(schemas.__doc__, schemas.add_arguments, schemas.run),
    "doctor": Subcommand(doctor.__doc__, doctor.add_arguments, doctor.run),
}

_PATH_OPTIONS = ("--mod", "--wand", "--record")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("spellforge", description="Program wands, and fire them into hordes.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, subcommand in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=subcommand.description, description=subcommand.description)
        subcommand.configure_parser(subparser)
        subparser.set_defaults(run=subcommand.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # mod text may be outside the console's code page
    try:
        raw_arguments = sys.argv[1:] if argv is None else argv
        arguments = [argument for raw_argument in raw_arguments for argument in _expand_wildcards(raw_argument)]
        args = build_parser().parse_args(_move_command_first(arguments))
        resolve_mods(args)
        exit_code = int(args.run(args))
        print(end="", flush=True)  # raise any write error here instead of at interpreter exit
        return exit_code
    except (InputError, GraphicsError) as error:
        print(error, file=sys.stderr)
        return EXIT_INVALID_INPUT
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except OSError as error:
        _discard_unwritable_output()
        if _is_closed_pipe(error):
            return EXIT_BROKEN_PIPE
        print(ValidationIssue(str(error.filename or ""), "", error.strerror or str(error)), file=sys.stderr)
        return EXIT_INVALID_INPUT


def _expand_wildcards(argument: str) -> list[str]:
    """Expand `*` and `?`, which Windows shells pass through unexpanded. Brackets match literally."""
    matches = glob.glob(argument.replace("[", "[[]")) if set(argument) & set("*?") else []  # noqa: PTH207
    return [argument] if argument in matches else sorted(matches) or [argument]


def _move_command_first(arguments: list[str]) -> list[str]:
    """Move the command in front of any options that precede it. The default command is `play`."""
    if arguments and (not arguments[0].startswith("-") or arguments[0] in ("-h", "--help")):
        return arguments
    for index, argument in enumerate(arguments):
        if argument in COMMANDS and arguments[index - 1] not in _PATH_OPTIONS:
            return [argument, *arguments[:index], *arguments[index + 1 :]]
    return ["play", *arguments]


def _is_closed_pipe(error: OSError) -> bool:
    """Return whether `error` comes from writing to a closed pipe, which Windows reports as `EINVAL`."""
    is_windows_pipe_error = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_windows_pipe_error


def _discard_unwritable_output() -> None:
    """Redirect stdout to the null device if it cannot be flushed, so that the flush at exit prints no error."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
