"""Write JSON Schemas that let a text editor complete and validate a mod's files."""

import argparse
import json
from pathlib import Path

from game.cli.options import add_language_option
from game.core.files import write_bytes
lazy from game.mods.schemas import FILE_MODELS, build_file_schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("mod", type=Path, metavar="MOD-DIR", help="the mod; files go in its `schemas` directory")
    add_language_option(parser)


def run(args: argparse.Namespace) -> int:
    output_directory = args.mod / "schemas"
    for directory in FILE_MODELS:
        text = json.dumps(build_file_schema(directory), indent=1) + "\n"
        write_bytes(output_directory / f"{directory}.json", text.encode())
    print(f'{len(FILE_MODELS)} schemas are in {output_directory}. In a card, write "$schema": "../schemas/cards.json".')
    return 0
