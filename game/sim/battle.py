"""The `Battle` object, and the functions that set one up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from game.content.model import PLAYER_KIND, ContentModel
from game.content.passives import Passive
from game.content.stat_sets import ATTRIBUTE_COLUMNS, StatSet
from game.content.wands import Wand
from game.core.deterministic_math import to_ticks
from game.core.records import INVALID_INDEX, set_fields
from game.sim.integrators import CpuIntegrator, Integrator
from game.spells.compiler import SpellProgram, compile_wand
from game.spells.layout import resolve_layout
from game.spells.loader import WorstCaseCost, load_wand
from game.state.battle_state import ARENA_SIZE, BattleCapacity, BattleState
from game.state.clock import BattleOutcome
from game.state.damage_stats import MAX_PROCS
from game.state.player import PlayerInput
from game.state.units import DISTANT_PAST_TICK, PLAYER_SLOT, Side, Unit, add_unit

_DEFAULT_CAPACITY = BattleCapacity()


@dataclass
class Battle:
    model: ContentModel
    state: BattleState
    integrator: Integrator
    player_input: PlayerInput = field(default_factory=PlayerInput)
    """The input of the current or last completed tick."""
    programs: list[SpellProgram] = field(default_factory=list)
    """The compiled program of each equipped wand."""
    proc_sources: list[Passive] = field(default_factory=list)
    """The relic or character that provides each record of `state.procs`, for attributing damage."""

    @property
    def player_unit(self) -> Unit:
        return self.state.units.records[PLAYER_SLOT]

    @property
    def tick(self) -> int:
        return self.state.clock.tick

    @property
    def outcome(self) -> BattleOutcome:
        return BattleOutcome(self.state.clock.outcome)


def create_battle(
    model: ContentModel,
    seed: int = 0,
    *,
    integrator: Integrator | None = None,
    capacity: BattleCapacity = _DEFAULT_CAPACITY,
    arena_size: tuple[float, float] = ARENA_SIZE,
) -> Battle:
    """Create an empty arena with an unarmed player at its centre."""
    battle = Battle(model, BattleState(model, seed, capacity, arena_size), integrator or CpuIntegrator())
    spawn_unit(battle, PLAYER_KIND, 0, 0, Side.FRIENDLY)
    set_fields(battle.state.player, last_dash_tick=DISTANT_PAST_TICK, last_bomb_tick=DISTANT_PAST_TICK)
    set_fields(battle.state.clock, last_kill_tick=DISTANT_PAST_TICK)
    equip_player(battle, [])
    return battle


def equip_player(
    battle: Battle, wands: Sequence[Wand], passives: Sequence[Passive] = (), upgrades: Sequence[StatSet] = ()
) -> list[WorstCaseCost]:
    """Load the player's wands, passives and level upgrades, and restore full health. Return each wand's worst case.

    Live stat blocks hold addresses into the previous programs, so in mid-battle call `clear_friendly_attacks` first.
    """
    model = battle.model
    state = battle.state
    attributes = ATTRIBUTE_COLUMNS.compute_modified_defaults([*(passive.attributes for passive in passives), *upgrades])
    set_fields(state.player, **attributes)
    set_fields(
        battle.player_unit,
        health=attributes["max_health"],
        max_health=attributes["max_health"],
        armor=attributes["armor"],
        dodge_chance=attributes["dodge"],
    )
    _load_procs(battle, passives)
    battle.programs = [compile_wand(model, resolve_layout(model.catalogue, wand)) for wand in wands]
    state.player.has_charge_wand = any(program.layout.core.charge for program in battle.programs)
    state.spell_vm.wands["program_address"] = INVALID_INDEX
    passive_modifiers = [passive.changes for passive in passives]
    return [
        load_wand(model, state, wand_index, program, passive_modifiers)
        for wand_index, program in enumerate(battle.programs)
    ]


def _load_procs(battle: Battle, passives: Sequence[Passive]) -> None:
    copy_counts = Counter(passive.id for passive in passives)
    battle.proc_sources = list({passive.id: passive for passive in passives if passive.proc}.values())[:MAX_PROCS]
    procs = battle.state.procs
    procs.header.count = len(battle.proc_sources)
    for proc_state, passive in zip(procs.records, battle.proc_sources):
        assert passive.proc
        set_fields(
            proc_state,
            proc_event=passive.proc.on,
            emission=battle.model.get_emission_index(passive.proc.fires),
            power=copy_counts[passive.id],
            chance=passive.proc.chance,
            cooldown_ticks=to_ticks(passive.proc.cooldown),
            ready_tick=0,
        )


def spawn_unit(battle: Battle, kind: int, x: float, y: float, side: Side = Side.HOSTILE) -> int:
    """Spawn an active unit between ticks. Return its slot, or `INVALID_INDEX` if the pool is full."""
    return int(add_unit(battle.state.units, kind, side, x, y, battle.tick, 0))
