import math
from functools import partial

import numpy as np
import pytest

from game.content.enums import Motion
from game.content.model import DUMMY_KIND, load_model
from game.render.integrators import SwitchableIntegrator
from game.sim.arena_editing import create_plain_stat_block, insert_bullets
from game.sim.battle import create_battle, spawn_unit
from game.state.battle_state import TEST_ARENA_SIZE, BattleCapacity
from game.state.clock import LimitWarning
from game.state.units import LifecycleState, Side
from tests.support import get_scene_report, make_action_card, make_model, make_wand, run_scene, run_ticks, spawn_dummy

HOMING_BULLET = {"pos": [0, 0], "vel": [350, 0], "homing": 3}


@pytest.fixture(params=["cpu", "gpu"], scope="module")
def get_integrator_report(request):
    """`get_scene_report` on each integrator."""
    return partial(get_scene_report, integrator=SwitchableIntegrator(request.param))


def get_heading(bullet):
    return math.atan2(bullet["vel"][1], bullet["vel"][0])


def make_entities(*positions, **fields):
    return [{"pos": position, **fields} for position in positions]


def get_hit_counts(report):
    return [enemy["hits"] for enemy in report["enemies"]]


@pytest.mark.parametrize("tick_count", [1, 2, 3, 4, 5])
def test_homing_turns_at_its_rate_and_keeps_its_speed(get_integrator_report, tick_count):
    (bullet,) = get_integrator_report(tick_count, bullets=[HOMING_BULLET], enemies=make_entities([300, 150]))["bullets"]
    assert get_heading(bullet) == pytest.approx(0.05 * tick_count, abs=1e-5)
    assert math.hypot(*bullet["vel"]) == pytest.approx(350, abs=1e-3)
    assert bullet["target"] == 0


@pytest.mark.parametrize(("tick_count", "homing", "expected"), [(48, 3, 0), (49, 3, 1), (120, 0, 0)])
def test_homing_hits_on_tick_49(get_integrator_report, tick_count, homing, expected):
    bullets = [HOMING_BULLET | {"homing": homing}]
    report = get_integrator_report(tick_count, bullets=bullets, enemies=make_entities([300, 60]))
    assert get_hit_counts(report) == [expected]


def test_homing_ignores_enemies_out_of_range(get_integrator_report):
    (bullet,) = get_integrator_report(1, bullets=[HOMING_BULLET], enemies=make_entities([400, 200]))["bullets"]
    assert (get_heading(bullet), bullet["target"]) == (0, None)


def test_homing_turns_through_the_smaller_angle(get_integrator_report):
    bullets = [HOMING_BULLET | {"vel": [-350, 61.7]}]
    (bullet,) = get_integrator_report(1, bullets=bullets, enemies=make_entities([-300, -53]))["bullets"]
    assert get_heading(bullet) == pytest.approx(math.atan2(61.7, -350) + 0.05, abs=1e-5)


def test_a_target_at_distance_zero_gives_no_turn(get_integrator_report):
    bullets = [HOMING_BULLET | {"pierce": 1}]
    (bullet,) = get_integrator_report(1, bullets=bullets, enemies=make_entities([0, 0]))["bullets"]
    assert bullet["vel"] == [350, 0]


def test_target_is_kept_when_another_enemy_comes_nearer():
    enemies = [{"pos": [0, 300]}, {"pos": [390, 0], "vel": [-600, -300]}]
    assert get_scene_report(12, bullets=[HOMING_BULLET], enemies=enemies)["bullets"][0]["target"] == 0


def test_member_scan_excludes_pierced_enemy():
    distant_positions = [(-1900 + 19 * index, 1500) for index in range(200)]
    bullet = {"pos": [0, 0], "vel": [60, 0], "homing": 3, "pierce": 1}
    report = get_scene_report(2, enemies=make_entities((10, 0), (0, 300), *distant_positions), bullets=[bullet])
    assert report["bullets"][0]["target"] == 1


def test_bullet_retargets_when_its_target_dies():
    lethal_bullet = {"pos": [0, 200], "vel": [0, 0], "damage": 5000}
    report = get_scene_report(2, bullets=[HOMING_BULLET, lethal_bullet], enemies=make_entities([0, 200], [0, -300]))
    assert report["bullets"][0]["target"] == 1


