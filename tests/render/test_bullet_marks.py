import numpy as np
import pytest

from game.content.enums import ModifierMark
from game.render.bullet_instances import BULLET_SPRITE_NAMES
from game.sim.battle import equip_player
from game.state.player import InputButton, PlayerInput
from gpu.draw_list import RenderLayer
from tests.render.support import RenderedFrame, create_small_battle, run_with_view
from tests.support import SPARK_BOLT_ID, make_wand


def fire_wand(*card_ids):
    battle = create_small_battle()
    equip_player(battle, [make_wand(*card_ids)])
    view = run_with_view(battle, 1, PlayerInput(aim_x=100, buttons=InputButton.FIRE))
    return battle, run_with_view(battle, 12, view=view)


def test_each_mark_is_visible_on_plain_bolt(renderer):
    battle, view = fire_wand(SPARK_BOLT_ID)
    plain_pixels = RenderedFrame(renderer, view, battle).pixels
    changed_pixel_counts = {}
    for mark in ModifierMark:
        battle.state.stat_blocks.records["mark_mask"] = 1 << mark
        difference = np.abs(RenderedFrame(renderer, view, battle).pixels - plain_pixels).max(axis=2)
        changed_pixel_counts[mark.key] = int((difference > 50).sum())
    assert {key: count for key, count in changed_pixel_counts.items() if count < 40} == {}


@pytest.mark.parametrize(
    ("card_id", "mark"), [("modifier_homing", ModifierMark.TAIL), ("modifier_pierce", ModifierMark.POINT)]
)
def test_modifier_sets_mark_mask(card_id, mark):
    state = fire_wand(card_id, SPARK_BOLT_ID)[0].state
    assert state.stat_blocks.records["mark_mask"][state.friendly_bullets.block_index[0]] == 1 << mark


def test_payload_ring_is_drawn_among_other_marks(renderer):
    battle, view = fire_wand("modifier_homing", "modifier_pierce", SPARK_BOLT_ID, "trigger_on_hit", SPARK_BOLT_ID)
    _, mark_batch, _ = RenderedFrame(renderer, view, battle).scene[RenderLayer.FRIENDLY_BULLETS].get_batches()
    sprite_names = {BULLET_SPRITE_NAMES[packed & 255] for packed in mark_batch.records["sprite_stretch"]}
    assert sprite_names == {"mark_ring", "mark_tail"}
