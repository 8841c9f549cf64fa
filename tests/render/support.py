"""Helpers that create small battles and render them."""

import numpy as np

from game.content.model import load_model
from game.render.screenshot import create_origin_view
from game.sim.battle import create_battle
from game.sim.step import step
from game.state.battle_state import BattleCapacity
from game.state.player import PlayerInput

FRAME_SIZE = (400, 240)
SMALL_CAPACITY = BattleCapacity(friendly_bullets=32768, hostile_bullets=512, units=64, spawns_per_tick=512, zones=256)


def create_small_battle(model=None):
    return create_battle(model or load_model(), capacity=SMALL_CAPACITY, arena_size=(900, 600))


def run_with_view(battle, tick_count, player_input=None, view=None):
    view = view or create_origin_view(FRAME_SIZE)
    for _ in range(tick_count):
        step(battle, player_input or PlayerInput())
        view.update(battle)
    return view


def compute_luminance(pixels):
    """Return the WCAG relative luminance of 8-bit sRGB `pixels`."""
    normalized = pixels / 255
    linear = np.where(normalized <= 0.04045, normalized / 12.92, ((normalized + 0.055) / 1.055) ** 2.4)
    return linear @ (0.2126, 0.7152, 0.0722)


class RenderedFrame:
    """One rendered frame of `view`. `frame[x, y]` is the pixel at a world position."""

    def __init__(self, renderer, view, battle, alpha=1.0):
        draw_list = renderer.begin_frame(FRAME_SIZE)
        view.draw(draw_list.scene, battle, alpha)
        renderer.draw(draw_list)
        self.scene = draw_list.scene
        self.camera = view.camera
        self.pixels = np.asarray(renderer.capture_frame()).astype(int)

    def __getitem__(self, point):
        x, y = self.camera.world_to_screen(*point)
        return self.pixels[int(y), int(x)]

    def get_region(self, x, y, radius):
        x, y = map(int, self.camera.world_to_screen(x, y))
        return self.pixels[y - radius : y + radius, x - radius : x + radius]

    def count_instances(self, layer, program=None):
        return sum(len(batch.records) for batch in self.scene[layer].get_batches() if program in (None, batch.program))
