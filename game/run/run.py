"""The state machine of a run. `Run.step` advances the wave, and `Run.send_command` makes every other change."""

import hashlib
import json
from collections.abc import Callable

from game.content.model import ContentModel
from game.content.waves import LAST_WAVE
from game.core.deterministic_math import TICKS_PER_SECOND
from game.core.errors import InputError, ValidationIssue, format_unknown_name
from game.core.records import INVALID_INDEX, set_fields
from game.core.rng import RandomStream
from game.run import commands, rewards
from game.run.commands import CommandRejectedError, RejectionReason, RunCommand, require_condition
from game.run.economy import get_economy
from game.run.inventory import Inventory
from game.run.player_stats import collect_upgrade_stat_sets, compute_player_attributes, get_passives
from game.run.progress import (
    MAX_DAMAGE_TOTAL,
    MAX_WAVE,
    ItemCategory,
    RunPhase,
    RunProgress,
    RunSetup,
    ShopOffer,
    WaveResult,
)
from game.run.replay import RULES_VERSION, Replay, ReplayRecorder, RunOutcome, compute_content_fingerprint
from game.run.shop import Shop
from game.run.waves import apply_boss_fatigue, configure_wave
from game.sim.battle import Battle, create_battle, equip_player
from game.sim.integrators import CpuIntegrator, Integrator
from game.sim.step import step
from game.spells.layout import resolve_layout
from game.state.checksum import compute_checksum
from game.state.clock import BattleOutcome
from game.state.events import EventKind, emit_event
from game.state.player import PlayerInput
from game.state.units import PLAYER_SLOT

_MAX_CHEAT_GOLD = 10**9


def validate_character(model: ContentModel, character_id: str) -> None:
    if character_id not in model.catalogue.characters:
        reason = format_unknown_name("character", character_id, model.catalogue.characters)
        raise InputError(ValidationIssue("", "character", reason))


def create_run(model: ContentModel, setup: RunSetup, integrator: Integrator | None = None) -> Run:
    """Return a run at the start of wave 1. Raises `InputError` if the character is unknown or a wand is invalid."""
    validate_character(model, setup.character)
    wands = [setup.wand] if setup.wand else list(model.catalogue.characters[setup.character].wands)
    for wand in wands:
        resolve_layout(model.catalogue, wand)
    recorder = ReplayRecorder(compute_content_fingerprint(model))
    return Run(model, RunProgress(setup=setup, wands=wands), recorder, integrator)


