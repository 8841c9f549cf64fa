import errno
import json
import os
import signal
import subprocess
import sys

import pytest
from PIL import Image

from game.cli.main import COMMANDS, build_parser, main
from game.core.directories import get_assets_directory

GAME_COMMAND = [sys.executable, "-m", "game"]
WAND_PATH = str(get_assets_directory() / "wands" / "02_volley.json")


def test_options_may_come_before_the_command(capsys):
    assert main(["--json", "--lang", "zh", "wand", WAND_PATH]) == 0
    assert json.loads(capsys.readouterr().out)["code"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_a_language(command):
    files = ["file"] * (command in ("replay", "wand", "scene", "pattern", "schemas"))
    assert build_parser().parse_args([command, *files, "--lang", "ZH"]).lang == "zh"


def test_wand_reports_the_same_on_the_gpu_and_saves_a_screenshot(capsys, tmp_path):
    main(["wand", WAND_PATH, "--json", "--integrator", "cpu"])
    main(
        ["wand", WAND_PATH, "--json", "--integrator", "gpu", "--screenshot", str(tmp_path / "a.png"), "--size", "64x48"]
    )
    cpu_report, gpu_report = capsys.readouterr().out.splitlines()
    assert (cpu_report, Image.open(tmp_path / "a.png").size) == (gpu_report, (64, 48))


@pytest.mark.parametrize(
    ("option", "name", "reason"),
    [("--record", "", "regular file"), ("--screenshot", "a.txt", ".png"), ("--screenshot", "no/a.png", "no directory")],
)
def test_an_invalid_output_path_is_rejected_during_parsing(capsys, tmp_path, option, name, reason):
    with pytest.raises(SystemExit, match="2"):
        main(["sim", option, str(tmp_path / name)])
    assert reason in capsys.readouterr().err


def test_an_unexpanded_wildcard_is_expanded(capsys):
    assert main(["pattern", str(get_assets_directory() / "patterns" / "elite_*.xml"), "--json", "--frames", "1"]) == 0
    pattern_count = len(list(get_assets_directory().glob("patterns/elite_*.xml")))
    assert len(capsys.readouterr().out.splitlines()) == pattern_count > 1


def test_wildcards_work_in_any_command_and_in_a_directory_with_brackets(capsys, tmp_path):
    for name in ("mod_a", "mod_b"):
        (tmp_path / "[old]" / name).mkdir(parents=True)
    assert main(["check", str(tmp_path / "[old]" / "m*_?")]) == 0
    assert "with mod_a, mod_b:" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" ", "is empty"),
        ('{"ticks": 1', "ends too soon"),
        ('{"ticks": 1 // one\n}', "comments"),
        ('{"ticks": 1,\n}', "comma"),
        ("{'ticks': 1}", "at \"'ticks'"),
    ],
)
def test_malformed_json_is_explained(capsys, tmp_path, text, reason):
    (tmp_path / "scene.json").write_text(text)
    assert main(["scene", str(tmp_path / "scene.json")]) == 2
    assert reason in capsys.readouterr().err


def test_commands_that_do_not_render_need_no_opengl(tmp_path):
    bullets = [{"pos": [0, 0], "vel": [1, 0]}] * 3000
    (tmp_path / "scene.json").write_text(json.dumps({"ticks": 2, "bullets": bullets}))
    commands = [
        ["scene", "scene.json"],
        ["sim", "--waves", "1", "--record", "run.json"],
        ["replay", "run.json", "--verify"],
        ["wand", WAND_PATH],
        ["bench", "swarm", "--bullets", "10", "--enemies", "10"],
        ["pattern", str(get_assets_directory() / "patterns" / "elite_nova.xml")],
        ["scene", "scene.json", "--integrator", "gpu"],
    ]
    script = f"from game.cli.main import main; print([main([*arguments, '--json']) for arguments in {commands}])"
    environment = os.environ | {
        "__EGL_VENDOR_LIBRARY_FILENAMES": "none",
        "PYTHONPATH": str(get_assets_directory().parent),
    }
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True)
    *reports, exit_codes = map(json.loads, result.stdout.splitlines())
    assert (len(reports), exit_codes) == (6, [0, 0, 0, 0, 0, 0, 2])
    assert b"OpenGL" in result.stderr and b"Traceback" not in result.stderr


def test_an_os_error_is_reported_as_invalid_input(capsys):
    with pytest.raises(SystemExit, match="2"):
        sys.exit(main(["check", "a" * 300]))
    assert "a" * 300 in capsys.readouterr().err


def test_doctor_names_a_directory_that_cannot_be_written(data_directory):
    data_directory.touch()
    result = subprocess.run([*GAME_COMMAND, "doctor", "--json"], capture_output=True)
    assert result.returncode == 1
    assert json.loads(result.stdout)["problems"] == [f"The data folder cannot be written: {data_directory}"]


def test_doctor_output_is_localized(data_directory):
    data_directory.touch()
    environment = os.environ | {"PYTHONUTF8": "1"}
    command = [*GAME_COMMAND, "--lang", "zh", "doctor"]
    output = subprocess.run(command, env=environment, capture_output=True).stdout.decode()
    assert "渲染器" in output and "无法写入数据文件夹" in output


def test_a_closed_pipe_is_silent():
    read_fd, write_fd = os.pipe()
    os.close(read_fd)
    result = subprocess.run([*GAME_COMMAND, "cards"], stdout=write_fd, stderr=subprocess.PIPE, text=True)
    os.close(write_fd)
    assert (result.returncode, result.stderr) == (141, "")


def test_a_closed_pipe_is_silent_on_windows(capsys, monkeypatch):
    def raise_windows_pipe_error(args):
        monkeypatch.setattr(sys, "platform", "win32")
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setitem(COMMANDS, "cards", COMMANDS["cards"]._replace(run=raise_windows_pipe_error))
    assert (main(["cards"]), capsys.readouterr().err) == (141, "")


def test_ctrl_c_stops_every_worker_silently():
    command = [*GAME_COMMAND, "sim", "--runs", "1000", "--jobs", "1", "--waves", "1", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        assert json.loads(process.stdout.readline())["seed"] == 1
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)


@pytest.mark.soak
def test_an_unwritable_cache_is_reported_and_not_fatal(tmp_path):
    (tmp_path / "file").touch()
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "file")}
    command = [*GAME_COMMAND, "sim", "--waves", "1", "--json", "--screenshot", tmp_path / "a.png"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (result.returncode, json.loads(result.stdout)["wave"]) == (0, 1)
    assert "compile at each start" in result.stderr and "Traceback" not in result.stderr
