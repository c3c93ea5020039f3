import datetime as dt

from django.utils.translation import gettext as _
from pydantic import Field

from ledger.choices import AccountKind
from ledger.models import Account, Category, Property
from ledger.text import fold
from rentalfin.reports.base import consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.turnover import PeriodReport, Turnover, period, selection, turnover


class TrialBalanceLine(Turnover):
    account: str = Field(description="Several properties' accounts of one name are added together.")
    kind: str
    category: str | None
    label: str


class TrialBalance(PeriodReport):
    accounts: list[TrialBalanceLine]
    totals: list[Turnover] = Field(description="One for each currency. Its debits equal its credits.")


@consistent
def trial_balance(
    properties: list[Property],
    as_of: dt.date | None = None,
    *,
    first_day: dt.date | None = None,
    last_day: dt.date | None = None,
) -> TrialBalance:
    day, freshness = report_day(properties, as_of)
    first, last = period(day, first_day, last_day)
    accounts = Account.objects.filter(property__among=properties).values_list("pk", flat=True)
    categories = Category.objects.filter(workspace__in={p.workspace_id for p in properties}).in_bulk()
    totals = {code: Turnover(currency=code) for code in sorted({property.currency for property in properties})}
    lines = []
    for moved in turnover(selection(accounts, first, last)):
        category = categories.get(moved.category_id)
        line = TrialBalanceLine(
            currency=moved.currency,
            account=moved.account,
            kind=moved.kind,
            category=category.slug if category else None,
            label=str(category or _(moved.account)),
        )
        line.add(moved)
        totals[moved.currency].add(moved)
        lines.append(line)
    ordered = sorted(lines, key=lambda x: (x.currency, AccountKind.values.index(x.kind), fold(x.label)))
    return TrialBalance(
        as_of=day, freshness=freshness, first_day=first, last_day=last, accounts=ordered, totals=list(totals.values())
    )
