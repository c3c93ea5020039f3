"""The review items that the books would raise on another day. Nothing is written."""

import datetime as dt
from dataclasses import replace

from ledger.choices import APPLIED, BatchKind
from ledger.models import Batch, Property
from ledger.money import ZERO
from rentalfin.reports.freshness import known_day
from rentalfin.sync.books import Books, load_books
from rentalfin.sync.plan import plan_changes
from reservations.choices import StayStatus
from reservations.rows import Stay, StayBook
from review.models import ReviewItem, ReviewStatus
from review.queue import ItemRow


def items_on(property: Property, day: dt.date) -> list[ItemRow]:
    """With the decisions that people have made. An item that was never stored has the id `NEW`."""
    syncs = Batch.objects.filter(property=property, kind=BatchKind.SYNC, status__in=APPLIED)
    books = _until(load_books(property), day, was_watched=syncs.filter(as_of__lte=day).exists())
    changes = plan_changes(books, books, day).items
    stored = {item.id: item for item in books.items}
    # What is open today and had no cause on that day was not there yet, rather than closed.
    planned = stored | {item.id: item for item in changes.changed}
    kept = [x for x in planned.values() if x.status != ReviewStatus.GONE or stored[x.id].status == ReviewStatus.GONE]
    caused = {item.id for item in kept if item.status == ReviewStatus.OPEN}
    if day < known_day(property):
        kept = [_as_decided(item, stored[item.id]) for item in kept]
    if later := syncs.filter(as_of__gt=day).order_by("pk").first():
        kept = _before(later, kept, caused)
    return kept + changes.added


def _as_decided(item: ItemRow, today: ItemRow) -> ItemRow:
    """Only money that goes missing after a decision reopens it, and not what was missing before."""
    if today.status != ReviewStatus.DISMISSED:
        return item
    return today._replace(amount=item.amount, evidence=today.evidence | item.evidence)


def _before(sync: Batch, items: list[ItemRow], caused: set[int]) -> list[ItemRow]:
    """Without the money that came back from that sync on, nor the items that have been raised and settled since."""
    rows = ReviewItem.history.filter(id__in=[item.id for item in items], history_batch__lt=sync.pk)
    recovered = dict(rows.order_by("history_id").values_list("id", "recovered"))
    return [x._replace(recovered=recovered.get(x.id, ZERO)) for x in items if x.id in caused or x.id in recovered]


def _until(books: Books, day: dt.date, *, was_watched: bool) -> Books:
    entries = [entry for entry in books.entries if entry.date <= day]
    book, lines = books.stays, {entry.id for entry in entries}
    booked = {stay.id for stay in book.stays if stay.booked_on <= day}
    booked |= {row.reservation_id for row in book.links if row.transaction_id in lines}  # whatever its date says
    # A payment with no date of its own bears that of the sync that saw it, so before the first it may have been made.
    undated = set() if was_watched else {row.reservation_id for row in book.payments if row.estimated}
    return replace(
        books,
        entries=[x if x.other_side_id in lines else x._replace(other_side_id=None) for x in entries],
        echoes=[echo for echo in books.echoes if echo.transaction_id in lines],
        stays=StayBook(
            stays=[_stay_on(stay, day, booked, stay.id in undated) for stay in book.stays if stay.id in booked],
            aliases=[row for row in book.aliases if row.reservation_id in booked],
            installments=[row for row in book.installments if row.reservation_id in booked],
            payments=[row for row in book.payments if row.reservation_id in booked and row.date <= day],
            links=[row for row in book.links if row.reservation_id in booked and row.transaction_id in lines],
        ),
    )


def _stay_on(stay: Stay, day: dt.date, booked: set[int], payments_unknown: bool) -> Stay:
    if stay.cancelled_on and stay.cancelled_on > day:
        stay = stay._replace(status=StayStatus.BOOKED, cancelled_on=None, retained=None)
    if stay.missing_since and stay.missing_since > day:
        stay = stay._replace(missing_since=None, listed=True)
    if stay.check_out >= day:
        stay = stay._replace(later_net=None, later_check_in=None, later_check_out=None)
    return stay._replace(
        payments_reported=stay.payments_reported and not payments_unknown,
        duplicate_of_id=stay.duplicate_of_id if stay.duplicate_of_id in booked else None,
        merged_into_id=stay.merged_into_id if stay.merged_into_id in booked else None,
    )
