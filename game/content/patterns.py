"""Finds and compiles the BulletML files of the game and its mods."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from game.bulletml.bytecode import BulletMLProgram
from game.bulletml.compiler import compile_patterns
from game.bulletml.parser import read_pattern
from game.content.file_discovery import list_xml_files
from game.core.errors import InputError, ValidationIssue


def find_pattern_files(roots: Iterable[Path]) -> dict[str, Path]:
    """Map each pattern id to its file. A later root overrides an earlier one."""
    return {path.stem.lower(): path for root in roots for path in list_xml_files(root / "patterns")}


def load_patterns(files: Mapping[str, Path]) -> BulletMLProgram:
    """Parse and link `files`. Raises `InputError` with the first issue of each file."""
    documents = {}
    issues: list[ValidationIssue] = []
    for pattern_id, path in files.items():
        try:
            documents[pattern_id] = document = read_pattern(path)
            if not document.top_actions:
                document.root.raise_error("has no entry point: no <action> has a label that starts with 'top'")
        except InputError as error:
            issues += error.issues
    try:
        program = compile_patterns(documents)
    except InputError as error:
        issues += error.issues
    if issues:
        raise InputError(*issues)
    return program
