import json
import shutil
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import pytest

from game.content.model import ContentModel, load_model
from game.content.waves import LAST_WAVE
from game.run import commands
from game.run.playback import ReplayIncompatibility, ReplayPlayback, find_incompatibility
from game.run.progress import MAX_COUNT, OwnedCard, RunPhase, RunSetup
from game.save.career import Career
from game.save.leaderboard import LEADERBOARD_FILE, MAX_LEADERBOARD_ENTRIES, Leaderboard, LeaderboardEntry
from game.save.profile import PROFILE_FILE
from game.save.slots import REPLAY_FORMAT, SLOT_FILES
from game.save.store import CRASH_LOG_FILE, SaveIssue, SaveStore
from game.sim.wand_report import FIRE_INPUT
from tests.run.helpers import (
    AUTO_FIRE_INPUT,
    advance_to_shop,
    create_short_wave_catalogue,
    create_short_wave_run,
    finish_wave,
    get_short_wave_model,
    lose_wave,
    play_with_bot,
)
from tests.spells.random_wands import generate_random_wand
from tests.support import SPARK_BOLT_ID, make_wand

VERSION_1_DIRECTORY = Path(__file__).parent / "version_1"


@contextmanager
def open_career(model=None, mods=()):
    """Open the data directory as one launch of the game does."""
    with SaveStore() as store:
        yield Career(store, model or get_short_wave_model(), mods)


def drain_issues(career):
    return [message.issue for message in career.store.drain_messages()]


def test_resuming_after_every_wave_matches_an_uninterrupted_run():
    last_wave = LAST_WAVE + 2
    with open_career() as career:
        career.start_run(RunSetup(seed=4))
    for wave in range(1, last_wave + 1):
        with open_career() as career:
            run = play_with_bot(career.resume_run(), wave)
            assert drain_issues(career) == []
    uninterrupted = play_with_bot(create_short_wave_run(4), last_wave)
    assert run.compute_checksum() == uninterrupted.compute_checksum()
    assert run.build_replay() == uninterrupted.build_replay()
    assert (career.profile.runs, career.profile.wins, career.profile.kills) == (1, 1, run.progress.statistics.kills)
    assert [entry.waves for entry in career.leaderboard_entries] == [last_wave]


def test_the_good_bot_plays_a_resumed_run_identically():
    with open_career() as career:
        play_with_bot(career.start_run(RunSetup(seed=4)), 2, "good")
    with open_career() as career:
        resumed = play_with_bot(career.resume_run(), 5, "good")
        uninterrupted = play_with_bot(create_short_wave_run(4), 5, "good")
        assert resumed.compute_checksum() == uninterrupted.compute_checksum()


def test_quitting_keeps_shop_changes_and_restarts_a_wave():
    with open_career() as career:
        run = advance_to_shop(career.start_run(RunSetup(seed=1)))
        assert run.send_command(commands.RerollCommand()) is None
        career.close_run(run)
    with open_career() as career:
        resumed = career.resume_run()
        assert resumed.compute_checksum() == run.compute_checksum()
        resumed.send_command(commands.NextWaveCommand())
        wave_start_checksum = resumed.compute_checksum()
        for _ in range(70):
            resumed.step(AUTO_FIRE_INPUT)
        assert REPLAY_FORMAT.read(career.close_run(resumed)).ticks == run.progress.statistics.ticks + 70
    with open_career() as career:
        assert career.resume_run().compute_checksum() == wave_start_checksum


def test_the_slots_are_written_alternately(data_directory):
    with open_career() as career:
        run = career.start_run(RunSetup(seed=1))
        latest_turns = []
        for advance_phase in (advance_to_shop, lambda run: run.send_command(commands.NextWaveCommand())) * 2:
            advance_phase(run)
            turns = [json.loads((data_directory / name).read_bytes())["turn"] for name in SLOT_FILES]
            assert abs(turns[0] - turns[1]) == 1
            latest_turns.append(max(turns))
        assert latest_turns == sorted(set(latest_turns))


def test_one_damaged_slot_falls_back_to_the_other_and_two_lose_the_run(data_directory):
    with open_career() as career:
        run = advance_to_shop(career.start_run(RunSetup(seed=1)))
        shop_checksum = run.compute_checksum()
        run.send_command(commands.NextWaveCommand())
    slot_paths = [data_directory / name for name in SLOT_FILES]
    latest_path = max(slot_paths, key=lambda path: json.loads(path.read_bytes())["turn"])
    latest_path.write_bytes(latest_path.read_bytes()[:-40])
    with open_career() as career:
        run = career.resume_run()
        assert (run.compute_checksum(), drain_issues(career)) == (shop_checksum, [SaveIssue.RESTORED])
    for name in SLOT_FILES:
        (data_directory / name).write_text('{"schema_version": 1}')
    with open_career() as career:
        assert (career.resume_run(), drain_issues(career)) == (None, [SaveIssue.RUN_LOST])
    assert "progress: Field required" in (data_directory / CRASH_LOG_FILE).read_text()
    assert len(list(data_directory.glob("run_*.damaged-*"))) == 3


