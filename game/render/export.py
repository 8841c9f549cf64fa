"""Exports screenshots and GIFs of a run, without a window."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from PIL import Image

from game.core.deterministic_math import TICKS_PER_SECOND
from game.core.errors import InputError, ValidationIssue
from game.render.battle_view import BattleView
from game.render.effects.library import load_effect_library
from game.render.offscreen import open_offscreen_renderer
from game.render.screenshot import render_frame, save_screenshot
from game.render.style import RenderStyle
from game.run.playback import ReplayPlayback
from game.run.run import Run
from gpu.draw_list import Size

TICKS_PER_GIF_FRAME = 3
"""GIF delays are multiples of 10 ms, so 20 frames per second is the highest rate that is also a whole tick count."""
PREROLL_TICKS = 60
"""The view is updated for this long before the first frame, so that the camera has settled and effects are running."""


def create_run_view(run: Run, mods: Sequence[Path] = ()) -> BattleView:
    character = run.model.catalogue.characters[run.progress.setup.character]
    return BattleView(RenderStyle(effect_library=load_effect_library(mods)), character.sprite_id)


def save_run_screenshot(run: Run, path: Path, size: Size, mods: Sequence[Path] = ()) -> None:
    view = create_run_view(run, mods)
    view.update(run.battle)
    save_screenshot(view, run.battle, path, size, mods)


def export_gif(
    playback: ReplayPlayback, ticks: range, path: Path, size: Size, color_count: int, mods: Sequence[Path],
    on_tick: Callable[[int], None],
) -> None:  # fmt: skip
    """Write `ticks` of the run to `path` as a looping GIF. `playback` must not have reached them yet."""
    images = _render_frames(playback, ticks, size, mods, on_tick)
    # Octree quantization preserves the few bright colors; median cut would spend the palette on the dark floor.
    frames = (image.quantize(color_count, Image.Quantize.FASTOCTREE) for image in images)
    first_frame = next(frames, None)
    if first_frame is None:
        return
    try:
        frame_duration_ms = 1000 * TICKS_PER_GIF_FRAME // TICKS_PER_SECOND
        first_frame.save(path, "GIF", save_all=True, append_images=frames, duration=frame_duration_ms, loop=0)
    except OSError as error:
        raise InputError(ValidationIssue(str(path), "", f"cannot be written: {error.strerror}")) from error


def _render_frames(
    playback: ReplayPlayback, ticks: range, size: Size, mods: Sequence[Path], on_tick: Callable[[int], None]
) -> Iterator[Image.Image]:
    view = create_run_view(playback.run, mods)
    with open_offscreen_renderer(mods) as renderer:
        while playback.tick < ticks.stop and playback.step():
            on_tick(playback.tick)
            if playback.tick > ticks.start - PREROLL_TICKS:
                view.update(playback.run.battle)
            if playback.tick - 1 in ticks[::TICKS_PER_GIF_FRAME]:
                render_frame(renderer, view, playback.run.battle, size)
                yield renderer.capture_frame().convert("RGB")
