"""Times whole frames and startup, which `spellforge bench` does not. Not a test: run `python -m tests.timings`."""

import os
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from itertools import count, cycle, product
from math import sin
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from unittest.mock import patch

from numpy import percentile

from game.app.precompile import APP_PRECOMPILE_TASKS
from game.app.warmup import KernelWarmup
from game.audio.system import AudioSystem
from game.benchmarks.horde import HordeConfig
from game.benchmarks.workloads import BENCHMARK_DIRECTORY
from game.bots import BOT_FACTORIES
from game.content.json_reader import read_json_file
from game.core.records import set_fields
from game.render.offscreen import open_offscreen_renderer
from game.run import commands
from game.run.commands import CardLocation
from game.run.progress import RunPhase
from game.state.units import Side
from game.ui.screens.run import start_run
from gpu.device import GraphicsDevice, RenderTarget
from tests.ui.driver import UiDriver
from tests.ui.screen_traversal import end_wave, run_battle, visit_all_screens

WINDOW_SIZE = (1280, 720)
STARTUP_SCRIPT = """
from game.app.window import Window
from game.app.loading import LoadingView
from game.cli.main import main

def swap_then_report(window, swap=Window.swap_buffers):
    swap(window)
    Window.swap_buffers = swap
    print(flush=True)

def load_then_report(loading, load=LoadingView.run):
    warmup = load(loading)
    Window.swap_buffers = swap_then_report
    return warmup

LoadingView.run = load_then_report
main(["play"])
"""


def print_timings(name, durations):
    print(f"{name}: median {median(durations) * 1000:.2f} ms, 90% under {percentile(durations, 90) * 1000:.2f} ms")


def measure_calls(function, repeat_count):
    durations = []
    for _ in range(repeat_count):
        start_time = perf_counter()
        function()
        durations.append(perf_counter() - start_time)
    return durations


def measure_time_in_methods(methods, function, repeat_count):
    """Return the seconds spent in `methods`, given as (owner, name) pairs, during each call of `function`."""
    durations = []

    def call_timed(method, *arguments):
        durations[-1] += measure_calls(lambda: method(*arguments), 1)[0]

    with ExitStack() as stack:
        for owner, name in methods:
            stack.enter_context(patch.object(owner, name, partial(call_timed, getattr(owner, name))))
        for _ in range(repeat_count):
            durations.append(0)
            function()
    return durations


def start_horde_wave(wave_number, power):
    """Play 20 seconds of a wave with an unkillable player and the wands of `bench horde` at their normal cast rate."""
    driver = UiDriver(WINDOW_SIZE)
    context = driver.context
    context.audio = AudioSystem()
    context.audio.wait_until_loaded()
    start_run(context, context.career.create_setup(seed=1))
    run = driver.top_screen.run
    run.progress.wands = list(read_json_file(HordeConfig, BENCHMARK_DIRECTORY / "horde.json").wands)
    run.send_command(commands.UseToolsCommand(wave=wave_number))
    set_fields(run.battle.player_unit, max_health=1e9, health=1e9)
    run.battle.state.player.power = power
    run_battle(driver, 20)
    return driver, run


def start_bot_wave(wave_number, seed=1):
    """Let the good bot play a run until 10 seconds into `wave_number`. The bot keeps supplying the input."""
    driver = UiDriver(WINDOW_SIZE)
    start_run(driver.context, driver.context.career.create_setup(seed=seed))
    run = driver.top_screen.run
    bot = BOT_FACTORIES["good"](run)
    while not bot.is_done(wave_number - 1):
        bot.play_wave()
    bot.advance_to_wave()
    assert run.wave == wave_number
    run.step = lambda _, timings, step=run.step: step(bot.compute_input(), timings)
    run_battle(driver, 10)
    return driver, run


def format_entity_counts(run):
    state = run.battle.state
    bullet_count = state.friendly_bullets.header.count + state.hostile_bullets.header.count
    return f"{bullet_count} bullets, {state.units.count_active(Side.HOSTILE)} enemies"


def measure_shop_and_editor(driver, run, run_cpu_frame):
    def measure_pointer_path(name, positions):
        print_timings(name, measure_calls(lambda: (driver.move_pointer(next(positions)), run_cpu_frame()), 600))

    sweep_positions = ((640 + 560 * sin(frame / 37), 360 + 320 * sin(frame / 23)) for frame in count())
    for page, name in enumerate(("shop", "editor")):
        driver.finish_animations()
        driver.click_widget(("page", page))
        measure_calls(run_cpu_frame, 1500)
        print_timings(f"{name} at rest, CPU side", measure_calls(run_cpu_frame, 300))
        measure_pointer_path(f"{name}, the pointer sweeping the screen", sweep_positions)
        positions = [target.visible_rect.center for target in driver.focus.targets.values() if target.visible_rect]
        measure_pointer_path(f"{name}, the pointer on a new widget each frame", cycle(positions))
    driver.move_pointer(CardLocation(0, 0))
    driver.pointer.press_position = driver.pointer.position
    driver.pointer.is_down = True
    run_cpu_frame()
    measure_pointer_path("editor, dragging a card over the screen", sweep_positions)
    driver.pointer.is_down = False
    measure_calls(run_cpu_frame, 300)
    run.send_command(commands.MoveCommand(source=CardLocation(0, 2), target=CardLocation(1, 5)))
    durations = measure_calls(run_cpu_frame, 1)
    while not all(evaluation.is_done for evaluation in driver.top_screen.editor.evaluations):
        durations += measure_calls(run_cpu_frame, 1)
    print_timings(f"the {len(durations)} frames in which an edited wand is measured", durations)


