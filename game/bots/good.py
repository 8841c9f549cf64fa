"""A bot that dodges, collects pickups and buys whatever improves its wands. It hard-codes no card ids."""

import math
from collections.abc import Sequence

from game.bots.base import Bot
from game.bots.build_optimizer import BuildOptimizer
from game.bots.steering import compute_steering
from game.bots.wand_estimator import WandBuild, WandEstimator
from game.content.passives import Relic
from game.content.stat_sets import StatSet
from game.content.wands import MAX_WANDS
from game.content.waves import LAST_WAVE
from game.core.deterministic_math import to_ticks
from game.core.rng import RandomStream
from game.run.commands import (
    BAG_INDEX,
    ArrangeCommand,
    BuyCommand,
    LockCommand,
    MergeCommand,
    RerollCommand,
    SellCommand,
    SellCoreCommand,
)
from game.run.inventory import MERGE_COPY_COUNT, to_owned_card
from game.run.player_stats import compute_run_metrics
from game.run.progress import ItemCategory, OwnedCard, RunPhase, ShopOffer
from game.spells.layout import position_to_slot
from game.state.player import InputButton, PlayerInput

REACTION_TICKS = 15
"""The interval between steering decisions, which models human reaction time."""
DODGE_TIMEOUT_TICKS = to_ticks(240)
"""The bot stops moving after this long in one wave, so that an unwinnable fight ends."""
DASH_THREAT_THRESHOLD, BOMB_THREAT_THRESHOLD, BOMB_HEALTH_FRACTION = 0.7, 0.9, 0.4

MIN_UTILITY_PER_GOLD = 0.0012
"""The purchase threshold, before scaling by wave: the relative strength increase per unit of gold."""
MAX_REROLLS = 5
GOLD_RESERVE = 22
"""The gold that must remain after a paid reroll."""
RELOCATION_ATTEMPT_COUNT = 5
"""The number of random cards that each `_refine_wands` call tries to relocate."""
SWAP_ATTEMPTS_PER_CARD = 2
MAX_SPARE_CARDS = 4


