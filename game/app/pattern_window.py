"""The window in which `spellforge pattern` loops through its files."""

import itertools
from pathlib import Path

import pygame

from game.app.pattern_preview import PatternPreview
from game.app.warmup import KernelWarmup
from game.app.window import Window
from game.core.deterministic_math import DT
from game.render.battle_view import precompile_render_kernels
from game.render.palette import PLAYER_COLOR
from game.render.vector_sprites.library import SpriteLibrary
from game.sim.battle import Battle
from gpu.errors import GraphicsError
from gpu.renderer import Renderer

MAX_FPS = 240
MAX_FRAME_SECONDS = 0.1
"""The most time simulated in one frame. After a longer stall, the preview does not catch up."""
_NO_DISPLAY_HINT = "Use --screenshot FILE.png for a picture of a pattern, or --json for its shots."


def run_preview_window(preview: PatternPreview, size: tuple[int, int], tick_count: int | None) -> None:
    """Loop through the files until Esc is pressed or the window is closed. The target follows the mouse."""
    try:
        window = Window(size)
    except GraphicsError as error:
        raise GraphicsError(f"{str(error).splitlines()[0]}\n{_NO_DISPLAY_HINT}") from error
    try:
        renderer = Renderer(window.ctx, SpriteLibrary(), "auto")
        _wait_for_kernels(window, renderer)
        for file in itertools.cycle(preview.files):
            if window.is_closing:
                break
            _play_pattern(window, renderer, preview, file, tick_count)
    finally:
        window.destroy()


def _wait_for_kernels(window: Window, renderer: Renderer) -> None:
    warmup = KernelWarmup([precompile_render_kernels])
    while not window.is_closing and not warmup.wait_until_ready(0.05):
        _poll_events(window)
        draw_list = renderer.begin_frame(window.buffer_size)
        draw_list.ui_canvas.draw_rect(0, draw_list.height - 6, draw_list.width * warmup.progress, 6, PLAYER_COLOR)
        renderer.draw(draw_list)
        renderer.present_frame()
        window.swap_buffers()


def _play_pattern(
    window: Window, renderer: Renderer, preview: PatternPreview, file: str, tick_count: int | None
) -> None:
    battle = preview.start_battle(file)
    clock = pygame.time.Clock()
    accumulator = 0.0
    while True:
        _move_target_to_mouse(window, preview, battle)
        accumulator += min(clock.tick(MAX_FPS) / 1000, MAX_FRAME_SECONDS)
        while accumulator >= DT:
            preview.advance_tick(battle)
            accumulator -= DT
        draw_list = renderer.begin_frame(window.buffer_size)
        preview.view.draw(draw_list.scene, battle, accumulator / DT)
        draw_list.ui_canvas.draw_text(24, 28, Path(file).name, 18, PLAYER_COLOR)
        renderer.draw(draw_list)
        renderer.present_frame()
        window.swap_buffers()
        if window.is_closing or preview.is_finished(battle, tick_count):
            return


def _move_target_to_mouse(window: Window, preview: PatternPreview, battle: Battle) -> None:
    for event in _poll_events(window):
        if event.type == pygame.MOUSEMOTION:
            x, y = window.to_pixels(event.pos)
            battle.player_unit.x, battle.player_unit.y = preview.view.camera.screen_to_world(x, y)


def _poll_events(window: Window) -> list[pygame.event.Event]:
    events = window.poll_events()
    if any(event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE for event in events):
        window.close()
    return events
