"""Starts the game. Slow imports are deferred until the window shows its first frame."""

import gc
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
lazy from tempfile import TemporaryDirectory

from game.app.display import Display
from game.app.loading import LoadingView
from game.app.memory import trim_heap_periodically
from game.content.localization import StringTable
from game.save.settings import SETTINGS_FILE, SETTINGS_FORMAT, UserSettings
from game.save.store import SaveStore
from gpu.draw_list import UI_REFERENCE_SIZE, Size
lazy from game.app.clipboard import SystemClipboard
lazy from game.app.crash import report_crash
lazy from game.app.dev_loop import DevLoop
lazy from game.app.main_loop import MainLoop
lazy from game.app.warmup import KernelWarmup
lazy from game.audio.system import AudioSystem
lazy from game.content.model import load_model
lazy from game.core.deterministic_math import DT
lazy from game.render.integrators import SwitchableIntegrator
lazy from game.render.offscreen import open_offscreen_renderer, save_image
lazy from game.ui.context import UiContext
lazy from game.ui.screens.title import TitleScreen
lazy from game.ui.widgets.input_state import InputState

CRASH_EXIT_CODE = 1

type StartupHook = Callable[[UiContext], object]
"""A `type` alias is evaluated lazily. A dataclass reads its annotations, which would import `UiContext` eagerly."""


@dataclass
class LaunchOptions:
    """The options that the command line sets."""

    size: Size = UI_REFERENCE_SIZE
    mods: Sequence[Path] = ()
    seed: int | None = None
    overrides: dict[str, Any] = field(default_factory=dict)
    """`UserSettings` overrides for this launch only."""
    screenshot_path: Path | None = None
    on_start: StartupHook = lambda context: None
    """Called once the title screen is on the stack, to push another screen over it."""
    is_dev_mode: bool = False


def run_game(options: LaunchOptions) -> int:
    """Run the game in a window until the player quits, and return the exit code."""
    gc.disable()  # loading creates little garbage, and collections would slow it down
    with SaveStore() as store:
        saved_settings = store.load(SETTINGS_FILE, SETTINGS_FORMAT) or UserSettings()
        settings = saved_settings.model_copy(update=options.overrides)
        with closing(Display(options.size, settings, options.mods)) as display:
            warmup = LoadingView(display, StringTable(settings.language, options.mods), settings.font_scale).run()
            return _run_loaded_game(options, display, store, saved_settings, warmup) if warmup else 0


def _run_loaded_game(
    options: LaunchOptions, display: Display, store: SaveStore, settings: UserSettings, warmup: KernelWarmup
) -> int:
    integrator = SwitchableIntegrator(options.overrides.get("integrator", "auto"), display.window.ctx)
    integrator.probe_gpu()
    with closing(AudioSystem()) as audio:
        context = _create_context(options, store, settings, audio, integrator)
        context.clipboard = SystemClipboard()
        context.are_kernels_ready = lambda: False
        try:
            options.on_start(context)
            with suppress(KeyboardInterrupt):
                _run_main_loop((DevLoop if options.is_dev_mode else MainLoop)(display, context), warmup)
            context.close()
        except Exception as error:
            report_crash(context, error)
            return CRASH_EXIT_CODE
    if options.screenshot_path:
        save_image(display.renderer.capture_frame(), options.screenshot_path)
    return 0


def _run_main_loop(loop: MainLoop, warmup: KernelWarmup) -> None:
    """Draw the first frame, start the background work that the title screen does not need, and run `loop`."""
    loop.run_frame(loop.display.wait_for_next_frame())
    gc.freeze()  # exclude the loaded objects from full collections during play
    gc.enable()
    loop.context.are_kernels_ready = partial(warmup.wait_until_ready, 0)
    warmup.wait_until_ready(0)
    with loop.display.preload_sprites(loop.context.model, loop.context.mods), trim_heap_periodically():
        loop.run()


def capture_headless_screenshot(options: LaunchOptions, path: Path, seconds: float = 4) -> None:
    """Run headless for `seconds` without input, and save the last frame. Saves are neither read nor written."""
    with (
        open_offscreen_renderer(options.mods) as renderer,
        TemporaryDirectory() as directory,
        SaveStore(Path(directory)) as store,
    ):
        integrator = SwitchableIntegrator(options.overrides.get("integrator", "auto"), renderer.ctx)
        with closing(AudioSystem()) as audio:
            context = _create_context(options, store, UserSettings(master_volume=0), audio, integrator)
            options.on_start(context)
            for _ in range(round(seconds / (4 * DT))):
                draw_list = renderer.begin_frame(options.size)
                context.run_frame(draw_list, InputState(), 4 * DT)
        renderer.draw(draw_list)
        save_image(renderer.capture_frame(), path)


def _create_context(
    options: LaunchOptions,
    store: SaveStore,
    settings: UserSettings,
    audio: AudioSystem,
    integrator: SwitchableIntegrator,
) -> UiContext:
    context = UiContext(load_model(options.mods), store, settings, audio, options.mods, integrator)
    context.override_settings(**options.overrides)
    context.seed = options.seed
    context.stack.push(TitleScreen(context))
    return context
