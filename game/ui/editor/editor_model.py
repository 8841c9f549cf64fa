"""The editor's data model: the wands of a run or of the range, with undo and redo."""

from abc import ABC, abstractmethod

from game.content.cores import Core
from game.content.model import ContentModel
from game.content.wands import WandSlot
from game.run import commands
from game.run.commands import BAG_INDEX, CardLocation, RejectionReason, RunCommand
from game.run.player_stats import collect_upgrade_stat_sets, get_passives
from game.run.progress import ItemCategory, OwnedCard, RunProgress
from game.run.run import Run
from game.ui.editor.candidates import Wands
from game.ui.editor.evaluator import PlayerBonuses
from game.ui.widgets.focus import WidgetKey

DISCARD_KEY = "bin"
"""Widget key of the drop target that sells or discards an item."""
_MAX_UNDO_DEPTH = 200


def create_slot(card: OwnedCard) -> WandSlot:
    return WandSlot(spell_id=card.id, position=0, tier=card.tier)


def collect_bonuses(model: ContentModel, progress: RunProgress) -> PlayerBonuses:
    return PlayerBonuses(
        tuple(get_passives(model.catalogue, progress)), tuple(collect_upgrade_stat_sets(model.catalogue, progress))
    )


class EditorModel(ABC):
    """The wands being edited and their history. Cards and cores outside the wands are addressed by widget key."""

    def __init__(self, model: ContentModel) -> None:
        self.model = model
        self._edit_count = 0
        self.undo_stack: list[Wands] = []
        self.redo_stack: list[Wands] = []

    @property
    def revision(self) -> int:
        """A counter that increases with every change."""
        return self._edit_count

    @property
    @abstractmethod
    def wands(self) -> Wands: ...

    @abstractmethod
    def get_bonuses(self, wands: Wands) -> PlayerBonuses:
        """Return the passives and upgrades that would apply if the player had `wands`."""

    @abstractmethod
    def get_item(self, key: WidgetKey) -> WandSlot | Core | None: ...

    @abstractmethod
    def is_storage_key(self, key: WidgetKey) -> bool:
        """Return whether `key` is a drop target that stores a card removed from a wand."""

    @abstractmethod
    def _set_wands(self, wands: Wands, source: WidgetKey, target: WidgetKey) -> RejectionReason | None: ...

    def apply_edit(self, wands: Wands, source: WidgetKey = None, target: WidgetKey = None) -> RejectionReason | None:
        """Commit `wands` and record an undo step. For a drop, `source` and `target` are its widget keys."""
        previous_wands = self.wands
        self.undo_stack.append(previous_wands)
        rejection = self._set_wands(wands, source, target)
        if self.wands == previous_wands:
            del self.undo_stack[-1:]
        else:
            self.undo_stack = self.undo_stack[-_MAX_UNDO_DEPTH:]
            self.redo_stack = []
        self._edit_count += 1
        return rejection

    def step_history(self, is_undo: bool) -> RejectionReason | None:
        """Undo the last edit if `is_undo`, else redo the last undone edit."""
        source_stack, destination_stack = (
            (self.undo_stack, self.redo_stack) if is_undo else (self.redo_stack, self.undo_stack)
        )
        previous_wands = self.wands
        rejection = self._set_wands(source_stack[-1], None, None) if source_stack else RejectionReason.ITEM_NOT_FOUND
        if not rejection:
            source_stack.pop()
            destination_stack.append(previous_wands)
            self._edit_count += 1
        return rejection


class RunEditorModel(EditorModel):
    """Edits the wands of a run through run commands, so that edits are validated and recorded in the replay."""

    def __init__(self, run: Run) -> None:
        super().__init__(run.model)
        self.run = run

    @property
    def revision(self) -> int:
        return self._edit_count + self.run.executed_command_count

    @property
    def wands(self) -> Wands:
        return tuple(self.run.progress.wands)

    def get_bonuses(self, wands: Wands) -> PlayerBonuses:
        return collect_bonuses(self.model, self.run.progress.model_copy(update={"wands": list(wands)}))

    def get_item(self, key: WidgetKey) -> WandSlot | Core | None:
        progress = self.run.progress
        match key:
            case CardLocation(holder, slot) if holder == BAG_INDEX and (card := progress.bag[slot]):
                return create_slot(card)
            case ("spare", int(index)) if index < len(progress.cores):
                return self.model.catalogue.cores[progress.cores[index]]
            case ("offer", int(index)) if (offer := progress.offers[index]) and offer.category is ItemCategory.CARDS:
                return create_slot(offer)
        return None

    def is_storage_key(self, key: WidgetKey) -> bool:
        return isinstance(key, CardLocation) and key.holder == BAG_INDEX

    def send_command(self, command: RunCommand) -> RejectionReason | None:
        """Send `command` to the run. A sale, a merge or a purchase that adds a wand clears the undo history."""
        wand_count = len(self.wands)
        rejection = self.run.send_command(command)
        removes_item = isinstance(command, commands.SellCommand | commands.SellCoreCommand | commands.MergeCommand)
        adds_wand = isinstance(command, commands.BuyCommand) and len(self.wands) != wand_count
        if not rejection and (removes_item or adds_wand):
            self.undo_stack = []
            self.redo_stack = []
        return rejection

    def _set_wands(self, wands: Wands, source: WidgetKey, target: WidgetKey) -> RejectionReason | None:
        rejection = None
        match source:
            case ("offer", int(index)):
                source = self.run.inventory.find_free_location()
                rejection = self.send_command(commands.BuyCommand(index))
            case ("spare", int(index)) if target == DISCARD_KEY:
                rejection = self.send_command(commands.SellCoreCommand(index))
        if isinstance(source, CardLocation) and not rejection:
            if target == DISCARD_KEY:
                rejection = self.send_command(commands.SellCommand(source))
            elif isinstance(target, CardLocation) and BAG_INDEX in (source.holder, target.holder):
                # Move the card first, so that the bag slot the player chose is the one that changes.
                rejection = self.send_command(commands.MoveCommand(source, target))
        return rejection or (self.send_command(commands.ArrangeCommand(wands)) if wands != self.wands else None)


class RangeEditorModel(EditorModel):
    """Edits wands with an unlimited supply of every card and core."""

    def __init__(self, model: ContentModel, wands: Wands) -> None:
        super().__init__(model)
        self._wands = wands

    @property
    def wands(self) -> Wands:
        return self._wands

    def get_bonuses(self, wands: Wands) -> PlayerBonuses:
        return PlayerBonuses()

    def get_item(self, key: WidgetKey) -> WandSlot | Core | None:
        match key:
            case ("card", str(item_id)):
                return create_slot(OwnedCard(id=item_id))
            case ("core", str(item_id)):
                return self.model.catalogue.cores[item_id]
        return None

    def is_storage_key(self, key: WidgetKey) -> bool:
        return self.get_item(key) is not None

    def _set_wands(self, wands: Wands, source: WidgetKey, target: WidgetKey) -> RejectionReason | None:
        self._wands = wands or self._wands
        return None if wands else RejectionReason.LAST_WAND
