from game.content.enums import Rank
from game.run.waves import configure_wave
from game.sim.battle import create_battle
from game.sim.deaths import VICTORY_DELAY_TICKS
from game.state.clock import BattleOutcome
from game.state.units import LifecycleState
from tests.support import fire_bullet_at, make_model, run_ticks, spawn_unit_by_id

SUMMON_SKILL = {"cooldown": 600, "wind_up": 0, "target": "none", "fires": {"form": "summon", "unit": "summoned_boss"}}
MODEL = make_model(
    enemies=[
        {"id": "wave_boss", "rank": "boss", "attack": 0},
        {"id": "summoned_boss", "rank": "boss", "attack": 0},
        {"id": "boss_summoner", "attack": 0, "skills": [SUMMON_SKILL]},
    ],
    waves=[
        {"id": "boss_wave", "number": 901, "seconds": 1, "gold": 0, "squads": [{"enemy": "wave_boss"}]},
        {"id": "timed_wave", "number": 902, "seconds": 20, "gold": 0, "squads": [{"enemy": "imp"}]},
    ],
)


def create_battle_with_summoned_boss(wave):
    battle = create_battle(MODEL, seed=1)
    configure_wave(battle, wave, danger=0, seed=1)
    battle.player_unit.invulnerable_until_tick = 10**6
    spawn_unit_by_id(battle, "boss_summoner", 400, 0)
    run_ticks(battle, 300)
    return battle


def kill_boss(battle, kind_id):
    units = battle.state.units.get_live_records()
    (boss,) = (unit for unit in units if unit.rank == Rank.BOSS and unit.kind == MODEL.kind_index_by_id[kind_id])
    fire_bullet_at(battle, boss, 1e15)
    run_ticks(battle, VICTORY_DELAY_TICKS + 2)
    assert boss.lifecycle != LifecycleState.ACTIVE


def test_killing_a_summoned_boss_does_not_clear_a_boss_wave():
    battle = create_battle_with_summoned_boss(901)
    kill_boss(battle, "summoned_boss")
    assert battle.outcome is BattleOutcome.IN_PROGRESS
    kill_boss(battle, "wave_boss")
    assert battle.outcome is BattleOutcome.CLEARED


def test_a_boss_summoned_into_a_timed_wave_does_not_end_it():
    battle = create_battle_with_summoned_boss(902)
    kill_boss(battle, "summoned_boss")
    assert battle.outcome is BattleOutcome.IN_PROGRESS
    run_ticks(battle, battle.state.wave.end_tick - battle.tick)
    assert battle.outcome is BattleOutcome.CLEARED
