import pytest

from game.content.localization import StringTable
from game.content.metrics import FIRST_CAREER_METRIC, ProgressMetric
from game.content.model import load_model
from game.core.records import set_fields
from game.run.commands import NextWaveCommand, RejectionReason
from game.run.playback import ReplayIncompatibility
from game.run.player_stats import compute_run_metrics
from game.run.progress import RunSetup
from game.run.run import create_run
from game.save.store import SaveIssue, SaveMessage
from game.sim.battle import create_battle, equip_player
from game.sim.pickups import spawn_pickup
from game.state.battle_state import BattleCapacity
from game.state.damage_stats import FIRST_PROC_SOURCE_ID
from game.state.pickups import PickupKind
from game.state.player import InputButton, PlayerInput
from game.state.units import Side
from tests.run.helpers import advance_to_shop, create_short_wave_run, finish_wave
from tests.support import SPARK_BOLT_ID, fire_bullet_at, make_wand, run_ticks, spawn_dummy

CATALOGUE = load_model().catalogue
PROC_PASSIVES = [passive for passive in (CATALOGUE.relics | CATALOGUE.characters).values() if passive.proc]


def run_all_proc_events(passives):
    """Run a battle with hits, crits, kills, pickups, player damage, a dash and a bomb.

    Returns the battle and the bit mask of the limit warnings that it raised.
    """
    capacity = BattleCapacity(friendly_bullets=4096, hostile_bullets=64, units=512, zones=512)
    battle = create_battle(load_model(), capacity=capacity)
    equip_player(battle, [make_wand(*["modifier_keen"] * 4, "modifier_pierce", "action_nova", SPARK_BOLT_ID)], passives)
    set_fields(battle.state.player, bomb_count=1)
    for index in range(200):
        x, y = index % 20 * 24 - 230, index // 20 * 30 - 130
        spawn_dummy(battle, x, y, health=1 if index % 2 else 1e6, max_health=1e6)
    spawn_pickup(battle.state.pickups, PickupKind.GOLD, 1, 0, 0, 0)
    fire_bullet_at(battle, battle.player_unit, 1, Side.HOSTILE)
    limit_warnings = run_ticks(battle, 60, PlayerInput(buttons=InputButton.FIRE))
    all_buttons = InputButton.FIRE | InputButton.DASH | InputButton.BOMB
    limit_warnings |= run_ticks(battle, 60, PlayerInput(buttons=all_buttons))
    return battle, limit_warnings


def test_content_counts_are_met_and_all_text_is_localized():
    assert (len(CATALOGUE.relics) >= 48, len(CATALOGUE.characters), len(CATALOGUE.achievements)) == (True, 8, 30)
    for definitions in (CATALOGUE.relics, CATALOGUE.characters, CATALOGUE.achievements):
        assert all(item.name.zh and item.text.en and item.text.zh for item in definitions.values())
    keys = [message.locale_key for message in (*RejectionReason, *ReplayIncompatibility, *map(SaveMessage, SaveIssue))]
    strings = StringTable()
    assert [key for key in keys + [f"measure.{metric.key}" for metric in ProgressMetric] if key not in strings] == []


def test_run_metrics_cover_every_non_career_metric():
    expected_metrics = {metric for metric in ProgressMetric if metric < FIRST_CAREER_METRIC}
    assert compute_run_metrics(CATALOGUE, create_short_wave_run().progress).keys() == expected_metrics


@pytest.mark.parametrize("passive", PROC_PASSIVES, ids=lambda passive: passive.id)
def test_every_proc_deals_damage_or_grants_a_barrier(passive):
    battle, _ = run_all_proc_events([passive])
    assert battle.state.damage_stats.totals[FIRST_PROC_SOURCE_ID] > 0 or battle.player_unit.barrier > 0


def test_all_procs_together_raise_no_limit_warning():
    battle, limit_warnings = run_all_proc_events(PROC_PASSIVES)
    assert (limit_warnings, len(battle.proc_sources)) == (0, len(PROC_PASSIVES))


def test_scaling_is_capped_and_applied_at_wave_start():
    run = advance_to_shop(create_short_wave_run())
    scaling = CATALOGUE.relics["relic_dragon_scale"].scaling
    base_power = run.compute_attributes()["power"]
    run.progress.relics = ["relic_dragon_scale"]
    run.progress.gold = 10**6
    assert run.compute_attributes()["power"] == pytest.approx(base_power + scaling.at_most * scaling.attributes.power)
    run.progress.gold = 3 * scaling.each - 1
    run.send_command(NextWaveCommand())
    assert run.battle.state.player.power == pytest.approx(base_power + 2 * scaling.attributes.power)


def test_a_cursed_relic_raises_enemy_health():
    run = advance_to_shop(create_short_wave_run())
    base_health_scale = float(run.battle.state.wave.health_scale)
    run.progress.relics = ["relic_cursed_idol"]
    run.send_command(NextWaveCommand())
    assert run.battle.state.wave.health_scale == pytest.approx(base_health_scale * 1.2)


@pytest.mark.parametrize("character", CATALOGUE.characters)
def test_every_character_can_clear_the_first_wave_standing_still(character):
    run = finish_wave(create_run(load_model(), RunSetup(seed=1, character=character)))
    assert (run.progress.cleared, run.progress.statistics.kills > 10) == (1, True)
