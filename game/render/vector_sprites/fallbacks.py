"""Default sprites for definitions that have none, so that mods need not supply art."""

from collections.abc import Mapping

from game.content.cards import Card
from game.content.catalogue import DEFINITION_SCHEMAS, Catalogue
from game.content.common import Definition
from game.content.cores import Core
from game.content.passives import Character
from game.content.units import UnitKind
from game.render.palette import STANDARD_PALETTE
from game.render.vector_sprites.schema import VectorSprite

_DIRECTORIES_WITHOUT_SPRITES = ("waves", "dangers", "elites")


def create_fallback_sprites(catalogue: Catalogue, sprites: Mapping[str, VectorSprite]) -> dict[str, VectorSprite]:
    return {
        name: create_fallback_sprite(directory, definition, sprites)
        for directory in DEFINITION_SCHEMAS
        for name, definition in catalogue.get_definitions(directory).items()
        if directory not in _DIRECTORIES_WITHOUT_SPRITES and not definition.figure and name not in sprites
    }


def create_fallback_sprite(directory: str, definition: Definition, sprites: Mapping[str, VectorSprite]) -> VectorSprite:
    """Return the generic sprite for the definition's type. An action card's takes the color of its bullets."""
    match definition:
        case Card(action=action) if action:
            element_color = STANDARD_PALETTE.element_colors[int(action.get_stat("element"))]
            hex_color = action.look.colour or "#" + bytes(round(255 * channel) for channel in element_color[:3]).hex()
            return sprites["plain_action"].model_copy(update={"body": hex_color, "accent": hex_color})
        case Card():
            return sprites[f"plain_{definition.type.key}"]
        case UnitKind():
            return sprites["familiar" if directory == "minions" else "imp"]
        case Character():
            return sprites["mage"]
        case Core():
            return sprites["plain_core"]
    return sprites["plain_relic"]
