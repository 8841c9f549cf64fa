import json

import numpy as np
import pytest

from game.content.catalogue import iter_root_emissions, load_catalogue
from game.content.enums import Rank
from game.content.model import load_model
from game.content.waves import LAST_WAVE, Formation, WaveKind
from game.core.deterministic_math import NEVER, to_ticks
from game.core.errors import InputError
from game.core.records import set_fields
from game.core.rng import RandomStream
from game.render.vector_sprites.library import SpriteLibrary
from game.run.commands import UseToolsCommand
from game.run.formations import VERTICAL_SCALE, compute_formation_offsets
from game.run.progress import RunSetup
from game.run.run import create_run
from game.run.waves import BOSS_FATIGUE_DELAY_TICKS, configure_wave, forecast_wave, get_danger_levels, resolve_wave_plan
from game.sim.battle import create_battle
from game.state.clock import BattleOutcome
from game.state.player import PlayerInput
from game.state.units import LifecycleState, Side
from tests.support import fire_bullet_at, run_ticks, spawn_unit_by_id

MODEL = load_model()
CATALOGUE = MODEL.catalogue
WAVE_NUMBERS = range(1, LAST_WAVE + 1)


def create_wave_battle(wave_number, danger=0, seed=1, model=MODEL):
    battle = create_battle(model, seed)
    configure_wave(battle, wave_number, danger, seed)
    return battle


def get_spawn_traits(battle):
    return battle.model.unit_traits[battle.state.scheduled_spawns["kind"]]


def create_wave_mod(directory, **plan_fields):
    (directory / "waves").mkdir()
    plan = {"id": "wave_01", "name": {"en": "Mine"}, "number": 1, "seconds": 10, "gold": 5} | plan_fields
    (directory / "waves" / "first.json").write_text(json.dumps(plan))
    return [directory]


@pytest.mark.parametrize("wave_number", [*WAVE_NUMBERS, 21, 25, 26, 45, 60, 1000])
def test_a_wave_spawns_from_tick_one_without_gaps_and_pays_its_gold(wave_number):
    battle = create_wave_battle(wave_number)
    plan = resolve_wave_plan(CATALOGUE, wave_number)
    ticks = battle.state.scheduled_spawns["tick"]
    wave = battle.state.wave
    traits = get_spawn_traits(battle)
    gaps = np.diff([*ticks, to_ticks(plan.seconds)])
    assert ticks[0] == 1
    assert 0 <= gaps.min() <= gaps.max() <= to_ticks(1.5)
    common_gold = traits["gold_reward"][traits["rank"] == Rank.COMMON].sum()
    assert common_gold * wave.reward_scale == pytest.approx(plan.gold, rel=1e-3)
    is_boss_wave = wave_number % 5 == 0
    assert (wave.remaining_boss_count > 0) == (wave.end_tick == NEVER) == (plan.kind is WaveKind.BOSS) == is_boss_wave
    assert np.isfinite(traits["max_health"] * wave.health_scale).all()


def test_elite_waves_spawn_elites():
    elite_wave_numbers = [
        wave_number for wave_number in WAVE_NUMBERS if resolve_wave_plan(CATALOGUE, wave_number).kind is WaveKind.ELITE
    ]
    assert len(elite_wave_numbers) >= 3
    for wave_number in elite_wave_numbers:
        kind_indices = create_wave_battle(wave_number).state.scheduled_spawns["kind"]
        assert sum(MODEL.unit_variants[kind_index].elite is not None for kind_index in kind_indices) >= 2


