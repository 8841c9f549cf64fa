"""Runs many `spellforge` command lines in one subprocess, with kernels compiled as they are for players."""

import io
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import game
from game.cli.main import main

SOURCE_ROOT = Path(game.__file__).parents[1]


class CliResult(NamedTuple):
    exit_status: int
    stdout: str
    stderr: str

    def parse_report(self) -> dict[str, Any]:
        """Parse the output of a command that ran with `--json`."""
        assert self.stdout, f"exit status {self.exit_status} with no report: {self.stderr}"
        return json.loads(self.stdout)


def run_batch(command_lines: Sequence[Sequence[str | Path]], data_directory: Path) -> list[CliResult]:
    """Return one result per command line. Bounds checks are off, because they select another kernel call path."""
    process = subprocess.run(
        [sys.executable, "-m", __spec__.name],
        input=json.dumps(command_lines, default=str),
        stdout=subprocess.PIPE,
        text=True,
        cwd=SOURCE_ROOT,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "0", "SPELLFORGE_HOME": str(data_directory)},
    )
    results = [CliResult(*json.loads(line)) for line in process.stdout.splitlines()]
    if process.returncode:
        unfinished = [" ".join(map(str, arguments)) for arguments in command_lines[len(results) :]]
        raise RuntimeError(f"exit status {process.returncode} in: {next(iter(unfinished), 'interpreter shutdown')}")
    return results


def _run_command_line(arguments: list[str]) -> CliResult:
    with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
        exit_status = main(arguments)
    return CliResult(exit_status, stdout.getvalue(), stderr.getvalue())


if __name__ == "__main__":
    for command_line in json.load(sys.stdin):
        print(json.dumps(_run_command_line(command_line)), flush=True)
