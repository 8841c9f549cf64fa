"""Generates seeded random wands for all cores."""

import random

from game.content.enums import Operand
from game.content.wands import Wand
from game.spells.layout import slot_to_position


def has_constant_operand(card):
    """Return whether `card` behaves the same in every battle state and every cast."""
    operand = card.logic.reading if card.logic else card.modifier.per if card.modifier else Operand.CONSTANT
    return operand is Operand.CONSTANT


def generate_random_wand(catalogue, seed, is_allowed=lambda card: True):
    """Generate a wand from the allowed cards. Triggers and loops are oversampled, as they multiply the other cards."""
    rng = random.Random(seed)
    core = rng.choice(list(catalogue.cores.values()))
    cards = [card for card in catalogue.cards.values() if is_allowed(card)]
    weights = [
        6 if card.trigger is not None or "count" in get_setting_keys(card) else 2 if card.action else 1
        for card in cards
    ]
    slots = []
    for slot in range(core.slots):
        if rng.random() < 0.9:
            (card,) = rng.choices(cards, weights)
            args = {
                "value": rng.choice([-1e6, 0, 0.25, 1, 3, 1e6]),
                "register": rng.choice([0, 0, 4, 7]),
                "count": rng.randint(1, 8),
                "size": rng.randint(1, 5),
                "label": rng.randint(1, 2),
            }
            slots.append(
                {
                    "spell_id": card.id,
                    "position": slot_to_position(core, slot),
                    "tier": rng.choice([1, 1, 2, 3]),
                    "ends": rng.choice([0] * 8 + [1, 2]),
                    "args": {name: args[name] for name in get_setting_keys(card)},
                }
            )
    return Wand(core_id=core.id, slots=slots)


def get_setting_keys(card):
    return [setting.key for setting in card.configurable]
