"""Decides which mods load. Validation is imported lazily, so startup without mods stays fast."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from game.core.directories import get_data_directory
from game.core.errors import InputError, ValidationIssue
lazy from game.mods.validation import validate_mods


@dataclass
class ModSelection:
    loaded: list[Path]
    """In loading order: a later mod overrides an earlier one."""
    rejected: dict[Path, list[ValidationIssue]] = field(default_factory=dict)


def get_mods_directory() -> Path:
    return get_data_directory() / "mods"


def list_installed_mods() -> list[Path]:
    """List the installed mods, sorted by name. A name that starts with "." or "_" disables a mod."""
    return sorted((path for path in get_mods_directory().glob("[!._]*") if path.is_dir()), key=lambda path: path.name)


def select_mods(
    requested: Sequence[Path] = (), *, include_installed: bool = True, skip_invalid: bool = False
) -> ModSelection:
    """Select the installed mods followed by `requested`, rejecting those that are invalid.

    Raises `InputError` if a mod in `requested` is invalid, unless `skip_invalid` is true.
    """
    selection = ModSelection(deduplicate_mods([*(list_installed_mods() if include_installed else ()), *requested]))
    while selection.loaded and (issues := _find_issues(selection.loaded)):
        issues_by_mod = {
            mod: mod_issues for mod in selection.loaded if (mod_issues := _filter_issues_by_mod(mod, issues))
        }
        selection.rejected |= issues_by_mod or _find_first_breaking_mod(selection.loaded)
        selection.loaded = [mod for mod in selection.loaded if mod not in selection.rejected]
    requested_issues = [issue for mod in deduplicate_mods(requested) for issue in selection.rejected.get(mod, ())]
    if requested_issues and not skip_invalid:
        raise InputError(*requested_issues)
    return selection


def deduplicate_mods(mods: Sequence[Path]) -> list[Path]:
    """Keep only the last occurrence of each directory."""
    last_indices = {mod.resolve(): index for index, mod in enumerate(mods)}
    return [mods[index] for index in sorted(last_indices.values())]


def _find_issues(mods: Sequence[Path]) -> list[ValidationIssue]:
    return validate_mods(mods).issues


def _filter_issues_by_mod(mod: Path, issues: list[ValidationIssue]) -> list[ValidationIssue]:
    return [issue for issue in issues if Path(issue.file).is_relative_to(mod)]


def _find_first_breaking_mod(mods: list[Path]) -> dict[Path, list[ValidationIssue]]:
    """Find the first mod whose addition causes issues, for issues that are located outside every mod.

    For example, a mod can shrink a core so that a built-in character's starting wand no longer fits.
    """
    if base_game_issues := _find_issues([]):
        raise InputError(*base_game_issues)
    return next({mod: issues} for count, mod in enumerate(mods, 1) if (issues := _find_issues(mods[:count])))
