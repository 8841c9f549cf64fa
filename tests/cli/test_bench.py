import json

import pytest

from game.cli.bench import STRESS_CASES
from game.cli.main import main


def run_benchmark(capsys, *arguments):
    assert main(["bench", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_swarm_keeps_its_size_and_hit_rate(capsys):
    result = run_benchmark(capsys, "swarm", "--bullets", "2000", "--enemies", "1000")
    assert (result["bullets"], result["enemies"]) == (2000, 1000)
    assert result["hits_per_tick"] == pytest.approx(33, rel=0.15)
    assert {"top_up", "grid", "integrate", "hits"} <= set(result["stages"])


def test_relock_searches_fail_and_are_retried(capsys):
    result = run_benchmark(capsys, "relock")
    assert (result["bullets"], result["hits_per_tick"]) == (1500, 0)
    assert result["locks_per_tick"] > 2 * 1500 / 40


def test_rendering_reports_its_renderer(capsys):
    result = run_benchmark(capsys, "relock", "--bullets", "10", "--render", "--size", "64x64")
    assert {"renderer", "submit_ms", "frame_ms"} <= set(result)


def test_horde_meets_its_minimum_load(capsys):
    result = run_benchmark(capsys, "horde")
    assert result["enemies"] >= 2000
    assert result["bullets"] >= 20_000
    assert result["hits_per_tick"] >= 1000
    assert result["payloads_per_tick"] >= 300


@pytest.mark.parametrize("name", ["siege", "focus"])
def test_most_bullets_of_a_siege_end_in_a_hit(name, capsys):
    expiries_per_tick = 1200 / 120  # if every bullet reached its mean lifetime of 120 ticks
    assert run_benchmark(capsys, name, "--bullets", "1200", "--enemies", "50")["hits_per_tick"] > expiries_per_tick


@pytest.mark.parametrize("case", STRESS_CASES, ids=lambda case: case.name)
def test_each_stress_workload_sustains_its_load(case, capsys):
    result = run_benchmark(capsys, case.name, "--bullets", "200", "--enemies", "20")
    assert result["enemies"] == {"focus": 1, "barrage": 0}.get(case.name, 20)
    assert result["bullets"] >= {"crowd": 0, "statuses": 0, "barrage": 15_900}.get(case.name, 200)
