"""The data shown on the end-of-run screen."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

from game.content.cards import Card
from game.content.model import UnitVariant
from game.content.passives import Passive
from game.core.deterministic_math import TICKS_PER_SECOND
from game.run.progress import RunProgress
from game.run.replay import RunOutcome
from game.run.run import Run


@dataclass(frozen=True)
class RunSummary:
    progress: RunProgress
    """Provides the seed, the build and the remaining statistics."""
    outcome: RunOutcome
    duration_seconds: float
    card_damage: list[list[tuple[Card, float]]]
    """For each wand index, the damage of every card that dealt any from that wand, in descending order."""
    passive_damage: list[tuple[Passive, float]]
    killer: UnitVariant | None

    @property
    def total_damage(self) -> float:
        return sum(amount for _, amount in chain(*self.card_damage, self.passive_damage))


def summarize_run(run: Run) -> RunSummary:
    model = run.model
    statistics = run.progress.statistics
    passives: dict[str, Passive] = {**model.catalogue.characters, **model.catalogue.relics}
    killer_kind_index = model.kind_index_by_id.get(statistics.killer)
    return RunSummary(
        progress=run.progress,
        outcome=run.outcome,
        duration_seconds=statistics.ticks / TICKS_PER_SECOND,
        card_damage=[_rank_by_damage(wand_damage, model.catalogue.cards) for wand_damage in statistics.card_damage],
        passive_damage=_rank_by_damage(statistics.proc_damage, passives),
        killer=None if killer_kind_index is None else model.unit_variants[killer_kind_index],
    )


def _rank_by_damage[T](damage_by_id: dict[str, float], definitions: Mapping[str, T]) -> list[tuple[T, float]]:
    """Return (definition, damage) pairs by descending damage, skipping ids that are not in `definitions`."""
    sorted_items = sorted(damage_by_id.items(), key=lambda item: -item[1])
    return [(definitions[source_id], damage) for source_id, damage in sorted_items if source_id in definitions]
