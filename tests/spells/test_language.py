"""Tests each rule of the spell language end to end, from compilation to the resulting bullets."""

import math

import pytest

from game.content.model import load_model
from game.sim.battle import create_battle, equip_player
from game.state.clock import LimitWarning
from tests.spells.casting import (
    DAMAGE_PLUS,
    DOUBLE_CAST,
    EVERY_NTH,
    FIRE,
    HOMING,
    IF_HURT,
    LOOP,
    MODEL,
    ON_END,
    ON_HIT,
    cast_wand,
    close_body,
    create_armed_battle,
    get_damages,
    get_directions,
    get_live_damages,
    get_wand_after_cast,
    make_slot,
)
from tests.support import (
    SPARK_BOLT_ID,
    get_scene_report,
    make_action_card,
    make_model,
    make_wand,
    run_ticks,
    spawn_dummy,
)


@pytest.mark.parametrize(
    ("cards", "bullet_count", "op_count"), [((LOOP, SPARK_BOLT_ID), 5, 6), ((LOOP, LOOP, SPARK_BOLT_ID), 25, 31)]
)
def test_loops_produce_the_expected_bullet_and_op_counts(cards, bullet_count, op_count):
    assert (cast_wand(*cards)["shots"], get_wand_after_cast(*cards).last_op_count) == (bullet_count, op_count)


def test_modifiers_accumulate_and_apply_only_to_later_actions():
    assert [bullet["homing"] for bullet in cast_wand(SPARK_BOLT_ID, HOMING, HOMING, SPARK_BOLT_ID)["bullets"]] == [0, 6]


def test_spark_bolt_shotgun_and_chain_bolt_have_their_specified_stats():
    (spark,) = cast_wand(SPARK_BOLT_ID)["bullets"]
    assert (spark["damage"], spark["vel"], spark["pos"]) == (10, [600, 0], pytest.approx([10, 0]))
    assert get_directions(cast_wand("action_shotgun")) == [-15, -7.5, 0, 7.5, 15]
    report = cast_wand("action_chain_bolt", ticks=80, enemies=[{"pos": [100 + 90 * index, 0]} for index in range(5)])
    assert [enemy["hits"] for enemy in report["enemies"]] == [1, 1, 1, 1, 0]


def test_added_damage_is_scaled_by_the_coefficient():
    assert get_damages(DAMAGE_PLUS, "a", "pellets") == [6, 3, 3, 3, 3]


def test_tiers_multiply_actions_and_modifiers():
    assert get_damages({"spell_id": "a", "tier": 3}, {"spell_id": DAMAGE_PLUS, "tier": 2}, "a") == [4, 11]


def test_multicast_fans_out_and_counts_only_the_longest_delay():
    assert get_directions(cast_wand(DOUBLE_CAST, "a", "b", "c")) == [-5, 5, 0]
    assert get_directions(cast_wand(DOUBLE_CAST, DOUBLE_CAST, "a", "b", "c")) == [-10, 0, 10]
    wand = get_wand_after_cast(DOUBLE_CAST, "a", "b", "c", core="plain")
    assert wand.last_cast_delay == pytest.approx(0.5 + 0.2 + 0.3)


def test_a_multicast_ends_with_its_body():
    assert get_directions(cast_wand(IF_HURT, DOUBLE_CAST, close_body("a"), "b", hp_fraction=0.1)) == [0, 0]


def test_copies_multiply_and_split_spawns_half_damage_shards():
    assert cast_wand("twice", "twice", "pellets")["shots"] == 16
    assert get_damages("shards", "d", ticks=10, enemies=[{"pos": [100, 0]}]) == [2, 2, 2]


def test_a_payload_runs_on_the_next_tick_from_the_point_of_contact():
    options = {"enemies": [{"pos": [100, 0]}]}
    assert get_damages("a", ON_HIT, "b", ticks=8, **options) == []
    report = cast_wand("a", ON_HIT, "b", ticks=9, **options)
    assert report["bullets"][0]["pos"] == pytest.approx([88, 0], abs=1e-3)
    assert cast_wand("a", ON_HIT, "b", ticks=30, **options)["enemies"][0]["hits"] == 1


def test_a_body_runs_to_the_end_of_its_scope_unless_it_is_closed():
    options = {"enemies": [{"pos": [100, 0]}]}
    assert get_damages("a", ON_HIT, "b", ON_END, "c", **options) == [1]
    assert get_damages("a", ON_HIT, "b", ON_END, "c", ticks=9, **options) == [2]
    assert get_damages("a", ON_HIT, "b", ON_END, "c", ticks=40, **options) == [3]
    assert get_damages("a", ON_HIT, close_body("b"), ON_END, "c", ticks=9, **options) == [2, 3]
    assert get_damages("a", ON_HIT, close_body("b"), ON_END, "c", ticks=31) == [3]


