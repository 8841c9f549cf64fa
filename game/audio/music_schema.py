"""The schema of a music file, and the parsers of its chord and phrase notation."""

import re
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pydantic import Field, PlainValidator

from game.audio.sound_schema import Loudness, Note, Pan, parse_note, parse_pitch_class
from game.content.common import Fraction
from game.content.enums import NamedEnum
from game.content.json_reader import Schema
from game.core.errors import format_unknown_name

SIXTEENTHS_PER_BAR = 16
"""Offsets and lengths in phrases are in sixteenth notes."""
_MAX_BARS = 32
_SOFT_VELOCITY = 0.5
_CHORD_DEGREES = "13579"
_CHORD_INTERVALS = {
    "": (0, 4, 7, 12, 14),
    "m": (0, 3, 7, 12, 14),
    "7": (0, 4, 7, 10, 12),
    "m7": (0, 3, 7, 10, 14),
    "maj7": (0, 4, 7, 11, 14),
    "sus2": (0, 2, 7, 12, 14),
    "sus4": (0, 5, 7, 12, 14),
    "dim": (0, 3, 6, 12, 15),
}
"""Semitones above the root of degrees 1, 3, 5, 7 and 9, by chord quality. A triad's degree 7 is the octave."""
_CHORD_PATTERN = re.compile(r"([A-Ga-g][#b]?)(\w*)")
_STEP_PATTERN = re.compile(r"([.x*13579]|[a-g][#b]?[0-8])('{0,3})(\??)(?::([1-9]\d?))?")


class MusicMood(NamedEnum, label="mood"):
    TITLE = 0, "title"
    SHOP = 1, "shop"
    BATTLE = 2, "battle"
    BOSS = 3, "boss"
    VICTORY = 4, "victory"
    DEFEAT = 5, "defeat"


class Chord(NamedTuple):
    root: int
    intervals: tuple[int, ...]


class PhraseStep(NamedTuple):
    offset: int
    length: int
    symbol: str
    octave_shift: int
    velocity: float

    def resolve_notes(self, chord: Chord, lowest_note: int) -> list[int]:
        """Return MIDI notes. Roots and whole chords fold into the octave above `lowest_note`, for close voicing."""
        if self.symbol == "x":
            notes = [lowest_note]
        elif self.symbol == "*":
            offsets = {(chord.root + interval - lowest_note) % 12 for interval in chord.intervals[:4]}
            notes = [lowest_note + offset for offset in sorted(offsets)]
        elif self.symbol in _CHORD_DEGREES:
            notes = [lowest_note + (chord.root - lowest_note) % 12 + chord.intervals[_CHORD_DEGREES.index(self.symbol)]]
        else:
            notes = [parse_note(self.symbol)]
        return [note + 12 * self.octave_shift for note in notes]


@dataclass(frozen=True)
class Phrase:
    steps: tuple[PhraseStep, ...]
    length: int


def parse_phrase(text: object) -> Phrase:
    steps = []
    offset = 0
    length = 1
    for bar_number, bar_text in enumerate(str(text).lower().split("|"), 1):
        for token in bar_text.split():
            match = _STEP_PATTERN.fullmatch(token)
            if not match:
                raise ValueError(
                    f"bar {bar_number}: {token[:20]!r} is not a step such as 'E5:4', '3', '*', 'x?' or '.'"
                )
            length = int(match[4] or length)
            if match[1] != ".":
                steps.append(PhraseStep(offset, length, match[1], len(match[2]), _SOFT_VELOCITY if match[3] else 1))
            offset += length
            if offset > _MAX_BARS * SIXTEENTHS_PER_BAR:
                raise ValueError(f"a phrase has at most {_MAX_BARS} bars")
        if offset == 0 or ("|" in str(text) and offset % SIXTEENTHS_PER_BAR):
            raise ValueError(
                f"bar {bar_number} has {offset % SIXTEENTHS_PER_BAR} sixteenths where it needs {SIXTEENTHS_PER_BAR}"
            )
    return Phrase(tuple(steps), offset)


def parse_chords(text: object) -> tuple[Chord, ...]:
    tokens = str(text).split()
    if not 0 < len(tokens) <= _MAX_BARS:
        raise ValueError(f"needs 1 to {_MAX_BARS} chords, one for each bar")
    chords = []
    for token in tokens:
        match = _CHORD_PATTERN.fullmatch(token)
        if not match or match[2].lower() not in _CHORD_INTERVALS:
            raise ValueError(format_unknown_name("chord", token, (token[0] + quality for quality in _CHORD_INTERVALS)))
        chords.append(Chord(parse_pitch_class(match[1]), _CHORD_INTERVALS[match[2].lower()]))
    return tuple(chords)


PhrasesByName = dict[str, Annotated[Phrase, PlainValidator(parse_phrase)]]
NameRotation = Annotated[tuple[str, ...], Field(min_length=1, max_length=8)]
"""Names used in rotation. A section advances to the next phrase each time it repeats."""


class MusicTrack(Schema):
    """One stem of a piece."""

    instrument: str
    plays: NameRotation = ("rest",)
    """The phrases for the sections whose `parts` do not list this track."""
    lowest: Note | None = None
    """The lowest note for chord tones. The default is the instrument's `note`."""
    loudness: Loudness = -30
    enters: Fraction = 0
    """The minimum intensity at which the track is audible."""
    pan: Pan = 0
    reverb: Fraction = 0
    echo: Fraction = 0
    pump: Fraction = 0
    """The depth of the ducking on each beat."""


class MusicSection(Schema):
    chords: Annotated[tuple[Chord, ...], PlainValidator(parse_chords)]
    parts: dict[str, NameRotation] = Field(default_factory=dict)


class MusicPiece(Schema):
    tempo: float = Field(ge=40, le=240)
    tracks: dict[str, MusicTrack] = Field(min_length=1, max_length=16)
    phrases: PhrasesByName = Field(default_factory=dict)
    sections: dict[str, MusicSection] = Field(max_length=32)
    opening: tuple[str, ...] = ()
    """Sections played once before `cycle`, each time the piece starts."""
    cycle: tuple[str, ...] = Field(min_length=1, max_length=64)
    """Sections played in a loop."""
