"""The metrics panel: a wand's DPS, mana and limits, compared with those of the current edit candidate."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from game.content.localization import StringTable
from game.sim.wand_report import WandReport
from game.spells.formatting import format_number
from game.ui.editor.candidates import EditCandidate
from game.ui.editor.evaluator import DpsDelta, WandEvaluation, compute_dps_delta
from game.ui.editor.wand_editor import WandEditor
from game.ui.formatting import format_compact
from game.ui.widgets import theme
from game.ui.widgets.animation import clamp_value
from game.ui.widgets.core import Ui
from game.ui.widgets.geometry import Rect
from gpu.canvas import ALIGN_RIGHT
from gpu.color import Color, scale_alpha

_MIN_SIGNIFICANT_FRACTION = 0.005
"""A DPS change below this fraction of the baseline is shown as no change."""


class WandMetric(NamedTuple):
    value: float
    text: str
    is_lower_better: bool = True
    limit_fraction: float | None = None
    """`value` as a fraction of its limit, or None if it has no limit."""


def format_dps_delta(strings: StringTable, dps_delta: DpsDelta | None) -> tuple[str, Color]:
    if dps_delta is None:
        return strings("report.measuring") + "…", theme.FAINT
    if abs(dps_delta.amount) < max(dps_delta.baseline * _MIN_SIGNIFICANT_FRACTION, 0.5):
        return strings("editor.same_dps"), theme.MUTED
    amount_text = "+" * (dps_delta.amount > 0) + format_compact(dps_delta.amount)
    fraction = dps_delta.amount / dps_delta.baseline if dps_delta.baseline else math.inf
    text = strings("report.slot_dps", dps=amount_text) + (f"  {fraction:+.0%}" if fraction < 100 else "")
    color = theme.POSITIVE if dps_delta.amount > 0 else theme.NEGATIVE
    return text, scale_alpha(color, 1 if dps_delta.is_final else 0.8)


def draw_dps(ui: Ui, editor: WandEditor, area: Rect, show_warning: bool = False) -> None:
    """Draw the DPS header, cutting it from the top of `area`.

    The delta sums all changed wands, because an edit can move a card from one wand to another.
    """
    strings = editor.context.strings
    evaluation = editor.evaluations[editor.wand_index]
    header = area.cut_top(50, 8)
    value_rect = header.cut_left(header.w * 0.42, 8)
    title = strings("report.crowd_dps" if editor.evaluator.targets_crowd else "report.dps")
    ui.draw_label(value_rect.cut_top(15), title, theme.FONT_TINY, theme.MUTED)
    dps_text = format_compact(evaluation.dps_curve[-1]) if evaluation.dps_curve else "…"
    ui.draw_label(value_rect, dps_text, 32, theme.GOLD, bold=True)
    if not evaluation.is_done and evaluation.report:
        progress_width = value_rect.w * 0.6 * evaluation.report.progress
        ui.canvas.draw_rect(value_rect.x, value_rect.bottom + 2, progress_width, 2, scale_alpha(theme.GOLD, 0.4))
    if editor.candidate:
        caption = _describe_candidate(editor, editor.candidate)
        ui.draw_label(header.cut_top(15), caption, theme.FONT_TINY, theme.MUTED, align=ALIGN_RIGHT)
        pairs = zip(editor.evaluations, editor.candidate.evaluations)
        changed_pairs = [(before, after) for before, after in pairs if before is not after]
        dps_delta = compute_dps_delta([before for before, _ in changed_pairs], [after for _, after in changed_pairs])
        text, color = format_dps_delta(strings, dps_delta)
        ui.draw_label(header, text, theme.FONT_LARGE, color, align=ALIGN_RIGHT, bold=True)
    elif show_warning and (warning := next(_iter_warnings(strings, evaluation), None)):
        warning_rect = header.inset_by(0, -8).offset_by(0, 6)
        ui.draw_paragraph(warning_rect, warning, theme.FONT_TINY, theme.WARNING, align=ALIGN_RIGHT)


def _describe_candidate(editor: WandEditor, candidate: EditCandidate) -> str:
    strings = editor.context.strings
    wand_index = editor.wand_index
    if editor.held_item:
        return strings("editor.if_dropped")
    if candidate.location:
        name = strings.localize_text(candidate.evaluations[candidate.location.holder].layout.core.name)
        locale_key = "editor.if_with" if candidate.location.holder == wand_index else "editor.if_elsewhere"
        return strings(locale_key, wand=name)
    has_same_core = candidate.evaluations[wand_index].layout.core is editor.evaluations[wand_index].layout.core
    return strings("editor.if_without" if has_same_core else "editor.if_with_core")


def draw_metrics(ui: Ui, editor: WandEditor, area: Rect) -> None:
    """Fill `area` with one row per metric, followed by warnings and notes."""
    strings = editor.context.strings
    evaluation = editor.evaluations[editor.wand_index]
    candidate_evaluation = editor.candidate.evaluations[editor.wand_index] if editor.candidate else evaluation
    before, after = _get_metrics_by_label(strings, evaluation), _get_metrics_by_label(strings, candidate_evaluation)
    notes = [(text, theme.WARNING) for text in _iter_warnings(strings, candidate_evaluation)]
    if not notes and candidate_evaluation.report and candidate_evaluation.report.mana_balance:
        notes.append((strings("editor.sustained"), theme.POSITIVE))
    notes += [(strings("editor.conditions"), theme.FAINT)] * (len(notes) < 2)
    for (text, color), line in zip(notes, area.cut_bottom(36, 4).split_rows(max(len(notes), 2))):
        ui.draw_label(line, text, theme.FONT_SMALL if len(notes) < 3 else theme.FONT_TINY, color)
    for (label_key, old_metric), row in zip(before.items(), area.split_rows(len(before))):
        new_metric = after[label_key] or old_metric
        if new_metric and new_metric.limit_fraction is not None:
            color = theme.WARNING if new_metric.limit_fraction >= 1 else theme.FOCUS
            fill_width = row.w * clamp_value(ui.animate_spring(("limit", label_key), min(new_metric.limit_fraction, 1)))
            ui.canvas.draw_rect(*row.inset_by(-5, 1).xywh, theme.RECESS, radius=4)
            ui.canvas.draw_rect(row.x - 5, row.y + 1, fill_width + 10, row.h - 2, scale_alpha(color, 0.2), radius=4)
        row = row.inset_by(0, 2)
        label_rect = row.cut_left(row.w * 0.42)
        ui.draw_label(label_rect, strings(label_key), theme.FONT_SMALL, theme.MUTED)
        if old_metric and new_metric and new_metric.text != old_metric.text:
            is_improvement = (new_metric.value < old_metric.value) == new_metric.is_lower_better
            color = theme.POSITIVE if is_improvement else theme.NEGATIVE
            value_rect = row.align_child(row.w * 0.6, row.h, 1)
            width = ui.draw_label(value_rect, new_metric.text, theme.FONT_SMALL, color, align=ALIGN_RIGHT, bold=True)
            row.cut_right(width, 6)
            old_text = old_metric.text.partition(" ")[0] + " →"
            ui.draw_label(row, old_text, theme.FONT_SMALL, theme.FAINT, align=ALIGN_RIGHT)
        else:
            ui.draw_label(row, new_metric.text if new_metric else "…", theme.FONT_SMALL, align=ALIGN_RIGHT, bold=True)


def _get_metrics_by_label(strings: StringTable, evaluation: WandEvaluation) -> dict[str, WandMetric | None]:
    label_keys = (
        "report.ops",
        "report.balance",
        "report.mana",
        "report.delay",
        "report.worst_shots",
        "report.peak_shots",
    )
    report = evaluation.report
    return dict(zip(label_keys, _compute_metrics(strings, report) if report else [None] * len(label_keys)))


def _compute_metrics(strings: StringTable, report: WandReport) -> list[WandMetric | None]:
    """Return the metrics in the order of their labels, with None for those that are not measured yet."""
    casts = report.cast_averages
    balance = report.mana_balance
    worst_case = report.worst_case
    op_limit = report.op_limit
    op_count = max(casts.op_count if casts else 0, worst_case.op_count)
    balance_metric = mana_metric = delay_metric = peak_metric = None
    if balance:
        spent, regained = balance.spent_per_second, balance.regained_per_second
        text = strings("editor.balance", spent=format_number(round(spent)), regained=format_number(round(regained)))
        balance_metric = WandMetric(spent, text, limit_fraction=spent / max(regained, 1e-9))
    if casts:
        mana_metric = WandMetric(casts.mana, f"{format_number(casts.mana)} / {format_number(report.mana_capacity)}")
        delay_metric = WandMetric(casts.delay, strings("unit.s", value=f"{casts.delay:.2f}"))
    if report.progress:
        peak_count = report.peak_bullet_count
        peak_metric = WandMetric(peak_count, format_compact(peak_count), is_lower_better=False)
    return [
        WandMetric(op_count, f"{format_number(op_count)} / {op_limit}", limit_fraction=op_count / op_limit),
        balance_metric,
        mana_metric,
        delay_metric,
        WandMetric(worst_case.bullet_count, format_compact(worst_case.bullet_count), is_lower_better=False),
        peak_metric,
    ]


def _iter_warnings(strings: StringTable, evaluation: WandEvaluation) -> Iterator[str]:
    report = evaluation.report
    if report and report.mana_balance and math.isfinite(report.mana_balance.seconds_to_empty):
        yield strings("editor.drained", seconds=format_number(round(report.mana_balance.seconds_to_empty, 1)))
    for limit_warning in report.limit_warnings[:2] if report else ():
        yield strings(f"notice.{limit_warning.key}")
