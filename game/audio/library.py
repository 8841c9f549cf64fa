"""Loads a directory of sound and music definitions, and validates the references between them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from game.audio.music_schema import MusicMood, MusicPiece, NameRotation, Phrase, PhrasesByName
from game.audio.sound_schema import Patch, SoundCue, SoundDefinition
from game.content.json_reader import Schema, read_json_file
from game.core.errors import InputError, ValidationIssue, format_unknown_name

_NameReference = tuple[str, str, str, Collection[str]]
"""`(field, kind, name, known_names)`: a reference to validate."""


class SoundsFile(Schema):
    sounds: dict[str, SoundDefinition] = Field(min_length=1, max_length=1000)


class CuesFile(Schema):
    cues: tuple[SoundCue, ...]


class MusicFile(Schema):
    moods: dict[MusicMood, NameRotation]
    """The piece names for each mood. The next one plays every five waves."""
    instruments: dict[str, Patch]
    phrases: PhrasesByName
    """Phrases shared by all pieces."""


@dataclass(frozen=True)
class AudioLibrary:
    sounds: dict[str, SoundDefinition]
    cues: tuple[SoundCue, ...]
    music: MusicFile
    pieces: dict[str, MusicPiece]

    def get_phrases(self, piece: MusicPiece) -> dict[str, Phrase]:
        return self.music.phrases | piece.phrases


def load_audio_library(directory: Path) -> AudioLibrary:
    """Load the definitions in `directory`. Raises an `InputError` that names the invalid file and field."""
    piece_files = sorted((directory / "music").glob("*.json"))
    library = AudioLibrary(
        read_json_file(SoundsFile, directory / "sounds.json").sounds,
        read_json_file(CuesFile, directory / "cues.json").cues,
        read_json_file(MusicFile, directory / "music.json"),
        {path.stem: read_json_file(MusicPiece, path) for path in piece_files},
    )
    references = {
        directory / "cues.json": _iter_cue_references(library),
        directory / "music.json": _iter_mood_references(library),
    }
    references |= {path: _iter_piece_references(library, library.pieces[path.stem]) for path in piece_files}
    issues = [
        ValidationIssue(str(path), field, format_unknown_name(kind, name, known_names))
        for path, file_references in references.items()
        for field, kind, name, known_names in file_references
        if name not in known_names
    ]
    if issues:
        raise InputError(*issues)
    return library


def _iter_cue_references(library: AudioLibrary) -> Iterator[_NameReference]:
    for index, cue in enumerate(library.cues):
        yield f"cues.{index}.sound", "sound", cue.sound, library.sounds


def _iter_mood_references(library: AudioLibrary) -> Iterator[_NameReference]:
    for mood, names in library.music.moods.items():
        yield from ((f"moods.{mood.key}", "piece", name, library.pieces) for name in names)


def _iter_piece_references(library: AudioLibrary, piece: MusicPiece) -> Iterator[_NameReference]:
    phrases = library.get_phrases(piece)
    for key, track in piece.tracks.items():
        yield f"tracks.{key}.instrument", "instrument", track.instrument, library.music.instruments
        yield from ((f"tracks.{key}.plays", "phrase", name, phrases) for name in track.plays)
    for key, section in piece.sections.items():
        for track_name, names in section.parts.items():
            yield f"sections.{key}.parts", "track", track_name, piece.tracks
            yield from ((f"sections.{key}.parts.{track_name}", "phrase", name, phrases) for name in names)
    for field, names in (("opening", piece.opening), ("cycle", piece.cycle)):
        yield from ((field, "section", name, piece.sections) for name in names)