def test_newer_slots_are_left_untouched(data_directory):
    data_directory.mkdir()
    for name in SLOT_FILES:
        (data_directory / name).write_text('{"schema_version": 9}')
    with open_career() as career:
        assert career.get_saved_progress() is None
        finish_wave(career.start_run(RunSetup(seed=1))).send_command(commands.RetireCommand())
        assert drain_issues(career) == [SaveIssue.NEWER_VERSION] * 2
    assert {(data_directory / name).read_text() for name in SLOT_FILES} == {'{"schema_version": 9}'}


def test_death_deletes_the_save_and_credits_once_even_if_the_slots_remain(data_directory):
    with open_career() as career:
        run = advance_to_shop(career.start_run(RunSetup(seed=1)))
        run.send_command(commands.NextWaveCommand())
        slots = {name: (data_directory / name).read_bytes() for name in SLOT_FILES}
        lose_wave(run)
        (achievement,) = career.drain_achievements()
        assert career.profile.embers == career.get_earned_embers(run) + achievement.embers
        assert career.get_saved_progress() is None
        assert list(data_directory.glob("run_*")) == []
        assert len(career.list_replays()) == 1
        assert {"imp", SPARK_BOLT_ID} <= set(career.profile.seen)
    for name, data in slots.items():
        (data_directory / name).write_bytes(data)
    with open_career() as reopened:
        assert (reopened.resume_run(), reopened.profile) == (None, career.profile)
        finish_wave(reopened.start_run(RunSetup(seed=2)))
        assert reopened.drain_achievements() == []


def test_a_victory_unlocks_the_next_danger_level():
    with open_career() as career:
        run = career.start_run(RunSetup(seed=1, danger=2))
        run.progress.wave = LAST_WAVE
        assert finish_wave(run).phase is RunPhase.VICTORY
        assert (career.profile.danger, career.profile.victories) == (3, {"apprentice": 2})
        assert {"achievement_victory", "achievement_danger_2"} <= set(career.profile.achievements)
        assert "achievement_danger_5" not in career.profile.achievements


def test_dying_does_not_grant_the_close_call_achievement():
    with open_career() as career:
        run = advance_to_shop(career.start_run(RunSetup(seed=1)))
        run.send_command(commands.NextWaveCommand())
        lose_wave(run)
        assert "achievement_close_call" not in career.profile.achievements


@pytest.mark.parametrize("setup", [RunSetup(seed=1, wand=make_wand(SPARK_BOLT_ID)), RunSetup(seed=1)])
def test_an_unranked_run_earns_nothing(setup):
    with open_career() as career:
        run = career.start_run(setup)
        if not setup.wand:
            run.send_command(commands.UseToolsCommand())
        finish_wave(run).send_command(commands.RetireCommand())
        assert (career.leaderboard_entries, career.profile.embers, career.profile.achievements) == ((), 0, [])


def test_unlocking_charges_once_and_persists():
    relic = get_short_wave_model().catalogue.relics["relic_prism"]
    with open_career() as career:
        assert (relic.id in career.create_setup().locked, career.unlock_item(relic)) == (True, False)
        career.profile.embers = 2 * relic.unlock
        assert (career.unlock_item(relic), career.unlock_item(relic)) == (True, False)
        career.mark_hint_shown("move")
    with open_career() as career:
        assert (relic.id in career.create_setup().locked, career.profile.embers) == (False, relic.unlock)
        assert career.profile.hints == ["move"]


def test_the_daily_setup_is_determined_by_the_date():
    with open_career() as career:
        first_setup = career.create_daily_setup(date(2027, 1, 2))
        second_setup = career.create_daily_setup(date(2027, 1, 3))
    assert (first_setup.seed, first_setup.daily, first_setup.locked) == (672827359, "2027-01-02", ())
    assert second_setup.seed != first_setup.seed


def test_a_tampered_leaderboard_is_quarantined(data_directory):
    with open_career() as career:
        finish_wave(career.start_run(RunSetup(seed=1))).send_command(commands.RetireCommand())
    path = data_directory / LEADERBOARD_FILE
    path.write_text(path.read_text().replace('"waves": 1', '"waves": 99'))
    with open_career() as reopened:
        assert reopened.leaderboard_entries == career.leaderboard_entries
        assert drain_issues(reopened) == [SaveIssue.TAMPERED]
    assert '"waves": 99' in (data_directory / f"{LEADERBOARD_FILE}.damaged-1").read_text()


