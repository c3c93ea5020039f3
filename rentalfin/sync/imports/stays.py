"""What a file's stays become: the books' own, or evidence to check the manager's against."""

import datetime as dt
from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

from ledger.choices import CategoryKind, TransactionStatus
from ledger.entries import Chart, Entry
from ledger.files.content import Movement
from ledger.money import ZERO
from reservations.follow import Visit, follow_listing
from reservations.identity import group_records
from reservations.rows import Listing, Record, StayBook

BOOKED_AHEAD = dt.timedelta(days=365)


def follow_list(book: StayBook, records: list[Record], chart: Chart, visit: Visit) -> StayBook:
    """A list may be partial, so a stay that it seems to have dropped still counts, and is put in doubt."""
    groups = group_records(book.stays, book.aliases, records, visit.source_id, visit.today)
    first, last = min(record.check_out for record in records), max(record.check_out for record in records)
    made = max(record.booked_on or dt.date.max for record in records)  # an old list knows no later booking
    channels = {record.channel for record in records}
    expected = {
        stay.id: bool(group.records)
        for group in groups
        if (stay := group.stay) and stay.source_id == visit.source_id and stay.listed and stay.channel in channels
        if first <= stay.check_out and (stay.check_out <= last or last > visit.today) and stay.booked_on <= made
    }
    dropped = {stay_id for stay_id, is_there in expected.items() if not is_there}
    book = _follow(book, records, chart, visit)
    if len(dropped) * 2 > len(expected):  # it is some other list
        return book
    return replace(book, stays=[stay._replace(listed=False) if stay.id in dropped else stay for stay in book.stays])


def _follow(book: StayBook, records: list[Record], chart: Chart, visit: Visit) -> StayBook:
    """A stay with no booking date is taken as booked long ago, or its advance would count twice: passed on, and due."""
    stored = {stay.external_id: stay.booked_on for stay in book.stays}

    def dated(record: Record) -> Record:
        latest = min(record.check_in, visit.today)
        assumed = min(latest, max(latest - BOOKED_AHEAD, chart.history_start or dt.date.min))
        return record if record.booked_on else record._replace(booked_on=stored.get(record.external_id, assumed))

    return follow_listing(book, Listing(list(map(dated, records)), is_whole=False), visit)[0]


def follow_channel(
    book: StayBook, records: list[Record], entries: list[Entry], to_come: list[Movement], chart: Chart, visit: Visit
) -> StayBook:
    """A long stay is paid month by month, so its worth is what all the channel's exports together say."""
    paid: dict[str, list[tuple[dt.date, Decimal]]] = defaultdict(list)
    for entry in entries:
        is_rent = chart.category_kind[entry.category_id] in (CategoryKind.RENT, CategoryKind.DEDUCTION)
        if is_rent and entry.status != TransactionStatus.VOID and not entry.other_side_id:
            paid[entry.source_description.rpartition(" ")[2]].append((entry.date, entry.amount))
    due: dict[str, Decimal] = defaultdict(Decimal)
    for row in to_come:
        due[row.code] += row.amount if row.category != "tax_collected" else ZERO

    def summed(record: Record) -> Record:
        payments = tuple(sorted(paid[record.code]))
        total = max(ZERO, sum((amount for _day, amount in payments), ZERO))
        return record._replace(net=max(ZERO, total + due[record.code]), paid_total=total, payments=payments)

    groups = group_records(
        book.stays, book.aliases, [summed(one) if one.code else one for one in records], visit.source_id, visit.today
    )
    stays, records = [], []
    for group in groups:
        stay = group.stay
        if stay and group.records:
            net = group.lead.net if stay.check_out < visit.today else max(group.lead.net, stay.net)
            stay = stay._replace(net=net)
            # An export knows only the money. The rest may have come from a list of reservations.
            group.records = [
                record._replace(net=net, note=stay.note, gross=stay.gross, commission=stay.commission)
                for record in group.records
            ]
        stays += [stay] if stay else []
        records += group.records
    return _follow(replace(book, stays=stays), records, chart, visit)