def test_failed_searches_wait_12_to_24_ticks_and_are_staggered():
    runner = run_scene(1, bullets=[HOMING_BULLET | {"vel": [0, 0]}] * 300, enemies=make_entities([1000, 0]))
    retry_delays = runner.battle.state.friendly_bullets.records["next_search_tick"][:300] - 1
    assert set(retry_delays) == set(range(12, 25))
    run_ticks(runner.battle, 11)
    assert runner.battle.state.clock.search_count == 300


def test_no_search_runs_without_enemies():
    assert run_scene(60, bullets=[HOMING_BULLET]).battle.state.clock.search_count == 0


def test_searches_over_the_limit_are_deferred():
    runner = run_scene(1, bullets=[HOMING_BULLET] * 9000, enemies=make_entities([0, 300]))
    assert sum(bullet["target"] == 0 for bullet in runner.build_report()["bullets"]) == 8192
    run_ticks(runner.battle, 1)
    assert all(bullet["target"] == 0 for bullet in runner.build_report()["bullets"])


def test_bounce_redirects_to_next_enemy_and_targets_it(get_integrator_report):
    scene_bullet = {"pos": [300, 0], "vel": [200, 0], "bounce": 1, "homing": 3}
    (bullet,) = get_integrator_report(1, bullets=[scene_bullet], enemies=make_entities([300, 0], [300, 100]))["bullets"]
    assert bullet["pos"] == pytest.approx([300, 0], abs=1e-3)
    assert bullet["vel"] == pytest.approx([0, 200], abs=1e-2)
    assert (bullet["target"], bullet["damage"]) == (1, pytest.approx(9))


def test_bounce_requires_enemy_within_bounce_range():
    bullet = {"pos": [0, 0], "vel": [200, 0], "bounce": 1}
    report = get_scene_report(2, bullets=[bullet], enemies=make_entities([0, 0], [0, 260]))
    assert report["bullets"] == []


def test_bounces_are_spent_before_pierces():
    bullet = {"pos": [0, 0], "vel": [600, 0], "bounce": 1, "pierce": 1}
    enemies = make_entities([100, 0], [78, 150], [400, 0], [78, 350], [78, 500])
    report = get_scene_report(90, bullets=[bullet], enemies=enemies)
    assert [1000 - enemy["hp"] for enemy in report["enemies"]] == pytest.approx([10, 9, 0, 9, 0])


def test_fast_bullet_does_not_tunnel_and_hits_in_path_order():
    bullet = {"pos": [-2000, 0], "vel": [200_000, 0], "pierce": 1}
    report = get_scene_report(1, bullets=[bullet], enemies=make_entities([900, 0], [100, 5], [-500, -5]))
    assert get_hit_counts(report) == [0, 1, 1]


def test_ties_go_to_the_lowest_slot():
    bullet = {"pos": [0, 0], "vel": [350, 0]}
    report = get_scene_report(30, bullets=[bullet], enemies=make_entities([100, 9], [100, -9]))
    assert get_hit_counts(report) == [1, 0]


def test_an_enemy_that_has_just_died_absorbs_no_more_bullets():
    report = get_scene_report(1, bullets=[{"pos": [0, 0], "vel": [1, 0]}] * 5, enemies=make_entities([0, 0], hp=15))
    assert (get_hit_counts(report), len(report["bullets"])) == ([2], 3)


def test_a_bullet_hits_at_most_32_enemies_and_none_twice():
    bullet = {"pos": [0, 0], "vel": [60, 0], "pierce": 100}
    report = get_scene_report(20, bullets=[bullet], enemies=make_entities(*[[10, 0]] * 40))
    assert get_hit_counts(report) == [1] * 32 + [0] * 8


def test_a_new_enemy_in_a_reused_slot_is_a_different_enemy():
    bullet = {"pos": [0, 0], "vel": [0, 0], "pierce": 5}
    battle = run_scene(4, bullets=[bullet], enemies=make_entities([0, 0], hp=5)).battle
    new_enemy = spawn_dummy(battle, 0, 0)
    run_ticks(battle, 3)
    assert (new_enemy.handle & 0xFFFF, new_enemy.hit_count) == (1, 1)


