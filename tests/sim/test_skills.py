import math

import pytest

from game.content.enums import Motion, Status
from game.core.deterministic_math import to_ticks
from game.core.records import INVALID_INDEX, set_fields
from game.sim.arena_editing import create_plain_stat_block, insert_bullets
from game.sim.battle import create_battle
from game.sim.skills import AIM_LOCK_TICKS, BLINK_CLEARANCE
from game.state.events import EventKind
from game.state.player import MAX_STICK_DEFLECTION, PlayerInput
from game.state.units import SLOT_MASK, LifecycleState, Side
from tests.support import collect_events, fire_bullet_at, make_model, run_ticks, spawn_unit_by_id

WOUND_UP, FIRED = EventKind.SKILL_WOUND_UP, EventKind.SKILL_FIRED
TINY_BLAST = {"form": "blast", "stats": {"radius": 1}}


def make_caster(id, *skills, **fields):
    stationary_movement = {"speed": 0, "separation": 0}
    return {"id": id, "contact": 0, "movement": stationary_movement, "skills": skills, **fields}


def make_instant_skill(**fields):
    return {"cooldown": 0, "wind_up": 0, **fields}


def make_follow_up_caster(trigger_field, chance):
    stats = {"speed": 3000, "life": 0.05}
    return make_caster(
        f"{trigger_field}_{round(chance * 100)}",
        make_instant_skill(fires={"stats": stats, trigger_field: TINY_BLAST | {"chance": chance}}),
    )


MODEL = make_model(
    enemies=[
        make_caster("passive_target", health=1e6),
        *(
            make_caster(rule, make_instant_skill(target=rule, range=400))
            for rule in ("nearest", "weakest", "random", "none")
        ),
        make_caster("medic", make_instant_skill(target="weakest", friends=True, range=400)),
        make_caster("slow_caster", {"cooldown": 2, "wind_up": 1}),
        make_caster(
            "two_skill_caster",
            {"cooldown": 1, "wind_up": 0.1},
            {"priority": 9, "cooldown": 9, "range": 200, "recovery": 2},
        ),
        make_caster(
            "gunner", make_instant_skill(cooldown=9, coefficient=1.5, fires={"stats": {"damage": 2}}), attack=10
        ),
        make_caster("rooted_caster", make_instant_skill(cooldown=9, rooted=1)),
        make_caster("blinker", make_instant_skill(cooldown=9, blink=200)),
        *(
            make_follow_up_caster(trigger_field, chance)
            for trigger_field in ("on_hit", "on_end")
            for chance in (0, 0.3, 1)
        ),
    ]
)


@pytest.fixture
def battle():
    return create_battle(MODEL, seed=3)


def spawn_friendly_target(battle, x, y, **fields):
    return spawn_unit_by_id(battle, "passive_target", x, y, Side.FRIENDLY, **fields)


def test_mortar_skill_end_to_end(battle):
    state = battle.state
    player_unit = battle.player_unit
    mortar = spawn_unit_by_id(battle, "mortar", 400, 0, speed=0)
    assert not collect_events(battle, 30, WOUND_UP), "the player is outside the skill's range of 350"

    mortar.x = 300
    ((wind_up_tick, _),) = collect_events(battle, 11, WOUND_UP)
    assert mortar.skill_target_handle == player_unit.handle
    assert mortar.fire_tick - wind_up_tick == to_ticks(1.1)
    assert not collect_events(battle, mortar.fire_tick - battle.tick - 1, FIRED)
    assert state.hostile_bullets.header.count == 0

    assert collect_events(battle, 1, FIRED)
    fire_tick = battle.tick
    assert state.hostile_bullets.header.count == 1
    assert state.hostile_bullets.records[0].motion == Motion.LOB

    unit_on_path = spawn_friendly_target(battle, 150, 0)
    unit_in_blast = spawn_friendly_target(battle, 0, 40)
    run_ticks(battle, state.hostile_bullets.end_tick[0] - battle.tick)
    assert unit_on_path.hit_count == player_unit.hit_count == 0

    ((_, blast),) = collect_events(battle, 1, EventKind.EXPLOSION)
    assert (blast.x, blast.y, blast.amount) == pytest.approx((0, 0, 50), abs=1)
    assert player_unit.health == player_unit.max_health - mortar.attack
    assert unit_in_blast.hit_count == 0, "the blast is limited to one target"
    assert player_unit.status_mask == 1 << Status.SLOW
    run_ticks(battle, 1)
    assert player_unit.speed_multiplier < 1

    (next_wind_up_tick, _), *_ = collect_events(battle, 300, WOUND_UP)
    assert next_wind_up_tick - fire_tick == pytest.approx(to_ticks(4), rel=0.11)


