"""Keeping the review queue equal to what the plans doubt."""

import datetime as dt
from decimal import Decimal
from typing import NamedTuple

from ledger.doubts import Doubt
from ledger.money import ZERO
from ledger.rows import NEW, Changes
from review.findings.stake import ALTERATIONS, EXCUSED, came_back, is_claim
from review.kinds import KINDS
from review.models import ReviewStatus
from review.standing import follow_dismissed

# Open items of these kinds mean that part of a source's answer is not in the books.
HELD_BACK = frozenset(kind for kind, about in KINDS.items() if about.needs_answer)
_OWED_BY_THE_MANAGER = ("commission_overcharged", "payout_overdue", "double_charge")


class ItemRow(NamedTuple):
    id: int
    property_id: int
    status: str
    kind: str
    key: str
    amount: Decimal
    evidence: dict[str, str]
    transaction_id: int | None
    reservation_id: int | None
    disputed: bool = False
    recovered: Decimal = ZERO


class SightingRow(NamedTuple):
    id: int
    property_id: int
    channel: str
    key: str
    code: str
    guest_name: str
    check_in: dt.date
    check_out: dt.date
    net: Decimal | None


def plan_queue(
    items: list[ItemRow], doubts: list[Doubt], property_id: int, *, answered: bool, has_news: bool
) -> list[ItemRow]:
    """Open an item for each doubt, and close those whose cause is gone. A dismissed one returns only if it grows.

    `has_news` when a sync or an import brought the change: only then is a finding that shrinks money recovered.
    """
    raised = {(doubt.kind, doubt.key): doubt for doubt in doubts if doubt.kind != EXCUSED}
    excuses = {(x.key, x.transaction_id, x.reservation_id): x for x in doubts if x.kind == EXCUSED}
    # What is altered again is raised under a new key.
    altered = {_subject(doubt): doubt for doubt in doubts if doubt.kind in ALTERATIONS and is_claim(doubt)}
    wanted = []
    for item in items:
        doubt = raised.pop((item.kind, item.key), None)
        if item.status == ReviewStatus.DISMISSED:
            item = follow_dismissed(item, doubt, has_news=has_news)
        if item.status == ReviewStatus.DISMISSED or KINDS[item.kind].ends_by_decision:
            wanted.append(item)
            continue
        recovered = item.recovered
        if has_news and _is_pursued(item):
            recovered += came_back(item, doubt or altered.get(_subject(item)), excuses.get(_subject(item)))
        if doubt:
            if item.status == ReviewStatus.GONE:  # what came back has gone again
                recovered = max(ZERO, recovered - doubt.amount)
            item = ItemRow(item.id, property_id, ReviewStatus.OPEN, *doubt, item.disputed, recovered)
        elif item.status == ReviewStatus.OPEN and (answered or item.kind not in HELD_BACK):
            item = item._replace(status=ReviewStatus.GONE, recovered=recovered)
        wanted.append(item)
    return wanted + [ItemRow(NEW, property_id, ReviewStatus.OPEN, *doubt) for doubt in raised.values()]


def _subject(one: ItemRow | Doubt) -> tuple[str, int | None, int | None]:
    return one.kind, one.transaction_id, one.reservation_id


def _is_pursued(item: ItemRow) -> bool:
    return item.status == ReviewStatus.OPEN and (item.disputed or item.kind in _OWED_BY_THE_MANAGER) and is_claim(item)


def count_held_back(stored: list[ItemRow], changes: Changes[ItemRow]) -> int:
    items = {
        (item.kind, item.key): item for item in (*stored, *changes.changed, *changes.added) if item.kind in HELD_BACK
    }
    return sum(item.status == ReviewStatus.OPEN for item in items.values())
