"""Caches the draw commands of the parts of a screen that have not changed."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from game.ui.widgets.core import DrawCacheEntry, Ui
from game.ui.widgets.focus import WidgetKey


def draw_cached[T](ui: Ui, key: WidgetKey, dependencies: object, draw: Callable[[], T]) -> T:
    """Call `draw`, or replay its cached commands, and return its result. Calls may be nested.

    `dependencies` must change whenever the output of `draw` would. Settings, and the widgets, springs and scroll areas
    inside `draw`, are tracked automatically. Content that animates continuously must use `Ui.draw_uncached`.
    """
    entry = ui.state.draw_cache.get(key)
    all_dependencies = dependencies, ui.appearance_key
    if entry and entry.dependencies == all_dependencies and _is_entry_valid(ui, entry):
        _replay_entry(ui, entry)
    else:
        entry = ui.state.draw_cache[key] = _record_entry(ui, all_dependencies, draw)
    result: T = entry.result
    return result


def _is_entry_valid(ui: Ui, entry: DrawCacheEntry) -> bool:
    if entry.targets and not (ui.is_input_idle and entry.interaction_keys == _get_interaction_keys(ui, entry.targets)):
        return False
    # A discarded spring means that the content was hidden, so its entry animation may have to restart.
    return entry.springs.keys() <= ui.previous_springs.keys()


def _get_interaction_keys(ui: Ui, targets: dict[WidgetKey, Any]) -> tuple[WidgetKey, ...]:
    focus = ui.focus
    keys = focus.key, focus.hovered_key, focus.held_key, focus.dragged_key
    return () if targets.keys().isdisjoint(keys) else keys


def _record_entry(ui: Ui, dependencies: object, draw: Callable[[], object]) -> DrawCacheEntry:
    """Call `draw` and capture what it adds to the frame."""
    canvas, state = ui.canvas, ui.state
    boundaries = [canvas.command_count]
    animation_count = ui.animation_count
    deferred_count = len(ui.deferred_draws)
    first_uncached = len(ui.uncached_draws)
    first_text = len(ui.drawn_texts)
    # These dicts start each frame empty and only grow, so all later items come from `draw`.
    first_target = len(state.focus.targets)
    first_spring = len(state.springs)
    result = draw()
    uncached_draws = ui.uncached_draws[first_uncached:]
    for start, end, _ in uncached_draws:
        boundaries += start, end
    boundaries.append(canvas.command_count)
    targets = dict(islice(state.focus.targets.items(), first_target, None))
    if (
        ui.animation_count > animation_count
        or len(ui.deferred_draws) > deferred_count
        or (targets and not ui.is_input_idle)
    ):
        return DrawCacheEntry(None, result)
    return DrawCacheEntry(
        dependencies,
        result,
        segments=[canvas.get_commands(start, end) for start, end in zip(boundaries[::2], boundaries[1::2])],
        uncached_draws=[uncached_draw for _, _, uncached_draw in uncached_draws],
        drawn_texts=ui.drawn_texts[first_text:],
        layer=ui.layer,
        targets=targets,
        interaction_keys=_get_interaction_keys(ui, targets),
        springs=dict(islice(state.springs.items(), first_spring, None)),
    )


def _replay_entry(ui: Ui, entry: DrawCacheEntry) -> None:
    ui.state.focus.targets.update(entry.targets)
    ui.state.springs.update(entry.springs)
    ui.canvas.append_commands(entry.segments[0])
    for index, uncached_draw in enumerate(entry.uncached_draws, 1):
        ui.draw_uncached(uncached_draw)
        ui.canvas.append_commands(entry.segments[index])
    ui.drawn_texts += entry.drawn_texts
    ui.layer = entry.layer
