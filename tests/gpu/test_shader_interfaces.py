"""Python names uniforms and attributes by string, and a mismatch with the GLSL source raises no error at run time."""

import json
import re
from collections import defaultdict

import moderngl
import pytest
from slimgui import imgui

from game.content.model import load_model
from game.devtools.imgui_backend import ImguiBackend
from game.devtools.wireframes import draw_hitboxes
from game.render.offscreen import open_offscreen_renderer
from game.render.preloading import precompile_programs
from game.render.screenshot import create_origin_view
from game.run.scene import SceneRunner
from game.run.scene_schema import read_scene
from gpu.device import GraphicsDevice
from gpu.programs import SHADER_DIRECTORY, ProgramCache, load_shader_source, set_uniforms

PROGRAM_NAMES = sorted(path.stem for path in SHADER_DIRECTORY.glob("*.frag"))
UNIFORM_PATTERN = re.compile(r"^uniform \w+ (\w+)", re.MULTILINE)
SHARED_UNIFORMS = {
    *UNIFORM_PATTERN.findall(load_shader_source("common.glsl")),
    *("clip_bounds", "source_texture", "atlas_texture", "rig_texture", "light_texture", "bloom_texture"),
}
"""The renderer passes these to programs that may not declare them."""
FRAME_SIZE = (320, 180)
SCENE = {
    "ticks": 40,
    "player": {"casts": 40, "wand": {"core_id": "range_core", "slots": [{"spell_id": "action_knife", "position": 0}]}},
    "enemies": [{"pos": [90, 0], "kind": "warden"}],
    "bullets": [{"pos": [0, 60], "vel": [0, 0], "hostile": True}],
}


def draw_with_every_program(renderer, scene_path):
    model = load_model()
    runner = SceneRunner(model, read_scene(model, scene_path))
    view = create_origin_view(FRAME_SIZE)

    def draw_frame(battle):
        view.update(battle)
        if battle.tick % 5 == 0:
            frame = renderer.begin_frame(FRAME_SIZE)
            view.draw(frame.scene, battle)
            precompile_programs(frame.scene)
            draw_hitboxes(frame.scene, battle.state, 1)
            frame.add_inset_scene(0, 0, 100, 100)
            renderer.draw(frame)

    runner.run(draw_frame)
    backend = ImguiBackend(renderer.ctx)
    backend.begin_frame(FRAME_SIZE, 0.01)
    imgui.get_foreground_draw_list().add_rect_filled((0, 0), (9, 9), 0xFFFFFFFF)
    backend.end_frame(renderer.framebuffer)
    backend.close()


@pytest.fixture(scope="module")
def provided_inputs(tmp_path_factory):
    """The names of the uniforms and attributes that Python provides, by program name."""
    input_names = defaultdict(set)
    get_program = ProgramCache.__getitem__
    draw_batch = GraphicsDevice.draw

    def get_named_program(programs, name):
        program = get_program(programs, name)
        program.extra = name
        return program

    def record_uniforms(program, values):
        input_names[program.extra].update(values)
        set_uniforms(program, values)

    def record_attributes(device, batch, uniforms):
        input_names[batch.program].update(f"in_{field}" for field in batch.records.dtype.names)
        draw_batch(device, batch, uniforms)

    scene_path = tmp_path_factory.mktemp("scene") / "scene.json"
    scene_path.write_text(json.dumps(SCENE), encoding="utf-8")
    with pytest.MonkeyPatch.context() as monkeypatch, open_offscreen_renderer() as renderer:
        monkeypatch.setattr(ProgramCache, "__getitem__", get_named_program)
        monkeypatch.setattr(GraphicsDevice, "draw", record_attributes)
        monkeypatch.setattr("gpu.device.set_uniforms", record_uniforms)
        monkeypatch.setattr("gpu.imgui_renderer.set_uniforms", record_uniforms)
        draw_with_every_program(renderer, scene_path)
    return input_names


# `copy` draws only to a window.
@pytest.mark.parametrize("name", [name for name in PROGRAM_NAMES if name != "copy"])
def test_python_provides_every_input_that_a_program_uses(renderer, provided_inputs, name):
    assert name in provided_inputs, "extend draw_with_every_program to use this program"
    programs = ProgramCache(renderer.ctx)
    program = programs[name]
    uniforms = {member for member in program if isinstance(program[member], moderngl.Uniform)}
    attributes = {member for member in program if member.startswith("in_")}
    programs.release()
    assert uniforms - provided_inputs[name] == set()
    if name != "imgui":  # it binds its attributes by name, which moderngl checks
        assert attributes - provided_inputs[name] == set()


@pytest.mark.parametrize("name", PROGRAM_NAMES)
def test_a_program_declares_every_uniform_that_python_passes_to_it(provided_inputs, name):
    source = "".join(load_shader_source(path.name) for path in SHADER_DIRECTORY.glob(f"{name}.*"))
    uniforms = {input_name for input_name in provided_inputs.get(name, ()) if not input_name.startswith("in_")}
    assert uniforms - SHARED_UNIFORMS - set(UNIFORM_PATTERN.findall(source)) == set()
