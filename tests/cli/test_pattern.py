import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from game.cli.main import main
from game.core.directories import get_assets_directory

RING_PATTERN_PATH = str(get_assets_directory() / "patterns/elite_nova.xml")


@pytest.fixture
def write_pattern(tmp_path):
    def write(name, body):
        (tmp_path / name).write_text(f'<bulletml><action label="top">{body}</action></bulletml>')
        return str(tmp_path / name)

    return write


def test_a_trace_has_a_line_for_each_file_even_after_an_error(write_pattern, capsys):
    loop_body = "<fire><speed>$rank+$rand</speed><bullet/></fire><wait>2</wait>"
    valid_path = write_pattern("valid.xml", f"<repeat><times>9</times><action>{loop_body}</action></repeat>")
    options = ["--rank", "1", "--rand", ".25", "--frames", "3", "--json"]
    assert main(["pattern", "missing.xml", valid_path, *options]) == 2
    output = capsys.readouterr()
    missing, traced = map(json.loads, output.out.splitlines())
    assert missing["error"].startswith("missing.xml: cannot be read")
    assert missing["error"] in output.err
    assert traced == {"file": valid_path, "shots": [[0, 0, 0, 168.76187, 1.25], [2, 0, 0, 168.76187, 1.25]]}


@pytest.mark.parametrize("option", [["--rank", "nan"], ["--rand", "-1"], ["--rank", "hard"], ["--frames", "1e9"]])
def test_invalid_options_are_rejected(option, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["pattern", RING_PATTERN_PATH, "--json", *option])
    assert option[0] in capsys.readouterr().err


def test_a_screenshot_shows_the_bullets(tmp_path):
    def count_red_pixels(*options):
        arguments = ["pattern", RING_PATTERN_PATH, "--screenshot", str(tmp_path / "p.png"), "--size", "480x270"]
        assert main([*arguments, *options]) == 0
        pixels = np.asarray(Image.open(tmp_path / "p.png"))
        assert pixels.shape[:2] == (270, 480)
        return np.count_nonzero((pixels[..., 0] > 200) & (pixels[..., 1] < 110))

    assert count_red_pixels() > count_red_pixels("--frames", "0") + 100


def test_a_budget_stops_a_preview(write_pattern, tmp_path, capsys):
    recursive_path = write_pattern("recursive.xml", '<actionRef label="top"/>')
    assert main(["pattern", recursive_path, "--screenshot", str(tmp_path / "p.png")]) == 2
    assert "recursive.xml: line 1, <action>: stopped by the budget" in capsys.readouterr().err


def run_script_without_display(script, **variables):
    """Run `script` in a subprocess, because a window and a headless context cannot share a process."""
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and "SDL" not in key}
    command = [sys.executable, "-c", f"from game.cli.main import main\n{script}", RING_PATTERN_PATH]
    return subprocess.run(command, env=environment | variables, capture_output=True, text=True, timeout=300)


def test_without_a_display_the_error_suggests_screenshot_and_json():
    result = run_script_without_display("import sys; sys.exit(main(['pattern', sys.argv[1]]))")
    assert result.returncode == 2
    assert "--screenshot" in result.stderr
    assert "--json" in result.stderr


def test_the_window_loops_until_escape():
    script = """
import sys, pygame
from game.app.pattern_preview import PatternPreview
start_battle = PatternPreview.start_battle
battles = []
def start_battle_and_escape_on_third(self, file):
    battles.append(start_battle(self, file))
    if len(battles) == 3:
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE))
    return battles[-1]
PatternPreview.start_battle = start_battle_and_escape_on_third
exit_code = main(["pattern", sys.argv[1], "--frames", "5", "--size", "640x360"])
print(exit_code, len(battles), battles[0].state.hostile_bullets.header.count)
"""
    assert run_script_without_display(script, SDL_VIDEODRIVER="offscreen").stdout.splitlines()[-1] == "0 3 12"
