"""Each category's budget against what was spent."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from django.db.models import Sum
from django.db.models.functions import TruncMonth
from pydantic import BaseModel, Field

from ledger.choices import AccountKind
from ledger.models import Budget, Category, Posting, Property
from ledger.money import ZERO
from ledger.months import month_end, month_label, month_of, months_between
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import report_day


class BudgetFigures(BaseModel):
    budget: Money | None = Field(description="Null where there is none.")
    actual: Money = Field(description="All that was spent.")
    unbudgeted: Money = Field(description="The part of it in categories, months or properties with no budget.")
    left: Money | None = Field(description="The budget less the spending that it covers. Negative when over.")


class BudgetTotal(BaseModel):
    currency: str
    month: BudgetFigures
    year: BudgetFigures = Field(description="From January to that month.")


class BudgetLine(BudgetTotal):
    category: str


class Budgets(Report):
    month: str
    budgets: list[BudgetLine] = Field(description="Each expense category with a budget or spending in the year.")
    totals: list[BudgetTotal] = Field(description="One for each currency.")


_Cell = tuple[dt.date, Decimal, Decimal]  # one property's month, budget and spending in a category


@consistent
def budgets(properties: list[Property], as_of: dt.date | None = None, *, month: dt.date | None = None) -> Budgets:
    day, freshness = report_day(properties, as_of)
    last = month or month_of(day)
    first = last.replace(month=1)
    postings = Posting.objects.filter(
        account__property__among=properties,
        account__kind=AccountKind.EXPENSES,
        date__range=(first, min(day, month_end(last))),
    )
    sums = postings.values_list("account__property", "category", TruncMonth("date")).annotate(Sum("amount"))
    spent = {(pk, category, when): total for pk, category, when, total in sums if total}
    allowed = monthly_budgets(properties, first, last)

    currency = {property.pk: property.currency for property in properties}
    slugs = dict(Category.objects.filter(workspace__in={p.workspace_id for p in properties}).values_list("pk", "slug"))
    cells: dict[str, dict[str, list[_Cell]]] = {code: defaultdict(list) for code in sorted(set(currency.values()))}
    for key in spent.keys() | allowed.keys():
        cells[currency[key[0]]][slugs[key[1]]].append((key[2], allowed.get(key, ZERO), spent.get(key, ZERO)))

    def total(code: str, own: list[_Cell]) -> BudgetTotal:
        return BudgetTotal(currency=code, month=_figures(x for x in own if x[0] == last), year=_figures(own))

    return Budgets(
        as_of=day,
        freshness=freshness,
        month=month_label(last),
        budgets=[
            BudgetLine(category=slug, **dict(total(code, own[slug])))
            for code, own in cells.items()
            for slug in sorted(own)
        ],
        totals=[total(code, [cell for row in own.values() for cell in row]) for code, own in cells.items()],
    )


def monthly_budgets(
    properties: list[Property], first: dt.date, last: dt.date
) -> dict[tuple[int, int, dt.date], Decimal]:
    """By property, category and month, where there is one."""
    found = {}
    rows = Budget.objects.filter(property__among=properties, month__lte=last).order_by("month")
    for pk, category, start, amount in rows.values_list("property", "category", "month", "amount"):
        for month in months_between(max(start, first), last):
            found[pk, category, month] = amount
    return {key: amount for key, amount in found.items() if amount}


def _figures(cells: Iterable[_Cell]) -> BudgetFigures:
    budget = actual = unbudgeted = ZERO
    for _month, allowed, spent in cells:
        budget, actual, unbudgeted = budget + allowed, actual + spent, unbudgeted + (ZERO if allowed else spent)
    left = budget - (actual - unbudgeted) if budget else None
    return BudgetFigures(budget=budget or None, actual=actual, unbudgeted=unbudgeted, left=left)
