"""What should hold before a month is closed."""

import datetime as dt
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from django.db.models import Count, Max
from django.utils.translation import gettext as _

from ledger.balances import Held, balances_on
from ledger.bulk import earliest
from ledger.choices import APPLIED, MONEY_ACCOUNTS, TransactionStatus
from ledger.models import ClosedMonth, Property, Transaction
from ledger.months import add_months, month_end, month_of, months_between
from rentalfin.closing.accounts import partner_names
from rentalfin.models import Comparison
from rentalfin.reconcile.grid import Standing, reconciled_months
from rentalfin.reports.freshness import latest_syncs
from review.models import in_queue


class Check(StrEnum):
    SYNCED = "synced"
    QUEUE = "queue"
    RECONCILED = "reconciled"
    BALANCE = "balance"


def checks_text(checks: list[Check]) -> str:
    texts = {
        Check.SYNCED: _("not synced"),
        Check.QUEUE: _("items wait for review"),
        Check.RECONCILED: _("report not reconciled"),
        Check.BALANCE: _("balance not confirmed"),
    }
    return ", ".join(texts[check] for check in checks)


@dataclass
class Checklist:
    """For closing one property through a month."""

    property: Property
    closed_through: dt.date | None
    months: list[dt.date]  # what closing would close: the month, and any earlier one still open
    partners: dict[int, str]
    is_connected: bool = False
    known_through: dt.date | None = None
    last_sync_worked: bool = True
    open_items: int = 0
    unreconciled: list[dt.date] = field(default_factory=list)
    accounts: list[Held] = field(default_factory=list)
    payouts: list[Transaction] = field(default_factory=list)  # where there are several partners to choose from

    def failed(self, stated: Mapping[int, Decimal]) -> list[Check]:
        """`stated` is what the manager or the bank says that each account held at the month's end."""
        is_synced = self.last_sync_worked and (self.known_through or dt.date.min) > month_end(self.months[-1])
        passed = {
            Check.SYNCED: is_synced or not self.is_connected,
            Check.QUEUE: not self.open_items,
            Check.RECONCILED: not self.unreconciled,
            Check.BALANCE: all(stated.get(held.account_id) == held.amount for held in self.accounts),
        }
        return [check for check, is_passed in passed.items() if not is_passed]

    def fingerprint(self) -> str:
        """Changes with anything that the person closing has looked at."""
        payouts = [(payout.pk, payout.amount, payout.by_partner) for payout in self.payouts]
        checks = (self.failed({}), self.open_items)
        facts = (self.months, checks, [(held.account_id, held.amount) for held in self.accounts], payouts)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def closed_through(properties: list[Property]) -> dict[int, dt.date]:
    """Each property's last closed month, if it has one."""
    return dict(ClosedMonth.objects.filter(property__among=properties).values_list("property").annotate(Max("month")))


def checklists(properties: list[Property], month: dt.date) -> list[Checklist]:
    last_day, closed, names = month_end(month), closed_through(properties), partner_names(properties)
    posted = Transaction.objects.filter(status=TransactionStatus.POSTED)
    never_closed = [property for property in properties if property.pk not in closed]
    first_days = earliest(posted, "date", never_closed)
    lists = {}
    for property in properties:
        first = month_of(property.start_date or first_days.get(property.pk, month))
        first = add_months(closed[property.pk], 1) if property.pk in closed else first
        lists[property.pk] = Checklist(
            property, closed.get(property.pk), months_between(first, month), names[property.pk]
        )
    if not (due := [own.property for own in lists.values() if own.months]):
        return list(lists.values())

    by_slug = {property.slug: lists[property.pk] for property in due}
    for slug, last, applied in latest_syncs(due):
        own, day = by_slug[slug], (applied and applied.known_through) or dt.date.min
        own.known_through = min(day, own.known_through or day)
        own.last_sync_worked &= bool(last and last.status in APPLIED)  # what it held back is in the queue
        own.is_connected = True
    waiting = in_queue(due).exclude(transaction__date__gt=last_day).exclude(reservation__booked_on__gt=last_day)
    for property_id, count in waiting.values_list("property").annotate(Count("pk")):
        lists[property_id].open_items = count
    months = max((own.months for own in lists.values()), key=len)
    reconciled = {
        (row.property_id, row.month)
        for row, standing in reconciled_months([property.pk for property in due], months[0], months[-1])
        if row.comparison == Comparison.REPORT and standing == Standing.RECONCILED
    }
    for own in lists.values():
        own.unreconciled = [each for each in own.months if (own.property.pk, each) not in reconciled]
    for held in balances_on(last_day, due, MONEY_ACCOUNTS):
        lists[held.property_id].accounts.append(held)
    shared = [property for property in due if len(names[property.pk]) > 1]
    payouts = posted.filter(property__among=shared, category__slug="owner_payout", date__range=(months[0], last_day))
    for payout in payouts.order_by("date", "pk"):
        if payout.date >= lists[payout.property_id].months[0]:
            lists[payout.property_id].payouts.append(payout)
    return list(lists.values())
