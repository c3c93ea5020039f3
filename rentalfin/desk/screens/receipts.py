from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from ledger.errors import RentalfinError
from ledger.models import Receipt, Transaction
from rentalfin.desk import receipts
from rentalfin.desk.screens.base import Desk, action, download, form_page, url
from rentalfin.desk.screens.fields import MoneyField
from rentalfin.desk.screens.forms import choose_property, take_form


class ReceiptField(forms.FileField):
    """Gives the name and the content."""

    def __init__(self, **options: Any) -> None:
        hint = _("A PDF or an image, up to %(limit)s MB.") % {"limit": receipts.MAX_RECEIPT_BYTES >> 20}
        widget = forms.FileInput({"accept": "image/*,application/pdf"})
        super().__init__(label=_("Receipt"), help_text=hint, widget=widget, **options)

    def clean(self, value: Any, initial: Any = None) -> tuple[str, bytes] | None:
        if not (upload := super().clean(value, initial)):
            return None
        try:
            receipts.media_type(content := upload.read(receipts.MAX_RECEIPT_BYTES + 1))
        except RentalfinError as error:
            raise forms.ValidationError(str(error)) from error
        return upload.name, content


@require_safe
@never_cache
@login_required
def receipt_file(request: HttpRequest, pk: int) -> HttpResponse:
    """For the workspace's accountants and, unless it was removed, the property's partners."""
    receipt = (desk := Desk.of(request)).get(Receipt, pk)
    if receipt.discarded and not desk.scope.is_accountant:
        raise Http404
    return download(bytes(receipt.document.content), receipt.name, receipt.media_type, inline=True)


@form_page("transactions/<int:pk>/receipt/")
def attach_receipt(desk: Desk, pk: int) -> HttpResponse:
    record, here = desk.get(Transaction, pk), url("transaction", pk)

    def save(given: Any) -> HttpResponse:
        receipts.add_receipt(record.property, given.receipt, desk.act(_("Receipt attached")), to=pk)
        return desk.done(_("Receipt attached"), here)

    return take_form(
        desk, _("Attach a receipt"), {"receipt": ReceiptField()}, save, about=record.description, cancel=here
    )


@form_page("transactions/receipt/")
def lone_receipt(desk: Desk) -> HttpResponse:
    if asking := choose_property(desk, _("Add a receipt")):
        return asking
    hint = _("It helps to find the transaction.")
    fields = {"receipt": ReceiptField(), "amount": MoneyField(label=_("Amount"), required=False, help_text=hint)}

    def save(given: Any) -> HttpResponse:
        receipts.add_receipt(desk.properties[0], given.receipt, desk.act(_("Receipt added")), amount=given.amount)
        return desk.done(
            _("The receipt waits in the queue for its transaction."), desk.url("inbox", kind="receipt_alone")
        )

    return take_form(desk, _("Add a receipt"), fields, save, about=desk.properties[0], cancel=desk.url("transactions"))


@action("receipts/<int:pk>/discard/")
def discard_receipt(desk: Desk, pk: int) -> HttpResponse:
    receipts.place(desk.get(Receipt, pk), None, act := desk.act(_("Receipt removed"), undoable=True))
    return desk.done(act.reason, act=act)
