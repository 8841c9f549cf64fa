"""The replay format: a run's setup, then its commands and per-tick inputs, with one checksum per second."""

import base64
import hashlib
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, PlainSerializer, PlainValidator, TypeAdapter, field_validator

from game.bulletml.bytecode import BulletMLInstruction
from game.content.catalogue import DEFINITION_SCHEMAS
from game.content.json_reader import Schema
from game.content.model import ContentModel
from game.core.errors import format_unknown_name
from game.core.records import get_dtype
from game.run import commands
from game.run.commands import RunCommand
from game.run.economy import get_economy
from game.run.progress import RunSetup, SaturatingCount
from game.state.player import PlayerInput

RULES_VERSION = 3
"""Increment this when a code change makes existing replays play out differently."""
MAX_CHUNK_TICKS = 36_000
MAX_REPLAY_TICKS = 24 * 3600 * 60
MAX_ENTRIES = 200_000
CHECKSUM_LENGTH = 16

RunOutcome = Literal["won", "died", "stopped"]

_INPUT_STRUCT = struct.Struct("<bbhhB")
_COMMAND_TAGS: dict[type[RunCommand], str] = {
    commands.ChooseCommand: "Choose",
    commands.BuyCommand: "Buy",
    commands.LockCommand: "Lock",
    commands.RerollCommand: "Reroll",
    commands.SellCommand: "Sell",
    commands.SellCoreCommand: "SellCore",
    commands.MergeCommand: "Merge",
    commands.MoveCommand: "Move",
    commands.ArrangeCommand: "Arrange",
    commands.NextWaveCommand: "NextWave",
    commands.GoEndlessCommand: "GoEndless",
    commands.RetireCommand: "Retire",
    commands.AutoSlotCommand: "AutoSlot",
    commands.UseToolsCommand: "UseTools",
}
"""The value of an entry's `order` key. Parsing is case-insensitive."""
_COMMAND_TYPES = {tag.lower(): command_type for command_type, tag in _COMMAND_TAGS.items()}
_COSMETIC_FIELDS = {"name", "text", "figure", "colour", "effects"}


class InputChunk(Schema):
    """The player inputs of consecutive ticks."""

    ticks: int = Field(ge=1, le=MAX_CHUNK_TICKS)
    commands: str
    """The packed inputs, transposed (byte 0 of every tick, then byte 1, ...), zlib-compressed and base64-encoded."""
    checksums: str
    """The concatenated checksums of the ticks that end a second of the run."""

    @classmethod
    def from_bytes(cls, input_bytes: bytes, checksums: str) -> InputChunk:
        columns = np.frombuffer(input_bytes, np.uint8).reshape(-1, _INPUT_STRUCT.size).T
        encoded = base64.b64encode(zlib.compress(columns.tobytes())).decode()
        return cls(ticks=columns.shape[1], commands=encoded, checksums=checksums)

    def iter_inputs(self) -> Iterator[PlayerInput]:
        rows = np.frombuffer(self.decompress_inputs(), np.uint8).reshape(_INPUT_STRUCT.size, -1).T
        return (PlayerInput(*fields) for fields in _INPUT_STRUCT.iter_unpack(rows.tobytes()))

    def decompress_inputs(self) -> bytes:
        """Return the transposed input bytes. Raises `ValueError` if `commands` is corrupt or has the wrong length.

        Decompression stops one byte past the size that `ticks` implies, which bounds memory use.
        """
        expected_size = self.ticks * _INPUT_STRUCT.size
        decompressor = zlib.decompressobj()
        try:
            data = decompressor.decompress(base64.b64decode(self.commands), expected_size + 1)
        except zlib.error as error:
            raise ValueError("`commands` is damaged: it is not valid zlib data") from error
        if len(data) != expected_size or not decompressor.eof:
            raise ValueError(f"`commands` does not hold exactly {self.ticks} inputs, as `ticks` requires")
        return data


@cache
def _get_type_adapter(command_name: str) -> TypeAdapter[RunCommand]:
    return TypeAdapter(_COMMAND_TYPES[command_name])


