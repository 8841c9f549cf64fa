"""Plays the example mod in a real run."""

from game.bots import BOT_FACTORIES
from game.content.enums import EmissionForm
from game.content.model import load_model
from game.mods.validation import validate_mods
from game.render.battle_view import BattleView
from game.render.effects.library import EffectLibrary
from game.render.effects.parts import ParticleShape
from game.render.style import RenderStyle, pack_rgb
from game.run import commands
from game.run.progress import RunPhase
from game.run.replay import compute_content_fingerprint
from game.save.career import Career
from game.save.store import SaveStore
from gpu.color import parse_color
from tests.mods.factories import EXAMPLE_MOD_DIRECTORY, create_mod


def test_example_content_appears_in_a_run_and_the_save_records_the_mod():
    model = load_model([EXAMPLE_MOD_DIRECTORY])
    with SaveStore() as store:
        career = Career(store, model, [EXAMPLE_MOD_DIRECTORY])
        run = career.start_run(career.create_setup(seed=1))
        battle = run.battle
        bot = BOT_FACTORIES["good"](run)
        view = BattleView(RenderStyle(effect_library=EffectLibrary([EXAMPLE_MOD_DIRECTORY])))
        state = battle.state
        peak_pattern_bullet_count = 0
        while run.phase is RunPhase.WAVE:
            run.step(bot.compute_input())
            view.update(battle)
            blocks = state.stat_blocks.records[state.hostile_bullets.block_index[: state.hostile_bullets.header.count]]
            peak_pattern_bullet_count = max(peak_pattern_bullet_count, (blocks["form"] == EmissionForm.PATTERN).sum())
        assert peak_pattern_bullet_count >= 8
        particles = view.get_effect_system(battle).particles.records
        is_star = particles["shape_id"] == ParticleShape.STAR
        assert (is_star & (particles["color"] == pack_rgb(parse_color("#ffc857")))).any()

        while run.phase is not RunPhase.SHOP:
            run.send_command(commands.ChooseCommand(0))
        assert career.get_saved_progress().setup.mods == run.build_replay().setup.mods == ("starfall",)
        fingerprint = compute_content_fingerprint(model)
        assert run.build_replay().content == fingerprint != compute_content_fingerprint(load_model())
        run.progress.gold = 10**9
        offered_ids = set()
        for _ in range(300):
            run.send_command(commands.RerollCommand())
            offered_ids |= {offer.id for offer in run.progress.offers if offer}
        assert "action_star_shower" in offered_ids


def test_the_card_in_the_guide_is_valid(tmp_path):
    guide = (EXAMPLE_MOD_DIRECTORY.parents[1] / "docs" / "modding.md").read_text(encoding="utf-8")
    mod = create_mod(tmp_path, {"cards/action_sleet.json": guide.split("```json")[1].split("```")[0]})
    assert validate_mods([mod]).issues == []
    assert "action_sleet" in load_model([mod]).catalogue.cards
