"""No wand may have unlimited mana. Delay is cheap to cancel, so it cannot be the only cost of a mana refund."""

import pytest

from game.content.model import load_model
from game.core.records import set_fields
from game.sim.battle import create_battle, equip_player
from game.sim.wand_report import WandReport
from game.state.player import PlayerInput
from tests.support import make_wand, run_ticks, spawn_dummy

MEDITATE = "action_meditate"


def test_a_card_that_refunds_mana_costs_health():
    refunding_cards = [card for card in load_model().catalogue.cards.values() if card.mana < 0]
    assert refunding_cards
    assert [card.id for card in refunding_cards if not (card.action and card.action.get_stat("blood") > 0)] == []


def test_looped_quicken_and_meditate_spend_more_mana_than_they_regain():
    loop = {"spell_id": "logic_loop", "args": {"count": 8, "size": 2}}
    quicken = {"spell_id": "modifier_quicken", "tier": 3}
    wand = make_wand(loop, quicken, MEDITATE, "action_nova", core_id="linear_core_t2")
    report = WandReport(load_model(), wand, seconds=1)
    spent, regained, _ = report.run_to_completion().mana_balance
    assert spent > regained


def test_meditate_gains_mana_per_kill():
    def measure_mana_after_cast(*healths):
        battle = create_battle(load_model())
        equip_player(battle, [make_wand(MEDITATE, core_id="linear_core_t2")])
        set_fields(battle.state.spell_vm.wands[0], mana=0, mana_regen=0)
        for index, health in enumerate(healths):
            spawn_dummy(battle, 100, 50 * index, health=health, max_health=1000)
        battle.state.player.free_cast_count = 1
        run_ticks(battle, 5, PlayerInput(aim_x=100))
        return battle.state.spell_vm.wands[0].mana

    assert measure_mana_after_cast(1000) == 0 < measure_mana_after_cast(100)
    assert measure_mana_after_cast(100, 100) == pytest.approx(2 * measure_mana_after_cast(100))
