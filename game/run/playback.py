"""Plays a replay through a `Run`, one tick at a time, and verifies its checksums."""

from collections.abc import Iterator
from enum import Enum

from game.content.model import ContentModel
from game.run.commands import RunCommand
from game.run.progress import RunPhase
from game.run.replay import RULES_VERSION, Replay, compute_content_fingerprint
from game.run.run import create_run
from game.sim.integrators import Integrator


class ReplayIncompatibility(Enum):
    """The reason why a well-formed replay cannot be played."""

    RULES_MISMATCH = "other_rules"
    CONTENT_MISMATCH = "other_content"

    @property
    def locale_key(self) -> str:
        return f"playback.{self.value}"


def find_incompatibility(replay: Replay, model: ContentModel) -> ReplayIncompatibility | None:
    if replay.rules != RULES_VERSION:
        return ReplayIncompatibility.RULES_MISMATCH
    return ReplayIncompatibility.CONTENT_MISMATCH if replay.content != compute_content_fingerprint(model) else None


class ReplayPlayback:
    """Requires a replay that `find_incompatibility` accepts. `run` can be rendered like a live run."""

    def __init__(self, model: ContentModel, replay: Replay, integrator: Integrator | None = None) -> None:
        self.replay = replay
        self.run = create_run(model, replay.setup, integrator)
        self.is_finished = False
        self.desync_tick: int | None = None
        """The tick at which the run first diverged from the recording. Playback stops there."""
        self._tick_iterator = self._play_entries()

    @property
    def tick(self) -> int:
        """The ticks played across all waves, from 0 to `replay.ticks`."""
        return self.run.progress.statistics.ticks

    def step(self) -> bool:
        """Send the commands that are due and play one tick. Returns False once playback has ended or desynced."""
        self.is_finished = not next(self._tick_iterator, False)
        return not self.is_finished

    def _play_entries(self) -> Iterator[bool]:
        for entry in self.replay.entries:
            if isinstance(entry, RunCommand):
                if self.run.send_command(entry):
                    self.desync_tick = self.tick
                    return
                continue
            checksum_offset = 0
            for player_input in entry.iter_inputs():
                is_in_wave = self.run.phase is RunPhase.WAVE
                checksum = self.run.step(player_input)
                if not is_in_wave or not entry.checksums.startswith(checksum, checksum_offset):
                    self.desync_tick = self.tick
                    return
                checksum_offset += len(checksum)
                yield True
        if (self.run.compute_checksum(), self.tick) != (self.replay.checksum, self.replay.ticks):
            self.desync_tick = self.tick
