import math

import numpy as np
import pytest

from game.content.enums import Rank
from game.core.deterministic_math import to_ticks
from game.core.records import allocate_table, set_fields
from game.sim.battle import create_battle, equip_player
from game.sim.deaths import PHASE_TRANSITION_TICKS, VICTORY_DELAY_TICKS
from game.sim.unit_ai import DISTANT_UPDATE_PERIOD_TICKS, FULL_UPDATE_RADIUS
from game.sim.waves import MIN_SPAWN_DISTANCE, SPAWN_TELEGRAPH_TICKS
from game.state.bullets import CANCELLED_TICK
from game.state.clock import BattleOutcome, ScheduledSpawn
from game.state.events import EventKind
from game.state.player import InputButton, PlayerInput
from game.state.units import AiState, LifecycleState, Side
from tests.support import (
    collect_events,
    fire_bullet_at,
    make_action_card,
    make_model,
    make_wand,
    run_ticks,
    spawn_unit_by_id,
)

MODEL = make_model(
    enemies=[
        {"id": "walker", "health": 100, "movement": {"speed": 100}},
        {"id": "kiter", "health": 100, "movement": {"speed": 100, "keep": 300, "sight": 600, "flees_below": 0.5}},
    ],
    minions=[{"id": "pet"}],
    cards=[make_action_card("call_pet", form="summon", unit="pet", stats={"count": 5, "life": 2, "damage": 7})],
)
ENEMIES = MODEL.catalogue.enemies
BOSS_IDS = [name for name, kind in ENEMIES.items() if kind.rank is Rank.BOSS]
SKILLED_ENEMY_IDS = [name for name, kind in ENEMIES.items() if kind.skills and kind.rank is not Rank.BOSS]


@pytest.fixture
def battle():
    return create_battle(MODEL, seed=5)


def count_hostile_bullets(battle):
    bullets = battle.state.hostile_bullets
    return np.count_nonzero(bullets.end_tick[: bullets.header.count] != CANCELLED_TICK)


def make_immortal(battle):
    set_fields(battle.player_unit, health=1e7, max_health=1e7, knockback_scale=0)


@pytest.mark.parametrize(
    ("distance", "health", "expected_state", "heading"),
    [
        (700, 100, AiState.IDLE, 0),
        (500, 100, AiState.CHASE, -1),
        (280, 100, AiState.ATTACK, 0),
        (150, 100, AiState.RETREAT, 1),
        (500, 40, AiState.RETREAT, 1),
    ],
)
def test_ai_state_depends_on_distance_and_health(battle, distance, health, expected_state, heading):
    unit = spawn_unit_by_id(battle, "kiter", distance, 0, health=health)
    run_ticks(battle, 15)
    assert unit.ai_state == expected_state
    assert np.sign(unit.x - distance) == heading


def test_hit_makes_idle_enemy_chase(battle):
    unit = spawn_unit_by_id(battle, "kiter", 700, 0)
    fire_bullet_at(battle, unit, 1)
    run_ticks(battle, 2)
    assert unit.ai_state == AiState.CHASE


def test_coincident_units_separate(battle):
    for _ in range(60):
        spawn_unit_by_id(battle, "walker", 600, 0, speed=0)
    run_ticks(battle, 240)
    units = battle.state.units.get_live_records()[1:]
    gaps = np.hypot(units["x"] - units["x"][:, None], units["y"] - units["y"][:, None]) + np.eye(60) * 1e6
    assert gaps.min() > units["radius"][0]


def test_distant_units_stagger_ai_updates_and_move_every_tick(battle):
    near_unit = spawn_unit_by_id(battle, "walker", FULL_UPDATE_RADIUS - 100, 0, steering_rate=0.5)
    far_units = [
        spawn_unit_by_id(battle, "walker", FULL_UPDATE_RADIUS + 300, 60 * index, steering_rate=0.5)
        for index in range(DISTANT_UPDATE_PERIOD_TICKS)
    ]
    run_ticks(battle, DISTANT_UPDATE_PERIOD_TICKS)
    for _ in range(DISTANT_UPDATE_PERIOD_TICKS):
        previous_states = [(unit.x, unit.vx) for unit in (near_unit, *far_units)]
        run_ticks(battle, 1)
        was_near_updated, *far_update_flags = (
            unit.vx != vx for unit, (_, vx) in zip((near_unit, *far_units), previous_states)
        )
        assert was_near_updated
        assert sum(far_update_flags) == 1
        assert all(unit.x < x for unit, (x, _) in zip((near_unit, *far_units), previous_states))


def test_contact_damage_grants_brief_invulnerability(battle):
    walkers = [spawn_unit_by_id(battle, "walker", 10, index) for index in range(3)]
    run_ticks(battle, 20)
    assert battle.player_unit.health == 100 - walkers[0].attack


@pytest.mark.parametrize(("heading", "fraction"), [((1, 0), 0.1), ((-1, 0), 1)])
def test_a_shield_guards_the_front_only(battle, heading, fraction):
    bulwark = spawn_unit_by_id(battle, "bulwark", 500, 0, facing_x=-1)
    fire_bullet_at(battle, bulwark, 10, heading=heading)
    run_ticks(battle, 1)
    assert bulwark.max_health - bulwark.health == pytest.approx(10 * fraction, rel=1e-4)


