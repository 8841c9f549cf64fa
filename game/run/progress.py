"""The serialisable state that persists between waves. A saved run consists of a `RunProgress` and its replay."""

from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field, PlainSerializer

from game.content.cards import CardSettings
from game.content.common import ContentId
from game.content.enums import NamedEnum, Rarity
from game.content.json_reader import Schema
from game.content.wands import MAX_TIER, MAX_WANDS, Wand

BAG_SIZE = 24
MAX_SPARE_CORES = 6
OFFER_COUNT = 4
MAX_WAVE = 999
MAX_DANGER = 5
MAX_SEED = 2**63 - 1
MAX_BOMBS = 5
MAX_RELICS = 2000
MAX_DAMAGE_TOTAL = 1e300
"""Damage totals are clamped to this value, because JSON cannot represent infinity."""
DEFAULT_CHARACTER = "apprentice"
MAX_COUNT = 10**15

SaturatingCount = Annotated[int, Field(ge=0), AfterValidator(lambda count: min(count, MAX_COUNT))]
"""Clamped to `MAX_COUNT` on validation, so that a count that grows past it cannot make a save unloadable."""
DamageTotal = Annotated[float, Field(ge=0)]


def _serialize_explicit_args(args: CardSettings) -> dict[str, Any]:
    """Serialise only the fields that were set: an unset one inherits the card's value, not the schema's default."""
    return args.model_dump(mode="json", exclude_unset=True)


def _serialize_wand(wand: Wand) -> dict[str, Any]:
    slots = [
        slot.model_dump(mode="json", exclude={"args"}) | {"args": _serialize_explicit_args(slot.args)}
        for slot in wand.slots
    ]
    return wand.model_dump(mode="json", exclude={"slots"}, exclude_defaults=True) | {"slots": slots}


SavedWand = Annotated[Wand, PlainSerializer(_serialize_wand)]


class MutableSchema(Schema):
    model_config = ConfigDict(frozen=False)


class RunPhase(NamedEnum, label="phase"):
    WAVE = 0, "wave"
    LEVEL_UP = 1, "level_up"  # choose one of `choices`
    GIFT = 2, "gift"  # choose one of `gifts`, after a boss
    SHOP = 3, "shop"  # includes the wand editor
    VICTORY = 4, "victory"  # continue in Endless, or retire
    OVER = 5, "over"


class ItemCategory(NamedEnum, label="shelf"):
    """The category of a shop item. Each key is also the name of a content directory."""

    CARDS = 0, "cards"
    CORES = 1, "cores"
    RELICS = 2, "relics"


class RunSetup(Schema):
    """The parameters fixed at the start of a run. With the player's inputs and commands, they determine the run."""

    seed: int = Field(ge=0, le=MAX_SEED)
    character: ContentId = DEFAULT_CHARACTER
    danger: int = Field(default=0, ge=0, le=MAX_DANGER)
    wand: SavedWand | None = None
    """Replaces the character's wands, and makes the run unranked."""
    locked: tuple[ContentId, ...] = ()
    """The ids of the items that the player has not unlocked."""
    daily: str = Field(default="", max_length=10)
    """The ISO date of a daily run, or empty for any other run."""
    mods: tuple[str, ...] = ()


class OwnedCard(Schema):
    """A card that the player owns."""

    id: ContentId
    tier: int = Field(default=1, ge=1, le=MAX_TIER)


class ShopOffer(OwnedCard):
    category: ItemCategory = Field(default=ItemCategory.CARDS, alias="shelf")
    locked: bool = False


class UpgradeChoice(Schema):
    """An upgrade offered at a level-up."""

    id: ContentId
    rarity: Rarity = Rarity.COMMON

    @property
    def stack_count(self) -> int:
        return self.rarity + 1


class WaveResult(MutableSchema):
    """The rewards and statistics of one wave."""

    gold: SaturatingCount = 0
    """The gold picked up, plus the end-of-wave payout."""
    cards: list[OwnedCard] = Field(default_factory=list)
    sold: list[OwnedCard] = Field(default_factory=list)
    """Cards that did not fit in the inventory and were converted to their price in gold."""
    hits_taken: SaturatingCount = 0
    health_left: SaturatingCount = 100
    """The remaining health, as a percentage of the maximum."""
    bosses: SaturatingCount = 0
    payloads: SaturatingCount = 0
    peak_bullets: SaturatingCount = Field(default=0, alias="peak_shots")
    """The peak count of friendly bullets."""
    limit_warnings: SaturatingCount = Field(default=0, alias="notices")
    """A bit mask of the `LimitWarning`s raised."""


