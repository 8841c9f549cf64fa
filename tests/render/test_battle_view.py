import pytest

from game.content.enums import Element, Glyph, ModifierMark, Status
from game.content.model import load_model
from game.jit.cache import KERNELS
from game.render.battle_view import BattleView, precompile_render_kernels
from game.render.bullet_instances import POSITION_SCALE
from game.render.screenshot import create_arena_view
from game.sim.arena_editing import clear_hostile_attacks, create_plain_stat_block, insert_bullets
from game.sim.battle import create_battle, equip_player, spawn_unit
from game.sim.step import step
from game.state.checksum import compute_checksum
from game.state.clock import BattleOutcome
from game.state.player import InputButton, PlayerInput
from game.state.units import Side, add_unit
from gpu.draw_list import RenderLayer
from tests.render.support import FRAME_SIZE, SMALL_CAPACITY, RenderedFrame, create_small_battle, run_with_view
from tests.support import make_action_card, make_model, make_wand, spawn_dummy

FIRE_INPUT = PlayerInput(aim_x=100, buttons=InputButton.FIRE)


def spawn_bullets(battle, side, bullets, **stats):
    insert_bullets(battle, create_plain_stat_block(battle, side, 1, **stats), bullets)


def is_danger_color(pixel):
    return pixel[0] > 200 and pixel[1] < 110 and pixel[2] < 150


@pytest.mark.parametrize("quality", ["low", "high"])
def test_bullets_are_drawn_at_interpolated_positions(renderer, quality):
    renderer.set_quality(quality)
    battle = create_small_battle()
    spawn_bullets(battle, Side.FRIENDLY, [[-150, -80, 0, 0, 9]], element=Element.VENOM)
    spawn_bullets(battle, Side.HOSTILE, [[60, 70, 3600, 0, 9]], radius=10)
    view = run_with_view(battle, 1)
    tick_frame = RenderedFrame(renderer, view, battle)
    interpolated_frame = RenderedFrame(renderer, view, battle, alpha=0.5)
    assert tick_frame[-150, -80][1] > 200 > 100 > tick_frame[-150, -60][1]
    assert tick_frame[120, 70].min() == interpolated_frame[90, 70].min() == 255
    assert is_danger_color(tick_frame[120, 78]) and tick_frame[90, 70].max() < 100


def test_offscreen_and_cancelled_bullets_are_culled(renderer):
    battle = create_small_battle()
    spawn_bullets(battle, Side.HOSTILE, [[100, 0, 0, 0, 9], [400, 0, 0, 0, 9]])
    view = run_with_view(battle, 1)
    assert RenderedFrame(renderer, view, battle).count_instances(RenderLayer.HOSTILE_BULLETS) == 1
    assert RenderedFrame(renderer, create_arena_view(battle), battle).count_instances(RenderLayer.HOSTILE_BULLETS) == 2
    clear_hostile_attacks(battle)
    assert RenderedFrame(renderer, view, battle).count_instances(RenderLayer.HOSTILE_BULLETS) == 0


@pytest.mark.parametrize("bullet_count", [40, 1000, 20_000])
def test_many_large_bullets_do_not_occlude_floor(renderer, bullet_count):
    battle = create_small_battle()
    view = run_with_view(battle, 1)
    floor_pixels = RenderedFrame(renderer, view, battle).pixels
    bullets = [(-120, 200 * index / bullet_count - 100, 1, 0, 5) for index in range(bullet_count)]
    spawn_bullets(battle, Side.FRIENDLY, bullets, radius=400)
    is_occluded = abs(RenderedFrame(renderer, view, battle).pixels - floor_pixels).max(axis=2) > 80
    assert 0 < is_occluded.mean() < 0.4


def test_very_large_bullet_centered_offscreen_is_drawn(renderer):
    battle = create_small_battle()
    view = run_with_view(battle, 1)
    spawn_bullets(battle, Side.HOSTILE, [[1700, 0, 0, 0, 9]], radius=1900)
    assert is_danger_color(RenderedFrame(renderer, view, battle)[0, 100])


def test_small_hostile_bullet_is_drawn_over_large_one(renderer):
    battle = create_small_battle()
    spawn_bullets(battle, Side.HOSTILE, [[100, 0, 0, 0, 9]], radius=6)
    spawn_bullets(battle, Side.HOSTILE, [[100, 0, 0, 0, 9]], radius=40)
    assert RenderedFrame(renderer, run_with_view(battle, 1), battle)[100, 7].max() < 60


def test_each_status_renders_distinctly(renderer):
    renderer.set_quality("low")
    battle = create_small_battle()
    unit = spawn_dummy(battle, 100, 0)
    view = run_with_view(battle, 1)
    distinct_images = set()
    for status_mask in (0, *(1 << status for status in Status)):
        unit.status_mask = status_mask
        distinct_images.add(RenderedFrame(renderer, view, battle).get_region(100, 0, 20).tobytes())
    assert len(distinct_images) == len(Status) + 1


