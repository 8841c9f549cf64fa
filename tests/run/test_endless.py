import sys

import pytest

from game.bots import BOT_FACTORIES
from game.content.model import load_model
from game.content.waves import LAST_WAVE
from game.core.deterministic_math import to_ticks
from game.core.directories import get_assets_directory
from game.core.records import set_fields
from game.render.export import create_run_view
from game.render.screenshot import render_frame
from game.run.commands import UseToolsCommand
from game.run.progress import RunPhase
from game.save.career import Career
from game.save.store import SaveStore
from game.spells.share_codes import read_wand

HOUR_TICKS = to_ticks(3600)
MINUTE_TICKS = to_ticks(60)
VIEW_UPDATE_TICKS = 30
"""The view is updated for this many ticks before each rendered frame."""


@pytest.mark.soak
def test_an_hour_of_endless_renders_and_saves_in_constant_memory(renderer):
    import resource  # Unix only, and this module must be importable on Windows

    model = load_model()
    wand = read_wand(model.catalogue, next(get_assets_directory().glob("wands/10*")))
    with SaveStore() as store:
        career = Career(store, model)
        run = career.start_run(career.create_setup(seed=1, wand=wand))
        run.send_command(UseToolsCommand(wave=LAST_WAVE))
        bot = BOT_FACTORIES["careless"](run)
        view = create_run_view(run)
        memory_samples = []
        for tick in range(1, HOUR_TICKS + 1):
            bot.advance_to_wave()
            # No build survives this long, so make the player unkillable and end boss waves after a minute.
            set_fields(run.battle.player_unit, health=1e30, max_health=1e30)
            if run.battle.tick == MINUTE_TICKS:
                set_fields(run.battle.state.wave, remaining_boss_count=0, end_tick=MINUTE_TICKS + 1)
            run.step(bot.compute_input())
            if -tick % MINUTE_TICKS < VIEW_UPDATE_TICKS:
                view.update(run.battle)
            if tick % MINUTE_TICKS == 0:
                render_frame(renderer, view, run.battle, (320, 180))
                assert renderer.capture_frame().convert("L").getextrema()[1] > 100
                memory_samples.append((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, sys.getallocatedblocks()))
                minute = len(memory_samples)
                print(
                    f"Minute {minute}, wave {run.wave}: peak memory and Python objects {memory_samples[-1]}", flush=True
                )
        assert run.progress.endless and run.phase is not RunPhase.OVER and run.wave > 3 * LAST_WAVE
        assert career.get_saved_progress().wave == run.wave and store.drain_messages() == []
    for halfway_usage, final_usage in zip(memory_samples[len(memory_samples) // 2], memory_samples[-1]):
        assert final_usage < 1.1 * halfway_usage
