"""Report on graphics, audio, gamepads and directories."""

import argparse
import contextlib
import os
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

lazy import pygame
lazy from rich.console import Console
lazy from rich.table import Table

from game.cli.exit_codes import EXIT_CHECK_FAILED
from game.cli.options import add_json_option, add_language_option, print_json
from gpu.errors import GraphicsError
lazy from game.app.window import init_video
lazy from game.audio.system import AudioSystem
lazy from game.content.localization import StringTable
lazy from game.core.directories import get_assets_directory, get_cache_directory, get_data_directory
lazy from game.render.integrators import GpuIntegrator, is_bit_exact
lazy from gpu.context import get_headless_context, get_renderer_name, has_compute_shaders, is_software_renderer
lazy from gpu.quality import detect_preset_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)
    add_language_option(parser)


def run(args: argparse.Namespace) -> int:
    strings = StringTable(args.lang)
    issues: list[str] = []
    report = _probe_system() | _probe_graphics(issues) | _probe_devices() | _probe_directories(issues, strings)
    if args.json:
        print_json(report | {"ok": not issues, "problems": issues})
    else:
        _print_table(report, issues, strings)
    return EXIT_CHECK_FAILED if issues else 0


def _probe_system() -> dict[str, Any]:
    libraries = {name: version(name) for name in ("numpy", "numba", "moderngl", "pygame-ce")}
    return {"system": platform.platform(), "python": platform.python_version(), "libraries": libraries}


def _probe_graphics(issues: list[str]) -> dict[str, Any]:
    keys = ("gl_version", "renderer", "software", "quality", "compute", "compute_exact")
    report: dict[str, Any] = dict.fromkeys(keys)
    try:
        ctx = get_headless_context()
        report |= {
            "gl_version": ctx.info["GL_VERSION"],
            "renderer": get_renderer_name(ctx),
            "software": is_software_renderer(ctx),
        }
        report |= {"quality": detect_preset_name(ctx), "compute": has_compute_shaders(ctx)}
        report["compute_exact"] = is_bit_exact(GpuIntegrator(ctx)) if has_compute_shaders(ctx) else None
    except GraphicsError as error:
        issues.append(str(error))
    return report


def _probe_devices() -> dict[str, Any]:
    report: dict[str, Any] = {"display": None}
    with contextlib.suppress(GraphicsError):
        init_video()
        report["display"] = pygame.display.get_driver()
    with contextlib.closing(AudioSystem()) as audio:
        report["audio"] = audio.describe_status()
    pygame.joystick.init()
    report["pads"] = [pygame.Joystick(index).get_name() for index in range(pygame.joystick.get_count())]
    pygame.quit()
    return report


def _probe_directories(issues: list[str], strings: StringTable) -> dict[str, Any]:
    directories = {"data": get_data_directory(), "cache": get_cache_directory()}
    issues += [
        strings(f"doctor.unwritable.{name}", path=path) for name, path in directories.items() if not _is_writable(path)
    ]
    return {"folders": {name: str(path) for name, path in (directories | {"assets": get_assets_directory()}).items()}}


def _is_writable(directory: Path) -> bool:
    """Return whether `directory`, or else its nearest existing ancestor, is writable.

    Creates a probe file, because `os.access` reports every directory as writable on Windows.
    """
    existing_ancestor = next(path for path in (directory, *directory.absolute().parents) if path.exists())
    probe_file = existing_ancestor / f".spellforge-{os.getpid()}"
    try:
        probe_file.touch()
        probe_file.unlink()
    except OSError:
        return False
    return True


def _print_table(report: dict[str, Any], issues: list[str], strings: StringTable) -> None:
    table = Table(show_header=False, box=None)
    table.add_column(style="bold")
    table.add_column(overflow="fold")
    for key, value in report.items():
        table.add_row(strings(f"doctor.{key}"), _format_value(value, strings))
    console = Console(markup=False, highlight=False)
    console.print(table)
    for issue in issues:
        console.print(issue, style="yellow")


def _format_value(value: object, strings: StringTable) -> str:
    if isinstance(value, bool):
        return strings("doctor.yes" if value else "doctor.no")
    if isinstance(value, dict):
        return "\n".join(f"{name}: {item}" for name, item in value.items())
    return ("\n".join(value) if isinstance(value, list) else str(value or "")) or strings("doctor.none")
