"""Run helpers. Their waves last one or two seconds, so that a test can play a whole run."""

from functools import cache

from game.bots import BOT_FACTORIES
from game.content.catalogue import DEFINITION_SCHEMAS, load_catalogue
from game.content.model import ContentModel
from game.content.waves import WavePlan
from game.run.commands import ChooseCommand
from game.run.progress import RunPhase, RunSetup
from game.run.run import create_run
from game.state.player import InputButton, PlayerInput

AUTO_FIRE_INPUT = PlayerInput(buttons=InputButton.AUTO_AIM | InputButton.AUTO_FIRE)
BOSS_WAVE = 3


def create_short_wave_catalogue():
    catalogue = load_catalogue()
    name = {"en": "Quick"}
    catalogue.enemies["weak_boss"] = DEFINITION_SCHEMAS["enemies"](
        id="weak_boss", name=name, rank="boss", health=1, attack=0, experience=40
    )
    imp_squad = {"enemy": "imp", "count": 4, "distance": 240, "formation": "cluster"}
    boss_squad = {"enemy": "weak_boss", "distance": 240}
    plans = (
        (1, 1.5, [imp_squad]),
        (BOSS_WAVE, 1, [imp_squad, boss_squad]),
        (BOSS_WAVE + 1, 1.1, [imp_squad]),
    )
    catalogue.waves = {}
    for wave_number, seconds, squads in plans:
        plan_id = f"wave_{wave_number}"
        catalogue.waves[plan_id] = WavePlan(
            id=plan_id, name=name, number=wave_number, seconds=seconds, health=0.1, gold=40, squads=squads
        )
    return catalogue


@cache
def get_short_wave_model():
    return ContentModel(create_short_wave_catalogue())


def create_short_wave_run(seed=1, **setup):
    return create_run(get_short_wave_model(), RunSetup(seed=seed, **setup))


def finish_wave(run):
    while run.phase is RunPhase.WAVE:
        run.step(AUTO_FIRE_INPUT)
    return run


def advance_to_shop(run):
    finish_wave(run)
    while run.phase in (RunPhase.LEVEL_UP, RunPhase.GIFT):
        run.send_command(ChooseCommand(0))
    return run


def play_with_bot(run, last_wave, bot_name="careless"):
    bot = BOT_FACTORIES[bot_name](run)
    while not bot.is_done(last_wave):
        bot.play_wave()
    return run


def lose_wave(run):
    """Make the player die. This modifies the battle directly, so the run's replay no longer verifies."""
    run.battle.player_unit.health = 0.5
    run.battle.state.wave.end_tick = 900
    while run.phase is RunPhase.WAVE:
        run.step(PlayerInput())
    return run
