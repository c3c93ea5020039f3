"""What a snapshot becomes before it is followed. Nothing here reads or writes the database."""

import datetime as dt
from collections import Counter, defaultdict
from dataclasses import replace
from decimal import Decimal

from ledger.entries import Entry
from ledger.months import month_of
from ledger.statements.lines import Line, Mark, Role, Statements
from ledger.text import wording
from rentalfin.sync.snapshot import Snapshot
from reservations.choices import StayStatus
from reservations.follow import Visit
from reservations.identity import mark_duplicates
from reservations.rows import StayBook


def within_its_span(snapshot: Snapshot, entries: list[Entry], visit: Visit) -> Snapshot:
    """Where the property changed manager, each source speaks only for the stays that arrive in its time."""
    if (visit.starts_on, visit.ends_on) == (dt.date.min, dt.date.max):
        return snapshot

    def own(external_id: str | None) -> str:
        """Two platforms can give one id to different stays."""
        return f"{visit.source_id}:{external_id}" if external_id and visit.earlier_sources else external_id or ""

    listing, statements = snapshot.listing, snapshot.statements
    records = [
        record._replace(external_id=own(record.external_id))
        for record in listing.records
        if visit.starts_on <= record.check_in <= visit.ends_on
    ]
    unreadable = [record._replace(external_id=own(record.external_id)) for record in listing.unreadable]

    def likeness(day: dt.date, amount: Decimal, description: str) -> tuple[dt.date, Decimal, str]:
        return day, amount, wording(description) if day >= visit.starts_on else ""

    # A new manager may have copied the old one's statements, or both platforms may have run side by side.
    copies = Counter(
        likeness(entry.source_date, entry.source_amount, entry.source_description)
        for entry in entries
        if entry.source_id in visit.earlier_sources and entry.is_stated
    )
    kept = []
    for index, line in enumerate(statements.lines):
        copies[key := likeness(line.date, line.amount, line.description)] -= 1
        if copies[key] < 0:
            kept.append(index)
    marks = statements.marks and [statements.marks[index] for index in kept]
    return replace(
        snapshot,
        listing=replace(listing, records=records, unreadable=unreadable),
        statements=replace(
            statements,
            lines=[statements.lines[index] for index in kept],
            marks=marks and [mark._replace(stay=own(mark.stay)) for mark in marks],
        ),
    )


def with_stay_credits(statements: Statements, book: StayBook, own: list[Entry], visit: Visit) -> Statements:
    """A credit at each checkout. They come from the stored stays, so a stay that is listed twice is credited once."""
    assert statements.marks is not None
    lines, marks = list(statements.lines), list(statements.marks)
    own_ids, elsewhere = {entry.id for entry in own}, defaultdict[int, Decimal](Decimal)
    for link in book.links:
        if link.amount > 0 and link.transaction_id not in own_ids:
            elsewhere[link.reservation_id] += link.amount
    for stay in mark_duplicates(book.stays, visit.today):
        net = stay.net if stay.is_live else stay.retained if stay.status == StayStatus.CANCELLED else None
        if net and stay.check_out <= visit.today and visit.answers_for(stay) and not stay.duplicate_of_id:
            if stay.source_id in visit.earlier_sources:  # the earlier manager has credited part of it
                net -= elsewhere[stay.id]
            if net > 0:
                text = f"{stay.code or stay.external_id}, {stay.check_in}/{stay.check_out}"
                lines.append(Line(month_of(stay.check_out), stay.check_out, net, text))
                marks.append(Mark(f"stay:{stay.id}", stay.external_id, Role.STAY))
    first = min([statements.first_month, *(line.month for line in lines)])
    return replace(statements, first_month=first, lines=lines, marks=marks)
