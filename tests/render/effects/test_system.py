import json
import math

import numpy as np
import pytest

from game.render.effects.library import EffectLibrary
from game.render.effects.particles import PARTICLE_CAPACITY
from game.render.effects.parts import EffectLayer
from game.render.effects.system import MAX_ACTIVE_EFFECTS
from game.render.screenshot import create_origin_view
from game.sim.battle import equip_player
from game.state.player import InputButton, PlayerInput
from game.state.units import LifecycleState
from gpu.draw_list import RenderLayer
from tests.render.support import FRAME_SIZE, RenderedFrame, create_small_battle, run_with_view
from tests.support import fire_bullet_at, make_action_card, make_model, make_wand, spawn_dummy

GREEN_PART = {"color": "#00ff00", "size": 9, "life": 0.8}
EFFECTS = {
    "dot": {"parts": [GREEN_PART]},
    "directed": {
        "inputs": {"normal": {"required": True}},
        "parts": [GREEN_PART | {"speed": 600, "drag": 0, "spread": 0}],
    },
    "attached": {"placement": "socket", "socket": "head", "geometry": "local", "lasting": True, "parts": [GREEN_PART]},
    "trail": {"placement": "socket", "lasting": True, "parts": [GREEN_PART | {"count": 0, "rate": 60}]},
    "link": {"placement": "link", "lasting": True, "parts": [{"type": "beam", "color": "#00ff00", "width": 9}]},
    "green_tint": {
        "placement": "target",
        "lasting": True,
        "parts": [{"type": "tint", "color": "#00ff00", "strength": 1}],
    },
    "green_vignette": {
        "placement": "screen",
        "lasting": True,
        "inputs": {"depth": {}},
        "parts": [{"type": "vignette", "color": "#00ff00", "strength": "$depth"}],
    },
    "burst": {"parameters": {"count": {"default": 1, "max": 20000}}, "parts": [GREEN_PART | {"count": "$count"}]},
    "finite": {"seconds": 5, "parts": [GREEN_PART]},
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    mod_directory = tmp_path_factory.mktemp("mod")
    (mod_directory / "effects").mkdir()
    for effect_id, effect in EFFECTS.items():
        (mod_directory / "effects" / f"{effect_id}.json").write_text(json.dumps({"id": effect_id} | effect))
    return EffectLibrary([mod_directory])


class EffectHarness:
    def __init__(self, renderer, library, model=None):
        self.renderer = renderer
        self.battle = create_small_battle(model)
        self.view = create_origin_view(FRAME_SIZE)
        self.view.style.effect_library = library
        self.unit = spawn_dummy(self.battle, 120, 40)
        self.unit_handle = int(self.unit.handle)
        self.effects = run_with_view(self.battle, 70, view=self.view).get_effect_system(self.battle)

    def step_and_render(self, tick_count, player_input=None):
        return RenderedFrame(
            self.renderer, run_with_view(self.battle, tick_count, player_input, self.view), self.battle
        )


@pytest.fixture(params=["low", "high"])
def harness(request, renderer, library):
    renderer.set_quality(request.param)
    return EffectHarness(renderer, library)


def has_green_pixel(frame, x, y, radius=3):
    pixels = frame.get_region(x, y, radius)
    return (pixels[..., 1] - pixels[..., 0]).max() > 120


def test_world_effects_apply_position_offset_and_normal(harness):
    harness.effects.play_effect("dot", (-150, -80), offset=(20, 0), scale=2, layer=EffectLayer.GROUND)
    harness.effects.play_effect("directed", (-150, 90), normal=(0, -1), rotation=math.pi / 2)
    frame = harness.step_and_render(9)
    assert (
        has_green_pixel(frame, -130, -80)
        and has_green_pixel(frame, -130, -71)
        and not has_green_pixel(frame, -155, -80)
    )
    assert frame.count_instances(RenderLayer.GROUND, "particle") == 1
    assert has_green_pixel(frame, -50, 90) and not has_green_pixel(frame, -150, 90)
    assert not has_green_pixel(harness.step_and_render(50), -130, -80)


def test_socket_effect_follows_unit_and_world_particles_stay(harness):
    attached = harness.effects.play_effect(
        "attached", parent=harness.unit_handle, offset=(0, -30), is_world_offset=True
    )
    harness.effects.play_effect("trail", parent=harness.unit_handle, offset=(40, 0))
    harness.unit.facing_x, harness.unit.facing_y = 0, 1
    assert has_green_pixel(harness.step_and_render(2), 120, -6)
    harness.unit.x = harness.unit.previous_x = -120
    frame = harness.step_and_render(2)
    assert has_green_pixel(frame, -120, -6) and not has_green_pixel(frame, 120, -6)
    assert has_green_pixel(frame, -120, 80) and has_green_pixel(frame, 120, 80)
    child = harness.effects.play_effect("attached", parent=attached)
    harness.unit.lifecycle = LifecycleState.DEAD
    assert not has_green_pixel(harness.step_and_render(2), -120, -6)
    assert attached.has_ended and child.has_ended


def test_link_follows_moving_endpoints_until_stopped(harness):
    moving_endpoint = [-150, 100]
    link = harness.effects.play_effect(
        "link", endpoints=[harness.unit_handle, (120, 100), lambda: tuple(moving_endpoint)]
    )
    frame = harness.step_and_render(1)
    assert has_green_pixel(frame, 120, 75, 8) and has_green_pixel(frame, -100, 100, 8)
    moving_endpoint[0] = 0
    frame = harness.step_and_render(1)
    assert has_green_pixel(frame, 60, 100, 8) and not has_green_pixel(frame, -100, 100, 8)
    link.stop()
    assert not has_green_pixel(harness.step_and_render(1), 60, 100, 8)


def test_target_effect_tints_only_its_current_target(harness):
    other_unit = spawn_dummy(harness.battle, -120, 40)
    green_tint = harness.effects.play_effect("green_tint", target=harness.unit_handle)
    frame = harness.step_and_render(30)
    assert has_green_pixel(frame, 120, 40, 12) and not has_green_pixel(frame, -120, 40, 12)
    green_tint.update(target=int(other_unit.handle))
    frame = harness.step_and_render(3)
    assert has_green_pixel(frame, -120, 40, 12) and not has_green_pixel(frame, 120, 40, 12)


def test_screen_effect_tracks_dynamic_input(harness):
    depth = [0]
    harness.effects.play_effect("green_vignette", depth=lambda: depth[0])
    assert not has_green_pixel(harness.step_and_render(1), -190, -110)
    depth[0] = 7
    frame = harness.step_and_render(1)
    assert has_green_pixel(frame, -190, -110) and not has_green_pixel(frame, 60, 0)


def test_hit_flash_affects_only_target_and_does_not_stack(harness):
    harness.view.style.show_damage_numbers = False
    spawn_dummy(harness.battle, -120, 40, health=1e6, max_health=1e6)
    baseline_frame = harness.step_and_render(30)

    def measure_flash(frame, x):
        """Return the brightness gain around the unit at `x`, and the alpha of its `flash_color`."""
        (unit_batch,) = frame.scene[RenderLayer.UNITS].get_batches()
        brightness_gain = frame.get_region(x, 40, 12).mean() - baseline_frame.get_region(x, 40, 12).mean()
        return brightness_gain, int(unit_batch.records["flash_color"][abs(unit_batch.records["x"] - x) < 1][0] >> 24)

    fire_bullet_at(harness.battle, harness.unit, 1)
    held_frame = harness.step_and_render(12)
    assert measure_flash(held_frame, 120)[0] > 25 and measure_flash(held_frame, 120)[1] == 51
    assert abs(measure_flash(held_frame, -120)[0]) < 3 and measure_flash(held_frame, -120)[1] == 0
    assert 0 < measure_flash(harness.step_and_render(3), 120)[1] < 51
    assert measure_flash(harness.step_and_render(4), 120)[1] == 0
    for _ in range(40):
        fire_bullet_at(harness.battle, harness.unit, 1)
        run_with_view(harness.battle, 1, view=harness.view)
    assert 0 < measure_flash(harness.step_and_render(0), 120)[1] < 10


def test_invalid_play_warns_once_and_returns_none(renderer, library, caplog):
    effects = EffectHarness(renderer, library).effects
    for _ in range(3):
        for effect_id in ("dto", "directed", "link", "attached"):
            assert effects.play_effect(effect_id) is None
        assert effects.play_effect("burst", parameters={"count": -1}) is None
    assert caplog.messages == [
        "dto: unknown effect 'dto'; did you mean 'dot'?",
        "directed: needs the input 'normal'",
        "link: needs the input 'endpoints'",
        "attached: needs a parent",
        "burst.count: -1 is not a number from 0 to 20000",
    ]


def test_instance_limit_evicts_oldest_finite_effect_only(renderer, library):
    effects = EffectHarness(renderer, library).effects
    finite_instances = [effects.play_effect("finite") for _ in range(MAX_ACTIVE_EFFECTS + 1)]
    assert (
        len(effects.instances) == MAX_ACTIVE_EFFECTS
        and finite_instances[0].has_ended
        and not finite_instances[-1].has_ended
    )
    lasting_instances = [effects.play_effect("green_vignette") for _ in range(MAX_ACTIVE_EFFECTS + 1)]
    assert (
        len(effects.instances) == MAX_ACTIVE_EFFECTS
        and not lasting_instances[0].has_ended
        and lasting_instances[-1] is None
    )


def test_full_ring_buffer_keeps_newest_particles(renderer, library):
    harness = EffectHarness(renderer, library)
    for x in range(10):
        harness.effects.play_effect("burst", (1000 + x, 0), parameters={"count": 20000})
    scene = renderer.begin_frame(FRAME_SIZE).scene
    harness.view.draw(scene, harness.battle)
    (particle_batch,) = scene[RenderLayer.PARTICLES].get_batches()
    assert len(particle_batch.records) == PARTICLE_CAPACITY >= 100_000
    assert np.count_nonzero(particle_batch.records["transform"][:, 0] == 1009) == 20000


def test_card_overrides_effect_and_unknown_id_warns(renderer, library, caplog):
    card = make_action_card("test_card", stats={"speed": 900}) | {"effects": {"hit": "dot", "flight": "nothing"}}
    harness = EffectHarness(renderer, library, make_model(cards=[card]))
    equip_player(harness.battle, [make_wand("test_card")])
    run_with_view(harness.battle, 1, PlayerInput(aim_x=120, aim_y=40, buttons=InputButton.FIRE), harness.view)
    assert has_green_pixel(harness.step_and_render(14), 106, 35, 16)
    assert [message[:24] for message in caplog.messages] == ["unknown effect 'nothing'"]


def test_replacing_library_stops_removed_effects_and_keeps_battle_inputs(renderer, library):
    harness = EffectHarness(renderer, library)
    green_vignette = harness.effects.play_effect("green_vignette", depth=1)
    harness.view.style.effect_library = EffectLibrary()
    harness.battle.player_unit.health = 1
    frame = harness.step_and_render(2)
    assert green_vignette.has_ended and frame[-195, -115][0] > 60