def test_each_glyph_and_mark_renders_distinctly(renderer):
    renderer.set_quality("low")
    stats = {"speed": 0, "offset": 120, "radius": 10}
    battle = create_small_battle(
        make_model(cards=[make_action_card(glyph.key, look={"glyph": glyph.key}, stats=stats) for glyph in Glyph])
    )
    equip_player(battle, [make_wand("bolt")])
    view = run_with_view(battle, 1, FIRE_INPUT)
    distinct_images = set()
    stat_block = battle.state.stat_blocks.records[battle.state.friendly_bullets.block_index[0]]
    cards = battle.model.catalogue.cards
    emission_indices = [battle.model.get_emission_index(cards[glyph.key].action) for glyph in Glyph]
    glyph_cases = [(emission_index, 0) for emission_index in emission_indices]
    mark_cases = [(emission_indices[1], 1 << mark) for mark in ModifierMark]
    for emission_index, mark_mask in glyph_cases + mark_cases:
        stat_block.emission = emission_index
        stat_block.mark_mask = mark_mask
        distinct_images.add(RenderedFrame(renderer, view, battle).pixels.tobytes())
    assert len(distinct_images) == len(Glyph) + len(ModifierMark)


@pytest.mark.parametrize(
    ("emission", "inside_point", "outside_point"),
    [
        ({"form": "zone", "stats": {"radius": 50, "offset": 120}}, (120, 48), (120, 80)),
        ({"form": "zone", "outline": "rectangle", "stats": {"radius": 40, "length": 180}}, (150, 38), (150, 70)),
        ({"form": "zone", "outline": "fan", "stats": {"length": 150, "arc": 1}}, (148, 0), (70, 80)),
        ({"form": "beam", "stats": {"radius": 12, "length": 180}}, (150, 0), (150, 50)),
    ],
)
def test_areas_cover_their_shape(renderer, emission, inside_point, outside_point):
    renderer.set_quality("low")
    card = make_action_card("test_id", **emission | {"stats": emission["stats"] | {"element": "venom"}})
    battle = create_small_battle(make_model(cards=[card]))
    equip_player(battle, [make_wand("test_id")])
    view = run_with_view(battle, 1, FIRE_INPUT)
    frame = RenderedFrame(renderer, run_with_view(battle, 2 if emission["form"] == "beam" else 9, view=view), battle)
    assert frame[inside_point][1] > 150 > 110 > frame[outside_point][1]


def test_lob_is_drawn_above_its_shadow_with_landing_telegraph(renderer):
    lob = {"stats": {"motion": "lob", "speed": 200, "blast": 50}}
    enemy = {"id": "test_id", "movement": {"speed": 0}, "skills": [{"wind_up": 0.1, "cooldown": 99, "fires": lob}]}
    battle = create_small_battle(make_model(enemies=[enemy]))
    spawn_unit(battle, battle.model.kind_index_by_id["test_id"], 190, 0)
    view = run_with_view(battle, 1)
    while not battle.state.hostile_bullets.header.count:
        run_with_view(battle, 1, view=view)
    frame = RenderedFrame(renderer, run_with_view(battle, 20, view=view), battle)
    bullet, shadow, landing = (
        frame.scene[layer].get_batches()[-1].records[0]
        for layer in (RenderLayer.HOSTILE_BULLETS, RenderLayer.GROUND, RenderLayer.TELEGRAPHS)
    )
    (y, x), (shadow_y, shadow_x) = (divmod(int(sprite["position"]), 1 << 16) for sprite in (bullet, shadow))
    assert x == shadow_x and y < shadow_y - 10 * POSITION_SCALE
    assert (landing["x"], landing["y"], landing["radius"]) == pytest.approx((0, 0, 50), abs=2)


def test_spawning_unit_is_drawn_as_telegraph_only(renderer):
    battle = create_small_battle()
    add_unit(battle.state.units, battle.model.kind_index_by_id["imp"], Side.HOSTILE, 120, 0, 0, 20)
    view = run_with_view(battle, 15)
    spawning_frame = RenderedFrame(renderer, view, battle)
    spawned_frame = RenderedFrame(renderer, run_with_view(battle, 8, view=view), battle)
    assert spawning_frame.count_instances(RenderLayer.TELEGRAPHS) == 1
    assert spawned_frame.count_instances(RenderLayer.TELEGRAPHS) == 0
    assert spawning_frame.get_region(120, 0, 8)[..., 2].mean() < 70 < spawned_frame.get_region(120, 0, 8)[..., 2].mean()