class Run:
    def __init__(
        self, model: ContentModel, progress: RunProgress, recorder: ReplayRecorder, integrator: Integrator | None = None
    ) -> None:
        self.model = model
        self.progress = progress
        """Read-only for callers: change it through `send_command`, so that the replay records the change."""
        self.inventory = Inventory(model.catalogue, progress)
        self.shop = Shop(self.inventory)
        self.on_phase_change: Callable[[Run], None] | None = None
        """Called after each tick or command that changes the phase or the wave."""
        self._recorder = recorder
        self._next_level_experience = _compute_next_level_experience(progress.experience)
        self.executed_command_count = 0
        self.battle = self._create_wave_battle(integrator or CpuIntegrator())
        """Replaced for each wave. Between waves it is the finished battle or, after resuming, an empty one."""
        if self.phase in (RunPhase.LEVEL_UP, RunPhase.GIFT) and not self._count_reward_options():
            self._advance_phase()  # every option came from a mod that has been removed

    @property
    def phase(self) -> RunPhase:
        return self.progress.phase

    @property
    def wave(self) -> int:
        return self.progress.wave

    @property
    def gold(self) -> int:
        return self.progress.gold + (int(self.battle.state.player.gold) if self.phase is RunPhase.WAVE else 0)

    @property
    def experience(self) -> float:
        wave_experience = self.battle.state.player.experience if self.phase is RunPhase.WAVE else 0.0
        return self.progress.experience + wave_experience

    @property
    def level(self) -> int:
        """The level for the current experience, including levels whose upgrade has not been chosen."""
        return get_economy().compute_level(self.experience)

    @property
    def level_fraction(self) -> float:
        """The progress towards the next level, from 0 to 1."""
        level_start = get_economy().compute_required_experience(self.level)
        level_end = get_economy().compute_required_experience(self.level + 1)
        return (self.experience - level_start) / (level_end - level_start)

    @property
    def outcome(self) -> RunOutcome:
        return "won" if self.progress.won else "died" if self.progress.died else "stopped"

    def compute_attributes(self) -> dict[str, float]:
        return compute_player_attributes(self.model.catalogue, self.progress)

    def equip_battle(self, battle: Battle) -> Battle:
        """Apply this run's wands, character, relics and upgrades to `battle`, a wave or a preview, and return it."""
        catalogue, progress = self.model.catalogue, self.progress
        passives = get_passives(catalogue, progress)
        equip_player(battle, progress.wands, passives, collect_upgrade_stat_sets(catalogue, progress))
        return battle

    def compute_checksum(self) -> str:
        battle_checksum = compute_checksum(self.battle.state) if self.phase is RunPhase.WAVE else ""
        text = json.dumps(self.progress.model_dump(mode="json")) + battle_checksum
        return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()

    def build_replay(self) -> Replay:
        """Return a replay of the run up to the current tick."""
        return Replay(
            rules=RULES_VERSION,
            content=self._recorder.content_fingerprint,
            setup=self.progress.setup,
            outcome=self.outcome,
            wave=self.wave,
            ticks=self.progress.statistics.ticks,
            checksum=self.compute_checksum(),
            entries=tuple(self._recorder.get_entries()),
        )

    def step(self, player_input: PlayerInput, timings: dict[str, float] | None = None) -> str:
        """Advance the wave by one tick; does nothing in other phases.

        Returns the run's checksum if the tick ends a second of the run, and an empty string otherwise.
        """
        if self.phase is not RunPhase.WAVE:
            return ""
        self._recorder.record_input(player_input)
        step(self.battle, player_input, timings)
        apply_boss_fatigue(self.battle, self.progress.setup.danger)
        self._update_statistics()
        if self.battle.outcome is not BattleOutcome.IN_PROGRESS:
            self._end_wave()
        checksum = "" if self.progress.statistics.ticks % TICKS_PER_SECOND else self.compute_checksum()
        self._recorder.record_checksum(checksum)
        if self.on_phase_change and self.phase is not RunPhase.WAVE:
            self.on_phase_change(self)
        return checksum

    def send_command(self, command: RunCommand) -> RejectionReason | None:
        """Execute and record `command`. If it is rejected, change nothing and return the reason."""
        previous_phase_and_wave = (self.phase, self.wave)
        try:
            require_condition(self.phase is not RunPhase.OVER, RejectionReason.WRONG_PHASE)
            self._execute_command(command)
        except CommandRejectedError as error:
            return error.reason
        self._recorder.record_command(command)
        self.executed_command_count += 1
        if self.on_phase_change and (self.phase, self.wave) != previous_phase_and_wave:
            self.on_phase_change(self)
        return None

    def emit_event(self, kind: EventKind, amount: int = 0) -> None:
        """Append an event at the player's position to the last tick's events, for rendering and audio."""
        player_unit = self.battle.player_unit
        emit_event(self.battle.state.events, kind, 0, INVALID_INDEX, PLAYER_SLOT, player_unit.x, player_unit.y, amount)

    def _execute_command(self, command: RunCommand) -> None:
        match command:
            case commands.AutoSlotCommand(is_enabled):
                self.progress.auto_slot = is_enabled
            case commands.UseToolsCommand():
                self._execute_tools_command(command)
            case commands.RetireCommand():
                if self.phase is RunPhase.WAVE:
                    self._finalize_battle()
                self.progress.phase = RunPhase.OVER
            case commands.ChooseCommand(index):
                self._choose_reward(index)
            case commands.GoEndlessCommand():
                require_condition(self.phase is RunPhase.VICTORY, RejectionReason.WRONG_PHASE)
                self.progress.endless = True
                self._advance_phase()
            case _:
                require_condition(self.phase is RunPhase.SHOP, RejectionReason.WRONG_PHASE)
                self._execute_shop_command(command)

    def _execute_shop_command(self, command: RunCommand) -> None:
        match command:
            case commands.BuyCommand(offer_index):
                self.shop.buy_offer(offer_index)
            case commands.LockCommand(offer_index):
                self.shop.toggle_offer_lock(offer_index)
            case commands.RerollCommand():
                self.shop.reroll_offers()
            case commands.SellCommand(location):
                self.shop.sell_card(location)
            case commands.SellCoreCommand(spare_index):
                self.shop.sell_core(spare_index)
            case commands.MergeCommand(location):
                self.inventory.merge_cards(location)
            case commands.MoveCommand(source, target):
                self.inventory.move_card(source, target)
            case commands.ArrangeCommand(wands):
                self.inventory.arrange_wands(wands)
            case commands.NextWaveCommand():
                self._begin_wave(self.wave + 1)

    def _begin_wave(self, wave_number: int) -> None:
        self.progress.wave = wave_number
        self.progress.phase = RunPhase.WAVE
        self.progress.wave_result = WaveResult()
        self.battle = self._create_wave_battle(self.battle.integrator)
        self._next_level_experience = _compute_next_level_experience(self.experience)

    def _create_wave_battle(self, integrator: Integrator) -> Battle:
        setup = self.progress.setup
        seed = RandomStream.from_seed(setup.seed, f"wave {self.wave}").key
        battle = self.equip_battle(create_battle(self.model, seed, integrator=integrator))
        state = battle.state
        set_fields(state.player, bomb_count=int(self.progress.bombs))
        if self.phase is RunPhase.WAVE:
            configure_wave(battle, self.wave, setup.danger, setup.seed)
            set_fields(state.wave, health_scale=state.wave.health_scale * state.player.enemy_health)
        return battle

    def _update_statistics(self) -> None:
        state = self.battle.state
        statistics = self.progress.statistics
        wave_result = self.progress.wave_result
        statistics.ticks += 1
        wave_result.limit_warnings |= state.clock.limit_warnings
        friendly_bullet_count = state.friendly_bullets.header.count
        wave_result.peak_bullets = max(wave_result.peak_bullets, friendly_bullet_count)
        statistics.peak_bullets = max(
            statistics.peak_bullets, friendly_bullet_count + state.hostile_bullets.header.count
        )
        unit_header = state.units.header
        enemy_count = state.capacity.units - unit_header.free_count - unit_header.minion_count
        statistics.peak_enemies = max(statistics.peak_enemies, enemy_count)
        if statistics.ticks % TICKS_PER_SECOND == 0:
            dps = float(round(min(state.damage_stats.compute_dps(), MAX_DAMAGE_TOTAL)))
            statistics.best_dps = max(statistics.best_dps, dps)
        if self.experience >= self._next_level_experience:
            self._next_level_experience = _compute_next_level_experience(self.experience)
            self.emit_event(EventKind.LEVEL_UP, self.level)

    def _finalize_battle(self) -> None:
        self.progress.chained_checksum = self.compute_checksum()
        rewards.record_battle_result(self.progress, self.battle)

    def _end_wave(self) -> None:
        progress = self.progress
        self._finalize_battle()
        if self.battle.outcome is BattleOutcome.DIED:
            progress.died = True
            progress.phase = RunPhase.OVER
            return
        progress.cleared = progress.wave
        rewards.grant_wave_rewards(self.shop, self.battle.state.player.card_count)
        if progress.wave == MAX_WAVE:
            progress.phase = RunPhase.OVER
        elif progress.wave >= LAST_WAVE and not progress.won:
            progress.won = True
            progress.phase = RunPhase.VICTORY
            self.emit_event(EventKind.GAME_CLEARED, progress.wave)
        else:
            self._advance_phase()

    def _advance_phase(self) -> None:
        """Enter the next between-wave phase: each pending level-up, then the boss gift, then the shop."""
        progress = self.progress
        progress.choices = []
        if progress.level < get_economy().compute_level(progress.experience):
            progress.choices = rewards.sample_upgrade_choices(self.shop)
            progress.phase = RunPhase.LEVEL_UP
        elif progress.gifts:
            progress.phase = RunPhase.GIFT
        else:
            progress.phase = RunPhase.SHOP
            self.shop.open()

    def _count_reward_options(self) -> int:
        return len(self.progress.choices if self.phase is RunPhase.LEVEL_UP else self.progress.gifts)

    def _choose_reward(self, index: int) -> None:
        progress = self.progress
        require_condition(self.phase in (RunPhase.LEVEL_UP, RunPhase.GIFT), RejectionReason.WRONG_PHASE)
        require_condition(0 <= index < self._count_reward_options(), RejectionReason.ITEM_NOT_FOUND)
        if self.phase is RunPhase.LEVEL_UP:
            choice = progress.choices[index]
            progress.upgrades[choice.id] = progress.upgrades.get(choice.id, 0) + choice.stack_count
            progress.level += 1
        else:
            rewards.grant_card(self.shop, progress.gifts[index])
            progress.gifts = []
        self._advance_phase()

    def _execute_tools_command(self, command: commands.UseToolsCommand) -> None:
        require_condition(0 <= command.wave <= MAX_WAVE, RejectionReason.ITEM_NOT_FOUND)
        require_condition(0 <= command.gold <= _MAX_CHEAT_GOLD, RejectionReason.ITEM_NOT_FOUND)
        if command.ware:
            get_definitions = self.model.catalogue.get_definitions
            categories = [category for category in ItemCategory if command.ware in get_definitions(category.key)]
            require_condition(categories, RejectionReason.ITEM_NOT_FOUND)
            self.shop.grant_item(ShopOffer(id=command.ware, shelf=categories[0]))
        self.progress.used_tools = True
        self.progress.gold += command.gold
        if command.wave:
            self._begin_wave(command.wave)


def _compute_next_level_experience(experience: float) -> int:
    return get_economy().compute_required_experience(get_economy().compute_level(experience) + 1)
