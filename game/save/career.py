"""The player's progress across runs. Starts and resumes runs, and saves them on every phase change."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import cached_property, partial
from pathlib import Path

from game.content.achievements import Achievement
from game.content.common import ShopItem
from game.content.file_discovery import list_json_files
from game.content.model import ContentModel
from game.content.wands import Wand
from game.run.progress import DEFAULT_CHARACTER, RunPhase, RunProgress, RunSetup
from game.run.replay import RULES_VERSION, Replay, ReplayRecorder, compute_content_fingerprint
from game.run.run import Run, create_run
from game.save.leaderboard import LEADERBOARD_FILE, LEADERBOARD_FORMAT, Leaderboard, LeaderboardEntry
from game.save.profile import PROFILE_FILE, PROFILE_FORMAT, Profile, compute_earned_embers
from game.save.refunds import get_items_by_id, refund_removed_items, refund_removed_unlocks
from game.save.slots import REPLAY_FORMAT, SavedRun, SaveSlots
from game.save.store import SaveIssue, SaveStore
from game.sim.integrators import Integrator
from game.state.events import EventKind

REPLAY_DIRECTORY = "replays"
DAILY_DANGER_LEVEL = 1
_SEED_LIMIT = 10**9
"""Keeps generated seeds short enough to read aloud."""


class Career:
    """File errors never interrupt play: each becomes a message in `store`."""

    def __init__(self, store: SaveStore, model: ContentModel, mods: Sequence[Path] = ()) -> None:
        self.store = store
        self.model = model
        self.mod_names = get_mod_names(mods)
        self.profile = store.load(PROFILE_FILE, PROFILE_FORMAT) or Profile()
        self._leaderboard = store.load(LEADERBOARD_FILE, LEADERBOARD_FORMAT) or Leaderboard()
        self._pending_achievements: list[Achievement] = []
        self._run_id = ""
        if removed_ids := refund_removed_unlocks(model.catalogue, self.profile):
            store.report_issue(SaveIssue.REFUNDED, PROFILE_FILE, ", ".join(removed_ids))
            self._save_profile()

    @property
    def leaderboard_entries(self) -> tuple[LeaderboardEntry, ...]:
        """The entries, best first."""
        return self._leaderboard.records

    def is_unlocked(self, item: ShopItem) -> bool:
        return not item.unlock or item.id in self.profile.unlocked

    def unlock_item(self, item: ShopItem) -> bool:
        """Spend embers to unlock `item`. Returns False, changing nothing, if it is unlocked or unaffordable."""
        if self.is_unlocked(item) or self.profile.embers < item.unlock:
            return False
        self.profile.embers -= item.unlock
        self.profile.unlocked[item.id] = item.unlock
        self._save_profile()
        return True

    def mark_hint_shown(self, name: str) -> None:
        if name not in self.profile.hints:
            self.profile.hints.append(name)
            self._save_profile()

    def drain_achievements(self) -> list[Achievement]:
        """Return the achievements granted since the previous call."""
        granted = self._pending_achievements
        self._pending_achievements = []
        return granted

    def get_earned_embers(self, run: Run) -> int:
        return compute_earned_embers(run.progress)

    def list_replays(self) -> list[Path]:
        """Return the paths of the saved replays, newest first."""
        return list_json_files(self.store.directory / REPLAY_DIRECTORY)[::-1]

    def create_setup(
        self, character: str = DEFAULT_CHARACTER, danger: int = 0, seed: int | None = None, wand: Wand | None = None
    ) -> RunSetup:
        """Return a setup that excludes the items that are still locked. `seed` defaults to a random one."""
        items = get_items_by_id(self.model.catalogue)
        locked_ids = sorted(item_id for item_id, item in items.items() if not self.is_unlocked(item))
        seed = secrets.randbelow(_SEED_LIMIT) if seed is None else seed
        return RunSetup(
            seed=seed, character=character, danger=danger, wand=wand, locked=tuple(locked_ids), mods=self.mod_names
        )

    def create_daily_setup(self, day: date | None = None) -> RunSetup:
        """Return the setup that all players share on `day` (default: today in UTC), with every item unlocked."""
        iso_date = (day or datetime.now(UTC).date()).isoformat()
        seed = int.from_bytes(hashlib.sha256(iso_date.encode()).digest()[:8]) % _SEED_LIMIT
        characters = sorted(self.model.catalogue.characters)
        character = characters[seed % len(characters)]
        return RunSetup(seed=seed, character=character, danger=DAILY_DANGER_LEVEL, daily=iso_date, mods=self.mod_names)

    def get_saved_progress(self) -> RunProgress | None:
        """Return the progress that `resume_run` would continue from, if any."""
        saved = self._find_unfinished_run()
        return saved.progress if saved else None

    def start_run(self, setup: RunSetup, integrator: Integrator | None = None) -> Run:
        """Start a run that replaces the saved one, whose replay and earned embers are kept."""
        run = create_run(self.model, setup, integrator)
        previous_run = self._find_unfinished_run()
        if previous_run and not (self.store.directory / _get_replay_file_name(previous_run.id)).exists():
            self._save_replay(previous_run.id, previous_run.replay)
        self._run_id = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        run.on_phase_change = partial(self._save_and_credit_run, self._run_id)
        self._save_and_credit_run(self._run_id, run)
        self._slots.write(self._create_snapshot(self._run_id, run))  # overwrite the old run in the second slot too
        return run

    def resume_run(self, integrator: Integrator | None = None, *, autosave: bool = True) -> Run | None:
        """Resume the saved run, if any, between waves or at the start of the interrupted wave."""
        saved = self._find_unfinished_run()
        if saved is None:
            return None
        progress = saved.progress.model_copy(deep=True)
        replay = saved.replay
        if removed_ids := refund_removed_items(self.model.catalogue, progress, saved.prices):
            self.store.report_issue(SaveIssue.REFUNDED, "", ", ".join(removed_ids))
        if not set(self.mod_names) <= set(progress.setup.mods):
            mod_names = tuple(sorted({*self.mod_names, *replay.setup.mods}))
            progress.setup = progress.setup.model_copy(update={"mods": mod_names})
        fingerprint = compute_content_fingerprint(self.model)
        is_unchanged = replay.rules == RULES_VERSION and replay.content == fingerprint and progress == saved.progress
        recorder = ReplayRecorder(replay.content if is_unchanged else "", list(replay.entries))
        run = Run(self.model, progress, recorder, integrator)
        if autosave:
            self._run_id = saved.id
            run.on_phase_change = partial(self._save_and_credit_run, saved.id)
        return run

    def close_run(self, run: Run, *, has_crashed: bool = False) -> Path | None:
        """Save `run` and its replay on exit, and return the replay's path if one was written.

        During a wave, or if `has_crashed`, only the replay is written and the previous save stays.
        """
        if run.on_phase_change is None:
            return None
        if not has_crashed and run.phase not in (RunPhase.WAVE, RunPhase.OVER):
            self._save_and_credit_run(self._run_id, run)
        return self._save_replay(self._run_id, run.build_replay())

    @cached_property
    def _slots(self) -> SaveSlots:
        return SaveSlots(self.store)

    def _find_unfinished_run(self) -> SavedRun | None:
        saved = self._slots.latest
        credited = self.profile.credited
        is_over = saved is None or saved.progress.phase is RunPhase.OVER or (credited.run == saved.id and credited.over)
        return None if is_over else saved

    def _save_and_credit_run(self, run_id: str, run: Run) -> None:
        """Save the run, leaderboard and profile, ordered so that an interruption never loses or duplicates rewards."""
        progress = run.progress
        is_over = run.phase is RunPhase.OVER
        if is_over:
            self._save_replay(run_id, run.build_replay())
        else:
            self._slots.write(self._create_snapshot(run_id, run))
        if progress.is_ranked and progress.cleared and (is_over or progress.won):
            self._leaderboard = self._leaderboard.with_entry(LeaderboardEntry.from_progress(run_id, progress))
            self.store.save(LEADERBOARD_FILE, LEADERBOARD_FORMAT, self._leaderboard)
        self.profile.credit_run(run_id, progress)
        for achievement_id in self.profile.grant_achievements(self.model.catalogue, progress):
            self._pending_achievements.append(self.model.catalogue.achievements[achievement_id])
            run.emit_event(EventKind.ACHIEVEMENT)
        self._save_profile()
        if is_over:
            self._slots.clear()

    def _create_snapshot(self, run_id: str, run: Run) -> SavedRun:
        items = get_items_by_id(self.model.catalogue)
        progress = run.progress.model_copy(deep=True)
        prices = {item_id: items[item_id].price for item_id in progress.list_owned_ids()}
        return SavedRun(id=run_id, progress=progress, prices=prices, replay=run.build_replay())

    def _save_replay(self, run_id: str, replay: Replay) -> Path | None:
        name = _get_replay_file_name(run_id)
        if replay.ticks and self.store.write(name, REPLAY_FORMAT.encode(replay)):
            return self.store.directory / name
        return None

    def _save_profile(self) -> None:
        self.store.save(PROFILE_FILE, PROFILE_FORMAT, self.profile)


def get_mod_names(mods: Sequence[Path]) -> tuple[str, ...]:
    """Return the directory names of `mods`, which identify them in saves and replays."""
    return tuple(mod.resolve().name for mod in mods)


def _get_replay_file_name(run_id: str) -> str:
    return f"{REPLAY_DIRECTORY}/{run_id}.json"
