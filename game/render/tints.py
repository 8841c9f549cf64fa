"""The flashes and tints that effects apply to units."""

import numpy as np

from game.core.kernel_functions import kernel_function
from game.core.records import Record, f32, i32, i64
from game.jit.structs import KernelStruct

_MIN_FADE_SECONDS = 1e-6  # a mod's fade duration may round to 0 in single precision


class TintParameters(Record):
    """The flash and tint of one effect. Colors are packed, with the strength as alpha; 0 means none."""

    flash_color: i64
    flash_hold_seconds: f32
    flash_fade_seconds: f32
    flash_boost: f32
    tint_color: i64
    tint_seconds: f32


class TintState(TintParameters):
    """The flash and tint that are applied to one unit slot."""

    unit_handle: i32  # the state is stale if the slot's unit has another handle
    flash_start_time: f32  # seconds
    tint_end_time: f32


class StatusTints(KernelStruct):
    """Parallel arrays of statuses and their packed tint colors. Later entries take priority."""

    statuses: np.ndarray
    colors: np.ndarray


@kernel_function
def apply_tint(
    tint_state: TintState, unit_handle: int, parameters: TintParameters, now: float, source_color: int
) -> None:
    """Replace the flash and the tint where `parameters` has them. A color whose RGB is 0 takes `source_color`."""
    if tint_state.unit_handle != unit_handle:
        tint_state.unit_handle = unit_handle
        tint_state.flash_color = 0
        tint_state.tint_color = 0
    if parameters.flash_color:
        has_own_flash_color = parameters.flash_color & 0xFFFFFF != 0
        tint_state.flash_color = parameters.flash_color | (0 if has_own_flash_color else source_color)
        tint_state.flash_hold_seconds = parameters.flash_hold_seconds
        tint_state.flash_fade_seconds = parameters.flash_fade_seconds
        tint_state.flash_boost = parameters.flash_boost
        tint_state.flash_start_time = now
    if parameters.tint_color and parameters.tint_seconds:
        has_own_tint_color = parameters.tint_color & 0xFFFFFF != 0
        tint_state.tint_color = parameters.tint_color | (0 if has_own_tint_color else source_color)
        tint_state.tint_end_time = now + parameters.tint_seconds


@kernel_function
def compute_flash_strength(tint_state: TintState, now: float) -> float:
    """Return 1 during the flash's hold time, then fall linearly to 0 over its fade time."""
    end_time = tint_state.flash_start_time + tint_state.flash_hold_seconds + tint_state.flash_fade_seconds
    strength = (end_time - now) / max(tint_state.flash_fade_seconds, _MIN_FADE_SECONDS)
    return min(max(strength, 0.0), 1.0) if tint_state.flash_color else 0.0
