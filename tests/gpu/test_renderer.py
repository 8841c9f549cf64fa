import itertools
import shutil

import moderngl
import numpy as np
import pytest

from game.render.offscreen import open_offscreen_renderer
from gpu.context import create_newest_context
from gpu.device import GraphicsDevice
from gpu.draw_list import Floor, RenderLayer, ShockWave
from gpu.errors import GraphicsError
from gpu.programs import SHADER_DIRECTORY, ProgramCache
from gpu.quality import QUALITY_PRESETS

FLOOR = Floor(100, 100, (0.1, 0.1, 0.1, 1), (0.3, 0.3, 1, 1))


def render_pixels(renderer, frame):
    renderer.draw(frame)
    return np.asarray(renderer.capture_frame()).astype(int)


@pytest.mark.parametrize("quality", QUALITY_PRESETS)
def test_each_layer_is_drawn_over_the_previous_one(renderer, quality):
    renderer.set_quality(quality)
    frame = renderer.begin_frame((200, 20))
    pairs = list(itertools.pairwise(list(RenderLayer)[1:]))
    for index, (lower_layer, upper_layer) in enumerate(pairs):
        frame.scene[upper_layer].draw_rect(20 * index, 0, 20, 20, (0, 0.5, 0, 1))
        frame.scene[lower_layer].draw_rect(20 * index, 0, 20, 20, (0.5, 0, 0, 1))
    assert np.allclose(render_pixels(renderer, frame)[10, 10 : 20 * len(pairs) : 20], (0, 128, 0), atol=2)


def test_bloom_keeps_its_hue_and_does_not_affect_hostile_bullets(renderer):
    frame = renderer.begin_frame((128, 128))
    frame.scene[RenderLayer.PARTICLES].draw_circle(64, 64, 24, (0, 0, 2.5, 1))
    frame.scene[RenderLayer.HOSTILE_BULLETS].draw_circle(64, 64, 5, (1, 0, 0, 1))
    pixels = render_pixels(renderer, frame)
    assert tuple(pixels[64, 64]) == (255, 0, 0)
    assert pixels[64, 78, 2] > 240 and pixels[64, 78, 0] < 200
    assert pixels[64, 94, 2] > pixels[2, 2, 2] + 30


def test_shock_waves_and_edge_tint_do_not_affect_foreground_layers(renderer):
    def render_scene(**scene_attributes):
        frame = renderer.begin_frame((128, 128))
        frame.scene.floor = FLOOR
        frame.scene[RenderLayer.PLAYER].draw_rect(0, 0, 20, 20, (1, 1, 1, 1))
        vars(frame.scene).update(scene_attributes)
        return render_pixels(renderer, frame)

    baseline = render_scene()
    for pixels in (render_scene(shock_waves=[ShockWave(64, 64, 50, 10)]), render_scene(edge_tint=(1, 0, 0, 1))):
        assert abs(pixels - baseline).max() > 40
        assert np.array_equal(pixels[:20, :20], baseline[:20, :20])


def test_a_software_renderer_gets_the_lowest_preset(renderer):
    renderer.set_quality("auto")
    assert (renderer.quality == QUALITY_PRESETS["low"]) == ("llvmpipe" in renderer.ctx.info["GL_RENDERER"])


def test_resizing_reloading_and_releasing_leak_no_gl_objects(renderer, monkeypatch):
    gl_objects = []

    def track_factory(factory):
        def create_object(*args, **kwargs):
            gl_objects.append(factory(*args, **kwargs))
            return gl_objects[-1]

        return create_object

    def count_live_objects():
        return sum(not isinstance(gl_object.mglo, moderngl.InvalidObject) for gl_object in gl_objects)

    for name in ("buffer", "texture", "framebuffer", "vertex_array", "program"):
        monkeypatch.setattr(renderer.ctx, name, track_factory(getattr(renderer.ctx, name)))
    live_counts = []
    with open_offscreen_renderer() as tracked_renderer:
        for size, quality in zip(range(40, 142), itertools.cycle(QUALITY_PRESETS)):
            tracked_renderer.set_quality(quality)
            if size == 70:
                assert tracked_renderer.reload_shaders() == []
            frame = tracked_renderer.begin_frame((size, size))
            frame.scene.floor = frame.add_inset_scene(0, 0, 400, 400).floor = FLOOR
            frame.ui_canvas.draw_animated_sprite("imp", 9, 9, size * 2, 0)
            tracked_renderer.draw(frame)
            live_counts.append(count_live_objects())
    assert live_counts[-3:] == live_counts[3:6]
    assert count_live_objects() == 0 < len(gl_objects)


def test_every_program_compiles_as_glsl_330(renderer):
    programs = ProgramCache(renderer.ctx)
    for path in SHADER_DIRECTORY.glob("*.frag"):
        assert path.read_text(encoding="utf-8").startswith("#version 330 core")
        assert programs[path.stem].glo
    programs.release()


def test_a_failed_reload_keeps_the_previous_program(renderer, tmp_path):
    programs = ProgramCache(renderer.ctx, shutil.copytree(SHADER_DIRECTORY, tmp_path / "shaders"))
    original_program = programs["light"]
    include_path = programs.directory / "common.glsl"
    source = include_path.read_text(encoding="utf-8")
    include_path.write_text(source + "nonsense", encoding="utf-8")
    assert programs.reload_all()[0].startswith("light:")
    assert programs["light"] is original_program
    include_path.write_text(source, encoding="utf-8")
    assert programs.reload_all() == []
    assert programs["light"] is not original_program
    programs.release()


def test_context_creation_tries_the_newest_version_first_and_suggests_a_fix():
    requested_versions = []

    def reject_version(major, minor):
        requested_versions.append((major, minor))
        raise ValueError("too old")

    with pytest.raises(GraphicsError, match="Update the graphics driver"):
        create_newest_context(reject_version)
    assert requested_versions == [(4, 3), (4, 1), (3, 3)]


def test_resizing_does_not_bake_the_floor_texture_again(renderer, monkeypatch):
    program_names = []
    draw_fullscreen = GraphicsDevice.draw_fullscreen

    def record_pass(device, target, program_name, **kwargs):
        program_names.append(program_name)
        draw_fullscreen(device, target, program_name, **kwargs)

    monkeypatch.setattr(GraphicsDevice, "draw_fullscreen", record_pass)
    for size in (90, 91, 120):
        frame = renderer.begin_frame((size, size))
        frame.scene.floor = FLOOR._replace(half_width=77)
        renderer.draw(frame)
    assert (program_names.count("floor"), program_names.count("floor_texture")) == (3, 1)
