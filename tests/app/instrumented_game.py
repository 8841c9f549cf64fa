"""Runs the real game, and writes its status to a JSON file after each frame.

Usage: `python -m tests.app.instrumented_game STATUS_FILE ARGUMENTS...`
"""

import json
import sys
from pathlib import Path

from game.app.main_loop import MainLoop
from game.cli.main import main
from game.state.player import InputButton
from game.ui.screens.run import RunScreen


def get_status(loop):
    screens = loop.context.stack.screens
    status = {"screen": type(screens[-1]).__name__ if screens else "", "frame": loop.display.window.frames}
    status["widgets"] = {str(key): target.rect.center for key, target in loop.ui.focus.targets.items()}
    status |= {"focus": str(loop.ui.focus.key), "size": loop.display.window.buffer_size}
    for run in (screen.run for screen in screens if isinstance(screen, RunScreen)):
        player = run.battle.player_unit
        state = run.battle.state
        status |= {
            "tick": run.battle.tick,
            "wave": run.wave,
            "phase": run.phase.key,
            "shots": int(state.clock.bullet_count),
        }
        status |= {"x": player.x, "vx": player.vx, "face_x": player.facing_x, "face_y": player.facing_y}
        status |= {"dashed": int(state.player.last_dash_tick) > 0, "seed": run.progress.setup.seed}
        status["aims_by_hand"] = bool(run.battle.player_input.buttons & InputButton.FIRE)
        status["damage"] = state.damage_stats.get_slot_totals(0).tolist()
        status["wands"] = [[slot.spell_id for slot in wand.slots] for wand in run.progress.wands]
    return status


if __name__ == "__main__":
    status_path = Path(sys.argv[1])
    run_frame = MainLoop.run_frame

    def run_frame_and_report(loop, dt):
        run_frame(loop, dt)
        temporary_path = status_path.with_suffix(".new")
        temporary_path.write_text(json.dumps(get_status(loop)))
        temporary_path.replace(status_path)

    MainLoop.run_frame = run_frame_and_report
    sys.exit(main(sys.argv[2:]))
