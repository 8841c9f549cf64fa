"""Builds a battle from a `Scene`, simulates it and reports the final state."""

from collections.abc import Callable
from typing import Any

import numpy as np

from game.content.enums import Status
from game.content.model import DUMMY_KIND, ContentModel
from game.core.deterministic_math import normalize_vector
from game.core.records import set_fields
from game.run.scene_schema import Scene, SceneBullet, SceneEnemy, ScenePlayer
from game.sim.arena_editing import copy_stat_block, create_plain_stat_block, insert_bullets
from game.sim.battle import Battle, create_battle, equip_player, spawn_unit
from game.sim.integrators import Integrator
from game.sim.step import step
from game.state.battle_state import TEST_ARENA_SIZE
from game.state.bullets import CANCELLED_TICK, MAX_HIT_HISTORY
from game.state.checksum import compute_checksum
from game.state.clock import decode_limit_warnings
from game.state.player import PlayerInput
from game.state.units import MAX_STATUSES, SLOT_MASK, LifecycleState, Side


class SceneRunner:
    def __init__(self, model: ContentModel, scene: Scene, integrator: Integrator | None = None) -> None:
        self.scene = scene
        self.battle = create_battle(model, scene.seed, integrator=integrator, arena_size=TEST_ARENA_SIZE)
        _configure_player(self.battle, scene.player)
        self._enemy_slots = np.array([_add_enemy(self.battle, enemy) for enemy in scene.enemies], np.intp)
        _add_bullets(self.battle, scene.bullets)
        self._limit_warnings = self.battle.state.clock.limit_warnings
        self._enemy_snapshots = self.battle.state.units.records[self._enemy_slots]
        """The last known record of each scene enemy, because a summoned unit may reuse a dead enemy's slot."""

    def run(self, after_tick: Callable[[Battle], None] = lambda battle: None) -> None:
        state = self.battle.state
        for _ in range(self.scene.ticks):
            previous_kill_count = state.clock.kill_count
            step(self.battle, PlayerInput())
            self._limit_warnings |= state.clock.limit_warnings
            if state.clock.kill_count != previous_kill_count:
                self._snapshot_enemies()
            after_tick(self.battle)
        self._snapshot_enemies()

    def _snapshot_enemies(self) -> None:
        records = self.battle.state.units.records
        has_same_handle = records["handle"][self._enemy_slots] == self._enemy_snapshots["handle"]
        self._enemy_snapshots[has_same_handle] = records[self._enemy_slots[has_same_handle]]

    def build_report(self) -> dict[str, Any]:
        state, player_unit = self.battle.state, self.battle.player_unit
        return {
            "checksum": compute_checksum(state),
            "integrator": self.battle.integrator.name,
            "shots": state.clock.bullet_count,
            "notices": sorted(warning.key for warning in decode_limit_warnings(self._limit_warnings)),
            "player": {"pos": [player_unit.x, player_unit.y], "hp": player_unit.health},
            "enemies": self._report_enemies(),
            "bullets": self._report_bullets(),
        }

    def _report_enemies(self) -> list[dict[str, Any]]:
        reports = []
        for enemy in self._enemy_snapshots:
            is_alive = enemy.lifecycle == LifecycleState.ACTIVE
            start_index = (enemy.handle & SLOT_MASK) * MAX_STATUSES
            statuses = self.battle.state.statuses[start_index : start_index + enemy.status_count * is_alive]
            reports.append(
                {
                    "pos": [enemy.x, enemy.y],
                    "hp": enemy.health,
                    "hits": enemy.hit_count,
                    "alive": bool(is_alive),
                    "statuses": {Status(instance.status).key: instance.stack_count for instance in statuses},
                }
            )
        return reports

    def _report_bullets(self) -> list[dict[str, Any]]:
        state = self.battle.state
        alive_indices = (self._enemy_snapshots["lifecycle"] == LifecycleState.ACTIVE).nonzero()[0]
        enemy_index_by_slot = dict(zip(self._enemy_slots[alive_indices].tolist(), alive_indices.tolist()))
        reports_by_serial = {}
        for side, bullets in zip(Side, state.bullet_pools):
            live_indices = (bullets.end_tick[: bullets.header.count] != CANCELLED_TICK).nonzero()[0]
            kinematics = bullets.kinematics
            records = bullets.records[live_indices]
            stat_blocks = state.stat_blocks.records
            block_indices = bullets.block_index[live_indices]
            positions = np.stack([kinematics.x[live_indices], kinematics.y[live_indices]], 1)
            directions = np.stack([kinematics.dx[live_indices], kinematics.dy[live_indices]], 1)
            velocities = directions * kinematics.speed[live_indices, None]
            damages = stat_blocks["scaled_damage"][block_indices] * records["multiplier"]
            homing_rates = stat_blocks["homing"][block_indices]
            target_slots = kinematics.target_slot[live_indices]
            columns = (records["serial"], positions, velocities, damages, homing_rates, target_slots)
            for serial, position, velocity, damage, homing, target in zip(*(column.tolist() for column in columns)):
                reports_by_serial[serial] = {
                    "pos": position,
                    "vel": velocity,
                    "damage": damage,
                    "homing": homing,
                    "target": enemy_index_by_slot.get(target),
                    "hostile": side is Side.HOSTILE,
                }
        return [reports_by_serial[serial] for serial in sorted(reports_by_serial)]


