import numpy as np
import pytest

from game.benchmarks.workloads import BENCHMARK_DIRECTORY
from game.content.json_reader import read_json_file
from game.content.localization import StringTable
from game.content.model import load_model
from game.content.wands import Wand
from game.core.records import set_fields
from game.sim.battle import create_battle, equip_player, spawn_unit
from game.sim.step import step
from game.sim.wand_report import CROWD_POSITIONS, FIRE_INPUT, FULL_RANGE_CAPACITY, WandReport, create_firing_range
from game.spells.outline import build_outline, flatten_outline
from game.spells.tooltips import ContentDescriber
from game.state.clock import LimitWarning, decode_limit_warnings
from tests.spells.random_wands import generate_random_wand, has_constant_operand

MODEL = load_model()
DESCRIBER = ContentDescriber(MODEL, StringTable())
TICK_COUNT = 40


def step_within_budgets(battle):
    state = battle.state
    initial_bullet_count = int(state.clock.bullet_count)
    step(battle, FIRE_INPUT)
    assert state.clock.bullet_count - initial_bullet_count <= state.capacity.spawns_per_tick
    assert state.friendly_bullets.header.count <= state.capacity.friendly_bullets
    assert state.units.header.minion_count <= state.player.minion_cap
    wand_state = state.spell_vm.wands[0]
    assert wand_state.last_op_count <= wand_state.op_limit
    assert -wand_state.mana_capacity <= wand_state.mana <= wand_state.mana_capacity


def assert_finite(state):
    kinematics = state.friendly_bullets.kinematics
    units = state.units.get_live_records()
    columns = [
        column[: state.friendly_bullets.header.count]
        for column in (kinematics.x, kinematics.y, kinematics.dx, kinematics.dy, kinematics.speed)
    ]
    columns += [units["x"], units["y"], units["health"], state.zones.get_live_records()["x"], state.damage_stats.totals]
    assert np.isfinite(np.concatenate(columns)).all()


def check_random_wand(seed):
    """Check the wand of `seed`. Even seeds use only constant operands, so their preview must match any battle."""
    is_predictable = seed % 2 == 0
    wand = generate_random_wand(MODEL.catalogue, seed, *[has_constant_operand] * is_predictable)
    report = WandReport(MODEL, wand)
    outline = build_outline(DESCRIBER, report.program)
    outlined_slots = {node.slotted_card.slot for _, node in flatten_outline(outline) if node.slotted_card}
    linked_slots = {node.linked_modifier.slot for node in report.program.tree.root.walk_tree() if node.linked_modifier}
    reported_slots = outlined_slots | linked_slots | set(report.diagnostics)
    assert reported_slots == set(report.program.layout.cards), "a card was dropped without a diagnostic"

    battle = create_battle(MODEL, seed, capacity=FULL_RANGE_CAPACITY)
    equip_player(battle, [wand])
    set_fields(battle.player_unit, invulnerable_until_tick=TICK_COUNT // 2)
    for x, y in CROWD_POSITIONS[:60]:
        spawn_unit(battle, MODEL.kind_index_by_id["imp"], 0.6 * x, 0.6 * y)
    step_within_budgets(battle)
    if is_predictable:
        while not report.cast_averages:
            report.run_for(0)
        wand_state = battle.state.spell_vm.wands[0]
        costs = (wand_state.last_op_count, wand_state.last_mana_cost, wand_state.last_cast_delay)
        assert report.cast_averages == pytest.approx((*costs, battle.state.clock.bullet_count))
    for _ in range(TICK_COUNT):
        step_within_budgets(battle)
    assert_finite(battle.state)


@pytest.mark.parametrize("seed", range(80))
def test_a_random_wand_stays_in_the_budgets_and_matches_its_preview(seed):
    check_random_wand(seed)


@pytest.mark.soak
@pytest.mark.parametrize("first_seed", range(80, 10_080, 100))
def test_ten_thousand_random_wands_stay_in_the_budgets_and_match_their_previews(first_seed):
    for seed in range(first_seed, first_seed + 100):
        check_random_wand(seed)


def test_the_explosive_wand_stays_in_the_budgets_and_sets_limit_warnings():
    wand = read_json_file(Wand, BENCHMARK_DIRECTORY / "explosive.json")
    battle = create_firing_range(MODEL, wand, dummy_positions=CROWD_POSITIONS)
    battle.state.player.free_cast_count = 3
    warning_mask = peak_bullet_count = 0
    for _ in range(TICK_COUNT):
        step_within_budgets(battle)
        warning_mask |= int(battle.state.clock.limit_warnings)
        peak_bullet_count = max(peak_bullet_count, battle.state.friendly_bullets.header.count)
    assert_finite(battle.state)
    assert peak_bullet_count > battle.state.capacity.spawns_per_tick
    assert decode_limit_warnings(warning_mask) == [
        LimitWarning.SPAWN_BUDGET,
        LimitWarning.OPS_EXCEEDED,
        LimitWarning.DEPTH_EXCEEDED,
    ]
