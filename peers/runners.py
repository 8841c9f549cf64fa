"""One runner for each program: it finds the tool, builds the program and runs a case.

The compiler flags and grid cell sizes are each peer's best, and are part of the baseline.
"""

import os
import shutil
import sys
from abc import ABC, abstractmethod
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar, override

from peers.cases import Case, PeerWorkload
from peers.process import Command, Sample, parse_sample, run_command

PROGRAMS_DIRECTORY = Path(__file__).parent / "programs"
TIMED_TICKS = 300


class NotInstalledError(Exception):
    """A required tool is not installed. The message says what to install."""


class Runner(ABC):
    name: ClassVar[str]
    """The value for --peer, and the key in JSON output."""
    label: ClassVar[str]
    workloads: ClassVar[tuple[PeerWorkload, ...]] = (PeerWorkload.SWARM,)

    @abstractmethod
    def get_version(self) -> str:
        """Return the tool's version. Raise NotInstalledError or ProcessError if the tool does not run."""

    @abstractmethod
    def run_case(self, case: Case) -> Sample:
        """Run `case` once in a new process. Raise NotInstalledError or ProcessError if there is no result."""


class SpellforgeRunner(Runner):
    name = "spellforge"
    label = "Spellforge"
    workloads = tuple(PeerWorkload)

    @override
    def get_version(self) -> str:
        return f"{version('spellforge')} with numba {version('numba')}"

    @override
    def run_case(self, case: Case) -> Sample:
        arguments, time_key = {
            PeerWorkload.SWARM: (["swarm"], "median_ms"),
            PeerWorkload.RELOCK: (["relock"], "worst_ms"),
            PeerWorkload.SPRITES: (["swarm", "--render"], "submit_ms"),
        }[case.workload]
        arguments += ["--bullets", str(case.size.bullet_count), "--enemies", str(case.size.enemy_count)]
        arguments += ["--integrator", "cpu", "--no-installed-mods", "--json"]
        process = run_command([sys.executable, "-m", "game", "bench", *arguments])
        return parse_sample(process, time_key, has_hits=case.workload is PeerWorkload.SWARM)


class CRunner(Runner):
    name = "c"
    label = "C"
    _FLAGS = ("-O3", "-march=native", "-fno-math-errno", "-fno-trapping-math")

    @override
    def get_version(self) -> str:
        return run_command([_find_tool("gcc"), "--version"]).stdout.partition("\n")[0]

    @override
    def run_case(self, case: Case) -> Sample:
        cell_size = 128 if case.size.bullet_count <= 20_000 else 64
        with TemporaryDirectory() as build_directory:
            source, executable = PROGRAMS_DIRECTORY / "swarm.c", Path(build_directory) / "swarm"
            run_command([_find_tool("gcc"), *self._FLAGS, f"-DCELL_SIZE={cell_size}", source, "-o", executable, "-lm"])
            return _run_swarm([executable, *case.size, TIMED_TICKS])


class NumpyRunner(Runner):
    name = "numpy"
    label = "numpy"

    @override
    def get_version(self) -> str:
        return version("numpy")

    @override
    def run_case(self, case: Case) -> Sample:
        cell_size = 128 if case.size.bullet_count <= 2_000 else 32
        return _run_swarm([sys.executable, PROGRAMS_DIRECTORY / "swarm_numpy.py", *case.size, TIMED_TICKS, cell_size])


class LuaJitRunner(Runner):
    name = "luajit"
    label = "LuaJIT"

    @override
    def get_version(self) -> str:
        return run_command([_find_tool("luajit"), "-e", "print(jit.version)"]).stdout.strip().removeprefix("LuaJIT ")

    @override
    def run_case(self, case: Case) -> Sample:
        cell_size = 64 if case.size.bullet_count <= 2_000 else 32
        return _run_swarm([_find_tool("luajit"), PROGRAMS_DIRECTORY / "swarm.lua", *case.size, TIMED_TICKS, cell_size])


