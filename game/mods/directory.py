"""Checks the layout and size of a mod's directory, before any of its files is read."""

from collections.abc import Iterator
from pathlib import Path, PurePath

from game.content.catalogue import DEFINITION_SCHEMAS
from game.content.localization import LANGUAGES
from game.core.errors import InputError, ValidationIssue, format_unknown_name
from game.render.effects.library import OVERRIDES_FILE_NAME

MAX_FILES = 20_000
MAX_CONTENT_BYTES = 64 * 2**20
"""The limit on the total size of the files that the game loads from one mod."""

_JSON_DIRECTORIES = (*DEFINITION_SCHEMAS, "effects", "figures", *(f"locales/{language}" for language in LANGUAGES))
SUFFIX_BY_DIRECTORY = dict.fromkeys(_JSON_DIRECTORIES, ".json") | {"patterns": ".xml"}
"""The directories that the game loads, and the file suffix that each requires."""
_IGNORED_DIRECTORIES = ("docs", "scenes", "schemas", "wands")
"""Directories that may contain data files that are not loaded as content."""
_DATA_SUFFIXES = (".json", ".xml", ".jsonc", ".json5", ".yaml", ".yml", ".json.txt", ".xml.txt")


def find_unloaded_files(mod: Path) -> list[ValidationIssue]:
    """Return an issue for each data file or directory that the loaders would silently skip.

    Raises `InputError` if `mod` is unsafe to read: it exceeds a limit, or contains a link or a special file.
    """
    issues: dict[ValidationIssue, None] = {}  # an ordered set
    top_level_files: list[Path] = []
    loaded_count = total_bytes = 0
    for path in _iter_mod_files(mod):
        directory = path.relative_to(mod).parent
        name = path.name.lower()
        suffix = SUFFIX_BY_DIRECTORY.get(directory.as_posix())
        if (suffix and name.endswith(suffix)) or path == mod / OVERRIDES_FILE_NAME:
            loaded_count += 1
            total_bytes += path.stat().st_size
        elif name.endswith(_DATA_SUFFIXES) and not directory.parts:
            top_level_files.append(path)
        elif name.endswith(_DATA_SUFFIXES) and suffix:
            reason = f"is not loaded: files in {directory.as_posix()} must end in {suffix}"
            issues[ValidationIssue(str(path), "", reason)] = None
        elif name.endswith(_DATA_SUFFIXES) and directory.parts[0] not in _IGNORED_DIRECTORIES:
            issues[ValidationIssue(str(mod / directory), "", _explain_unloaded_directory(directory))] = None
    if total_bytes > MAX_CONTENT_BYTES:
        reason = f"its content is larger than the limit of {MAX_CONTENT_BYTES:,} bytes"
        raise InputError(ValidationIssue(str(mod), "", reason))
    for path in top_level_files:
        if path.name.lower().startswith(("effect", "override")):
            issues[ValidationIssue(str(path), "", f"is not loaded: overrides go in {OVERRIDES_FILE_NAME}")] = None
        elif not loaded_count:
            issues[ValidationIssue(str(path), "", "is not loaded: content goes in a directory such as cards")] = None
    return list(issues)


def _explain_unloaded_directory(directory: PurePath) -> str:
    if directory.name.lower() in SUFFIX_BY_DIRECTORY and len(directory.parts) > 1:
        return f"is not loaded: {directory.name.lower()} goes directly in the mod's root directory"
    if directory.parts[0] in SUFFIX_BY_DIRECTORY:
        return f"is not loaded: files go directly in {directory.parts[0]}"
    if directory.as_posix().lower() in SUFFIX_BY_DIRECTORY:
        return f"is not loaded: write its name in lower case, as {directory.as_posix().lower()!r}"
    return format_unknown_name("directory", directory.as_posix(), SUFFIX_BY_DIRECTORY)


def _iter_mod_files(mod: Path) -> Iterator[Path]:
    """Yield all files except hidden ones, which no loader reads. Raises `InputError` for any link or special file."""
    pending_directories = [mod]
    issues = []
    entry_count = 0
    try:
        while pending_directories:
            for path in sorted(pending_directories.pop().iterdir()):
                entry_count += 1
                if entry_count > MAX_FILES:
                    raise InputError(ValidationIssue(str(mod), "", f"has more than the limit of {MAX_FILES:,} files"))
                if path.name.startswith("."):
                    continue
                if path.is_symlink() or (path.is_dir() and path.resolve().parent != path.parent.resolve()):
                    issues.append(ValidationIssue(str(path), "", "is a link; a mod can only read its own files"))
                elif path.is_dir() and path.suffix.lower() not in _DATA_SUFFIXES:
                    pending_directories.append(path)
                elif path.is_file():
                    yield path
                else:
                    issues.append(ValidationIssue(str(path), "", "is not an ordinary file"))
    except OSError as error:
        issues.append(ValidationIssue(str(error.filename or mod), "", f"cannot be read: {error.strerror}"))
    if issues:
        raise InputError(*issues)
