"""Every definition that the UI shows has a unique icon that follows the conventions in docs/figures.md."""

from collections import Counter

import numpy as np
import pytest

from game.content.cards import CardType, LogicOp
from game.content.catalogue import load_catalogue
from game.render.palette import STANDARD_PALETTE
from game.render.vector_sprites.library import SpriteLibrary

CATALOGUE = load_catalogue()
SPRITES = SpriteLibrary()
ICON_DIRECTORIES = (
    "cards",
    "cores",
    "relics",
    "statuses",
    "reactions",
    "gains",
    "characters",
    "achievements",
    "dangers",
)
ICON_NAMES = [
    definition.sprite_id for directory in ICON_DIRECTORIES for definition in getattr(CATALOGUE, directory).values()
]
LOGIC_BACKINGS = {LogicOp.IF: "condition", LogicOp.SET: "register", LogicOp.ADD: "register"}


def test_every_definition_has_unique_sprite():
    assert [name for name in ICON_NAMES if name not in SPRITES] == []
    unit_sprite_names = [kind.sprite_id for kind in (CATALOGUE.enemies | CATALOGUE.minions).values()]
    use_counts = Counter(ICON_NAMES + unit_sprite_names)
    assert [name for name in ICON_NAMES if use_counts[name] > 1] == []


def rasterize_thumbnail(name):
    """Return the icon's brightness at 32 pixels. Hue is dropped, so that a recolored copy counts as a duplicate."""
    (piece,) = SPRITES.rasterize_sprite(name, 16, is_animated=False)
    left, top = (round(edge * 16) + 48 for edge in piece.bounds[:2])
    height, width = piece.pixels.shape[:2]
    image = np.zeros((96, 96))
    image[top : top + height, left : left + width] = np.minimum(piece.pixels[..., :3].sum(axis=2) / 255, 1)
    return image.ravel()


def test_icons_are_distinct_at_32_pixels():
    images = np.array([rasterize_thumbnail(name) for name in ICON_NAMES])
    images /= np.linalg.norm(images, axis=1, keepdims=True)
    similarity = np.triu(images @ images.T, 1)
    assert [(ICON_NAMES[first], ICON_NAMES[second]) for first, second in np.argwhere(similarity > 0.975)] == []


def get_expected_backing(card):
    match card.type:
        case CardType.MODIFIER:
            return f"backing_{'plain' if card.modifier.mark is None else card.modifier.mark.key}"
        case CardType.TRIGGER:
            return "backing_trigger"
        case CardType.LOGIC:
            return f"backing_{LOGIC_BACKINGS.get(card.logic.verb, 'flow')}"
    return ""


def test_backing_matches_card_type_and_modifier_mark():
    cards = CATALOGUE.cards
    backings = {name: SPRITES[card.sprite_id].backing for name, card in cards.items()}
    assert backings == {name: get_expected_backing(card) for name, card in cards.items()}


def test_no_icon_uses_danger_color():
    colors = [(name, color) for name in ICON_NAMES for color in SPRITES.get_colors(name)]
    assert [name for name, color in colors if np.allclose(color, STANDARD_PALETTE.danger, atol=0.15)] == []


@pytest.mark.parametrize("character_id", CATALOGUE.characters)
def test_character_has_player_facing_tracking_and_gait(character_id):
    sprite = SPRITES[CATALOGUE.characters[character_id].sprite_id]
    motions = [part.motion for part in sprite.parts if part.motion]
    assert sprite.facing is SPRITES["mage"].facing
    assert any(motion.track for motion in motions)
    assert any(motion.alternate for motion in motions)
