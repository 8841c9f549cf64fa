"""The schema of achievements."""

from collections.abc import Mapping

from pydantic import Field

from game.content.common import Definition
from game.content.metrics import ProgressMetric


class Achievement(Definition):
    """Granted at the end of a wave if every metric in `at_least` and `at_most` is within its bound."""

    at_least: dict[ProgressMetric, int] = Field(min_length=1)
    at_most: dict[ProgressMetric, int] = Field(default_factory=dict)
    embers: int = Field(default=10, ge=0, le=10_000)
    """The reward in Embers, the currency that buys unlocks."""

    def is_met(self, metric_values: Mapping[ProgressMetric, int]) -> bool:
        meets_minimums = all(metric_values[metric] >= minimum for metric, minimum in self.at_least.items())
        return meets_minimums and all(metric_values[metric] <= maximum for metric, maximum in self.at_most.items())
