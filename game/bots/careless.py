"""A bot that moves and buys at random, and puts cards into random free slots."""

from game.bots.base import Bot
from game.bots.steering import STICK_DIRECTIONS
from game.core.rng import RandomStream, hash_combine
from game.run.commands import BAG_INDEX, BuyCommand, MoveCommand
from game.run.progress import OFFER_COUNT, RunPhase
from game.state.player import InputButton, PlayerInput

DIRECTION_INTERVAL_TICKS = 50


class CarelessBot(Bot):
    def compute_input(self) -> PlayerInput:
        battle = self.run.battle
        interval_hash = hash_combine(int(battle.state.clock.seed), battle.tick // DIRECTION_INTERVAL_TICKS)
        x, y = STICK_DIRECTIONS[interval_hash % len(STICK_DIRECTIONS)].tolist()
        return PlayerInput(x, y, buttons=InputButton.AUTO_AIM | InputButton.AUTO_FIRE)

    def choose_reward(self) -> int:
        progress = self.run.progress
        options = progress.choices if self.run.phase is RunPhase.LEVEL_UP else progress.gifts
        return self._create_random_stream().next_int(len(options))

    def run_shop_phase(self) -> None:
        inventory = self.run.inventory
        stream = self._create_random_stream()
        for _ in range(OFFER_COUNT):
            self.run.send_command(BuyCommand(stream.next_int(OFFER_COUNT)))
        bag_locations = [location for location in inventory.iter_locations() if location.holder == BAG_INDEX]
        wand_locations = [location for location in inventory.iter_locations() if location.holder != BAG_INDEX]
        for source in filter(inventory.get_card, bag_locations):
            if free_locations := [location for location in wand_locations if not inventory.get_card(location)]:
                self.run.send_command(MoveCommand(source, stream.choose_item(free_locations)))

    def _create_random_stream(self) -> RandomStream:
        return self.run.shop.create_random_stream(f"whim {self.run.phase.key} {self.run.progress.level}")
