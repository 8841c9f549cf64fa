"""Run and career metrics, used by relic scaling and achievement conditions."""

from game.content.enums import NamedEnum


class ProgressMetric(NamedEnum, label="measure"):
    # The player's current level and inventory.
    GOLD = 0, "gold"
    LEVEL = 1, "level"
    BOMBS = 2, "bombs"
    RELICS = 3, "relics"
    WANDS = 4, "wands"
    BAG_CARDS = 5, "bag_cards"
    # The contents of the equipped wands.
    EMPTY_SLOTS = 6, "empty_slots"
    ACTIONS = 7, "actions"
    MODIFIERS = 8, "modifiers"
    TRIGGERS = 9, "triggers"
    LOGIC = 10, "logic"
    ELEMENTS = 11, "elements"  # distinct elements among the actions
    TIER = 12, "tier"  # the highest card tier
    MERGED_CARDS = 13, "merged_cards"  # cards above tier 1
    # The current run.
    WAVES = 14, "waves"  # waves cleared
    DANGER = 15, "danger"
    KILLS = 16, "kills"
    BOSSES = 17, "bosses"
    REROLLS = 18, "rerolls"
    PEAK_BULLETS = 19, "peak_shots"  # the most bullets alive at once
    BEST_DPS = 20, "best_dps"
    WON = 21, "won"  # 1 or 0
    DAILY = 22, "daily"  # 1 or 0
    # The most recent wave.
    HITS_TAKEN = 23, "hits_taken"
    HEALTH_LEFT = 24, "health_left"  # in percent
    BOSS_SLAIN = 25, "boss_slain"
    PAYLOADS = 26, "payloads"
    OVERFLOWS = 27, "overflows"  # 1 if a cast exceeded its op limit
    # The career, which only achievements can use.
    RUNS = 28, "runs"
    CHARACTERS_WON = 29, "characters_won"
    CAREER_KILLS = 30, "career_kills"
    CARDS_SEEN = 31, "cards_seen"


FIRST_CAREER_METRIC = ProgressMetric.RUNS