def _parse_entry(data: Any) -> InputChunk | RunCommand:
    if isinstance(data, InputChunk | RunCommand):
        return data
    fields = {key.strip().lower(): value for key, value in data.items()} if isinstance(data, dict) else {}
    if "order" not in fields:
        return InputChunk.model_validate(data)
    name = str(fields.pop("order")).strip().lower()
    if name not in _COMMAND_TYPES:
        raise ValueError(format_unknown_name("order", name, _COMMAND_TYPES))
    return _get_type_adapter(name).validate_python(fields)


def _serialize_entry(entry: InputChunk | RunCommand) -> dict[str, Any]:
    if isinstance(entry, InputChunk):
        return entry.model_dump()
    name = _COMMAND_TAGS[type(entry)]
    return {"order": name} | _get_type_adapter(name.lower()).dump_python(entry, mode="json")


ReplayEntry = Annotated[InputChunk | RunCommand, PlainValidator(_parse_entry), PlainSerializer(_serialize_entry)]


class Replay(Schema):
    rules: SaturatingCount
    content: str = Field(max_length=64)
    """The fingerprint of the content used for recording, or empty if the content changed during the run."""
    setup: RunSetup
    outcome: RunOutcome
    wave: SaturatingCount
    ticks: SaturatingCount
    checksum: str = Field(max_length=CHECKSUM_LENGTH)
    entries: tuple[ReplayEntry, ...] = Field(max_length=MAX_ENTRIES, fail_fast=True)

    @field_validator("entries")
    @classmethod
    def _validate_chunks(cls, entries: tuple[InputChunk | RunCommand, ...]) -> tuple[InputChunk | RunCommand, ...]:
        chunks = [entry for entry in entries if isinstance(entry, InputChunk)]
        if sum(chunk.ticks for chunk in chunks) > MAX_REPLAY_TICKS:
            raise ValueError(f"longer than the limit of {MAX_REPLAY_TICKS:,} ticks")
        for chunk in chunks:
            chunk.decompress_inputs()
        return entries


@dataclass
class ReplayRecorder:
    content_fingerprint: str
    _entries: list[InputChunk | RunCommand] = field(default_factory=list)
    _input_bytes: bytearray = field(default_factory=bytearray)
    _checksums: str = ""

    def record_input(self, player_input: PlayerInput) -> None:
        if len(self._input_bytes) == MAX_CHUNK_TICKS * _INPUT_STRUCT.size:
            self._flush_chunk()
        self._input_bytes += _INPUT_STRUCT.pack(
            player_input.move_x, player_input.move_y, player_input.aim_x, player_input.aim_y, player_input.buttons
        )

    def record_checksum(self, checksum: str) -> None:
        self._checksums += checksum

    def record_command(self, command: RunCommand) -> None:
        self._flush_chunk()
        self._entries.append(command)

    def get_entries(self) -> list[InputChunk | RunCommand]:
        """Return a new list of all entries, including the chunk that is still being recorded."""
        if not self._input_bytes:
            return list(self._entries)
        return [*self._entries, InputChunk.from_bytes(bytes(self._input_bytes), self._checksums)]

    def _flush_chunk(self) -> None:
        self._entries = self.get_entries()
        self._input_bytes = bytearray()
        self._checksums = ""


@lru_cache(maxsize=2)
def compute_content_fingerprint(model: ContentModel) -> str:
    """Return a hash of all content that can affect the simulation."""
    digest = hashlib.blake2b(get_economy().model_dump_json().encode(), digest_size=8)
    for directory in sorted(DEFINITION_SCHEMAS.keys() - {"achievements"}):
        for definition in model.catalogue.get_definitions(directory).values():
            digest.update(definition.model_dump_json(exclude=_COSMETIC_FIELDS, exclude_defaults=True).encode())
    code = model.catalogue.patterns.code
    for column in get_dtype(BulletMLInstruction).names or ():  # hash by column to skip the records' padding
        digest.update(code[column].tobytes())
    return digest.hexdigest()
