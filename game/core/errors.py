"""Errors that the user can fix, which are therefore reported without a traceback."""

import difflib
from bisect import bisect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

_SEARCH_RADIUS = 24
"""Candidates taken on each side of a name's position in a sorted list."""


@dataclass(frozen=True)
class ValidationIssue:
    """One error in one input. `file` and `field` are empty where they do not apply."""

    file: str
    field: str
    reason: str

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.field, self.reason) if part)


class InputError(Exception):
    """An invalid file, share code or option."""

    def __init__(self, *issues: ValidationIssue) -> None:
        super().__init__("\n".join(map(str, issues)))
        self.issues = issues


@contextmanager
def collect_issues(issues: list[ValidationIssue]) -> Iterator[None]:
    """Catch an `InputError` and append its issues to `issues`, so that all of them can be reported together."""
    try:
        yield
    except InputError as error:
        issues += error.issues


def format_unknown_name(category: str, name: str, known_names: Iterable[str]) -> str:
    """Return the error message for an unknown `name`, suggesting the closest of `known_names` if one is similar."""
    matches = difflib.get_close_matches(name[:100], _select_candidates(name[:100], tuple(known_names)), n=1, cutoff=0.5)
    return f"unknown {category} {name[:100]!r}" + (f"; did you mean {matches[0]!r}?" if matches else "")


def _select_candidates(name: str, known_names: tuple[str, ...]) -> Iterable[str]:
    """Limit the slow fuzzy match to the names whose prefix or suffix is closest: a typo rarely changes both."""
    if len(known_names) <= 8 * _SEARCH_RADIUS:
        return known_names
    by_prefix, by_suffix = _sort_by_prefix_and_suffix(known_names)
    return {
        *_find_neighbors(name, by_prefix),
        *(reversed_name[::-1] for reversed_name in _find_neighbors(name[::-1], by_suffix)),
    }


@lru_cache(maxsize=8)
def _sort_by_prefix_and_suffix(names: tuple[str, ...]) -> tuple[list[str], list[str]]:
    return sorted(names), sorted(name[::-1] for name in names)


def _find_neighbors(name: str, names: list[str]) -> list[str]:
    index = bisect(names, name)
    return names[max(index - _SEARCH_RADIUS, 0) : index + _SEARCH_RADIUS]