class GoodBot(Bot):
    def compute_input(self) -> PlayerInput:
        battle = self.run.battle
        buttons = int(InputButton.AUTO_AIM | InputButton.AUTO_FIRE)
        if battle.tick >= DODGE_TIMEOUT_TICKS:
            return PlayerInput(buttons=buttons)
        if battle.tick % REACTION_TICKS:
            return battle.player_input
        move, aim, threat = compute_steering(battle)
        if any(aim):
            buttons = InputButton.FIRE
        player_unit = battle.player_unit
        if threat > DASH_THREAT_THRESHOLD and battle.tick >= battle.state.player.dash_ready_tick:
            buttons |= InputButton.DASH
        elif threat > BOMB_THREAT_THRESHOLD and player_unit.health < player_unit.max_health * BOMB_HEALTH_FRACTION:
            buttons |= InputButton.BOMB
        return PlayerInput(*move, *aim, int(buttons))

    def choose_reward(self) -> int:
        progress = self.run.progress
        optimizer = self._create_optimizer()
        if self.run.phase is RunPhase.GIFT:
            utilities = [self._estimate_card_utility(optimizer, card) for card in progress.gifts]
        else:
            upgrades = self.run.model.catalogue.gains
            utilities = [
                self._estimate_stat_utility(optimizer, [upgrades[choice.id].attributes] * choice.stack_count)
                for choice in progress.choices
            ]
        return utilities.index(max(utilities))

    def run_shop_phase(self) -> None:
        run = self.run
        optimizer = self._rebuild_wands(self._create_optimizer())
        while True:
            ranked_offers = self._rank_offers(optimizer)
            index = next((index for index, price in ranked_offers if price <= run.gold), None)
            offer = None if index is None else run.progress.offers[index]
            if index is not None and offer and not run.send_command(BuyCommand(index)):
                # A relic changes the player's stats, which invalidates the estimator's cached scores.
                estimator = None if offer.category is ItemCategory.RELICS else optimizer.estimator
                optimizer = self._rebuild_wands(self._create_optimizer(estimator))
            elif ranked_offers or run.progress.rerolls >= MAX_REROLLS or not self._try_reroll():
                break
        for index, offer in enumerate(run.progress.offers):
            if offer and offer.locked != (bool(ranked_offers) and index == ranked_offers[0][0]):
                run.send_command(LockCommand(index))
        self._refine_wands(optimizer)
        self._sell_surplus(optimizer)

    def _try_reroll(self) -> bool:
        price = self.run.shop.compute_reroll_price()
        return (price == 0 or self.run.gold >= price + GOLD_RESERVE) and not self.run.send_command(RerollCommand())

    def _rank_offers(self, optimizer: BuildOptimizer) -> list[tuple[int, int]]:
        """Return the index and price of each offer that is worth buying, best first."""
        ranked_offers = []
        for index, offer in enumerate(self.run.progress.offers):
            if offer:
                price = self.run.shop.compute_price(offer)
                utility = self._estimate_offer_utility(optimizer, offer) * self._compute_preference_weight(offer.id)
                if utility > MIN_UTILITY_PER_GOLD * price * min(8 / self.run.wave, 2):
                    ranked_offers.append((-utility / (price + 20), index, price))
        return [(index, price) for _, index, price in sorted(ranked_offers)]

    def _compute_preference_weight(self, item_id: str) -> float:
        """Return a per-seed random weight in [0.5, 1.5), so that builds vary between runs."""
        return 0.5 + RandomStream.from_seed(self.run.progress.setup.seed, f"taste {item_id}").next_float()

    def _estimate_offer_utility(self, optimizer: BuildOptimizer, offer: ShopOffer) -> float:
        """Return the relative increase in the player's strength from buying `offer`."""
        catalogue = self.run.model.catalogue
        match offer.category:
            case ItemCategory.CARDS:
                return self._estimate_card_utility(optimizer, OwnedCard(id=offer.id, tier=offer.tier))
            case ItemCategory.RELICS:
                return self._estimate_relic_utility(optimizer, catalogue.relics[offer.id])
            case ItemCategory.CORES if len(optimizer.builds) < MAX_WANDS:
                regen = math.fsum(catalogue.cores[build.core_id].regen for build in optimizer.builds)
                return 0.5 * catalogue.cores[offer.id].regen / (regen + 1)
            case ItemCategory.CORES:
                return optimizer.find_best_core_swap(offer.id).score_delta / optimizer.total_score

    def _estimate_card_utility(self, optimizer: BuildOptimizer, card: OwnedCard) -> float:
        cards = self.run.model.catalogue.cards
        utility = optimizer.find_best_insertion(card).score_delta / optimizer.total_score
        if any(card in build.cards for build in optimizer.builds):
            utility += 0.04 * card.tier * min(optimizer.owned_cards[card], MERGE_COPY_COUNT - 1)
        if cards[card.id].trigger is not None and not any(
            cards[spare_card.id].trigger is not None for spare_card in optimizer.unequipped_cards
        ):
            utility += 0.03
        return utility

    def _estimate_relic_utility(self, optimizer: BuildOptimizer, relic: Relic) -> float:
        stat_sets = [relic.attributes]
        if scaling := relic.scaling:
            metric_value = compute_run_metrics(self.run.model.catalogue, self.run.progress)[scaling.per]
            stat_sets += [scaling.attributes] * min(metric_value // scaling.each, scaling.at_most)
        proc_utility = 0.015 * relic.price / (self.run.wave + 2) if relic.proc else 0.0
        return self._estimate_stat_utility(optimizer, stat_sets, [relic.changes]) + proc_utility

    def _estimate_stat_utility(
        self, optimizer: BuildOptimizer, extra_attributes: Sequence[StatSet], extra_bullet_stats: Sequence[StatSet] = ()
    ) -> float:
        estimator = WandEstimator(self.run, extra_attributes, extra_bullet_stats)
        attack_ratio = (math.fsum(map(estimator.get_score, optimizer.builds)) + 1) / optimizer.total_score
        before, after = optimizer.estimator.attributes, estimator.attributes
        defense_ratio = _estimate_survivability(after) / _estimate_survivability(before)
        purchasing_power_gain = _estimate_purchasing_power(after) / _estimate_purchasing_power(before) - 1
        economy_utility = purchasing_power_gain * max(LAST_WAVE - self.run.wave, 0) / LAST_WAVE
        return attack_ratio * defense_ratio - 1 + economy_utility

    def _create_optimizer(self, estimator: WandEstimator | None = None) -> BuildOptimizer:
        catalogue = self.run.model.catalogue
        builds = []
        for wand in self.run.progress.wands:
            core = catalogue.cores[wand.core_id]
            slots = sorted(wand.slots, key=lambda slot: position_to_slot(core, slot.position) or 0)
            builds.append(WandBuild(core.id, tuple(map(to_owned_card, slots))))
        return BuildOptimizer(catalogue, estimator or WandEstimator(self.run), builds, self.run.inventory.count_cards())

    def _rebuild_wands(self, optimizer: BuildOptimizer) -> BuildOptimizer:
        """Merge copies, equip spare cores and cards where they help, and return the updated optimizer."""
        inventory = self.run.inventory
        for card in filter(inventory.can_merge, optimizer.unequipped_cards):
            locations = [location for location in inventory.iter_locations() if inventory.get_card(location) == card]
            self.run.send_command(MergeCommand(locations[-1]))
        optimizer = self._create_optimizer(optimizer.estimator)
        for core_id in self.run.progress.cores:
            optimizer.try_apply_change(optimizer.find_best_core_swap(core_id))
        optimizer.insert_unequipped_cards()
        if not all(build.cards for build in optimizer.builds):
            self._refine_wands(optimizer)
        self._commit_wands(optimizer)
        return optimizer

    def _refine_wands(self, optimizer: BuildOptimizer) -> None:
        stream = self.run.shop.create_random_stream("second thoughts")
        for _ in range(RELOCATION_ATTEMPT_COUNT):
            if addresses := optimizer.occupied_slots:
                optimizer.try_relocate_card(*stream.choose_item(addresses))
        addresses = optimizer.occupied_slots
        for _ in range(SWAP_ATTEMPTS_PER_CARD * len(addresses)):
            optimizer.try_swap_cards(stream.choose_item(addresses), stream.choose_item(addresses))
        optimizer.insert_unequipped_cards()
        self._commit_wands(optimizer)

    def _commit_wands(self, optimizer: BuildOptimizer) -> None:
        wands = [optimizer.estimator.create_wand(build) for build in optimizer.builds]
        if wands != self.run.progress.wands:
            self.run.send_command(ArrangeCommand(tuple(wands)))

    def _sell_surplus(self, optimizer: BuildOptimizer) -> None:
        """Sell spare cores and bag cards, except copies for merging and the `MAX_SPARE_CARDS` most expensive others."""
        run = self.run
        equipped_cards = {card for build in optimizer.builds for card in build.cards}
        while run.progress.cores:
            run.send_command(SellCoreCommand(0))
        cards = (
            (location, run.inventory.get_card(location))
            for location in run.inventory.iter_locations()
            if location.holder == BAG_INDEX
        )
        spare_cards = [
            (-run.shop.compute_price(card), location) for location, card in cards if card and card not in equipped_cards
        ]
        for _, location in sorted(spare_cards)[MAX_SPARE_CARDS:]:
            run.send_command(SellCommand(location))


def _estimate_survivability(attributes: dict[str, float]) -> float:
    health = attributes["max_health"] + attributes["regeneration"] * 30
    agility = attributes["speed"] / math.sqrt(math.sqrt(attributes["dash_cooldown"]))
    return health * (1 + attributes["armor"] / 100) / (1 - attributes["dodge"]) * agility / attributes["enemy_health"]


def _estimate_purchasing_power(attributes: dict[str, float]) -> float:
    income = attributes["gold_gain"] + (attributes["income"] + 8 * attributes["free_rerolls"]) / 150
    extras = attributes["card_income"] + attributes["luck"] + attributes["duplicates"] + attributes["bomb_income"]
    return (income + 0.1 * extras + 0.3 * attributes["experience_gain"]) / attributes["prices"]
