import json

import numpy as np
import pytest

from game.bulletml.bytecode import BulletMLStyle
from game.bulletml.trace import TARGET_POSITION, trace_pattern
from game.content.model import load_model
from game.core.errors import InputError
from game.core.records import INVALID_INDEX
from game.sim.arena_editing import start_pattern
from game.sim.battle import create_battle, spawn_unit
from game.sim.tick_lifecycle import ALLOCATIONS_PER_COLLECTION, collect_stat_blocks
from game.state.battle_state import BattleCapacity
from game.state.checksum import compute_checksum
from game.state.clock import LimitWarning, decode_limit_warnings
from game.state.player import InputButton, PlayerInput
from game.state.units import LifecycleState
from tests.support import run_ticks

SMALL_CAPACITY = BattleCapacity(friendly_bullets=64, hostile_bullets=512, units=8, spawns_per_tick=16, zones=8)


def make_repeat_xml(times, body):
    return f"<repeat><times>{times}</times><action>{body}</action></repeat>"


def make_fire_xml(actions="", direction="0", speed="2", label=""):
    bullet = f'<bullet label="{label}">{actions and f"<action>{actions}</action>"}</bullet>'
    return f"<fire><direction>{direction}</direction><speed>{speed}</speed>{bullet}</fire>"


CHILD_ACTIONS = make_repeat_xml(999, "<wait>5</wait>" + make_fire_xml(speed="0"))
PATTERNS = {
    "stream": make_repeat_xml(999, make_fire_xml(speed="0") + "<wait>1</wait>"),
    "sniper": make_fire_xml(speed="4+$rank*4", label="slug_big"),
    "nested": make_repeat_xml(999, make_fire_xml(CHILD_ACTIONS, "90+$rand*180") + "<wait>9</wait>"),
    "curves": make_fire_xml(
        '<changeDirection><direction type="sequence">2</direction><term>40</term></changeDirection>'
        f"<accel><vertical>-1</vertical><term>20</term></accel><wait>50</wait>{make_fire_xml(speed='0')}<vanish/>",
        direction="90",
        speed="-3",
    ),
    "endless": '<actionRef label="top"/>',
    "flood": make_repeat_xml(9999, make_fire_xml("<wait>9999</wait>", speed="0")),
}


def write_mod(directory, patterns, skill=None, **enemy):
    (directory / "patterns").mkdir()
    for name, body in patterns.items():
        (directory / f"patterns/{name}.xml").write_text(f'<bulletml><action label="top">{body}</action></bulletml>')
    (directory / "enemies").mkdir()
    emission = {"form": "pattern", "pattern": "stream"}
    skills = [{"cooldown": 60, "wind_up": 0, "range": 900, "fires": emission} | (skill or {})]
    definition = {"id": "weaver", "name": {"en": "Weaver", "zh": "织者"}, "health": 100, "skills": skills} | enemy
    (directory / "enemies/weaver.json").write_text(json.dumps(definition))
    return directory


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return load_model([write_mod(tmp_path_factory.mktemp("mod"), PATTERNS, rank="boss", phases=[0.5])])


def create_pattern_battle(model, name, seed=0, x=0, y=-400):
    battle = create_battle(model, seed, capacity=SMALL_CAPACITY)
    start_pattern(battle, name, x, y, damage=10)
    return battle


def create_weaver_battle(model):
    """Spawn the weaver, and run until its pattern has fired a bullet. Return the battle and the unit."""
    battle = create_battle(model, capacity=SMALL_CAPACITY)
    weaver = battle.state.units.records[spawn_unit(battle, model.kind_index_by_id["weaver"], 0, -700)]
    for _ in range(3000):
        if not battle.state.hostile_bullets.header.count:
            run_ticks(battle, 1)
    assert battle.state.hostile_bullets.header.count
    return battle, weaver


def test_bullet_aims_at_player_scales_with_rank_and_deals_damage(model):
    battle = create_pattern_battle(model, "sniper", x=300, y=-400)
    battle.state.wave.rank = 1
    run_ticks(battle, 1)
    bullets = battle.state.hostile_bullets
    assert (bullets.kinematics.speed[0], bullets.radius[0], bullets.records[0].style) == (480, 15, BulletMLStyle.BIG)
    run_ticks(battle, 70)
    assert battle.player_unit.max_health - battle.player_unit.health == 10
    patterns = battle.state.patterns
    assert bullets.header.count == patterns.runner.header.live_count == patterns.emitters.header.count == 0


