"""Render a contact sheet of figures (vector sprites)."""

import argparse
from pathlib import Path

from game.cli.options import add_language_option, parse_image_path
from game.core.errors import InputError, ValidationIssue
lazy from game.render.offscreen import open_offscreen_renderer, save_image
lazy from game.render.vector_sprites.contact_sheet import render_contact_sheet
lazy from game.render.vector_sprites.library import SpriteLibrary, read_sprite_file

MAX_SPRITES = 640


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="figure files (default: the built-in figures)"
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="include only figures whose name contains TEXT")
    parser.add_argument("--screenshot", type=parse_image_path, default=Path("figures.png"), metavar="FILE.png")
    add_language_option(parser)


def run(args: argparse.Namespace) -> int:
    library = SpriteLibrary()
    loaded_sprites = {name: sprite for path in args.files for name, sprite in read_sprite_file(path).items()}
    library.by_name |= loaded_sprites
    candidate_sprites = loaded_sprites if args.files else library.by_name
    selected_sprites = {name: sprite for name, sprite in candidate_sprites.items() if args.only in name}
    if not 0 < len(selected_sprites) <= MAX_SPRITES:
        reason = f"{len(selected_sprites)} figures match; a sheet holds 1 to {MAX_SPRITES}"
        raise InputError(ValidationIssue("--only", "", reason))
    with open_offscreen_renderer() as renderer:
        renderer.set_sprite_source(library)
        save_image(render_contact_sheet(renderer, selected_sprites), args.screenshot)
    print(f"{len(selected_sprites)} figures in {args.screenshot}")
    return 0
