import datetime as dt
from decimal import Decimal

from pydantic import BaseModel, Field

from ledger.balances import BY_MONTH, balances_on
from ledger.bulk import fetch, id_array, ids_of
from ledger.choices import ACCOUNT_FOR_CATEGORY, BALANCE_ACCOUNTS, AccountKind, CategoryKind
from ledger.models import Category, Property
from ledger.money import ZERO
from ledger.months import add_months, month_label, month_of
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import report_day


class Month(BaseModel):
    month: str
    currency: str
    revenue: Money = Field(default=ZERO, description="Income, less refunds, commission and channel fees.")
    expenses: Money = ZERO
    result: Money = ZERO
    owner_payouts: Money = Field(default=ZERO, description="Paid to the owners. Not an expense.")
    balance: Money = Field(default=ZERO, description="The accounting balance at the month's end.")
    revenue_by_category: dict[str, Money] = {}
    expenses_by_category: dict[str, Money] = {}
    expenses_by_payer: dict[str, Money] = Field(default={}, description="By the account or partner that paid.")


class Monthly(Report):
    months: list[Month] = Field(description="Oldest first, and one for each currency.")


_MOVED = f"""
    SELECT month, category_id, kind = ANY(%(held)s), sum(amount)
    FROM ledger_account account, LATERAL ({BY_MONTH} OFFSET 0) moved
    WHERE property_id = ANY(%(properties)s::bigint[]) GROUP BY 1, 2, 3 ORDER BY 4 DESC, 2
"""
_PAID = """
    WITH paid AS (
        SELECT source_id, date_trunc('month', date::timestamp)::date AS month, by_payer,
            count(*) AS lines, sum(amount) AS amount
        FROM ledger_transaction
        WHERE property_id = ANY(%(properties)s::bigint[]) AND date BETWEEN %(since)s AND %(day)s
            AND status = 'posted' AND category_id = ANY(%(expenses)s::bigint[])
        GROUP BY 1, 2, 3
    )
    SELECT month, name, -sum(amount) FROM (
        SELECT month, account_id, amount FROM paid JOIN ledger_source ON id = source_id WHERE by_payer IS NULL
        UNION ALL
        SELECT month, key::bigint, lines * value::numeric FROM paid, jsonb_each_text(by_payer)
    ) parts JOIN ledger_account ON id = account_id
    GROUP BY 1, 2 HAVING sum(amount) <> 0 ORDER BY 1, 2
"""


@consistent
def monthly(
    properties: list[Property], as_of: dt.date | None = None, *, months: int = 6, with_payers: bool = True
) -> Monthly:
    day, freshness = report_day(properties, as_of)
    span = [add_months(month_of(day), offset) for offset in range(1 - months, 1)]
    categories = Category.objects.filter(workspace__in={p.workspace_id for p in properties}).in_bulk()
    found: list[Month] = []
    for currency in sorted({property.currency for property in properties}):
        own = [property for property in properties if property.currency == currency]
        rows = {month: Month(month=month_label(month), currency=currency) for month in span}
        _add_figures(rows, own, day, categories)
        if with_payers:
            _add_payers(rows, own, day, {pk for pk, each in categories.items() if each.kind == CategoryKind.EXPENSE})
        found += rows.values()
    return Monthly(as_of=day, freshness=freshness, months=sorted(found, key=lambda row: row.month))


def _add_figures(
    rows: dict[dt.date, Month], properties: list[Property], day: dt.date, categories: dict[int, Category]
) -> None:
    change = dict.fromkeys(rows, ZERO)
    asked = {"properties": ids_of(properties), "held": list(map(str, BALANCE_ACCOUNTS)), "since": min(rows), "day": day}
    for month, category_id, is_in_the_balance, total in fetch(_MOVED, asked):
        if is_in_the_balance:
            change[month] += total
        if category_id and total:
            _file(rows[month], categories[category_id], total)
    balance = sum((account.amount for account in balances_on(day, properties, BALANCE_ACCOUNTS)), ZERO)
    for month, row in reversed(rows.items()):
        row.result, row.balance = row.revenue - row.expenses, balance
        balance -= change[month]


def _add_payers(rows: dict[dt.date, Month], properties: list[Property], day: dt.date, expenses: set[int]) -> None:
    asked = {"properties": ids_of(properties), "expenses": id_array(expenses), "since": min(rows), "day": day}
    for month, payer, total in fetch(_PAID, asked):
        rows[month].expenses_by_payer[payer] = total


def _file(row: Month, category: Category, total: Decimal) -> None:
    account = ACCOUNT_FOR_CATEGORY[category.kind]
    if account == AccountKind.INCOME:
        row.revenue -= total
        row.revenue_by_category[category.slug] = -total
    elif account == AccountKind.EXPENSES:
        row.expenses += total
        row.expenses_by_category[category.slug] = total
    elif category.slug == "owner_payout":
        row.owner_payouts += total
