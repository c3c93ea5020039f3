"""What went through each account in a period, with corrections netted out."""

import datetime as dt
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.balances import HELD
from ledger.bulk import fetch, id_array
from ledger.errors import RentalfinError
from ledger.money import ZERO
from rentalfin.reports.base import Money, Report

_OF_THE_CATEGORY = "(%(category)s::bigint IS NULL OR category_id = %(category)s)"
NET_POSTINGS = f"""
    SELECT transaction_id, date, account_id, category_id, sum(amount) AS amount, min(id) AS id FROM ledger_posting
    WHERE account_id = ANY(%(accounts)s::bigint[]) AND {_OF_THE_CATEGORY} AND date BETWEEN %(first)s AND %(last)s
    GROUP BY 1, 2, 3, 4 HAVING sum(amount) <> 0
"""
_TURNOVER = f"""
    SELECT currency, account.kind, account.name, category_id, sum(opening), sum(debits), sum(credits), sum(lines)::int
    FROM (
        SELECT account.id, nullif(category_id, 0), sum(amount), 0, 0, 0
        FROM unnest(%(accounts)s::bigint[]) account (id), LATERAL ({HELD} OFFSET 0) earlier
        WHERE {_OF_THE_CATEGORY} GROUP BY 1, 2 HAVING sum(amount) <> 0
        UNION ALL
        SELECT account_id, category_id, 0, sum(greatest(amount, 0)), sum(greatest(-amount, 0)), count(*)
        FROM ({NET_POSTINGS}) net GROUP BY 1, 2
    ) moved (account_id, category_id, opening, debits, credits, lines)
    JOIN ledger_account account ON account.id = account_id JOIN ledger_property ON ledger_property.id = property_id
    GROUP BY 1, 2, 3, 4
"""


class Moved(NamedTuple):
    """Several properties' accounts of one name are added together."""

    currency: str
    kind: str
    account: str
    category_id: int | None
    opening: Decimal
    debits: Decimal
    credits: Decimal
    lines: int


class Turnover(BaseModel):
    """In the accountant's terms: a debit raises an asset or an expense, and a credit balance is negative."""

    currency: str
    opening: Money = Field(default=ZERO, description="Since the books began, for income and expenses too.")
    debits: Money = ZERO
    credits: Money = ZERO
    closing: Money = ZERO

    def add(self, moved: Moved) -> None:
        self.opening += moved.opening
        self.debits += moved.debits
        self.credits += moved.credits
        self.closing = self.opening + self.debits - self.credits


class PeriodReport(Report):
    first_day: dt.date
    last_day: dt.date


def period(today: dt.date, first_day: dt.date | None, last_day: dt.date | None) -> tuple[dt.date, dt.date]:
    """By default, the year so far."""
    last = min(today, last_day or today)
    if first_day and first_day > last:
        raise RentalfinError(_("The period ends before it starts."))
    return first_day or last.replace(month=1, day=1), last


def selection(accounts: Iterable[int], first: dt.date, last: dt.date, category_id: int | None = None) -> dict[str, Any]:
    """The parameters of `NET_POSTINGS`."""
    return {"accounts": id_array(accounts), "first": first, "last": last, "category": category_id}


def turnover(selected: dict[str, Any]) -> list[Moved]:
    before = {"day": selected["first"] - dt.timedelta(days=1)}
    return list(map(Moved._make, fetch(_TURNOVER, selected | before)))
