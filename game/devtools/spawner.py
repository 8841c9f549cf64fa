"""The spawn tool: spawns units, patterns and pickups, grants items, and jumps to any wave."""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

from slimgui import imgui

from game.content.enums import Rank
from game.content.model import PLAYER_KIND, ContentModel
from game.core.deterministic_math import NEVER
from game.core.records import INVALID_INDEX, set_fields
from game.devtools.session import DevSession, DevTool
from game.devtools.widgets import FILL_WIDTH, draw_combo_box, draw_wrapped_text
from game.run.commands import RejectionReason, UseToolsCommand
from game.run.progress import MAX_WAVE, ItemCategory
from game.run.waves import configure_wave, resolve_wave_plan
from game.sim.arena_editing import clear_hostile_attacks, start_pattern
from game.sim.battle import Battle, create_battle, equip_player, spawn_unit
from game.sim.pickups import spawn_pickup
from game.state.pickups import PickupKind
from game.state.units import LifecycleState, Side
from game.ui.editor.range import RangeScreen
from game.ui.widgets import theme

_SPAWN_DISTANCE = 280
_SPACING = 24
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_PATTERN_DAMAGE = 10
_MAX_SPAWN_COUNT = 2000
_GOLD_GRANT = 100


def spawn_unit_by_id(battle: Battle, kind_id: str, x: float, y: float) -> None:
    """Spawn a unit of kind `kind_id`. A minion is friendly, and a boss must die before the wave can end."""
    model = battle.model
    state = battle.state
    is_friendly = kind_id in model.catalogue.minions
    kind_index = model.kind_index_by_id[kind_id]
    if spawn_unit(battle, kind_index, x, y, Side.FRIENDLY if is_friendly else Side.HOSTILE) != INVALID_INDEX:
        state.units.header.minion_count += is_friendly
        state.wave.remaining_boss_count += model.unit_variants[kind_index].definition.rank is Rank.BOSS


class SpawnCategory(NamedTuple):
    list_names: Callable[[ContentModel], Collection[str]]
    spawn_entity: Callable[[Battle, str, float, float], object]


_SPAWN_CATEGORIES = {
    "Unit": SpawnCategory(
        lambda model: [name for name, index in model.kind_index_by_id.items() if index != PLAYER_KIND], spawn_unit_by_id
    ),
    "Pattern": SpawnCategory(
        lambda model: model.catalogue.patterns.entry_points,
        lambda battle, name, x, y: start_pattern(battle, name, x, y, _PATTERN_DAMAGE),
    ),
    "Pickup": SpawnCategory(
        lambda model: [kind.key for kind in PickupKind],
        lambda battle, name, x, y: spawn_pickup(battle.state.pickups, PickupKind.parse(name), 1, x, y, battle.tick),
    ),
}


