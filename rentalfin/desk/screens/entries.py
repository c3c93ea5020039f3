"""Forms that enter and change transactions."""

import datetime as dt
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from ledger.choices import ENTRY_ACCOUNTS, CategoryKind, Direction
from ledger.errors import RentalfinError
from ledger.models import Account, Partner, Property, Receipt, Transaction
from ledger.months import month_of
from ledger.setup import managers_account
from rentalfin.desk import bookkeeping, receipts, stays
from rentalfin.desk.bookkeeping import Movement
from rentalfin.desk.entries import same_money
from rentalfin.desk.screens.base import Desk, form_page, url
from rentalfin.desk.screens.fields import (
    DayField,
    MoneyField,
    RecordField,
    RowsField,
    reason_field,
    share_field,
    shares,
    text_field,
)
from rentalfin.desk.screens.forms import choose_property, take_form
from rentalfin.desk.screens.receipts import ReceiptField
from rentalfin.desk.screens.stays import named_stays
from rentalfin.desk.screens.transactions import parts_of
from rentalfin.reports import formats
from rentalfin.reports.freshness import local_today
from rentalfin.sync.edits import editing

_NEAR = dt.timedelta(days=730)


def _accounts(property: Property) -> list[Account]:
    """The present manager's first, which forms offer."""
    present = managers_account(property)
    return [present, *property.accounts.filter(kind__in=ENTRY_ACCOUNTS).exclude(pk=present.pk).order_by("pk")]


def partners_of(property: Property) -> list[Partner]:
    return list(Partner.objects.filter(ownerships__property=property).order_by("pk"))


def _movement_fields(desk: Desk, property: Property, record: Transaction | None = None) -> dict[str, forms.Field]:
    offered = [
        category
        for category in desk.categories.values()
        if (category.kind != CategoryKind.TRANSFER and category.slug != "opening_balance")
        or (record and record.category_id == category.pk)
    ]
    category = RecordField(offered, empty="", label=_("Category"))
    fields: dict[str, forms.Field] = {
        "type": forms.ChoiceField(
            choices=[(Direction.DEBIT, _("Money out")), (Direction.CREDIT, _("Money in"))], label=_("Type")
        ),
        "date": DayField(label=_("Date")),
        "amount": MoneyField(label=_("Amount (%(currency)s)") % {"currency": property.currency}),
        "description": text_field(_("Description"), max_length=10_000, required=not record),
        "categories": RowsField(
            {"id": category, "amount": share_field()}, _("Split by category"), label=_("What it was for")
        ),
    }
    if not (record and record.statement_month):
        payer = RecordField(_accounts(property), empty="", label=_("Account or partner"))
        fields["payers"] = RowsField(
            {"id": payer, "amount": share_field()}, _("Split by who paid"), label=_("Who paid or received it")
        )
    return fields


def _movement(given: Any) -> Movement:
    sign = 1 if given.type == Direction.CREDIT else -1
    categories, payers = (
        {what: part * sign for what, part in shares(rows, given.amount).items()}
        for rows in (given.categories, getattr(given, "payers", []))
    )
    return Movement(given.date, given.description, given.amount * sign, categories, payers)


@form_page("transactions/new/")
def new_entry(desk: Desk) -> HttpResponse:
    if asking := choose_property(desk, _("New entry")):
        return asking
    (property,) = desk.properties
    waiting = desk.get(Receipt, desk.query("receipt")) if desk.query("receipt") else None
    fields = _movement_fields(desk, property)
    if len(partners := partners_of(property)) > 1:
        label = _("If it is a payout or a contribution, whose")
        fields["partner"] = RecordField(partners, empty=_("By share"), label=label, required=False)
    if not waiting:
        fields["receipt"] = ReceiptField(required=False)
    fields["reason"] = reason_field(required=False)

    def save(given: Any) -> HttpResponse:
        wanted, act = _movement(given), desk.act(given.reason or _("Entered by hand"))
        similar = same_money(property, wanted.date, wanted.amount)
        if similar and desk.posted("anyway") != str(wanted.amount):
            warned["anyway"] = str(wanted.amount)
            message = _("It may repeat “%(text)s” of %(day)s, which has the same amount.")
            warning = message % {"text": similar[0][1], "day": formats.date(similar[0][0])}
            raise RentalfinError(warning + " " + _("Save again if it does not."))
        partner = getattr(given, "partner", None)
        made = bookkeeping.enter(property, wanted._replace(partner_id=partner and partner.pk), act)
        if waiting:
            receipts.place(waiting, Transaction.objects.get(pk=made), act)
        elif given.receipt:
            receipts.add_receipt(property, given.receipt, act, to=made)
        return desk.done(_("The entry was posted."), url("transaction", made))

    warned: dict[str, str] = {"anyway": desk.posted("anyway")}
    initial: dict[str, Any] = {
        "date": local_today(property),
        "payers": [(_accounts(property)[0], None)],
        "amount": waiting.amount if waiting else desk.query("amount"),
    }
    if payee := desk.query("payout_to"):
        payout = desk.category_named["owner_payout"]
        initial |= {"partner": payee, "categories": [(payout, None)], "description": str(payout)}
    return take_form(
        desk,
        _("New entry"),
        fields,
        save,
        initial=initial,
        about=property,
        hidden=warned,
        cancel=desk.url("transactions"),
    )


