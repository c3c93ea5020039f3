"""Expenses that stand out, and those that a person called normal."""

import datetime as dt

from django.http import HttpResponse
from django.utils.translation import gettext as _

from ledger.money import ZERO
from ledger.months import first_day_of, month_end
from rentalfin.desk.checking import MAX_NOTE
from rentalfin.desk.screens.base import Desk, page
from rentalfin.reports import anomalies as report
from review.anomalies.find import MONTHS_BACK

LINES_SHOWN = 8
EVER = 1200  # months


@page("anomalies/")
def anomalies(desk: Desk) -> HttpResponse:
    normal, properties = desk.query("show") == "normal", desk.properties_in_currency
    months = MONTHS_BACK if desk.query("months") == str(MONTHS_BACK) else 6
    found = report.anomalies(properties, months_back=EVER if normal else months, normal=normal)
    by_slug, shown = {property.slug: property for property in properties}, desk.page_of(found.anomalies)

    def card(line: report.Anomaly, first: dt.date) -> dict[str, object]:
        tallest = max(line.value, line.expected) or 1
        where = {"property": line.property, "category": line.category, "figure": "expenses"}
        return {
            "line": line,
            "month": first,
            "category": desk.category_named[line.category],
            "property": by_slug[line.property],
            "difference": line.value - line.expected,
            "widths": [int(max(ZERO, amount) * 100 / tallest) for amount in (line.value, line.expected)],
            "causes": line.transactions[:LINES_SHOWN],
            "of_the_month": desk.url("transactions", since=first, until=month_end(first), **where),
            "earlier": desk.url("transactions", until=first - dt.timedelta(days=1), **where),
        }

    return desk.render(
        "anomalies",
        _("Anomalies"),
        normal=normal,
        months=months,
        warnings=found.freshness.warnings,
        page=shown,
        cards=[card(line, first_day_of(line.month)) for line in shown],
        max_note=MAX_NOTE,
    )
