"""Measures the DPS of displayed and candidate wands incrementally, within a time budget per frame."""

from collections.abc import Hashable, Iterable, Sequence
from enum import IntEnum
from functools import cached_property
from time import perf_counter
from typing import NamedTuple

from game.content.model import ContentModel
from game.content.passives import Passive
from game.content.stat_sets import StatSet
from game.content.wands import Wand
from game.sim.wand_report import CROWD_POSITIONS, MEASUREMENT_SECONDS, SINGLE_DUMMY_POSITIONS, Positions, WandReport
from game.spells.layout import WandLayout, resolve_layout
from game.spells.parser import Diagnostic, parse_layout
from game.ui.editor.brackets import Bracket, find_brackets
from game.ui.editor.draft import WandDraft

_MAX_CACHED_EVALUATIONS = 256
_MAX_IDLE_REPORTS = 4
"""Limit on unfinished reports that are no longer requested. Each holds large battles until it completes."""
_ESTIMATE_SECONDS = 3
"""Simulated seconds after which the DPS is a usable estimate."""
_URGENT_FRAME_FRACTION = 0.4
"""Fraction of the frame time spent evaluating while any requested wand lacks an estimate."""
_NORMAL_FRAME_FRACTION = 0.2
"""Fraction of the frame time spent evaluating once every requested wand has an estimate."""
_MAX_FRAME_BUDGET_SECONDS = 0.04


class PlayerBonuses(NamedTuple):
    """The player's passives and level upgrades, which apply to every wand."""

    passives: tuple[Passive, ...] = ()
    upgrades: tuple[StatSet, ...] = ()


class EvaluationPriority(IntEnum):
    FOCUSED = 0
    VISIBLE = 1
    CANDIDATE = 2  # measured only for `_ESTIMATE_SECONDS`


class WandEvaluation:
    """The measurement of one wand. `layout` and `tree` are available at once, and `report` after the first `step`."""

    def __init__(
        self, model: ContentModel, wand: Wand, layout: WandLayout, bonuses: PlayerBonuses, dummy_positions: Positions
    ) -> None:
        self.model = model
        self.wand = wand
        self.layout = layout
        self.bonuses = bonuses
        self.dummy_positions = dummy_positions
        self.tree = parse_layout(layout)
        self.report: WandReport | None = None
        self.dps_curve: list[float] = []
        """The mean DPS at the end of each simulated second so far."""

    @cached_property
    def brackets(self) -> list[Bracket]:
        return find_brackets(self.tree.root, WandDraft(self.model.catalogue, self.wand))

    @property
    def diagnostics(self) -> dict[int, Diagnostic]:
        return self.report.diagnostics if self.report else self.tree.diagnostics

    @property
    def is_done(self) -> bool:
        return len(self.dps_curve) == MEASUREMENT_SECONDS

    def step(self) -> None:
        """Do the smallest unit of work: create the report, or advance it by one step."""
        if self.report is None:
            self.report = WandReport(self.model, self.wand, *self.bonuses, dummy_positions=self.dummy_positions)
            return
        self.report.run_for(0)
        if round(self.report.progress * MEASUREMENT_SECONDS) > len(self.dps_curve):
            self.dps_curve.append(self.report.dps)


class DpsDelta(NamedTuple):
    """The change in DPS caused by an edit. `is_final` is false while it is still an estimate."""

    amount: float
    baseline: float
    is_final: bool


def compute_dps_delta(before: Sequence[WandEvaluation], after: Sequence[WandEvaluation]) -> DpsDelta | None:
    """Return the DPS change from `before` to `after`, or None if a changed wand has no sample yet.

    Both sides are sampled at the same simulated time, because mean DPS falls as mana drains.
    """
    differing = [evaluation for evaluation in (*before, *after) if before.count(evaluation) != after.count(evaluation)]
    seconds = min((len(evaluation.dps_curve) for evaluation in differing), default=MEASUREMENT_SECONDS)
    if not seconds:
        return None
    amount = sum(
        evaluation.dps_curve[seconds - 1] * (after.count(evaluation) - before.count(evaluation))
        for evaluation in set(differing)
    )
    baseline = sum(evaluation.dps_curve[:seconds][-1] for evaluation in before if evaluation.dps_curve)
    return DpsDelta(amount, baseline, seconds == MEASUREMENT_SECONDS)


