"""A property's partners: who is owed what, their accounts, their shares and their addresses."""

import datetime as dt
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.utils.translation import gettext as _

from ledger import people
from ledger.errors import RentalfinError
from ledger.models import Property, Share, Transaction
from ledger.months import FIRST_DAY
from ledger.partner_accounts import FlowKind
from ledger.shares import as_percents, load_shares
from rentalfin.closing.accounts import partner_accounts
from rentalfin.closing.layout import entry_text, percent
from rentalfin.closing.periods import read_term
from rentalfin.closing.settling import settle_up
from rentalfin.desk.bookkeeping import assign
from rentalfin.desk.screens.base import Desk, form_page, page, url
from rentalfin.desk.screens.entries import change_form, partners_of
from rentalfin.desk.screens.fields import DayField, RecordField, RowsField, reason_field, share_field, shares
from rentalfin.desk.screens.forms import choose_property, take_form
from rentalfin.reports import formats
from rentalfin.reports.base import consistent
from rentalfin.reports.freshness import local_today
from rentalfin.sync.edits import editing

YEARS_OFFERED = 4


@page("partners/")
@consistent
def partners(desk: Desk) -> HttpResponse:
    if asking := choose_property(desk, _("Partners")):
        return asking
    (property,) = desk.properties
    settled = settle_up([property])
    day, term = settled.as_of, read_term(desk.query("period") or str(settled.as_of.year))
    (accounts,) = partner_accounts([property], day, term=term).properties
    held, columns = load_shares([property.pk])[property.pk], [*accounts.partners, accounts.total]
    days = sorted({FIRST_DAY, *(since for since, _weights in held.changes)}, reverse=True)
    labels = {"opening": _("Opening balance"), **dict(FlowKind.choices), "closing": _("Closing balance")}
    own_accounts = dict(property.accounts.exclude(partner=None).values_list("partner", "pk"))
    return desk.render(
        "partners",
        _("Partners"),
        property=property,
        settlement=(settlement := settled.properties[0]),
        dues=[(due, percent(due.percent), own_accounts.get(due.partner)) for due in settlement.partners],
        cautions=settled.cautions,
        term=term,
        years=[str(day.year - back) for back in range(YEARS_OFFERED)],
        accounts=accounts.partners,
        entries=[(own.name, [(entry, entry_text(entry)) for entry in own.entries]) for own in accounts.partners],
        movements=[
            (label, figures, name in ("opening", "closing"))
            for name, label in labels.items()
            if any(figures := [getattr(own, name) for own in columns]) or name in ("opening", "result", "closing")
        ],
        shares=[
            (since != FIRST_DAY and since, [percent(held.on(since).get(pk, Decimal(0)) * 100) for pk in held.partners])
            for since in days
        ],
        lacks_a_share=bool(held.changes)
        and {pk for _day, weights in held.changes for pk in weights} != {*held.partners},
    )


def _read_share(text: str) -> Fraction:
    if found := re.fullmatch(r"(\d{1,3})/([1-9]\d{0,2})", text, re.ASCII):
        return Fraction(int(found[1]), int(found[2])) * 100
    if found := re.fullmatch(r"(\d{1,3})(?:[.,](\d{1,4}))? ?%?", text, re.ASCII):
        return Fraction(f"{found[1]}.{found[2] or 0}")
    raise RentalfinError(_("“%(text)s” is not a share. Write a percentage such as 40, or 1/3.") % {"text": text})


@form_page("properties/<int:pk>/shares/")
def set_shares(desk: Desk, pk: int) -> HttpResponse:
    record = desk.get(Property, pk)
    owners, held = partners_of(record), load_shares([pk])[pk]
    hint = _("Leave it empty for shares that have held since the books began.")
    fields: dict[str, forms.Field] = {"day": DayField(label=_("From"), required=False, help_text=hint)}
    for partner in owners:
        box = forms.TextInput({"class": "amount", "autocomplete": "off"})
        fields[f"share_{partner.pk}"] = forms.CharField(
            label=f"{partner} (%)", required=False, max_length=12, widget=box
        )
    fields["reason"] = reason_field(required=False)

    def save(given: Any) -> HttpResponse:
        texts = {partner.pk: text for partner in owners if (text := getattr(given, f"share_{partner.pk}"))}
        parts = {partner: _read_share(text) for partner, text in texts.items()}
        if parts and (total := sum(parts.values())) != 100:
            written = formats.number(Decimal(total.numerator) / total.denominator, "0.####")
            raise RentalfinError(_("The shares add up to %(total)s, not 100.") % {"total": written})
        act = desk.act(given.reason or _("Change the shares"))
        people.set_shares(record, given.day or FIRST_DAY, as_percents(parts) if parts else {}, act)
        return desk.done(_("Saved."), here)

    here = url("partners", property=record.slug)
    initial: dict[str, Any] = {"day": local_today(record) if held.changes else None}
    if owners:
        now = as_percents(held.weights_on(dt.date.max))
        initial |= {f"share_{partner}": formats.number(part, "0.####") for partner, part in now.items()}
    quote = _("They must total 100%, and may be written as 1/3. Leave them all empty to remove that day's change.")
    shown = (record, Share.history.filter(property=record))
    return take_form(
        desk,
        _("Change the shares"),
        fields,
        save,
        initial=initial,
        editing=shown,
        about=record,
        quote=quote,
        cancel=here,
    )


@form_page("properties/<int:pk>/addresses/")
def partner_addresses(desk: Desk, pk: int) -> HttpResponse:
    record = desk.get(Property, pk)
    owners, fields = partners_of(record), dict[str, forms.Field]()
    languages = [("", _("The property's")), *settings.LANGUAGES]
    for partner in owners:
        fields[f"email_{partner.pk}"] = forms.EmailField(
            label=partner.name, required=False, initial=partner.email, widget=forms.EmailInput({"class": "address"})
        )
        fields[f"language_{partner.pk}"] = forms.ChoiceField(
            choices=languages,
            label=_("Language"),
            required=False,
            initial=partner.language,
            widget=forms.Select({"class": "language"}),
        )

    def save(given: Any) -> HttpResponse:
        act = desk.act(_("Partners' e-mail"))
        for partner in owners:
            email, language = (getattr(given, f"{name}_{partner.pk}") for name in ("email", "language"))
            people.set_contact(partner, email, language, act)
        return desk.done(_("Saved."), here)

    here = url("partners", property=record.slug)
    return take_form(desk, _("Partners' e-mail"), fields, save, about=record, cancel=here)


@form_page("transactions/<int:pk>/partners/")
def assign_entry(desk: Desk, pk: int) -> HttpResponse:
    record = desk.get(Transaction, pk)
    columns = {"id": RecordField(partners_of(record.property), empty="", label=_("Partner")), "amount": share_field()}
    hint = _("Leave it empty to divide it by share.")
    fields = {
        "partners": RowsField(columns, _("Another partner"), label=_("Whose it is"), required=False, help_text=hint)
    }

    def change(given: Any, act: Any) -> None:
        with editing(record.property, act) as edit:
            assign(edit, pk, {partner.pk: part for partner, part in shares(given.partners, abs(record.amount)).items()})

    initial = {"partners": [(partner, Decimal(part)) for partner, part in (record.by_partner or {}).items()]}
    return change_form(desk, record, _("Say which partner"), fields, change, initial=initial)
