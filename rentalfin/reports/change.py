"""Why a total differs between two periods: by category, and by the transactions behind each."""

import datetime as dt
from collections import defaultdict
from contextlib import suppress
from typing import Literal, NamedTuple

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.bulk import fetch, ids_of
from ledger.choices import AccountKind
from ledger.errors import RentalfinError
from ledger.models import Property
from ledger.money import ZERO
from ledger.months import YEARS, add_months, month_label
from rentalfin.closing.periods import read_term
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.transactions import category_slugs

Side = Literal["expenses", "revenue"]
_DAY = dt.timedelta(days=1)


class Period(BaseModel):
    first_day: dt.date
    last_day: dt.date
    unfinished: bool = Field(description="True when it runs past `as_of`, so its figures are partial.")


class Movement(BaseModel):
    id: int
    property: str
    date: dt.date
    description: str
    amount: Money


class PeriodTotal(BaseModel):
    total: Money = ZERO
    total_records: int = 0
    truncated: bool = False
    transactions: list[Movement] = Field(default=[], description="The largest first.")


class CategoryChange(BaseModel):
    category: str
    change: Money
    period: PeriodTotal
    against: PeriodTotal


class CurrencyChange(BaseModel):
    currency: str
    period_total: Money
    against_total: Money
    change: Money = Field(description="`period_total` less `against_total`. The categories' changes sum to it.")
    categories: list[CategoryChange] = Field(description="The largest change first.")


class Change(Report):
    side: Side
    period: Period
    against: Period
    changes: list[CurrencyChange] = Field(description="One for each currency.")


class _Span(NamedTuple):
    first: dt.date
    last: dt.date


_LARGEST_BY_CATEGORY = """
    SELECT currency, filed_under, total, count, moved.id, slug, record.date, description, moved.amount FROM (
        SELECT *, sum(amount) OVER same AS total, count(*) OVER same,
            row_number() OVER (same ORDER BY abs(amount) DESC, id) AS place
        FROM (
            SELECT currency, slug, category_id, transaction_id AS id, %(sign)s * sum(amount) AS amount
            FROM ledger_posting
            JOIN ledger_account account ON account.id = account_id
            JOIN ledger_property property ON property.id = account.property_id
            WHERE property.id = ANY(%(properties)s::bigint[])
                AND kind = %(kind)s AND date BETWEEN %(first)s AND %(last)s
            GROUP BY 1, 2, 3, 4 HAVING sum(amount) <> 0
        ) net
        WINDOW same AS (PARTITION BY currency, category_id)
    ) moved (currency, slug, filed_under, id, amount, total, count, place)
    JOIN ledger_transaction record ON record.id = moved.id
    WHERE moved.place <= %(limit)s ORDER BY moved.place
"""


@consistent
def explain_change(
    properties: list[Property],
    as_of: dt.date | None = None,
    *,
    period: str | None = None,
    against: str | None = None,
    side: Side = "expenses",
    limit: int = 5,
) -> Change:
    day, freshness = report_day(properties, as_of)
    now = _span(period or month_label(day))
    before = _span(against) if against else _preceding(now)
    slugs = category_slugs(properties)
    totals = [_totals(properties, _Span(span.first, min(span.last, day)), side, limit) for span in (now, before)]

    changes = []
    for currency in sorted({property.currency for property in properties}):
        ours, theirs = (found[currency] for found in totals)
        categories = [
            CategoryChange(
                category=slugs[pk], change=ours[pk].total - theirs[pk].total, period=ours[pk], against=theirs[pk]
            )
            for pk in ours.keys() | theirs.keys()
        ]
        period_total, against_total = (sum((part.total for part in found.values()), ZERO) for found in (ours, theirs))
        changes.append(
            CurrencyChange(
                currency=currency,
                period_total=period_total,
                against_total=against_total,
                change=period_total - against_total,
                categories=sorted(categories, key=lambda row: (-abs(row.change), row.category)),
            )
        )
    shown = [Period(first_day=span.first, last_day=span.last, unfinished=span.last > day) for span in (now, before)]
    return Change(as_of=day, freshness=freshness, side=side, period=shown[0], against=shown[1], changes=changes)


def _totals(properties: list[Property], span: _Span, side: Side, limit: int) -> dict[str, dict[int, PeriodTotal]]:
    kind, sign = (AccountKind.EXPENSES, 1) if side == "expenses" else (AccountKind.INCOME, -1)
    asked = {"properties": ids_of(properties), "kind": kind.value, "sign": sign, "limit": limit, **span._asdict()}
    totals: dict[str, dict[int, PeriodTotal]] = defaultdict(lambda: defaultdict(PeriodTotal))
    for currency, category_id, total, count, *movement in fetch(_LARGEST_BY_CATEGORY, asked):
        part = totals[currency][category_id]
        part.total, part.total_records, part.truncated = total, count, count > limit
        part.transactions.append(Movement(**dict(zip(Movement.model_fields, movement, strict=True))))
    return totals


def _span(text: str) -> _Span:
    with suppress(ValueError, RentalfinError):
        first, last = map(dt.date.fromisoformat, text.split("..")) if ".." in text else read_term(text)[1:]
        if first <= last and first.year in YEARS and last.year in YEARS:
            return _Span(first, last)
    raise RentalfinError(_("Write a period as 2026-09, 2026 or 2026-09-01..2026-09-15."))


def _preceding(span: _Span) -> _Span:
    """As many whole months before it or, if it is not whole months, as many days."""
    end = span.last + _DAY
    if span.first.day == end.day == 1:
        months = (end.year - span.first.year) * 12 + end.month - span.first.month
        return _Span(add_months(span.first, -months), span.first - _DAY)
    return _Span(span.first - (end - span.first), span.first - _DAY)
