import multiprocessing
import os

from game.app.warmup import KernelWarmup

MAIN_PROCESS_CALLS = []


def exit_if_worker(battle):
    if multiprocessing.parent_process():
        os._exit(9)
    MAIN_PROCESS_CALLS.append(battle)


def test_warmup_completes_if_worker_is_killed():
    warmup = KernelWarmup([exit_if_worker])
    warmup.needs_compilation = True
    assert warmup.wait_until_ready(150)
    assert len(MAIN_PROCESS_CALLS) == warmup.progress == 1
