from errno import EACCES
from pathlib import Path

import pytest

from game.core.errors import InputError
from game.core.files import write_bytes


def simulate_file_lock(monkeypatch, failure_count):
    """Make the first `failure_count` calls of `Path.replace` fail, as on Windows while another process has the file."""
    original_replace = Path.replace
    pending_errors = [PermissionError(EACCES, "Access is denied")] * failure_count

    def replace_or_fail(source, path):
        if pending_errors:
            raise pending_errors.pop()
        return original_replace(source, path)

    monkeypatch.setattr(Path, "replace", replace_or_fail)


def test_write_retries_while_file_is_locked(tmp_path, monkeypatch):
    simulate_file_lock(monkeypatch, 2)
    write_bytes(tmp_path / "a.json", b"new")
    assert (tmp_path / "a.json").read_bytes() == b"new"


def test_failed_write_keeps_old_contents_and_removes_temporary_file(tmp_path, monkeypatch):
    (path := tmp_path / "a.json").write_bytes(b"old")
    simulate_file_lock(monkeypatch, 100)
    with pytest.raises(InputError, match=r"a\.json: cannot be written: Access is denied"):
        write_bytes(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])
