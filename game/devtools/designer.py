"""The content designer: a form and a live preview for each kind of content, saved into a mod."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from slimgui import imgui

from game.content.cards import Card
from game.content.cores import Core
from game.content.passives import Passive
from game.core.errors import InputError, ValidationIssue, collect_issues
from game.core.files import write_bytes
from game.devtools.content_adapters import (
    ContentAdapter,
    JsonObject,
    collect_reference_names,
    create_adapters,
    get_entry_id,
)
from game.devtools.core_diagram import draw_core_diagram
from game.devtools.hot_reloader import HotReloader
from game.devtools.preview import DesignerPreview
from game.devtools.preview_scenarios import PreviewScenario
from game.devtools.schema_form import SchemaForm
from game.devtools.session import DevSession, DevTool
from game.devtools.widgets import draw_combo_box, draw_issues, draw_property_table, draw_wrapped_text
from game.mods.selection import get_mods_directory
from game.mods.validation import validate_mods
from game.render.vector_sprites.library import SpriteLibrary
from game.spells.tooltips import ContentDescriber
from game.ui.widgets import theme

DEFAULT_MOD_NAME = "workshop"
"""The mod that the designer saves into by default."""
_FORM_WIDTH = 450
_PREVIEW_THROTTLE_SECONDS = 0.15
"""Minimum interval between preview restarts, which matters while a value is being dragged."""


@dataclass
class ContentDraft:
    name: str
    data: JsonObject
    saved_data: JsonObject
    issues: list[ValidationIssue] = field(default_factory=list)


class ContentDesigner(DevTool):
    title = "Designer"
    initial_geometry = (0.5, 0.5, 960, 670)

    def __init__(self, session: DevSession, reloader: HotReloader) -> None:
        super().__init__(session)
        self.adapters = create_adapters(session.context)
        self.adapter = self.adapters[0]
        self.preview = DesignerPreview(session)
        self.mod_directory = get_mods_directory() / DEFAULT_MOD_NAME
        self.player_attacks = False
        self._reloader = reloader
        self._open_entry_names: dict[ContentAdapter, str] = {}
        self._drafts: dict[tuple[ContentAdapter, str], ContentDraft] = {}
        """Drafts by adapter and entry name. Unsaved edits survive switching entries, until the game exits."""
        self._preview_key: object = None
        self._preview_time = -_PREVIEW_THROTTLE_SECONDS
        self._seen_reload_count = 0
        self._status_message = ""

    @property
    def draft(self) -> ContentDraft:
        adapter = self.adapter
        name = self._open_entry_names.get(adapter, "")
        if (adapter, name) not in self._drafts:
            if name not in (names := adapter.list_names()):
                name = next(iter(names))
            self._open_entry_names[adapter] = name
            data = adapter.load(name)
            self._drafts.setdefault((adapter, name), ContentDraft(name, data, data))
        return self._drafts[adapter, name]

    def draw(self) -> None:
        if self._seen_reload_count != self._reloader.reload_count:
            self._handle_reload()
        if imgui.begin_tab_bar("adapters"):
            for adapter in self.adapters:
                if imgui.begin_tab_item(adapter.title)[0]:
                    self.adapter = adapter
                    imgui.end_tab_item()
            imgui.end_tab_bar()
        self._draw_toolbar()
        draft = self.draft
        if imgui.begin_child("form", (_FORM_WIDTH, 0), imgui.ChildFlags.BORDERS | imgui.ChildFlags.RESIZE_X):
            self._draw_form(draft)
        imgui.end_child()
        self._refresh_preview(draft)
        imgui.same_line()
        if imgui.begin_child("preview"):
            self._draw_preview(draft)
        imgui.end_child()

    def _handle_reload(self) -> None:
        """Discard unmodified drafts so that they reload. Keep a draft saved under an id that is not loaded yet."""
        self._seen_reload_count = self._reloader.reload_count
        self._preview_key = None
        for (adapter, name), draft in list(self._drafts.items()):
            is_loaded = name in adapter.list_names()
            is_stale = draft.data == draft.saved_data if is_loaded else not adapter.has_editable_id
            if is_stale:
                del self._drafts[adapter, name]
        self.preview.reload_shaders()

    def _draw_toolbar(self) -> None:
        adapter = self.adapter
        draft = self.draft
        imgui.set_next_item_width(_FORM_WIDTH - 68)
        if (name := draw_combo_box("##entry", draft.name, adapter.list_names())) != draft.name:
            self._open_entry_names[adapter] = name
            self._status_message = ""
        imgui.same_line()
        imgui.begin_disabled(draft.data == draft.saved_data)
        if imgui.button("Revert", (62, 0)):
            draft.data = draft.saved_data
        imgui.end_disabled()
        imgui.same_line()
        imgui.begin_disabled(bool(draft.issues))
        if imgui.button("Save into"):
            self._save_draft(draft)
        imgui.end_disabled()
        imgui.same_line()
        mod_directories = get_mods_directory() / DEFAULT_MOD_NAME, *self.session.context.mods
        mods_by_name = {directory.resolve().name: directory for directory in mod_directories}
        imgui.set_next_item_width(170)
        mod_name = draw_combo_box("##mod", self.mod_directory.resolve().name, mods_by_name)
        self.mod_directory = mods_by_name.get(mod_name, self.mod_directory)
        imgui.set_item_tooltip(str(self.mod_directory))
        if adapter.has_editable_id:
            imgui.same_line()
            imgui.text_disabled("A new id saves a copy.")

    def _draw_form(self, draft: ContentDraft) -> None:
        sprite_library = self.session.renderer.sprite_cache.sprite_source
        assert isinstance(sprite_library, SpriteLibrary)
        choices = collect_reference_names(self.session.context) | {"figure": sprite_library.by_name}
        errors_by_path = {issue.field: issue.reason for issue in draft.issues}
        form = SchemaForm(self.adapter.get_schema(draft.name), choices, errors_by_path)
        imgui.push_id(f"{self.adapter.title} {draft.name}")
        draft.data = self.adapter.edit_entry(form, draft.name, draft.data)
        imgui.pop_id()

    def _refresh_preview(self, draft: ContentDraft) -> None:
        """Restart the preview if `draft` changed. While `draft` is invalid, the last valid preview keeps running."""
        preview_key = self.adapter, draft.name, draft.data, self.player_attacks
        if preview_key != self._preview_key and imgui.get_time() - self._preview_time >= _PREVIEW_THROTTLE_SECONDS:
            self._preview_key = preview_key
            self._preview_time = imgui.get_time()
            draft.issues = []
            with collect_issues(draft.issues):
                self.preview.start(self.adapter.create_scenario(draft.name, draft.data, self.player_attacks))

    def _draw_preview(self, draft: ContentDraft) -> None:
        width = imgui.get_window_width() - imgui.get_style().scrollbar_size
        self.preview.draw(width, width * 0.62)
        if imgui.button("Restart"):
            self._preview_key = None
        if self.adapter.directory in ("enemies", "waves"):
            imgui.same_line()
            _, self.player_attacks = imgui.checkbox("The mage shoots back", self.player_attacks)
        if scenario := self.preview.scenario:
            state = scenario.battle.state
            imgui.same_line()
            bullet_count = state.friendly_bullets.header.count + state.hostile_bullets.header.count
            imgui.text_disabled(f"{state.damage_stats.compute_dps():,.0f} damage a second, {bullet_count:,} shots")
        draw_issues(draft.issues)
        if self._status_message and draft.data == draft.saved_data:
            draw_wrapped_text(self._status_message, theme.POSITIVE)
        if scenario:
            self._draw_tooltip(scenario)

    def _draw_tooltip(self, scenario: PreviewScenario) -> None:
        """Draw the in-game tooltip of the previewed definition, if it has one."""
        describer = ContentDescriber(scenario.battle.model, self.session.context.strings)
        definition = scenario.definition
        match definition:
            case Card():
                description = describer.describe_card(definition)
            case Core():
                description = describer.describe_core(definition)
            case Passive():
                description = describer.describe_passive(definition)
            case _:
                return
        imgui.separator_text(f"{description.title}  ·  {description.subtitle}")
        draw_wrapped_text(description.description)
        rows = [("   " * line.indent + line.label, line.value) for line in description.lines]
        draw_property_table("tooltip", rows, (2, 1))
        layout = scenario.battle.programs[0].layout
        if isinstance(definition, Core):
            draw_core_diagram(layout)
        else:
            card_names = ", ".join(slotted_card.card.name.en for slotted_card in layout.cards.values())
            draw_wrapped_text(f"Tried as: {card_names}", theme.FAINT)

    def _save_draft(self, draft: ContentDraft) -> None:
        context = self.session.context
        adapter = self.adapter
        is_mod_loaded = self.mod_directory.resolve() in map(Path.resolve, context.mods)
        mods = context.mods if is_mod_loaded else [*context.mods, self.mod_directory]
        with collect_issues(draft.issues):
            adapter.create_scenario(draft.name, draft.data, self.player_attacks)
            path = save_with_rollback(adapter, self.mod_directory, mods, draft)
            context.mods = mods
            self._status_message = f"Saved {path}"
            del self._drafts[adapter, draft.name]
            name = self._open_entry_names[adapter] = get_entry_id(draft.data) if adapter.has_editable_id else draft.name
            self._drafts[adapter, name] = ContentDraft(name, draft.data, draft.data)
            self._reloader.request_poll()


def save_with_rollback(adapter: ContentAdapter, mod_directory: Path, mods: Sequence[Path], draft: ContentDraft) -> Path:
    """Save `draft` and return its path. If `mods` then fail validation, restore the file and raise `InputError`."""
    path = adapter.find_save_path(mod_directory, draft.data)
    original_bytes = path.read_bytes() if path.is_file() else None
    adapter.save(mod_directory, draft.name, draft.data)
    if issues := validate_mods(mods).issues:
        if original_bytes is None:
            path.unlink()
        else:
            write_bytes(path, original_bytes)
        raise InputError(*issues)
    return path