class SpawnTool(DevTool):
    title = "Spawn"
    initial_geometry = (0.33, 0, 300, 245)

    def __init__(self, session: DevSession) -> None:
        super().__init__(session)
        self.category_name = next(iter(_SPAWN_CATEGORIES))
        self.entity_name = ""
        self.item_id = ""
        self.spawn_count = self.wave_number = 1
        self.is_invulnerable = False
        self._rejection: RejectionReason | None = None

    def on_frame_start(self) -> None:
        if self.is_invulnerable and (battle := self.session.battle):
            battle.player_unit.invulnerable_until_tick = NEVER

    def detach_from_game(self) -> None:
        self.is_invulnerable = False
        if (battle := self.session.battle) and battle.player_unit.invulnerable_until_tick == NEVER:
            battle.player_unit.invulnerable_until_tick = 0

    def on_close(self) -> None:
        """Do not detach: the player stays invulnerable while the window is closed."""

    def draw(self) -> None:
        if (battle := self.session.require_battle()) is None:
            return
        self._draw_spawn_controls(battle)
        self._draw_wave_controls(battle)
        imgui.separator_text("Player")
        is_changed, self.is_invulnerable = imgui.checkbox("Invulnerable", self.is_invulnerable)
        if is_changed and not self.is_invulnerable:
            self.detach_from_game()
        imgui.same_line()
        if imgui.button("Heal"):
            set_fields(battle.player_unit, health=battle.player_unit.max_health)
        self._draw_grant_controls(battle.model)

    def _draw_spawn_controls(self, battle: Battle) -> None:
        imgui.set_next_item_width(90)
        self.category_name = draw_combo_box("##category", self.category_name, _SPAWN_CATEGORIES)
        category = _SPAWN_CATEGORIES[self.category_name]
        player = battle.player_unit
        names = category.list_names(battle.model)
        imgui.same_line()
        imgui.set_next_item_width(FILL_WIDTH)
        selected_name = self.entity_name if self.entity_name in names else next(iter(names))
        self.entity_name = draw_combo_box("##name", selected_name, names)
        imgui.set_next_item_width(90)
        flags = imgui.SliderFlags.ALWAYS_CLAMP
        _, self.spawn_count = imgui.drag_int("##count", self.spawn_count, 1, 1, _MAX_SPAWN_COUNT, "× %d", flags)
        imgui.same_line()
        position = self.session.get_clicked_position() if imgui.get_io().key_shift else None
        if imgui.button("Spawn##now"):
            position = (
                float(player.x + player.facing_x * _SPAWN_DISTANCE),
                float(player.y + player.facing_y * _SPAWN_DISTANCE),
            )
        if position:
            for index in range(self.spawn_count):
                radius, angle = _SPACING * math.sqrt(index), index * _GOLDEN_ANGLE
                x, y = position[0] + radius * math.cos(angle), position[1] + radius * math.sin(angle)
                category.spawn_entity(battle, self.entity_name, x, y)
        imgui.same_line()
        if imgui.button("Kill all"):
            units = battle.state.units.get_live_records()
            enemy_mask = (units["lifecycle"] == LifecycleState.ACTIVE) & (units["side"] == Side.HOSTILE)
            units["health"][enemy_mask] = 0
            units["lifecycle"][enemy_mask] = LifecycleState.DEAD
            clear_hostile_attacks(battle)
        draw_wrapped_text("Shift and a click on the field spawns there.", theme.FAINT)

    def _draw_wave_controls(self, battle: Battle) -> None:
        imgui.separator_text("Wave")
        imgui.set_next_item_width(110)
        self.wave_number = min(max(imgui.input_int("##wave", self.wave_number)[1], 1), MAX_WAVE)
        imgui.same_line()
        if imgui.button("Jump"):
            self._jump_to_wave()
        imgui.same_line()
        imgui.text_disabled(resolve_wave_plan(battle.model.catalogue, self.wave_number).name.en)

    def _jump_to_wave(self) -> None:
        screen = self.session.screen
        if isinstance(screen, RangeScreen):
            screen.start_battle()
            screen.battle = create_battle(screen.battle.model, integrator=screen.battle.integrator)
            equip_player(screen.battle, screen.editor_model.wands)
            configure_wave(screen.battle, self.wave_number, 0, 0)
        elif screen:
            self._rejection = screen.run.send_command(UseToolsCommand(wave=self.wave_number))

    def _draw_grant_controls(self, model: ContentModel) -> None:
        if (run := self.session.run) is None:
            return
        imgui.same_line()
        if imgui.button(f"+{_GOLD_GRANT} gold"):
            self._rejection = run.send_command(UseToolsCommand(gold=_GOLD_GRANT))
        item_ids = [name for category in ItemCategory for name in model.catalogue.get_definitions(category.key)]
        imgui.set_next_item_width(-52)
        self.item_id = draw_combo_box("##item", self.item_id or item_ids[0], item_ids)
        imgui.same_line()
        if imgui.button("Give"):
            self._rejection = run.send_command(UseToolsCommand(ware=self.item_id))
        if self._rejection:
            draw_wrapped_text(self.session.context.strings(self._rejection.locale_key), theme.NEGATIVE)
