"""The stages of a tick, in execution order."""

from collections.abc import Callable
from time import perf_counter

from game.sim import (
    collision,
    deaths,
    motion_control,
    patterns,
    pickups,
    player,
    skills,
    statuses,
    tick_lifecycle,
    triggers,
    unit_ai,
    volleys,
    wands,
    waves,
    zones,
)
from game.sim.battle import Battle
from game.state.player import PlayerInput

STAGES: dict[str, Callable[[Battle], None]] = {
    "begin": tick_lifecycle.begin_tick,
    "waves": waves.spawn_scheduled_enemies,
    "player": player.move_player,
    "units": unit_ai.update_ai,
    "grid": unit_ai.update_grids,
    "aim": player.update_aim,
    "skills": skills.update_skills,
    "casts": wands.execute_casts,  # includes the payloads triggered in the previous tick
    "patterns": patterns.update_patterns,
    "volleys": volleys.fire_volleys,
    "guidance": motion_control.update_controllers,
    "integrate": motion_control.integrate_bullets,
    "hits": collision.resolve_collisions,
    "pattern shots": patterns.spawn_pattern_bullets,
    "zones": zones.update_zones,
    "statuses": statuses.update_statuses,
    "triggers": triggers.fire_triggers,
    "deaths": deaths.process_deaths,
    "pickups": pickups.update_pickups,
    "blocks": tick_lifecycle.collect_stat_blocks,
}


def step(battle: Battle, player_input: PlayerInput, timings: dict[str, float] | None = None) -> None:
    """Advance the battle by one tick. If `timings` is given, store each stage's duration in it, in seconds."""
    battle.player_input = player_input
    start_time = perf_counter()
    for name, stage in STAGES.items():
        stage(battle)
        if timings is not None:
            end_time = perf_counter()
            timings[name] = end_time - start_time
            start_time = end_time
