"""Runs benchmark processes and parses their output."""

import json
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

type Command = Sequence[str | int | Path]

_QUOTED_LINE_COUNT = 6


class ProcessError(Exception):
    """A process did not start, exited with a non-zero status, or printed no valid result."""


@dataclass(frozen=True)
class Sample:
    """The result of one run."""

    time_ms: float
    hits_per_tick: float | None = None
    build: str | None = None


def run_command(
    command: Command, *, directory: Path | None = None, environment: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Run `command` and capture its output. Raise ProcessError unless it exits with status 0."""
    arguments = [str(argument) for argument in command]
    try:
        process = subprocess.run(
            arguments, cwd=directory, env=environment, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
    except OSError as error:
        raise ProcessError(f"cannot start {arguments[0]}: {error.strerror}") from error
    if process.returncode < 0:
        raise _build_error(process, f"was terminated by signal {-process.returncode}")
    if process.returncode > 0:
        raise _build_error(process, f"exited with status {process.returncode}")
    return process


def parse_sample(process: subprocess.CompletedProcess[str], time_key: str, *, has_hits: bool) -> Sample:
    """Parse the last JSON object in the standard output of `process`. Godot also logs to that stream."""
    json_lines = [line for line in process.stdout.splitlines() if line.startswith("{")]
    try:
        result = json.loads(json_lines[-1])
        hits_per_tick = float(result["hits_per_tick"]) if has_hits else None
        return Sample(float(result[time_key]), hits_per_tick, result.get("build"))
    except (IndexError, KeyError, TypeError, ValueError) as error:
        keys = f"{time_key} and hits_per_tick" if has_hits else time_key
        raise _build_error(process, f"printed no JSON object with {keys}") from error


def _build_error(process: subprocess.CompletedProcess[str], reason: str) -> ProcessError:
    output_lines = process.stdout.splitlines() + process.stderr.splitlines()
    # gcc and Godot print the cause first, and Python prints it last.
    if len(output_lines) > 2 * _QUOTED_LINE_COUNT:
        output_lines[_QUOTED_LINE_COUNT:-_QUOTED_LINE_COUNT] = ["..."]
    return ProcessError("\n    ".join([f"`{shlex.join(process.args)}` {reason}", *output_lines]))
