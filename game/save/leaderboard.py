"""`records.json`: the leaderboard."""

import hmac
import json
from pathlib import Path

from game.content.common import ContentId
from game.content.json_reader import Schema
from game.core.errors import ValidationIssue
from game.run.progress import RunProgress, SaturatingCount
from game.save.formats import FileFormat, InvalidSignatureError

LEADERBOARD_FILE = "records.json"
MAX_LEADERBOARD_ENTRIES = 100
"""The number of best runs to keep. The same number of most recent daily runs is kept as well."""

# The key is public, so the signature detects casual edits but cannot prevent deliberate cheating.
_HMAC_KEY = b"spellforge records 1"


class LeaderboardEntry(Schema):
    run: str
    """The run id. It starts with the UTC date as YYYYMMDD and is the stem of the replay's file name."""
    character: ContentId
    danger: SaturatingCount
    waves: SaturatingCount
    """The number of waves cleared. Values above 20 are from Endless."""
    kills: SaturatingCount
    ticks: SaturatingCount
    seed: int
    daily: str = ""
    mods: tuple[str, ...] = ()

    @classmethod
    def from_progress(cls, run_id: str, progress: RunProgress) -> LeaderboardEntry:
        setup_fields = progress.setup.model_dump(include={"character", "danger", "seed", "daily", "mods"})
        return cls(
            run=run_id,
            waves=progress.cleared,
            kills=progress.statistics.kills,
            ticks=progress.statistics.ticks,
            **setup_fields,
        )


class Leaderboard(Schema):
    records: tuple[LeaderboardEntry, ...] = ()
    """The entries, best first."""
    hmac: str = ""

    def with_entry(self, new_entry: LeaderboardEntry) -> Leaderboard:
        """Return a signed copy with `new_entry`, which replaces any earlier entry of the same run."""
        entries = [*(entry for entry in self.records if entry.run != new_entry.run), new_entry]
        entries.sort(key=lambda entry: (-entry.waves, -entry.danger, -entry.kills, entry.run))
        daily_entries = sorted((entry for entry in entries if entry.daily), key=lambda entry: entry.daily, reverse=True)
        recent_daily_entries = daily_entries[:MAX_LEADERBOARD_ENTRIES]
        retained_entries = (
            *entries[:MAX_LEADERBOARD_ENTRIES],
            *(entry for entry in entries[MAX_LEADERBOARD_ENTRIES:] if entry in recent_daily_entries),
        )
        return Leaderboard(records=retained_entries, hmac=_compute_signature(retained_entries))


class _SignedFormat(FileFormat[Leaderboard]):
    def read(self, path: Path) -> Leaderboard:
        leaderboard = super().read(path)
        if leaderboard.hmac.lower() != _compute_signature(leaderboard.records):
            raise InvalidSignatureError(ValidationIssue(str(path), "hmac", "does not match the records"))
        return leaderboard


LEADERBOARD_FORMAT = _SignedFormat(Leaderboard)


def _compute_signature(entries: tuple[LeaderboardEntry, ...]) -> str:
    text = json.dumps([entry.model_dump(mode="json", exclude_defaults=True) for entry in entries], sort_keys=True)
    return hmac.new(_HMAC_KEY, text.encode(), "sha256").hexdigest()
