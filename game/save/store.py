"""Access to the player's data directory. Writes are atomic, and an unreadable file is never overwritten."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum
from itertools import count
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from game.core.directories import get_data_directory
from game.core.errors import InputError
from game.core.files import write_atomically
from game.save.formats import FileFormat, InvalidSignatureError, UnsupportedVersionError

CRASH_LOG_FILE = "crash_log.txt"
_BACKUP_SUFFIX = ".bak"


class SaveIssue(Enum):
    RESTORED = "restored"  # damaged and quarantined; the backup is in use
    DAMAGED = "damaged"  # damaged and quarantined, with no valid backup
    RUN_LOST = "run_lost"  # both run slots were damaged: offer a new game or the menu
    NEWER_VERSION = "newer"
    UNREADABLE = "unreadable"
    UNWRITABLE = "unwritable"
    SECOND_INSTANCE = "second_copy"
    TAMPERED = "tampered"
    REFUNDED = "refunded"


@dataclass(frozen=True)
class SaveMessage:
    """A save issue to show the player. `file` and `detail` fill the placeholders of the string `locale_key`."""

    issue: SaveIssue
    file: str = ""
    detail: str = ""

    @property
    def locale_key(self) -> str:
        return f"save.{self.issue.value}"


class SaveStore:
    """Locks the data directory while open, so that a second instance is read-only. Create one per process."""

    def __init__(self, directory: Path | None = None) -> None:
        self.directory = directory or get_data_directory()
        self._messages: list[SaveMessage] = []
        self._protected_files: set[str] = set()
        self._failed_files: set[str] = set()
        self._lock = self._acquire_lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._lock:
            self._lock.close()
            self._lock = None

    @property
    def is_writable(self) -> bool:
        return self._lock is not None

    def load[S: BaseModel](self, name: str, file_format: FileFormat[S]) -> S | None:
        """Read `name`, restoring it from its backup if it is damaged. Returns None if there is no valid document."""
        try:
            return self.read(name, file_format)
        except InputError as error:
            is_tampered = isinstance(error, InvalidSignatureError)
        document = None
        with suppress(InputError):
            document = self.read(name + _BACKUP_SUFFIX, file_format)
        recovery_issue = SaveIssue.DAMAGED if document is None else SaveIssue.RESTORED
        self.report_issue(SaveIssue.TAMPERED if is_tampered else recovery_issue, name)
        if document is not None:
            self.write(name, file_format.encode(document))
        return document

    def save[S: BaseModel](self, name: str, file_format: FileFormat[S], document: S) -> bool:
        """Write `name` and its backup. Returns whether `name` was written; if not, an issue has been reported."""
        data = file_format.encode(document)
        is_written = self.write(name, data)
        if is_written:
            self.write(name + _BACKUP_SUFFIX, data)
        return is_written

    def read[S: BaseModel](self, name: str, file_format: FileFormat[S]) -> S | None:
        """Return the document, or None if the file is missing, inaccessible or from a newer version.

        A damaged file is logged and quarantined, and its `InputError` is re-raised.
        """
        try:
            return file_format.read(self.directory / name)
        except UnsupportedVersionError:
            self._protect_file(name, SaveIssue.NEWER_VERSION)
        except InputError as error:
            if not isinstance(error.__cause__, OSError):
                self.append_crash_log(str(error))
                self.quarantine_file(name)
                raise
            if not isinstance(error.__cause__, FileNotFoundError | NotADirectoryError):
                self._protect_file(name, SaveIssue.UNREADABLE, error.__cause__.strerror or "")
        return None

    def write(self, name: str, data: bytes) -> bool:
        if not self.can_modify(name):
            return False
        try:
            write_atomically(self.directory / name, data)
        except OSError as error:
            if name not in self._failed_files:
                self.report_issue(SaveIssue.UNWRITABLE, name, error.strerror or "")
            self._failed_files.add(name)
            return False
        self._failed_files.discard(name)
        return True

    def delete_file(self, name: str) -> None:
        if self.can_modify(name):
            with suppress(OSError):
                (self.directory / name).unlink()

    def can_modify(self, name: str) -> bool:
        return self.is_writable and name not in self._protected_files

    def quarantine_file(self, name: str) -> None:
        """Rename a file to an unused `.damaged-N` name. If that fails, protect it from being overwritten."""
        candidate_paths = (self.directory / f"{name}.damaged-{suffix}" for suffix in count(1))
        try:
            if self.is_writable:
                (self.directory / name).rename(next(path for path in candidate_paths if not path.exists()))
        except OSError:
            self._protected_files.add(name)

    def append_crash_log(self, text: str) -> None:
        """Append `text` to the crash log with a timestamp, ignoring I/O errors."""
        with suppress(OSError), (self.directory / CRASH_LOG_FILE).open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC\n{text.rstrip()}\n\n")

    def report_issue(self, issue: SaveIssue, file: str = "", detail: str = "") -> None:
        self._messages.append(SaveMessage(issue, file, detail))

    def drain_messages(self) -> list[SaveMessage]:
        """Return the messages reported since the previous call."""
        messages = self._messages
        self._messages = []
        return messages

    def _protect_file(self, name: str, issue: SaveIssue, detail: str = "") -> None:
        if name not in self._protected_files:
            self._protected_files.add(name)
            self.report_issue(issue, name, detail)

    def _acquire_lock(self) -> sqlite3.Connection | None:
        """Lock the directory, or report an issue and return None.

        SQLite provides the standard library's only portable file lock that is released when its process ends.
        """
        lock = None
        path = self.directory / ".lock"
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            if path.exists() and path.stat().st_size:  # SQLite would reject it as a corrupt database
                path.unlink()
            lock = sqlite3.connect(path, timeout=0)
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            if lock:
                lock.close()
            is_busy = isinstance(error, sqlite3.Error) and error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            issue = SaveIssue.SECOND_INSTANCE if is_busy else SaveIssue.UNWRITABLE
            self.report_issue(issue, str(self.directory), str(error))
            return None
        return lock
