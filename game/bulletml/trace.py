"""Records every bullet that a pattern fires at a fixed target, for comparison with other BulletML runners."""

import numpy as np

from game.bulletml.bytecode import BulletMLProgram
from game.bulletml.runner import SHARED_STEP_BUDGET, step_movers
from game.bulletml.runner_state import BulletMLRunner, start_mover
from game.core.errors import InputError, ValidationIssue
from game.core.records import INVALID_INDEX, Doubles

TARGET_POSITION = 61, 307
MAX_MOVERS = 131_072
MAX_BULLETS_PER_FRAME = 32_768
MAX_TRACE_BULLETS = 1_000_000


def trace_pattern(program: BulletMLProgram, pattern_id: str, rank: float, rand: float, frame_count: int) -> Doubles:
    """Return one `(frame, x, y, direction, speed)` row per bullet. Raises `InputError` if a budget is exceeded."""
    runner = BulletMLRunner.allocate_buffers(program, MAX_MOVERS, MAX_BULLETS_PER_FRAME)
    header = runner.header
    header.target_x, header.target_y = TARGET_POSITION
    header.rank = rank
    header.rand = rand
    start_mover(runner, program.entry_points[pattern_id], 0, 0, 0, 0)
    batches = [np.empty((0, 5))]
    bullet_count = 0
    for frame in range(frame_count):
        step_movers(program.code, runner)
        if issue := find_budget_issue(program, runner):
            raise InputError(issue)
        if len(bullets := runner.get_fired_bullets()):
            frame_column = np.full(len(bullets), frame)
            columns = (frame_column, bullets["x"], bullets["y"], bullets["direction"] % 360, bullets["speed"])
            batches.append(np.column_stack(columns))
            bullet_count += len(bullets)
        if bullet_count > MAX_TRACE_BULLETS:
            reason = f"stopped by the budget of {MAX_TRACE_BULLETS:,} bullets in a trace, at frame {frame}"
            raise InputError(program.source_locations[program.entry_points[pattern_id]].create_issue(reason))
        if not header.live_count:
            break
    return np.concatenate(batches)


def find_budget_issue(program: BulletMLProgram, runner: BulletMLRunner) -> ValidationIssue | None:
    """Return an issue if the last tick exceeded the step budget or a buffer's capacity, else None."""
    header = runner.header
    if header.step_limit_address != INVALID_INDEX:
        reason = (
            f"stopped by the budget of {SHARED_STEP_BUDGET:,} steps a frame; a repeat or a recursion needs a <wait>"
        )
        return program.source_locations[header.step_limit_address].create_issue(reason)
    if header.overflow_address != INVALID_INDEX:
        reason = (
            f"stopped by the budget of {len(runner.fired_bullets):,} bullets a frame "
            f"and {len(runner.movers):,} bullets with actions"
        )
        return program.source_locations[header.overflow_address].create_issue(reason)
    return None
