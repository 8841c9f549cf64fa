"""These tests use subprocesses, because an X window cannot open while an EGL context is current."""

import json
import os
import subprocess
import sys

import pytest

OPEN_AND_RESIZE_SCRIPT = """
import json, time, pygame
from game.app.window import Window
from game.render.vector_sprites.library import SpriteLibrary
from gpu.renderer import Renderer

window = Window((640, 360), vsync=False)
renderer = Renderer(window.ctx, SpriteLibrary())
window.size = 800, 500
corner_pixel = None
deadline = time.monotonic() + 60
while corner_pixel != [255, 0, 0] and time.monotonic() < deadline:  # the X server resizes asynchronously
    window.poll_events()
    draw_list = renderer.begin_frame(window.buffer_size)
    draw_list.ui_canvas.draw_rect(draw_list.width - 20, 0, 20, 20, (1, 0, 0, 1))
    renderer.draw(draw_list)
    renderer.present_frame()
    corner_pixel = list(window.ctx.screen.read(viewport=(797, 497, 1, 1)))
    window.swap_buffers()
for event_type in (pygame.FINGERDOWN, pygame.WINDOWFOCUSLOST, pygame.QUIT):
    pygame.event.post(pygame.event.Event(event_type))
is_forwarded = pygame.FINGERDOWN in [event.type for event in window.poll_events()]
flags = is_forwarded, window.is_focused, window.is_closing
print(json.dumps([window.gl_version, window.buffer_size, corner_pixel, *flags]))
renderer.release()
window.destroy()
"""


def run_python(script, *command_prefix, **env):
    inherited = {
        name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "SDL_VIDEODRIVER"
    }
    command = [*command_prefix, sys.executable, "-c", script]
    return subprocess.run(command, env=inherited | env, capture_output=True, text=True)


@pytest.mark.parametrize(("env", "gl_version"), [({}, [4, 3]), ({"MESA_GL_VERSION_OVERRIDE": "3.3"}, [3, 3])])
def test_window_resizes_presents_and_forwards_events(env, gl_version):
    result = run_python(OPEN_AND_RESIZE_SCRIPT, "xvfb-run", "-a", "-s", "-screen 0 1280x720x24", **env)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout.splitlines()[-1]) == [gl_version, [800, 500], [255, 0, 0], True, False, True]


def test_missing_display_error_lists_headless_commands():
    result = run_python("from game.app.window import Window; Window()")
    assert "GraphicsError" in result.stderr and "spellforge sim" in result.stderr
