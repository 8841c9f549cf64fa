import random

import pytest

from game.content.model import load_model
from game.content.waves import LAST_WAVE
from game.core.errors import InputError
from game.core.records import set_fields
from game.run import commands
from game.run.commands import BAG_INDEX, CardLocation, RejectionReason
from game.run.economy import get_economy
from game.run.playback import ReplayPlayback
from game.run.progress import BAG_SIZE, OwnedCard, RunPhase, RunProgress, RunSetup
from game.run.run import create_run
from game.run.summary import summarize_run
from game.sim.pickups import spawn_pickup
from game.state.events import EventKind
from game.state.pickups import MAX_PICKUPS, PickupKind
from game.state.player import InputButton, PlayerInput
from game.state.units import LifecycleState
from tests.run.helpers import (
    AUTO_FIRE_INPUT,
    BOSS_WAVE,
    advance_to_shop,
    create_short_wave_run,
    finish_wave,
    get_short_wave_model,
    lose_wave,
    play_with_bot,
)
from tests.support import SPARK_BOLT_ID, make_wand


def create_run_at_wave(wave_number, **setup):
    run = create_short_wave_run(**setup)
    run.send_command(commands.UseToolsCommand(wave=wave_number))
    return run


def test_a_run_reaches_victory_and_continues_in_endless():
    run = play_with_bot(create_short_wave_run(), LAST_WAVE)
    assert (run.phase, run.outcome, run.wave) == (RunPhase.VICTORY, "won", LAST_WAVE)
    assert EventKind.GAME_CLEARED in run.battle.state.events.get_live_records()["kind"]
    assert run.send_command(commands.NextWaveCommand()) is RejectionReason.WRONG_PHASE
    assert play_with_bot(run, LAST_WAVE + 2).phase not in (RunPhase.VICTORY, RunPhase.OVER)
    assert run.send_command(commands.RetireCommand()) is None
    assert (run.phase, run.outcome, run.progress.cleared) == (RunPhase.OVER, "won", LAST_WAVE + 2)


def test_each_level_grants_one_upgrade_that_applies_in_the_next_wave():
    run = create_short_wave_run()
    set_fields(run.battle.state.player, experience=get_economy().compute_required_experience(4))
    run.step(AUTO_FIRE_INPUT)
    assert EventKind.LEVEL_UP in run.battle.state.events.get_live_records()["kind"]
    finish_wave(run)
    before = run.compute_attributes()
    choice_count = 0
    while run.phase is RunPhase.LEVEL_UP:
        assert len({choice.id for choice in run.progress.choices}) == 4
        assert run.send_command(commands.ChooseCommand(4)) is RejectionReason.ITEM_NOT_FOUND
        choice_count += run.send_command(commands.ChooseCommand(1)) is None
    assert choice_count == 3
    run.send_command(commands.NextWaveCommand())
    after = run.compute_attributes()
    assert after != before
    assert all(run.battle.state.player[name] == pytest.approx(value) for name, value in after.items())


def test_levels_begin_exactly_at_their_experience():
    for level in (*range(2, 300), 10_000):
        required_experience = get_economy().compute_required_experience(level)
        assert get_economy().compute_level(required_experience - 0.01) == level - 1
        assert get_economy().compute_level(required_experience) == level


def test_a_boss_gives_one_free_card_of_three():
    run = finish_wave(create_run_at_wave(BOSS_WAVE))
    while run.phase is RunPhase.LEVEL_UP:
        run.send_command(commands.ChooseCommand(0))
    gifts = run.progress.gifts
    gold = run.gold
    card_count = run.inventory.count_cards().total()
    assert (run.phase, len(set(gifts))) == (RunPhase.GIFT, 3)
    assert run.send_command(commands.ChooseCommand(2)) is None
    assert run.send_command(commands.ChooseCommand(2)) is RejectionReason.WRONG_PHASE
    assert gifts[2] in run.progress.bag
    assert (run.gold, run.inventory.count_cards().total()) == (gold, card_count + 1)


def test_a_boss_and_the_player_who_die_together_give_one_outcome():
    run = create_run_at_wave(BOSS_WAVE)
    while run.battle.tick < 160:
        run.step(PlayerInput())
    units = run.battle.state.units.get_live_records()
    units["health"] = 0
    units["lifecycle"] = LifecycleState.DEAD
    run.step(PlayerInput())
    gold = run.gold
    run.step(PlayerInput())
    assert (run.phase, run.outcome, run.progress.gifts, run.progress.cleared) == (RunPhase.OVER, "died", [], 0)
    assert run.gold == gold


@pytest.mark.parametrize("auto_slot", [False, True])
def test_dropped_cards_go_to_a_slot_or_the_bag_and_then_become_gold(auto_slot):
    run = create_short_wave_run()
    run.send_command(commands.AutoSlotCommand(auto_slot))
    free_slot_count = run.inventory.get_core(0).slots - len(run.progress.wands[0].slots)
    set_fields(run.battle.state.player, card_count=40)
    wave_result = finish_wave(run).progress.wave_result
    assert len(wave_result.cards) == BAG_SIZE + free_slot_count * auto_slot
    assert len(wave_result.cards) + len(wave_result.sold) >= 40
    assert run.gold == wave_result.gold + sum(map(run.shop.compute_price, wave_result.sold))


