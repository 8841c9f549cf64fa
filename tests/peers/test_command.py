import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from peers.cli import main
from peers.process import Sample
from peers.runners import SpellforgeRunner

PROJECT_ROOT = Path(__file__).parents[2]
TINY_RUN = ["--size", "20x10", "--repeats", "1"]


@pytest.fixture
def tool_directory(tmp_path, monkeypatch):
    """An empty directory that is the whole PATH. Spellforge's runner is stubbed."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("GODOT", raising=False)
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setattr(SpellforgeRunner, "run_case", lambda self, case: Sample(1.0, 100.0))
    return tmp_path


def write_tool(path, script):
    if os.name != "posix":
        pytest.skip("stub tools are shell scripts")
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_numpy_peer_does_the_same_work_as_the_game():
    arguments = ["--size", "1000x1000", "--peer", "numpy", "--repeats", "1", "--json"]
    process = subprocess.run(
        [sys.executable, "-m", "peers", *arguments], cwd=PROJECT_ROOT, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stdout + process.stderr
    report = json.loads(process.stdout)
    assert list(report["environment"]["versions"]) == ["spellforge", "numpy"]
    (case,) = report["cases"]
    assert (case["workload"], case["bullets"], case["enemies"]) == ("swarm", 1000, 1000)
    game, peer = case["results"]["spellforge"], case["results"]["numpy"]
    assert game["status"] == peer["status"] == "ok"
    assert peer["hits_per_tick"] > 0
    assert not peer["hits_mismatch"]
    assert peer["ratio"] == pytest.approx(peer["time_ms"] / game["time_ms"])


def test_missing_tools_are_reported_and_other_peers_run(tool_directory, capsys):
    assert main([*TINY_RUN, "--json"]) == 0
    results = json.loads(capsys.readouterr().out)["cases"][0]["results"]
    assert results["spellforge"]["status"] == results["numpy"]["status"] == "ok"
    for name, hint in [("c", "install gcc"), ("luajit", "install luajit"), ("godot", "set GODOT")]:
        assert results[name]["status"] == "not_installed"
        assert hint in results[name]["error"]


def test_invalid_godot_variable_does_not_fall_back_to_path(tool_directory, monkeypatch, capsys):
    write_tool(tool_directory / "godot", "exit 0")
    monkeypatch.setenv("GODOT", "absent")
    assert main([*TINY_RUN, "--peer", "godot"]) == 0
    assert "Godot, not installed: GODOT=absent is not an executable" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform != "linux", reason="other platforms always have a display")
def test_only_sprites_needs_a_display(tool_directory, capsys):
    write_tool(tool_directory / "godot", """echo '{"median_ms": 2, "worst_ms": 3, "hits_per_tick": 100}'""")
    assert main(["--peer", "godot", "--repeats", "1", "--json"]) == 0
    results = [case["results"]["godot"] for case in json.loads(capsys.readouterr().out)["cases"]]
    assert [result["time_ms"] for result in results] == [2, 2, 2, 3, None]
    assert "xvfb" in results[-1]["error"]


@pytest.mark.parametrize(
    ("script", "expected_message"),
    [
        ("echo 'out of memory' >&2; exit 3", "exited with status 3\n    out of memory"),
        ("printf '%s\\n' 1 2 3 4 5 6 7 8 9 10 11 12 13 14; exit 1", "6\n    ...\n    9"),
        ("echo 'not JSON'", "printed no JSON object with median_ms and hits_per_tick\n    not JSON"),
        ("""echo '{"median_ms": 1}'""", "printed no JSON object with median_ms and hits_per_tick"),
    ],
)
def test_failed_peer_is_reported_with_its_output(script, expected_message, tool_directory, capsys):
    write_tool(tool_directory / "luajit", script)
    assert main([*TINY_RUN, "--peer", "luajit"]) == 1
    output = capsys.readouterr().out
    assert "LuaJIT, failed:" in output
    assert expected_message in output


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["--size", "2000"], "expected BxE"),
        (["--size", "2000x0"], "expected BxE"),
        (["--size", "2000000x10"], "expected BxE"),
        (["--repeats", "0"], "expected a positive integer"),
        (["--peer", "c", "--workload", "relock"], "--peer c does not implement --workload relock"),
    ],
)
def test_invalid_arguments_are_rejected(arguments, expected_message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert expected_message in capsys.readouterr().err
