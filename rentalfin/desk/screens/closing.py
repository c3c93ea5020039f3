"""Closing a month for one property or many, reopening it, and adjusting it."""

import datetime as dt
from decimal import Decimal
from typing import Any

from django import forms
from django.conf import settings
from django.db import transaction
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ledger.choices import CategoryKind, Direction
from ledger.errors import RentalfinError
from ledger.models import Property, Transaction
from ledger.money import ZERO
from ledger.months import add_months, month_label
from ledger.people import may_reopen
from rentalfin.closing import close
from rentalfin.closing.adjusting import adjust
from rentalfin.closing.checklist import Check, Checklist, checklists, closed_through
from rentalfin.closing.mail import ask_to_send
from rentalfin.closing.periods import month_term, read_month
from rentalfin.desk.screens.base import Desk, form_page, url
from rentalfin.desk.screens.entries import change_form
from rentalfin.desk.screens.fields import MoneyField, RecordField, reason_field, text_field
from rentalfin.desk.screens.forms import build_form, take_form
from rentalfin.reports.freshness import local_today

MONTHS_OFFERED = 36
MAX_FIELDS = 900  # Django takes a form of up to 1,000
_AS_SPLIT = "split"


def _fields(lists: list[Checklist]) -> dict[str, forms.Field]:
    hint = _("Needed if a check is not passed. It is kept in the history, and partners see it on their statement.")
    fields: dict[str, forms.Field] = {
        "reason": text_field(_("Reason for closing regardless"), required=False, help_text=hint, max_length=250),
        "email": forms.BooleanField(required=False, label=_("E-mail each partner their statement")),
    }
    for own in lists:
        fields[f"close_{own.property.pk}"] = forms.BooleanField(required=False, initial=True)
        fields[f"seen_{own.property.pk}"] = forms.CharField(required=False)
        fields |= {f"stated_{held.account_id}": MoneyField(required=False, signed=True) for held in own.accounts}
    payouts = sorted(((payout, own) for own in lists for payout in own.payouts), key=lambda pair: pair[0].date)
    for payout, own in payouts[::-1][: max(0, MAX_FIELDS - len(fields))]:
        now = list(payout.by_partner or [""])
        choices = [("", _("By share")), *own.partners.items(), *[(_AS_SPLIT, _("As it was split"))] * (len(now) > 1)]
        initial = _AS_SPLIT if len(now) > 1 else now[0]
        fields[f"payout_{payout.pk}"] = forms.ChoiceField(choices=choices, required=False, initial=initial)
    return fields


def _by_id(given: dict[str, Any], prefix: str) -> dict[int, Any]:
    return {int(name.removeprefix(prefix)): value for name, value in given.items() if name.startswith(prefix)}


def _stated(form: forms.Form) -> dict[int, Decimal]:
    typed = _by_id(getattr(form, "cleaned_data", {}), "stated_")
    return {account: amount for account, amount in typed.items() if amount is not None}


@transaction.atomic
def _close(desk: Desk, month: dt.date, form: forms.Form) -> HttpResponse:
    given = form.cleaned_data
    chosen = [desk.property_of[pk] for pk, is_chosen in _by_id(given, "close_").items() if is_chosen]
    answers = {pk: to for pk, to in _by_id(given, "payout_").items() if f"payout_{pk}" in form.data}
    issued = close.close(
        chosen,
        month,
        user=desk.user,
        stated=_stated(form),
        received={pk: int(to) if to else None for pk, to in answers.items() if to != _AS_SPLIT},
        reason=given["reason"],
        seen=_by_id(given, "seen_"),
    )
    facts = {"month": month_term(month), "count": len(chosen)}
    done = ngettext(
        "Closed %(month)s for %(count)s property.", "Closed %(month)s for %(count)s properties.", len(chosen)
    )
    if given["email"]:
        facts["messages"] = ask_to_send(record for record in issued if not record.in_passing)
        done += " " + _("E-mails on their way: %(messages)s.")
    return desk.done(done % facts, desk.url("statements"))


