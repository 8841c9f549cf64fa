"""Creates a saved run for tests to resume."""

from game.content.model import load_model
from game.run.progress import RunPhase, ShopOffer
from game.save.career import Career
from game.save.store import SaveStore

FIRST_OFFER_ID = "action_missiles"


def save_run_in_shop():
    """Save a run in the shop after wave 1, with 100 gold and `FIRST_OFFER_ID` as the first offer."""
    with SaveStore() as store:
        career = Career(store, load_model())
        run = career.start_run(career.create_setup(seed=1))
        progress = run.progress
        progress.phase = RunPhase.SHOP
        progress.cleared = 1
        progress.gold = 100
        progress.offers[0] = ShopOffer(id=FIRST_OFFER_ID)
        career.close_run(run)
