import json
import os
import subprocess
import sys

import pytest
from PIL import Image

from game.cli.main import main


def run_json_command(capsys, *arguments, exit_code=0):
    assert main([*map(str, arguments), "--json"]) == exit_code
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.fixture(scope="module")
def replay_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("replays") / "run.json"
    assert main(["sim", "--seed", "3", "--waves", "1", "--record", str(path)]) == 0
    return path


def write_edited_replay(recording, directory, **changes):
    (directory / "edited.json").write_text(json.dumps(json.loads(recording.read_text()) | changes))
    return directory / "edited.json"


def test_saving_and_resuming_matches_an_uninterrupted_run(capsys, data_directory):
    (uninterrupted,) = run_json_command(capsys, "sim", "--seed", 3, "--waves", 2)
    assert (uninterrupted["outcome"], uninterrupted["wave"], data_directory.exists()) == ("stopped", 2, False)
    assert min(uninterrupted["ticks"], uninterrupted["peak_bullets"], uninterrupted["peak_enemies"]) > 0
    run_json_command(capsys, "sim", "--seed", 3, "--waves", 1, "--save")
    assert run_json_command(capsys, "sim", "--waves", 2, "--resume") == [uninterrupted]


def test_parallel_runs_match_single_runs(capsys, replay_path, tmp_path):
    reports = run_json_command(capsys, "sim", "--seed", 2, "--runs", 2, "--waves", 1, "--record", tmp_path / "run.json")
    assert [report["seed"] for report in reports] == [2, 3]
    assert (tmp_path / "run-3.json").read_bytes() == replay_path.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--resume"], "no saved run"),
        (["--character", "gamblr", "--runs", "2"], "did you mean 'gambler'"),
        (["--runs", "2", "--save"], "one run at a time"),
    ],
)
def test_invalid_options_report_the_reason(capsys, arguments, reason):
    assert main(["sim", *arguments]) == 2
    assert reason in capsys.readouterr().err


def test_a_replay_verifies_with_the_other_integrator(capsys, replay_path):
    (summary,) = run_json_command(capsys, "replay", replay_path)
    (report,) = run_json_command(capsys, "replay", replay_path, "--verify", "--integrator", "gpu")
    assert report == summary | {"ok": True}


def test_a_mismatch_fails_the_check_and_names_its_tick(capsys, replay_path, tmp_path):
    edited_path = write_edited_replay(replay_path, tmp_path, setup={"seed": 4})
    (report,) = run_json_command(capsys, "replay", edited_path, "--verify", exit_code=1)
    assert (report["ok"], report["first_bad_tick"]) == (False, 60)


def test_an_incompatible_replay_reports_its_summary_and_the_reason(capsys, replay_path, tmp_path):
    assert main(["replay", str(write_edited_replay(replay_path, tmp_path, rules=0)), "--verify"]) == 1
    assert "other rules" in capsys.readouterr().out
    (report,) = run_json_command(capsys, "replay", write_edited_replay(replay_path, tmp_path, content="0"))
    assert (report["seed"], report["wave"], report["obstacle"]) == (3, 1, "other_content")


def test_a_truncated_replay_is_invalid_input(capsys, replay_path, tmp_path):
    (tmp_path / "cut.json").write_bytes(replay_path.read_bytes()[:500])
    assert main(["replay", str(tmp_path / "cut.json"), "--verify"]) == 2
    assert "cut.json: line" in capsys.readouterr().err


def test_an_exported_gif_and_screenshot_have_the_requested_frames_and_size(capsys, replay_path, tmp_path):
    gif, png = tmp_path / "run.gif", tmp_path / "run.png"
    arguments = ("--export", gif, "--start", 5, "--seconds", 1, "--screenshot", png, "--size", "96x54")
    run_json_command(capsys, "replay", replay_path, *arguments)
    with Image.open(gif) as animation, Image.open(png) as screenshot:
        assert (animation.n_frames, animation.size, animation.info["duration"]) == (20, (96, 54), 50)
        assert screenshot.size == (96, 54)
    assert main(["replay", str(replay_path), "--export", str(gif), "--start", "999"]) == 2


@pytest.mark.soak
def test_a_whole_run_resumes_at_every_shop_and_verifies_on_the_gpu(capsys, tmp_path):
    reports = (run_json_command(capsys, "sim", "--seed", seed, "--waves", 21)[0] for seed in range(1, 10))
    uninterrupted = next(report for report in reports if report["outcome"] == "won")
    run_json_command(capsys, "sim", "--seed", uninterrupted["seed"], "--waves", 1, "--save")
    for wave in range(2, uninterrupted["wave"] + 1):
        (resumed,) = run_json_command(
            capsys, "sim", "--waves", wave, "--save", "--resume", "--record", tmp_path / "run.json"
        )
    assert resumed == uninterrupted
    (report,) = run_json_command(capsys, "replay", tmp_path / "run.json", "--verify", "--integrator", "gpu")
    assert (report["ok"], report["checksum"]) == (True, uninterrupted["checksum"])


@pytest.mark.soak
def test_a_run_is_independent_of_cpu_target_thread_count_and_hash_seed(capsys, tmp_path):
    arguments = ["sim", "--seed", "2", "--waves", "12"]
    environment = {"NUMBA_CPU_NAME": "generic", "NUMBA_NUM_THREADS": "1", "PYTHONHASHSEED": "7"}
    command = [sys.executable, "-m", "game", *arguments, "--json"]
    stdout = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True).stdout
    assert [json.loads(stdout)] == run_json_command(capsys, *arguments)
