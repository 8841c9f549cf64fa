"""Schemas of synthesizer patches, sound effects and the cues that map events to sounds."""

import re
from typing import Annotated

from pydantic import BeforeValidator, Field

from game.content.common import Fraction
from game.content.enums import Element, NamedEnum, Status
from game.content.json_reader import Schema
from game.state.events import EventKind

THROTTLE_SECONDS = 0.1
MAX_PRIORITY = 3
"""Sounds of this priority have a reserved voice."""
DETAIL_COUNT = 32
"""The number of distinct values of an event's `detail` that cues can match."""

_NOTE_PATTERN = re.compile(r"([A-G][#B]?)([0-8])")


def parse_pitch_class(name: str) -> int:
    """Return the semitones above C of a pitch class such as `F#` or `Bb`."""
    return "C D EF G A B".index(name[0].upper()) + {"": 0, "#": 1, "b": -1}[name[1:].lower()]


def parse_note(name: object) -> int:
    """Return the MIDI number of a note name such as `F#4`."""
    match = _NOTE_PATTERN.fullmatch(str(name).strip().upper())
    if not match:
        raise ValueError(f"{str(name)[:20]!r} is not a note such as 'A4', 'F#2' or 'Bb5'")
    return parse_pitch_class(match[1]) + 12 * (int(match[2]) + 1)


Note = Annotated[int, BeforeValidator(parse_note)]
Seconds = Annotated[float, Field(ge=0.001, le=5)]
Semitones = Annotated[float, Field(ge=-72, le=72)]
Pan = Annotated[float, Field(ge=-1, le=1)]
Loudness = Annotated[float, Field(ge=-60, le=-6)]
Cutoff = Annotated[tuple[Annotated[float, Field(ge=20, le=16000)], ...], Field(max_length=2)]
ModulationValue = Annotated[float, Field(ge=0, le=100)]


class Waveform(NamedEnum, label="wave"):
    SINE = 0, "sine"
    TRIANGLE = 1, "triangle"
    SAW = 2, "saw"
    SQUARE = 3, "square"
    NOISE = 4, "noise"
    CRACKLE = 5, "crackle"


class PatchLayer(Schema):
    wave: Waveform = Waveform.SINE
    gain: float = Field(1, gt=0, le=10)
    notes: tuple[Semitones, ...] = Field((0,), min_length=1, max_length=16)
    """Semitones above the patch's `note`. Successive entries start `step` seconds apart."""
    step: float = Field(0, ge=0, le=0.5)
    start: float = Field(0, ge=0, le=3)
    attack: Seconds = 0.002
    decay: Seconds = 0.2
    sustain: Fraction = 0
    """The sustain level. If it is 0, the layer lasts `attack` + `decay`, however long the note is held."""
    release: Seconds = 0.08
    sweep: Seconds = 0.1
    """The seconds in which `bend` and the filter sweeps cover 95% of their range."""
    bend: Semitones = 0
    """The initial pitch, in semitones relative to the final pitch."""
    fm: tuple[ModulationValue, ModulationValue] = (0, 0)
    """The modulator's frequency ratio and depth. The depth follows the envelope."""
    vibrato: tuple[ModulationValue, Fraction] = (0, 0)
    """The rate in hertz and the depth in semitones."""
    tremolo: tuple[ModulationValue, Fraction] = (0, 0)
    """The rate in hertz and the depth from 0 to 1."""
    detune: Fraction = 0
    """Adds a copy this many semitones lower on the left, and one this many higher on the right."""
    lowpass: Cutoff = ()
    """A cutoff in hertz, or the start and end of a sweep. `bandpass` and `highpass` have the same format."""
    bandpass: Cutoff = ()
    highpass: Cutoff = ()
    resonance: float = Field(0.7, ge=0.5, le=20)
    drive: float = Field(0, ge=0, le=20)


class Patch(Schema):
    """A synthesizer instrument: the sum of its layers."""

    note: Note = 69
    layers: tuple[PatchLayer, ...] = Field(min_length=1, max_length=12)


class SoundDefinition(Patch):
    """A patch that is played as a sound effect."""

    loudness: Loudness = -24
    """The RMS level of the loudest 0.1 s, in decibels relative to full scale."""
    hold: Seconds = 0.2
    reverb: Fraction = 0
    echo: Fraction = 0
    pitches: tuple[Semitones, ...] = Field((0, -0.6, 0.3, 0.7), min_length=1, max_length=8)
    """Pitch offsets in semitones. One variant is rendered for each, and each play picks one at random."""
    priority: int = Field(0, ge=0, le=MAX_PRIORITY)
    throttle: float = Field(THROTTLE_SECONDS, ge=THROTTLE_SECONDS, le=10)


class SoundCue(Schema):
    """Plays `sound` for the events that match all of its conditions. If several cues match, the last one applies."""

    event: EventKind
    sound: str
    element: Element | None = None
    critical: bool | None = None
    status: Status | None = None
    detail: int | None = Field(None, ge=0, lt=DETAIL_COUNT)
    placed: bool = True
    """Whether the event's position sets the sound's pan and attenuation."""
