"""Validates the game's data together with mods, without OpenGL and without compiling a kernel."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from game.content.catalogue import ContentScan, load_catalogue, scan_content
from game.content.enums import Rank
from game.content.file_discovery import list_json_files
from game.content.localization import LANGUAGES, find_placeholders, read_locale_file
from game.content.references import find_unresolved_references
from game.core.directories import get_assets_directory
from game.core.errors import InputError, ValidationIssue, collect_issues, format_unknown_name
from game.mods.directory import find_unloaded_files
from game.render.effects.library import EffectLibrary
from game.render.vector_sprites.library import collect_sprites
from game.spells.layout import resolve_layout
from game.spells.share_codes import list_example_wands, read_wand
lazy from game.audio.library import load_audio_library
lazy from game.run.economy import get_economy


@dataclass(frozen=True)
class ValidationReport:
    counts: dict[str, int]
    """The number of items that loaded, by category."""
    issues: list[ValidationIssue]


def validate_mods(mods: Sequence[Path]) -> ValidationReport:
    """Validate the game's content with `mods` applied in order."""
    issues: list[ValidationIssue] = []
    readable_mods = []
    for mod in mods:
        with collect_issues(issues):
            issues += find_unloaded_files(mod)
            readable_mods.append(mod)
    scan = scan_content(readable_mods)
    issues += [*scan.issues, *_validate_starting_wands(scan), *_validate_locales(readable_mods)]
    sprites, sprite_issues = collect_sprites(readable_mods)
    effect_issues: list[ValidationIssue] = []
    effects = EffectLibrary(readable_mods, effect_issues).effects
    issues += [*sprite_issues, *effect_issues]
    # Skip references into invalid files, to avoid secondary issues. An invalid sprite file could define any sprite.
    known_ids: dict[str, Collection[str]] = {} if sprite_issues else {"figure": sprites}
    known_ids["effects"] = {*effects, *(Path(issue.file).stem.lower() for issue in effect_issues)}
    issues += (issue for source in scan.sources for issue in find_unresolved_references(source, known_ids))
    catalogue = scan.catalogue
    boss_count = sum(kind.rank is Rank.BOSS for kind in catalogue.enemies.values())
    counts = {name: len(catalogue.get_definitions(name)) for name in ("cards", "cores", "relics", "characters")}
    counts |= {"enemies": len(catalogue.enemies) - boss_count, "bosses": boss_count, "effects": len(effects)}
    counts |= {"waves": len(catalogue.waves), "patterns": len(catalogue.patterns.entry_points), "figures": len(sprites)}
    return ValidationReport(counts, sorted(issues, key=lambda issue: issue.file))


def validate_all_data(mods: Sequence[Path]) -> ValidationReport:
    """Run `validate_mods`, then check data that never gets a mod rejected: example wands, sounds and the economy."""
    report = validate_mods(mods)
    if not report.issues:  # otherwise an invalid card would also fail each wand that uses it
        report.issues.extend(_validate_example_wands(mods))
    with collect_issues(report.issues):
        report.counts["sounds"] = len(load_audio_library(get_assets_directory() / "sounds").sounds)
    with collect_issues(report.issues):
        get_economy()
    return report


def _validate_starting_wands(scan: ContentScan) -> Iterator[ValidationIssue]:
    """Check that each character's cards fit their cores. `scan_content` has already reported unknown ids."""
    catalogue = scan.catalogue
    for character_id, character in catalogue.characters.items():
        file = str(scan.definition_paths["characters", character_id])
        for index, wand in enumerate(character.wands):
            issues: list[ValidationIssue] = []
            with collect_issues(issues):
                resolve_layout(catalogue, wand, file, f"wands.{index}.")
            yield from (issue for issue in issues if not issue.field.endswith(("core_id", "spell_id")))


def _validate_example_wands(mods: Sequence[Path]) -> list[ValidationIssue]:
    catalogue = load_catalogue(mods)
    issues: list[ValidationIssue] = []
    for path in list_example_wands(mods):
        try:
            read_wand(catalogue, path)
        except InputError as error:
            issues += (replace(issue, file=str(path)) for issue in error.issues)  # share code issues have no path
    return issues


def _validate_locales(mods: Sequence[Path]) -> list[ValidationIssue]:
    """Check keys and placeholders against the game's English strings. Each example wand in a mod adds two keys."""
    issues: list[ValidationIssue] = []
    wand_names = (path.stem.lower() for mod in mods for path in list_json_files(mod / "wands"))
    english_templates = {f"example.{wand_name}{suffix}": "" for wand_name in wand_names for suffix in ("", ".text")}
    for root in (get_assets_directory(), *mods):
        for language in LANGUAGES:
            paths_by_key: dict[str, Path] = {}
            for path in list_json_files(root / "locales" / language):
                with collect_issues(issues):
                    for key, text in read_locale_file(path).items():
                        if (root, language) == (get_assets_directory(), "en"):
                            english_templates[key] = text
                        if paths_by_key.setdefault(key, path) != path:
                            reason = f"is also in {paths_by_key[key].name}"
                        else:
                            reason = _find_translation_error(key, text, english_templates)
                        if reason:
                            issues.append(ValidationIssue(str(path), key, reason))
    return issues


def _find_translation_error(key: str, text: str, english_templates: dict[str, str]) -> str:
    """Return the error message for the translation `text` of `key`, or "" if it is valid."""
    if key not in english_templates:
        return format_unknown_name("key", key, english_templates)
    known_placeholders = find_placeholders(english_templates[key])
    if unknown_placeholders := find_placeholders(text) - known_placeholders:
        return format_unknown_name("placeholder", min(unknown_placeholders), known_placeholders)
    return ""