def test_uncollected_gold_is_paid_even_past_the_pickup_limit():
    run = create_short_wave_run()
    baseline_run = finish_wave(create_short_wave_run())
    for index in range(MAX_PICKUPS + 100):
        spawn_pickup(run.battle.state.pickups, PickupKind.GOLD, 20, 1000 + index, 900, 0)
    assert run.battle.state.pickups.header.count <= MAX_PICKUPS
    assert finish_wave(run).gold == baseline_run.gold + 10_000


def test_bomb_count_persists_and_fractional_income_accumulates():
    run = create_short_wave_run()
    run.step(PlayerInput(buttons=InputButton.BOMB))
    advance_to_shop(run).send_command(commands.NextWaveCommand())
    assert run.battle.state.player.bomb_count == 0
    for _ in range(round(1 / run.compute_attributes()["bomb_income"]) - 1):
        advance_to_shop(run).send_command(commands.NextWaveCommand())
    assert run.battle.state.player.bomb_count == 1


def test_the_summary_names_the_killer_and_the_damage_of_each_card():
    run = advance_to_shop(create_short_wave_run())
    expected_damage = run.battle.state.damage_stats.get_slot_totals(0).sum()
    run.send_command(commands.NextWaveCommand())
    summary = summarize_run(lose_wave(run))
    assert (summary.outcome, summary.killer.definition.id) == ("died", "imp")
    assert [(card.id, amount) for card, amount in summary.card_damage[0]] == [(SPARK_BOLT_ID, expected_damage)]
    assert summary.total_damage == expected_damage > 0


def test_a_custom_wand_or_developer_tools_make_a_run_unranked():
    custom_wand_run = create_short_wave_run(wand=make_wand(SPARK_BOLT_ID, SPARK_BOLT_ID))
    assert not custom_wand_run.progress.is_ranked
    assert custom_wand_run.progress.wands == [make_wand(SPARK_BOLT_ID, SPARK_BOLT_ID)]
    run = create_short_wave_run()
    assert run.send_command(commands.UseToolsCommand(ware="nothing")) is RejectionReason.ITEM_NOT_FOUND
    assert run.progress.is_ranked
    run.send_command(commands.UseToolsCommand(gold=5, ware=SPARK_BOLT_ID))
    assert (run.progress.is_ranked, run.gold, run.progress.bag[0]) == (False, 5, OwnedCard(id=SPARK_BOLT_ID))


def test_an_unknown_character_is_rejected_with_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'duelist'"):
        create_run(load_model(), RunSetup(seed=1, character="duellist"))


def test_a_run_is_independent_of_earlier_runs_in_the_process():
    expected_checksum = play_with_bot(create_short_wave_run(5), 4, "good").compute_checksum()
    play_with_bot(create_short_wave_run(6, character="summoner", danger=3), 4, "good")
    assert play_with_bot(create_short_wave_run(5), 4, "good").compute_checksum() == expected_checksum
    assert play_with_bot(create_short_wave_run(7), 4, "good").compute_checksum() != expected_checksum


def test_retiring_on_any_tick_ends_the_run_with_a_valid_replay():
    for tick_count in (*range(0, 88, 11), 59, 60, 61, 88, 89, 90, 91):
        run = create_short_wave_run()
        for _ in range(tick_count):
            run.step(AUTO_FIRE_INPUT)
        assert run.send_command(commands.RetireCommand()) is None
        assert run.send_command(commands.RetireCommand()) is RejectionReason.WRONG_PHASE
        playback = ReplayPlayback(get_short_wave_model(), run.build_replay())
        while playback.step():
            pass
        assert (playback.desync_tick, playback.run.compute_checksum()) == (None, run.compute_checksum())


def sample_command(rng, run):
    def sample_index():
        return rng.choice([0, 0, 1, 1, 2, 3, 4, -1, 99])

    def sample_location():
        return CardLocation(rng.choice([BAG_INDEX, BAG_INDEX, 0, 0, 1, 2, 3, -2]), sample_index())

    wands = run.progress.wands
    candidates = [
        *[commands.BuyCommand(sample_index()), commands.MoveCommand(sample_location(), sample_location())] * 4,
        commands.ChooseCommand(sample_index()),
        commands.LockCommand(sample_index()),
        commands.RerollCommand(),
        commands.GoEndlessCommand(),
        commands.SellCommand(sample_location()),
        commands.SellCoreCommand(sample_index()),
        commands.MergeCommand(sample_location()),
        commands.ArrangeCommand(tuple(rng.choices(wands, k=rng.randint(0, 4)))),
    ]
    return rng.choice(candidates)


@pytest.mark.parametrize("seed", range(3))
def test_rejected_commands_change_nothing_and_only_trades_and_merges_change_cards(seed):
    rng = random.Random(seed)
    run = create_short_wave_run(seed)
    run.send_command(commands.UseToolsCommand(gold=100_000))
    finish_wave(run)
    accepted_types = set()
    for _ in range(700):
        command = sample_command(rng, run)
        previous_checksum = run.compute_checksum()
        previous_cards = run.inventory.count_cards()
        rejection = run.send_command(command)
        assert rejection is None or run.compute_checksum() == previous_checksum
        if not isinstance(command, commands.BuyCommand | commands.SellCommand | commands.MergeCommand):
            assert run.inventory.count_cards() == previous_cards
        accepted_types |= set() if rejection else {type(command)}
    assert len(accepted_types) >= 7
    assert RunProgress.model_validate_json(run.progress.model_dump_json()) == run.progress
    assert run.send_command(commands.NextWaveCommand()) is None
