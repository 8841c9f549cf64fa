"""The current run, written alternately to `run_a.json` and `run_b.json`, so that each is the other's backup."""

from pydantic import Field

from game.content.common import ContentId
from game.content.json_reader import Schema
from game.core.errors import InputError
from game.run.progress import RunProgress, SaturatingCount
from game.run.replay import Replay
from game.save.formats import FileFormat
from game.save.store import CRASH_LOG_FILE, SaveIssue, SaveStore

SLOT_FILES = ("run_a.json", "run_b.json")
MAX_RUN_BYTES = 32 * 2**20
MAX_RUN_VALUES = 2_000_000


class SavedRun(Schema):
    id: str = Field(pattern=r"^[0-9a-z-]{1,64}$")
    turn: SaturatingCount = 0
    """A sequence number: the slot with the higher value is newer."""
    progress: RunProgress
    prices: dict[ContentId, SaturatingCount] = Field(default_factory=dict)
    """The price of each owned item, for refunding items that are later removed from the content."""
    replay: Replay


SAVED_RUN_FORMAT = FileFormat(SavedRun, max_bytes=MAX_RUN_BYTES, max_values=MAX_RUN_VALUES)
REPLAY_FORMAT = FileFormat(Replay, max_bytes=MAX_RUN_BYTES, max_values=MAX_RUN_VALUES)


class SaveSlots:
    def __init__(self, store: SaveStore) -> None:
        self._store = store
        saved_runs: dict[str, SavedRun] = {}
        damaged_files = []
        for name in SLOT_FILES:
            try:
                if saved := store.read(name, SAVED_RUN_FORMAT):
                    saved_runs[name] = saved
            except InputError:
                damaged_files.append(name)
        if damaged_files and saved_runs:
            store.report_issue(SaveIssue.RESTORED, damaged_files[0])
        elif damaged_files:
            store.report_issue(SaveIssue.RUN_LOST, CRASH_LOG_FILE)
        self._write_order = sorted(SLOT_FILES, key=lambda name: saved_runs[name].turn if name in saved_runs else -1)
        """The slot files, oldest first. The first is written next."""
        self.latest = saved_runs.get(self._write_order[-1])

    def write(self, saved: SavedRun) -> None:
        """Write `saved` to the older slot. If that fails, `latest` still holds it in memory."""
        self.latest = saved.model_copy(update={"turn": self.latest.turn + 1 if self.latest else 0})
        name = next(filter(self._store.can_modify, self._write_order), None)
        if name and self._store.write(name, SAVED_RUN_FORMAT.encode(self.latest)):
            self._write_order.sort(key=lambda slot_file: slot_file == name)

    def clear(self) -> None:
        """Delete both slots, the older first, so that an interruption cannot roll the run back."""
        for name in self._write_order:
            self._store.delete_file(name)
        self.latest = None
