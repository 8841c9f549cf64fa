"""Tests matrix and circuit topologies, and the cores that react to the player's actions."""

import pytest

from game.state.player import MAX_STICK_DEFLECTION, InputButton, PlayerInput
from tests.spells.casting import (
    DAMAGE_PLUS,
    IF_HURT,
    MODEL,
    ON_END,
    create_armed_battle,
    get_damages,
    get_live_damages,
    get_wand_after_cast,
)
from tests.support import make_wand, run_scene, run_ticks


def test_each_matrix_row_is_a_scope_and_a_modifier_links_to_the_action_below():
    assert get_damages(DAMAGE_PLUS, None, None, "a", "flame", None, "b", core="matrix_core_2x4") == [6, 15, 2]
    assert get_damages("a", None, None, None, ON_END, "b", core="matrix_core_2x4", ticks=31) == []


def test_adjacent_actions_of_one_element_resonate():
    bonus = 1 + MODEL.catalogue.cores["matrix_core_2x4"].resonance
    assert get_damages("a", "b", None, "c", "flame", core="matrix_core_2x4") == pytest.approx([bonus, 2 * bonus, 3, 10])


def test_branches_inherit_modifiers_from_the_fork_and_are_isolated():
    cards = (DAMAGE_PLUS, DAMAGE_PLUS, "a", None, "b")
    assert get_damages(*cards, core="circuit_core_fork") == [11, 7]
    assert get_wand_after_cast(*cards, core="circuit_core_fork").last_op_count == 4 + 2


def test_an_open_body_includes_a_fork_and_a_shared_slot_runs_on_both_paths():
    assert get_damages(IF_HURT, "a", None, "b", core="circuit_core_fork") == []
    assert get_damages(None, DAMAGE_PLUS, None, "a", core="diamond") == [6, 1]


def test_a_dash_casts_and_is_stronger_after_standing_still():
    battle, wand = create_armed_battle("a", core="dasher")
    run_ticks(battle, 1, PlayerInput(buttons=InputButton.DASH))
    assert (get_live_damages(battle), wand.mana) == ([2], 90)
    run_ticks(battle, 120)
    run_ticks(battle, 1, PlayerInput(buttons=InputButton.DASH))
    assert get_live_damages(battle) == [4]


def test_taking_damage_casts():
    run = run_scene(
        2,
        MODEL,
        player={"wand": make_wand("a", core_id="martyr"), "casts": 0},
        bullets=[{"pos": [0, 0], "vel": [0, 0], "hostile": True}],
    )
    assert get_live_damages(run.battle) == [3]


@pytest.mark.parametrize(("stick", "damage"), [(8, 1), (9, 1.5), (MAX_STICK_DEFLECTION, 1.5)])
def test_the_moving_bonus_needs_a_stick_past_its_dead_zone(stick, damage):
    battle, _ = create_armed_battle("a", core="runner")
    run_ticks(battle, 1, PlayerInput(move_x=stick, buttons=InputButton.FIRE))
    assert get_live_damages(battle) == [damage]


def test_a_charge_builds_then_fires_once_until_the_player_moves():
    battle, _ = create_armed_battle("a", core="charger")
    run_ticks(battle, 17)
    assert battle.state.player.charge_fraction == 0
    run_ticks(battle, 72)
    assert (battle.state.player.charge_fraction > 0.9, battle.state.clock.bullet_count) == (True, 0)
    run_ticks(battle, 1)
    assert get_live_damages(battle) == [4]
    run_ticks(battle, 200)
    run_ticks(battle, 1, PlayerInput(move_x=MAX_STICK_DEFLECTION))
    run_ticks(battle, 90)
    assert battle.state.clock.bullet_count == 2
