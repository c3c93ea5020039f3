"""Payouts to the owners, for a platform that has no record of them."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext as _

from ledger.choices import AccountKind, TransactionStatus
from ledger.errors import refuse_unless
from ledger.models import Account, Property, Transaction
from ledger.setup import managers_account
from rentalfin.desk.connections import record_payout
from rentalfin.desk.screens.base import Desk, action, form_page, url
from rentalfin.desk.screens.fields import DayField, MoneyField
from rentalfin.desk.screens.forms import take_form
from rentalfin.sync.edits import editing
from rentalfin.sync.imports.payouts import pay_out, without_payouts

SHOWN = 50


def _paying_account(property: Property) -> Account:
    return next((source.account for source in without_payouts(property)), None) or managers_account(property)


def _unexplained_deposits(property: Property) -> QuerySet[Transaction]:
    deposits = property.transactions.filter(source__account__kind=AccountKind.BANK, amount__gt=0, other_side=None)
    explained = ("opening_balance", "owner_payout", "transfer")
    taken_back = Transaction.objects.filter(other_side=OuterRef("pk"), status=TransactionStatus.POSTED)
    return deposits.filter(~Exists(taken_back), status=TransactionStatus.POSTED).exclude(category__slug__in=explained)


@form_page("properties/<int:pk>/payouts/")
def payouts(desk: Desk, pk: int) -> HttpResponse:
    record, hint = desk.get(Property, pk), _("If the property's bank file shows it later, the two become one transfer.")
    account = _paying_account(record)

    def save(given: Any) -> HttpResponse:
        record_payout(account, given.day, given.amount, act := desk.act(_("Payout to the owners"), undoable=True))
        return desk.done(_("Saved."), url("payouts", pk), act)

    paid = record.transactions.filter(source__account=account, status=TransactionStatus.POSTED, amount__lt=0)
    return take_form(
        desk,
        _("Payouts to the owners"),
        {"day": DayField(label=_("Date")), "amount": MoneyField(label=_("Amount"), help_text=hint)},
        save,
        template="payouts",
        about=record,
        property=record,
        cancel=url("property", pk),
        submit=_("Record the payout"),
        deposits=_unexplained_deposits(record).order_by("-date", "-pk")[:SHOWN],
        recorded=paid.filter(category__slug__in=("owner_payout", "transfer")).order_by("-date", "-pk")[:SHOWN],
    )


@action("properties/<int:pk>/payouts/bank/")
def payouts_from_the_bank(desk: Desk, pk: int) -> HttpResponse:
    record, act = desk.get(Property, pk), desk.act(_("Payout to the owners"), undoable=True)
    ticked = [desk.get(Transaction, each).pk for each in desk.request.POST.getlist("deposit")[:SHOWN]]
    with editing(record, act) as edit:
        deposits = set(_unexplained_deposits(record).filter(pk__in=ticked).values_list("pk", flat=True))
        refuse_unless(deposits, _("Tick the deposits that came from the manager."))
        pay_out(edit, deposits, _paying_account(record))
    return desk.done(_("Saved."), url("payouts", pk), act)
