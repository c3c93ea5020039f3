"""Books that start in the middle of a property's history."""

import datetime as dt
from decimal import Decimal
from typing import NamedTuple

from ledger.choices import TransactionStatus
from ledger.entries import Chart, Entry, typed_entry
from ledger.rows import ReserveIds

_MARK = "opening"  # tells an opening deposit from a guest's that a person entered on the same day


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

    def is_earlier(entry: Entry) -> bool:
        is_typed_as_one = (entry.date, entry.category_id) == (previous_day, chart.category_id["opening_balance"])
        return entry.statement_month is None and (entry.source_line_id == _MARK or is_typed_as_one)

    kept = [entry._replace(status=TransactionStatus.VOID) if is_earlier(entry) else entry for entry in entries]
    openings = [opening for opening in openings if opening.amount]
    added = (
        typed_entry(entry_id, chart, source_id, batch_id, day, amount, text, chart.category_id[category])
        for entry_id, (source_id, category, text, amount) in zip(reserve(len(openings)), openings, strict=True)
    )
    return kept + [entry._replace(source_line_id=_MARK) for entry in added]
