"""Validate the game's content and the given mods, and list every error."""

import argparse
from itertools import groupby

lazy from rich.console import Console
lazy from rich.text import Text

from game.cli import options
from game.cli.exit_codes import EXIT_CHECK_FAILED
lazy from game.mods.selection import deduplicate_mods, list_installed_mods
lazy from game.mods.validation import ValidationReport, validate_all_data


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "mod_directories",
        nargs="*",
        type=options.parse_directory_path,
        metavar="MOD-DIR",
        help="the mods to check (default: the installed mods)",
    )
    parser.add_argument(
        "--mod",
        type=options.parse_directory_path,
        action="append",
        default=[],
        metavar="DIR",
        help="also check this mod",
    )
    options.add_json_option(parser)
    options.add_language_option(parser)


def run(args: argparse.Namespace) -> int:
    mods = deduplicate_mods([*args.mod_directories, *args.mod]) or list_installed_mods()
    result = validate_all_data(mods)
    if args.json:
        errors = [{"file": issue.file, "field": issue.field, "reason": issue.reason} for issue in result.issues]
        options.print_json(result.counts | {"errors": errors})
    else:
        _print_result(result, [mod.resolve().name for mod in mods])
    return EXIT_CHECK_FAILED if result.issues else 0


def _print_result(result: ValidationReport, mod_names: list[str]) -> None:
    console = Console(soft_wrap=True, highlight=False)
    text = Text()
    for file, issues in groupby(result.issues, lambda issue: issue.file):
        text.append(f"{file}\n", "bold")
        for issue in issues:
            text.append(f"  {issue.field}: " if issue.field else "  ", "yellow")
            text.append(f"{issue.reason}\n")
    text.append(f"Checked the game{' with ' + ', '.join(mod_names) if mod_names else ''}: ")
    text.append(", ".join(f"{count:,} {name}" for name, count in result.counts.items()) + ".\n")
    error_count = len(result.issues)
    summary = f"{error_count or 'No'} error{'' if error_count == 1 else 's'}."
    text.append(summary, "bold red" if error_count else "bold green")
    console.print(text)