def test_every_enemy_and_elite_appears_in_a_wave():
    schedules = [create_wave_battle(wave_number, danger=5).state.scheduled_spawns for wave_number in WAVE_NUMBERS]
    kind_indices = {kind_index for schedule in schedules for kind_index in schedule["kind"].tolist()}
    variants = [MODEL.unit_variants[kind_index] for kind_index in kind_indices]
    assert {variant.elite.id for variant in variants if variant.elite} == set(CATALOGUE.elites)

    forecasts = [forecast_wave(CATALOGUE, wave_number) for wave_number in WAVE_NUMBERS]
    introduced_kinds = [kind for forecast in forecasts for kind in (*forecast.new_enemies, *forecast.bosses)]
    summoned_ids = {
        member.unit for kind in introduced_kinds for _, root in iter_root_emissions(kind) for member in root.walk_tree()
    }
    assert len(introduced_kinds) == len({kind.id for kind in introduced_kinds}), (
        "an enemy was forecast as new in more than one wave"
    )
    assert {kind.id for kind in introduced_kinds} | (summoned_ids - {None}) == set(CATALOGUE.enemies)
    boss_ids = [kind.id for forecast in forecasts for kind in forecast.bosses]
    assert boss_ids == ["warden", "matriarch", "tempest", "archmage"]


def test_every_unit_has_a_unique_sprite_and_localized_text():
    sprite_library = SpriteLibrary()
    kinds = [*CATALOGUE.enemies.values(), *CATALOGUE.minions.values()]
    sprite_ids = [kind.sprite_id for kind in kinds]
    assert [name for name in sprite_ids if name not in sprite_library] == []
    assert len(set(sprite_ids)) == len(kinds)
    definitions = [*CATALOGUE.enemies.values(), *CATALOGUE.elites.values(), *CATALOGUE.dangers.values()]
    assert all(definition.name.zh and definition.text.en and definition.text.zh for definition in definitions)


def test_the_spawn_schedule_is_determined_by_the_seed():
    first, same_seed, other_seed = (
        create_wave_battle(8, seed=seed).state.scheduled_spawns.tobytes() for seed in (1, 1, 2)
    )
    assert first == same_seed != other_seed


def test_each_danger_level_is_harder_than_the_last():
    assert list(get_danger_levels(CATALOGUE)) == [0, 1, 2, 3, 4, 5]
    battles = [create_wave_battle(14, danger) for danger in range(6)]
    for field in ("health_scale", "attack_scale", "rank"):
        assert (np.diff([battle.state.wave[field] for battle in battles]) > 0).all()
    counts = [len(battle.state.scheduled_spawns) for battle in battles]
    assert counts == sorted(counts) and counts[0] < counts[-1]
    with pytest.raises(InputError, match="no level 6"):
        create_wave_battle(1, danger=6)


def test_danger_compounds_until_the_last_wave():
    level = get_danger_levels(CATALOGUE)[5]
    multipliers = [
        create_wave_battle(wave_number, 5).state.wave.health_scale / resolve_wave_plan(CATALOGUE, wave_number).health
        for wave_number in (1, 20, 30)
    ]
    assert multipliers == pytest.approx([level.health * level.growth**exponent for exponent in (0, 19, 19)])


def test_enemy_health_grows_with_every_wave_including_endless():
    assert (np.diff([resolve_wave_plan(CATALOGUE, wave_number).health for wave_number in range(1, 120)]) > 0).all()


def test_a_timed_wave_ends_on_time():
    battle = create_wave_battle(1)
    set_fields(battle.player_unit, invulnerable_until_tick=NEVER)
    run_ticks(battle, to_ticks(resolve_wave_plan(CATALOGUE, 1).seconds) - 1)
    assert battle.outcome == BattleOutcome.IN_PROGRESS
    assert battle.state.wave.spawned_count == len(battle.state.scheduled_spawns)
    run_ticks(battle, 1)
    assert battle.outcome == BattleOutcome.CLEARED


