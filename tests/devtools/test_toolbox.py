import subprocess
import sys

import numpy as np
import pygame
import pytest
from pygame.event import Event
from slimgui import imgui

from game.devtools.integrator_tool import ComparingIntegrator
from game.devtools.profiler import get_pool_usage
from game.run.commands import RetireCommand
from game.sim.integrators import CpuIntegrator
from game.sim.step import STAGES
from game.state.checksum import compute_checksum
from game.state.spell_vm import SpellOp
from game.state.units import Side
from game.ui.editor.range import RangeScreen
from game.ui.screens.run import start_run
from game.ui.widgets.input_state import InputState
from tests.support import SPARK_BOLT_ID, make_wand, spawn_unit_by_id


def begin_run(harness, *cards):
    start_run(harness.context, harness.context.career.create_setup(seed=1, wand=make_wand(*cards) if cards else None))
    harness.run_frames(count=2)
    return harness.session.run


def test_the_game_does_not_import_the_tools():
    script = (
        "import sys, game.cli.main, game.app.launch, game.app.main_loop, game.ui.screens.title; print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "game.app.main_loop" in modules and "slimgui" not in modules and "devtools" not in modules


def test_pause_step_and_time_scale_control_the_tick_count(harness):
    battle = begin_run(harness).battle
    harness.press_key(pygame.K_F5)
    tick = battle.tick
    harness.click_widget("Step  F6")
    harness.press_key(pygame.K_F6)
    assert battle.tick == tick + 2
    harness.click_widget("Pause  F5")
    harness.session.clock.time_scale = 0.25
    tick = battle.tick
    harness.run_frames(count=20)
    assert battle.tick == tick + 5
    harness.press_key(pygame.K_F5)
    harness.press_key(pygame.K_F1)
    tick = battle.tick
    harness.run_frames(count=20)
    assert battle.tick == tick + 20


@pytest.mark.parametrize("is_hidden", [False, True])
def test_a_run_is_ranked_only_if_the_tools_stay_hidden(harness, is_hidden):
    if is_hidden:
        harness.press_key(pygame.K_F1)
    run = begin_run(harness)
    run.progress.cleared = 1
    run.send_command(RetireCommand())
    assert len(harness.context.career.leaderboard_entries) == is_hidden
    assert bool(harness.widgets) != is_hidden


def test_the_game_receives_only_uncaptured_events(harness):
    harness.click_widget("Profiler")
    assert pygame.MOUSEBUTTONDOWN not in [event.type for event in harness.unhandled_events]
    harness.click_at((300, 400))
    assert pygame.MOUSEBUTTONDOWN in [event.type for event in harness.unhandled_events]


def test_the_profiler_measures_frames_ticks_and_pools(harness):
    state = begin_run(harness).battle.state
    image_without_profiler = np.array(harness.capture_image())
    profiler = harness.open_tool("Profiler")
    harness.run_frames(count=40)
    assert (np.array(harness.capture_image())[100:600, 950:1250] != image_without_profiler[100:600, 950:1250]).any(
        axis=2
    ).mean() > 0.9
    assert all(seconds > 0 for section, seconds in profiler.frame_timings[-1].items() if section != "ticks")
    assert profiler.frame_timings[-1]["ticks"] == pytest.approx(sum(profiler.tick_timings[-1].values()))
    assert profiler.gpu_seconds and harness.renderer.uploaded_bytes > 1000
    assert set(STAGES) <= set(harness.texts)
    assert get_pool_usage(state)["units"] == (state.units.header.count, state.capacity.units + 1)


def test_a_clicked_unit_shows_its_statuses_and_skill_stage(harness):
    battle = begin_run(harness, "action_fireball").battle
    inspector = harness.open_tool("Inspector")
    unit = spawn_unit_by_id(battle, "mortar", 150, 0, health=1e6, max_health=1e6)
    harness.run_frames()
    harness.click_at(harness.session.screen.controller.view.camera.world_to_screen(unit.x, unit.y))
    assert inspector.selected_unit.handle == unit.handle
    seen_texts = set()
    for _ in range(100):
        harness.run_frames(dt=0.05)
        seen_texts |= {text.split(",")[0] for text in harness.texts}
    assert {"mortar", "burn", "winding up"} <= seen_texts


def test_each_overlay_draws_over_the_battle(harness):
    battle = begin_run(harness, "modifier_homing", SPARK_BOLT_ID).battle
    harness.open_tool("Inspector")
    spawn_unit_by_id(battle, "dummy", 380, 0)
    bullets = battle.state.friendly_bullets
    while not (bullets.kinematics.target_slot[: bullets.header.count] >= 0).any():
        harness.run_frames()
    harness.press_key(pygame.K_F5)
    images = [np.array(harness.capture_image())]
    for overlay in ("Grid", "Hitboxes", "Homing locks"):
        harness.click_widget(overlay)
        images.append(np.array(harness.capture_image()))
    battle_regions = np.array(images, int)[:, 300:420, 680:1050]
    assert all((abs(np.diff(battle_regions, axis=0)).max(axis=3) > 40).sum(axis=(1, 2)) > 40)


def test_spawn_tool_spawns_units_grants_items_and_jumps_waves_in_a_run(harness):
    run = begin_run(harness)
    harness.open_tool("Spawn")
    harness.type_text("##name", "brute+volatile")
    harness.type_text("##count", "7")
    harness.click_widget("Spawn##now")
    units = run.battle.state.units
    assert (units.get_live_records()["kind"] == run.model.kind_index_by_id["brute+volatile"]).sum() == 7
    harness.click_widget("Kill all")
    assert run.battle.state.clock.kill_count >= 7
    harness.type_text("##item", "modifier_homing")
    harness.click_widget("Give")
    assert "modifier_homing" in run.progress.list_owned_ids()
    harness.type_text("##wave", "10")
    harness.click_widget("Jump")
    assert (run.wave, run.battle.state.wave.remaining_boss_count) == (10, 1)


def test_spawn_tool_spawns_patterns_and_pickups_and_jumps_waves_in_the_range(harness):
    harness.open_tool("Spawn")
    harness.click_widget("Go to the range")
    harness.type_text("##wave", "3")
    harness.click_widget("Jump")
    state = harness.session.battle.state
    assert state.wave.number == 3
    harness.select_option("##category", "Pattern")
    harness.type_text("##name", "elite_nova")
    harness.click_widget("Spawn##now")
    harness.select_option("##category", "Pickup")
    harness.run_frames(Event(pygame.KEYDOWN, key=pygame.K_LSHIFT, mod=pygame.KMOD_SHIFT))
    harness.click_at((1200, 600))
    assert state.hostile_bullets.header.count > 0
    camera = harness.session.screen.controller.view.camera
    assert state.pickups.get_live_records()["x"][-1] == pytest.approx(camera.screen_to_world(1200, 600)[0], abs=30)


def test_integrators_agree_and_the_first_mismatch_is_reported(harness):
    battle = begin_run(harness, "modifier_homing", "action_shotgun").battle
    spawn_unit_by_id(battle, "dummy", 380, 0)
    tool = harness.open_tool("Integrators")
    harness.click_widget("gpu")
    assert battle.integrator.name == "gpu"
    harness.click_widget("Run both")
    harness.run_frames(count=40)
    assert tool.comparator.compared_count > 0
    assert harness.has_text("every bit is the same")
    assert not harness.has_text("not run")

    class DriftingIntegrator(CpuIntegrator):
        name = "gpu"

        def step(self, bullets, count):
            super().step(bullets, count)
            bullets.kinematics.y[2:count] += 0.5

    tool.comparator = ComparingIntegrator(CpuIntegrator(), DriftingIntegrator())
    harness.run_frames(count=60)
    assert (tool.comparator.first_mismatch.bullet_index, tool.comparator.first_mismatch.column) == (2, "y")
    assert harness.session.clock.is_paused and harness.has_text(f"(row 2) differs in tick {battle.tick}")
    harness.click_widget("Integrators")
    assert battle.integrator is harness.context.integrator


def test_the_debugger_steps_through_a_cast_and_its_payload(harness):
    loop = {"spell_id": "logic_loop", "args": {"count": 2, "size": 1}}
    cards = loop, "modifier_homing", "logic_if_enemy_nearby", SPARK_BOLT_ID, "trigger_on_hit", "action_chain_bolt"
    battle = begin_run(harness, *cards).battle
    spawn_unit_by_id(battle, "dummy", 120, 0)
    debugger = harness.open_tool("Spell VM")
    harness.click_widget("Cast now")
    trace = debugger.trace
    ops = [SpellOp(trace.get_instruction(step).op).name for step in range(len(trace.steps))]
    assert ops == ["LOOP", "MODIFY", "NEXT", "MODIFY", "NEXT", "IF", "FIRE", "TRIGGER"]
    harness.click_widget("Next op")
    assert harness.has_text("+3") and not harness.has_text("+6")
    for _ in range(9):
        harness.click_widget("Next op")
    assert debugger.step_index == 7 and trace.steps[7].remaining_op_count == trace.op_limit - 6
    assert harness.has_text("+6")
    assert harness.has_text("On hit")
    assert harness.has_text(f"cast > {trace.get_card(3).card.name.en}")
    harness.click_widget("Catch a payload")
    harness.run_frames(count=40)
    assert harness.session.clock.is_paused and harness.has_text("Payload at depth 1")
    assert debugger.trace.get_card(debugger.trace.get_line(0)).card.id == "action_chain_bolt"
    assert len(debugger.trace.steps) == 1


def test_open_tools_do_not_change_the_checksum(create_harness):
    def run_and_checksum(harness, uses_tools):
        battle = begin_run(harness, SPARK_BOLT_ID, "trigger_on_hit", SPARK_BOLT_ID).battle
        for tool in harness.toolbox.tools[:5] if uses_tools else ():
            tool.is_open = True
        if uses_tools:
            harness.toolbox.tools[4].wand_index = 0
            harness.toolbox.tools[4].break_on = "payload"
        while battle.tick < 200:
            harness.session.clock.is_paused = False
            harness.run_frames()
        assert battle.state.units.count_active(Side.HOSTILE)
        return compute_checksum(battle.state)

    harness = create_harness()
    assert run_and_checksum(harness, False) == run_and_checksum(harness, True)


def test_screens_are_laid_out_below_the_visible_menu_bar(harness):
    def get_top_widget_y():
        harness.run_frames(count=2)
        ui = harness.context.run_frame(harness.renderer.begin_frame(harness.size), InputState(), 1 / 60)
        return min(target.rect.y for target in ui.focus.targets.values())

    harness.context.stack.push(RangeScreen(harness.context))
    assert get_top_widget_y() > imgui.get_frame_height()
    harness.press_key(pygame.K_F1)
    assert get_top_widget_y() < imgui.get_frame_height()
