"""Tests of wand edits and core diagrams that need no screen."""

import random
from collections import Counter
from itertools import combinations

import pytest

from game.content.model import load_model
from game.content.wands import WandSlot
from game.run.commands import CardLocation
from game.run.inventory import count_wand_cards
from game.spells.layout import resolve_layout
from game.spells.parser import Diagnostic, parse_layout
from game.ui.editor.brackets import find_brackets
from game.ui.editor.candidates import find_candidate_slots, insert_card, remove_card
from game.ui.editor.core_diagram import build_core_diagrams, compute_lanes
from game.ui.editor.draft import WandDraft, transfer_to_core
from tests.ui.editor.builders import (
    DAMAGE_PLUS,
    HOMING,
    LOOP,
    ON_END,
    ON_HIT,
    SHOTGUN,
    SPARK,
    build_linear_wand,
    build_wand,
    list_cards,
)

CATALOGUE = load_model().catalogue
CORE_IDS = sorted(CATALOGUE.cores)


def create_card(card_id):
    return WandSlot(spell_id=card_id, position=0)


def get_bracket_spans(wand):
    brackets = find_brackets(parse_layout(resolve_layout(CATALOGUE, wand)).root, WandDraft(CATALOGUE, wand))
    return {bracket.opener.slot: bracket.spans for bracket in brackets}


@pytest.mark.parametrize(
    ("initial_cards", "slot", "card_id", "expected_cards"),
    [
        ([DAMAGE_PLUS, SPARK], 1, HOMING, [DAMAGE_PLUS, HOMING, SPARK]),
        ([None] * 4 + [DAMAGE_PLUS, SPARK], 5, HOMING, [None] * 3 + [DAMAGE_PLUS, SPARK, HOMING]),
        ([DAMAGE_PLUS] * 5 + [SPARK], 5, SHOTGUN, [DAMAGE_PLUS] * 5 + [SHOTGUN]),
        ([SPARK, ON_HIT, (SPARK, 1), SHOTGUN], 2, DAMAGE_PLUS, [SPARK, ON_HIT, DAMAGE_PLUS, (SPARK, 1), SHOTGUN]),
        (
            [SPARK, ON_HIT, SPARK, (DAMAGE_PLUS, 1), SPARK],
            3,
            ON_END,
            [SPARK, ON_HIT, SPARK, ON_END, (DAMAGE_PLUS, 2), SPARK],
        ),
    ],
)
def test_insert_shifts_cards_and_preserves_brackets(initial_cards, slot, card_id, expected_cards):
    (wand,) = insert_card(CATALOGUE, (build_linear_wand(*initial_cards),), create_card(card_id), CardLocation(0, slot))
    assert list_cards(wand) == expected_cards


@pytest.mark.parametrize(
    ("slot", "expected_cards"),
    [(3, [SPARK, ON_HIT, (SPARK, 1), None, SHOTGUN]), (1, [SPARK, None, SPARK, SPARK, SHOTGUN])],
)
def test_remove_updates_bracket_ends(slot, expected_cards):
    original_wand = build_linear_wand(SPARK, ON_HIT, SPARK, (SPARK, 1), SHOTGUN)
    (wand,) = remove_card(CATALOGUE, (original_wand,), CardLocation(0, slot))
    assert list_cards(wand) == expected_cards


def test_resizing_a_bracket_keeps_brackets_nested():
    draft = WandDraft(CATALOGUE, build_linear_wand(SPARK, ON_HIT, SPARK, ON_END, (SPARK, 2), SHOTGUN))
    draft.set_body_end(3, 5)
    assert list_cards(draft.build_wand())[4:] == [SPARK, (SHOTGUN, 2)]
    draft.set_body_end(1, 4)
    assert list_cards(draft.build_wand())[4:] == [(SPARK, 2), SHOTGUN]


def test_loop_size_counts_a_card_and_its_body_as_one():
    draft = WandDraft(CATALOGUE, build_linear_wand(LOOP, SPARK, ON_HIT, (SPARK, 1), SHOTGUN, SPARK))
    draft.set_body_end(0, 4)
    assert resolve_layout(CATALOGUE, draft.build_wand()).cards[0].settings.size == 2
    assert get_bracket_spans(draft.build_wand())[0] == ((0, 1, 2, 3, 4),)


def test_only_an_open_body_encloses_the_following_fork():
    cards = [SPARK, ON_HIT, SPARK, SHOTGUN, None, SHOTGUN]
    draft = WandDraft(CATALOGUE, build_wand("circuit_core_trident", *cards))
    assert get_bracket_spans(draft.build_wand())[1] == ((1, 2), (3, 4), (5, 6))
    draft.set_body_end(1, 2)
    assert get_bracket_spans(draft.build_wand())[1] == ((1, 2),)
    draft.set_body_end(1, 5)
    assert list_cards(draft.build_wand()) == cards


def test_candidate_slots_depend_on_card_type():
    wand = build_linear_wand(DAMAGE_PLUS, SPARK, SHOTGUN)
    assert [find_candidate_slots(CATALOGUE, wand, create_card(card_id)) for card_id in (HOMING, ON_HIT, SPARK)] == [
        [1],
        [2],
        [3],
    ]
    assert find_candidate_slots(CATALOGUE, build_linear_wand(*[DAMAGE_PLUS] * 5, SPARK), create_card(SHOTGUN)) == [5]


@pytest.mark.parametrize("core_id", CORE_IDS)
def test_every_slot_has_one_lane_and_a_distinct_position(core_id):
    core = CATALOGUE.cores[core_id]
    assert Counter(slot for lane in compute_lanes(core) for slot in lane) == Counter(range(core.slots))
    for diagram in build_core_diagrams(core):
        position_pairs = combinations(diagram.positions, 2)
        assert all(x != other_x or abs(y - other_y) > 0.99 for (x, y), (other_x, other_y) in position_pairs)
        assert all(diagram.positions[source][0] < diagram.positions[sink][0] for source, sink in core.wires)


@pytest.mark.parametrize("core_id", CORE_IDS)
def test_random_edits_preserve_cards_and_balanced_brackets(core_id):
    rng = random.Random(core_id)
    core = CATALOGUE.cores[core_id]
    card_ids = [None, SPARK, SPARK, DAMAGE_PLUS, ON_HIT, ON_END, LOOP, "logic_every_n_shots"]
    wands = (build_wand(core_id, *rng.choices(card_ids, k=core.slots)), build_linear_wand(SPARK, ON_HIT, SPARK))
    card_counts = count_wand_cards(wands)
    for _ in range(40):
        drafts = [WandDraft(CATALOGUE, wand) for wand in wands]
        source = rng.choice(
            [CardLocation(wand_index, slot) for wand_index, draft in enumerate(drafts) for slot in draft.cards]
        )
        wand_index = rng.randrange(2)
        target = CardLocation(wand_index, rng.randrange(drafts[wand_index].core.slots))
        wands = insert_card(CATALOGUE, wands, drafts[source.holder].cards[source.slot], target, source)
        draft = WandDraft(CATALOGUE, wands[0])
        for opener in list(get_bracket_spans(wands[0]))[:1]:
            draft.set_body_end(opener, rng.randrange(core.slots))
        wands = (draft.build_wand(), wands[1])
        assert count_wand_cards(wands) == card_counts
        for wand in (*wands, transfer_to_core(CATALOGUE, wands[0], CATALOGUE.cores[rng.choice(CORE_IDS)])):
            assert Diagnostic.NOTHING_TO_END not in parse_layout(resolve_layout(CATALOGUE, wand)).diagnostics.values()
