import base64
import json
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.content.catalogue import load_catalogue
from game.content.model import load_model
from game.core.errors import InputError
from game.spells.layout import resolve_layout
from game.spells.share_codes import MAX_CODE_LENGTH, decode_share_code, encode_share_code, read_wand
from tests.spells.random_wands import generate_random_wand
from tests.support import SPARK_BOLT_ID, make_action_card, make_model, make_wand

CATALOGUE = load_model().catalogue
SAMPLE_WAND = make_wand(
    SPARK_BOLT_ID, "modifier_homing", "modifier_damage_plus", SPARK_BOLT_ID, core_id="linear_core_t2"
)
SAMPLE_CODE = encode_share_code(CATALOGUE, SAMPLE_WAND)


@pytest.mark.parametrize("seed", range(0, 200, 10))
def test_a_wand_round_trips_through_its_code(seed):
    for original in (generate_random_wand(CATALOGUE, seed + offset) for offset in range(10)):
        decoded = decode_share_code(CATALOGUE, encode_share_code(CATALOGUE, original))
        assert resolve_layout(CATALOGUE, decoded) == resolve_layout(CATALOGUE, original)


def test_the_encoding_matches_the_first_release():
    assert SAMPLE_CODE == "SF1-AA4QNJIAT7RMQAO2HG4QE34YPQBZ7YWIKGD3C"


def test_a_label_can_be_any_string():
    wand = make_wand({"spell_id": "logic_label", "args": {"label": "起点 1"}})
    assert decode_share_code(CATALOGUE, encode_share_code(CATALOGUE, wand)).slots[0].args.label == "起点 1"


def test_a_code_does_not_depend_on_the_rest_of_the_catalogue():
    other_catalogue = load_catalogue()
    other_catalogue.cards = {
        card_id: card for card_id, card in reversed(other_catalogue.cards.items()) if card_id != "action_shotgun"
    }
    assert encode_share_code(other_catalogue, SAMPLE_WAND) == SAMPLE_CODE
    assert decode_share_code(other_catalogue, SAMPLE_CODE) == decode_share_code(CATALOGUE, SAMPLE_CODE)


def test_ids_with_colliding_hashes_are_distinguished():
    colliding_ids = ["action_3683", "action_5870"]
    catalogue = make_model(cards=[make_action_card(card_id) for card_id in colliding_ids]).catalogue
    first, second = (encode_share_code(catalogue, make_wand(card_id)) for card_id in colliding_ids)
    assert len(first) < len(second)
    assert [decode_share_code(catalogue, code).slots[0].spell_id for code in (first, second)] == colliding_ids


def test_a_card_from_a_missing_mod_is_reported_by_its_slot():
    modded_catalogue = make_model(cards=[make_action_card("action_modded")]).catalogue
    code = encode_share_code(modded_catalogue, make_wand(SPARK_BOLT_ID, "action_modded"))
    with pytest.raises(InputError, match="slot 1: its card is from a mod"):
        decode_share_code(CATALOGUE, code)


def test_whitespace_quotes_and_letter_case_are_ignored():
    pasted_code = f" `{SAMPLE_CODE[:9].lower()}\r\n  {SAMPLE_CODE[9:]}`\n"
    assert decode_share_code(CATALOGUE, pasted_code) == decode_share_code(CATALOGUE, SAMPLE_CODE)


def test_every_wrong_or_missing_character_is_detected():
    for index in range(len(SAMPLE_CODE)):
        for replacement in {"", "A", "B", "7", "0", "杖"} - {SAMPLE_CODE[index]}:
            with pytest.raises(InputError, match="share code: damaged"):
                decode_share_code(CATALOGUE, SAMPLE_CODE[:index] + replacement + SAMPLE_CODE[index + 1 :])


@given(st.binary(max_size=40))
def test_random_bytes_with_a_valid_checksum_are_rejected_or_decode_to_a_valid_wand(tail):
    body = SAMPLE_CODE[4:]
    data = base64.b32decode(body + "=" * (-len(body) % 8))[:-3] + tail
    code = "SF1-" + base64.b32encode(data + zlib.crc32(data).to_bytes(4)[1:]).decode().rstrip("=")
    try:
        decoded = decode_share_code(CATALOGUE, code)
    except InputError as error:
        assert error.issues[0].file == "share code"
    else:
        assert len(resolve_layout(CATALOGUE, decoded).cards) >= 4


def test_an_overlong_code_is_rejected():
    with pytest.raises(InputError, match="longer than the limit"):
        decode_share_code(CATALOGUE, "SF1-" + "A" * MAX_CODE_LENGTH)


def test_a_wand_is_read_from_a_code_a_json_file_or_a_code_file(tmp_path):
    (tmp_path / "SF1-wand.json").write_text(
        json.dumps(SAMPLE_WAND.model_dump(exclude_unset=True)), encoding="utf-8-sig"
    )
    (tmp_path / "code.txt").write_text(f"{SAMPLE_CODE}\r\n", encoding="utf-8-sig")
    for source in (SAMPLE_CODE, str(tmp_path / "SF1-wand.json"), tmp_path / "code.txt"):
        assert resolve_layout(CATALOGUE, read_wand(CATALOGUE, source)) == resolve_layout(CATALOGUE, SAMPLE_WAND)
