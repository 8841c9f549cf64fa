"""Tests on older OpenGL versions. Mesa reads its version override once, so each runs in a subprocess."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

RENDER_SCENE_SCRIPT = """
import sys
from game.render.integrators import SwitchableIntegrator
from game.render.screenshot import create_origin_view, save_screenshot
from tests.support import run_scene

bullets = [{"pos": [50, 30], "vel": [60, 0]}, {"pos": [50, -30], "vel": [0, 0], "hostile": True}]
integrator = SwitchableIntegrator("cpu")
runner = run_scene(2, integrator=integrator, enemies=[{"pos": [-60, 0]}], bullets=bullets)
save_screenshot(create_origin_view((200, 120)), runner.battle, sys.argv[1], (200, 120))
print(integrator.cycle_mode(), flush=True)
SwitchableIntegrator("gpu")
"""


def run_python(*arguments, gl_version=None):
    environment = os.environ | {"SDL_AUDIODRIVER": "dummy"}
    if gl_version:
        environment["MESA_GL_VERSION_OVERRIDE"] = gl_version
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def test_doctor_reports_this_machine(data_directory):
    result = run_python("-m", "game", "doctor", "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["compute"], report["compute_exact"]) == (0, True, True)
    assert report["folders"]["data"] == str(data_directory) and "dummy" in report["audio"]


def test_opengl_3_3_renders_the_same_image_and_rejects_the_gpu_integrator(tmp_path):
    modern_result = run_python("-c", RENDER_SCENE_SCRIPT, tmp_path / "modern.png")
    legacy_result = run_python("-c", RENDER_SCENE_SCRIPT, tmp_path / "legacy.png", gl_version="3.3")
    with Image.open(tmp_path / "legacy.png") as legacy_image, Image.open(tmp_path / "modern.png") as modern_image:
        assert legacy_image.getpixel((150, 30)) == (255, 255, 255)
        assert np.allclose(np.asarray(legacy_image), np.asarray(modern_image), atol=2)
    assert (modern_result.stdout.strip(), modern_result.returncode, legacy_result.stdout.strip()) == ("gpu", 0, "auto")
    assert "GraphicsError: The gpu integrator needs compute shaders" in legacy_result.stderr


def test_doctor_states_the_required_version_on_an_unsupported_driver():
    result = run_python("-m", "game", "doctor", gl_version="2.1")
    assert result.returncode == 1
    assert "OpenGL 3.3 or newer" in result.stdout and "Traceback" not in result.stderr
