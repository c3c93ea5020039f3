"""Forms that add and change reservations."""

import datetime as dt
from collections.abc import Callable
from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from ledger import bulk
from ledger.choices import SourceKind
from ledger.errors import refuse_unless
from ledger.models import Property
from ledger.setup import managers_account, typed_source
from ledger.text import without_contacts
from rentalfin.desk import stays
from rentalfin.desk.screens.base import Desk, action, form_page, url
from rentalfin.desk.screens.dashboard import start_sync
from rentalfin.desk.screens.fields import DayField, MoneyField, RecordField, RowsField, reason_field, text_field
from rentalfin.desk.screens.forms import choose_property, take_form
from rentalfin.desk.screens.stays import named_stays, position_of
from rentalfin.reports import formats
from rentalfin.reports.freshness import local_today
from rentalfin.sync.edits import Edit, editing
from reservations.choices import StayStatus
from reservations.models import Alias, GuestPayment, Installment, Reservation
from reservations.position import Position
from reservations.rows import InstallmentRow
from reservations.schedule import open_parts

_NEAR = dt.timedelta(days=366)


def _change(
    desk: Desk, stay: Reservation, title: str, fields: Any, change: Callable[[Edit, Any], None], **context: Any
) -> HttpResponse:
    def save(given: Any) -> HttpResponse:
        with editing(
            stay.property, act := desk.act(given.reason or title, undoable=context.get("undoable", False))
        ) as edit:
            change(edit, given)
        return desk.done(_("Saved."), here, act)

    here, net = url("stay", stay.pk), formats.money(stay.net, stay.property.currency)
    about = f"{stay} · {formats.date(stay.check_in)} → {formats.date(stay.check_out)} · {_('Net')} {net}"
    shown = (stay, *(model.history.filter(reservation=stay) for model in (Installment, GuestPayment)))
    fields = {**fields, "reason": fields.get("reason") or reason_field()}
    return take_form(desk, title, fields, save, editing=shown, about=about, cancel=here, **context)


@form_page("reservations/<int:pk>/schedule/")
def correct_schedule(desk: Desk, pk: int) -> HttpResponse:
    stay = desk.get(Reservation, pk)
    columns = {"amount": MoneyField(label=_("Amount")), "due": DayField(label=_("Due"), required=False)}
    hint = _("They must add up to the net. With none, the note is read again.")
    fields = {
        "parts": RowsField(columns, _("Another installment"), label=_("Installments"), help_text=hint, required=False)
    }

    def change(edit: Edit, given: Any) -> None:
        if given.parts:
            stays.set_schedule(edit, pk, given.parts)
        else:
            stays.read_note_again(edit, pk)

    initial = {"parts": list(stay.installments.order_by("number").values_list("amount", "due_date"))}
    return _change(desk, stay, _("Correct the schedule"), fields, change, initial=initial, quote=stay.note)


@form_page("reservations/<int:pk>/payment/")
def record_payment(desk: Desk, pk: int) -> HttpResponse:
    stay = desk.get(Reservation, pk)
    hint = _("The owner's part of it, after commission. When the PMS reports it too, it counts once.")
    fields = {
        "date": DayField(label=_("Date")),
        "amount": MoneyField(label=_("Amount"), help_text=hint),
        "reason": reason_field(required=False),
    }
    paid = position_of(stay).paid_by_guest
    schedule = bulk.load(Installment, InstallmentRow, "reservation_id = %s", pk)
    unpaid = {str(number): rest for number, _due, rest, _held in open_parts(schedule, Position(stay.net, paid, paid))}
    initial = {"date": local_today(stay.property), "amount": unpaid.get(desk.query("installment"))}
    return _change(
        desk,
        stay,
        _("Record a guest payment"),
        fields,
        lambda edit, given: stays.record_payment(edit, pk, given.date, given.amount),
        initial=initial,
    )


@action("payments/<int:pk>/remove/")
def remove_payment(desk: Desk, pk: int) -> HttpResponse:
    with editing(
        desk.get(GuestPayment, pk).reservation.property, act := desk.act(_("Guest payment removed"), undoable=True)
    ) as edit:
        stays.remove_payment(edit, pk)
    return desk.done(act.reason, act=act)


