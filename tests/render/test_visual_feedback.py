import itertools

import moderngl
import numpy as np
import pytest

from game.bots import BOT_FACTORIES
from game.content.enums import Element
from game.content.model import load_model
from game.core.deterministic_math import DT, TICKS_PER_SECOND
from game.render.battle_view import BattleView
from game.render.damage_numbers import MAX_DAMAGE_NUMBERS, format_damage
from game.render.effects.dispatcher import PARTICLE_BUDGET_PER_TICK
from game.render.effects.library import load_effect_library
from game.render.effects.screen import MAX_SHAKE_AMPLITUDE
from game.render.offscreen import open_offscreen_renderer
from game.render.palette import PALETTES
from game.render.screenshot import create_origin_view
from game.render.style import RenderStyle
from game.run.commands import UseToolsCommand
from game.run.progress import RunSetup
from game.run.run import create_run
from game.sim.arena_editing import create_plain_stat_block, insert_bullets
from game.sim.battle import equip_player
from game.state.events import CRITICAL_FLAG, EventKind, emit_event
from game.state.player import InputButton, PlayerInput
from game.state.units import Side
from gpu.draw_list import RenderLayer
from tests.render.support import FRAME_SIZE, RenderedFrame, compute_luminance, create_small_battle, run_with_view
from tests.support import (
    fire_bullet_at,
    make_action_card,
    make_model,
    make_wand,
    run_ticks,
    spawn_dummy,
    spawn_unit_by_id,
)

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
COLOR_VISION_MATRICES = {
    "standard": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def compute_contrast_ratio(pixels):
    luminance = compute_luminance(pixels)
    return (luminance.max() + 0.05) / (luminance.min() + 0.05)


def step_with_events(battle, view, *events):
    """Run one tick, emit `events`, each `(kind, detail, slot, amount)`, and update `view`."""
    run_ticks(battle, 1)
    for kind, detail, slot, amount in events:
        unit = battle.state.units.records[slot]
        emit_event(battle.state.events, kind, detail, 0, slot, unit.x, unit.y, amount)
    view.update(battle)


@pytest.mark.parametrize(
    ("palette", "quality"), [*zip(PALETTES, itertools.cycle(["high", "low"])), ("standard", "low")]
)
def test_hostile_bullets_and_player_keep_contrast_under_full_load(renderer, palette, quality):
    renderer.set_quality(quality)
    battle = create_small_battle()
    rng = np.random.default_rng(1)
    view = create_origin_view(FRAME_SIZE)
    view.style.palette = PALETTES[palette]
    view.style.shake_intensity = 0
    for element in list(Element)[1:]:
        bullets = rng.uniform((-190, -110, -90, -90, 9), (190, 110, 90, 90, 9), (4000, 5))
        insert_bullets(battle, create_plain_stat_block(battle, Side.FRIENDLY, 1, element=element), bullets)
    hostile_positions = [(x, y) for x in range(-180, 181, 60) for y in (-90, 90)]
    hostile_bullets = [[x, y, 0, 0, 9] for x, y in hostile_positions]
    insert_bullets(battle, create_plain_stat_block(battle, Side.HOSTILE, 1, radius=6), hostile_bullets)
    player_handle = int(battle.player_unit.handle)
    effect_positions = itertools.cycle([*hostile_positions, (0, 0)])
    for (name, effect), position in zip(load_effect_library().effects.items(), effect_positions):
        available_inputs = {"target": player_handle, "endpoints": (player_handle, position)}
        inputs = {key: available_inputs[key] for key in effect.required_inputs}
        tint = PALETTES[palette].element_colors[len(name) % len(Element)]
        parent = player_handle if effect.placement.key == "socket" else None
        assert view.get_effect_system(battle).play_effect(name, position, tint=tint, parent=parent, **inputs)
    frame = RenderedFrame(renderer, run_with_view(battle, 5, view=view), battle)
    assert frame.count_instances(RenderLayer.FRIENDLY_BULLETS) == 20_000
    assert frame.count_instances(RenderLayer.PARTICLES) > 500
    for x, y in hostile_positions:
        for outline_point in ((x, y + 7), (x, y - 8), (x + 9, y), (x - 10, y)):
            assert compute_contrast_ratio(np.array([frame[x, y], frame[outline_point]])) > 3
    assert compute_contrast_ratio(np.array([frame[0, -2], frame[0, 4]])) > 3
    assert (frame.pixels.min(axis=2) > 225).mean() < 0.03


@pytest.mark.parametrize("name", PALETTES)
def test_palette_colors_are_distinct_under_simulated_color_vision(name):
    colors = np.array([PALETTES[name].danger, *PALETTES[name].element_colors])[:, :3]
    perceived = np.clip(colors**2.2 @ np.transpose(COLOR_VISION_MATRICES[name]), 0, 1) ** (1 / 2.2)
    distances = np.linalg.norm(perceived[:, None] - perceived, axis=2) + np.eye(len(perceived))
    assert distances[0].min() > 0.45 and distances.min() > 0.2


def test_screen_flashes_at_most_three_times_per_second_at_max_speed(renderer):
    renderer.set_quality("low")
    nova = make_action_card("nova", form="blast", stats={"radius": 600, "element": "storm"})
    battle = create_small_battle(make_model(cards=[nova]))
    view = BattleView()
    brightness = []
    overlay_alphas = []
    equip_player(battle, [make_wand("nova")])
    for tick in range(3 * TICKS_PER_SECOND // 2):
        run_with_view(battle, 1, PlayerInput(aim_x=9, buttons=InputButton.FIRE * (tick % 12 == 0)), view)
        if tick % 9 == 0:
            for name in ("bomb_jolt", "player_jolt", "boss_quake"):
                view.get_effect_system(battle).play_effect(name)
        frame = RenderedFrame(renderer, view, battle)
        brightness.append(compute_luminance(frame.pixels).mean())
        overlay_alphas.append(frame.scene.flash_color[3] + frame.scene.edge_tint[3])
    assert 1 <= np.count_nonzero(np.diff(overlay_alphas, prepend=0) > 0.01) <= 3
    # WCAG defines a flash as a luminance rise of 0.1. This test uses half that threshold.
    rises = np.split(brightness, np.nonzero(np.diff(brightness) < 0)[0] + 1)
    assert sum(np.ptp(rise) > 0.05 for rise in rises) <= 3


def test_settings_scale_shake_and_flash_and_shake_is_capped(renderer):
    def measure_bomb_feedback(**settings):
        battle = create_small_battle()
        view = BattleView(RenderStyle(**settings))
        for _ in range(50):
            view.get_effect_system(battle).play_effect("bomb_jolt")
        scene = RenderedFrame(renderer, run_with_view(battle, 1, view=view), battle).scene
        return np.hypot(*view.camera.shake_offset), scene.flash_color[3], view.camera.screen_to_world(0, 0)

    shake, flash, corner_position = measure_bomb_feedback()
    disabled_shake, reduced_flash, unshaken_position = measure_bomb_feedback(shake_intensity=0, flash_intensity=0.25)
    assert disabled_shake == 0 < shake <= MAX_SHAKE_AMPLITUDE
    assert reduced_flash == pytest.approx(flash / 4) and flash > 0
    assert corner_position == unshaken_position


@pytest.mark.parametrize(("kind", "has_hit_stop"), [("imp", False), ("imp+colossal", True), ("player", True)])
def test_hit_stop_triggers_only_on_player_damage_and_elite_kills(kind, has_hit_stop):
    battle = create_small_battle()
    if kind == "player":
        fire_bullet_at(battle, battle.player_unit, 5, Side.HOSTILE)
    else:
        fire_bullet_at(battle, spawn_unit_by_id(battle, kind, 150, 0), 1e6)
    view = run_with_view(battle, 1)
    stopped_seconds = sum(DT - view.consume_hit_stop(DT) for _ in range(20))
    assert (0.05 <= stopped_seconds <= 0.08) if has_hit_stop else stopped_seconds == 0


def test_damage_numbers_merge_per_target_with_separate_criticals(renderer):
    battle = create_small_battle()
    view = create_origin_view(FRAME_SIZE)
    spawn_dummy(battle, -120, 40)
    spawn_dummy(battle, 120, 40)
    for _ in range(5):
        step_with_events(battle, view, *[(EventKind.APPLY_DAMAGE, 0, slot, 10) for slot in (1, 1, 2)])
    step_with_events(battle, view, (EventKind.APPLY_DAMAGE, CRITICAL_FLAG, 2, 1234))
    damage_numbers = view.get_renderers(battle).damage_numbers.records
    assert sorted(damage_numbers["total_damage"][damage_numbers["is_active"]]) == [50, 100, 1234]
    frame = RenderedFrame(renderer, view, battle)
    assert frame.count_instances(RenderLayer.NUMBERS) == 2 * len("50" + "100" + "1.2K!")
    critical_pixels = frame.get_region(120, -12, 12).reshape(-1, 3)
    assert np.count_nonzero((critical_pixels[:, 0] > 230) & (critical_pixels[:, 2] < 150)) > 30
    view.style.show_damage_numbers = False
    assert RenderedFrame(renderer, view, battle).count_instances(RenderLayer.NUMBERS) == 0
    view.style.show_damage_numbers = True
    run_with_view(battle, 40, view=view)
    assert RenderedFrame(renderer, view, battle).count_instances(RenderLayer.NUMBERS) == 0


@pytest.mark.parametrize(
    ("total_damage", "expected"),
    [(0.2, "1"), (999, "999"), (999.7, "1.0K"), (9970, "10K"), (3.4e8, "340M"), (1e30, "999T")],
)
def test_damage_is_formatted_compactly(total_damage, expected):
    glyph_indices = np.zeros(6, np.int32)
    length = format_damage(total_damage, False, glyph_indices)
    assert "".join("0123456789.KMBT"[index] for index in glyph_indices[:length][::-1]) == expected


def test_particles_and_damage_numbers_are_bounded_under_load():
    battle = create_small_battle()
    view = create_origin_view((900, 600))
    for slot in range(60):
        spawn_dummy(battle, slot % 10 * 85 - 400, slot // 10 * 90 - 250)
    event_kinds = EventKind.BULLET_HIT, EventKind.APPLY_DAMAGE
    hits = [(kind, index % 6, index % 60 + 1, 5) for index in range(420) for kind in event_kinds]
    view.get_effect_system(battle).detail = 0.1
    spawned_counts = []
    for _ in range(60):
        step_with_events(battle, view, *hits)
        spawned_counts.append(int(view.get_effect_system(battle).particles.cursor.head))
    assert 0.5 < (spawned_counts[-1] - spawned_counts[29]) / 30 / (0.1 * PARTICLE_BUDGET_PER_TICK) < 1.5
    assert 10 < np.count_nonzero(view.get_renderers(battle).damage_numbers.records["is_active"]) <= MAX_DAMAGE_NUMBERS


def test_effects_change_no_checksum_and_leak_no_gl_objects(renderer, monkeypatch):
    gl_objects = []

    def track_created_objects(create):
        def create_and_record(*args, **kwargs):
            gl_objects.append(create(*args, **kwargs))
            return gl_objects[-1]

        return create_and_record

    for name in ("texture", "framebuffer", "program", "buffer", "vertex_array"):
        monkeypatch.setattr(renderer.ctx, name, track_created_objects(getattr(renderer.ctx, name)))

    def play_wave(wave, wave_renderer):
        run = create_run(load_model(), RunSetup(seed=4))
        run.send_command(UseToolsCommand(wave=wave))
        bot = BOT_FACTORIES["careless"](run)
        view = BattleView()
        for tick in range(200):
            run.step(bot.compute_input())
            if wave_renderer:
                view.update(run.battle)
            if wave_renderer and tick % 66 == 0:
                RenderedFrame(wave_renderer, view, run.battle, 0.5)
        return run.compute_checksum()

    def count_live_objects():
        return sum(not isinstance(gl_object.mglo, moderngl.InvalidObject) for gl_object in gl_objects)

    with open_offscreen_renderer(quality="medium") as wave_renderer:
        results = [(play_wave(wave, wave_renderer), count_live_objects()) for wave in (5, 12) * 5]
    assert results[-2:] == [(play_wave(5, None), results[3][1]), (play_wave(12, None), results[3][1])]
    assert count_live_objects() == 0


@pytest.mark.parametrize(
    ("skill", "danger_point", "safe_point"),
    [
        ({"fires": {"form": "blast", "stats": {"radius": 60}}}, (150, 58), (150, 80)),
        ({"fires": {"form": "blast", "stats": {"radius": 60, "aim": "at_target"}}}, (0, 58), (150, 58)),
        (
            {"fires": {"form": "blast", "stats": {"radius": 20, "count": 4, "spread": 6.28, "offset": 70}}},
            (150, 88),
            (150, 110),
        ),
        ({"target": "none", "lunge_speed": 400, "lunge_time": 1}, (70, 28), (70, 50)),
    ],
)
def test_windup_telegraph_marks_attack_area(renderer, skill, danger_point, safe_point):
    enemy = {
        "id": "test_enemy",
        "figure": "imp",
        "radius": 30,
        "movement": {"speed": 0},
        "skills": [skill | {"wind_up": 2}],
    }
    battle = create_small_battle(make_model(enemies=[enemy]))
    spawn_unit_by_id(battle, "test_enemy", 150, 0)
    frame = RenderedFrame(renderer, run_with_view(battle, 60), battle)
    assert frame.get_region(*danger_point, 2)[..., 0].max() > 200 > 90 > frame.get_region(*safe_point, 2)[..., 0].max()


def test_floor_changes_every_five_waves(renderer):
    floor_images = []
    for wave_number in (1, 5, 6, 11, 16):
        battle = create_small_battle()
        view = BattleView()
        battle.state.wave.number = wave_number
        view.camera.set_fixed_view(300, 200, 200, 120)
        RenderedFrame(renderer, view, battle)
        floor_images.append(compute_luminance(RenderedFrame(renderer, view, battle).pixels).ravel())
    correlation = np.corrcoef(floor_images)
    assert correlation[0, 1] > 0.999 and (correlation[1:, 1:] - np.eye(4)).max() < 0.95
