"""Formats stat values and stat modifiers for display."""

import math

from game.content.localization import StringTable
from game.content.stats import CombineMode, StatSpec

_DISPLAY_SCALES = {"%": 100, "%/s": 100, "rad": 180 / math.pi, "rad/s": 180 / math.pi}


def format_number(value: float) -> str:
    """Format with three significant digits, in full from 100 upward, and in scientific notation from 1e9."""
    if abs(value) >= 1e9:
        return f"{value:.2e}"
    # Adding 0 turns -0.0 into 0.0.
    return f"{value + 0:,.0f}" if abs(value) >= 100 else f"{round(value, 3) + 0:.3g}"


def format_stat_value(strings: StringTable, stat: StatSpec, value: float) -> str:
    if stat.enum_type:
        return strings(f"{stat.enum_type.get_label()}.{stat.enum_type(int(value)).key}")
    if stat.unit == "stacks" and 0 < value < 1:
        return strings("unit.chance", value=format_number(100 * value))
    return format_quantity(strings, stat.unit, value)


def format_stat_modifier(strings: StringTable, stat: StatSpec, amount: float) -> str:
    """Format `amount` as an addend, a factor or a replacement value, according to `stat.combine_mode`."""
    if stat.combine_mode is CombineMode.REPLACE:
        return format_stat_value(strings, stat, amount)
    if stat.combine_mode is CombineMode.MULTIPLY:
        return format_quantity(strings, "x", amount)
    magnitude_text = (
        format_quantity(strings, "%", abs(amount))
        if stat.unit == "x"
        else format_stat_value(strings, stat, abs(amount))
    )
    return ("-" if amount < 0 else "+") + magnitude_text


def format_quantity(strings: StringTable, unit: str, value: float) -> str:
    number_text = format_number(value * _DISPLAY_SCALES.get(unit, 1))
    return strings(f"unit.{unit}", value=number_text) if unit else number_text
