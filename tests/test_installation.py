"""Runs the game installed outside this checkout. Each case recompiles every kernel."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.soak

ROOT = Path(__file__).parents[1]
UV = os.environ.get("UV", "uv")
SIM_ARGUMENTS = ["sim", "--seed", "3", "--waves", "6", "--integrator", "cpu", "--json"]


def run_command(*command, cwd=ROOT, **environment):
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "0"} | environment
    return subprocess.run(command, cwd=cwd, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def expected_checksum():
    return json.loads(run_command(sys.executable, "-m", "game", *SIM_ARGUMENTS))["checksum"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_game_runs_installed_in_a_path_with_spaces_and_non_ascii(source, expected_checksum, tmp_path):
    home = tmp_path / "法师 的 home"
    if source == "wheel":
        run_command(UV, "build", "--wheel", "--out-dir", tmp_path)
    run_command(UV, "venv", "--python", sys.executable, home / "venv")
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    run_command(UV, "pip", "install", "--python", home / "venv", package)
    program = home / "venv" / ("Scripts" if os.name == "nt" else "bin") / "spellforge"

    def list_installed_files():
        return {path for path in (home / "venv").rglob("*") if path.is_file() and path.suffix != ".pyc"}

    original_files = list_installed_files()
    environment = {"SPELLFORGE_HOME": str(home / "data"), "XDG_CACHE_HOME": str(home / "cache")}
    result = run_command(program, *SIM_ARGUMENTS, "--save", "--screenshot", "last.png", cwd=home, **environment)
    assert json.loads(result)["checksum"] == expected_checksum
    assert (home / "last.png").is_file()
    assert list_installed_files() == original_files, "the game wrote into its installation directory"
