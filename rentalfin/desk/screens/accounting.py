"""The accountant's reports, and the exports."""

from collections.abc import Callable, Iterator
from typing import Any

from django import forms
from django.http import HttpResponse, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _

from ledger.choices import ACCOUNT_FOR_CATEGORY, AccountKind
from ledger.errors import RentalfinError
from ledger.models import Account
from ledger.months import YEARS
from ledger.text import fold
from rentalfin.desk.screens.base import Desk, action, page
from rentalfin.desk.screens.fields import DayField
from rentalfin.desk.screens.forms import read_filters
from rentalfin.desk.screens.grids import show, window_of
from rentalfin.export.beancount import beancount
from rentalfin.export.workspace import workspace_zip
from rentalfin.reports import accounting_grids as grids
from rentalfin.reports.account_ledger import account_ledger
from rentalfin.reports.ageing import ageing
from rentalfin.reports.income_statement import income_statement
from rentalfin.reports.trial_balance import trial_balance
from rentalfin.reports.turnover import PeriodReport


def year_field() -> forms.Field:
    return forms.IntegerField(label=_("Year"), min_value=YEARS[0], max_value=YEARS[-1])


def fill_in(form: forms.Form, /, **values: object) -> None:
    """Show in the filters what the report took by default."""
    form.data = form.data.copy()  # type: ignore[attr-defined]
    for name, value in values.items():
        form.data[name] = value


def _of_period(
    desk: Desk, fields: dict[str, forms.Field], report: Callable[..., PeriodReport]
) -> tuple[forms.Form, PeriodReport | None]:
    form, asked = read_filters(desk, fields | {"since": DayField(label=_("From")), "until": DayField(label=_("To"))})
    if not asked:
        return form, None
    try:
        made = report(asked, first_day=asked.since, last_day=asked.until)
    except RentalfinError as error:
        form.add_error(None, str(error))
        return form, None
    fill_in(form, since=made.first_day, until=made.last_day)
    return form, made


@page("reports/income/", "income_statement")
def income_statement_page(desk: Desk) -> HttpResponse:
    form, asked = read_filters(desk, {"year": year_field()})
    if report := asked and income_statement(desk.properties, year=asked.year):
        fill_in(form, year=report.year)
    return show(desk, _("Income statement"), form, report, grids.income_statement)


@page("reports/trial-balance/", "trial_balance")
def trial_balance_page(desk: Desk) -> HttpResponse:
    form, report = _of_period(desk, {}, lambda asked, **days: trial_balance(desk.properties, **days))
    return show(desk, _("Trial balance"), form, report, grids.trial_balance)


@page("reports/ledger/", "account_ledger")
def account_ledger_page(desk: Desk) -> HttpResponse:
    accounts = Account.objects.filter(property__among=desk.properties).exclude(kind__in=ACCOUNT_FOR_CATEGORY.values())
    names = sorted(set(accounts.values_list("name", flat=True)), key=fold)
    choices: list[Any] = [
        ("", AccountKind.MANAGER.label),
        (_("Accounts"), [(grids.ledger_key(name, None), _(name)) for name in names]),
        (_("Categories"), [(grids.ledger_key("", each.slug), str(each)) for each in desk.categories.values()]),
    ]

    def report(asked: Any, **days: Any) -> PeriodReport:
        kind, _colon, name = asked.of.partition(":")
        return account_ledger(desk.properties, window=window_of(desk), **days, **{kind: name} if kind else {})

    form, made = _of_period(desk, {"of": forms.ChoiceField(choices=choices, label=_("Account"))}, report)
    return show(desk, _("Account ledger"), form, made, grids.account_ledger)


@page("reports/ageing/", "ageing")
def ageing_page(desk: Desk) -> HttpResponse:
    form, asked = read_filters(desk, {"day": DayField(label=_("Date"))})
    if report := asked and ageing(desk.properties, asked.day, window_of(desk)):
        fill_in(form, day=report.as_of)
    return show(desk, _("Receivables by age"), form, report, grids.ageing)


@page("export/")
def export(desk: Desk) -> HttpResponse:
    return desk.render("export", _("Export"))


def _streamed(pieces: Iterator[bytes], name: str, extension: str, media_type: str) -> Any:
    disposition = content_disposition_header(True, f"{slugify(name)}-{timezone.localdate()}.{extension}")
    return StreamingHttpResponse(pieces, content_type=media_type, headers={"Content-Disposition": disposition})


@action("export/beancount/")
def export_beancount(desk: Desk) -> Any:
    name = desk.slug or desk.workspace.slug
    return _streamed(beancount(desk.properties), name, "beancount", "text/plain; charset=utf-8")


@action("export/csv/")
def export_csv(desk: Desk) -> Any:
    return _streamed(workspace_zip(desk.workspace), desk.workspace.slug, "zip", "application/zip")
