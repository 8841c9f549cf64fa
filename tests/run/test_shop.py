import pytest

from game.content.enums import Rarity
from game.content.model import load_model
from game.run import commands
from game.run.commands import BAG_INDEX, CardLocation, RejectionReason
from game.run.economy import get_economy
from game.run.inventory import Inventory
from game.run.progress import BAG_SIZE, ItemCategory, OwnedCard, RunProgress, RunSetup, ShopOffer
from game.run.rewards import sample_upgrade_choices
from game.run.shop import Shop
from tests.run.helpers import advance_to_shop, create_short_wave_run
from tests.support import SPARK_BOLT_ID, make_wand

HOMING_ID = "modifier_homing"


def create_shop(seed, wave=1, **setup_fields):
    catalogue = load_model().catalogue
    setup = RunSetup(seed=seed, **setup_fields)
    progress = RunProgress(setup=setup, wave=wave, wands=list(catalogue.characters[setup.character].wands), gold=10**9)
    shop = Shop(Inventory(catalogue, progress))
    shop.open()
    return shop


def collect_offers(shop, reroll_count):
    offers = []
    for _ in range(reroll_count):
        offers += shop.progress.offers
        shop.reroll_offers()
    return offers


@pytest.fixture
def run():
    run = advance_to_shop(create_short_wave_run())
    run.progress.gold = 1000
    run.progress.offers[0] = ShopOffer(id=HOMING_ID)
    return run


def test_buying_charges_once_and_selling_refunds_a_fraction(run):
    assert run.send_command(commands.BuyCommand(0)) is None
    assert run.send_command(commands.BuyCommand(0)) is RejectionReason.ITEM_NOT_FOUND
    assert (run.gold, run.progress.bag[0]) == (1000 - 18, OwnedCard(id=HOMING_ID))
    assert run.send_command(commands.SellCommand(CardLocation(BAG_INDEX, 0))) is None
    assert (run.gold, run.progress.bag[0]) == (1000 - 18 + 7, None)


def test_buying_is_rejected_without_gold_or_bag_space(run):
    run.progress.gold = 17
    assert run.send_command(commands.BuyCommand(0)) is RejectionReason.INSUFFICIENT_GOLD
    run.progress.gold = 18
    run.progress.bag = [OwnedCard(id=SPARK_BOLT_ID)] * BAG_SIZE
    assert (run.send_command(commands.BuyCommand(0)), run.gold) == (RejectionReason.BAG_FULL, 18)


def test_a_locked_offer_persists_across_rerolls_and_waves(run):
    run.send_command(commands.LockCommand(0))
    prices = []
    unlocked_offers = set()
    for _ in range(4):
        gold = run.gold
        run.send_command(commands.RerollCommand())
        prices.append(gold - run.gold)
        unlocked_offers.add(tuple(run.progress.offers[1:]))
    assert prices == sorted(set(prices))
    assert len(unlocked_offers) == 4
    run.send_command(commands.NextWaveCommand())
    assert advance_to_shop(run).progress.offers[0] == ShopOffer(id=HOMING_ID, locked=True)
    assert run.shop.compute_reroll_price() < prices[-1]
    for index in range(1, 4):
        run.send_command(commands.LockCommand(index))
    assert run.send_command(commands.RerollCommand()) is RejectionReason.ALL_LOCKED


@pytest.mark.parametrize("character", load_model().catalogue.characters)
def test_the_first_shop_has_a_trigger_and_a_larger_core(character):
    for seed in range(10):
        shop = create_shop(seed, character=character)
        items = [shop.get_definition(offer) for offer in shop.progress.offers]
        assert len({item.id for item in items}) == 4
        assert any(getattr(item, "trigger", None) is not None for item in items)
        assert any(getattr(item, "slots", 0) > shop.inventory.get_core(0).slots for item in items)


def test_every_upgrade_and_item_is_offered_unless_locked_or_unsold():
    catalogue = load_model().catalogue
    items = catalogue.cards | catalogue.cores | catalogue.relics
    shops = [create_shop(seed, wave=8 + seed % 12, locked=(HOMING_ID,)) for seed in range(60)]
    offered_ids = {offer.id for shop in shops for offer in collect_offers(shop, 40)}
    assert offered_ids == {item_id for item_id, item in items.items() if item.sold} - {HOMING_ID}
    assert {choice.id for shop in shops for choice in sample_upgrade_choices(shop)} == catalogue.gains.keys()


