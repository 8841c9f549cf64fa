"""Print the reference of cards, cores, statuses and reactions, as Markdown."""

import argparse
import sys

from game.cli import options
lazy from game.content.localization import StringTable
lazy from game.content.model import load_model
lazy from game.spells.reference import generate_card_reference
lazy from game.spells.tooltips import ContentDescriber


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_language_option(parser)
    options.add_mod_options(parser)


def run(args: argparse.Namespace) -> int:
    markdown = generate_card_reference(ContentDescriber(load_model(args.mods), StringTable(args.lang, args.mods)))
    sys.stdout.buffer.write(markdown.encode())  # always UTF-8, regardless of the system code page
    return 0
