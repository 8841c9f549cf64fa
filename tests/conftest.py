import os

import pytest
from hypothesis import settings

# Enable bounds checking, which is off in the game. This must precede the import of numba.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def data_directory(tmp_path, monkeypatch):
    """An isolated data directory, so that no test reads or modifies a player's saves."""
    monkeypatch.setenv("SPELLFORGE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def _shared_renderer():
    from game.render.offscreen import open_offscreen_renderer

    with open_offscreen_renderer() as renderer:
        yield renderer


@pytest.fixture
def renderer(_shared_renderer):
    """A headless renderer at the highest quality. The test fails if it causes an OpenGL error."""
    from gpu.context import get_headless_context

    _ = get_headless_context().error
    _shared_renderer.set_quality("high")
    yield _shared_renderer
    assert _shared_renderer.ctx.error == "GL_NO_ERROR"