def spawn_scheduled_walker(battle, x, y):
    battle.state.scheduled_spawns = allocate_table(ScheduledSpawn, 1)
    set_fields(battle.state.scheduled_spawns[0], tick=1, kind=MODEL.kind_index_by_id["walker"], x=x, y=y)
    run_ticks(battle, 1)
    return battle.state.units.records[1]


def test_scheduled_spawn_is_telegraphed_and_cannot_be_hit_until_active(battle):
    unit = spawn_scheduled_walker(battle, 400, 0)
    fire_bullet_at(battle, unit, 10)
    run_ticks(battle, SPAWN_TELEGRAPH_TICKS - 1)
    assert (unit.lifecycle, unit.x, unit.hit_count, unit.facing_x) == (LifecycleState.SPAWNING, 400, 0, -1)
    run_ticks(battle, 1)
    assert unit.lifecycle == LifecycleState.ACTIVE


@pytest.mark.parametrize("player_position", [(0, 0), (1590, 0), (1590, 990), (-1590, -990), (1380, 780)])
@pytest.mark.parametrize("offset", [(0, 0), (5, 5), (500, 0), (-300, 300), (0, 5000)])
def test_spawn_position_avoids_player_and_stays_inside_arena(battle, player_position, offset):
    battle.player_unit.x, battle.player_unit.y = player_position
    unit = spawn_scheduled_walker(battle, *offset)
    assert math.dist((unit.x, unit.y), player_position) >= MIN_SPAWN_DISTANCE - unit.radius
    assert abs(unit.x) < 1600 and abs(unit.y) < 1000


def test_activation_is_delayed_while_player_overlaps_spawn(battle):
    unit = spawn_scheduled_walker(battle, 400, 0)
    battle.player_unit.x = 400
    run_ticks(battle, 2 * SPAWN_TELEGRAPH_TICKS)
    assert unit.lifecycle == LifecycleState.SPAWNING
    battle.player_unit.x = 0
    run_ticks(battle, 1)
    assert unit.lifecycle == LifecycleState.ACTIVE


def summon_pets(battle, cast_count):
    equip_player(battle, [make_wand("call_pet")])
    battle.state.player.free_cast_count = cast_count


def test_minions_have_a_cap_and_a_lifetime(battle):
    summon_pets(battle, cast_count=3)
    unit_header = battle.state.units.header
    spawn_events = collect_events(battle, to_ticks(2), EventKind.MINION_SPAWNED)
    assert len(spawn_events) == unit_header.minion_count == battle.state.player.minion_cap == 8
    assert len(collect_events(battle, 5, EventKind.MINION_EXPIRED)) == 8
    assert unit_header.minion_count == 0


def test_minions_fight_with_the_damage_of_their_card(battle):
    summon_pets(battle, cast_count=1)
    enemy = spawn_unit_by_id(battle, "walker", 150, 0, speed=0, contact_damage_scale=0)
    run_ticks(battle, 110)
    assert enemy.hit_count > 0
    assert enemy.health == max(100 - 7 * enemy.hit_count, 0)


@pytest.mark.parametrize(("name", "should_target_minion"), [("walker", True), ("warden", False)])
def test_only_non_boss_enemies_target_minions(battle, name, should_target_minion):
    enemy = spawn_unit_by_id(battle, name, 500, 0)
    spawn_unit_by_id(battle, "pet", 500, 90, Side.FRIENDLY)
    run_ticks(battle, 2 * DISTANT_UPDATE_PERIOD_TICKS)
    assert (enemy.target_slot == 2) == should_target_minion


def spawn_attacking_boss(battle, name="warden"):
    make_immortal(battle)
    battle.state.wave.remaining_boss_count = 1
    boss = spawn_unit_by_id(battle, name, 500, 0)
    run_ticks(battle, 120)
    assert count_hostile_bullets(battle) > 0
    return boss


@pytest.mark.parametrize("bomb_count", [0, 2])
def test_a_bomb_clears_hostile_bullets_and_is_spent_once(battle, bomb_count):
    spawn_attacking_boss(battle)
    battle.state.player.bomb_count = bomb_count
    run_ticks(battle, 20, PlayerInput(buttons=InputButton.BOMB))
    assert (count_hostile_bullets(battle) == 0) == (bomb_count > 0)
    assert battle.state.player.bomb_count == max(bomb_count - 1, 0)


