from collections import Counter

from game.bots import BOT_FACTORIES
from game.bots.base import WAVE_TIMEOUT_TICKS
from game.bots.build_optimizer import BuildOptimizer
from game.bots.wand_estimator import WandBuild, WandEstimator
from game.content.model import load_model
from game.run import commands
from game.run.progress import OwnedCard, RunPhase, RunSetup, ShopOffer
from game.run.run import create_run
from game.sim.wand_report import CROWD_POSITIONS, WandReport
from tests.run.helpers import AUTO_FIRE_INPUT, BOSS_WAVE, advance_to_shop, create_short_wave_run, play_with_bot
from tests.support import SPARK_BOLT_ID, make_wand


def count_hits_in_boss_fight(get_input):
    run = create_run(load_model(), RunSetup(seed=2))
    run.send_command(commands.UseToolsCommand(wave=5))
    run.battle.player_unit.health = run.battle.player_unit.max_health = 1e6
    for _ in range(1200):
        run.step(get_input(run))
    return run.battle.player_unit.hit_count


def test_the_good_bot_dodges():
    bot_hit_count = count_hits_in_boss_fight(lambda run: BOT_FACTORIES["good"](run).compute_input())
    stationary_hit_count = count_hits_in_boss_fight(lambda run: AUTO_FIRE_INPUT)
    assert bot_hit_count * 3 < stationary_hit_count


def test_estimates_rank_wands_like_measured_dps():
    estimator = WandEstimator(create_short_wave_run())
    card_sequences = [
        (SPARK_BOLT_ID,),
        ("modifier_damage_plus", SPARK_BOLT_ID),
        ("modifier_damage_plus", "modifier_bounce", SPARK_BOLT_ID),
    ]
    builds = [WandBuild("linear_core_t3", tuple(OwnedCard(id=card) for card in cards)) for cards in card_sequences]
    estimated = [estimator.get_score(build) for build in builds]
    measured = [
        WandReport(load_model(), estimator.create_wand(build), dummy_positions=CROWD_POSITIONS, seconds=3)
        .run_to_completion()
        .dps
        for build in builds
    ]
    assert (estimated, measured) == (sorted(set(estimated)), sorted(set(measured)))
    assert estimator.get_score(WandBuild("linear_core_t3", builds[1].cards[::-1])) == estimated[0]


def make_build(*cards, core_id="linear_core_t4"):
    return WandBuild(core_id, tuple(OwnedCard(id=card) for card in cards))


def test_the_estimator_discounts_minions_past_the_cap():
    estimator = WandEstimator(create_short_wave_run())
    assert estimator.get_score(make_build("modifier_twin", "action_wisp")) < estimator.get_score(
        make_build("action_wisp")
    )


def test_the_optimizer_swaps_cards_only_if_the_score_improves():
    run = create_short_wave_run()
    expected_build = make_build("modifier_damage_plus", SPARK_BOLT_ID)
    initial_build = make_build(SPARK_BOLT_ID, "modifier_damage_plus")
    optimizer = BuildOptimizer(run.model.catalogue, WandEstimator(run), [initial_build], Counter())
    for _ in range(2):
        optimizer.try_swap_cards((0, 0), (0, 1))
        assert optimizer.builds == [expected_build]


def test_the_good_bot_buys_a_useful_modifier_and_inserts_it_before_the_action():
    run = advance_to_shop(create_short_wave_run(wand=make_wand(SPARK_BOLT_ID, core_id="linear_core_t2")))
    run.progress.gold = 20
    run.progress.offers = [ShopOffer(id="logic_label"), ShopOffer(id="modifier_damage_plus"), None, None]
    BOT_FACTORIES["good"](run).run_shop_phase()
    assert [slot.spell_id for slot in run.progress.wands[0].slots] == ["modifier_damage_plus", SPARK_BOLT_ID]


def test_different_seeds_produce_different_builds():
    builds = set()
    for seed in range(3):
        run = create_short_wave_run(seed)
        run.send_command(commands.UseToolsCommand(gold=250))
        wands = play_with_bot(run, 2, "good").progress.wands
        builds.add(frozenset(slot.spell_id for wand in wands for slot in wand.slots))
    assert len(builds) == 3
    assert min(map(len, builds)) > 2


def test_a_bot_retires_at_the_wave_timeout():
    run = create_short_wave_run(wand=make_wand())
    run.send_command(commands.UseToolsCommand(wave=BOSS_WAVE))
    run.battle.state.clock.tick = WAVE_TIMEOUT_TICKS - 20
    assert (play_with_bot(run, BOSS_WAVE).phase, run.outcome) == (RunPhase.OVER, "stopped")