def test_the_leaderboard_keeps_the_best_runs_and_the_latest_daily_runs():
    leaderboard = Leaderboard()
    common_fields = {"character": "apprentice", "danger": 0, "kills": 0, "ticks": 0, "seed": 0}
    for waves in range(MAX_LEADERBOARD_ENTRIES + 5):
        entry = LeaderboardEntry(run=str(waves), waves=waves, daily="" if waves else "2027-01-02", **common_fields)
        leaderboard = leaderboard.with_entry(entry)
    assert [entry.waves for entry in leaderboard.records] == [*range(MAX_LEADERBOARD_ENTRIES + 4, 4, -1), 0]


def test_items_of_a_removed_mod_are_reported_and_refunded():
    catalogue = create_short_wave_catalogue()
    for directory, template_id in (("cards", SPARK_BOLT_ID), ("cores", "linear_core_t2"), ("relics", "relic_clover")):
        definitions = getattr(catalogue, directory)
        item_id = f"mod_{directory}"
        definitions[item_id] = definitions[template_id].model_copy(update={"id": item_id, "price": 100, "unlock": 7})
    catalogue.characters["mod_hero"] = catalogue.characters["apprentice"].model_copy(update={"id": "mod_hero"})
    with open_career(ContentModel(catalogue), [Path("some/toys")]) as career:
        career.profile.embers = 7
        career.unlock_item(catalogue.cards["mod_cards"])
        run = advance_to_shop(career.start_run(career.create_setup("mod_hero", seed=1)))
        run.progress.wands = [
            make_wand("mod_cards", SPARK_BOLT_ID, core_id="linear_core_t2"),
            make_wand("logic_loop", core_id="mod_cores"),
        ]
        run.progress.relics = ["mod_relics"]
        run.progress.bag[:2] = [OwnedCard(id="mod_cards"), None]
        replay = REPLAY_FORMAT.read(career.close_run(run))
    assert replay.setup.mods == ("toys",)
    assert find_incompatibility(replay, get_short_wave_model()) is ReplayIncompatibility.CONTENT_MISMATCH
    with open_career() as reopened:
        resumed = reopened.resume_run()
        details = [message.detail for message in reopened.store.drain_messages()]
        assert details == ["mod_cards", "mod_cards, mod_cores, mod_hero, mod_relics"]
        assert (resumed.gold, reopened.profile.embers) == (run.gold + 400, career.profile.embers + 7)
        assert resumed.progress.bag[0] == OwnedCard(id="logic_loop")
        assert [slot.spell_id for wand in resumed.progress.wands for slot in wand.slots] == [SPARK_BOLT_ID]
        assert play_with_bot(resumed, 2).progress.cleared == 2


@pytest.mark.parametrize("seed", range(6))
def test_a_run_with_a_random_wand_saves_and_replays(seed):
    with open_career() as career:
        run = career.start_run(RunSetup(seed=seed, wand=generate_random_wand(get_short_wave_model().catalogue, seed)))
        while run.phase is RunPhase.WAVE:
            run.step(FIRE_INPUT)
    with open_career() as career:
        resumed = career.resume_run()
        playback = ReplayPlayback(get_short_wave_model(), resumed.build_replay())
        while playback.step():
            pass
        assert resumed.compute_checksum() == run.compute_checksum()
        assert playback.desync_tick is None
        assert drain_issues(career) == []


def test_files_of_version_1_still_load(data_directory):
    shutil.copytree(VERSION_1_DIRECTORY, data_directory)
    with open_career(load_model()) as career:
        run = career.resume_run()
        assert (run.wave, run.phase, career.profile.runs, len(career.leaderboard_entries)) == (1, RunPhase.SHOP, 2, 1)
        assert (REPLAY_FORMAT.read(career.list_replays()[0]).setup.seed, drain_issues(career)) == (1, [])
        assert run.send_command(commands.NextWaveCommand()) is None


def test_a_count_past_its_limit_is_clamped_on_load(data_directory):
    with SaveStore() as store:
        run = Career(store, get_short_wave_model()).start_run(RunSetup(seed=1))
        run.progress.gold = MAX_COUNT
        advance_to_shop(run)
    with SaveStore() as store:
        assert Career(store, get_short_wave_model()).get_saved_progress().gold == MAX_COUNT < run.progress.gold


def test_a_profile_with_no_version_gets_defaults(data_directory):
    data_directory.mkdir()
    (data_directory / PROFILE_FILE).write_text('{"embers": 12}')
    with open_career() as career:
        assert (career.profile.embers, career.profile.runs, drain_issues(career)) == (12, 0, [])
