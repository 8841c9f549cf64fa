import pygame
import pytest

from game.app.crash import report_crash
from game.save.career import Career
from game.save.slots import REPLAY_FORMAT
from game.save.store import CRASH_LOG_FILE
from game.sim.step import STAGES
from game.ui.screens.run import start_run
from tests.ui.driver import UiDriver
from tests.ui.screen_traversal import run_battle


def test_crash_writes_log_and_replay_and_keeps_last_save(data_directory, monkeypatch, capsys):
    driver = UiDriver()
    context = driver.context
    start_run(context, context.career.create_setup(seed=3))
    saved_progress = context.career.get_saved_progress()
    run_battle(driver, 2)
    driver.top_screen.run.progress.gold = 999

    message_boxes = []
    monkeypatch.setattr(pygame.display, "message_box", lambda *arguments: message_boxes.append(arguments))
    monkeypatch.setitem(STAGES, "hits", lambda battle: 1 / 0)
    with pytest.raises(ZeroDivisionError) as exception_info:
        driver.run_frame(dt=0.1)
    report_crash(context, exception_info.value)

    (replay_path,) = (data_directory / "replays").iterdir()
    for message in (message_boxes[0][1], capsys.readouterr().err):
        assert str(data_directory / CRASH_LOG_FILE) in message
        assert str(replay_path) in message
    assert "ZeroDivisionError" in (data_directory / CRASH_LOG_FILE).read_text()
    assert Career(context.store, context.model).get_saved_progress() == saved_progress
    assert REPLAY_FORMAT.read(replay_path).ticks >= 120
