"""Describes the machine and the tools that a comparison ran on."""

import os
import platform
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from peers.process import ProcessError
from peers.runners import NotInstalledError, Runner


@dataclass(frozen=True)
class Environment:
    cpu: str
    core_count: int | None
    platform: str
    python: str
    versions: dict[str, str | None]
    """By runner name. None if the tool does not run."""


def detect_environment(runners: Sequence[Runner]) -> Environment:
    versions = {runner.name: _find_version(runner) for runner in runners}
    return Environment(_get_cpu_name(), os.cpu_count(), platform.platform(), platform.python_version(), versions)


def _find_version(runner: Runner) -> str | None:
    try:
        return runner.get_version()
    except NotInstalledError, ProcessError:
        return None  # running a case reports the cause


def _get_cpu_name() -> str:
    # On Linux, platform.processor() gives the architecture at most.
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