def test_a_late_wave_keeps_a_thousand_enemies_while_nearby_ones_die():
    battle = create_wave_battle(18)
    set_fields(battle.player_unit, invulnerable_until_tick=NEVER)
    for _ in range(15 * 6):
        run_ticks(battle, 10)
        units = battle.state.units.get_live_records()[1:]
        is_near = (np.hypot(units["x"], units["y"]) < 550) & (units["lifecycle"] == LifecycleState.ACTIVE)
        units["lifecycle"][is_near] = LifecycleState.DEAD
    assert battle.state.units.count_active(Side.HOSTILE) >= 1000


@pytest.mark.parametrize("formation", [Formation.CLUSTER, Formation.RING, Formation.LINE, Formation.PINCER])
def test_formations_have_the_expected_shape_and_spacing(formation):
    (offsets,) = compute_formation_offsets(formation, 1, 20, 800, 10, RandomStream(1))
    gaps = np.linalg.norm(offsets - offsets[:, None], axis=2) + np.eye(20) * 1e6
    major_extent, minor_extent = np.linalg.svd(offsets - offsets.mean(0), compute_uv=False) / np.sqrt(20)
    is_surrounding = np.linalg.norm(offsets.mean(0)) < 50
    assert gaps.min() > 13
    assert np.linalg.norm(offsets, axis=1).min() > 800 * VERTICAL_SCALE - 100
    assert (is_surrounding, major_extent > 100, minor_extent > 100) == {
        Formation.CLUSTER: (False, False, False),
        Formation.RING: (True, True, True),
        Formation.LINE: (False, True, False),
        Formation.PINCER: (True, True, False),
    }[formation]


def test_a_mod_replaces_a_wave(tmp_path):
    model = load_model(
        create_wave_mod(tmp_path, squads=[{"enemy": "Brute", "count": 2, "every": 4, "formation": "ring"}])
    )
    scheduled_spawns = create_wave_battle(1, model=model).state.scheduled_spawns
    assert scheduled_spawns["tick"].tolist() == [1, 1, 241, 241, 481, 481]
    assert set(scheduled_spawns["kind"]) == {model.kind_index_by_id["brute"]}


@pytest.mark.parametrize(
    ("wave", "message"),
    [
        ({"squads": [{"enemy": "imps"}]}, "squads.0.enemy: unknown enemy 'imps'; did you mean 'imp'"),
        ({"squads": [{"enemy": "imp", "formation": "rign"}]}, "did you mean 'ring'"),
        ({"squads": [{"enemy": "imp", "start": 10}]}, "`start` of each squad must be less than `seconds`"),
        ({"squads": [{"enemy": "imp", "count": 2000, "every": 0.1}]}, "more than the limit of 100,000"),
    ],
)
def test_an_invalid_wave_is_rejected_with_the_reason(tmp_path, wave, message):
    with pytest.raises(InputError, match=f"first.json.*{message}"):
        load_catalogue(create_wave_mod(tmp_path, **wave))


@pytest.mark.parametrize(("danger", "seconds", "damage_multiplier"), [(0, 0, 1), (0, 20, 6), (5, 20, 1)])
def test_boss_fatigue_starts_after_a_minute_except_at_the_highest_danger(danger, seconds, damage_multiplier):
    run = create_run(load_model(), RunSetup(seed=1, danger=danger))
    run.send_command(UseToolsCommand(wave=5))
    battle = run.battle
    battle.player_unit.invulnerable_until_tick = NEVER
    battle.state.scheduled_spawns = battle.state.scheduled_spawns[:0]
    boss = spawn_unit_by_id(battle, "warden", 900, 0, health=1e4, max_health=1e4)
    imp = spawn_unit_by_id(battle, "imp", -900, 0, health=1e4, max_health=1e4)
    battle.state.clock.tick = BOSS_FATIGUE_DELAY_TICKS - 30
    for _ in range(to_ticks(seconds) + 1):
        run.step(PlayerInput())
    assert not imp.resistances.any()
    fire_bullet_at(battle, boss, 100)
    run.step(PlayerInput())
    assert 1e4 - boss.health == pytest.approx(100 * damage_multiplier)
