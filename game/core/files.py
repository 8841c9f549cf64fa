"""Size-limited file reads and atomic file writes."""

import os
import time
from contextlib import suppress
from errno import EACCES
from pathlib import Path

from game.core.errors import InputError, ValidationIssue

_RETRY_DELAYS_SECONDS = (0.01, 0.03, 0.1, 0.2)


def read_bytes(path: Path, limit: int) -> bytes:
    """Return the contents of `path`. Raise `InputError` if it is unreadable or larger than `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(ValidationIssue(str(path), "", f"cannot be read: {error.strerror}")) from error
    if len(data) > limit:
        raise InputError(ValidationIssue(str(path), "", f"the file is larger than the limit of {limit:,} bytes"))
    return data


def write_bytes(path: Path, data: bytes) -> None:
    """Call `write_atomically` for a file that the user requested, and raise `InputError` on failure."""
    try:
        write_atomically(path, data)
    except OSError as error:
        raise InputError(ValidationIssue(str(path), "", f"cannot be written: {error.strerror}")) from error


def write_atomically(path: Path, data: bytes) -> None:
    """Write `data` to `path`. After a failure or a crash, the file has either its old or its new contents in full."""
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(EACCES, os.strerror(EACCES), str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.tmp")
    try:
        with temporary_path.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace_with_retries(temporary_path, path)
    finally:
        temporary_path.unlink(missing_ok=True)


def _replace_with_retries(temporary_path: Path, path: Path) -> None:
    """Retry the rename, which fails on Windows while another process, such as a virus scanner, has either file open."""
    for seconds in _RETRY_DELAYS_SECONDS:
        with suppress(PermissionError):
            temporary_path.replace(path)
            return
        time.sleep(seconds)
    temporary_path.replace(path)
