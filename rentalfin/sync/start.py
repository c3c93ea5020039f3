"""Starting a property's books on a chosen day."""

import datetime as dt
from dataclasses import replace
from decimal import Decimal
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from ledger import bulk
from ledger.choices import BatchKind, BatchStatus, SourceKind
from ledger.errors import RentalfinError
from ledger.locks import Lock, lock_until_commit
from ledger.models import Account, Batch, Property, Source, Transaction
from ledger.money import ZERO
from ledger.opening import Opening, apply_start_date, replace_openings
from rentalfin.reports.freshness import report_day
from rentalfin.sync.books import apply, load_books
from rentalfin.sync.plan import plan_changes


@transaction.atomic
def start_books(
    *,
    property: Property,
    day: dt.date,
    balances: dict[Account, Decimal],
    deposits: Decimal = ZERO,
    user: User | None = None,
) -> None:
    """`balances` are as `day` begins, and negative where owed. The first one includes guests' `deposits`."""
    lock_until_commit(Lock.BOOKS, property.pk)
    if property.closed_months.exists():
        raise RentalfinError(_("The start date cannot change once a month is closed."))
    property.refresh_from_db()
    previous_day, property.start_date = property.start_date, day
    property.save(update_fields=["start_date"])

    openings: list[Opening] = []
    for account, balance in balances.items():
        source = Source.objects.get_or_create(property=property, account=account, kind=SourceKind.PERSON)[0]
        held = ZERO if openings else deposits
        openings.append(Opening(source.pk, "opening_balance", _("Opening balance"), balance - held))
        openings.append(Opening(source.pk, "security_deposit", _("Security deposits held at the start"), held))
    batch = Batch.objects.create(
        source_id=openings[0].source_id,
        kind=BatchKind.EDIT,
        user=user,
        reason=_("Books start on %(day)s") % {"day": day},
        status=BatchStatus.OK,
        finished_at=timezone.now(),
    )
    books = load_books(property)
    reserve = partial(bulk.reserve_ids, Transaction)
    entries = replace_openings(books.entries, openings, books.chart, previous_day, batch.pk, reserve)
    wanted = replace(books, entries=apply_start_date(entries, books.chart))
    apply(plan_changes(books, wanted, report_day([property])[0]), books, batch)
