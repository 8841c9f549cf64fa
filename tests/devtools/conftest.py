import pytest

from tests.devtools.harness import DevToolsHarness


@pytest.fixture
def create_harness(renderer, monkeypatch):
    harnesses = []
    sprite_library = renderer.sprite_cache.sprite_source

    def create_tracked_harness(mods=()):
        harnesses.append(DevToolsHarness(renderer, monkeypatch, mods))
        return harnesses[-1]

    yield create_tracked_harness
    for harness in harnesses:
        harness.close()
    if renderer.sprite_cache.sprite_source is not sprite_library:
        renderer.set_sprite_source(sprite_library)


@pytest.fixture
def harness(create_harness):
    return create_harness()
