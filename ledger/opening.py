"""Books that start in the middle of a property's history."""

import datetime as dt
from decimal import Decimal
from typing import NamedTuple

from ledger.choices import TransactionStatus
from ledger.entries import Chart, Entry, typed_entry
from ledger.rows import ReserveIds


class Opening(NamedTuple):
    source_id: int
    category: str
    description: str
    amount: Decimal


def apply_start_date(entries: list[Entry], chart: Chart) -> list[Entry]:
    """Lines before the start date are kept, and post nothing."""
    return [
        entry if entry.status == TransactionStatus.VOID else entry._replace(status=chart.status_on(entry.date))
        for entry in entries
    ]


def replace_openings(
    entries: list[Entry],
    openings: list[Opening],
    chart: Chart,
    previous_day: dt.date | None,
    batch_id: int,
    reserve: ReserveIds,
) -> list[Entry]:
    """Void the earlier opening balances, and add these."""
    day = chart.start_date
    assert day
    categories = {chart.category_id[opening.category] for opening in openings}
    kept = [
        entry._replace(status=TransactionStatus.VOID)
        if entry.statement_month is None and entry.date == previous_day and entry.category_id in categories
        else entry
        for entry in entries
    ]
    openings = [opening for opening in openings if opening.amount]
    return kept + [
        typed_entry(entry_id, chart, source_id, batch_id, day, amount, text, chart.category_id[category])
        for entry_id, (source_id, category, text, amount) in zip(reserve(len(openings)), openings, strict=True)
    ]