def _configure_player(battle: Battle, player: ScenePlayer) -> None:
    equip_player(battle, [player.wand] if player.wand else [])
    x, y = player.pos
    facing_x, facing_y, _ = normalize_vector(*player.aim)
    set_fields(
        battle.player_unit,
        x=x,
        y=y,
        previous_x=x,
        previous_y=y,
        facing_x=facing_x,
        facing_y=facing_y,
        is_ai_disabled=True,
        knockback_scale=0,
    )
    battle.player_unit.health *= player.hp_fraction
    battle.state.player.free_cast_count = player.casts


def _add_enemy(battle: Battle, enemy: SceneEnemy) -> int:
    kind_index = battle.model.kind_index_by_id[enemy.kind.lower()] if enemy.kind else DUMMY_KIND
    slot = spawn_unit(battle, kind_index, *enemy.pos)
    overrides = {"health": enemy.hp, "max_health": enemy.hp, "radius": enemy.radius, "armor": enemy.armor}
    overrides |= {"vx": enemy.vel[0], "vy": enemy.vel[1]}
    specified_fields = {name: value for name, value in overrides.items() if value is not None}
    set_fields(battle.state.units.records[slot], **specified_fields)
    return slot


def _add_bullets(battle: Battle, bullets: tuple[SceneBullet, ...]) -> None:
    if not bullets:
        return
    state = battle.state
    field_names = ("side", "radius", "scaled_damage", "homing", "bounce", "pierce", "accel")
    stats = np.array(
        [
            (bullet.hostile, bullet.radius, bullet.damage, bullet.homing, bullet.bounce, bullet.pierce, bullet.accel)
            for bullet in bullets
        ]
    )
    # Clamp `homing` to half a turn per tick, and `bounce` and `pierce` to the most hits that a bullet can make.
    stats[:, 3:6] = np.minimum(stats[:, 3:6], (np.pi * 60, MAX_HIT_HISTORY, MAX_HIT_HISTORY))
    # Insert one bullet more than each pool holds, so that an overflow raises its limit warning.
    is_within_capacity = np.where(
        stats[:, 0],
        np.cumsum(stats[:, 0]) <= state.capacity.hostile_bullets + 1,
        np.cumsum(1 - stats[:, 0]) <= state.capacity.friendly_bullets + 1,
    )
    unique_stats, unique_indices = np.unique(stats[is_within_capacity], axis=0, return_inverse=True)
    block_indices = copy_stat_block(battle, create_plain_stat_block(battle, Side.FRIENDLY, 0), len(unique_stats))
    for name, column in zip(field_names, unique_stats.T):
        state.stat_blocks.records[name][block_indices] = column
    initial_states = np.array([(*bullet.pos, *bullet.vel, bullet.life) for bullet in bullets])
    insert_bullets(battle, block_indices[unique_indices.ravel()], initial_states[is_within_capacity])
