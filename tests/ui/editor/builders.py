"""Builds wands and runs that are between waves, and opens the intermission screen on them."""

from game.content.model import load_model
from game.content.wands import Wand, WandSlot
from game.run.progress import BAG_SIZE, ItemCategory, OwnedCard, RunPhase, RunProgress, RunSetup, ShopOffer
from game.run.replay import ReplayRecorder
from game.run.run import Run
from game.spells.layout import resolve_layout, slot_to_position
from game.ui.shop.intermission import IntermissionScreen

SPARK = "action_spark_bolt"
HOMING = "modifier_homing"
DAMAGE_PLUS = "modifier_damage_plus"
SHOTGUN = "action_shotgun"
ON_HIT = "trigger_on_hit"
ON_END = "trigger_on_end"
LOOP = "logic_loop"
DEFAULT_OFFERS = (SHOTGUN, DAMAGE_PLUS, ON_HIT, "matrix_core_2x4")


def build_wand(core_id, *cards):
    """Build a wand. Each card is an id, None for an empty slot, or an `(id, ends)` pair."""
    core = load_model().catalogue.cores[core_id]
    pairs = ((slot, (card, 0) if isinstance(card, str) else card) for slot, card in enumerate(cards) if card)
    slots = (
        WandSlot(spell_id=card_id, position=slot_to_position(core, slot), ends=ends) for slot, (card_id, ends) in pairs
    )
    return Wand(core_id=core_id, slots=tuple(slots))


def build_linear_wand(*cards):
    return build_wand("linear_core_t2", *cards)


def list_cards(wand):
    """Return the cards of `wand` in the format that `build_wand` takes."""
    cards = resolve_layout(load_model().catalogue, wand).cards
    slot_contents = (cards.get(slot) for slot in range(max(cards, default=-1) + 1))
    return [
        slotted_card
        and (
            (slotted_card.card.id, slotted_card.closed_body_count)
            if slotted_card.closed_body_count
            else slotted_card.card.id
        )
        for slotted_card in slot_contents
    ]


def create_run(*wands, bag=(), offers=DEFAULT_OFFERS, phase=RunPhase.SHOP, **fields):
    catalogue = load_model().catalogue
    categories = [
        next(category for category in ItemCategory if item_id in getattr(catalogue, category.key)) for item_id in offers
    ]
    progress = RunProgress(
        setup=RunSetup(seed=1),
        wands=list(wands or [build_linear_wand(DAMAGE_PLUS, SPARK)]),
        bag=[OwnedCard(id=item_id) for item_id in bag] + [None] * (BAG_SIZE - len(bag)),
        offers=[ShopOffer(id=item_id, shelf=category) for item_id, category in zip(offers, categories)],
        phase=phase,
        **{"gold": 500, "cleared": 1} | fields,
    )
    return Run(load_model(), progress, ReplayRecorder(""))


def open_intermission(driver, *wands, is_editing=False, **options):
    screen = IntermissionScreen(driver.context, create_run(*wands, **options))
    screen.is_editing = is_editing
    return driver.open_screen(screen)


def wait_for_evaluations(driver, screen):
    """Run frames until the evaluations of the wands and of the edit candidate are complete."""
    editor = screen.editor
    for _ in range(2000):
        driver.run_frame(dt=0.2)
        evaluations = [*editor.evaluations, *(editor.candidate.evaluations if editor.candidate else ())]
        if all(evaluation.is_done for evaluation in evaluations):
            return
    raise AssertionError("the evaluations did not complete within 2000 frames")
