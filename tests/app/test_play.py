"""End-to-end tests that run the game as a subprocess, in a window under Xvfb or without a display."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest
from PIL import Image

from game.run.commands import BAG_INDEX, CardLocation
from game.save.slots import REPLAY_FORMAT
from tests.app.saves import FIRST_OFFER_ID, save_run_in_shop

PROJECT_ROOT = Path(__file__).parents[2]
TIMEOUT_SECONDS = 300
"""In seconds. It is long because the first launch compiles every kernel, possibly on a busy machine."""
UI_SCALE = 0.5
"""Pixels per UI unit in the 640x360 test window."""


def make_headless_environment(**overrides):
    inherited = {
        name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "SDL_VIDEODRIVER"
    }
    return inherited | {"SDL_AUDIODRIVER": "none"} | overrides


@contextmanager
def run_process(*command, **options):
    with subprocess.Popen(command, cwd=PROJECT_ROOT, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class VirtualDesktop:
    """An Xvfb server with a window manager, on which the game runs and receives input from xdotool."""

    def __init__(self, exit_stack, status_path):
        self.exit_stack = exit_stack
        self.status_path = status_path
        xvfb = exit_stack.enter_context(
            run_process("Xvfb", "-noreset", "-displayfd", "1", "-screen", "0", "800x600x24", stdout=subprocess.PIPE)
        )
        self.env = make_headless_environment(DISPLAY=f":{xvfb.stdout.readline().strip()}")
        exit_stack.enter_context(run_process("openbox", env=self.env, stderr=subprocess.DEVNULL))

    def start(self, *arguments):
        self.status_path.unlink(missing_ok=True)
        command = sys.executable, "-m", "tests.app.instrumented_game", self.status_path, "--size", "640x360"
        self.game_process = self.exit_stack.enter_context(run_process(*command, *arguments, env=self.env))
        self.wait_until(screen="TitleScreen")
        self.window_id = self.run_xdotool("getactivewindow").strip()

    def run_xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.check_output(command, env=self.env, text=True, timeout=30)

    def wait_until(self, condition=lambda status: True, **expected):
        """Return the game's status once it contains the `expected` items and satisfies `condition`."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        status = {}
        while time.monotonic() < deadline and self.game_process.poll() is None:
            with suppress(FileNotFoundError):
                status = json.loads(self.status_path.read_text())
                if expected.items() <= status.items() and condition(status):
                    return status
            time.sleep(0.02)
        raise AssertionError(f"expected {expected}; exit code {self.game_process.poll()}, last status {status}")

    def send_input(self, *arguments):
        """Run xdotool, and return the status once the game has had a few frames to react."""
        self.run_xdotool(*arguments)
        start_frame = self.wait_until()["frame"]
        return self.wait_until(lambda status: status["frame"] > start_frame + 3)

    def move_pointer(self, widget_key):
        x, y = self.wait_until(lambda status: str(widget_key) in status["widgets"])["widgets"][str(widget_key)]
        self.send_input("mousemove", "--window", self.window_id, round(x * UI_SCALE), round(y * UI_SCALE))

    def click_widget(self, widget_key):
        self.move_pointer(widget_key)
        return self.send_input("click", 1)


@pytest.fixture
def desktop(tmp_path):
    with ExitStack() as exit_stack:
        yield VirtualDesktop(exit_stack, tmp_path / "status.json")


def test_run_is_played_quit_and_resumed_with_keyboard_and_mouse(desktop, data_directory, tmp_path):
    desktop.start("--seed", "7", "--screenshot", tmp_path / "last.png")
    assert desktop.send_input("key", "Return")["screen"] == "CharacterSelectScreen"
    assert desktop.send_input("key", "Return")["seed"] == 7
    desktop.run_xdotool("keydown", "d")
    desktop.wait_until(lambda status: status["x"] > 50)
    desktop.run_xdotool("key", "space")
    desktop.wait_until(dashed=True)
    assert desktop.send_input("key", "Escape")["screen"] == "PauseScreen"
    desktop.run_xdotool("keyup", "d")
    desktop.run_xdotool("key", "Escape")
    desktop.wait_until(screen="RunScreen", vx=0)

    desktop.run_xdotool("mousemove", "--window", desktop.window_id, 320, 5, "mousedown", 1)
    desktop.wait_until(lambda status: status["face_y"] < -0.95 and status["shots"] > 0)
    desktop.run_xdotool("mouseup", 1, "key", "F11")
    desktop.wait_until(size=[800, 600])
    # This point is level with the player only if the aim uses the fullscreen size.
    desktop.run_xdotool("mousemove", 5, 300, "mousedown", 1)
    desktop.wait_until(lambda status: status["face_x"] < -0.995 and status["aims_by_hand"])
    desktop.run_xdotool("mouseup", 1)
    desktop.run_xdotool("key", "alt+Return")
    desktop.wait_until(size=[640, 360])
    desktop.run_xdotool("key", "alt+F4")
    assert desktop.game_process.wait(TIMEOUT_SECONDS) == 0
    assert Image.open(tmp_path / "last.png").size == (640, 360)
    (replay_path,) = (data_directory / "replays").iterdir()
    assert REPLAY_FORMAT.read(replay_path).ticks > 0

    desktop.start()
    assert desktop.click_widget("continue")["seed"] == 7


def test_purchased_card_dragged_into_wand_deals_damage_next_wave(desktop):
    save_run_in_shop()
    desktop.start()
    desktop.click_widget("continue")
    desktop.click_widget(("buy", 0))
    desktop.send_input("key", "Escape")  # drop the purchased card, which the pointer is carrying
    desktop.click_widget(("page", 1))
    desktop.move_pointer(CardLocation(BAG_INDEX, 0))
    desktop.send_input("mousedown", 1)
    desktop.move_pointer(CardLocation(0, 3))
    assert desktop.send_input("mouseup", 1)["wands"][0][-1] == FIRST_OFFER_ID
    desktop.click_widget("next")
    desktop.wait_until(lambda status: status["damage"][3] > 0, wave=2)


def run_spellforge(*arguments):
    command = [sys.executable, "-m", "game", *map(str, arguments)]
    return subprocess.run(command, cwd=PROJECT_ROOT, env=make_headless_environment(), capture_output=True, text=True)


def test_missing_display_error_lists_headless_commands():
    result = run_spellforge()
    assert (result.returncode, result.stdout) == (2, "")
    assert "spellforge sim" in result.stderr
    assert "Traceback" not in result.stderr


def test_headless_screenshot_is_rendered_without_writing_saves(tmp_path, data_directory):
    wand_path = tmp_path / "wand.json"
    wand_path.write_text('{"core_id": "range_core", "slots": [{"spell_id": "action_shotgun", "position": 0}]}')
    result = run_spellforge(
        "--wand", wand_path, "--lang", "zh", "--screenshot", tmp_path / "a.png", "--size", "640x400"
    )
    assert result.returncode == 0, result.stderr
    image = Image.open(tmp_path / "a.png")
    assert image.size == (640, 400)
    red, green, _ = image.getpixel((40, 16))
    assert green > red + 50, "the health bar"
    assert not data_directory.exists()


def test_invalid_wand_is_reported_before_window_opens(tmp_path):
    wand_path = tmp_path / "wand.json"
    wand_path.write_text('{"core_id": "range_cor"}')
    result = run_spellforge("--wand", wand_path)
    assert result.returncode == 2
    assert "wand.json: core_id" in result.stderr