def test_pierce_with_knockback_hits_once():
    battle = create_battle(load_model())
    enemy = spawn_dummy(battle, 50, 0, knockback_scale=1)
    block_index = create_plain_stat_block(battle, Side.FRIENDLY, 1, pierce=9, knockback=900)
    insert_bullets(battle, block_index, [[0, 0, 200, 0, 3]])
    run_ticks(battle, 120)
    assert (enemy.hit_count, enemy.x > 120) == (1, True)


def test_the_last_tick_of_life_still_collides():
    bullet = {"pos": [0, 0], "vel": [600, 0], "life": 5 / 60}
    assert get_hit_counts(get_scene_report(9, bullets=[bullet], enemies=make_entities([70, 0]))) == [1]
    assert get_hit_counts(get_scene_report(9, bullets=[bullet], enemies=make_entities([75, 0]))) == [0]
    assert [len(get_scene_report(tick_count, bullets=[bullet])["bullets"]) for tick_count in (4, 5)] == [1, 0]


def test_acceleration_acts_along_the_heading():
    (bullet,) = get_scene_report(60, bullets=[{"pos": [0, 0], "vel": [30, 40], "accel": 100}])["bullets"]
    assert bullet["vel"] == pytest.approx([90, 120], abs=1e-2)


def test_bullets_despawn_beyond_the_arena_margin():
    bullet = {"pos": [2000, 0], "vel": [600, 0]}
    assert [len(get_scene_report(tick_count, bullets=[bullet])["bullets"]) for tick_count in (10, 60)] == [1, 0]


def test_hostile_bullets_hit_only_the_player_and_respect_invulnerability():
    bullets = [{"pos": [-100, 0], "vel": [300, 0], "hostile": True}] * 3
    report = get_scene_report(30, bullets=bullets, enemies=make_entities([-50, 0]))
    assert (report["player"]["hp"], get_hit_counts(report), len(report["bullets"])) == (90, [0], 2)


def test_hostile_homing_stops_after_three_seconds():
    bullet = {"pos": [0, 300], "vel": [10, 0], "homing": 0.2, "hostile": True, "life": 9}
    headings = [
        get_heading(get_scene_report(tick_count, bullets=[bullet])["bullets"][0]) for tick_count in (179, 180, 240)
    ]
    assert headings[0] > headings[1] == pytest.approx(headings[2], abs=1e-5)


@pytest.mark.parametrize("count", [63, 64, 65, 640])
def test_friendly_pool_overflow_warns_and_keeps_hostile_bullets(count):
    model = load_model()
    battle = create_battle(
        model, capacity=BattleCapacity(friendly_bullets=64, hostile_bullets=8), arena_size=TEST_ARENA_SIZE
    )
    insert_bullets(battle, create_plain_stat_block(battle, Side.HOSTILE, 1), [[500, 0, 0, 0, 9]])
    insert_bullets(battle, create_plain_stat_block(battle, Side.FRIENDLY, 1), [[0, 0, 1, 0, 9]] * count)
    assert bool(battle.state.clock.limit_warnings & 1 << LimitWarning.SPAWN_BUDGET) == (count > 64)
    run_ticks(battle, 2)
    assert battle.state.friendly_bullets.header.count == min(count, 64)
    assert battle.state.hostile_bullets.header.count == 1


def record_trajectory(tick_count, enemies=(), **stats):
    """Cast one bullet with `stats`. Return its position on each tick of its life, and the battle."""
    model = make_model(cards=[make_action_card("bolt", stats={"speed": 300, "life": 2, "damage": 10} | stats)])
    runner = run_scene(0, model, player={"wand": make_wand("bolt")}, enemies=enemies)
    path = []
    for _ in range(tick_count):
        run_ticks(runner.battle, 1)
        path += [bullet["pos"] for bullet in runner.build_report()["bullets"]]
    return np.array(path), runner.battle


def test_a_spiral_turns_at_its_rate():
    path, _ = record_trajectory(60, spin=math.pi)
    assert path[-1] == pytest.approx([-5, 2 * 300 / math.pi], abs=1)


