"""Precompile tasks for the kernels outside the simulation: rendering, bots and audio."""

from game import bots
from game.app.warmup import PrecompileTask
from game.audio.cues import CueMatcher
from game.render.battle_view import precompile_render_kernels
from game.sim.battle import Battle


def _precompile_audio_kernels(battle: Battle) -> None:
    CueMatcher([], []).collect_requests(battle.state.events.get_live_records(), 0, 0)


APP_PRECOMPILE_TASKS: tuple[PrecompileTask, ...] = (
    precompile_render_kernels,
    bots.precompile_bot_kernels,
    _precompile_audio_kernels,
)