def test_aim_locks_early_enough_to_dodge(battle):
    mortar = spawn_unit_by_id(battle, "mortar", 300, 0, speed=0)
    collect_events(battle, 200, FIRED, player_input=PlayerInput(move_y=MAX_STICK_DEFLECTION // 4))
    assert mortar.aim_y == pytest.approx(300 / 4 / 60 * (to_ticks(1.1) - AIM_LOCK_TICKS), rel=0.05)
    assert battle.player_unit.hit_count == 0


def collect_target_positions(battle, kind, tick_count=60):
    """Return the positions that a `kind` unit targets, among four friendly units, two hostile units and the player."""
    battle.player_unit.x = -1000
    unit = spawn_unit_by_id(battle, kind, 0, 0)
    candidates = [
        spawn_friendly_target(battle, 100, 0),
        spawn_friendly_target(battle, 200, 0, health=10),
        spawn_friendly_target(battle, 300, 0),
        spawn_friendly_target(battle, 500, 0, health=1),
    ]
    candidates += [
        spawn_unit_by_id(battle, "passive_target", 0, 50),
        spawn_unit_by_id(battle, "passive_target", 0, 250, health=10),
        battle.player_unit,
    ]
    position_by_handle = {int(candidate.handle): (candidate.x, candidate.y) for candidate in candidates}
    target_positions = set()
    for _ in range(tick_count):
        if collect_events(battle, 1, FIRED):
            target_positions.add(position_by_handle[int(unit.skill_target_handle)])
    return target_positions


@pytest.mark.parametrize(
    ("kind", "expected_positions"),
    [
        ("nearest", {(100, 0)}),
        ("weakest", {(200, 0)}),
        ("random", {(100, 0), (200, 0), (300, 0)}),
        ("none", {(-1000, 0)}),
        ("medic", {(0, 250)}),
    ],
)
def test_targeting_modes_respect_range_and_side(battle, kind, expected_positions):
    assert collect_target_positions(battle, kind) == expected_positions


@pytest.mark.parametrize("trigger_field", ["on_hit", "on_end"])
@pytest.mark.parametrize(("percent", "min_count", "max_count"), [(0, 0, 0), (30, 65, 115), (100, 295, 300)])
def test_follow_up_rate_matches_chance(battle, trigger_field, percent, min_count, max_count):
    battle.player_unit.x = -1000
    spawn_friendly_target(battle, 100 if trigger_field == "on_hit" else 400, 0)
    spawn_unit_by_id(battle, f"{trigger_field}_{percent}", 0, 0)
    assert min_count <= len(collect_events(battle, 300, EventKind.EXPLOSION)) <= max_count


def test_a_bullet_that_misses_has_no_follow_up_on_hit(battle):
    spawn_unit_by_id(battle, "on_hit_100", 400, 0)
    assert {event.kind for _, event in collect_events(battle, 30, FIRED, EventKind.EXPLOSION)} == {FIRED}


@pytest.mark.parametrize(("attack_speed", "cooldown_rate"), [(1, 1), (2, 1), (1, 4)])
def test_attack_speed_divides_the_wind_up_and_cooldown_rate_the_cooldown(battle, attack_speed, cooldown_rate):
    spawn_unit_by_id(battle, "slow_caster", 200, 0, attack_speed=attack_speed, cooldown_rate=cooldown_rate)
    wind_up_tick, fire_tick, next_wind_up_tick, *_ = (tick for tick, _ in collect_events(battle, 240, WOUND_UP, FIRED))
    assert fire_tick - wind_up_tick == 60 / attack_speed
    assert next_wind_up_tick - fire_tick == pytest.approx(120 / cooldown_rate, rel=0.11)


@pytest.mark.parametrize(("distance", "priority"), [(150, 9), (300, 0)])
def test_highest_priority_skill_with_a_target_is_selected(battle, distance, priority):
    spawn_unit_by_id(battle, "two_skill_caster", distance, 0)
    ((_, event),) = collect_events(battle, 1, WOUND_UP)
    assert MODEL.skill_definitions[event.source].priority == priority


def test_no_skill_starts_during_a_recovery(battle):
    spawn_unit_by_id(battle, "two_skill_caster", 150, 0)
    _, fire_tick, next_wind_up_tick, *_ = (tick for tick, _ in collect_events(battle, 200, WOUND_UP, FIRED))
    assert next_wind_up_tick - fire_tick == to_ticks(2) + 1


def test_the_coefficient_scales_the_attack_that_is_added(battle):
    spawn_unit_by_id(battle, "gunner", 100, 0)
    run_ticks(battle, 20)
    assert battle.player_unit.health == 100 - (2 + 1.5 * 10)


def test_disabling_a_unit_cancels_its_wind_up(battle):
    unit = spawn_unit_by_id(battle, "slow_caster", 200, 0)
    run_ticks(battle, 30)
    assert unit.skill_index != INVALID_INDEX
    set_fields(unit, speed_multiplier=0)
    assert not collect_events(battle, 60, FIRED)
    assert unit.skill_index == INVALID_INDEX


@pytest.mark.parametrize(("start_x", "expected_x"), [(400, 200), (150, 16 + BLINK_CLEARANCE), (50, 50)])
def test_a_blink_never_lands_on_its_target(battle, start_x, expected_x):
    unit = spawn_unit_by_id(battle, "blinker", start_x, 0)
    assert collect_events(battle, 1, FIRED)
    assert (unit.x, unit.y) == pytest.approx((expected_x, 0))


def test_a_unit_is_hit_where_it_lands_on_the_tick_of_its_blink(battle):
    unit = spawn_unit_by_id(battle, "blinker", 400, 0)
    insert_bullets(battle, create_plain_stat_block(battle, Side.FRIENDLY, 1), [[200, 0, 0, 1, 0.01]])
    run_ticks(battle, 1)
    assert unit.hit_count == 1


def test_a_bullet_drops_a_target_that_died_just_before_a_blink(battle):
    initial_target = spawn_unit_by_id(battle, "rooted_caster", 0, 300)
    insert_bullets(battle, create_plain_stat_block(battle, Side.FRIENDLY, 1, homing=3), [[0, 200, 1, 0, 5]])
    run_ticks(battle, 1)
    target_slots = battle.state.friendly_bullets.kinematics.target_slot
    assert target_slots[0] == initial_target.handle & SLOT_MASK
    blinker = spawn_unit_by_id(battle, "blinker", 400, 0)
    initial_target.lifecycle = LifecycleState.DEAD
    assert collect_events(battle, 1, FIRED)
    assert target_slots[0] == blinker.handle & SLOT_MASK


def test_rooted_unit_does_not_move_until_root_ends(battle):
    unit = spawn_unit_by_id(battle, "rooted_caster", 400, 0)
    assert collect_events(battle, 1, FIRED)
    unit.speed = 100
    run_ticks(battle, 59)
    assert unit.x == 400
    run_ticks(battle, 1)
    assert unit.x < 400


def test_lunge_keeps_its_direction(battle):
    dart = spawn_unit_by_id(battle, "dart", 300, 0, strafe_factor=0)
    while not collect_events(battle, 1, FIRED):
        assert battle.tick < 120
    run_ticks(battle, dart.lunge_end_tick - battle.tick - 1, PlayerInput(move_y=MAX_STICK_DEFLECTION))
    assert dart.x < 0
    assert math.isclose(dart.y, 0, abs_tol=1)
    assert battle.player_unit.hit_count == 0


def test_bomber_dies_in_its_blast_and_drops_no_reward(battle):
    bomber = spawn_unit_by_id(battle, "bomber", 60, 0, gold_reward=50)
    run_ticks(battle, 90)
    assert bomber.lifecycle == LifecycleState.FREE
    assert battle.player_unit.health == 100 - bomber.attack
    assert battle.state.player.gold == battle.state.pickups.header.count == 0


def test_a_slime_splits_as_it_dies_and_not_before(battle):
    slime = spawn_unit_by_id(battle, "slime", 900, 0)
    run_ticks(battle, 60)
    assert battle.state.units.count_active(Side.HOSTILE) == 1
    fire_bullet_at(battle, slime, 1e4)
    run_ticks(battle, 40)
    units = battle.state.units.get_live_records()[1:]
    active_kinds = units["kind"][units["lifecycle"] == LifecycleState.ACTIVE].tolist()
    assert active_kinds == [MODEL.kind_index_by_id["slimelet"]] * 3


@pytest.mark.parametrize(("kind", "field_name"), [("mender", "health"), ("herald", "barrier")])
def test_support_skills_affect_only_allies(battle, kind, field_name):
    spawn_unit_by_id(battle, kind, 100, 0, speed=0)
    ally = spawn_unit_by_id(battle, "passive_target", 200, 0, health=1)
    battle.player_unit.health = 50
    run_ticks(battle, 60)
    assert ally[field_name] > 1
    assert (battle.player_unit.health, battle.player_unit.barrier) == (50, 0)
