"""The base class of bots, which steps through the phases of a run."""

from abc import ABC, abstractmethod

from game.content.waves import LAST_WAVE
from game.core.deterministic_math import to_ticks
from game.run.commands import ChooseCommand, GoEndlessCommand, NextWaveCommand, RetireCommand
from game.run.progress import RunPhase
from game.run.run import Run
from game.state.player import PlayerInput

WAVE_TIMEOUT_TICKS = to_ticks(600)
"""A bot retires if a wave lasts this long, which ends a stalemate."""


class Bot(ABC):
    def __init__(self, run: Run) -> None:
        self.run = run

    @abstractmethod
    def compute_input(self) -> PlayerInput:
        """Return the input for the next tick."""

    @abstractmethod
    def choose_reward(self) -> int:
        """Return the index of the level upgrade or boss gift to take."""

    @abstractmethod
    def run_shop_phase(self) -> None:
        """Buy, sell and arrange wands, without starting the next wave."""

    def play_wave(self) -> None:
        """Complete any between-wave phases, then play the next wave to its end."""
        self.advance_to_wave()
        while self.run.phase is RunPhase.WAVE:
            self.run.step(self.compute_input())
            if self.run.battle.tick == WAVE_TIMEOUT_TICKS:
                self.run.send_command(RetireCommand())

    def advance_to_wave(self) -> None:
        run = self.run
        if run.phase is RunPhase.VICTORY:
            run.send_command(GoEndlessCommand())
        while run.phase in (RunPhase.LEVEL_UP, RunPhase.GIFT):
            run.send_command(ChooseCommand(self.choose_reward()))
        if run.phase is RunPhase.SHOP:
            self.run_shop_phase()
            run.send_command(NextWaveCommand())

    def is_done(self, last_wave: int = LAST_WAVE) -> bool:
        return self.run.phase is RunPhase.OVER or self.run.progress.cleared >= last_wave
