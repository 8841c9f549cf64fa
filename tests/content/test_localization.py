import json
import re
from collections import Counter

import pytest

from game.content.localization import LANGUAGES, StringTable, read_locale
from game.core.directories import get_assets_directory
from game.core.errors import InputError


def create_locale_mod(directory, language, strings):
    (directory / "locales" / language).mkdir(parents=True)
    (directory / "locales" / language / "extra.json").write_text(json.dumps(strings))
    return [directory]


def test_both_languages_have_every_key_with_the_same_placeholders():
    english, chinese = (
        {key: set(re.findall(r"\{(\w+)", text)) for key, text in read_locale(language).items()}
        for language in LANGUAGES
    )
    assert english == chinese


def test_no_key_is_in_two_topics():
    topics = (get_assets_directory() / "locales" / "en").glob("*.json")
    keys = Counter(key for path in topics for key in json.loads(path.read_text(encoding="utf-8")))
    assert [key for key, count in keys.items() if count > 1] == []


def test_a_mod_adds_and_overrides_strings_with_english_as_the_fallback(tmp_path):
    mods = create_locale_mod(
        tmp_path, "en", {"mod.loot": "{gold:,} gold in {time:.1f} s", "notice.ops_exceeded": "No ops"}
    )
    assert StringTable("zh", mods)("mod.loot", gold=1200, time=0.25) == "1,200 gold in 0.2 s"
    assert StringTable("en", mods)("notice.ops_exceeded") == "No ops"
    assert StringTable("zh", mods)("notice.ops_exceeded") == StringTable("zh")("notice.ops_exceeded") != "No ops"


def test_a_placeholder_with_a_missing_or_mistyped_value_is_unchanged(tmp_path):
    strings = StringTable("en", create_locale_mod(tmp_path, "en", {"mod.loot": "{gold} and {name:.1f}"}))
    assert strings("mod.loot", name="Imp") == "{gold} and {name:.1f}"


@pytest.mark.parametrize("template", ["{gold.real}", "{gold:999999999}", "open {", 7])
def test_an_invalid_template_is_reported_by_its_key(tmp_path, template):
    with pytest.raises(InputError, match=r"extra\.json: mod\.loot"):
        StringTable("en", create_locale_mod(tmp_path, "en", {"mod.loot": template}))
