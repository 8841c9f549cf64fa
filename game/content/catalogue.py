"""Loads all definitions, first from the game's assets and then from mods."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from game.bulletml.bytecode import BulletMLProgram
from game.content.achievements import Achievement
from game.content.cards import Card
from game.content.common import Definition
from game.content.cores import Core
from game.content.emissions import Emission
from game.content.enums import Rank, Status
from game.content.file_discovery import list_json_files
from game.content.json_reader import parse_json_leniently, read_text, validate_data
from game.content.passives import Character, LevelUpgrade, Relic
from game.content.patterns import find_pattern_files, load_patterns
from game.content.references import ContentSource, find_unresolved_references, group_ids_by_key
from game.content.statuses import Reaction, StatusRule
from game.content.units import Elite, UnitKind
from game.content.waves import Danger, WavePlan
from game.core.directories import get_assets_directory
from game.core.errors import InputError, ValidationIssue, collect_issues, format_unknown_name


@dataclass
class Catalogue:
    """All loaded content. Each dictionary holds the definitions of one content directory, by id."""

    cards: dict[str, Card] = field(default_factory=dict)
    cores: dict[str, Core] = field(default_factory=dict)
    statuses: dict[str, StatusRule] = field(default_factory=dict)
    reactions: dict[str, Reaction] = field(default_factory=dict)
    enemies: dict[str, UnitKind] = field(default_factory=dict)
    minions: dict[str, UnitKind] = field(default_factory=dict)
    elites: dict[str, Elite] = field(default_factory=dict)
    waves: dict[str, WavePlan] = field(default_factory=dict)
    dangers: dict[str, Danger] = field(default_factory=dict)
    relics: dict[str, Relic] = field(default_factory=dict)
    characters: dict[str, Character] = field(default_factory=dict)
    gains: dict[str, LevelUpgrade] = field(default_factory=dict)
    achievements: dict[str, Achievement] = field(default_factory=dict)
    patterns: BulletMLProgram = field(default_factory=lambda: load_patterns({}))

    def get_definitions(self, directory: str) -> dict[str, Any]:
        """Return the definitions loaded from `directory`, a key of `DEFINITION_SCHEMAS`, by id."""
        return _CONTENT_DIRECTORIES[directory].select_definitions(self)


class _ContentDirectory(NamedTuple):
    schema: type[Definition]
    select_definitions: Callable[[Catalogue], dict[str, Any]]


_CONTENT_DIRECTORIES = {
    "cards": _ContentDirectory(Card, lambda catalogue: catalogue.cards),
    "cores": _ContentDirectory(Core, lambda catalogue: catalogue.cores),
    "statuses": _ContentDirectory(StatusRule, lambda catalogue: catalogue.statuses),
    "reactions": _ContentDirectory(Reaction, lambda catalogue: catalogue.reactions),
    "enemies": _ContentDirectory(UnitKind, lambda catalogue: catalogue.enemies),
    "minions": _ContentDirectory(UnitKind, lambda catalogue: catalogue.minions),
    "elites": _ContentDirectory(Elite, lambda catalogue: catalogue.elites),
    "waves": _ContentDirectory(WavePlan, lambda catalogue: catalogue.waves),
    "dangers": _ContentDirectory(Danger, lambda catalogue: catalogue.dangers),
    "relics": _ContentDirectory(Relic, lambda catalogue: catalogue.relics),
    "characters": _ContentDirectory(Character, lambda catalogue: catalogue.characters),
    "gains": _ContentDirectory(LevelUpgrade, lambda catalogue: catalogue.gains),
    "achievements": _ContentDirectory(Achievement, lambda catalogue: catalogue.achievements),
}
"""Keyed by directory name, in loading order."""
DEFINITION_SCHEMAS: dict[str, type[Definition]] = {
    name: directory.schema for name, directory in _CONTENT_DIRECTORIES.items()
}
_SHARED_NAMESPACES = (("cards", "cores", "relics", "characters"), ("enemies", "minions"))
"""Groups of directories whose ids must not collide, because saves and skills refer to them by id alone."""
_SEQUENCE_FIELDS = {"waves": ("number", 1), "dangers": ("level", 0)}
"""For each ordered directory: the field that orders its definitions, and the value at which a run starts."""
_RESERVED_UNIT_IDS = ("player", "dummy")
MAX_TABLE_RECORDS = 32_000
"""The limit on unit kinds, and on skills, including every elite variant of every common enemy."""


@dataclass
class ContentScan:
    """The result of `scan_content`: everything that loaded, and every issue found."""

    catalogue: Catalogue = field(default_factory=Catalogue)
    sources: list[ContentSource] = field(default_factory=list)
    """Every file that parsed as JSON, including those that failed schema validation."""
    definition_paths: dict[tuple[str, str], Path] = field(default_factory=dict)
    """The source file of each definition in `catalogue`, keyed by `(directory, id)`."""
    issues: list[ValidationIssue] = field(default_factory=list)


def load_catalogue(mods: Sequence[Path] = ()) -> Catalogue:
    """Load the game's content, then `mods`, which override it by id. Raises `InputError` with all issues."""
    scan = scan_content(mods)
    if scan.issues:
        raise InputError(*scan.issues)
    return scan.catalogue


