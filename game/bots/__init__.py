"""Automated players that use the same inputs and commands as a human.

Every decision is a function of the run's state, so a bot plays a resumed run exactly as an uninterrupted one.
"""

from collections.abc import Callable

from game.bots.base import Bot
from game.bots.careless import CarelessBot
from game.bots.good import GoodBot
from game.bots.steering import compute_steering
from game.run.run import Run
from game.sim.battle import Battle

BOT_FACTORIES: dict[str, Callable[[Run], Bot]] = {"good": GoodBot, "careless": CarelessBot}


def precompile_bot_kernels(battle: Battle) -> None:
    """Call the bots' kernels once, so that the warm-up compiles them."""
    compute_steering(battle)