def test_bullet_position_matches_trace(model):
    _, (frame, x, y, _, _) = trace_pattern(model.catalogue.patterns, "curves", 0.5, 0.5, 60)
    battle = create_pattern_battle(model, "curves", x=-TARGET_POSITION[0], y=-TARGET_POSITION[1])
    run_ticks(battle, int(frame) + 1)
    bullets = battle.state.hostile_bullets
    assert bullets.header.count == 1
    position = [bullets.kinematics.x[0] + TARGET_POSITION[0], bullets.kinematics.y[0] + TARGET_POSITION[1]]
    np.testing.assert_allclose(position, [x, y], atol=0.01)


def test_emitter_follows_its_anchor_unit(model):
    battle, weaver = create_weaver_battle(model)
    weaver.x += 200
    run_ticks(battle, 1)
    kinematics = battle.state.hostile_bullets.kinematics
    newest_index = battle.state.hostile_bullets.header.count - 1
    position = [kinematics.x[newest_index], kinematics.y[newest_index]]
    np.testing.assert_allclose(position, [weaver.x, weaver.y], atol=0.01)


def test_a_change_of_phase_ends_the_emitter_and_its_bullets(model):
    battle, weaver = create_weaver_battle(model)
    weaver.health = 1
    run_ticks(battle, 3)
    assert weaver.phase == 1
    assert battle.state.hostile_bullets.header.count == battle.state.patterns.runner.header.live_count == 0


def test_an_emitter_stops_when_its_unit_is_gone(model):
    battle, weaver = create_weaver_battle(model)
    weaver.lifecycle = LifecycleState.PENDING_FREE
    initial_count = battle.state.hostile_bullets.header.count
    run_ticks(battle, 5)
    assert battle.state.hostile_bullets.header.count == initial_count
    assert battle.state.patterns.emitters.header.count == 0


def test_bomb_stops_bullet_movers(model):
    battle = create_pattern_battle(model, "nested")
    battle.state.player.bomb_count = 1
    run_ticks(battle, 60)
    assert battle.state.patterns.runner.header.live_count > 5
    run_ticks(battle, 1, PlayerInput(buttons=InputButton.BOMB))
    assert battle.state.hostile_bullets.header.count == battle.state.patterns.runner.header.live_count == 0


def test_an_emitter_keeps_its_block_while_it_has_no_bullets(model):
    battle = create_pattern_battle(model, "stream")
    run_ticks(battle, 1)
    block_index = battle.state.patterns.emitters.records[0].block_index
    battle.state.hostile_bullets.header.count = 0
    blocks = battle.state.stat_blocks

    def collect_free_blocks():
        blocks.header.recent_allocation_count = ALLOCATIONS_PER_COLLECTION
        collect_stat_blocks(battle)
        return blocks.free_list[: blocks.header.free_count]

    assert block_index not in collect_free_blocks()
    battle.state.patterns.emitters.header.count = 0
    assert block_index in collect_free_blocks()


@pytest.mark.parametrize(("name", "expected_count"), [("endless", 0), ("flood", SMALL_CAPACITY.hostile_bullets)])
def test_exceeding_pattern_budget_sets_limit_warning(model, name, expected_count):
    battle = create_pattern_battle(model, name)
    assert decode_limit_warnings(run_ticks(battle, 4)) == [LimitWarning.PATTERN_BUDGET]
    assert battle.state.hostile_bullets.header.count == battle.state.patterns.runner.header.live_count == expected_count
    assert INVALID_INDEX not in battle.state.hostile_bullets.records["mover_index"][:expected_count]


def test_rand_depends_on_seed_and_checksum_covers_runner(model):
    first, same_seed, other_seed = battles = [create_pattern_battle(model, "nested", seed) for seed in (1, 1, 2)]
    for battle in battles:
        run_ticks(battle, 40)
    assert compute_checksum(first.state) == compute_checksum(same_seed.state)
    assert first.state.hostile_bullets.kinematics.x[0] != other_seed.state.hostile_bullets.kinematics.x[0]
    same_seed.state.patterns.runner.stacks[1, 0] += 1
    assert compute_checksum(first.state) != compute_checksum(same_seed.state)


def test_loading_reports_every_invalid_pattern(tmp_path):
    invalid_patterns = {"one": "<wait>1+</wait>", "two": '<fireRef label="x"/>'}
    write_mod(tmp_path, invalid_patterns, {"fires": {"form": "pattern", "pattern": "elite_noba"}})
    with pytest.raises(InputError) as error_info:
        load_model([tmp_path])
    expression_issue, label_issue, reference_issue = map(str, error_info.value.issues)
    assert "one.xml: line 1, <wait>: bad expression" in expression_issue
    assert "two.xml: line 1, <fireRef>: unknown fire label" in label_issue
    assert "skills.0.fires.pattern: unknown pattern 'elite_noba'; did you mean 'elite_nova'?" in reference_issue
