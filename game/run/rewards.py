"""End-of-wave accounting: statistics, gold, cards, bombs and level upgrades."""

import numpy as np

from game.content.enums import Rank, Rarity
from game.run.economy import get_economy
from game.run.progress import (
    MAX_BOMBS,
    MAX_DAMAGE_TOTAL,
    OFFER_COUNT,
    OwnedCard,
    RunProgress,
    UpgradeChoice,
    WaveResult,
)
from game.run.shop import Shop
from game.sim.battle import Battle
from game.state.clock import BattleOutcome
from game.state.damage_stats import FIRST_PROC_SOURCE_ID, FIRST_UNIT_SOURCE_ID

_MAX_CARD_DROPS = 50


def record_battle_result(progress: RunProgress, battle: Battle) -> None:
    """Add the results of a finished battle to `progress`, whatever its outcome."""
    state = battle.state
    player_unit = battle.player_unit
    statistics = progress.statistics
    spawned_kind_indices = np.unique(state.scheduled_spawns["kind"][: state.wave.spawned_count])
    spawned_kinds = [battle.model.unit_variants[kind_index].definition for kind_index in spawned_kind_indices]
    is_cleared = battle.outcome is BattleOutcome.CLEARED
    progress.wave_result = WaveResult(
        gold=int(state.player.gold),
        hits_taken=player_unit.hit_count,
        health_left=int(100 * player_unit.health / player_unit.max_health),
        bosses=sum(kind.rank is Rank.BOSS for kind in spawned_kinds) if is_cleared else 0,
        payloads=int(state.clock.payload_count),
        peak_shots=progress.wave_result.peak_bullets,
        notices=progress.wave_result.limit_warnings,
    )
    progress.gold += progress.wave_result.gold
    progress.experience += state.player.experience
    progress.bombs = progress.bombs % 1 + state.player.bomb_count
    statistics.kills += state.clock.kill_count
    statistics.bosses += progress.wave_result.bosses
    statistics.met = sorted({*statistics.met, *(kind.id for kind in spawned_kinds)})
    for wand_index, program in enumerate(battle.programs):
        for slot, slotted_card in program.layout.cards.items():
            damage = float(state.damage_stats.get_slot_totals(wand_index)[slot])
            _accumulate_damage(statistics.card_damage[wand_index], slotted_card.card.id, damage)
    for index, passive in enumerate(battle.proc_sources):
        damage = float(state.damage_stats.totals[FIRST_PROC_SOURCE_ID + index])
        _accumulate_damage(statistics.proc_damage, passive.id, damage)
    if battle.outcome is BattleOutcome.DIED and player_unit.last_damage_source_id >= FIRST_UNIT_SOURCE_ID:
        killer_kind_index = player_unit.last_damage_source_id - FIRST_UNIT_SOURCE_ID
        statistics.killer = list(battle.model.kind_index_by_id)[killer_kind_index]


def grant_wave_rewards(shop: Shop, card_pickup_count: int) -> None:
    progress = shop.progress
    economy = get_economy()
    stream = shop.create_random_stream("drops")
    interest = min(
        int((progress.gold - progress.wave_result.gold) * shop.get_attribute("interest")), economy.interest_cap
    )
    base_payout = economy.wave_gold + economy.wave_gold_growth * (progress.wave - 1)
    payout = base_payout + int(shop.get_attribute("income")) + interest
    progress.gold += payout
    progress.wave_result.gold += payout
    progress.bombs = min(progress.bombs + shop.get_attribute("bomb_income"), float(MAX_BOMBS))
    income_card_count = int(shop.get_attribute("card_income") + stream.next_float())  # stochastic rounding
    for _ in range(min(card_pickup_count + income_card_count, _MAX_CARD_DROPS)):
        if card := shop.sample_card(stream):
            grant_card(shop, card)
    progress.gifts = shop.sample_gifts() if progress.wave_result.bosses else []


def grant_card(shop: Shop, card: OwnedCard) -> None:
    """Add `card` to the inventory at no cost or, if there is no room, pay its price in gold."""
    inventory, progress = shop.inventory, shop.progress
    wand_location = inventory.find_free_location(in_wand=True) if progress.auto_slot else None
    if location := wand_location or inventory.find_free_location():
        inventory.add_card(card, location)
        progress.wave_result.cards.append(card)
    else:
        progress.gold += shop.compute_price(card)
        progress.wave_result.sold.append(card)


def sample_upgrade_choices(shop: Shop) -> list[UpgradeChoice]:
    progress = shop.progress
    stream = shop.create_random_stream(f"level {progress.level}")
    candidates = dict(sorted(shop.inventory.catalogue.gains.items()))
    rarity_weights = get_economy().compute_rarity_weights(progress.wave, shop.get_attribute("luck") / 2)
    choices = []
    for _ in range(min(OFFER_COUNT, len(candidates))):
        weights = [candidate.weight for candidate in candidates.values()]
        upgrade = candidates.pop(stream.choose_item(list(candidates), weights))
        choices.append(UpgradeChoice(id=upgrade.id, rarity=stream.choose_item(list(Rarity), rarity_weights)))
    return choices


def _accumulate_damage(damage_by_id: dict[str, float], source_id: str, amount: float) -> None:
    if amount > 0:
        damage_by_id[source_id] = min(damage_by_id.get(source_id, 0.0) + amount, MAX_DAMAGE_TOTAL)
