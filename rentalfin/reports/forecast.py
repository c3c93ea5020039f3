"""Cash by month, with its range, and what can safely be paid out today."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.models import Property
from ledger.money import ZERO
from ledger.months import add_months, month_label, month_of
from rentalfin.reports import formats
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import STALE_AFTER, report_day
from rentalfin.reports.outlooks import own_forecasts
from reservations.forecast.cash import Outlook, balances
from reservations.forecast.payout import MONTHS_COVERED


class ForecastMonth(BaseModel):
    month: str
    currency: str
    revenue: Money = Field(description="Booked and to come.")
    revenue_booked: Money = Field(description="What booked stays have yet to bring.")
    revenue_to_come: Money = Field(description="An estimate: bookings not yet made, less cancellations and fees.")
    expenses: Money
    expenses_by_category: dict[str, Money]
    balance: Money = Field(description="At the month's end, if nothing is paid out to the owners.")
    balance_low: Money = Field(description="The balance should end between low and high 8 times in 10.")
    balance_high: Money


class SafePayout(BaseModel):
    amount: Money = Field(description="The balance less the other parts, and never below zero for a property.")
    balance: Money = Field(description="The accounting balance, which the forecast starts from.")
    advances: Money = Field(description="Passed on for stays that are not over.")
    owed_to_partners: Money
    reserve: Money
    bills: Money = Field(description=f"Expenses of {MONTHS_COVERED} months that booked stays do not cover in time.")


class ForecastBasis(BaseModel):
    """What each figure rests on."""

    revenue_booked: str
    revenue_to_come: str
    expenses: str
    balance: str
    range: str
    safe_payout: str


class ForecastSummary(BaseModel):
    currency: str
    short_month: str | None = Field(description="The first of these months whose `balance_low` is below zero.")
    safe_payout: SafePayout
    little_history: bool = Field(description="True while a property has under a year of revenue or expenses.")


class PropertyForecast(ForecastSummary):
    property: str


class CurrencyForecast(ForecastSummary):
    basis: ForecastBasis


class Forecast(Report):
    months: list[ForecastMonth] = Field(description="One for each currency. The first has only what is still to come.")
    totals: list[CurrencyForecast] = Field(description="One for each currency.")
    properties: list[PropertyForecast]
    cautions: list[str] = Field(description="Why to trust it less. Pass these on to the reader.")


@consistent
def forecast(properties: list[Property], as_of: dt.date | None = None, *, months: int = 6) -> Forecast:
    day, freshness = report_day(properties, as_of)
    labels = [month_label(add_months(month_of(day), ahead)) for ahead in range(months)]

    report = Forecast(as_of=day, freshness=freshness, months=[], totals=[], properties=[], cautions=[])
    by_currency: dict[str, list[Outlook]] = defaultdict(list)
    each = own_forecasts(properties, day, keep=not as_of)
    for property, (own, ends, known_through) in zip(properties, each, strict=True):
        by_currency[property.currency].append(own)
        summary = _summary(property.currency, [own], ends, labels)
        report.properties.append(PropertyForecast(property=property.slug, **dict(summary)))
        report.cautions += (f"{property.slug}: {text}" for text in _cautions(own, known_through, day))
    for currency, outlooks in sorted(by_currency.items()):
        ends = balances(outlooks)
        report.months += (_month(label, currency, outlooks, ahead, ends[ahead]) for ahead, label in enumerate(labels))
        report.totals.append(
            CurrencyForecast(basis=_basis(outlooks), **dict(_summary(currency, outlooks, ends, labels)))
        )
    report.months.sort(key=lambda row: row.month)
    return report


def _month(label: str, currency: str, outlooks: list[Outlook], ahead: int, end: Sequence[Decimal]) -> ForecastMonth:
    expenses: dict[str, Decimal] = defaultdict(Decimal)
    for own in outlooks:
        for slug, amounts in own.expenses.items():
            expenses[slug] += amounts[ahead]
    booked = sum((own.booked[ahead] for own in outlooks), ZERO)
    to_come = sum((own.to_come[ahead] for own in outlooks), ZERO)
    return ForecastMonth(
        month=label,
        currency=currency,
        revenue=booked + to_come,
        revenue_booked=booked,
        revenue_to_come=to_come,
        expenses=sum(expenses.values(), ZERO),
        expenses_by_category={slug: x for slug, x in sorted(expenses.items(), key=lambda pair: -pair[1]) if x},
        balance_low=end[0],
        balance=end[1],
        balance_high=end[2],
    )


def _summary(
    currency: str, outlooks: list[Outlook], ends: Sequence[Sequence[Decimal]], labels: list[str]
) -> ForecastSummary:
    parts = {name: sum((getattr(own.payout, name) for own in outlooks), ZERO) for name in SafePayout.model_fields}
    return ForecastSummary(
        currency=currency,
        short_month=next((label for label, end in zip(labels, ends, strict=False) if end[0] < 0), None),
        safe_payout=SafePayout(**parts),
        little_history=any(min(own.months_of_revenue, own.months_of_expenses) < 12 for own in outlooks),
    )


def _cautions(own: Outlook, known_through: dt.date, today: dt.date) -> Iterator[str]:
    if today - known_through > STALE_AFTER:
        day = formats.date(known_through)
        yield _("the books end on %(day)s, so later bills and bookings are missing.") % {"day": day}
    if not own.months_of_revenue:
        yield _("there is no whole month to learn from yet, so only booked revenue is forecast.")
    if not own.months_of_expenses:
        yield _("there is no whole month of expenses yet, so none are forecast and the safe payout allows for none.")
    if any(0 < months < 12 for months in (own.months_of_revenue, own.months_of_expenses)):
        yield _(
            "with under a year of history the seasons are unknown, so coming months are taken to be like past ones."
        )


def _span(numbers: Iterator[int]) -> str:
    low, high = min(values := list(numbers)), max(values)
    return str(low) if low == high else _("%(low)s to %(high)s") % {"low": low, "high": high}


def _basis(outlooks: list[Outlook]) -> ForecastBasis:
    habits = [own.habit for own in outlooks if own.habit.stays]
    if not habits:
        booked = _("What booked stays have yet to bring, on its due date. The manager's usual delay is not known yet.")
    elif all(habit.after_checkout for habit in habits):
        booked = _("What booked stays have yet to bring, at checkout plus the manager's usual delay (days: %(days)s).")
    else:
        booked = _("What booked stays have yet to bring, when due plus the manager's usual delay (days: %(days)s).")
    backtests = len({trial.origin for own in outlooks for trial in own.trials})
    if any(own.has_stays for own in outlooks):
        to_come = _(
            "What the nights still free went on to earn in earlier months, as far ahead, less cancellations "
            "(months of history: %(months)s)."
        )
    else:
        to_come = _("No stay is known, so the recent level and seasons of revenue (months of history: %(months)s).")
    return ForecastBasis(
        revenue_booked=booked % {"days": _span(habit.days for habit in habits)} if habits else booked,
        revenue_to_come=to_come % {"months": _span(own.months_of_revenue for own in outlooks)},
        expenses=_(
            "Each category's recent level and its seasons, without one-off bills (months of history: %(months)s)."
        )
        % {"months": _span(own.months_of_expenses for own in outlooks)},
        balance=_("Today's accounting balance, plus revenue, less expenses, with nothing paid out to the owners."),
        range=_(
            "Should hold the balance 8 times in 10, going by the errors of forecasts made in earlier months "
            "(backtests: %(count)s)."
        )
        % {"count": backtests}
        if backtests
        else _("An assumed margin: there is too little history to test the forecast against."),
        safe_payout=_(
            "The balance, less advances for stays that are not over, what partners are owed, the reserve, and the "
            "bills of %(months)s months that booked stays do not cover. It counts on no new booking."
        )
        % {"months": MONTHS_COVERED},
    )