def scan_content(mods: Sequence[Path] = ()) -> ContentScan:
    """Load like `load_catalogue`, but collect issues in the result instead of raising."""
    scan = ContentScan()
    ids: dict[str, set[str]] = {directory: set() for directory in DEFINITION_SCHEMAS}
    for root in (get_assets_directory() / "content", *mods):
        for directory in DEFINITION_SCHEMAS:
            ids[directory] |= _load_directory(scan, root, directory)
    pattern_paths = find_pattern_files((get_assets_directory(), *mods))
    with collect_issues(scan.issues):
        scan.catalogue.patterns = load_patterns(pattern_paths)
    known_ids = group_ids_by_key({**ids, "patterns": pattern_paths})
    for source in scan.sources:
        scan.issues += find_unresolved_references(source, known_ids)
    scan.issues += [*_find_invalid_ids(scan), *_check_sequence_starts(scan, ids), *_check_table_limits(scan)]
    return scan


def iter_root_emissions(definition: Any) -> Iterator[tuple[str, Emission]]:
    """Yield `(field_path, emission)` for each emission that `definition` fires directly, without follow-ups."""
    emissions_by_field: dict[str, Emission | None] = {}
    match definition:
        case Card():
            emissions_by_field = {"action": definition.action}
        case Reaction():
            emissions_by_field = {"fires": definition.fires}
        case UnitKind():
            emissions_by_field = {f"skills.{index}.fires": skill.fires for index, skill in enumerate(definition.skills)}
        case Elite(skill=skill) if skill:
            emissions_by_field = {"skill.fires": skill.fires}
        case Relic(proc=proc) | Character(proc=proc) if proc:
            emissions_by_field = {"proc.fires": proc.fires}
    return ((field_path, emission) for field_path, emission in emissions_by_field.items() if emission)


def _load_directory(scan: ContentScan, root: Path, directory: str) -> set[str]:
    """Load `root / directory` into `scan` and return its ids.

    The ids of invalid files are included, so that references to them raise no secondary issues.
    """
    claimed_paths: dict[tuple[str, object], Path] = {}

    def claim_unique_value(path: Path, key: str, value: object) -> None:
        if (first_path := claimed_paths.setdefault((key, value), path)) != path:
            scan.issues.append(ValidationIssue(str(path), key, f"the {key} {value!r} is also in {first_path.name}"))

    ids = set()
    for path in list_json_files(root / directory):
        definition_id = path.stem.lower()
        with collect_issues(scan.issues):
            data, duplicate_key_issues = parse_json_leniently(read_text(path), str(path))
            scan.issues += duplicate_key_issues
            scan.sources.append(source := ContentSource(directory, path, data))
            if source.id:
                claim_unique_value(path, "id", definition_id := source.id)
            definition = validate_data(DEFINITION_SCHEMAS[directory], data, str(path))
            scan.catalogue.get_definitions(directory)[definition.id] = definition
            scan.definition_paths[directory, definition.id] = path
            if directory in _SEQUENCE_FIELDS:
                sequence_field, _ = _SEQUENCE_FIELDS[directory]
                claim_unique_value(path, sequence_field, getattr(definition, sequence_field))
        ids.add(definition_id)
    return ids


def _find_invalid_ids(scan: ContentScan) -> Iterator[ValidationIssue]:
    namespaces = {directory: group for group in _SHARED_NAMESPACES for directory in group}
    owners: dict[tuple[object, str], str] = {}
    for (directory, definition_id), path in scan.definition_paths.items():
        namespace = namespaces.get(directory, directory)
        owner = owners.setdefault((namespace, definition_id), directory)
        if owner != directory:
            yield ValidationIssue(str(path), "id", f"the id {definition_id!r} is already taken in {owner}")
        elif DEFINITION_SCHEMAS[directory] is UnitKind and definition_id in _RESERVED_UNIT_IDS:
            yield ValidationIssue(str(path), "id", f"the id {definition_id!r} is reserved by the game")
        elif directory == "statuses" and Status.find_member(definition_id) is None:
            reason = format_unknown_name("status", definition_id, (status.key for status in Status))
            yield ValidationIssue(str(path), "id", reason)


def _check_sequence_starts(scan: ContentScan, ids: Mapping[str, Collection[str]]) -> Iterator[ValidationIssue]:
    for directory, (key, first_value) in _SEQUENCE_FIELDS.items():
        definitions = scan.catalogue.get_definitions(directory)
        is_fully_loaded = len(definitions) == len(ids[directory])
        if is_fully_loaded and all(getattr(definition, key) != first_value for definition in definitions.values()):
            yield ValidationIssue(directory, key, f"no definition has the {key} {first_value}, at which a run starts")


def _check_table_limits(scan: ContentScan) -> Iterator[ValidationIssue]:
    """Count the records without building them, because enemies times elites can far exceed the input size."""
    catalogue = scan.catalogue
    base_kinds = [*catalogue.enemies.values(), *catalogue.minions.values()]
    elites = catalogue.elites.values()
    common_enemies = [kind for kind in catalogue.enemies.values() if kind.rank is Rank.COMMON]
    kind_count = len(base_kinds) + len(common_enemies) * len(elites)
    skill_count = sum(len(kind.skills) for kind in base_kinds)
    skill_count += sum(len(kind.skills) for kind in common_enemies) * len(elites)
    skill_count += len(common_enemies) * sum(elite.skill is not None for elite in elites)
    for count, noun in ((kind_count, "unit kinds"), (skill_count, "skills")):
        if count > MAX_TABLE_RECORDS:
            reason = f"there are {count:,} {noun}, including elite variants; the limit is {MAX_TABLE_RECORDS:,}"
            yield ValidationIssue("enemies", "", reason)
