"""Formats comparisons as Markdown or JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from peers.cases import PeerWorkload
from peers.comparison import HITS_TOLERANCE, CaseComparison, Measurement
from peers.environment import Environment

_WARNING_MARK = "(!)"
_METRIC_LABELS = {PeerWorkload.SWARM: "median tick", PeerWorkload.RELOCK: "worst tick", PeerWorkload.SPRITES: "submit"}
_BUILD_WARNINGS = {
    "debug": "this is a debug build, which is slower than the release template. Set GODOT (peers/README.md).",
    "scalar": "this is the scalar build, because the CPU lacks AVX2.",
}


def format_markdown(environment: Environment, comparisons: Sequence[CaseComparison], repeat_count: int) -> str:
    legend = f"Times in ms, median of --repeats {repeat_count}. In parentheses: the peer's time / Spellforge's."
    sections = [_format_environment(environment), legend, format_table(comparisons), format_notes(comparisons)]
    return "\n\n".join(section for section in sections if section)


def format_table(comparisons: Sequence[CaseComparison]) -> str:
    """Return a table with a row for each case and a column for each program."""
    labels = list(dict.fromkeys(cell.runner.label for comparison in comparisons for cell in comparison.measurements))
    rows = [["Workload", *labels]]
    for comparison in comparisons:
        cells = {cell.runner.label: _format_cell(comparison, cell) for cell in comparison.measurements}
        title = f"{comparison.case.title}, {_METRIC_LABELS[comparison.case.workload]}"
        rows.append([title, *(cells.get(label, "") for label in labels)])

    title_width, *widths = (max(map(len, column)) for column in zip(*rows))
    lines = []
    for title, *values in rows:
        padded = [title.ljust(title_width), *(value.rjust(width) for value, width in zip(values, widths))]
        lines.append(f"| {' | '.join(padded)} |")
    delimiters = ["-" * (title_width + 2), *(":".rjust(width + 2, "-") for width in widths)]
    lines.insert(1, f"|{'|'.join(delimiters)}|")
    return "\n".join(lines)


def format_notes(comparisons: Sequence[CaseComparison]) -> str:
    """Return a list that explains each error and warning mark, without duplicates."""
    notes = []
    for comparison in comparisons:
        for cell in comparison.measurements:
            if cell.error:
                notes.append(f"- {cell.runner.label}, {_format_status(cell)}: {cell.error}")
            notes += [f"- {_WARNING_MARK} {cell.runner.label}: {text}" for text in _iter_warnings(comparison, cell)]
    return "\n".join(dict.fromkeys(notes))


def format_json(environment: Environment, comparisons: Sequence[CaseComparison], repeat_count: int) -> str:
    cases = [
        {
            "workload": comparison.case.workload,
            "bullets": comparison.case.size.bullet_count,
            "enemies": comparison.case.size.enemy_count,
            "results": {cell.runner.name: _serialize_cell(comparison, cell) for cell in comparison.measurements},
        }
        for comparison in comparisons
    ]
    return json.dumps({"environment": asdict(environment), "repeats": repeat_count, "cases": cases})


def _serialize_cell(comparison: CaseComparison, cell: Measurement) -> dict[str, object]:
    return {
        "status": cell.status,
        "error": cell.error,
        "time_ms": cell.time_ms,
        "samples_ms": [sample.time_ms for sample in cell.samples],
        "ratio": comparison.compute_ratio(cell),
        "hits_per_tick": cell.hits_per_tick,
        "hits_mismatch": comparison.has_hits_mismatch(cell),
        "build": cell.build,
    }


def _format_environment(environment: Environment) -> str:
    lines = [
        f"- CPU: {environment.cpu}, {environment.core_count} logical cores",
        f"- Platform: {environment.platform}",
        f"- Python: {environment.python}",
        *(f"- {name}: {version or 'unavailable'}" for name, version in environment.versions.items()),
    ]
    return "\n".join(lines)


def _format_cell(comparison: CaseComparison, cell: Measurement) -> str:
    if cell.time_ms is None:
        return _format_status(cell)
    parts = [_format_number(cell.time_ms)]
    if cell is not comparison.reference and (ratio := comparison.compute_ratio(cell)) is not None:
        parts.append(f"({_format_number(ratio)}x)")
    if any(_iter_warnings(comparison, cell)):
        parts.append(_WARNING_MARK)
    return " ".join(parts)


def _format_status(cell: Measurement) -> str:
    return cell.status.replace("_", " ")


def _format_number(value: float) -> str:
    """Keep three significant digits, or all integer digits if there are more."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def _iter_warnings(comparison: CaseComparison, cell: Measurement) -> Iterator[str]:
    if comparison.has_hits_mismatch(cell):
        yield (
            f"on {comparison.case.title}, hits_per_tick is {cell.hits_per_tick:,.1f} against Spellforge's "
            f"{comparison.reference.hits_per_tick:,.1f}. They differ by more than {HITS_TOLERANCE:.0%}, "
            "so the times are not comparable."
        )
    if cell.build in _BUILD_WARNINGS:
        yield _BUILD_WARNINGS[cell.build]