def test_modifiers_neither_enter_nor_leave_a_payload():
    assert get_damages(DAMAGE_PLUS, "a", ON_END, "b", ticks=31) == [2]
    assert get_damages("a", ON_END, DAMAGE_PLUS, close_body("b"), "c") == [1, 3]


def test_a_payload_evaluates_conditions_at_its_own_position():
    cards = ("a", ON_END, "logic_if_enemy_nearby", "b")
    assert get_damages(*cards, ticks=31, enemies=[{"pos": [300, 150]}]) == [2]
    assert get_damages(*cards, ticks=31, enemies=[{"pos": [0, 150]}]) == []


@pytest.mark.parametrize(
    ("cards", "health", "payload_count"),
    [
        (("a", "on_timer", "e"), 1000, 0),
        ((SPARK_BOLT_ID, "on_kill", "e"), 1000, 0),
        ((SPARK_BOLT_ID, "on_kill", "e"), 5, 1),
        ((SPARK_BOLT_ID, "on_crit", "e"), 1000, 0),
        (("sure", SPARK_BOLT_ID, "on_crit", "e"), 1000, 1),
        ((SPARK_BOLT_ID, "on_bounce", "e"), 1000, 0),
        (("modifier_bounce", SPARK_BOLT_ID, "on_bounce", "e"), 1000, 1),
        (("modifier_pierce", SPARK_BOLT_ID, ON_HIT, "e"), 1000, 2),
    ],
)
def test_each_trigger_fires_on_its_event(cards, health, payload_count):
    enemies = [{"pos": [100, 0], "hp": health}, {"pos": [200, 0]}]
    assert cast_wand(*cards, ticks=40, enemies=enemies)["shots"] == 1 + payload_count


def test_a_timer_trigger_fires_repeatedly():
    assert cast_wand(SPARK_BOLT_ID, "on_timer", "a", ticks=100)["shots"] == 1 + 3


def test_a_dead_trigger_costs_nothing_and_its_body_is_dropped():
    assert (get_damages(ON_HIT, "a"), get_wand_after_cast(ON_HIT, "a").last_op_count) == ([], 0)
    assert cast_wand("a", ON_END, close_body("b"), ON_END, "c", ticks=40)["shots"] == 2


def test_three_payload_levels_run_and_a_fourth_sets_a_limit_warning():
    report = cast_wand("a", ON_END, "b", ON_END, "c", ON_END, "d", ticks=130)
    assert (report["shots"], report["notices"]) == (4, [])
    report = cast_wand("a", ON_END, "b", ON_END, "c", ON_END, "d", ON_END, "e", ticks=130)
    assert (report["shots"], report["notices"]) == (4, ["depth_exceeded"])


def test_a_condition_runs_its_body_only_when_true():
    assert [get_damages(IF_HURT, "a", hp_fraction=fraction) for fraction in (0.49, 0.5)] == [[1], []]
    damages_by_distance = [get_damages("logic_if_enemy_nearby", "a", enemies=[{"pos": [0, y]}]) for y in (200, 201)]
    assert damages_by_distance == [[1], []]
    assert [cast_wand(EVERY_NTH, "a", ticks=casts, casts=casts)["shots"] for casts in (2, 3, 5, 6)] == [0, 1, 1, 2]
    assert get_damages(DAMAGE_PLUS, IF_HURT, DAMAGE_PLUS, close_body("a"), "a", hp_fraction=0.1) == [11, 6]


def test_skipped_cards_cost_nothing():
    wand = get_wand_after_cast(IF_HURT, "a", "b")
    assert (wand.last_op_count, wand.last_mana_cost) == (1, MODEL.catalogue.cards[IF_HURT].mana)


def test_modifiers_in_a_loop_accumulate_and_persist_after_it():
    assert get_damages(make_slot(LOOP, count=3, size=2), DAMAGE_PLUS, "a", "b") == [6, 11, 16, 17]


def test_a_loop_counts_a_body_or_an_action_with_its_triggers_as_one():
    loop_twice = make_slot(LOOP, count=2, size=1)
    assert get_damages(loop_twice, "a", ON_HIT, close_body("b"), "c") == [1, 1, 3]
    assert get_damages(loop_twice, IF_HURT, "a", close_body("b"), "c", hp_fraction=0.1) == [1, 2, 1, 2, 3]


@pytest.mark.parametrize(("register", "bullet_count"), [(0, 0), (4, 2)])
def test_half_of_the_registers_persist_between_casts(register, bullet_count):
    cards = (make_slot("add", register=register), make_slot("if_register", register=register, value=3), "a")
    assert cast_wand(*cards, ticks=4, casts=4)["shots"] == bullet_count


def test_a_modifier_can_scale_with_a_register():
    assert get_damages(make_slot("set", value=7), "per_register", "a") == [8]


def test_jumps_need_persistent_memory():
    cards = ("logic_label", "a", "add", make_slot("logic_jump_if", value=4))
    assert (cast_wand(*cards)["shots"], cast_wand(*cards, core="plain")["shots"]) == (4, 1)


