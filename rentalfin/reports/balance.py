"""The three balances."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from django.db.models import BigIntegerField, Count, F, Max, Sum
from django.db.models.functions import Coalesce
from pydantic import BaseModel, Field

from ledger.choices import MONEY_ACCOUNTS, AccountKind
from ledger.models import Posting, Property
from ledger.money import ZERO
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import report_day
from reservations.models import Reservation
from reservations.receivables import receivables
from review.kinds import KINDS
from review.models import ReviewItem, ReviewStatus


class Figures(BaseModel):
    currency: str
    accounting: Money = Field(default=ZERO, description="What the books hold: credits less debits.")
    confirmed: Money = Field(default=ZERO, description="Accounting, plus what guests paid and was not yet passed on.")
    projected: Money = Field(default=ZERO, description="Accounting, plus all that booked stays have yet to bring.")
    security_deposits: Money = Field(default=ZERO, description="Owed back to guests, and in none of the balances.")
    in_doubt: Money = Field(default=ZERO, description="How far the items now open for review could move the balances.")
    open_items: int = 0
    confirmed_complete: bool = Field(default=True, description="False when a source reports no guest payments.")


class PropertyFigures(Figures):
    property: str
    name: str


class Balance(Report):
    """The top-level figures are null when the properties have different currencies: see `totals`."""

    currency: str | None
    accounting: Money | None
    confirmed: Money | None
    projected: Money | None
    in_doubt: Money | None
    confirmed_complete: bool
    totals: list[Figures] = Field(description="One for each currency.")
    properties: list[PropertyFigures]


_SUMMED = ("accounting", "confirmed", "projected", "security_deposits", "in_doubt", "open_items")
_HEADLINE = ("accounting", "confirmed", "projected", "in_doubt")


@consistent
def balance(properties: list[Property], as_of: dt.date | None = None) -> Balance:
    day, freshness = report_day(properties, as_of)
    figures = {p.pk: PropertyFigures(property=p.slug, name=p.name, currency=p.currency) for p in properties}

    postings = Posting.objects.filter(
        account__property__in=properties,
        account__kind__in=[*MONEY_ACCOUNTS, AccountKind.DEPOSITS],
        date__lte=day,
    )
    for property_id, kind, total in postings.values_list("account__property", "account__kind").annotate(Sum("amount")):
        own = figures[property_id]
        own.accounting = own.confirmed = own.projected = own.accounting + total
        if kind == AccountKind.DEPOSITS:
            own.security_deposits = -total

    started = [property for property in properties if not property.start_date or property.start_date <= day]
    for stay in receivables(Reservation.objects.filter(property__in=started), day):
        own = figures[stay.property_id]
        own.confirmed += stay.position.held
        own.projected += stay.position.outstanding
        own.confirmed_complete &= stay.payments_reported

    items = ReviewItem.objects.filter(property__in=properties, status=ReviewStatus.OPEN)
    for property_id, count in items.values_list("property").annotate(Count("pk")):
        figures[property_id].open_items = count
    moving = items.filter(kind__in=[kind for kind, about in KINDS.items() if about.moves_balance])
    # Several doubts about one transaction put its money in doubt once.
    subject = Coalesce("transaction", -F("pk"), output_field=BigIntegerField())
    for property_id, _subject, amount in moving.values_list("property", subject).annotate(Max("amount")):
        figures[property_id].in_doubt += amount

    totals = _totals(list(figures.values()))
    single = totals[0] if len(totals) == 1 else None
    headline: dict[str, Any] = {name: getattr(single, name, None if totals else ZERO) for name in _HEADLINE}
    return Balance(
        as_of=day,
        freshness=freshness,
        currency=single.currency if single else None,
        confirmed_complete=all(total.confirmed_complete for total in totals),
        totals=totals,
        properties=list(figures.values()),
        **headline,
    )


def _totals(figures: Sequence[Figures]) -> list[Figures]:
    totals = {currency: Figures(currency=currency) for currency in sorted({own.currency for own in figures})}
    for own in figures:
        total = totals[own.currency]
        total.confirmed_complete &= own.confirmed_complete
        for name in _SUMMED:
            setattr(total, name, getattr(total, name) + getattr(own, name))
    return list(totals.values())
