"""Changing a property's books outside a sync, with everything that follows from the change."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from ledger.choices import BatchKind, BatchStatus
from ledger.entries import Entry
from ledger.errors import RentalfinError
from ledger.locks import Lock, lock_until_commit
from ledger.models import Batch, Property, Source
from ledger.months import month_label
from rentalfin.reports.freshness import report_day
from rentalfin.sync.books import Books, apply, load_books
from rentalfin.sync.plan import count_changes, plan_changes


@dataclass
class Edit:
    books: Books
    batch: Batch
    entries: list[Entry]  # as they should be

    def entry(self, entry_id: int) -> Entry:
        return next(entry for entry in self.entries if entry.id == entry_id)

    def revise(self, entry: Entry, **changes: Any) -> None:
        if self.books.chart.is_closed(entry.date):
            raise RentalfinError(_("The month %(month)s is closed.") % {"month": month_label(entry.date)})
        self.entries = [entry._replace(**changes) if other is entry else other for other in self.entries]


@contextmanager
def editing(source: Source, reason: str, user: User | None = None, agent: str = "") -> Iterator[Edit]:
    """Change `entries` inside the block. Links, schedules and the review queue then follow."""
    with transaction.atomic():
        lock_until_commit(Lock.BOOKS, source.property_id)
        property = Property.objects.get(pk=source.property_id)
        batch = Batch.objects.create(source=source, kind=BatchKind.EDIT, user=user, agent=agent, reason=reason)
        books = load_books(property)
        yield (edit := Edit(books, batch, books.entries))
        plan = plan_changes(books, replace(books, entries=edit.entries), report_day([property])[0])
        apply(plan, books, batch)
        batch.status, batch.finished_at, batch.counts = BatchStatus.OK, timezone.now(), count_changes(plan)
        batch.save()