def test_rendering_changes_no_state_and_compiles_no_kernel(renderer):
    renderer.set_quality("low")
    battle = create_small_battle()
    equip_player(battle, [make_wand("modifier_homing", "action_shotgun", "trigger_on_hit", "action_chain_bolt")])
    kind_ids = [*battle.model.catalogue.enemies, *list(battle.model.kind_index_by_id)[-3:]]
    for index, kind_id in enumerate(kind_ids[:60]):
        spawn_unit(battle, battle.model.kind_index_by_id[kind_id], 20 * index - 400, 200)
    battle.player_unit.health = 1e9
    precompile_render_kernels(create_small_battle())
    render_kernels = [kernel for kernel in KERNELS if kernel.__module__.startswith("game.render")]
    signature_counts = [len(kernel.signatures) for kernel in render_kernels]
    view = BattleView()
    for tick in range(240):
        step(battle, PlayerInput(move_x=60, buttons=InputButton.AUTO_AIM | InputButton.FIRE | InputButton.DASH))
        checksum_before = tick % 20 or compute_checksum(battle.state)
        view.update(battle)
        if tick % 20 == 0:
            RenderedFrame(renderer, view, battle, alpha=0.3)
            assert compute_checksum(battle.state) == checksum_before
    assert [len(kernel.signatures) for kernel in render_kernels] == signature_counts


def test_camera_follows_player_clamps_to_arena_and_converts_coordinates(renderer):
    battle = create_battle(load_model(), capacity=SMALL_CAPACITY)
    view = run_with_view(battle, 60, PlayerInput(move_x=127), BattleView())
    frame = RenderedFrame(renderer, run_with_view(battle, 60, view=view), battle)
    assert frame.camera.screen_to_world(200, 120) == pytest.approx((battle.player_unit.x, 0), abs=1)
    RenderedFrame(renderer, run_with_view(battle, 400, PlayerInput(move_x=127), view), battle)
    assert 0 < view.camera.screen_to_world(FRAME_SIZE[0], 0)[0] - battle.state.clock.half_width < 120
    assert view.camera.world_to_screen(*view.camera.screen_to_world(31, 57)) == pytest.approx((31, 57))


def test_slam_telegraph_shows_radius_and_windup_progress(renderer):
    battle = create_small_battle()
    spawn_unit(battle, battle.model.kind_index_by_id["brute"], 100, 0)
    (batch,) = RenderedFrame(renderer, run_with_view(battle, 30), battle).scene[RenderLayer.TELEGRAPHS].get_batches()
    (slam,) = battle.model.catalogue.enemies["brute"].skills
    assert batch.records["radius"].tolist() == [slam.fires.get_stat("radius")]
    assert batch.records["progress"][0] == pytest.approx(0.5 / slam.wind_up, abs=0.05)


@pytest.mark.parametrize(("outcome", "is_enemy_drawn"), [(BattleOutcome.CLEARED, False), (BattleOutcome.DIED, True)])
def test_outro_removes_enemies_after_clear_but_not_after_death(renderer, outcome, is_enemy_drawn):
    battle = create_small_battle()
    spawn_dummy(battle, 100, 0)
    view = run_with_view(battle, 1)
    battle.state.clock.outcome = outcome
    assert RenderedFrame(renderer, view, battle).count_instances(RenderLayer.UNITS) == 1
    for _ in range(10):
        view.update_outro(battle, 0.1)
    assert RenderedFrame(renderer, view, battle).count_instances(RenderLayer.UNITS) == is_enemy_drawn


def test_offscreen_lob_draws_landing_telegraph(renderer):
    lob = {"stats": {"motion": "lob", "speed": 200, "blast": 50}}
    skill = {"wind_up": 0.1, "cooldown": 99, "range": 500, "fires": lob}
    battle = create_small_battle(make_model(enemies=[{"id": "test_id", "movement": {"speed": 0}, "skills": [skill]}]))
    spawn_unit(battle, battle.model.kind_index_by_id["test_id"], 420, 0)
    frame = RenderedFrame(renderer, run_with_view(battle, 20), battle)
    assert battle.state.hostile_bullets.header.count == 1
    assert frame.count_instances(RenderLayer.HOSTILE_BULLETS) == 0
    assert frame.count_instances(RenderLayer.TELEGRAPHS) == 1


def test_units_are_sorted_back_to_front(renderer):
    battle = create_small_battle()
    for y in (40, -70, 10, -20):
        spawn_dummy(battle, 60, y)
    (unit_batch,) = RenderedFrame(renderer, run_with_view(battle, 1), battle).scene[RenderLayer.UNITS].get_batches()
    assert unit_batch.records["y"].tolist() == [-70, -20, 10, 40]
