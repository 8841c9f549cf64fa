import pytest

from game.content.cards import CardSettings
from game.run import commands
from game.run.commands import BAG_INDEX, CardLocation, RejectionReason
from game.run.progress import BAG_SIZE, OwnedCard, RunProgress
from game.spells.layout import resolve_layout
from tests.run.helpers import advance_to_shop, create_short_wave_run
from tests.support import SPARK_BOLT_ID, make_wand

LOOP_ID = "logic_loop"
ON_HIT_ID = "trigger_on_hit"
LINEAR_CORE_ID = "linear_core_t2"


@pytest.fixture
def run():
    run = advance_to_shop(create_short_wave_run())
    closing_slot = {"spell_id": SPARK_BOLT_ID, "ends": 1}
    run.progress.wands = [make_wand(LOOP_ID, SPARK_BOLT_ID, ON_HIT_ID, closing_slot, core_id=LINEAR_CORE_ID)]
    run.progress.bag = [None] * BAG_SIZE
    return run


def get_slotted_cards(run, wand_index=0):
    return resolve_layout(run.model.catalogue, run.progress.wands[wand_index]).cards


def set_card_settings(run, slot, **settings):
    (wand,) = run.progress.wands
    slots = list(wand.slots)
    slots[slot] = slots[slot].model_copy(update={"args": CardSettings(**settings)})
    return run.send_command(commands.ArrangeCommand((wand.model_copy(update={"slots": tuple(slots)}),)))


def test_settings_move_with_a_card_and_brackets_stay_with_the_slot(run):
    assert set_card_settings(run, 0, count=7) is None
    run.send_command(commands.MoveCommand(CardLocation(0, 0), CardLocation(0, 3)))
    cards = get_slotted_cards(run)
    assert [(cards[slot].card.id, cards[slot].closed_body_count) for slot in (0, 3)] == [
        (SPARK_BOLT_ID, 0),
        (LOOP_ID, 1),
    ]
    assert (cards[3].settings.count, cards[3].settings.size) == (7, 3)
    run.send_command(commands.MoveCommand(CardLocation(0, 3), CardLocation(BAG_INDEX, 5)))
    assert (run.progress.bag[5], list(get_slotted_cards(run))) == (OwnedCard(id=LOOP_ID), [0, 1, 2])


def test_unset_settings_keep_the_card_defaults_after_serialization(run):
    set_card_settings(run, 0, count=2)
    run.progress.wands = RunProgress.model_validate_json(run.progress.model_dump_json()).wands
    settings = get_slotted_cards(run)[0].settings
    assert (settings.count, settings.size) == (2, 3)
    assert set_card_settings(run, 1, count=2) is RejectionReason.INVALID_WAND


def test_three_copies_merge_taking_from_the_bag_first(run):
    assert run.send_command(commands.MergeCommand(CardLocation(0, 1))) is RejectionReason.TOO_FEW_COPIES
    run.progress.bag[:3] = [
        OwnedCard(id=SPARK_BOLT_ID),
        OwnedCard(id=SPARK_BOLT_ID, tier=2),
        OwnedCard(id=SPARK_BOLT_ID),
    ]
    assert run.send_command(commands.MergeCommand(CardLocation(0, 3))) is None
    assert run.progress.bag[:3] == [None, OwnedCard(id=SPARK_BOLT_ID, tier=2), None]
    cards = get_slotted_cards(run).values()
    assert [(card.tier, card.closed_body_count) for card in cards] == [(1, 0), (1, 0), (1, 0), (2, 1)]
    run.progress.bag[:3] = [OwnedCard(id=SPARK_BOLT_ID, tier=3)] * 3
    assert run.send_command(commands.MergeCommand(CardLocation(BAG_INDEX, 0))) is RejectionReason.MAX_TIER_REACHED


def test_arranging_stores_unused_items_and_rejects_removing_the_last_wand(run):
    run.progress.cores = ["linear_core_t1"]
    assert run.send_command(commands.ArrangeCommand((make_wand(SPARK_BOLT_ID, core_id="linear_core_t1"),))) is None
    assert run.send_command(commands.ArrangeCommand(())) is RejectionReason.LAST_WAND
    assert (sum(map(bool, run.progress.bag)), run.progress.cores) == (3, [LINEAR_CORE_ID])


def test_arranging_restores_wands_and_rejects_invalid_arrangements(run):
    original_wands = tuple(run.progress.wands)
    run.send_command(commands.MoveCommand(CardLocation(0, 3), CardLocation(BAG_INDEX, 0)))
    assert run.send_command(commands.ArrangeCommand(original_wands)) is None
    assert (tuple(run.progress.wands), any(run.progress.bag)) == (original_wands, False)
    for unowned_wand in (
        make_wand(SPARK_BOLT_ID, SPARK_BOLT_ID, SPARK_BOLT_ID, core_id=LINEAR_CORE_ID),
        make_wand({"spell_id": SPARK_BOLT_ID, "tier": 2}, core_id=LINEAR_CORE_ID),
        make_wand(SPARK_BOLT_ID),
    ):
        assert run.send_command(commands.ArrangeCommand((unowned_wand,))) is RejectionReason.NOT_OWNED
    out_of_range_wand = make_wand(*[None] * 9, SPARK_BOLT_ID, core_id=LINEAR_CORE_ID)
    assert run.send_command(commands.ArrangeCommand((out_of_range_wand,))) is RejectionReason.INVALID_WAND
    run.progress.bag = [OwnedCard(id=ON_HIT_ID)] * BAG_SIZE
    single_card_wand = make_wand(SPARK_BOLT_ID, core_id=LINEAR_CORE_ID)
    assert run.send_command(commands.ArrangeCommand((single_card_wand,))) is RejectionReason.BAG_FULL
