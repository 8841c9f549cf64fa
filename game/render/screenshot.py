"""Headless screenshots of a battle, for the command line."""

from collections.abc import Iterable
from pathlib import Path
from time import perf_counter

from game.render.battle_view import BattleView
from game.render.effects.library import load_effect_library
from game.render.offscreen import open_offscreen_renderer, save_image
from game.render.style import RenderStyle
from game.sim.battle import Battle
from gpu.draw_list import Size
from gpu.renderer import Renderer


def create_origin_view(size: Size, mods: Iterable[Path] = ()) -> BattleView:
    """Create a view that is centered on the origin, at one pixel per unit."""
    view = BattleView(RenderStyle(effect_library=load_effect_library(mods)))
    view.camera.set_fixed_view(0, 0, *size)
    return view


def create_arena_view(battle: Battle) -> BattleView:
    """Create a view of the whole arena, so that nothing is culled."""
    view = BattleView()
    view.camera.set_fixed_view(0, 0, 2.04 * battle.state.clock.half_width, 2.04 * battle.state.clock.half_height)
    return view


def render_frame(renderer: Renderer, view: BattleView, battle: Battle, size: Size) -> float:
    """Render a frame and wait for the GPU. Returns the seconds spent building and uploading the draw list."""
    start_time = perf_counter()
    draw_list = renderer.begin_frame(size)
    view.draw(draw_list.scene, battle)
    renderer.upload_frame(draw_list)
    submit_time = perf_counter()
    renderer.render(draw_list)
    renderer.ctx.finish()
    return submit_time - start_time


def save_screenshot(view: BattleView, battle: Battle, path: Path, size: Size, mods: Iterable[Path] = ()) -> None:
    """Render at the highest quality preset, on any driver, and save the image to `path`."""
    with open_offscreen_renderer(mods) as renderer:
        render_frame(renderer, view, battle, size)
        save_image(renderer.capture_frame(), path)
