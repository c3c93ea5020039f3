"""Adjustments: transactions of an open month that make up for a difference in a closed one."""

from collections import defaultdict
from decimal import Decimal

from ledger.bulk import fetch
from ledger.choices import TransactionStatus
from ledger.entries import Adjusted, Entry
from ledger.money import ZERO
from ledger.shares import in_proportion

_ADJUSTED = """
    SELECT adjusts_id, sum(amount), bool_or(edited) FROM ledger_transaction
    WHERE property_id = %s AND adjusts_day IS NOT NULL AND adjusts_id IS NOT NULL AND status = 'posted' GROUP BY 1
"""


def load_adjusted(property_id: int) -> dict[int, Adjusted]:
    return {origin: Adjusted(amount, by_person) for origin, amount, by_person in fetch(_ADJUSTED, [property_id])}


def _by_category(entry: Entry) -> dict[int, Decimal]:
    parts = entry.by_category or {str(entry.category_id): str(entry.amount)}
    return {int(category): Decimal(part) for category, part in parts.items()}


def standing(origin: Entry, entries: list[Entry]) -> dict[int, Decimal]:
    """What a transaction comes to with its adjustments, by category."""
    totals: dict[int, Decimal] = defaultdict(lambda: ZERO)
    for entry in entries:
        if origin.id in (entry.id, entry.adjusts_id) and entry.status == TransactionStatus.POSTED:
            for category, part in _by_category(entry).items():
                totals[category] += part
    return {category: total for category, total in totals.items() if total}


def differences(origin: Entry, entries: list[Entry], amount: Decimal, category_id: int | None) -> dict[int, Decimal]:
    """What to post under each category to bring it to `amount`. With no category given, it keeps its own."""
    now = standing(origin, entries)
    wanted = {category_id: amount} if category_id else in_proportion(amount, now or _by_category(origin))
    changes = {category: wanted.get(category, ZERO) - now.get(category, ZERO) for category in {**now, **wanted}}
    return {category: change for category, change in changes.items() if change}