def measure_render_passes(ctx):
    device = GraphicsDevice(ctx)
    source = RenderTarget(ctx, WINDOW_SIZE, hdr=True)
    target = RenderTarget(ctx, WINDOW_SIZE, hdr=True)
    source.clear((0.2, 0.4, 0.6, 1))
    device.bind_textures(source_texture=source.texture)

    def run_pass(program_name, blend=False):
        device.draw_fullscreen(target, program_name, blend=blend)
        ctx.finish()

    print_timings("one half-float copy", measure_calls(lambda: run_pass("copy"), 100))
    print_timings("one pass of bloom", measure_calls(lambda: run_pass("bloom_upsample", blend=True), 100))


def measure_screen_transitions(renderer):
    """Measure the longest frame of the first transition to each screen."""
    driver = UiDriver(WINDOW_SIZE)
    durations = []
    longest_by_screen = {}

    def render_timed_frame(*pressed, run_frame=driver.run_frame, **input_fields):
        start_time = perf_counter()
        renderer.draw(run_frame(*pressed, renderer=renderer, **input_fields))
        renderer.ctx.finish()
        durations.append(perf_counter() - start_time)

    driver.run_frame = render_timed_frame
    for name in visit_all_screens(driver):
        longest_by_screen[name] = max(durations)
        durations.clear()
    driver.context.store.close()
    print_timings("opening a screen", list(longest_by_screen.values()))
    slowest_screen = max(longest_by_screen, key=longest_by_screen.get)
    print_timings(f"the slowest, {slowest_screen}", [longest_by_screen[slowest_screen]])


def measure_frames(renderer):
    def run_cpu_frame():
        renderer.upload_frame(driver.run_frame(renderer=renderer))
        driver.context.audio.update(1 / 60)

    for seed in (2, 3, 5, 11):
        driver, run = start_bot_wave(18, seed)
        durations = measure_calls(run_cpu_frame, 600)
        print_timings(f"the bot's wave 18, CPU side ({format_entity_counts(run)})", durations)
        driver.context.store.close()
    driver, run = start_horde_wave(18, power=10)
    print_timings(f"wave 18, CPU side ({format_entity_counts(run)})", measure_calls(run_cpu_frame, 600))
    renderers = driver.top_screen.controller.view.get_renderers(run.battle)
    cosmetic_methods = [
        *product((renderers.effects, renderers.damage_numbers), ("update", "draw")),
        (driver.context.audio, "play_event_sounds"),
    ]
    durations = measure_time_in_methods(cosmetic_methods, run_cpu_frame, 600)
    print_timings("of which effects, damage numbers and audio", durations)
    end_wave(driver, run)
    while run.phase is not RunPhase.SHOP:
        run.send_command(commands.ChooseCommand(0))
    measure_shop_and_editor(driver, run, run_cpu_frame)
    driver.context.audio.close()

    def render_full_frame():
        renderer.draw(driver.run_frame(renderer=renderer))
        renderer.ctx.finish()

    driver, run = start_bot_wave(5)
    name = f"the bot's wave 5, to finished pixels ({format_entity_counts(run)})"
    print_timings(name, measure_calls(render_full_frame, 600))
    driver.context.store.close()
    driver, run = start_horde_wave(5, power=0.02)
    name = f"wave 5 with late wands, to finished pixels ({format_entity_counts(run)})"
    print_timings(name, measure_calls(render_full_frame, 300))
    driver.context.audio.close()
    measure_render_passes(renderer.ctx)


def measure_startup(linger_seconds=0.5, **environment):
    start_time = perf_counter()
    command = [sys.executable, "-c", STARTUP_SCRIPT]
    with subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline(), "the game exited before drawing its title screen"
        seconds = perf_counter() - start_time
        sleep(linger_seconds)
        process.terminate()
    return seconds


def measure_startups():
    import_command = [sys.executable, "-c", "import numba"]
    print_timings("import numba", measure_calls(lambda: subprocess.run(import_command, check=True), 7))
    with TemporaryDirectory() as cache:
        # Linger, so that the game finishes caching its sprites and sounds.
        print_timings("first start, to the title", [measure_startup(12, XDG_CACHE_HOME=cache)])
        print_timings("later starts", [measure_startup(XDG_CACHE_HOME=cache) for _ in range(7)])


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ |= {"SPELLFORGE_HOME": home, "SDL_AUDIODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
        KernelWarmup(APP_PRECOMPILE_TASKS).wait_until_ready()
        with open_offscreen_renderer(quality="low") as renderer:
            measure_screen_transitions(renderer)
            measure_frames(renderer)
        measure_startups()
