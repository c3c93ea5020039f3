"""The three balances."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from ledger.balances import balances_on
from ledger.bulk import fetch, ids_of
from ledger.choices import BALANCE_ACCOUNTS, AccountKind
from ledger.models import Property
from ledger.money import ZERO
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.paging import Summed, Window, page_of_list, sums
from reservations.receivables import Receivable, receivables
from review.kinds import KINDS, QUEUE_KINDS


class Figures(BaseModel):
    currency: str
    accounting: Money = Field(default=ZERO, description="What the books hold: credits less debits.")
    confirmed: Money = Field(default=ZERO, description="Accounting, plus what guests paid and was not yet passed on.")
    projected: Money = Field(default=ZERO, description="Accounting, plus all that booked stays have yet to bring.")
    held: Money = Field(default=ZERO, description="Paid by guests and not yet passed on: confirmed less accounting.")
    outstanding: Money = Field(default=ZERO, description="Still to come from booked stays: projected less accounting.")
    owed_to_partners: Money = Field(default=ZERO, description="Expenses they paid themselves. In none of the balances.")
    security_deposits: Money = Field(default=ZERO, description="Owed back to guests, and in none of the balances.")
    in_doubt: Money = Field(default=ZERO, description="How far the items now open for review could move the balances.")
    open_items: int = 0
    confirmed_complete: bool = Field(default=True, description="False when guests' payments cannot be read.")


class AccountBalance(BaseModel):
    name: str
    kind: AccountKind
    balance: Money = Field(description="Negative where it is owed. All but partners' sum to the accounting balance.")


class PropertyFigures(Figures):
    property: str
    name: str
    accounts: list[AccountBalance] = []


class OpenStay(BaseModel):
    reservation: int
    property: str
    code: str
    guest_name: str
    check_in: dt.date
    net_value: Money
    paid_by_guest: Money
    passed_on: Money
    held: Money
    outstanding: Money


class OpenStays(Summed):
    """The net sum is of what is outstanding."""

    stays: list[OpenStay]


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
    by_stay: OpenStays = Field(description="The stays behind confirmed and projected, by check-in.")


_SUMMED = [name for name in Figures.model_fields if name not in ("currency", "confirmed_complete")]
_HEADLINE = ("accounting", "confirmed", "projected", "in_doubt")
# Several doubts about one transaction put its money in doubt once.
_IN_DOUBT = """
    SELECT property_id, sum(items)::int, coalesce(sum(amount), 0) FROM (
        SELECT property_id, count(*) AS items, max(amount) FILTER (WHERE kind = ANY(%(moving)s)) AS amount
        FROM review_reviewitem WHERE property_id = ANY(%(ids)s::bigint[]) AND status = 'open' AND kind = ANY(%(kinds)s)
        GROUP BY property_id, coalesce(transaction_id, -id)
    ) subjects GROUP BY 1
"""
# Dismissing the item does not bring a co-owned listing's stays into the books.
_STAYS_UNREAD = """
    SELECT property_id FROM review_reviewitem WHERE property_id = ANY(%(ids)s::bigint[])
        AND kind = 'held_record' AND status <> 'gone' AND evidence ->> 'problem' = 'shared_listing'
"""


@consistent
def balance(
    properties: list[Property],
    as_of: dt.date | None = None,
    window: Window = Window(),
    stays: list[Receivable] | None = None,
) -> Balance:
    """`stays` are that day's receivables, for a caller that has read them already."""
    day, freshness = report_day(properties, as_of)
    figures = {p.pk: PropertyFigures(property=p.slug, name=p.name, currency=p.currency) for p in properties}

    for _pk, property_id, kind, name, total in balances_on(day, properties, [*BALANCE_ACCOUNTS, AccountKind.PARTNER]):
        own = figures[property_id]
        own.accounts.append(AccountBalance(name=name, kind=AccountKind(kind), balance=total))
        if kind == AccountKind.PARTNER:
            own.owed_to_partners -= total
        else:
            own.accounting += total
        if kind == AccountKind.DEPOSITS:
            own.security_deposits = -total

    stays = receivables(properties, day) if stays is None else stays
    open_stays: dict[int, list[Receivable]] = defaultdict(list)
    for stay in stays:
        open_stays[stay.property_id].append(stay)
    for property_id, own in figures.items():
        own.held = sum((stay.held for stay in open_stays[property_id]), ZERO)
        own.outstanding = sum((stay.outstanding for stay in open_stays[property_id]), ZERO)
        own.confirmed_complete = all(stay.payments_reported for stay in open_stays[property_id])
        own.confirmed, own.projected = own.accounting + own.held, own.accounting + own.outstanding

    moving = [kind for kind, about in KINDS.items() if about.moves_balance]
    asked = {"ids": ids_of(properties), "kinds": list(QUEUE_KINDS), "moving": moving}
    for property_id, count, amount in fetch(_IN_DOUBT, asked):
        figures[property_id].open_items, figures[property_id].in_doubt = count, amount

    for (property_id,) in fetch(_STAYS_UNREAD, asked):
        figures[property_id].confirmed_complete = False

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
        by_stay=_by_stay(stays, figures, window),
        **headline,
    )


def _by_stay(stays: list[Receivable], figures: dict[int, PropertyFigures], window: Window) -> OpenStays:
    page, fields = page_of_list(stays, window, lambda stay: f"{stay.check_in} {stay.id:019d}")
    lines = [
        OpenStay(
            reservation=stay.id,
            property=figures[stay.property_id].property,
            code=stay.code,
            guest_name=stay.guest_name,
            check_in=stay.check_in,
            net_value=stay.position.net,
            paid_by_guest=stay.position.paid,
            passed_on=stay.position.passed_on,
            held=stay.held,
            outstanding=stay.outstanding,
        )
        for stay in page
    ]
    return OpenStays(stays=lines, **fields, **sums((own.currency, own.outstanding) for own in figures.values()))


def _totals(figures: Sequence[Figures]) -> list[Figures]:
    totals = []
    for currency in sorted({own.currency for own in figures}):
        same = [own for own in figures if own.currency == currency]
        added: dict[str, Any] = {name: sum(getattr(own, name) for own in same) for name in _SUMMED}
        totals.append(Figures(currency=currency, confirmed_complete=all(x.confirmed_complete for x in same), **added))
    return totals
