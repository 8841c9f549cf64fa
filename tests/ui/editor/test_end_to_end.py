"""End-to-end tests in a real window under Xvfb: fight, buy and slot a card, see it fire, quit and resume."""

import json
import subprocess
import sys
from contextlib import ExitStack
from functools import cache

import pytest

from game.content.enums import EmissionForm
from game.content.model import load_model
from game.run.commands import BAG_INDEX, CardLocation, ChooseCommand
from game.run.progress import RunPhase
from game.run.run import create_run
from game.save.career import Career
from game.save.store import SaveStore
from game.state.player import InputButton, PlayerInput
from tests.app.test_play import PROJECT_ROOT, TIMEOUT_SECONDS, VirtualDesktop


@cache
def find_first_purchase(directory):
    """Return `(seed, offer index, card id)` of a damaging bullet action that an idle player can afford after wave 1."""
    model = load_model()
    with SaveStore(directory) as store:
        setups = [Career(store, model).create_setup(seed=seed) for seed in range(40)]
    for setup in setups:
        run = create_run(model, setup)
        while run.phase is RunPhase.WAVE:
            run.step(PlayerInput(buttons=InputButton.AUTO_AIM | InputButton.AUTO_FIRE))
        while run.phase is RunPhase.LEVEL_UP:
            run.send_command(ChooseCommand(0))
        for index, offer in enumerate(run.progress.offers if not any(run.progress.bag) else ()):
            action = offer and getattr(run.shop.get_definition(offer), "action", None)
            if (
                action
                and action.form is EmissionForm.BULLET
                and action.get_stat("damage")
                and run.shop.compute_price(offer) <= run.gold
            ):
                return setup.seed, index, offer.id
    raise AssertionError("no seed below 40 offers an affordable bullet action in the first shop")


@pytest.fixture
def purchase(tmp_path_factory):
    return find_first_purchase(tmp_path_factory.getbasetemp() / "purchase")


@pytest.fixture
def desktop(tmp_path):
    with ExitStack() as stack:
        yield VirtualDesktop(stack, tmp_path / "status.json")


@pytest.mark.soak  # plays a wave in real time
def test_buy_slot_and_resume_with_a_mouse(desktop, data_directory, purchase):
    seed, offer_index, card_id = purchase
    data_directory.mkdir(exist_ok=True)
    (data_directory / "settings.json").write_text('{"game_speed": 1.5}')
    desktop.start("--seed", str(seed))
    desktop.send_input("key", "Return")
    desktop.send_input("key", "Return")
    status = desktop.wait_until(screen="IntermissionScreen")
    while status["phase"] != "shop":
        status = desktop.send_input("key", "Return")
    while str(("buy", offer_index)) in desktop.wait_until(lambda status: "next" in status["widgets"])["widgets"]:
        desktop.click_widget(("buy", offer_index))  # retried, because the shop ignores clicks just after a choice
    desktop.move_pointer(CardLocation(BAG_INDEX, 0))
    desktop.send_input("mousedown", 1)
    desktop.move_pointer(CardLocation(0, 4))
    assert desktop.send_input("mouseup", 1)["wands"][0][-1] == card_id
    desktop.click_widget("next")
    desktop.wait_until(lambda status: status["damage"][4] > 0, wave=2)
    desktop.run_xdotool("key", "alt+F4")
    assert desktop.game_process.wait(TIMEOUT_SECONDS) == 0

    desktop.start()
    resumed_status = desktop.click_widget("continue")
    assert (resumed_status["wave"], resumed_status["wands"][0][-1]) == (2, card_id)


def test_buy_slot_and_resume_with_a_gamepad(desktop, purchase):
    seed, offer_index, card_id = purchase
    for mode in ("start", "resume"):
        command = sys.executable, "-m", "tests.ui.editor.gamepad_session", mode, str(seed), str(offer_index)
        result = subprocess.run(
            command, cwd=PROJECT_ROOT, env=desktop.env, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
        )
        assert result.returncode == 0, result.stderr
        wave, card_ids = json.loads(result.stdout.splitlines()[-1])
        assert (wave, card_ids[-1]) == (2, card_id)
