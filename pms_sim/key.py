"""The right books, worked out from the simulator's truth and never from what the PMS serves.

It takes the days on which a sync ran, because a value that no sync saw cannot be known.
"""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from pms_sim.world import Line, Property, Stay, Version, Wording


@dataclass
class Answer:
    """Amounts are cents, as of the last sync day."""

    accounting: int = 0
    confirmed: int = 0
    projected: int = 0
    transactions: list[tuple[dt.date, int, str, str]] = field(default_factory=list)  # with text and category
    stays: int = 0
    value_changes: list[int] = field(default_factory=list)
    missing_stays: int = 0


@dataclass
class _Known:
    """What the syncs could tell of one stay."""

    kept: Version
    latest: Version
    missing: bool = False
    records: int = 1


def answer_key(home: Property, sync_days: Sequence[dt.date]) -> Answer:
    days = sorted(set(sync_days))
    today, answer = days[-1], Answer()
    credited: Counter[Stay] = Counter()
    deducted: Counter[Stay] = Counter()
    for line in home.lines:
        for wording in _in_the_books(line, days):
            answer.transactions.append((wording.date, wording.cents, wording.description, line.category))
            if line.kind != "deposit":
                answer.accounting += wording.cents
            if line.returns:
                answer.accounting += line.returns.wordings[0].cents
            for stay, cents in line.shares:
                (credited if cents > 0 else deducted)[stay] += abs(cents)

    answer.confirmed = answer.projected = answer.accounting
    for stay in home.stays:
        if not (known := _what_was_seen(stay, days)):
            continue
        answer.stays += known.records
        answer.missing_stays += known.missing
        if known.missing or known.latest.status != "booked":
            continue
        if known.latest.net != known.kept.net:
            answer.value_changes.append(abs(known.latest.net - known.kept.net))
        paid = stay.paid(max(day for day in days if stay.listed(day))) if stay.hidden else stay.paid(today)
        passed_on = credited[stay] - min(deducted[stay], max(0, credited[stay] - paid))
        outstanding = max(0, known.kept.net - passed_on)
        answer.projected += outstanding
        answer.confirmed += min(outstanding, max(0, paid - passed_on))
    answer.transactions.sort()
    answer.value_changes.sort()
    return answer


def _in_the_books(line: Line, days: list[dt.date]) -> list[Wording]:
    current = line.shown(days[-1])
    if current is None:
        return []
    first = line.wordings[0]
    if line.repeated_on and line.repeated_on <= days[-1] and all(line.shown(day) != first for day in days):
        return [current, first]  # nothing tells that this copy belongs to the corrected line
    return [current]


def _what_was_seen(stay: Stay, days: list[dt.date]) -> _Known | None:
    known = None
    for previous_day, day in zip([dt.date.min, *days], days, strict=False):
        listed = stay.listed(day)
        if not listed:
            if known and known.latest.status == "booked" and day < known.kept.check_in:
                known.missing = True
            continue
        known = known or _Known(listed[0], listed[0])
        shown, kept = listed[-1], known.kept
        over = kept.check_out < day and (kept.check_out < previous_day or shown.check_out < day)
        if not over or known.missing or known.latest.status != "booked":
            known.kept = shown
        if stay.changes_guest and shown.id != known.latest.id:
            known.records += 1
        known.latest, known.missing = shown, False
    return known
