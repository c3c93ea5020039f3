"""The forecast, whole and as a line for the dashboard."""

from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _

from ledger.models import Property
from ledger.money import ZERO
from ledger.months import first_day_of
from rentalfin.desk.screens.base import Desk, page
from rentalfin.desk.screens.charts import range_chart
from rentalfin.reports import forecast as report
from reservations.forecast.cash import MONTHS


@page("forecast/")
def forecast(desk: Desk) -> HttpResponse:
    months, properties = MONTHS if desk.query("months") == str(MONTHS) else 6, desk.properties_in_currency
    found = report.forecast(properties, months=months)
    return desk.render(
        "forecast",
        _("Forecast"),
        report=found,
        months=months,
        sections=[_section(desk, found, total, properties) for total in found.totals],
    )


@page("forecast/line/")
def forecast_line(desk: Desk) -> HttpResponse:
    """The dashboard fetches it, and so does not wait for every property's backtests."""
    properties = desk.properties_in_currency
    found = report.forecast(properties)
    sections = [_section(desk, found, total, properties) for total in found.totals]
    return desk.render("forecast_line", _("Forecast"), sections=sections)


def _section(
    desk: Desk, found: report.Forecast, total: report.CurrencyForecast, properties: list[Property]
) -> dict[str, Any]:
    """Everything in one currency."""
    months = [month for month in found.months if month.currency == total.currency]
    by_slug = {property.slug: property for property in properties}
    own = [
        (by_slug[row.property], row, row.short_month and first_day_of(row.short_month))
        for row in found.properties
        if row.currency == total.currency
    ]
    tallest = max(amount for month in months for amount in (month.revenue, month.revenue_booked, month.expenses, ZERO))

    def heights(month: report.ForecastMonth) -> list[int]:
        # Where cancellations outweigh new bookings, the bar shows what is expected to be left of the booked.
        parts = (min(month.revenue_booked, month.revenue), month.revenue_to_come, month.expenses)
        return [int(max(amount, ZERO) * 100 / (tallest or 1)) for amount in parts]

    slugs = {slug for month in months for slug in month.expenses_by_category}
    categories = [
        (desk.category_named[slug], [month.expenses_by_category.get(slug, ZERO) for month in months]) for slug in slugs
    ]
    payout, cautioned = total.safe_payout, {text.partition(": ")[0] for text in found.cautions}
    return {
        "total": total,
        "only": total.currency if len({property.currency for property in desk.properties}) > 1 else "",
        "months": [(first_day_of(month.month), month, heights(month)) for month in months],
        "has_cautions": any(row.property in cautioned for _property, row, _short in own),
        "last": months[-1],
        "last_month": first_day_of(months[-1].month),
        "short_month": total.short_month and first_day_of(total.short_month),
        "short_properties": sum(bool(short) for _property, _row, short in own),
        "chart": range_chart(payout.balance, [(x.balance_low, x.balance, x.balance_high) for x in months]),
        "tallest": tallest,
        "categories": sorted(categories, key=lambda pair: (-sum(pair[1]), str(pair[0]))),
        "shortfall": payout.amount
        - (payout.balance - payout.advances - payout.owed_to_partners - payout.reserve - payout.bills),
        "properties": desk.page_of(own),
    }