def test_rarity_increases_with_the_wave():
    def sample_rarities(wave):
        shop = create_shop(1, wave)
        return [shop.get_definition(offer).rarity for offer in collect_offers(shop, 60)[4:]]

    assert sum(sample_rarities(18)) > 3 * sum(sample_rarities(1))
    assert Rarity.LEGENDARY in sample_rarities(18)


def test_items_are_sampled_by_weight():
    shop = create_shop(1, 12)
    stream = shop.create_random_stream("test")
    cards = shop.inventory.catalogue.cards
    sampled_ids = [shop.sample_card(stream).id for _ in range(3000)]
    frequent_card, infrequent_card = cards["modifier_twin"], cards["logic_add"]
    assert frequent_card.rarity == infrequent_card.rarity
    assert frequent_card.weight >= 4 * infrequent_card.weight
    assert sampled_ids.count(frequent_card.id) > 3 * sampled_ids.count(infrequent_card.id) > 0


def test_a_relic_is_not_offered_or_sold_past_its_stack_limit():
    shop = create_shop(1, 10)
    relics = shop.inventory.catalogue.relics
    shop.progress.relics = [item_id for item_id, relic in relics.items() for _ in range(relic.stack)]
    shop.open()
    assert ItemCategory.RELICS not in {offer.category for offer in collect_offers(shop, 5)}
    shop.progress.offers[0] = ShopOffer(id=shop.progress.relics[0], shelf=ItemCategory.RELICS)
    with pytest.raises(commands.CommandRejectedError):
        shop.buy_offer(0)


def test_relics_change_prices_rerolls_and_income(run):
    baseline_run = advance_to_shop(create_short_wave_run())
    run.progress.relics = ["relic_coupon", "relic_loaded_dice", "relic_piggy_bank"]
    assert (run.shop.compute_price(ShopOffer(id=HOMING_ID)), run.shop.compute_reroll_price()) == (16, 0)
    for compared_run in (run, baseline_run):
        compared_run.progress.gold = 100
        compared_run.send_command(commands.NextWaveCommand())
    assert advance_to_shop(run).gold == advance_to_shop(baseline_run).gold + 20


def detect_catch_up_offers(wave, peak_bullets, relics=()):
    """Return two flags per seed: whether the shop has a catch-up offer on opening, and after a reroll."""
    has_catch_up_offer = []
    for seed in range(12):
        shop = create_shop(seed, wave)
        shop.progress.wave_result.peak_bullets = peak_bullets
        shop.progress.relics = list(relics)
        for refill_offers in (shop.open, shop.reroll_offers):
            refill_offers()
            has_catch_up_offer.append(any(offer.id in get_economy().volley_wares for offer in shop.progress.offers))
    return has_catch_up_offer


def test_a_low_bullet_count_guarantees_a_catch_up_offer():
    expected = get_economy().expected_shots
    assert all(detect_catch_up_offers(10, expected[9] - 1))
    assert not all(detect_catch_up_offers(10, expected[9]))
    assert not all(detect_catch_up_offers(len(expected) + 1, 0))


def test_catch_up_offers_skip_relics_at_their_stack_limit():
    catalogue = load_model().catalogue
    assert set(get_economy().volley_wares) <= {*catalogue.cards, *catalogue.relics}
    maxed_relic_ids = [
        item_id
        for item_id in catalogue.relics.keys() & get_economy().volley_wares
        for _ in range(catalogue.relics[item_id].stack)
    ]
    assert not all(detect_catch_up_offers(10, 0, maxed_relic_ids)[::2])


def test_the_peak_bullet_count_resets_each_wave():
    run = advance_to_shop(create_short_wave_run())
    assert run.progress.wave_result.peak_bullets > 0
    run.send_command(commands.ArrangeCommand((make_wand(core_id="linear_core_t2"),)))
    run.send_command(commands.NextWaveCommand())
    assert advance_to_shop(run).progress.wave_result.peak_bullets == 0