class RunStatistics(MutableSchema):
    ticks: SaturatingCount = 0
    kills: SaturatingCount = 0
    bosses: SaturatingCount = 0
    rerolls: SaturatingCount = 0
    peak_bullets: SaturatingCount = Field(default=0, alias="peak_shots")
    peak_enemies: SaturatingCount = 0
    best_dps: DamageTotal = 0.0
    card_damage: list[dict[ContentId, DamageTotal]] = Field(
        default_factory=lambda: [dict[str, float]() for _ in range(MAX_WANDS)],
        min_length=MAX_WANDS,
        max_length=MAX_WANDS,
    )
    """Damage by card id, for each wand index."""
    proc_damage: dict[ContentId, DamageTotal] = Field(default_factory=dict, alias="boon_damage")
    """Proc damage by the id of the relic or character."""
    killer: str = ""
    """The id of the unit kind that killed the player, or empty."""
    met: list[ContentId] = Field(default_factory=list)
    """The ids of the enemies and bosses encountered."""


class RunProgress(MutableSchema):
    setup: RunSetup
    phase: RunPhase = RunPhase.WAVE
    wave: int = Field(default=1, ge=1, le=MAX_WAVE)
    """The current wave or, between waves, the one just finished."""
    cleared: int = Field(default=0, ge=0, le=MAX_WAVE)
    """The number of the last wave cleared."""
    won: bool = False
    endless: bool = False
    died: bool = False
    used_tools: bool = False
    auto_slot: bool = False

    gold: SaturatingCount = 0
    experience: float = Field(default=0.0, ge=0, le=MAX_COUNT)
    level: SaturatingCount = 1
    """The highest level whose upgrade has been chosen."""
    upgrades: dict[ContentId, Annotated[int, Field(ge=0, le=100_000)]] = Field(default_factory=dict, alias="gains")
    """Stack counts by upgrade id."""
    bombs: float = Field(default=1.0, ge=0, le=MAX_BOMBS)
    """The fractional part is progress towards the next bomb."""
    wands: list[SavedWand] = Field(min_length=1, max_length=MAX_WANDS)
    bag: list[OwnedCard | None] = Field(
        default_factory=lambda: list[OwnedCard | None]([None] * BAG_SIZE), min_length=BAG_SIZE, max_length=BAG_SIZE
    )
    cores: list[ContentId] = Field(default_factory=list, max_length=MAX_SPARE_CORES)
    """The spare cores, which no wand uses."""
    relics: list[ContentId] = Field(default_factory=list, max_length=MAX_RELICS)

    choices: list[UpgradeChoice] = Field(default_factory=list, max_length=OFFER_COUNT)
    gifts: list[OwnedCard] = Field(default_factory=list, max_length=OFFER_COUNT)
    offers: list[ShopOffer | None] = Field(
        default_factory=lambda: list[ShopOffer | None]([None] * OFFER_COUNT),
        min_length=OFFER_COUNT,
        max_length=OFFER_COUNT,
    )
    """None marks an offer that has been bought."""
    rerolls: SaturatingCount = 0
    """The reroll count of the current shop."""

    wave_result: WaveResult = Field(default_factory=WaveResult, alias="spoils")
    statistics: RunStatistics = Field(default_factory=RunStatistics, alias="tally")
    chained_checksum: str = Field(default="", alias="trail")
    """The run's checksum at the end of the last battle. It chains that battle into every later checksum."""

    @property
    def is_ranked(self) -> bool:
        return self.setup.wand is None and not self.used_tools

    def list_owned_ids(self) -> list[str]:
        """Return the sorted, unique ids of the player's cards, cores and relics."""
        wand_card_ids = [slot.spell_id for wand in self.wands for slot in wand.slots]
        bag_card_ids = [card.id for card in self.bag if card]
        wand_core_ids = [wand.core_id for wand in self.wands]
        return sorted({*wand_card_ids, *bag_card_ids, *wand_core_ids, *self.cores, *self.relics})
