import datetime as dt
from collections import Counter
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from ledger.errors import refuse_unless
from ledger.models import Batch, Property
from ledger.money import ZERO
from ledger.months import first_day_of, month_end
from rentalfin.desk.screens.base import ROWS_ON_A_PAGE, Desk, action, page
from rentalfin.desk.upkeep import upkeep_for
from rentalfin.reports.anomalies import anomalies
from rentalfin.reports.balance import Figures, balance
from rentalfin.reports.base import consistent
from rentalfin.reports.findings import finding_totals, stored_findings
from rentalfin.reports.freshness import latest_syncs
from rentalfin.reports.monthly import Month, monthly
from rentalfin.reports.paging import Window
from rentalfin.reports.receivables import DUE_SOON, Due, due_parts, standing
from rentalfin.sync.health import connection_notices
from rentalfin.sync.plan import counted
from rentalfin.sync.schedule import ask_for_sync
from reservations.receivables import receivables

MONTHS = 12
PATIENCE = dt.timedelta(minutes=10)  # for a sync that was asked for


@page("", name="index")
def dashboard(desk: Desk) -> HttpResponse:
    if not desk.all_properties:
        return desk.render("welcome", _("Welcome"))
    upkeep = upkeep_for(desk.user, desk.scope)
    return desk.render("dashboard", _("Dashboard"), upkeep=upkeep, **_figures(desk), **_syncs(desk))


@consistent
def _figures(desk: Desk) -> dict[str, Any]:
    properties = desk.properties
    by_month = monthly(properties, months=MONTHS, with_payers=False)
    day = by_month.as_of
    stays = receivables(properties, day)
    figures, due = balance(properties, day, Window(1), stays), due_parts(stays)
    sections = [_section(desk, total, by_month.months, due, day, len(figures.totals) > 1) for total in figures.totals]
    if len(properties) <= ROWS_ON_A_PAGE:
        for section, checks in zip(sections, _checks(properties), strict=True):
            section["checks"] = checks
    return {
        "balance": figures,
        "page": desk.page_of(figures.properties),
        "sections": sections,
        "due_soon": DUE_SOON.days,
    }


def _checks(properties: list[Property]) -> list[dict[str, Any]]:
    """For each currency."""
    unusual = Counter(line.currency for line in anomalies(properties).anomalies)
    totals = finding_totals(stored_findings(properties), properties)
    return [{"findings": total, "anomalies": unusual[total.currency]} for total in totals]


@page("checks/line/")
@consistent
def checks_line(desk: Desk) -> HttpResponse:
    """A large portfolio's dashboard fetches it, and so shows the balances sooner."""
    found = _checks(desk.properties_in_currency)
    return desk.render("checks_line", _("Findings"), found=found, only=desk.query("currency"))


def _section(
    desk: Desk, total: Figures, months: list[Month], due: list[Due], day: dt.date, is_mixed: bool
) -> dict[str, Any]:
    """Everything in one currency."""
    only = total.currency if is_mixed else ""
    months = [month for month in months if month.currency == total.currency]
    first_days = [first_day_of(month.month) for month in months]

    def rows_of(figure: str, since: dt.date | None = None, until: dt.date = day, **more: str) -> str:
        return desk.url("transactions", figure=figure, currency=only, since=since, until=min(until, day), **more)

    tallest = max(amount for month in months for amount in (month.revenue, month.expenses, ZERO))
    columns = [
        (
            first,
            month,
            [
                (
                    side,
                    amount,
                    int(max(amount, ZERO) * 100 / (tallest or 1)),
                    rows_of(side, first, month_end(first)),
                )
                for side, amount in (("revenue", month.revenue), ("expenses", month.expenses))
            ],
        )
        for first, month in zip(first_days, months, strict=True)
    ]
    sides = []
    for side, title in (("revenue", _("Income")), ("expenses", _("Expenses"))):
        sums: Any = Counter()
        for month in months:
            sums.update(getattr(month, f"{side}_by_category"))
        widest = max(map(abs, sums.values()), default=1) or 1
        bars = [
            (
                desk.category_named[slug],
                amount,
                int(abs(amount) * 100 / widest),
                rows_of(side, first_days[0], category=slug),
            )
            for slug, amount in sums.most_common()
        ]
        sides.append(
            {
                "side": side,
                "title": title,
                "total": sum(sums.values(), ZERO),
                "link": rows_of(side, first_days[0]),
                "bars": bars,
            }
        )
    due = [part for part in due if desk.property_of[part.stay.property_id].currency == total.currency]
    waiting = {state: sum((standing(part, state, day) for part in due), ZERO) for state in ("overdue", "soon")}
    return {
        "total": total,
        "only": only,
        "accounting_link": rows_of("accounting"),
        "columns": columns,
        "tallest": tallest,
        "sides": sides,
        **waiting,
    }


def _syncs(desk: Desk) -> dict[str, Any]:
    latest = latest_syncs(desk.properties)
    asked_at, slugs = desk.request.session.get("sync_asked", (0, []))
    is_recent = timezone.now().timestamp() - asked_at < PATIENCE.total_seconds()
    pending = [
        sync for sync in latest if sync.slug in slugs and (not sync.last or sync.last.started_at.timestamp() < asked_at)
    ]
    last = Batch.objects.filter(pk=max((sync.last.pk for sync in latest if sync.last), default=0)).first()
    return {
        "connected": bool(latest),
        "connection_notices": connection_notices(desk.properties),
        "syncing": is_recent and bool(pending),
        "last_run": last,
        "last_changes": counted(last.counts) if last and len(latest) == 1 else "",
        "failed": sum(bool(sync.last and sync.last.error) for sync in latest),
    }


def start_sync(desk: Desk, properties: list[Property]) -> int:
    desk.request.session["sync_asked"] = (timezone.now().timestamp(), [property.slug for property in properties])
    return ask_for_sync(properties)


@action("sync/")
def sync_now(desk: Desk) -> HttpResponse:
    refuse_unless(start_sync(desk, desk.properties), _("No PMS is connected yet."))
    return redirect(desk.url("index"))
