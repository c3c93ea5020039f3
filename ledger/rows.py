"""Table rows as plain values, and the difference between two sets of them.

A row is a NamedTuple whose fields are columns of its table, `id` first. Plans work on rows
and never touch the database; `ledger.bulk` loads and writes them.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

Row = TypeVar("Row", bound=tuple[Any, ...])

NEW = 0  # the id of a row that nothing points at yet; the writer numbers it

ReserveIds = Callable[[int], Sequence[int]]


@dataclass
class Changes(Generic[Row]):
    added: list[Row] = field(default_factory=list)
    changed: list[Row] = field(default_factory=list)
    removed: list[Row] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.added or self.changed or self.removed)


def diff_by_id(stored: Iterable[Row], wanted: Iterable[Row]) -> Changes[Row]:
    """For rows that keep their id and are never removed."""
    before = {row[0]: row for row in stored}
    changes: Changes[Row] = Changes()
    for row in wanted:
        old = before.get(row[0])
        if old is None:
            changes.added.append(row)
        elif old != row:
            changes.changed.append(row)
    return changes


def diff_by_key(stored: Iterable[Row], wanted: Iterable[Row], key: Callable[[Row], Hashable]) -> Changes[Row]:
    """For rows that a plan derives afresh: those with equal keys are the same row."""
    before: dict[Hashable, list[Any]] = defaultdict(list)
    for row in stored:
        before[key(row)].append(row)
    if not before:
        return Changes(added=list(wanted))
    changes: Changes[Row] = Changes()
    for row in wanted:
        if not (same := before.get(key(row))):
            changes.added.append(row)
            continue
        old = same.pop()
        if old[1:] != row[1:]:
            changes.changed.append(old._make((old[0], *row[1:])))
    changes.removed = [row for rows in before.values() for row in rows]
    return changes
