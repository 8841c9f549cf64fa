"""Tuning values for levels, prices, rarity and embers, loaded from `assets/economy.json`."""

import math
from functools import cache

from game.content.json_reader import Schema, read_json_file
from game.content.waves import LAST_WAVE
from game.core.directories import get_assets_directory


class Economy(Schema):
    """Except for `level_growth`, a `*_growth` field is the increase of its base value per wave."""

    first_level: int
    """The experience required for level 2."""
    level_growth: int
    """The additional experience that each level requires over the previous one."""
    wave_gold: int
    wave_gold_growth: int
    reroll_price: float
    reroll_price_growth: float
    reroll_step: float
    """The price increase per paid reroll within one shop."""
    reroll_step_growth: float
    tier_prices: tuple[float, float, float]
    """Price multipliers for tiers 1 to 3."""
    shelf_weights: tuple[float, float, float]
    """The relative frequencies of card, core and relic offers."""
    rarity_weights: tuple[float, float, float, float]
    rarity_growth: tuple[float, float, float, float]
    second_tier_from: int
    second_tier_growth: float
    """The increase per wave after `second_tier_from` in the probability that a card is offered at tier 2."""
    expected_shots: tuple[int, ...]
    """The expected peak count of friendly bullets for each wave from wave 1. Later waves have no expectation."""
    volley_wares: tuple[str, ...]
    """The cards and relics that the shop offers to a player whose peak was below `expected_shots`."""
    interest_cap: int
    embers_a_wave: int
    embers_a_boss: int
    embers_a_win: int
    embers_by_danger: float

    def compute_required_experience(self, level: int) -> int:
        """Return the cumulative experience required to reach `level`."""
        return (level - 1) * self.first_level + (level - 1) * (level - 2) // 2 * self.level_growth

    def compute_level(self, experience: float) -> int:
        """Return the level reached with `experience`: the inverse of `compute_required_experience`."""
        linear_term = self.first_level / self.level_growth - 0.5
        root = math.sqrt(linear_term * linear_term + 2 * experience / self.level_growth)
        nearest_level = round(root - linear_term) + 1
        return nearest_level - (experience < self.compute_required_experience(nearest_level))

    def compute_rarity_weights(self, wave: int, luck: float) -> list[float]:
        wave_index = min(wave, LAST_WAVE) - 1
        return [weight + growth * wave_index * luck for weight, growth in zip(self.rarity_weights, self.rarity_growth)]

    def has_too_few_bullets(self, wave: int, peak_bullets: int) -> bool:
        return wave <= len(self.expected_shots) and peak_bullets < self.expected_shots[wave - 1]

    def compute_reroll_price(self, wave: int, paid_reroll_count: int) -> float:
        price_step = self.reroll_step + self.reroll_step_growth * wave
        return self.reroll_price + self.reroll_price_growth * wave + price_step * paid_reroll_count


@cache
def get_economy() -> Economy:
    return read_json_file(Economy, get_assets_directory() / "economy.json")
