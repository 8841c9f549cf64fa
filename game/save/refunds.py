"""Reconciles saved data with the loaded content, refunding items that no longer exist."""

from collections.abc import Mapping

from game.content.catalogue import Catalogue
from game.content.common import ShopItem
from game.content.wands import Wand, WandSlot
from game.core.errors import InputError
from game.run.economy import get_economy
from game.run.inventory import Inventory, to_owned_card
from game.run.progress import DEFAULT_CHARACTER, OwnedCard, RunProgress
from game.save.profile import Profile
from game.spells.layout import resolve_layout

FALLBACK_REFUND_PRICE = 15


def get_items_by_id(catalogue: Catalogue) -> dict[str, ShopItem]:
    return {**catalogue.cards, **catalogue.cores, **catalogue.relics, **catalogue.characters}


def refund_removed_unlocks(catalogue: Catalogue, profile: Profile) -> list[str]:
    """Remove the unlocks that `catalogue` lacks from `profile`, refund their embers and return their ids."""
    removed_ids = sorted(profile.unlocked.keys() - get_items_by_id(catalogue).keys())
    profile.embers += sum(profile.unlocked.pop(item_id) for item_id in removed_ids)
    return removed_ids


def refund_removed_items(catalogue: Catalogue, progress: RunProgress, prices: Mapping[str, int]) -> list[str]:
    """Remove the items that `catalogue` lacks from `progress`, refund them at `prices` and return their ids."""
    removed_ids: set[str] = set()

    def keep_or_refund(item_id: str, definitions: Mapping[str, object], price_multiplier: float = 1) -> bool:
        if item_id not in definitions:
            removed_ids.add(item_id)
            progress.gold += round(prices.get(item_id, FALLBACK_REFUND_PRICE) * price_multiplier)
        return item_id in definitions

    def keep_or_refund_card(card: OwnedCard, definitions: Mapping[str, object] = catalogue.cards) -> bool:
        return keep_or_refund(card.id, definitions, get_economy().tier_prices[card.tier - 1])

    if not keep_or_refund(progress.setup.character, catalogue.characters, 0):
        progress.setup = progress.setup.model_copy(update={"character": DEFAULT_CHARACTER})
    progress.relics = [item_id for item_id in progress.relics if keep_or_refund(item_id, catalogue.relics)]
    progress.cores = [item_id for item_id in progress.cores if keep_or_refund(item_id, catalogue.cores)]
    progress.upgrades = {
        item_id: stack_count
        for item_id, stack_count in progress.upgrades.items()
        if keep_or_refund(item_id, catalogue.gains, stack_count)
    }
    progress.bag = [card if card and keep_or_refund_card(card) else None for card in progress.bag]

    wands: list[Wand] = []
    unequipped_cards: list[OwnedCard] = []
    for wand in progress.wands:
        slots = [slot for slot in wand.slots if keep_or_refund_card(to_owned_card(slot))]
        if keep_or_refund(wand.core_id, catalogue.cores):
            wands.append(wand.model_copy(update={"slots": ()}))
        for slot in slots:
            extended_wand = _append_slot(wands[-1], slot) if wand.core_id in catalogue.cores else None
            if extended_wand and _is_valid_wand(catalogue, extended_wand):
                wands[-1] = extended_wand
            else:
                unequipped_cards.append(to_owned_card(slot))
    progress.wands = wands or list(catalogue.characters[progress.setup.character].wands)
    inventory = Inventory(catalogue, progress)
    for card in unequipped_cards:
        if inventory.find_free_location():
            inventory.add_card(card)
        else:
            keep_or_refund_card(card, {})  # empty `definitions` forces a refund

    progress.choices = [choice for choice in progress.choices if choice.id in catalogue.gains]
    progress.gifts = [card for card in progress.gifts if card.id in catalogue.cards]
    progress.offers = [
        offer if offer and offer.id in catalogue.get_definitions(offer.category.key) else None
        for offer in progress.offers
    ]
    for cards in (progress.wave_result.cards, progress.wave_result.sold):
        cards[:] = [card for card in cards if card.id in catalogue.cards]
    return sorted(removed_ids)


def _append_slot(wand: Wand, slot: WandSlot) -> Wand:
    return wand.model_copy(update={"slots": (*wand.slots, slot)})


def _is_valid_wand(catalogue: Catalogue, wand: Wand) -> bool:
    try:
        resolve_layout(catalogue, wand)
    except InputError:
        return False
    return True
