"""Reduces a tick's events to at most one sound request per cue."""

import math
from collections.abc import Sequence

import numpy as np

from game.audio.sound_schema import DETAIL_COUNT, SoundCue
from game.core.records import Ints, Record, Table, allocate_table, f32, flag, i32
from game.jit.decorators import kernel
from game.state.events import CRITICAL_FLAG, ELEMENT_MASK, BattleEvent, EventKind

MAX_AUDIBLE_DISTANCE = 1600.0
"""Positional cues are dropped beyond this distance from the listener."""
_HALF_GAIN_DISTANCE = 650.0
_FULL_PAN_DISTANCE = 600.0


class CueState(Record):
    """A cue, and the position of its nearest event in this tick, relative to the listener."""

    sound_index: i32
    is_positional: flag
    distance_squared: f32
    dx: f32


class SoundRequest(Record):
    sound_index: i32
    gain: f32
    pan: f32


class CueMatcher:
    def __init__(self, cues: Sequence[SoundCue], sound_names: Sequence[str]) -> None:
        # Events without a cue map to a spare last `CueState`, which is cheaper than an unpredictable branch.
        self._cue_indices = np.full((max(EventKind) + 1, DETAIL_COUNT), len(cues), np.int32)
        self._cue_states = allocate_table(CueState, len(cues) + 1)
        self._requests = allocate_table(SoundRequest, len(cues))
        for index, cue in enumerate(cues):
            details = [detail for detail in range(DETAIL_COUNT) if _matches_detail(cue, detail)]
            self._cue_indices[cue.event, details] = index
            self._cue_states[index].sound_index = sound_names.index(cue.sound)
            self._cue_states[index].is_positional = cue.placed

    def collect_requests(
        self, events: Table[BattleEvent], listener_x: float, listener_y: float
    ) -> list[tuple[int, float, float]]:
        """Return `(sound_index, gain, pan)` for each cue that is audible at the listener's position."""
        request_count = _reduce_events(
            events, self._cue_indices, self._cue_states, self._requests, float(listener_x), float(listener_y)
        )
        return np.asarray(self._requests)[:request_count].tolist()


def _matches_detail(cue: SoundCue, detail: int) -> bool:
    return (
        cue.element in (None, detail & ELEMENT_MASK)
        and cue.critical in (None, bool(detail & CRITICAL_FLAG))
        and cue.status in (None, detail)
        and cue.detail in (None, detail)
    )


@kernel
def _reduce_events(
    events: Table[BattleEvent],
    cue_indices: Ints,
    cue_states: Table[CueState],
    requests: Table[SoundRequest],
    listener_x: float,
    listener_y: float,
) -> int:
    for index in range(len(cue_states)):
        cue_states[index].distance_squared = math.inf
    for index in range(len(events)):
        event = events[index]
        cue_state = cue_states[np.uint32(cue_indices[np.uint8(event.kind), event.detail & (DETAIL_COUNT - 1)])]
        dx, dy = event.x - listener_x, event.y - listener_y
        if dx * dx + dy * dy < cue_state.distance_squared:
            cue_state.distance_squared = dx * dx + dy * dy
            cue_state.dx = dx
    request_count = 0
    for index in range(len(requests)):
        cue_state = cue_states[index]
        request = requests[request_count]
        if cue_state.distance_squared < (MAX_AUDIBLE_DISTANCE**2 if cue_state.is_positional else math.inf):
            request.sound_index = cue_state.sound_index
            request.gain = 1
            request.pan = 0
            if cue_state.is_positional:
                request.gain = 1 / (1 + cue_state.distance_squared / _HALF_GAIN_DISTANCE**2)
                request.pan = min(max(cue_state.dx / _FULL_PAN_DISTANCE, -1.0), 1.0)
            request_count += 1
    return request_count
