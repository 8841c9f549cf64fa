import math

import pytest

from game.content.model import load_model
from game.content.stat_sets import AttributeModifiers
from game.sim.wand_report import CROWD_POSITIONS, SMALL_RANGE_CAPACITY, WandReport
from game.state.clock import LimitWarning
from tests.support import SPARK_BOLT_ID, make_wand

MODEL = load_model()


def test_single_spark_bolt_matches_analytic_metrics():
    report = WandReport(MODEL, make_wand(SPARK_BOLT_ID, core_id="linear_core_t2")).run_to_completion()
    assert report.cast_averages == pytest.approx((1, 5, 0.33, 1))
    assert report.mana_balance == pytest.approx((5 / 0.33, 55, math.inf))
    assert report.dps == pytest.approx(10 / 0.33, rel=0.02)
    assert report.dps_by_slot == {0: report.dps}


def test_negative_mana_card_does_not_reduce_payload_cost():
    def get_mana_cost(*payload):
        return WandReport(load_model(), make_wand("action_nova", "trigger_on_hit", *payload)).worst_case.mana_cost

    assert get_mana_cost("action_blood_tithe", SPARK_BOLT_ID) == get_mana_cost(SPARK_BOLT_ID) > get_mana_cost()


def test_mana_limits_dps_of_expensive_wand():
    wand = make_wand("logic_loop", "logic_repeat", SPARK_BOLT_ID, core_id="linear_core_t1")
    report = WandReport(MODEL, wand).run_to_completion()
    assert report.mana_balance.seconds_to_empty == pytest.approx(90 / (54 / 0.6 - 38))
    assert report.dps == pytest.approx((90 + 38 * 30) / 54 * 100 / 30, rel=0.05)


def test_skipped_cards_count_in_worst_case_but_not_in_averages():
    wand = make_wand("logic_every_n_shots", "action_shotgun", "trigger_on_end", SPARK_BOLT_ID)
    report = WandReport(MODEL, wand, seconds=1).run_to_completion()
    assert (report.cast_averages.op_count, report.cast_averages.bullet_count) == pytest.approx((1 + 2 / 3, 5 / 3))
    assert (report.worst_case.op_count, report.worst_case.bullet_count) == (3, 10)


def test_the_worst_case_counts_an_actions_own_follow_ups():
    report = WandReport(MODEL, make_wand("action_firework"))
    follow_up = MODEL.catalogue.cards["action_firework"].action.on_end
    assert report.worst_case.bullet_count == 1 + follow_up.get_stat("count")


def test_incremental_run_gives_cast_averages_first_and_identical_results():
    wand = make_wand("modifier_keen", "action_nova", "trigger_on_hit", SPARK_BOLT_ID)
    reference, incremental = (WandReport(MODEL, wand, dummy_positions=CROWD_POSITIONS, seconds=2) for _ in range(2))
    reference.run_to_completion()
    assert incremental.cast_averages is None
    while not incremental.cast_averages:
        incremental.run_for(0)
    assert incremental.progress == 0
    while not incremental.run_for(0):
        pass
    assert incremental.cast_averages == reference.cast_averages
    assert incremental.dps == reference.dps
    assert incremental.peak_bullet_count == reference.peak_bullet_count


def test_level_upgrades_affect_dps():
    baseline, upgraded = (
        WandReport(MODEL, make_wand(SPARK_BOLT_ID), upgrades=upgrades, seconds=2).run_to_completion()
        for upgrades in ([], [AttributeModifiers(power=1)])
    )
    assert upgraded.dps == 2 * baseline.dps > 0


def test_truncated_cast_reports_limit_warning():
    wand = make_wand("logic_loop", "action_meteor", core_id="linear_core_t1")
    report = WandReport(MODEL, wand, seconds=1).run_to_completion()
    assert report.limit_warnings == [LimitWarning.MANA_EXCEEDED]


def test_wand_exceeding_small_range_is_measured_with_full_budgets():
    twins = [{"spell_id": "modifier_twin", "tier": 3}] * 3
    report = WandReport(MODEL, make_wand(*twins, "logic_loop", "action_nova"), seconds=1).run_to_completion()
    assert report.cast_averages.bullet_count == 5 * 32 * 16 > SMALL_RANGE_CAPACITY.spawns_per_tick
    assert report.peak_bullet_count >= report.cast_averages.bullet_count
    assert report.limit_warnings == []