def test_a_wave_sways_to_both_sides_of_its_line():
    path, _ = record_trajectory(100, motion="wave")
    assert path[:, 1].min() < -10 < 10 < path[:, 1].max() < 30
    assert (np.diff(path[:, 0]) > 0).all()


def test_sway_cache_distinguishes_amplitudes():
    def simulate_y_positions(*sways):
        battle = create_battle(load_model())
        for sway in sways:
            block_index = create_plain_stat_block(battle, Side.FRIENDLY, 1, sway=sway, motion=Motion.WAVE)
            insert_bullets(battle, block_index, [[0, 0, 99, 0, 9]])
        bullets = battle.state.friendly_bullets
        bullets.records["motion"] = Motion.WAVE
        bullets.records["phase"] = 1
        run_ticks(battle, 20)
        return bullets.kinematics.y[: len(sways)].tolist()

    assert simulate_y_positions(0.2, 0.9) == simulate_y_positions(0.2) + simulate_y_positions(0.9)
    assert simulate_y_positions(0.2) != simulate_y_positions(0.9)


def test_an_orbit_circles_its_caster():
    path, _ = record_trajectory(119, motion="orbit", orbit_radius=80)
    assert np.hypot(*path[20:].T) == pytest.approx(80, abs=0.01)
    assert len(set(map(tuple, np.sign(path[20:])))) == 4


def test_boomerang_returns_and_ends_at_its_caster():
    path, _ = record_trajectory(120, motion="boomerang")
    assert path[:, 0].max() > 100
    assert (len(path) < 110, path[-1, 0] < 40) == (True, True)


def test_a_lob_hits_nothing_in_flight_and_explodes_where_it_lands():
    path, battle = record_trajectory(80, make_entities([80, 0], [170, 0]), motion="lob", blast=30)
    assert path[-1] == pytest.approx([160, 0], abs=4)
    assert list(battle.state.units.get_live_records()["hit_count"]) == [0, 0, 1]


def test_a_bullet_ricochets_off_the_wall():
    path, _ = record_trajectory(50, speed=3000, ricochet=1)
    assert path[:, 0].max() < 2110
    assert path[-1, 0] < 1800


@pytest.mark.parametrize("pierce", [0, 3])
@pytest.mark.parametrize("seed", range(6))
def test_sweep_matches_brute_force(seed, pierce):
    rng = np.random.default_rng(seed)
    positions = rng.uniform(-600, 600, (150, 2))
    radii = rng.choice([4, 16, 16, 16, 70], 150)
    starts = rng.uniform(-1100, 1100, (600, 2))
    bullet_radii = rng.choice([1, 6, 6, 40, 130, 400], 600)
    velocities = rng.normal(size=(600, 2)) * rng.choice([300, 300, 3000, 40_000], (600, 1))
    velocities[:50, 0] = velocities[50:100, 1] = 0
    enemies = [
        {"pos": tuple(position), "radius": radius, "hp": 1e6} for position, radius in zip(positions, radii.tolist())
    ]
    bullets = [
        {"pos": tuple(start), "vel": tuple(velocity), "radius": radius, "pierce": pierce}
        for start, velocity, radius in zip(starts, velocities, bullet_radii.tolist())
    ]

    expected = np.zeros(150, int)
    for start, velocity, radius in zip(starts, velocities / 60, bullet_radii):
        offsets = start - positions
        a = velocity @ velocity
        b = 2 * offsets @ velocity
        c = (offsets**2).sum(1) - (radii + radius) ** 2
        with np.errstate(invalid="ignore"):
            times = np.where(c < 0, 0, (-b - np.sqrt(b * b - 4 * a * c)) / (2 * a))
        times = np.where((times >= 0) & (times <= 1), times, np.inf)
        nearest_indices = times.argsort(kind="stable")[: pierce + 1]
        expected[nearest_indices] += np.isfinite(times[nearest_indices])
    assert get_hit_counts(get_scene_report(1, enemies=enemies, bullets=bullets)) == expected.tolist()
    assert expected.sum() > 100


