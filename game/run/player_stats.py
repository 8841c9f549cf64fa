"""Derives the player's attributes and progress metrics from a run's character, relics and upgrades."""

from game.content.cards import CardType
from game.content.catalogue import Catalogue
from game.content.metrics import ProgressMetric
from game.content.passives import Passive
from game.content.stat_sets import ATTRIBUTE_COLUMNS, StatSet
from game.run.progress import RunProgress
from game.state.clock import LimitWarning


def get_passives(catalogue: Catalogue, progress: RunProgress) -> list[Passive]:
    return [
        catalogue.characters[progress.setup.character],
        *(catalogue.relics[relic_id] for relic_id in progress.relics),
    ]


def collect_upgrade_stat_sets(catalogue: Catalogue, progress: RunProgress) -> list[StatSet]:
    """Return the stat sets of level upgrades and of scaling passives, each repeated once per stack."""
    stat_sets = [
        catalogue.gains[upgrade_id].attributes
        for upgrade_id, stack_count in progress.upgrades.items()
        for _ in range(stack_count)
    ]
    metrics = compute_run_metrics(catalogue, progress)
    for passive in get_passives(catalogue, progress):
        if scaling := passive.scaling:
            stat_sets += [scaling.attributes] * min(metrics[scaling.per] // scaling.each, scaling.at_most)
    return stat_sets


def compute_player_attributes(catalogue: Catalogue, progress: RunProgress) -> dict[str, float]:
    """Return the attributes that the player would start the next wave with."""
    passive_stat_sets = [passive.attributes for passive in get_passives(catalogue, progress)]
    upgrade_stat_sets = collect_upgrade_stat_sets(catalogue, progress)
    return ATTRIBUTE_COLUMNS.compute_modified_defaults([*passive_stat_sets, *upgrade_stat_sets])


def compute_run_metrics(catalogue: Catalogue, progress: RunProgress) -> dict[ProgressMetric, int]:
    """Return every metric except the career metrics, which `Profile` computes."""
    slots = [slot for wand in progress.wands for slot in wand.slots]
    cards = [catalogue.cards[slot.spell_id] for slot in slots]
    card_types = [card.type for card in cards]
    statistics = progress.statistics
    wave_result = progress.wave_result
    return {
        ProgressMetric.GOLD: progress.gold,
        ProgressMetric.LEVEL: progress.level,
        ProgressMetric.BOMBS: int(progress.bombs),
        ProgressMetric.RELICS: len(progress.relics),
        ProgressMetric.WANDS: len(progress.wands),
        ProgressMetric.BAG_CARDS: sum(card is not None for card in progress.bag),
        ProgressMetric.EMPTY_SLOTS: sum(catalogue.cores[wand.core_id].slots for wand in progress.wands) - len(slots),
        ProgressMetric.ACTIONS: card_types.count(CardType.ACTION),
        ProgressMetric.MODIFIERS: card_types.count(CardType.MODIFIER),
        ProgressMetric.TRIGGERS: card_types.count(CardType.TRIGGER),
        ProgressMetric.LOGIC: card_types.count(CardType.LOGIC),
        ProgressMetric.ELEMENTS: len({card.action.get_stat("element") for card in cards if card.action}),
        ProgressMetric.TIER: max((slot.tier for slot in slots), default=0),
        ProgressMetric.MERGED_CARDS: sum(slot.tier > 1 for slot in slots),
        ProgressMetric.WAVES: progress.cleared,
        ProgressMetric.DANGER: progress.setup.danger,
        ProgressMetric.KILLS: statistics.kills,
        ProgressMetric.BOSSES: statistics.bosses,
        ProgressMetric.REROLLS: statistics.rerolls,
        ProgressMetric.PEAK_BULLETS: statistics.peak_bullets,
        ProgressMetric.BEST_DPS: int(statistics.best_dps),
        ProgressMetric.WON: int(progress.won),
        ProgressMetric.DAILY: int(bool(progress.setup.daily)),
        ProgressMetric.HITS_TAKEN: wave_result.hits_taken,
        ProgressMetric.HEALTH_LEFT: wave_result.health_left,
        ProgressMetric.BOSS_SLAIN: wave_result.bosses,
        ProgressMetric.PAYLOADS: wave_result.payloads,
        ProgressMetric.OVERFLOWS: wave_result.limit_warnings >> LimitWarning.OPS_EXCEEDED & 1,
    }
