"""Shop offers and prices. Each random stream is derived from the run's seed, the wave and a stream name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from game.content.common import ShopItem
from game.content.enums import Rarity
from game.core.rng import RandomStream
from game.run.commands import CardLocation, CommandRejectedError, RejectionReason, require_condition
from game.run.economy import get_economy
from game.run.inventory import Inventory
from game.run.player_stats import compute_player_attributes
from game.run.progress import MAX_RELICS, OFFER_COUNT, ItemCategory, OwnedCard, RunProgress, ShopOffer

GIFT_COUNT = 3
_MAX_SECOND_TIER_PROBABILITY = 0.5


@dataclass
class Shop:
    inventory: Inventory

    @property
    def progress(self) -> RunProgress:
        return self.inventory.progress

    def get_attribute(self, name: str) -> float:
        return compute_player_attributes(self.inventory.catalogue, self.progress)[name]

    def get_definition(self, item: OwnedCard) -> ShopItem:
        """Return the content definition of an offer or an owned card."""
        return self._get_category_items(item.category if isinstance(item, ShopOffer) else ItemCategory.CARDS)[item.id]

    def compute_price(self, item: OwnedCard) -> int:
        base_price = self.get_definition(item).price * get_economy().tier_prices[item.tier - 1]
        return round(base_price * self.get_attribute("prices"))

    def compute_resale_price(self, item: OwnedCard | str) -> int:
        """Return the gold paid for selling `item`, which is a card or a core id."""
        price = self.compute_price(ShopOffer(id=item, shelf=ItemCategory.CORES) if isinstance(item, str) else item)
        return int(price * self.get_attribute("resale"))

    def compute_reroll_price(self) -> int:
        paid_reroll_count = self.progress.rerolls - int(self.get_attribute("free_rerolls"))
        if paid_reroll_count < 0:
            return 0
        base_price = get_economy().compute_reroll_price(self.progress.wave, paid_reroll_count)
        return max(round(base_price * self.get_attribute("prices")), paid_reroll_count + 1)

    def open(self) -> None:
        self.progress.rerolls = 0
        self._refill_offers([*self._sample_guaranteed_offers(), *self._sample_catch_up_offers(ItemCategory.RELICS)])

    def reroll_offers(self) -> None:
        price = self.compute_reroll_price()
        require_condition(not all(offer and offer.locked for offer in self.progress.offers), RejectionReason.ALL_LOCKED)
        require_condition(self.progress.gold >= price, RejectionReason.INSUFFICIENT_GOLD)
        self.progress.gold -= price
        self.progress.rerolls += 1
        self.progress.statistics.rerolls += 1
        self._refill_offers(self._sample_catch_up_offers(ItemCategory.CARDS))

    def toggle_offer_lock(self, index: int) -> None:
        offer = self._require_offer(index)
        self.progress.offers[index] = offer.model_copy(update={"locked": not offer.locked})

    def buy_offer(self, index: int) -> None:
        offer = self._require_offer(index)
        price = self.compute_price(offer)
        require_condition(self.progress.gold >= price, RejectionReason.INSUFFICIENT_GOLD)
        self.grant_item(offer)
        self.progress.gold -= price
        self.progress.offers[index] = None

    def grant_item(self, offer: ShopOffer) -> None:
        match offer.category:
            case ItemCategory.CARDS:
                self.inventory.add_card(OwnedCard(id=offer.id, tier=offer.tier))
            case ItemCategory.CORES:
                self.inventory.add_core(offer.id)
            case ItemCategory.RELICS:
                require_condition(self._can_add_relic(offer.id), RejectionReason.STACK_LIMIT_REACHED)
                self.progress.relics.append(offer.id)

    def sell_card(self, location: CardLocation) -> None:
        card = self.inventory.remove_card(location)
        self.progress.gold += self.compute_resale_price(card)

    def sell_core(self, spare_index: int) -> None:
        core_id = self.inventory.remove_core(spare_index)
        self.progress.gold += self.compute_resale_price(core_id)

    def create_random_stream(self, name: str) -> RandomStream:
        return RandomStream.from_seed(self.progress.setup.seed, f"{name} {self.progress.wave}")

    def sample_card(self, stream: RandomStream) -> OwnedCard | None:
        card = self._sample_item(stream, self._filter_available_items(self.inventory.catalogue.cards))
        return OwnedCard(id=card.id) if card else None

    def sample_gifts(self) -> list[OwnedCard]:
        """Sample up to `GIFT_COUNT` distinct cards, rare or better while any of those remain."""
        stream = self.create_random_stream("gifts")
        cards = self._filter_available_items(self.inventory.catalogue.cards)
        gifts: list[OwnedCard] = []
        for _ in range(GIFT_COUNT):
            candidates = [card for card in cards if OwnedCard(id=card.id) not in gifts]
            rare_candidates = [card for card in candidates if card.rarity >= Rarity.RARE]
            if card := self._sample_item(stream, rare_candidates or candidates):
                gifts.append(OwnedCard(id=card.id))
        return gifts

    def _refill_offers(self, guaranteed_offers: list[ShopOffer]) -> None:
        stream = self.create_random_stream(f"shop {self.progress.rerolls}")
        offers = self.progress.offers = [offer if offer and offer.locked else None for offer in self.progress.offers]
        for index in reversed(range(OFFER_COUNT)):
            offered_ids = {offer.id for offer in offers if offer}
            guaranteed_offers = [offer for offer in guaranteed_offers if offer.id not in offered_ids]
            if offers[index]:
                continue
            offers[index] = guaranteed_offers.pop() if guaranteed_offers else self._sample_offer(stream, offered_ids)

    def _sample_guaranteed_offers(self) -> list[ShopOffer]:
        """Return a trigger and a larger core after wave 1. Wave 2 repeats the core, which is affordable by then."""
        catalogue = self.inventory.catalogue
        stream = self.create_random_stream("promise")
        max_slot_count = max(catalogue.cores[core].slots for core in self.inventory.count_cores())
        candidates: dict[ItemCategory, Sequence[ShopItem]] = {}
        if self.progress.wave == 1:
            candidates[ItemCategory.CARDS] = self._filter_available_items(
                catalogue.cards, lambda card: card.trigger is not None
            )
        if self.progress.wave <= 2:
            candidates[ItemCategory.CORES] = self._filter_available_items(
                catalogue.cores, lambda core: core.slots > max_slot_count
            )
        sampled = ((category, self._sample_item(stream, items)) for category, items in candidates.items())
        return [ShopOffer(id=item.id, shelf=category) for category, item in sampled if item]

    def _sample_catch_up_offers(self, category: ItemCategory) -> list[ShopOffer]:
        """Return one item of any rarity that adds bullets, if the last wave's peak bullet count was too low."""
        economy = get_economy()
        progress = self.progress
        items = self._filter_available_items(
            self._get_category_items(category), lambda item: item.id in economy.volley_wares
        )
        if category is ItemCategory.RELICS:
            items = [relic for relic in items if self._can_add_relic(relic.id)]
        if not items or not economy.has_too_few_bullets(progress.wave, progress.wave_result.peak_bullets):
            return []
        stream = self.create_random_stream(f"volley {progress.rerolls}")
        return [ShopOffer(id=stream.choose_item(items, [item.weight for item in items]).id, shelf=category)]

    def _sample_offer(self, stream: RandomStream, offered_ids: set[str]) -> ShopOffer | None:
        def is_not_offered(item: ShopItem) -> bool:
            return item.id not in offered_ids

        economy = get_economy()
        category = stream.choose_item(list(ItemCategory), economy.shelf_weights)
        items = self._filter_available_items(self._get_category_items(category), is_not_offered)
        if category is ItemCategory.RELICS:
            items = [relic for relic in items if self._can_add_relic(relic.id)]
        if not items:
            category = ItemCategory.CARDS
            items = self._filter_available_items(self._get_category_items(category), is_not_offered)
        tier = 1
        if category is ItemCategory.CARDS:
            if stream.next_float() < self.get_attribute("duplicates"):
                owned_ids = {card.id for card in self.inventory.count_cards()}
                items = [card for card in items if card.id in owned_ids] or items
            second_tier_probability = (self.progress.wave - economy.second_tier_from) * economy.second_tier_growth
            tier += stream.next_float() < min(second_tier_probability, _MAX_SECOND_TIER_PROBABILITY)
        item = self._sample_item(stream, items)
        return ShopOffer(id=item.id, shelf=category, tier=tier) if item else None

    def _sample_item[T: ShopItem](self, stream: RandomStream, items: Sequence[T]) -> T | None:
        """Sample a rarity, then an item by its weight. If every rarity has zero weight, use the lowest one."""
        if not items:
            return None
        rarity_weights = get_economy().compute_rarity_weights(self.progress.wave, self.get_attribute("luck"))
        rarities = sorted({item.rarity for item in items})
        weights = [rarity_weights[rarity] for rarity in rarities]
        rarity = stream.choose_item(rarities, weights) if any(weights) else rarities[0]
        candidates = [item for item in items if item.rarity is rarity]
        return stream.choose_item(candidates, [item.weight for item in candidates])

    def _filter_available_items[T: ShopItem](
        self, items: Mapping[str, T], predicate: Callable[[T], bool] = lambda _: True
    ) -> list[T]:
        locked_ids = set(self.progress.setup.locked)
        return [
            item for item in _sort_by_id(items.values()) if item.sold and item.id not in locked_ids and predicate(item)
        ]

    def _get_category_items(self, category: ItemCategory) -> Mapping[str, ShopItem]:
        return self.inventory.catalogue.get_definitions(category.key)

    def _can_add_relic(self, relic_id: str) -> bool:
        relics = self.progress.relics
        return relics.count(relic_id) < self.inventory.catalogue.relics[relic_id].stack and len(relics) < MAX_RELICS

    def _require_offer(self, index: int) -> ShopOffer:
        offer = self.progress.offers[index] if 0 <= index < OFFER_COUNT else None
        if offer is None:
            raise CommandRejectedError(RejectionReason.ITEM_NOT_FOUND)
        return offer


def _sort_by_id[T: ShopItem](items: Iterable[T]) -> list[T]:
    return sorted(items, key=lambda item: item.id)
