"""Language-independent formatting of numbers, durations and dates."""

from datetime import UTC, datetime

from game.core.deterministic_math import TICKS_PER_SECOND


def format_compact(value: float) -> str:
    """Format `value` in about six characters: 9,999, then 12.3K, 4.56M and so on."""
    if abs(value) < 9999.5:
        return f"{value:,.0f}"
    for suffix, unit in (("K", 1e3), ("M", 1e6), ("B", 1e9), ("T", 1e12)):
        if abs(value) < 999.5 * unit:
            return f"{value / unit:.3g}{suffix}"
    return f"{value:.1e}"


def format_duration(ticks: int) -> str:
    minutes, seconds = divmod(ticks // TICKS_PER_SECOND, 60)
    return f"{minutes}:{seconds:02}"


def format_run_date(run_id: str) -> str:
    """Format the UTC timestamp that starts `run_id` in local time. Return `run_id` itself if it has none."""
    try:
        return f"{datetime.strptime(run_id[:15], '%Y%m%d-%H%M%S').replace(tzinfo=UTC).astimezone():%Y-%m-%d %H:%M}"
    except ValueError, OverflowError, OSError:
        return run_id
