import subprocess
import sys

import pytest

RUN_UNTIL_SPLASH_SCRIPT = """
import game.app.loading

game.app.loading.KernelWarmup = lambda extra_tasks: sys.exit()
game.app.loading.APP_PRECOMPILE_TASKS = ()
main(["play"])
"""


@pytest.mark.parametrize("script", ['main(["--help"])', RUN_UNTIL_SPLASH_SCRIPT], ids=["help", "splash"])
def test_help_and_splash_do_not_import_numba(script, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    preamble = "import atexit, sys\nfrom game.cli.main import main\n"
    preamble += "atexit.register(lambda: print('numba' in sys.modules))\n"
    result = subprocess.run(
        [sys.executable, "-c", preamble + script], capture_output=True, text=True, check=True, timeout=60
    )
    assert result.stdout.split()[-1] == "False"
