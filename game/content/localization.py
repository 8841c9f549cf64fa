"""Localized UI strings. Each `locales/LANGUAGE/TOPIC.json` maps keys to format strings."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, RootModel, StringConstraints

from game.content.common import LocalizedText
from game.content.file_discovery import list_json_files
from game.content.json_reader import read_json_file
from game.core.directories import get_assets_directory

LANGUAGES = ("en", "zh")
_PLACEHOLDER = re.compile(r"\{([a-z_][a-z_0-9]*)(?::([+,]{0,2}(?:\d|0\d)?(?:\.\d)?[dfg%]?))?\}")


def _validate_placeholders(template: str) -> str:
    if set("{}") & set(_PLACEHOLDER.sub("", template)):
        raise ValueError("braces must enclose a name with an optional number format: {gold} or {seconds:.1f}")
    return template


_Template = Annotated[str, StringConstraints(max_length=2000), AfterValidator(_validate_placeholders)]
LocaleFile = RootModel[dict[str, _Template]]


def read_locale(language: str, mods: Sequence[Path] = ()) -> dict[str, str]:
    """Merge all locale files of `language`. A later mod overrides earlier strings with the same key."""
    files = (path for root in (get_assets_directory(), *mods) for path in list_json_files(root / "locales" / language))
    return {key: text for path in files for key, text in read_locale_file(path).items()}


def read_locale_file(path: Path) -> dict[str, str]:
    return {key.strip().lower(): text for key, text in read_json_file(LocaleFile, path).root.items()}


def find_placeholders(template: str) -> set[str]:
    return {name for name, _ in _PLACEHOLDER.findall(template)}


class StringTable:
    """The strings of one language, with English as the fallback."""

    def __init__(self, language: str = "en", mods: Sequence[Path] = ()) -> None:
        self.language = language
        self._templates = read_locale("en", mods) | (read_locale(language, mods) if language != "en" else {})

    def __call__(self, key: str, /, **values: object) -> str:
        """Format the string `key`. Raises `KeyError` if neither this language nor English defines it.

        A placeholder whose value is missing or does not match its format is left unchanged.
        """

        def format_placeholder(placeholder: re.Match[str]) -> str:
            try:
                return format(values[placeholder[1]], placeholder[2] or "")
            except KeyError, ValueError:  # a bad string in a mod must not crash the game
                return placeholder[0]

        return _PLACEHOLDER.sub(format_placeholder, self._templates[key])

    def __contains__(self, key: str) -> bool:
        return key in self._templates

    def localize_text(self, text: LocalizedText) -> str:
        return text.get_translation(self.language)
