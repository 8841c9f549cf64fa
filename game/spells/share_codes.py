"""Share codes, which encode a wand as one line of text.

A code is a version prefix followed by Base32 of the core's entry, one entry per card, and a checksum. Ids are stored as
hashes, not indices, so a code does not depend on the rest of the catalogue.
"""

import base64
import binascii
import hashlib
import re
import zlib
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

from game.content.cards import MAX_SLOTS, CardSetting
from game.content.catalogue import Catalogue
from game.content.file_discovery import list_json_files
from game.content.json_reader import parse_json, read_text, validate_data
from game.content.localization import StringTable
from game.content.wands import Wand
from game.core.directories import get_assets_directory
from game.core.errors import InputError, ValidationIssue
from game.spells.layout import SlottedCard, resolve_layout, slot_to_position

CODE_VERSION = 1
MAX_CODE_LENGTH = 32_768
MAX_WAND_BYTES = 2**20

_SOURCE_NAME = "share code"
_PREFIX = re.compile(r"SF(\d{1,3})-")
_HASH_BYTES = _CHECKSUM_BYTES = 3
# Flags above the slot bits in an entry's first byte.
_LITERAL_ID_FLAG = MAX_SLOTS  # the id is stored as a string, because its hash collides
_OVERRIDES_FLAG = 2 * MAX_SLOTS  # a bit mask of `_OVERRIDE_FIELDS` and their values follow the id
_OVERRIDE_FIELDS = ("ends", "tier", *(setting.key for setting in CardSetting))


def encode_share_code(catalogue: Catalogue, wand: Wand) -> str:
    """Encode `wand`. The code does not depend on its name, its note or the order of `wand.slots`."""
    layout = resolve_layout(catalogue, wand)
    card_ids_by_hash = _index_by_hash(catalogue.cards)
    data = _encode_entry(0, wand.core_id, _index_by_hash(catalogue.cores), {})
    for slot, slotted_card in layout.cards.items():
        data += _encode_entry(slot, slotted_card.card.id, card_ids_by_hash, _get_overrides(slotted_card))
    return f"SF{CODE_VERSION}-" + base64.b32encode(data + _compute_checksum(data)).decode().rstrip("=")


def decode_share_code(catalogue: Catalogue, code: str) -> Wand:
    """Decode `code`, ignoring whitespace and letter case. Raises `InputError` if it is invalid."""
    stream = BytesIO(_decode_and_verify(code))
    card_ids_by_hash = _index_by_hash(catalogue.cards)
    _, core_id, _ = _read_entry(stream, _index_by_hash(catalogue.cores), "core")
    core = resolve_layout(catalogue, validate_data(Wand, {"core_id": core_id}, _SOURCE_NAME), _SOURCE_NAME).core
    slots = []
    while stream.tell() < len(stream.getbuffer()):
        slot, card_id, overrides = _read_entry(stream, card_ids_by_hash, "card")
        args = {setting.key: overrides.pop(setting.key) for setting in CardSetting if setting.key in overrides}
        slots.append({"spell_id": card_id, "position": slot_to_position(core, slot), "args": args, **overrides})
    wand = validate_data(Wand, {"core_id": core_id, "slots": slots}, _SOURCE_NAME)
    resolve_layout(catalogue, wand, _SOURCE_NAME)
    return wand


def read_wand(catalogue: Catalogue, source: str | Path) -> Wand:
    """Read `source`: a share code, or the path of a file with JSON or a code. Raises `InputError` with all issues."""
    if isinstance(source, str) and _is_share_code(source) and not set(source) & set("./\\"):
        return decode_share_code(catalogue, source)
    text = read_text(Path(source), MAX_WAND_BYTES)
    if _is_share_code(text):
        return decode_share_code(catalogue, text)
    wand = validate_data(Wand, parse_json(text, str(source)), str(source))
    resolve_layout(catalogue, wand, str(source))
    return wand


def list_example_wands(mods: Sequence[Path]) -> list[Path]:
    """List the files in the `wands` directory of the game and of each mod."""
    return [path for root in (get_assets_directory(), *mods) for path in list_json_files(root / "wands")]


def localize_wand(wand: Wand, file: Path, strings: StringTable, mods: Sequence[Path]) -> tuple[str, str]:
    """Return the wand's `(name, note)`. For an example wand, locale strings keyed by `file.stem` override them."""
    key = f"example.{file.stem}"
    matching_examples = (path for path in list_example_wands(mods) if path.name == file.name and file.exists())
    if not any(map(file.samefile, matching_examples)):
        return wand.name, wand.note
    name, note = (strings(locale_key) if locale_key in strings else "" for locale_key in (key, f"{key}.text"))
    return name or wand.name, note or wand.note


