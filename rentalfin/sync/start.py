"""Starting a property's books on a chosen day."""

import datetime as dt
from decimal import Decimal
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from ledger import bulk
from ledger.acts import Act, save
from ledger.choices import TransactionStatus
from ledger.errors import RentalfinError
from ledger.locks import Lock, lock_until_commit
from ledger.models import Account, Property, Transaction
from ledger.money import ZERO
from ledger.opening import Opening, apply_start_date, replace_openings
from ledger.setup import typed_source
from rentalfin.reports.formats import date
from rentalfin.sync.edits import editing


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
    stated = property.transactions.filter(category__slug="opening_balance", status=TransactionStatus.POSTED)
    others = stated.filter(statement_month=None).exclude(source__account__in=list(balances))
    if names := sorted({str(record.source.account) for record in others.select_related("source__account")}):
        message = _("Other accounts have opening balances too: %(names)s. Change them together on the property's page.")
        raise RentalfinError(message % {"names": ", ".join(names)})
    previous_day, property.start_date = property.start_date, day
    act = Act(_("Books start on %(day)s") % {"day": date(day)}, user)
    save(property, act)

    openings: list[Opening] = []
    for account, balance in balances.items():
        source = typed_source(account)
        held = ZERO if openings else deposits
        openings.append(Opening(source.pk, "opening_balance", _("Opening balance"), balance - held))
        openings.append(Opening(source.pk, "security_deposit", _("Security deposits held at the start"), held))
    with editing(property, act) as edit:
        chart, reserve = edit.books.chart, partial(bulk.reserve_ids, Transaction)
        entries = replace_openings(edit.entries, openings, chart, previous_day, edit.batch.pk, reserve)
        edit.entries = apply_start_date(entries, chart)