def test_the_op_budget_stops_a_cast_and_keeps_what_it_fired():
    cards = (LOOP, LOOP, LOOP, LOOP, SPARK_BOLT_ID)
    report = cast_wand(*cards)
    assert (report["notices"], get_wand_after_cast(*cards).last_op_count) == (["ops_exceeded"], 200)
    assert report["shots"] == 125 + 25 + 8
    assert cast_wand("logic_label", "logic_jump_if")["notices"] == ["ops_exceeded"]


def test_a_wand_with_negative_mana_does_not_cast():
    battle, wand = create_armed_battle("costly", "costly")
    assert run_ticks(battle, 200, FIRE) == 0
    assert (battle.state.clock.bullet_count, wand.mana) == (2, -40)


def test_a_cast_stops_before_its_mana_debt_exceeds_the_capacity():
    battle, wand = create_armed_battle("costly", "costly", "costly")
    assert run_ticks(battle, 1, FIRE) == 1 << LimitWarning.MANA_EXCEEDED
    assert (battle.state.clock.bullet_count, wand.mana) == (2, -40)


def test_the_delay_sets_the_rate_of_fire():
    battle, _ = create_armed_battle("a", "d", core="quick")
    run_ticks(battle, 300, FIRE)
    assert battle.state.clock.bullet_count == 2 * 10


def test_a_trigger_prepays_its_body_by_the_square_root_of_its_trigger_count():
    wand = get_wand_after_cast("pellets", "on_hit", make_slot(LOOP, count=2), "d", core="quick")
    body_mana = MODEL.catalogue.cards[LOOP].mana + 2 * 10
    assert (wand.last_mana_cost, wand.last_cast_delay) == pytest.approx((body_mana * math.sqrt(4), 2 * 0.4 / 2))


def test_three_wands_fire_each_with_its_own_mana():
    battle = create_battle(MODEL)
    equip_player(battle, [make_wand(card, core_id="plain") for card in ("a", "costly", "flame")])
    run_ticks(battle, 1, FIRE)
    assert battle.state.spell_vm.wands["mana"].tolist() == [90, 30, 100]


def test_power_is_fixed_at_the_cast_and_passed_to_payloads():
    battle, _ = create_armed_battle("a", ON_END, "b")
    battle.state.player.power = 3
    run_ticks(battle, 1, FIRE)
    battle.state.player.power = 1
    run_ticks(battle, 30)
    assert get_live_damages(battle) == [6]


def test_damage_is_attributed_to_wand_and_slot_and_dps_is_exact():
    battle = create_battle(MODEL)
    equip_player(battle, [make_wand("flame", core_id="plain"), make_wand(None, "b", ON_HIT, "c", core_id="quick")])
    near, far = spawn_dummy(battle, 100, 0), spawn_dummy(battle, 200, 0)
    run_ticks(battle, 1, FIRE)
    run_ticks(battle, 100)
    damage_stats = battle.state.damage_stats
    assert (damage_stats.get_slot_totals(0)[0], damage_stats.get_slot_totals(1)[:4].tolist()) == (10, [0, 2, 0, 3])
    assert (near.health, far.health) == (988, 997)
    assert (damage_stats.compute_dps(), damage_stats.compute_dps(1)) == (5, pytest.approx(5 / 3))
    run_ticks(battle, 180)
    assert damage_stats.compute_dps() == 0


def test_direct_casts_get_the_spawn_budget_before_payloads():
    model = make_model(cards=[make_action_card("flood", stats={"count": 256, "copies": 4, "life": 0.02, "damage": 1})])
    report = get_scene_report(
        2, model=model, player={"wand": make_wand("flood", ON_END, close_body("flood"), SPARK_BOLT_ID), "casts": 2}
    )
    assert (report["notices"], report["shots"]) == (["spawn_budget"], 1025 + 8192)
    assert [bullet["damage"] for bullet in report["bullets"]].count(10) == 2


def test_unused_stat_blocks_are_freed_and_live_ones_are_kept():
    battle = create_battle(load_model())
    equip_player(battle, [make_wand(LOOP, DAMAGE_PLUS, SPARK_BOLT_ID)])
    battle.state.player.free_cast_count = 1500
    run_ticks(battle, 1500)
    assert battle.state.stat_blocks.header.count < 3000
    assert sorted(get_live_damages(battle)) == [damage for damage in (15, 20, 25, 30, 35) for _ in range(89)]


def test_only_a_changed_wand_is_recompiled():
    battle = create_battle(load_model())
    wands = [
        make_wand(DAMAGE_PLUS, SPARK_BOLT_ID),
        make_wand(DAMAGE_PLUS, SPARK_BOLT_ID),
        make_wand(SPARK_BOLT_ID, DAMAGE_PLUS),
    ]
    equip_player(battle, wands)
    first, same, reordered = battle.programs
    assert same is first
    assert reordered.code["op"].tolist() != first.code["op"].tolist()
