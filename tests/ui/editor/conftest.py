import pytest

from game.ui.screen_stack import ScreenStack
from tests.ui.driver import UiDriver


@pytest.fixture(autouse=True)
def _limit_evaluation_budget(monkeypatch):
    """Cap the evaluator's time budget, which the driver's large `dt` would otherwise inflate in every test."""
    monkeypatch.setattr("game.ui.editor.evaluator._MAX_FRAME_BUDGET_SECONDS", 0.004)


@pytest.fixture
def create_driver():
    """Yield a driver factory. Teardown drops the screens, to free their large battles without a collection cycle."""
    drivers = []

    def create_tracked_driver(**options):
        drivers.append(UiDriver(**options))
        return drivers[-1]

    yield create_tracked_driver
    for driver in drivers:
        driver.context.stack.clear()
        driver.context.stack = ScreenStack()


@pytest.fixture
def driver(create_driver):
    return create_driver()