def change_form(desk: Desk, record: Transaction, title: str, fields: Any, change: Any, **context: Any) -> HttpResponse:
    def save(given: Any) -> HttpResponse:
        change(given, desk.act(given.reason))
        return desk.done(_("Saved."), here)

    here, amount = url("transaction", record.pk), formats.money(record.amount, record.property.currency)
    about = f"{formats.date(record.date)} · {record.description} · {record.category} · {amount}"
    return take_form(
        desk, title, fields | {"reason": reason_field()}, save, editing=(record,), about=about, cancel=here, **context
    )


def _adjustment_instead(desk: Desk, record: Transaction, **query: object) -> HttpResponse | None:
    is_closed = not desk.is_post and record.property.closed_months.filter(month__gte=month_of(record.date)).exists()
    return redirect(url("adjust_entry", record.pk, **query)) if is_closed else None


@form_page("transactions/<int:pk>/correct/")
def correct_entry(desk: Desk, pk: int) -> HttpResponse:
    record = desk.get(Transaction, pk)
    if elsewhere := _adjustment_instead(desk, record):
        return elsewhere
    categories, payers = (rows if len(rows) > 1 else [(rows[0][0], None)] for rows in parts_of(desk, record))
    initial = {
        "type": Direction.CREDIT if record.amount > 0 else Direction.DEBIT,
        "date": record.date,
        "amount": abs(record.amount),
        "description": record.description,
        "categories": categories,
        "payers": payers,
    }

    def change(given: Any, act: Any) -> None:
        if given.description.split() == record.description.split():  # a form cannot keep line breaks or outer spaces
            given.description = record.description
        bookkeeping.correct(record, _movement(given), act)

    return change_form(
        desk, record, _("Correct or split"), _movement_fields(desk, record.property, record), change, initial=initial
    )


@form_page("transactions/<int:pk>/void/")
def void_entry(desk: Desk, pk: int) -> HttpResponse:
    record = desk.get(Transaction, pk)
    return _adjustment_instead(desk, record, void=1) or change_form(
        desk,
        record,
        _("Void the transaction"),
        {},
        lambda given, act: bookkeeping.void(record, act),
        submit=_("Void it"),
    )


@form_page("transactions/<int:pk>/restore/")
def restore_entry(desk: Desk, pk: int) -> HttpResponse:
    record = desk.get(Transaction, pk)
    return change_form(
        desk, record, _("Restore the transaction"), {}, lambda given, act: bookkeeping.restore(record, act)
    )


@form_page("transactions/<int:pk>/transfer/")
def entry_is_transfer(desk: Desk, pk: int) -> HttpResponse:
    record = desk.get(Transaction, pk)
    others = [account for account in _accounts(record.property) if account != record.source.account]
    label = _("It came from") if record.amount > 0 else _("It went to")
    fields = {"other": RecordField(others, label=label, help_text=_("Choose a partner if it repays what they spent."))}
    return change_form(
        desk,
        record,
        _("Mark as a transfer"),
        fields,
        lambda given, act: bookkeeping.mark_as_transfer(record, given.other, act),
    )


@form_page("transactions/<int:pk>/stays/")
def link_entry(desk: Desk, pk: int) -> HttpResponse:
    record = desk.get(Transaction, pk)
    linked = list(record.links.order_by("pk"))
    near = record.property.reservations.filter(
        check_in__range=(record.date - _NEAR, record.date + _NEAR), duplicate_of=None
    )
    offered = named_stays(near | record.property.reservations.filter(pk__in=[link.reservation_id for link in linked]))
    columns = {"id": RecordField(offered, empty="", label=_("Reservation")), "amount": share_field()}
    hint = _("Leave it empty to let rentalfin work it out.")
    fields = {"stays": RowsField(columns, _("Another stay"), label=_("It belongs to"), required=False, help_text=hint)}

    def change(given: Any, act: Any) -> None:
        with editing(record.property, act) as edit:
            stays.link(edit, pk, {stay.pk: part for stay, part in shares(given.stays, abs(record.amount)).items()})

    initial = {"stays": [(link.reservation_id, abs(link.amount)) for link in linked]}
    return change_form(desk, record, _("Link to stays"), fields, change, initial=initial)


@form_page("transactions/transfer/")
def new_transfer(desk: Desk) -> HttpResponse:
    if asking := choose_property(desk, _("Transfer or repayment")):
        return asking
    (property,) = desk.properties
    accounts = _accounts(property)
    fields = {
        "origin": RecordField(accounts, label=_("Out of")),
        "destination": RecordField(
            accounts, empty="", label=_("Into"), help_text=_("Choose a partner if it repays what they spent.")
        ),
        "date": DayField(label=_("Date")),
        "amount": MoneyField(label=_("Amount (%(currency)s)") % {"currency": property.currency}),
        "description": text_field(_("Description"), required=False),
    }

    def save(given: Any) -> HttpResponse:
        text = given.description or f"{given.origin} → {given.destination}"
        made = bookkeeping.transfer(
            given.origin, given.destination, given.date, given.amount, text, desk.act(_("Transfer or repayment"))
        )
        return desk.done(_("The entry was posted."), url("transaction", made))

    initial = {"date": local_today(property), "destination": desk.query("into"), "amount": desk.query("amount")}
    return take_form(
        desk, _("Transfer or repayment"), fields, save, initial=initial, about=property, cancel=desk.url("transactions")
    )
