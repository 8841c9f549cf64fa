"""The shipped cards, cores, reactions and example wands."""

import itertools
import random
from collections import Counter
from functools import cache

import numpy as np
import pytest

from game.content.cards import CardType, LogicOp
from game.content.enums import EmissionForm
from game.content.model import load_model
from game.core.directories import get_assets_directory
from game.core.records import set_fields
from game.sim.battle import create_battle, equip_player
from game.sim.step import step
from game.sim.wand_report import CROWD_POSITIONS, FIRE_INPUT, SMALL_RANGE_CAPACITY, WandReport, create_firing_range
from game.spells.parser import Diagnostic
from game.spells.share_codes import read_wand
from game.state.battle_state import BattleCapacity
from game.state.events import EventKind
from game.state.player import InputButton, PlayerInput
from game.state.units import Side
from tests.support import SPARK_BOLT_ID, collect_events, fire_bullet_at, make_wand, spawn_dummy, spawn_unit_by_id

MODEL = load_model()
CARDS = MODEL.catalogue.cards
SMALL_CAPACITY = BattleCapacity(friendly_bullets=4096, hostile_bullets=16, units=128, spawns_per_tick=1024, zones=256)


def list_card_ids(*types):
    return [card_id for card_id, card in CARDS.items() if card.type in types]


@cache
def simulate_outcome(*cards):
    """Serialize the state after two free casts at a crowd, by a wounded player with a minion. Excludes mana costs."""
    battle = create_battle(MODEL, 1, capacity=SMALL_CAPACITY)
    equip_player(battle, [make_wand(*cards)])
    state = battle.state
    wand = state.spell_vm.wands[0]
    set_fields(battle.player_unit, health=50)
    set_fields(wand, mana=wand.mana_capacity / 2, mana_regen=0)
    set_fields(state.player, free_cast_count=2, stationary_ticks=100)
    state.units.header.minion_count = 1
    for index, (x, y) in enumerate(CROWD_POSITIONS):
        health = (4, 40)[index % 2]
        max_health = health * (1, 1, 4)[index % 3]
        spawn_dummy(battle, 0.6 * x, 0.6 * y, health=health, max_health=max_health, armor=20, knockback_scale=1)
    for _ in range(70):
        step(battle, PlayerInput(aim_x=120))
    units = state.units.get_live_records()
    columns = [units[name] for name in ("x", "health", "barrier", "status_mask", "gold_reward")]
    columns += [
        state.friendly_bullets.kinematics.x[: state.friendly_bullets.header.count],
        state.statuses["end_tick"],
        [state.damage_stats.totals.sum(), wand.mana, wand.last_cast_delay],
    ]
    return np.concatenate(columns).tobytes()


@pytest.mark.parametrize("card_id", list_card_ids(CardType.ACTION))
def test_an_action_changes_the_battle_state(card_id):
    ignoring_delay = slice(0, -8)
    assert simulate_outcome(card_id)[ignoring_delay] != simulate_outcome()[ignoring_delay]


@pytest.mark.parametrize("card_id", list_card_ids(CardType.MODIFIER))
def test_a_modifier_changes_the_outcome_of_some_wand(card_id):
    wands = [
        ((), (SPARK_BOLT_ID, "action_shotgun", "action_nova")),
        ((), ("action_frost_nova", "action_miasma")),
        (("action_nova", "trigger_on_hit"), (SPARK_BOLT_ID,)),
    ]
    assert any(
        simulate_outcome(*before, card_id, *after) != simulate_outcome(*before, *after) for before, after in wands
    )


@pytest.mark.parametrize("card_id", list_card_ids(CardType.TRIGGER))
def test_a_trigger_runs_its_payload(card_id):
    battle = create_battle(MODEL, 1, capacity=SMALL_CAPACITY)
    equip_player(battle, [make_wand("modifier_keen", "modifier_bounce", "action_nova", card_id, SPARK_BOLT_ID)])
    for x, y in CROWD_POSITIONS[:30]:
        spawn_dummy(battle, x, y, health=5)
    for _ in range(60):
        step(battle, FIRE_INPUT)
    assert battle.state.damage_stats.get_slot_totals(0)[4] > 0


def count_fired_bullets(*cards):
    """Count the bullets fired while the player idles, moves, dashes, is hit, and meets a wounded elite in a crowd."""
    battle = create_battle(MODEL, 1, capacity=SMALL_CAPACITY)
    equip_player(battle, [make_wand(*cards)])
    battle.state.player.free_cast_count = 60
    for tick in range(60):
        if tick == 45:
            set_fields(battle.player_unit, health=30, invulnerable_until_tick=0)
            set_fields(battle.state.spell_vm.wands[0], mana=0)
            battle.state.units.header.minion_count = 8
            fire_bullet_at(battle, battle.player_unit, 1, Side.HOSTILE)
            spawn_dummy(battle, battle.player_unit.x, battle.player_unit.y - 30, rank=1, health=100, status_count=1)
            for x, y in CROWD_POSITIONS[:10]:
                spawn_dummy(battle, battle.player_unit.x + x, battle.player_unit.y + y)
        step(battle, PlayerInput(move_x=127 * (tick > 31), aim_x=100, buttons=InputButton.DASH * (tick == 32)))
    return battle.state.clock.bullet_count