@pytest.mark.parametrize("name", BOSS_IDS)
def test_boss_phases_cannot_be_skipped_and_clear_bullets_on_change(battle, name):
    boss = spawn_attacking_boss(battle, name)
    for phase, fraction in enumerate(ENEMIES[name].phases, 1):
        fire_bullet_at(battle, boss, 1e9)
        ((_, event),) = collect_events(battle, 1, EventKind.BOSS_PHASE_CHANGED, EventKind.BOSS_KILLED)
        assert (event.kind, event.detail) == (EventKind.BOSS_PHASE_CHANGED, phase)
        fire_bullet_at(battle, boss, 1e9)
        run_ticks(battle, PHASE_TRANSITION_TICKS - 1)
        assert boss.health == pytest.approx(fraction * boss.max_health)
        assert count_hostile_bullets(battle) == 0
        run_ticks(battle, 100)
        assert count_hostile_bullets(battle) > 0
        fire_bullet_at(battle, boss, 1e9)
        run_ticks(battle, 2)
        assert boss.health == pytest.approx(fraction * boss.max_health), "the boss attacks while still invulnerable"
        run_ticks(battle, to_ticks(ENEMIES[name].shielded) - 90)
    fire_bullet_at(battle, boss, 1e9)
    assert collect_events(battle, 1, EventKind.BOSS_KILLED)
    assert (boss.phase, count_hostile_bullets(battle), battle.outcome) == (2, 0, BattleOutcome.IN_PROGRESS)
    run_ticks(battle, VICTORY_DELAY_TICKS)
    assert battle.outcome == BattleOutcome.CLEARED


def test_boss_spawns_invulnerable(battle):
    make_immortal(battle)
    battle.state.scheduled_spawns = allocate_table(ScheduledSpawn, 1)
    set_fields(battle.state.scheduled_spawns[0], tick=1, kind=battle.model.kind_index_by_id["matriarch"], x=500)
    ((_, spawn_event),) = collect_events(battle, 2, EventKind.BOSS_ARRIVED)
    boss = battle.state.units.records[spawn_event.target]
    run_ticks(battle, boss.spawn_tick + to_ticks(ENEMIES["matriarch"].shielded) - 10 - battle.tick)
    for should_take_damage in (False, True):
        fire_bullet_at(battle, boss, 100)
        run_ticks(battle, 12)
        assert (boss.health < boss.max_health) == should_take_damage


@pytest.mark.parametrize(("delay_ticks", "outcome"), [(0, EventKind.PLAYER_DIED), (1, EventKind.WAVE_COMPLETE)])
def test_simultaneous_boss_and_player_deaths_give_one_outcome_and_one_reward(battle, delay_ticks, outcome):
    battle.state.wave.remaining_boss_count = 1
    boss = spawn_unit_by_id(battle, "warden", 500, 0, phase=2)
    event_kinds = (EventKind.BOSS_KILLED, EventKind.PLAYER_DIED, EventKind.WAVE_COMPLETE)
    fire_bullet_at(battle, boss, 1e9)
    events = collect_events(battle, delay_ticks, *event_kinds)
    fire_bullet_at(battle, battle.player_unit, 1e9, Side.HOSTILE)
    events += collect_events(battle, 2 * VICTORY_DELAY_TICKS, *event_kinds)
    assert [event.kind for _, event in events] == [EventKind.BOSS_KILLED, outcome]
    assert battle.state.player.experience == ENEMIES["warden"].experience


def collect_fired_skills(battle, unit, timeout_seconds, expected):
    """Run until all `expected` skills have fired or `timeout_seconds` pass. Return the skills that `unit` fired."""
    fired = set()
    while battle.tick < to_ticks(timeout_seconds) and not expected <= fired:
        fired |= {int(event.source) for _, event in collect_events(battle, 10, EventKind.SKILL_FIRED)}
    return fired & set(range(unit.first_skill_index, unit.first_skill_index + unit.skill_count))


def get_skill_indices(unit, phase=None):
    indices = range(unit.first_skill_index, unit.first_skill_index + unit.skill_count)
    skills = MODEL.skill_definitions
    return {index for index in indices if skills[index].phase == phase and not skills[index].on_death}


@pytest.mark.parametrize("name", [*SKILLED_ENEMY_IDS, *(f"imp+{elite}" for elite in MODEL.catalogue.elites)])
def test_every_enemy_uses_its_skills_and_they_have_an_effect(battle, name):
    make_immortal(battle)
    unit = spawn_unit_by_id(battle, name, 280, 0, contact_damage_scale=0)
    ally = spawn_unit_by_id(battle, "walker", 400, 100, speed=0, health=1)
    expected = get_skill_indices(unit)
    assert collect_fired_skills(battle, unit, 10, expected) == expected
    has_lunged = unit.lunge_end_tick > 0
    if not expected:
        unit.x = 30
        fire_bullet_at(battle, unit, 1e9)
    run_ticks(battle, 420)
    has_summoned = battle.state.units.header.count > 3
    assert battle.player_unit.hit_count or has_lunged or has_summoned or ally.health > 1 or ally.barrier > 0


@pytest.mark.parametrize("phase", range(3))
@pytest.mark.parametrize("name", BOSS_IDS)
def test_boss_uses_every_skill_of_its_phase(battle, name, phase):
    make_immortal(battle)
    boss = spawn_unit_by_id(battle, name, 400, 0, phase=phase)
    expected = get_skill_indices(boss, phase)
    assert len(expected) >= 4
    assert collect_fired_skills(battle, boss, 35, expected) == expected
