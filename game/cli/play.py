"""Play the game."""

import argparse

from game.cli.options import (
    add_integrator_option,
    add_language_option,
    add_mod_options,
    add_screenshot_options,
    create_int_parser,
    precompile_kernels,
)
from gpu.errors import GraphicsError
lazy from game.app.launch import LaunchOptions, StartupHook, capture_headless_screenshot, run_game
lazy from game.app.precompile import APP_PRECOMPILE_TASKS
lazy from game.app.window import init_video
lazy from game.content.model import load_model
lazy from game.spells.share_codes import read_wand
lazy from game.ui.context import UiContext
lazy from game.ui.screens.run import request_run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=create_int_parser(0, 2**63 - 1), metavar="N", help="the seed of every new run")
    parser.add_argument("--wand", metavar="FILE", help="start an unranked run with this wand: a file or a share code")
    parser.add_argument("--dev", action="store_true", help="show the developer tools")
    add_integrator_option(parser, default=None)
    add_mod_options(parser, skip_invalid=True)
    add_language_option(parser, default=None)
    add_screenshot_options(parser)


def run(args: argparse.Namespace) -> int:
    return launch_game(args, _create_wand_start_callback(args) if args.wand else lambda context: None)


def launch_game(args: argparse.Namespace, on_start: StartupHook) -> int:
    """Run the game with the options of `add_arguments`. `on_start` may push a screen over the title screen."""

    def start_with_warnings(context: UiContext) -> None:
        for mod in args.rejected_mods:
            warning = context.strings("mods.left_out", name=mod.resolve().name)
            context.show_warning(warning, context.strings("mods.check"))
        on_start(context)

    cli_settings = {"language": args.lang, "integrator": args.integrator}
    overrides = {name: value for name, value in cli_settings.items() if value}
    seed = getattr(args, "seed", None)
    launch_options = LaunchOptions(args.size, args.mods, seed, overrides, args.screenshot, start_with_warnings)
    launch_options.is_dev_mode = getattr(args, "dev", False)
    try:
        init_video()
    except GraphicsError:
        if launch_options.is_dev_mode or not args.screenshot:
            raise
        precompile_kernels(APP_PRECOMPILE_TASKS)
        capture_headless_screenshot(launch_options, args.screenshot)
        return 0
    return run_game(launch_options)


def _create_wand_start_callback(args: argparse.Namespace) -> StartupHook:
    """Return a hook that starts a run with `--wand`. Reads the wand now, to report errors before a window opens."""
    wand = read_wand(load_model(args.mods).catalogue, args.wand)
    return lambda context: request_run(context, context.career.create_setup(seed=args.seed, wand=wand))
