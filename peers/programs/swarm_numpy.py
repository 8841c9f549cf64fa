"""The swarm workload in vectorised numpy. peers/README.md defines it."""

import argparse
import json
import math
import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float32]
type Indices = NDArray[np.intp]

WARM_UP_TICKS = 60
DT = 1 / 60
HIT_RADIUS = 22
HOMING_RANGE = 400
SPEED = 350
TURN_COS = math.cos(3 * DT)
TURN_SIN = np.float32(math.sin(3 * DT))
UNLOCKED = -2
"""The target of a bullet that has not searched yet. -1 means that its search failed."""

# Batches keep the temporary arrays in the CPU cache.
SEARCH_BATCH_SIZE = 2048
COLLISION_BATCH_SIZE = 8192


class Grid(NamedTuple):
    """Entries sorted by cell. An enemy has an entry in every cell within HIT_RADIUS, so a bullet reads one cell."""

    cell_start: Indices
    enemy: Indices
    x: Floats
    y: Floats


def expand_ranges(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Return every pair (k, element) of the ranges `starts[k] : starts[k] + counts[k]`, as two arrays."""
    owners = np.repeat(np.arange(len(starts)), counts)
    return owners, (starts - counts.cumsum() + counts).take(owners) + np.arange(len(owners))


class Swarm:
    """Bullets and enemies as a structure of arrays. Bullets with an even index home."""

    def __init__(self, bullet_count: int, enemy_count: int, cell_size: int) -> None:
        self.bullet_count = bullet_count
        self.enemy_count = enemy_count
        self.cell_size = cell_size
        self.grid_side = 4096 // cell_size
        self.cell_offsets = np.arange(math.ceil(2 * HIT_RADIUS / cell_size) + 1)[:, None]
        self.rng = np.random.default_rng(1)
        self.x, self.y, self.vx, self.vy, self.lifetime = np.zeros((5, bullet_count), np.float32)
        self.enemy_x, self.enemy_y, self.damage = np.zeros((3, enemy_count), np.float32)
        self.target = np.empty(bullet_count, np.intp)

        lcg_state = 1  # MINSTD, so that every peer starts with the same enemy positions
        for index in range(2 * enemy_count):
            lcg_state = lcg_state * 48271 % 2147483647
            (self.enemy_y if index & 1 else self.enemy_x)[index // 2] = lcg_state / 2147483647 * 4096
        self._spawn_bullets(np.arange(bullet_count))

    def run_tick(self) -> tuple[int, int]:
        """Return the tick's hit count and lock count."""
        dx, dy = 2048 - self.enemy_x, 2048 - self.enemy_y
        distance = np.sqrt(dx * dx + dy * dy)
        self.enemy_x[:] += dx * (60 * DT) / distance
        self.enemy_y[:] += dy * (60 * DT) / distance
        arrived = np.flatnonzero(distance < 200)
        self.enemy_x[arrived], self.enemy_y[arrived] = self.rng.random((2, len(arrived)), np.float32) * 4096
        grid = self._build_grid()
        unlocked = np.flatnonzero(self.target[::2] == UNLOCKED) * 2
        for start in range(0, len(unlocked), SEARCH_BATCH_SIZE):
            self._lock_targets(unlocked[start : start + SEARCH_BATCH_SIZE], grid)
        self._steer_bullets()
        self.x[:] += self.vx * DT
        self.y[:] += self.vy * DT
        self.lifetime[:] -= DT
        hit_count = self._collide_bullets(grid)
        self._spawn_bullets(np.flatnonzero(self.lifetime <= 0))
        return hit_count, len(unlocked)

    def _to_cell(self, coordinates: Floats) -> Indices:
        scaled = coordinates * np.float32(1 / self.cell_size)
        return np.clip(scaled, 0, self.grid_side - 1, out=scaled).astype(np.intp)

    def _spawn_bullets(self, bullets: Indices) -> None:
        uniform = self.rng.random((4, len(bullets)), np.float32)
        angle = uniform[2] * np.float32(math.tau)
        self.x[bullets], self.y[bullets] = uniform[0] * 4096, uniform[1] * 4096
        self.vx[bullets], self.vy[bullets] = SPEED * np.cos(angle), SPEED * np.sin(angle)
        self.lifetime[bullets] = 1 + 2 * uniform[3]
        self.target[bullets] = UNLOCKED

    def _build_grid(self) -> Grid:
        to_cell, x, y, cell_count = self._to_cell, self.enemy_x, self.enemy_y, self.grid_side**2
        columns, rows = to_cell(x - HIT_RADIUS) + self.cell_offsets, to_cell(y - HIT_RADIUS) + self.cell_offsets
        covered = np.flatnonzero((rows <= to_cell(y + HIT_RADIUS))[:, None] & (columns <= to_cell(x + HIT_RADIUS)))
        cells = (rows[:, None] * self.grid_side + columns).take(covered)
        # A stable sort of 16-bit keys is a radix sort.
        enemies = covered.take(cells.astype(np.uint16).argsort(kind="stable")) % self.enemy_count
        cell_start = np.zeros(cell_count + 1, np.intp)
        np.cumsum(np.bincount(cells, minlength=cell_count), out=cell_start[1:])
        return Grid(cell_start, enemies, x.take(enemies), y.take(enemies))

    def _lock_targets(self, bullets: Indices, grid: Grid) -> None:
        """Target the nearest enemy within HOMING_RANGE. The box doubles until no nearer enemy can lie outside it."""
        to_cell, side, half_size = self._to_cell, self.grid_side, self.cell_size // 2
        while len(bullets):
            x, y = self.x.take(bullets), self.y.take(bullets)
            first_rows = to_cell(y - half_size)
            queries, rows = expand_ranges(first_rows, to_cell(y + half_size) - first_rows + 1)
            starts = grid.cell_start.take(rows * side + to_cell(x - half_size).take(queries))
            spans, entries = expand_ranges(
                starts, grid.cell_start.take(rows * side + to_cell(x + half_size).take(queries) + 1) - starts
            )
            queries = queries.take(spans)
            squared = (grid.x.take(entries) - x.take(queries)) ** 2 + (grid.y.take(entries) - y.take(queries)) ** 2
            best = np.full(len(bullets), HOMING_RANGE**2, np.float32)
            np.minimum.at(best, queries, squared)
            nearest = np.flatnonzero(squared == best.take(queries))
            self.target[bullets] = -1
            self.target[bullets.take(queries.take(nearest))] = grid.enemy.take(entries.take(nearest))
            bullets = bullets[best > (half_size + HIT_RADIUS) ** 2]
            half_size *= 2

    def _steer_bullets(self) -> None:
        """Rotate by the maximum turn angle, or point at the target if it is within that angle."""
        targets, vx, vy = self.target[::2], self.vx[::2].copy(), self.vy[::2].copy()
        dx, dy = self.enemy_x.take(targets) - self.x[::2], self.enemy_y.take(targets) - self.y[::2]
        untargeted = np.flatnonzero(targets < 0)
        dx[untargeted], dy[untargeted] = vx[untargeted], vy[untargeted]
        scale = SPEED / np.sqrt(dx * dx + dy * dy + np.float32(1e-12))
        dx *= scale
        dy *= scale
        should_snap = vx * dx + vy * dy > TURN_COS * SPEED**2
        sine = np.copysign(TURN_SIN, vx * dy - vy * dx)
        self.vx[::2], self.vy[::2] = (
            np.where(should_snap, dx, vx * TURN_COS - vy * sine),
            np.where(should_snap, dy, vx * sine + vy * TURN_COS),
        )

    def _collide_bullets(self, grid: Grid) -> int:
        """Apply each bullet's hit, if any, and return the hit count."""
        hit_enemies, entry_counts = np.full(self.bullet_count, -1), np.diff(grid.cell_start)
        for start in range(0, self.bullet_count, COLLISION_BATCH_SIZE):
            x, y = self.x[start : start + COLLISION_BATCH_SIZE], self.y[start : start + COLLISION_BATCH_SIZE]
            cells = self._to_cell(y) * self.grid_side + self._to_cell(x)
            bullets, entries = expand_ranges(grid.cell_start.take(cells), entry_counts.take(cells))
            overlaps = np.flatnonzero(
                (grid.x.take(entries) - x.take(bullets)) ** 2 + (grid.y.take(entries) - y.take(bullets)) ** 2
                < HIT_RADIUS**2
            )
            hit_enemies[bullets.take(overlaps) + start] = grid.enemy.take(entries.take(overlaps))
        hit_bullets = np.flatnonzero(hit_enemies >= 0)
        self.damage[:] += np.bincount(hit_enemies.take(hit_bullets), minlength=self.enemy_count)
        self.lifetime[hit_bullets] = 0
        return len(hit_bullets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bullets", type=int)
    parser.add_argument("enemies", type=int)
    parser.add_argument("ticks", type=int, nargs="?", default=300)
    parser.add_argument("cell_size", type=int, nargs="?", default=64)
    args = parser.parse_args()

    swarm = Swarm(args.bullets, args.enemies, args.cell_size)
    samples = []
    for _ in range(WARM_UP_TICKS + args.ticks):
        start_time = time.perf_counter()
        counts = swarm.run_tick()
        samples.append(((time.perf_counter() - start_time) * 1e3, *counts))

    tick_ms, hit_counts, lock_counts = np.array(samples[WARM_UP_TICKS:]).T
    tick_ms.sort()
    result = {
        "bullets": args.bullets,
        "enemies": args.enemies,
        "median_ms": round(tick_ms[args.ticks // 2], 4),
        "p99_ms": round(tick_ms[args.ticks * 99 // 100], 4),
        "first_ms": round(samples[0][0], 3),
        "hits_per_tick": round(hit_counts.mean(), 1),
        "locks_per_tick": round(lock_counts.mean(), 1),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
