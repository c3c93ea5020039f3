"""Occupancy, rates, lead time, channel mix and margin, by month and for a year, against the year before."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from django.db.models import QuerySet
from pydantic import BaseModel, Field

from ledger.bulk import earliest
from ledger.models import Property
from ledger.money import ZERO, split, to_cents
from ledger.months import first_day_of, month_label
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.monthly import monthly
from reservations.choices import StayStatus
from reservations.forecast.nights import days_in, first_day, month_number, nights_by_month
from reservations.models import Reservation
from reservations.receivables import as_of as stays_as_of


class ChannelShare(BaseModel):
    channel: str
    nights: int
    revenue: Money
    share: Decimal | None = Field(description="Percent of the stays' revenue.")


class IndicatorFigures(BaseModel):
    """A ratio is null where there is nothing to divide by."""

    nights_available: int = Field(description="From a property's first stay on, less the owners' blocks.")
    nights_sold: int
    occupancy: Decimal | None = Field(description="Percent.")
    stay_revenue: Money = Field(description="The stays' net values, shared among their nights.")
    nightly_rate: Money | None
    revenue_per_available_night: Money | None
    arrivals: int
    lead_time: Decimal | None = Field(description="Average days from booking to arrival.")
    channels: list[ChannelShare] = Field(description="Largest first.")
    revenue: Money = Field(description="Received, as in the monthly report.")
    expenses: Money
    margin: Decimal | None = Field(description="Revenue less expenses, as a percent of revenue.")


class IndicatorPeriod(IndicatorFigures):
    period: str = Field(description="A month, or the year.")
    currency: str
    year_before: IndicatorFigures = Field(description="The same days of the year before.")


class Indicators(Report):
    year: int
    through: dt.date = Field(description="The last day counted: today, in the current year.")
    months: list[IndicatorPeriod] = Field(description="One for each currency.")
    totals: list[IndicatorPeriod]


@dataclass
class _Tally:
    counts: Counter[str] = field(default_factory=Counter)
    money: dict[str, Decimal] = field(default_factory=lambda: defaultdict(Decimal))
    nights_by_channel: Counter[str] = field(default_factory=Counter)
    revenue_by_channel: dict[str, Decimal] = field(default_factory=lambda: defaultdict(Decimal))


@consistent
def indicators(properties: list[Property], as_of: dt.date | None = None, *, year: int | None = None) -> Indicators:
    """A year that has begun counts up to today. A later one shows what is booked."""
    day, freshness = report_day(properties, as_of)
    year = year or day.year
    last = day if year == day.year else dt.date(year, 12, 31)
    same_month = month_number(last) - 12
    is_month_end = last.day == days_in(same_month + 12)
    year_ago = first_day(same_month).replace(day=days_in(same_month) if is_month_end else last.day)
    known = stays_as_of(Reservation.objects.filter(property__among=properties, duplicate_of=None), day)
    known = known.exclude(status_then=StayStatus.CANCELLED).exclude(missing_since__lte=day)
    opened = earliest(known, "check_in", properties)
    tallies = _tallies(properties, known, opened, day, last) | _tallies(properties, known, opened, day, year_ago)

    def period(label: str, currency: str, months: range) -> IndicatorPeriod:
        now, before = (_figures(tallies.get((currency, m - back), _Tally()) for m in months) for back in (0, 12))
        return IndicatorPeriod(period=label, currency=currency, year_before=before, **dict(now))

    months, currencies = range(year * 12, month_number(last) + 1), sorted({p.currency for p in properties})
    return Indicators(
        as_of=day,
        freshness=freshness,
        year=year,
        through=last,
        months=[period(month_label(first_day(m)), code, range(m, m + 1)) for m in months for code in currencies],
        totals=[period(str(year), code, months) for code in currencies],
    )


def _tallies(
    properties: list[Property], known: QuerySet[Any], opened: dict[int, dt.date], day: dt.date, last: dt.date
) -> dict[tuple[str, int], _Tally]:
    """From the start of the year of `last` until then, as it was known on `day`."""
    start, end = last.replace(month=1, day=1), last + dt.timedelta(days=1)
    currency = {property.pk: property.currency for property in properties}
    tallies: dict[tuple[str, int], _Tally] = defaultdict(_Tally)

    blocked: dict[int, set[int]] = defaultdict(set)
    sold: dict[int, set[int]] = defaultdict(set)
    columns = ("property", "status_then", "booked_on", "check_in", "check_out", "net", "channel")
    for pk, status, booked_on, check_in, check_out, net, channel in known.filter(
        check_in__lt=end, check_out__gte=start
    ).values_list(*columns):
        since, until = max(check_in, start), min(check_out, end)
        (blocked if status == StayStatus.BLOCKED else sold)[pk].update(range(since.toordinal(), until.toordinal()))
        if status == StayStatus.BLOCKED:
            continue
        channel, length, before = channel.strip().casefold(), (check_out - check_in).days, (since - check_in).days
        if check_in >= start:
            counts = tallies[currency[pk], month_number(check_in)].counts
            counts["arrivals"] += 1
            counts["lead_days"] += max(0, (check_in - booked_on).days)
        for month, nights in nights_by_month(since, until) if length else [(month_number(check_in), 0)]:
            tally = tallies[currency[pk], month]
            tally.nights_by_channel[channel] += nights
            tally.revenue_by_channel[channel] += net if nights == length else _earned(net, length, before, nights)
            before += nights

    for pk, first in opened.items():
        for month, count in nights_by_month(max(first, start), end):
            tallies[currency[pk], month].counts["available"] += count
        for night in blocked[pk] - sold[pk]:
            tallies[currency[pk], month_number(dt.date.fromordinal(night))].counts["available"] -= 1

    through = min(last, day)
    for row in monthly(properties, through, months=through.month, with_payers=False).months if through >= start else ():
        tallies[row.currency, month_number(first_day_of(row.month))].money.update(
            revenue=row.revenue, expenses=row.expenses
        )
    return tallies


def _earned(net: Decimal, length: int, before: int, nights: int) -> Decimal:
    """In some of a stay's nights."""
    return sum(split(net, [1] * length)[before : before + nights], ZERO)


def _tenths(part: Decimal | int, whole: Decimal | int) -> Decimal | None:
    return (Decimal(part) / whole).quantize(Decimal("0.1"), ROUND_HALF_UP) + 0 if whole > 0 else None


def _figures(tallies: Iterable[_Tally]) -> IndicatorFigures:
    whole = _Tally()
    for tally in tallies:
        for name, sums in vars(tally).items():
            for key, value in sums.items():
                vars(whole)[name][key] += value
    available, sold = whole.counts["available"], whole.nights_by_channel.total()
    earned = sum(whole.revenue_by_channel.values(), ZERO)
    revenue, expenses = whole.money["revenue"], whole.money["expenses"]
    return IndicatorFigures(
        nights_available=available,
        nights_sold=sold,
        occupancy=_tenths(100 * sold, available),
        stay_revenue=earned,
        nightly_rate=to_cents(earned / sold) if sold else None,
        revenue_per_available_night=to_cents(earned / available) if available else None,
        arrivals=whole.counts["arrivals"],
        lead_time=_tenths(whole.counts["lead_days"], whole.counts["arrivals"]),
        channels=[
            ChannelShare(channel=name, nights=whole.nights_by_channel[name], revenue=x, share=_tenths(100 * x, earned))
            for name, x in sorted(whole.revenue_by_channel.items(), key=lambda pair: (-pair[1], pair[0]))
        ],
        revenue=revenue,
        expenses=expenses,
        margin=_tenths(100 * (revenue - expenses), revenue),
    )