def _card(own: Checklist, form: forms.Form) -> dict[str, Any]:
    stated = _stated(form)
    failed = own.failed(stated)
    payouts = [(payout, form[name]) for payout in own.payouts if (name := f"payout_{payout.pk}") in form.fields]
    return {
        "own": own,
        "chosen": form[f"close_{own.property.pk}"],
        "passed": {check.value: check not in failed for check in Check},
        "accounts": [
            (_(held.name), held.amount, form[f"stated_{pk}"], stated[pk] - held.amount if pk in stated else None)
            for held in own.accounts
            for pk in [held.account_id]
        ],
        "payouts": [(payout, -payout.amount, field) for payout, field in payouts],
        "payouts_left_out": len(own.payouts) - len(payouts),
    }


@form_page("closing/")
def closing(desk: Desk) -> HttpResponse:
    latest = add_months(min(map(local_today, desk.properties), default=timezone.localdate()), -1)
    month = read_month(desk.query("month")) if desk.query("month") else latest
    closed = closed_through(desk.properties)
    # Those still to close come first, so that closing a page brings up the next.
    shown = desk.page_of(sorted(desk.properties, key=lambda each: closed.get(each.pk, dt.date.min) >= month))
    lists = checklists(list(shown), month)
    due = [own for own in lists if own.months]
    form = build_form(_fields(due), desk.request.POST if desk.is_post else None)
    if form.is_valid():
        try:
            return _close(desk, month, form)
        except RentalfinError as error:
            form.add_error(None, str(error))
    offered = sorted({month, *(add_months(latest, -back) for back in range(MONTHS_OFFERED))}, reverse=True)
    return desk.render(
        "closing",
        _("Close a month"),
        form=form,
        month=month_term(month),
        months=list(map(month_term, offered)),
        cards=[_card(own, form) for own in due],
        others=[own for own in lists if not own.months],
        page=shown,
        can_email=bool(settings.EMAIL_HOST),
    )


@form_page("properties/<int:pk>/reopen/")
def reopen_month(desk: Desk, pk: int) -> HttpResponse:
    record = desk.get(Property, pk)
    closed = record.closed_months.order_by("-month").values_list("month", flat=True)
    hint = _("Every later month is reopened with it, and their statements are withdrawn.")
    choices = [(month_label(month), str(month_term(month))) for month in closed]
    fields = {"month": forms.ChoiceField(choices=choices, label=_("Month"), help_text=hint), "reason": reason_field()}

    def save(given: Any) -> HttpResponse:
        close.reopen(record, read_month(given.month), user=desk.user, reason=given.reason)
        return desk.done(_("Reopened. The next sync applies what the source has changed."), here)

    here, is_allowed = url("closing", property=record.slug), may_reopen(desk.user, record.workspace_id)
    quote = (
        "" if is_allowed else _("You may not reopen a month. The operator can allow it, with the may_reopen command.")
    )
    return take_form(
        desk, _("Reopen a month"), fields, save, about=record, quote=quote, cancel=here, submit=_("Reopen")
    )


@form_page("transactions/<int:pk>/adjust/")
def adjust_entry(desk: Desk, pk: int) -> HttpResponse:
    record = desk.get(Transaction, pk)
    record = record.adjusts or record
    offered = [category for category in desk.categories.values() if category.kind != CategoryKind.TRANSFER]
    types = [(Direction.DEBIT, _("Money out")), (Direction.CREDIT, _("Money in"))]
    fields = {
        "type": forms.ChoiceField(choices=types, label=_("Type")),
        "amount": MoneyField(label=_("What it should have been"), help_text=_("Zero reverses it.")),
        "category": RecordField(offered, empty=_("The same"), label=_("Category"), required=False),
    }

    def change(given: Any, act: Any) -> None:
        adjust(record, given.amount if given.type == Direction.CREDIT else -given.amount, given.category, act)

    now = sum((each.amount for each in (record, *record.adjustments.all()) if each.status == "posted"), ZERO)
    initial = {"type": types[(now or record.amount) > 0][0], "amount": ZERO if desk.query("void") else abs(now)}
    quote = _("Its month is closed, so it stays as it is. The difference is posted today, and points back to it.")
    return change_form(desk, record, _("Post an adjustment"), fields, change, initial=initial, quote=quote)
