"""One account's postings in order, with its balance after each."""

import datetime as dt
from typing import Any

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.bulk import fetch
from ledger.choices import AccountKind
from ledger.models import Account, Category, Property
from ledger.money import ZERO
from ledger.scope import NotFoundError
from rentalfin.reports.base import Money, consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.paging import Paged, Window, bad_cursor, cut_page, decoded_cursor
from rentalfin.reports.turnover import NET_POSTINGS, PeriodReport, Turnover, period, selection, turnover

_PAGE = f"""
    WITH net AS ({NET_POSTINGS}), page AS (
        SELECT * FROM net WHERE (date, transaction_id, id) > (%(day)s, %(transaction)s, %(posting)s)
        ORDER BY date, transaction_id, id OFFSET %(offset)s LIMIT %(limit)s
    )
    SELECT page.date, transaction_id, page.id, account_id, page.amount, description
    FROM page JOIN ledger_transaction entry ON entry.id = transaction_id
    UNION ALL
    SELECT NULL, NULL, NULL, account_id, sum(amount), NULL FROM net
    WHERE (date, transaction_id, id) < (SELECT date, transaction_id, id FROM page ORDER BY 1, 2, 3 LIMIT 1) GROUP BY 4
    ORDER BY 1, 2, 3
"""  # the rows with no date hold what came before the page


class LedgerLine(BaseModel):
    date: dt.date
    transaction: int
    property: str
    currency: str
    description: str
    debit: Money
    credit: Money
    balance: Money


class AccountLedger(Paged, PeriodReport):
    label: str
    totals: list[Turnover] = Field(description="Of the whole period, one for each currency.")
    lines: list[LedgerLine]


def _after(cursor: str | None) -> dict[str, Any]:
    try:
        day, transaction, posting = decoded_cursor(cursor).split() if cursor else (str(dt.date.min), "0", "0")
        return {"day": dt.date.fromisoformat(day), "transaction": int(transaction), "posting": int(posting)}
    except ValueError as error:
        raise bad_cursor() from error


@consistent
def account_ledger(
    properties: list[Property],
    as_of: dt.date | None = None,
    window: Window = Window(),
    *,
    account: str | None = None,
    category: str | None = None,
    first_day: dt.date | None = None,
    last_day: dt.date | None = None,
) -> AccountLedger:
    """Of the accounts called `account`, of a category, or else of the managers' accounts."""
    day, freshness = report_day(properties, as_of)
    first, last = period(day, first_day, last_day)
    found = Account.objects.filter(property__among=properties)
    found = found.filter(name=account) if account else found if category else found.filter(kind=AccountKind.MANAGER)
    accounts = dict(found.values_list("pk", "property"))
    if account and not accounts:
        raise NotFoundError(_("There is no account “%(name)s”.") % {"name": account})
    categories = Category.objects.filter(workspace__in={p.workspace_id for p in properties})
    only = categories.filter(slug=category).first() if category else None
    if category and not only:
        raise NotFoundError(_("There is no category “%(slug)s”.") % {"slug": category})

    by_id = {property.pk: property for property in properties}
    owner = {pk: by_id[property_id] for pk, property_id in accounts.items()}
    selected = selection(accounts, first, last, only.pk if only else None)
    totals = {code: Turnover(currency=code) for code in sorted(property.currency for property in properties)}
    for moved in (movements := turnover(selected)):
        totals[moved.currency].add(moved)
    rows = fetch(_PAGE, selected | _after(window.cursor) | {"offset": window.offset, "limit": window.limit + 1})
    running = {code: total.opening for code, total in totals.items()}
    for date, _pk, _posting, account_id, amount, _text in rows:
        running[owner[account_id].currency] += ZERO if date else amount
    count = sum(moved.lines for moved in movements)
    page, paging = cut_page([row for row in rows if row[0]], count, window, lambda row: " ".join(map(str, row[:3])))
    lines = []
    for date, pk, _posting, account_id, amount, description in page:
        running[currency := owner[account_id].currency] += amount
        lines.append(
            LedgerLine(
                date=date,
                transaction=pk,
                property=owner[account_id].slug,
                currency=currency,
                description=description,
                debit=max(ZERO, amount),
                credit=max(ZERO, -amount),
                balance=running[currency],
            )
        )
    return AccountLedger(
        as_of=day,
        freshness=freshness,
        first_day=first,
        last_day=last,
        label=str(only or (_(account) if account else AccountKind.MANAGER.label)),
        totals=list(totals.values()),
        lines=lines,
        **paging,
    )
