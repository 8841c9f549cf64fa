import multiprocessing
import os

import numpy as np
import pytest

from game.content.model import load_model
from game.render.battle_view import BattleView
from game.render.preloading import list_preload_requests
from game.render.vector_sprites import cache, preloader
from game.render.vector_sprites.library import SpriteLibrary
from game.run.commands import UseToolsCommand
from game.run.progress import RunSetup
from game.run.run import create_run
from game.state.player import InputButton, PlayerInput
from gpu.draw_list import DrawList
from gpu.sprite_cache import SpriteCache

SPRITES = SpriteLibrary()


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "get_cache_directory", lambda: tmp_path)
    return tmp_path / "figures"


def test_sprite_is_rasterized_again_only_if_cache_file_is_corrupt(cache_directory, monkeypatch):
    original_pieces = SPRITES.rasterize_sprite("imp", 24, True)
    rasterize = cache.rasterize_animated
    calls = []
    monkeypatch.setattr(cache, "rasterize_animated", lambda *arguments: calls.append(1) or rasterize(*arguments))
    for expected_call_count in (0, 1):
        for piece, reloaded_piece in zip(original_pieces, SPRITES.rasterize_sprite("imp", 24, True), strict=True):
            assert np.array_equal(piece.pixels, reloaded_piece.pixels) and piece[1:] == reloaded_piece[1:]
        assert len(calls) == expected_call_count
        (path,) = cache_directory.iterdir()
        path.write_bytes(path.read_bytes()[:900])


def test_preloader_fills_cache_and_runs_once(cache_directory, monkeypatch):
    cache_directory.mkdir()
    requests = [("imp", 24, True), ("no_such_sprite", 8, False)]
    for expected_worker_count in (1, 0):
        existing_processes = set(multiprocessing.active_children())
        with preloader.preload_in_background(requests):
            workers = set(multiprocessing.active_children()) - existing_processes
            assert len(workers) == expected_worker_count
            for worker in workers:
                worker.join()
    monkeypatch.undo()
    assert cache.get_cache_path(SPRITES["imp"], 24, True).exists()


def test_pruning_deletes_only_stale_entries(cache_directory):
    for name in ("imp", "bat"):
        SPRITES.rasterize_sprite(name, 8, False)
    for path in cache_directory.iterdir():
        os.utime(path, (0, 0))
    SPRITES.rasterize_sprite("imp", 8, False)
    cache.prune_sprite_cache()
    assert list(cache_directory.iterdir()) == [cache.get_cache_path(SPRITES["imp"], 8, False)]


def test_wave_sprites_load_on_first_frame_and_enemies_are_preloaded(monkeypatch):
    run = create_run(load_model(), RunSetup(seed=2))
    view = BattleView()
    sprite_cache = SpriteCache(SPRITES)
    size = 640, 360
    requests = []
    run.send_command(UseToolsCommand(wave=5))
    rasterize = SPRITES.rasterize_sprite

    def record_and_rasterize(name, radius, is_animated):
        requests.append((name, radius, is_animated))
        return rasterize(name, radius, is_animated)

    monkeypatch.setattr(SPRITES, "rasterize_sprite", record_and_rasterize)
    view.draw(DrawList(sprite_cache, size).scene, run.battle)
    first_frame_requests = list(requests)
    for tick in range(900):
        run.battle.player_unit.health = 100
        run.step(PlayerInput(buttons=InputButton.AUTO_AIM | InputButton.AUTO_FIRE))
        view.update(run.battle)
        if tick % 10 == 0:
            view.draw(DrawList(sprite_cache, size).scene, run.battle)
    assert requests == first_frame_requests
    enemy_requests = {request for request in requests if request[0] in run.model.catalogue.enemies}
    assert len(enemy_requests) > 1 and enemy_requests <= set(list_preload_requests(run.model, [], size))
