"""The lists of reservations and of what is to be received, and one reservation's page."""

from collections import defaultdict
from decimal import Decimal
from typing import Any, NamedTuple

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext as _

from ledger.choices import SourceKind
from ledger.money import ZERO
from rentalfin.desk.screens import history
from rentalfin.desk.screens.base import ROWS_ON_A_PAGE, Desk, page
from rentalfin.desk.screens.fields import DayField, text_field
from rentalfin.desk.screens.forms import read_filters
from rentalfin.reports import formats
from rentalfin.reports.balance import balance
from rentalfin.reports.base import consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.paging import Window
from rentalfin.reports.receivables import DUE_SOON, due_parts, in_order, line_of, standing
from rentalfin.reports.stays import StayLine, reservations, stay_lines
from reservations import receivables as open_stays
from reservations.choices import StayStatus
from reservations.models import Alias, GuestPayment, Installment, Reservation, StayLink
from review.models import ReviewStatus


class NamedStay(NamedTuple):
    pk: int
    name: str

    def __str__(self) -> str:
        return self.name


def named_stays(rows: QuerySet[Reservation]) -> list[NamedStay]:
    return [
        NamedStay(stay.pk, f"{formats.date(stay.check_in)} · {stay} · {formats.number(stay.net)}")
        for stay in rows.order_by("-check_in", "pk").only(
            "code", "guest_name", "external_id", "check_in", "net", "property"
        )
    ]


def position_of(stay: Reservation) -> StayLine:
    day = max(report_day([stay.property])[0], stay.booked_on)
    return stay_lines(list(open_stays.as_of(Reservation.objects.filter(pk=stay.pk), day)), [stay.property], day)[0]


@page("reservations/")
def stays(desk: Desk) -> HttpResponse:
    fields = {
        "q": text_field(_("Search"), widget=forms.SearchInput),
        "since": DayField(label=_("From")),
        "until": DayField(label=_("To")),
        "status": forms.ChoiceField(choices=[("", _("All")), *StayStatus.choices], label=_("Status")),
    }
    form, asked = read_filters(desk, fields)
    if not asked:
        return desk.render("stays", _("Reservations"), filters=form)
    offset = desk.page_of(range(10**9)).start_index() - 1
    found = reservations(
        desk.properties,
        window=Window(ROWS_ON_A_PAGE, offset),
        first_day=asked.since,
        last_day=asked.until,
        status=asked.status,
        search=asked.q,
        order="check_in" if asked.since else "-check_in",
    )
    names = {property.slug: property.name for property in desk.properties}
    lines = [(line, names[line.property]) for line in found.reservations]
    return desk.render(
        "stays",
        _("Reservations"),
        filters=form,
        lines=lines,
        totals=found.net_sums.items(),
        page=desk.page_of(range(found.total_records)),
    )


@page("reservations/<int:pk>/")
@consistent
def stay(desk: Desk, pk: int) -> HttpResponse:
    record = desk.get(Reservation, pk)
    parts = [(model, "reservation") for model in (Installment, GuestPayment, StayLink, Alias)]
    return desk.render(
        "stay",
        str(record),
        stay=record,
        currency=record.property.currency,
        line=position_of(record),
        is_typed=record.source.kind == SourceKind.PERSON,
        payments=record.payments.order_by("date", "pk"),
        links=record.links.select_related("transaction").order_by("date", "pk"),
        aliases=record.aliases.order_by("pk"),
        merged=Reservation.objects.filter(property=record.property_id, merged_into=pk).order_by("pk"),
        items=record.review_items.filter(status=ReviewStatus.OPEN),
        history=history.of_record(desk, record, *parts),
    )


@page("receivables/")
@consistent
def receivables(desk: Desk) -> HttpResponse:
    states = {
        "": _("Everything"),
        "held": _("With the manager"),
        "overdue": _("Overdue"),
        "soon": _("Due in %(days)s days") % {"days": DUE_SOON.days},
    }
    state = desk.query("state") if desk.query("state") in states else ""
    properties = desk.properties_in_currency
    day = report_day(properties)[0]
    stays = open_stays.receivables(properties, day)
    found = [(part, amount) for part in due_parts(stays) if (amount := standing(part, state, day))]
    sums: dict[str, Decimal] = defaultdict(lambda: ZERO)
    for part, amount in found:
        sums[desk.property_of[part.stay.property_id].currency] += amount
    totals: list[Any] = [(total, sums[total.currency]) for total in balance(properties, day, Window(1), stays).totals]
    shown = desk.page_of(sorted(found, key=lambda pair: in_order(pair[0])))
    lines = [
        (line_of(part, property, day), amount, property.name)
        for part, amount in shown
        for property in [desk.property_of[part.stay.property_id]]
    ]
    return desk.render(
        "receivables", _("To receive"), states=states.items(), state=state, totals=totals, page=shown, lines=lines
    )
