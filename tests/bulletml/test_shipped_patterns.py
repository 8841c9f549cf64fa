"""Runs the shipped patterns in real battles."""

import itertools

import numpy as np
import pytest

from game.bulletml.trace import trace_pattern
from game.content.model import load_model
from game.content.patterns import find_pattern_files
from game.core.deterministic_math import DT, TICKS_PER_SECOND
from game.core.directories import get_assets_directory
from game.sim.arena_editing import start_pattern
from game.sim.battle import create_battle
from game.sim.step import step
from game.state.battle_state import BattleCapacity
from game.state.player import MAX_STICK_DEFLECTION, PlayerInput

PATTERN_IDS = list(find_pattern_files([get_assets_directory()]))
BOSS_IDS = ("warden", "matriarch", "tempest", "archmage")
CAPACITY = BattleCapacity(friendly_bullets=16, hostile_bullets=4096, units=4, spawns_per_tick=16, zones=4)

MIN_DISTANCE, MAX_DISTANCE = 250, 600
DECISION_TICKS = 4
"""The period of the bot's decisions."""
TRAILING_TICKS = 240
"""How long the bot keeps dodging after the emitter finishes."""
DIRECTIONS = np.array([0, *np.exp(2j * np.pi * np.arange(8) / 8)], np.complex64)
"""Zero and the eight keyboard directions. Vectors in this module are complex numbers."""
LOOKAHEAD_TICKS = np.array([2, 4, 6, 8, *range(11, 56, 4)], np.float32)
PLANS = [
    *itertools.product(DIRECTIONS, [DECISION_TICKS], DIRECTIONS),
    *itertools.product(DIRECTIONS[1:], range(8, 44, DECISION_TICKS), DIRECTIONS[:1]),
]
"""`(first, ticks, second)`: move in the direction `first` for `ticks`, then in `second` at half speed."""
PATHS = np.array(
    [
        5 * first * np.minimum(LOOKAHEAD_TICKS, ticks) + 2.5 * second * np.maximum(LOOKAHEAD_TICKS - ticks, 0)
        for first, ticks, second in PLANS
    ]
)
"""The player's displacement under each plan, at each of `LOOKAHEAD_TICKS`."""


def choose_dodge_direction(battle, boss_position):
    """Return the first direction of the safest plan, assuming that every bullet keeps its velocity."""
    player_position = complex(battle.player_unit.x, battle.player_unit.y)
    bullets = battle.state.hostile_bullets
    x, y, dx, dy, speed = (column[: bullets.header.count] for column in bullets.columns[:5].view(np.float32))
    offsets = x + 1j * y - player_position
    velocities = (dx + 1j * dy) * speed * DT
    nearby = np.flatnonzero(abs(offsets + velocities * 20) < 200)
    predicted_offsets = offsets[nearby, None, None] + velocities[nearby, None, None] * LOOKAHEAD_TICKS
    edge_distances = abs(PATHS - predicted_offsets) - bullets.radius[nearby, None, None]
    clearance = edge_distances.min(axis=0, initial=99) - battle.player_unit.radius
    range_error = abs(abs(player_position + PATHS - boss_position) - (MIN_DISTANCE + MAX_DISTANCE) / 2)
    cost = np.maximum(9 - clearance, 0) ** 3 + np.maximum(range_error - 140, 0) ** 3 + range_error / 4
    return PLANS[np.argmin((cost / LOOKAHEAD_TICKS).sum(axis=1))][0]


def play_pattern(pattern_id, rank, boss_position, policy):
    """Return the damage taken, the distance to the boss after each decision, and the emitter's duration in ticks."""
    battle = create_battle(load_model(), capacity=CAPACITY)
    battle.state.wave.rank = rank
    start_pattern(battle, pattern_id, boss_position.real, boss_position.imag, damage=1)
    distances = []
    duration_ticks = 0
    while battle.tick < duration_ticks + TRAILING_TICKS:
        stick = policy(battle, boss_position) * MAX_STICK_DEFLECTION
        player_input = PlayerInput(round(stick.real), round(stick.imag))
        for _ in range(DECISION_TICKS):
            step(battle, player_input)
        if battle.state.patterns.emitters.header.count:
            duration_ticks = battle.tick
        distances.append(abs(complex(battle.player_unit.x, battle.player_unit.y) - boss_position))
    return battle.player_unit.max_health - battle.player_unit.health, distances, duration_ticks


def test_every_phase_has_at_least_two_patterns():
    for boss_id, phase in itertools.product(BOSS_IDS, "123"):
        assert sum(pattern_id.startswith(f"{boss_id}_{phase}_") for pattern_id in PATTERN_IDS) >= 2


@pytest.mark.parametrize(("rank", "boss_position"), [(0, 300 - 400j), (1, -310 + 190j)], ids=["easiest", "hardest"])
@pytest.mark.parametrize("pattern_id", PATTERN_IDS)
def test_a_safe_path_exists(pattern_id, rank, boss_position):
    damage, distances, duration_ticks = play_pattern(pattern_id, rank, boss_position, choose_dodge_direction)
    assert damage == 0
    assert MIN_DISTANCE <= min(distances) <= max(distances) <= MAX_DISTANCE
    assert (3 if pattern_id.startswith(BOSS_IDS) else 0) <= duration_ticks / TICKS_PER_SECOND <= 8


def test_a_stationary_player_takes_damage():
    assert play_pattern("warden_1_petals", 0, 300 - 400j, lambda *_: 0j)[0] > 0


@pytest.mark.parametrize("pattern_id", PATTERN_IDS)
def test_a_higher_rank_fires_more_or_faster_or_sooner(pattern_id):
    easy, hard = (trace_pattern(load_model().catalogue.patterns, pattern_id, rank, 0.5, 700) for rank in (0, 1))
    assert len(hard) > len(easy) or hard[:, 4].sum() > easy[:, 4].sum() or hard[-1, 0] < easy[-1, 0]