class WandEvaluator:
    def __init__(self, model: ContentModel) -> None:
        self.model = model
        self.targets_crowd = True
        """Whether wands are measured against a crowd of dummies instead of a single one."""
        self.revision = 0
        """A counter that increases whenever a metric may have changed."""
        self._cache: dict[Hashable, WandEvaluation] = {}
        self._requests: dict[WandEvaluation, EvaluationPriority] = {}
        self._in_progress: dict[WandEvaluation, None] = {}

    def get_evaluations(self, wands: Iterable[Wand], bonuses: PlayerBonuses) -> list[WandEvaluation]:
        """Return an evaluation for each wand. Wands with the same layout and bonuses share one, from an LRU cache."""
        dummy_positions = CROWD_POSITIONS if self.targets_crowd else SINGLE_DUMMY_POSITIONS
        evaluations = []
        for wand in wands:
            layout = resolve_layout(self.model.catalogue, wand)
            key = layout, self.targets_crowd, tuple(map(id, bonuses.passives + bonuses.upgrades))
            cached = self._cache.pop(key, None)
            self._cache[key] = cached or WandEvaluation(self.model, wand, layout, bonuses, dummy_positions)
            evaluations.append(self._cache[key])
        while len(self._cache) > _MAX_CACHED_EVALUATIONS:
            del self._cache[next(iter(self._cache))]
        return evaluations

    def request_evaluations(self, evaluations: Iterable[WandEvaluation], priority: EvaluationPriority) -> None:
        """Schedule `evaluations` for the next `update`. A request lasts for one frame only."""
        for evaluation in evaluations:
            self._requests[evaluation] = min(priority, self._requests.get(evaluation, priority))

    def update(self, dt: float) -> None:
        """Advance the requested evaluations until the frame's time budget is spent. Call once per frame."""
        requests = self._requests
        self._requests = {}
        pending = [
            evaluation
            for evaluation, priority in requests.items()
            if len(evaluation.dps_curve)
            < (_ESTIMATE_SECONDS if priority is EvaluationPriority.CANDIDATE else MEASUREMENT_SECONDS)
        ]

        def get_sort_key(evaluation: WandEvaluation) -> tuple[bool, bool, int]:
            """Run wands with no sample first, then those with no estimate, then candidates, then the least measured."""
            seconds = len(evaluation.dps_curve)
            if seconds >= _ESTIMATE_SECONDS:
                return True, requests[evaluation] is not EvaluationPriority.FOCUSED, seconds
            if requests[evaluation] is EvaluationPriority.CANDIDATE:
                return False, True, -seconds
            return False, False, requests[evaluation] + len(EvaluationPriority) * bool(seconds)

        self.revision += bool(pending)
        self._evict_reports(pending, _MAX_IDLE_REPORTS)
        is_urgent = any(len(evaluation.dps_curve) < _ESTIMATE_SECONDS for evaluation in pending)
        frame_fraction = _URGENT_FRAME_FRACTION if is_urgent else _NORMAL_FRAME_FRACTION
        deadline = perf_counter() + min(dt * frame_fraction, _MAX_FRAME_BUDGET_SECONDS)
        for evaluation in sorted(pending, key=get_sort_key):
            is_candidate = requests[evaluation] is EvaluationPriority.CANDIDATE
            target_seconds = _ESTIMATE_SECONDS if is_candidate else len(evaluation.dps_curve) + 1
            self._in_progress[evaluation] = None
            while len(evaluation.dps_curve) < target_seconds:
                evaluation.step()
                if perf_counter() >= deadline:
                    return

    def close(self) -> None:
        self._evict_reports([], 0)

    def _evict_reports(self, pending: list[WandEvaluation], keep_count: int) -> None:
        """Free all but the newest `keep_count` unfinished reports that are not in `pending`.

        Their `dps_curve` stays valid, because a restarted measurement is deterministic.
        """
        self._in_progress = {evaluation: None for evaluation in self._in_progress if not evaluation.is_done}
        idle_evaluations = [evaluation for evaluation in reversed(self._in_progress) if evaluation not in pending]
        for evaluation in idle_evaluations[keep_count:]:
            if evaluation.report:
                evaluation.report.cancel_measurement()
            evaluation.report = None
            del self._in_progress[evaluation]