def _get_overrides(slotted_card: SlottedCard) -> dict[str, Any]:
    """Return the fields of `_OVERRIDE_FIELDS` that differ from the card's defaults."""
    defaults = {"ends": 0, "tier": 1} | slotted_card.card.settings.model_dump()
    actual = {"ends": slotted_card.closed_body_count, "tier": slotted_card.tier} | slotted_card.settings.model_dump()
    return {name: actual[name] for name in _OVERRIDE_FIELDS if actual[name] != defaults[name]}


def _encode_entry(slot: int, content_id: str, ids_by_hash: dict[bytes, str], overrides: dict[str, Any]) -> bytes:
    is_literal = ids_by_hash[_hash_id(content_id)] != content_id
    data = bytes([slot + _LITERAL_ID_FLAG * is_literal + _OVERRIDES_FLAG * bool(overrides)])
    data += _encode_string(content_id) if is_literal else _hash_id(content_id)
    if overrides:
        data += bytes([sum(1 << bit for bit, field_name in enumerate(_OVERRIDE_FIELDS) if field_name in overrides)])
        for value in overrides.values():
            data += _encode_string(str(value).removesuffix(".0") if isinstance(value, float) else str(value))
    return data


def _read_entry(stream: BytesIO, ids_by_hash: dict[bytes, str], noun: str) -> tuple[int, str, dict[str, Any]]:
    (header_byte,) = _read_exactly(stream, 1)
    slot = header_byte % MAX_SLOTS
    is_literal = header_byte & _LITERAL_ID_FLAG
    content_id = _read_string(stream) if is_literal else ids_by_hash.get(_read_exactly(stream, _HASH_BYTES))
    if content_id is None:
        location = f"slot {slot}" if noun == "card" else ""
        raise _create_error(f"its {noun} is from a mod or a release that is not installed", location)
    (override_mask,) = _read_exactly(stream, 1) if header_byte & _OVERRIDES_FLAG else (0,)
    overrides: dict[str, Any] = {
        key: _read_string(stream) for bit, key in enumerate(_OVERRIDE_FIELDS) if override_mask >> bit & 1
    }
    if re.fullmatch(r"[1-9][0-9]{0,5}|0", overrides.get("label", "")):
        overrides["label"] = int(overrides["label"])
    return slot, content_id, overrides


def _decode_and_verify(code: str) -> bytes:
    if len(code) > MAX_CODE_LENGTH:
        raise _create_error(f"longer than the limit of {MAX_CODE_LENGTH:,} characters")
    normalized = _normalize_code(code)
    prefix = _PREFIX.match(normalized)
    if prefix is None:
        raise _create_error(f"damaged, or not a code: it must start with SF{CODE_VERSION}-")
    if int(prefix[1]) != CODE_VERSION:
        raise _create_error(f"damaged, or from a newer release: this one reads SF{CODE_VERSION}- codes")
    body = normalized[prefix.end() :].encode("ascii", "replace")
    try:
        data = base64.b32decode(body + b"=" * (-len(body) % 8))
    except binascii.Error as error:
        raise _create_corruption_error() from error
    content = data[:-_CHECKSUM_BYTES]
    # Compare the re-encoded text, because the last character has padding bits that decoding ignores.
    if base64.b32encode(content + _compute_checksum(content)).rstrip(b"=") != body:
        raise _create_corruption_error()
    return content


def _is_share_code(text: str) -> bool:
    return _PREFIX.match(_normalize_code(text[:MAX_CODE_LENGTH])) is not None


def _normalize_code(code: str) -> str:
    """Upper-case `code`, and remove the whitespace, invisible characters and quotes that chat clients insert."""
    return re.sub(r"[\s\u200b\ufeff`\"']", "", code).upper()


def _create_error(reason: str, location: str = "") -> InputError:
    return InputError(ValidationIssue(_SOURCE_NAME, location, reason))


def _create_corruption_error() -> InputError:
    return _create_error("damaged: a character is wrong or missing, so copy it again")


def _read_exactly(stream: BytesIO, byte_count: int) -> bytes:
    data = stream.read(byte_count)
    if len(data) < byte_count:
        raise _create_corruption_error()
    return data


def _encode_string(text: str) -> bytes:
    data = text.encode()
    return bytes([len(data)]) + data


def _read_string(stream: BytesIO) -> str:
    return _read_exactly(stream, _read_exactly(stream, 1)[0]).decode(errors="replace")


def _index_by_hash(ids: Iterable[str]) -> dict[bytes, str]:
    """Map hashes to `ids`. The first id wins a collision, so a mod cannot change the meaning of an existing code."""
    return {_hash_id(content_id): content_id for content_id in reversed(list(ids))}


def _hash_id(content_id: str) -> bytes:
    return hashlib.sha256(content_id.encode()).digest()[:_HASH_BYTES]


def _compute_checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)[-_CHECKSUM_BYTES:]