class GodotRunner(Runner):
    name = "godot"
    label = "Godot"
    workloads = tuple(PeerWorkload)
    _EXECUTABLE_NAMES = ("godot-template-release", "godot", "godot4")
    _RELOCK_SCENARIO = 2
    _MAX_FRAME_COUNT = 300
    """More than any script needs. Without a limit, Godot runs forever after a script error."""

    @override
    def get_version(self) -> str:
        return run_command([self._find_executable(), "--version"]).stdout.strip()

    @override
    def run_case(self, case: Case) -> Sample:
        user_arguments, time_key = {
            PeerWorkload.SWARM: ([*case.size], "median_ms"),
            PeerWorkload.RELOCK: ([self._RELOCK_SCENARIO, case.size.bullet_count], "worst_ms"),
            PeerWorkload.SPRITES: ([case.size.bullet_count], "update_ms"),
        }[case.workload]
        with TemporaryDirectory() as directory_name:
            project_directory = Path(directory_name)
            executable = self._create_project(project_directory, PROGRAMS_DIRECTORY / f"{case.workload}.gd")
            command: Command = [executable, "--headless"]
            if case.workload is PeerWorkload.SPRITES:
                command = [*_get_display_prefix(), executable, "--audio-driver", "Dummy"]
            # Godot creates godot/ in each XDG directory, a name that its executable may have in `project_directory`.
            user_directory = str(project_directory / "user")
            overrides = dict.fromkeys(("XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"), user_directory)
            process = run_command(
                [*command, "--no-header", "--quit-after", self._MAX_FRAME_COUNT, "--", *user_arguments],
                directory=project_directory,
                environment=os.environ | overrides,
            )
        return parse_sample(process, time_key, has_hits=case.workload is PeerWorkload.SWARM)

    def _find_executable(self) -> Path:
        configured_path = os.environ.get("GODOT")
        for candidate in [configured_path] if configured_path else self._EXECUTABLE_NAMES:
            if path := shutil.which(candidate):
                return Path(path).resolve()
        reason = f"GODOT={configured_path} is not an executable" if configured_path else "godot is not on PATH"
        raise NotInstalledError(f"{reason}. Install Godot 4's release template and set GODOT to it (peers/README.md).")

    def _create_project(self, directory: Path, script: Path) -> Path:
        """Create a project in `directory` whose only node runs `script`, and return its executable."""
        script.copy(directory / "main.gd")
        for file_name in ("project.godot", "main.tscn"):
            (PROGRAMS_DIRECTORY / file_name).copy_into(directory)
        # Only the editor generates this cache, and Godot logs an error without it.
        (directory / ".godot").mkdir()
        (directory / ".godot" / "global_script_class_cache.cfg").write_text("list=[]\n", encoding="utf-8")
        # A release template loads only the project in the directory of its executable, after resolving symlinks.
        source = self._find_executable()
        executable = directory / source.name
        try:
            executable.hardlink_to(source)
        except OSError:
            shutil.copy(source, executable)
        return executable


SPELLFORGE = SpellforgeRunner()
PEERS = {runner.name: runner for runner in (CRunner(), NumpyRunner(), LuaJitRunner(), GodotRunner())}


def _find_tool(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise NotInstalledError(f"{name} is not on PATH. Install it, for example with `apt-get install {name}`.")


def _get_display_prefix() -> list[str]:
    """Return the command prefix that provides a display: empty if there is one already."""
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        return []
    if xvfb_run := shutil.which("xvfb-run"):
        return [xvfb_run, "-a", "-s", "-screen 0 1280x720x24"]
    raise NotInstalledError(
        "sprites needs a display. Set DISPLAY, or install xvfb-run, for example with `apt-get install xvfb xauth`."
    )


def _run_swarm(command: Command) -> Sample:
    return parse_sample(run_command(command), "median_ms", has_hits=True)