@pytest.mark.parametrize("card_id", list_card_ids(CardType.LOGIC))
def test_a_logic_card_affects_the_bullet_count(card_id):
    logic = CARDS[card_id].logic
    if logic.verb is LogicOp.IF:
        assert 0 < count_fired_bullets("logic_census", card_id, SPARK_BOLT_ID) < 60
    elif logic.verb is LogicOp.LOOP:
        assert count_fired_bullets(card_id, SPARK_BOLT_ID) == 60 * CARDS[card_id].settings.count
    elif logic.verb in (LogicOp.SET, LogicOp.ADD):
        condition = ("logic_if_register", SPARK_BOLT_ID)
        assert count_fired_bullets(card_id, card_id, card_id, *condition) > 0 == count_fired_bullets(*condition)
    else:
        cards = ["logic_label", SPARK_BOLT_ID, "logic_add", "logic_jump_if"]
        assert count_fired_bullets(*cards) == 3 * count_fired_bullets(*(card for card in cards if card != card_id))


def test_a_modifier_diagnosed_as_ineffective_changes_nothing():
    pairs = list(itertools.product(list_card_ids(CardType.MODIFIER), list_card_ids(CardType.ACTION)))
    candidates = [pair for pair in random.Random(1).sample(pairs, 250) if not CARDS[pair[0]].modifier.drawback]
    no_effect = {0: Diagnostic.NO_EFFECT_ON_ACTION}
    ineffective = [pair for pair in candidates if WandReport(MODEL, make_wand(*pair)).diagnostics == no_effect]
    assert len(ineffective) > 20
    assert [pair for pair in ineffective if simulate_outcome(*pair) != simulate_outcome(pair[1])] == []


@pytest.mark.parametrize("reaction_index", range(len(MODEL.reaction_definitions)), ids=list(MODEL.catalogue.reactions))
def test_each_reaction_is_caused_by_some_pair_of_cards(reaction_index):
    reaction = MODEL.reaction_definitions[reaction_index]

    def find_actions_with_stat(stat, value=None):
        actions = (card for card in CARDS.values() if card.action and card.action.form is not EmissionForm.SUMMON)
        amounts = ((card.id, emission.get_stat(stat)) for card in actions for emission in card.action.walk_tree())
        return [card_id for card_id, amount in amounts if (amount > 0 if value is None else amount == value)]

    def causes_reaction(*cards):
        battle = create_firing_range(
            MODEL, make_wand(*cards), dummy_positions=[(80, 0), (200, 0)], capacity=SMALL_RANGE_CAPACITY
        )
        battle.state.player.free_cast_count = 20
        events = collect_events(battle, 100, EventKind.REACTION, player_input=FIRE_INPUT)
        return any(event["detail"] == reaction_index for _, event in events)

    first_cards = find_actions_with_stat(reaction.status.key)
    if reaction.with_status is None:
        second_cards = find_actions_with_stat("element", reaction.with_element)
    else:
        second_cards = find_actions_with_stat(reaction.with_status.key)
    assert any(causes_reaction(first, second) for first in first_cards for second in second_cards)


@pytest.mark.parametrize("name", [name for name in list_card_ids(CardType.ACTION) if CARDS[name].action.unit])
def test_a_minion_deals_damage_and_its_health_scales_with_tier(name):
    health = []
    for tier in (1, 2):
        battle = create_battle(MODEL, 1, capacity=SMALL_CAPACITY)
        equip_player(battle, [make_wand({"spell_id": name, "tier": tier})])
        battle.state.player.free_cast_count = 1
        spawn_unit_by_id(battle, "imp", 220, 0, health=500, speed=0)
        (_, spawned), *_ = collect_events(battle, 150, EventKind.MINION_SPAWNED)
        health.append(battle.state.units.records[spawned["target"]].max_health)
        assert battle.state.damage_stats.get_slot_totals(0)[0] > 0
    assert health[1] == 2 * health[0]


def test_no_two_cards_differ_only_in_a_number():
    def get_signature(value):
        if isinstance(value, dict):
            members = sorted(value.items())
            return tuple((key, get_signature(child)) for key, child in members if key not in ("look", "mark"))
        return value > 0 if isinstance(value, int | float) else value

    fields = {"action", "modifier", "trigger", "logic", "configurable"}
    signatures = {card.id: get_signature(card.model_dump(include=fields, exclude_none=True)) for card in CARDS.values()}
    counts = Counter(signatures.values())
    assert [card_id for card_id, signature in signatures.items() if counts[signature] > 1] == []


def test_each_bullet_has_a_unique_appearance():
    bullets = [card.action for card in CARDS.values() if card.action and card.action.form is EmissionForm.BULLET]
    assert len({(bullet.look, bullet.get_stat("element")) for bullet in bullets}) == len(bullets)


def test_each_definition_has_a_chinese_name_and_text():
    catalogue = MODEL.catalogue
    directories = (CARDS, catalogue.cores, catalogue.statuses, catalogue.reactions, catalogue.minions)
    definitions = [definition for directory in directories for definition in directory.values()]
    assert [definition.id for definition in definitions if not (definition.name.zh and definition.text.zh)] == []


@pytest.mark.parametrize("path", sorted((get_assets_directory() / "wands").glob("*.json")), ids=lambda path: path.stem)
def test_an_example_wand_has_a_note_and_no_diagnostics_or_limit_warnings(path):
    example = read_wand(MODEL.catalogue, path)
    report = WandReport(MODEL, example, dummy_positions=CROWD_POSITIONS, seconds=3).run_to_completion()
    assert example.note
    assert (report.diagnostics, report.limit_warnings) == ({}, [])
    assert report.dps > 0
