"""Plays a script: a run's setup, and steps that are either commands or actions for a bot."""

import json
from pathlib import Path

from pydantic import TypeAdapter

from game.bots import BOT_FACTORIES
from game.bots.base import Bot
from game.content.model import load_model
from game.core.deterministic_math import to_ticks
from game.run.commands import ChooseCommand
from game.run.progress import RunPhase, RunSetup
from game.run.replay import ReplayEntry
from game.run.run import create_run
from game.save.slots import REPLAY_FORMAT


def record_replay(script_path: Path) -> bytes:
    """Return the contents of the replay file. Raises ValueError if the run rejects a step."""
    script = json.loads(script_path.read_bytes())
    run = create_run(load_model(), RunSetup.model_validate(script["setup"]))
    bot = BOT_FACTORIES[script["bot"]](run)
    for index, step in enumerate(script["steps"]):
        match step:
            case {"fight": max_seconds}:
                if run.phase is not RunPhase.WAVE:
                    raise ValueError(f"{script_path}: step {index} requires a wave, but the phase is {run.phase.name}")
                _fight_wave(bot, to_ticks(max_seconds))
            case {"play_through": last_wave}:
                while not bot.is_done(last_wave):
                    bot.play_wave()
            case "shop":
                bot.advance_to_wave()
            case _:
                if reason := run.send_command(TypeAdapter(ReplayEntry).validate_python(step)):
                    raise ValueError(f"{script_path}: step {index} was rejected: {reason.value}")
    return REPLAY_FORMAT.encode(run.build_replay())


def _fight_wave(bot: Bot, max_ticks: int) -> None:
    """If the wave ends within `max_ticks`, also choose its rewards."""
    run = bot.run
    while run.phase is RunPhase.WAVE and run.battle.tick < max_ticks:
        run.step(bot.compute_input())
    while run.phase in (RunPhase.LEVEL_UP, RunPhase.GIFT):
        run.send_command(ChooseCommand(bot.choose_reward()))
