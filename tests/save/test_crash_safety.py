import multiprocessing
import random
import time

import pytest

from game.run import commands
from game.run.progress import RunSetup
from game.save.career import Career
from game.save.store import SaveStore
from tests.run.helpers import advance_to_shop, get_short_wave_model


def save_in_loop(saved_totals):
    """Repeatedly add one gold and one ember, save, and then publish both totals in `saved_totals`."""
    career = Career(SaveStore(), get_short_wave_model())
    run = career.resume_run()
    while True:
        run.send_command(commands.UseToolsCommand(gold=1))
        career.profile.embers += 1
        career.close_run(run)
        saved_totals[:] = run.gold, career.profile.embers


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("kill_count", [12, pytest.param(200, marks=pytest.mark.soak)])
def test_killing_the_process_while_it_saves_loses_nothing(kill_count):
    with SaveStore() as store:
        advance_to_shop(Career(store, get_short_wave_model()).start_run(RunSetup(seed=1)))
    fork_context = multiprocessing.get_context("fork")
    rng = random.Random(1)
    for _ in range(kill_count):
        saved_totals = fork_context.RawArray("q", 2)
        child = fork_context.Process(target=save_in_loop, args=(saved_totals,))
        child.start()
        while not saved_totals[1] and child.is_alive():
            time.sleep(0.001)
        time.sleep(rng.uniform(0, 0.02))
        child.kill()
        child.join()
        with SaveStore() as store:
            career = Career(store, get_short_wave_model())
            assert career.get_saved_progress().gold - saved_totals[0] in (0, 1)
            assert career.profile.embers - saved_totals[1] in (0, 1)
            assert store.drain_messages() == []
