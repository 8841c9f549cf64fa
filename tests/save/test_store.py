import errno
import json
import os
from pathlib import Path

import pytest

from game.content.json_reader import Schema
from game.save.formats import FileFormat
from game.save.store import CRASH_LOG_FILE, SaveIssue, SaveStore


class SampleDocument(Schema):
    gold: int = 0
    owner: str = "nobody"


FORMAT = FileFormat(SampleDocument)
FILE_NAME = "sample.json"


@pytest.fixture
def store(tmp_path):
    with SaveStore(tmp_path / "我的 存档") as store:
        store.save(FILE_NAME, FORMAT, SampleDocument(gold=5))
        yield store


def drain_issues(store):
    return [message.issue for message in store.drain_messages()]


def test_a_saved_document_loads_and_a_missing_file_reports_no_issue(store):
    assert json.loads((store.directory / FILE_NAME).read_text()) == {"schema_version": 1, "gold": 5, "owner": "nobody"}
    assert store.load(FILE_NAME, FORMAT) == SampleDocument(gold=5)
    assert store.load("other.json", FORMAT) is None
    assert drain_issues(store) == []


def test_migrations_are_applied_in_sequence(store):
    migrations = {0: lambda data: {"coins": data.get("pennies", 0) // 100}, 2: lambda data: {"gold": data["coins"] * 2}}
    file_format = FileFormat(SampleDocument, 3, migrations)
    for text, gold in (('{"pennies": 700}', 14), ("{}", 0), ('\ufeff{" Schema_Version": 1, "coins": 4}\r\n', 8)):
        (store.directory / FILE_NAME).write_text(text, encoding="utf-8")
        assert store.load(FILE_NAME, file_format) == SampleDocument(gold=gold)


@pytest.mark.parametrize(
    "damaged_bytes",
    [b"", b'{"schema_version": 1, "go', b"\xff\0\0", b"[]", b"[" * 10**5, b'{"gold": "x"}', b'{"schema_version": NaN}'],
    ids=lambda damaged_bytes: repr(damaged_bytes[:24]),
)
def test_a_damaged_file_is_quarantined_and_restored_from_its_backup(store, damaged_bytes):
    for suffix in (1, 2):
        (store.directory / FILE_NAME).write_bytes(damaged_bytes)
        assert (store.load(FILE_NAME, FORMAT), drain_issues(store)) == (SampleDocument(gold=5), [SaveIssue.RESTORED])
        assert (store.directory / f"{FILE_NAME}.damaged-{suffix}").read_bytes() == damaged_bytes
    assert (store.load(FILE_NAME, FORMAT), drain_issues(store)) == (SampleDocument(gold=5), [])
    assert FILE_NAME in (store.directory / CRASH_LOG_FILE).read_text(encoding="utf-8")


def test_a_damaged_file_and_a_damaged_backup_are_both_kept(store):
    for path in store.directory.glob("sample*"):
        path.write_text("oops")
    assert (store.load(FILE_NAME, FORMAT), drain_issues(store)) == (None, [SaveIssue.DAMAGED])
    assert [path.read_text() for path in store.directory.glob("sample*")] == ["oops"] * 2


def test_a_newer_file_is_left_untouched(store):
    newer_text = '{"schema_version": 2, "gems": 9}'
    (store.directory / FILE_NAME).write_text(newer_text)
    assert (store.load(FILE_NAME, FORMAT), store.save(FILE_NAME, FORMAT, SampleDocument())) == (None, False)
    store.delete_file(FILE_NAME)
    assert (drain_issues(store), (store.directory / FILE_NAME).read_text()) == ([SaveIssue.NEWER_VERSION], newer_text)


def test_an_unreadable_file_is_not_quarantined(store):
    (store.directory / "directory.json").mkdir()
    assert (store.load("directory.json", FORMAT), drain_issues(store)) == (None, [SaveIssue.UNREADABLE])
    assert (store.directory / "directory.json").is_dir()


def test_a_read_only_file_is_not_replaced(store, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # file permissions do not stop root
    assert store.save(FILE_NAME, FORMAT, SampleDocument(gold=6)) is False
    assert drain_issues(store) == [SaveIssue.UNWRITABLE]
    assert store.load(FILE_NAME, FORMAT) == SampleDocument(gold=5)


@pytest.mark.parametrize(
    ("owner", "function_name"), [(Path, "mkdir"), (Path, "open"), (os, "fsync"), (Path, "replace")]
)
def test_a_full_disk_at_any_step_loses_nothing_and_is_reported_once(store, monkeypatch, owner, function_name):
    def raise_disk_full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    original_paths = set(store.directory.iterdir())
    with monkeypatch.context() as patch:
        patch.setattr(owner, function_name, raise_disk_full)
        assert [store.save(FILE_NAME, FORMAT, SampleDocument(gold=6)) for _ in range(2)] == [False, False]
    messages = [(message.issue, message.detail[:8]) for message in store.drain_messages()]
    assert messages == [(SaveIssue.UNWRITABLE, "No space")]
    assert (store.load(FILE_NAME, FORMAT), set(store.directory.iterdir())) == (SampleDocument(gold=5), original_paths)
    assert store.save(FILE_NAME, FORMAT, SampleDocument(gold=7))


def test_a_second_instance_is_read_only(store):
    with SaveStore(store.directory) as second:
        assert second.load(FILE_NAME, FORMAT) == SampleDocument(gold=5)
        assert drain_issues(second) == [SaveIssue.SECOND_INSTANCE]
        store.save(FILE_NAME, FORMAT, SampleDocument(gold=6))
        store.close()
        assert not second.save(FILE_NAME, FORMAT, SampleDocument(gold=1))
    with SaveStore(store.directory) as third:
        assert (third.load(FILE_NAME, FORMAT), drain_issues(third)) == (SampleDocument(gold=6), [])


def test_a_damaged_lock_does_not_stop_saving(store):
    store.close()
    (store.directory / ".lock").write_text("not what the game wrote" * 20)
    with SaveStore(store.directory) as reopened:
        assert reopened.save(FILE_NAME, FORMAT, SampleDocument(gold=6))


def test_a_directory_that_cannot_be_created_is_reported(tmp_path):
    (tmp_path / "file").touch()
    with SaveStore(tmp_path / "file" / "saves") as store:
        assert (store.load(FILE_NAME, FORMAT), store.save(FILE_NAME, FORMAT, SampleDocument())) == (None, False)
        assert drain_issues(store) == [SaveIssue.UNWRITABLE]