@pytest.mark.parametrize(
    ("count", "spread"), [(3, 600), (60, 2000), (700, 2000), (2000, 900), (2000, 5), (40, 100_000)]
)
def test_target_search_matches_brute_force(count, spread):
    rng = np.random.default_rng(count)
    positions = rng.uniform(-spread, spread, (count, 2))
    starts = rng.uniform(-900, 900, (500, 2))
    positions[0] = 0
    battle = run_scene(
        0,
        enemies=make_entities(*map(tuple, positions), radius=0.001),
        bullets=make_entities(*map(tuple, starts), vel=[0, 0], homing=3, radius=0),
    ).battle
    run_ticks(battle, 1)
    distances = np.linalg.norm(starts[:, None] - positions, axis=2)
    expected = np.where(distances.min(1) <= 400, distances.argmin(1) + 1, -1)
    assert battle.state.friendly_bullets.kinematics.target_slot[:500].tolist() == expected.tolist()
    assert (battle.state.units.get_live_records()["lifecycle"] == LifecycleState.ACTIVE).all()


@pytest.mark.parametrize("stats", [{"speed": 700}, {"speed": 100, "accel": 3000}, {"speed": 900, "spin": 0.6}])
def test_ricochet_occurs_on_first_tick_outside_the_wall(stats):
    battle = create_battle(load_model(), arena_size=(1600, 1600))
    block_index = create_plain_stat_block(battle, Side.FRIENDLY, 1, ricochet=3, **stats)
    insert_bullets(battle, block_index, [(0, 0, stats["speed"], 0, 5)])
    bullets = battle.state.friendly_bullets
    while bullets.records[0].remaining_ricochets == 3:
        was_outside = max(abs(bullets.kinematics.x[0]), abs(bullets.kinematics.y[0])) > 800
        run_ticks(battle, 1)
        assert (bullets.records[0].remaining_ricochets < 3) == was_outside


@pytest.mark.parametrize(("growth", "radius"), [(60, 36), (-100, 1), (0, 6)])
def test_growth_applies_only_to_bullets_of_its_stat_block(growth, radius):
    battle = create_battle(load_model())
    insert_bullets(battle, create_plain_stat_block(battle, Side.FRIENDLY, 1), [(0, 0, 10, 0, 5)])
    run_ticks(battle, 3)
    insert_bullets(battle, create_plain_stat_block(battle, Side.FRIENDLY, 1, growth=growth), [(0, 0, 10, 0, 5)])
    run_ticks(battle, 30)
    assert battle.state.friendly_bullets.radius[:2].tolist() == pytest.approx([6, radius])


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("search_limit", [2, 512])
def test_wake_scheduling_matches_updating_every_tick(search_limit, seed, side):
    choices = {"ricochet": (0, 3), "accel": (0, -200, 900), "bounce": (0, 3), "pierce": (0, 4), "homing": (0, 4)}
    choices |= {"spin": (0, 1), "bounce_speed": (1, 1.5), "radius": (3, 40)}

    def iter_kinematics_snapshots(should_force_wake):
        rng = np.random.default_rng(seed)
        capacity = BattleCapacity(friendly_bullets=512, hostile_bullets=512, units=64, searches_per_tick=search_limit)
        battle = create_battle(load_model(), capacity=capacity, arena_size=(1200, 900))
        battle.player_unit.health = battle.player_unit.max_health = 1e9
        for _ in range(60):
            spawn_unit(battle, DUMMY_KIND, *rng.uniform(-420, 420, 2))
        for _ in range(12):
            stats = {stat: rng.choice(values) for stat, values in choices.items()}
            block_index = create_plain_stat_block(battle, side, 300, **stats)
            velocities = rng.normal(size=(30, 2)) * rng.choice([30, 400, 3000])
            insert_bullets(battle, block_index, np.c_[rng.uniform(-400, 400, (30, 2)), velocities, np.full(30, 5)])
        bullets = battle.state.bullet_pools[side]
        for _ in range(200):
            if should_force_wake:
                bullets.wake_tick[:] = 0
            run_ticks(battle, 1)
            yield bullets.columns[:5, : bullets.header.count].tobytes()

    expected = list(iter_kinematics_snapshots(should_force_wake=True))
    assert list(iter_kinematics_snapshots(should_force_wake=False)) == expected