@form_page("reservations/<int:pk>/merge/")
def merge_stay(desk: Desk, pk: int) -> HttpResponse:
    stay = desk.get(Reservation, pk)
    others = stay.property.reservations.filter(
        check_in__range=(stay.check_in - _NEAR, stay.check_in + _NEAR), merged_into=None
    )
    hint = _("That one counts, with the payouts of both and the larger paid total. This can be undone.")
    fields = {
        "into": RecordField(
            named_stays(others.exclude(pk=pk)), empty="", label=_("It is the same stay as"), help_text=hint
        )
    }
    initial = {"into": stay.duplicate_of_id}
    return _change(
        desk,
        stay,
        _("Merge two stays"),
        fields,
        lambda edit, given: stays.merge(edit, pk, into=given.into.pk),
        initial=initial,
        undoable=True,
    )


@form_page("reservations/<int:pk>/unmerge/")
def unmerge_stay(desk: Desk, pk: int) -> HttpResponse:
    return _change(
        desk, desk.get(Reservation, pk), _("Undo the merge"), {}, lambda edit, given: stays.keep_apart(edit, pk)
    )


@form_page("aliases/<int:pk>/separate/")
def separate_stay(desk: Desk, pk: int) -> HttpResponse:
    alias = desk.get(Alias, pk)

    def change(edit: Edit, given: Any) -> None:
        stays.separate(edit, alias)
        start_sync(desk, [edit.property])

    quote = _("This stay goes back to what it was, and a sync adds “%(id)s” as a stay of its own.") % {"id": alias}
    return _change(desk, alias.reservation, _("Undo the merge"), {}, change, quote=quote)


def _stay_fields(property: Property) -> dict[str, forms.Field]:
    return {
        "guest_name": text_field(_("Guest")),
        "code": text_field(_("Code"), required=False, max_length=200),
        "check_in": DayField(label=_("Check-in")),
        "check_out": DayField(label=_("Checkout")),
        "net": MoneyField(
            label=f"{_('Net')} ({property.currency})", help_text=_("The owner's part, after commission.")
        ),
        "gross": MoneyField(label=_("Gross"), required=False),
        "booked_on": DayField(label=_("Booked on")),
        "status": forms.ChoiceField(choices=StayStatus.choices, label=_("Status")),
        "channel": text_field(_("Channel"), required=False),
        "note": text_field(
            _("Payment note"),
            required=False,
            max_length=2000,
            help_text=_("Such as “30 per cent now, the rest at check-in”."),
        ),
    }


def _stay_values(given: Any, today: dt.date) -> dict[str, Any]:
    refuse_unless(given.check_in < given.check_out, _("The checkout must be after the check-in."))
    refuse_unless(given.booked_on <= min(today, given.check_in), _("A stay is booked by today, and by its check-in."))
    refuse_unless(given.gross is None or given.gross >= given.net, _("The gross cannot be less than the net."))
    values = {name: value for name, value in vars(given).items() if name != "reason"}
    commission = None if given.gross is None else given.gross - given.net
    return values | {
        "commission": commission,
        "note": without_contacts(given.note),
        "guest_name": without_contacts(given.guest_name),
    }


@form_page("reservations/new/")
def new_stay(desk: Desk) -> HttpResponse:
    if asking := choose_property(desk, _("New stay")):
        return asking
    (property,) = desk.properties

    def save(given: Any) -> HttpResponse:
        source = typed_source(managers_account(property, given.check_in))
        with editing(property, desk.act(_("Entered by hand"))) as edit:
            made = stays.add_stay(edit, source.pk, **_stay_values(given, edit.today))
        return desk.done(_("Saved."), url("stay", made))

    return take_form(
        desk,
        _("New stay"),
        _stay_fields(property),
        save,
        initial={"booked_on": local_today(property)},
        about=property,
        cancel=desk.url("stays"),
    )


@form_page("reservations/<int:pk>/edit/")
def edit_stay(desk: Desk, pk: int) -> HttpResponse:
    stay = desk.get(Reservation, pk)
    if stay.source.kind != SourceKind.PERSON:
        raise Http404

    def change(edit: Edit, given: Any) -> None:
        cancelled_on = (stay.cancelled_on or edit.today) if given.status == StayStatus.CANCELLED else None
        edit.revise_stay(pk, **_stay_values(given, edit.today), cancelled_on=cancelled_on)

    return _change(desk, stay, _("Edit the stay"), _stay_fields(stay.property), change, initial=vars(stay))
