"""The list of transactions, its exports, and one transaction's page."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from django import forms
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpResponse
from django.utils.translation import gettext as _

from ledger.choices import ENTRY_ACCOUNTS, CategoryKind, Direction, TransactionStatus
from ledger.models import Account, Receipt, Source, Transaction
from ledger.money import ZERO
from rentalfin.desk.screens import history
from rentalfin.desk.screens.base import Desk, download, page
from rentalfin.desk.screens.fields import DayField, RecordField, text_field
from rentalfin.desk.screens.forms import read_filters
from rentalfin.models import Upload
from rentalfin.reports import sheets
from rentalfin.reports.base import consistent
from rentalfin.reports.paging import only_where_found
from rentalfin.reports.transactions import matching_transactions
from reservations.models import StayLink
from review.models import ReviewStatus


def _filters(desk: Desk) -> dict[str, forms.Field]:
    figures = {"": "", "accounting": _("The accounting balance"), "revenue": _("Income"), "expenses": _("Expenses")}
    fields: dict[str, forms.Field] = {
        "q": text_field(_("Search"), widget=forms.SearchInput),
        "since": DayField(label=_("From")),
        "until": DayField(label=_("To")),
        "category": RecordField(desk.categories.values(), key="slug", empty=_("All"), label=_("Category")),
        "type": forms.ChoiceField(choices=[("", _("All")), *Direction.choices], label=_("Type")),
        "status": forms.ChoiceField(choices=[("", _("Posted")), *TransactionStatus.choices[1:]], label=_("Status")),
        "figure": forms.ChoiceField(
            choices=figures.items(),
            label=_("Part of"),
            widget=forms.Select if desk.query("figure") else forms.HiddenInput,
        ),
        "currency": text_field("", widget=forms.HiddenInput),
    }
    if len(desk.properties) == 1:
        accounts = desk.properties[0].accounts.filter(kind__in=ENTRY_ACCOUNTS).order_by("pk")
        fields["account"] = RecordField(accounts, empty=_("All"), label=_("Account"))
    return fields


@page("transactions/")
@consistent
def transactions(desk: Desk) -> HttpResponse:
    form, asked = read_filters(desk, _filters(desk))
    if not asked:
        return desk.render("transactions", _("Transactions"), filters=form)
    rows = matching_transactions(
        desk.properties_in_currency,
        first_day=asked.since,
        last_day=asked.until,
        direction=asked.type,
        categories=desk.categories.values(),
        category=asked.category,
        account=getattr(asked, "account", None),
        figure=asked.figure,
        search=asked.q,
        status=asked.status or TransactionStatus.POSTED,
    )
    sources = Source.objects.filter(property__among=desk.properties)
    accounts = dict(sources.values_list("pk", "account__name"))
    if desk.query("export") in ("csv", "xlsx"):
        return _export(desk, rows.order_by("date", "pk"), accounts, asked.category)
    totals: dict[str, Any] = defaultdict(lambda: {"credits": ZERO, "net": ZERO})
    count = 0
    sums = {
        "lines": Count("pk"),
        "credits": Sum("counted", filter=Q(counted__gt=0), default=ZERO),
        "net": Sum("counted"),
    }
    for own in (found := list(rows.values("property").annotate(**sums))):
        total = totals[desk.property_of[own["property"]].currency]
        total["credits"], total["net"] = total["credits"] + own["credits"], total["net"] + own["net"]
        total["debits"], count = total["net"] - total["credits"], count + own["lines"]
    order = {"date": "date", "amount": "counted", "-amount": "-counted"}.get(desk.query("sort"), "-date")
    rows = only_where_found(rows, [own["property"] for own in found], desk.properties)
    shown = desk.page_of(rows.order_by(order, "-pk"), count)
    with_receipts = set(
        Receipt.objects.filter(transaction__in=[row.pk for row in shown], discarded=False).values_list(
            "transaction", flat=True
        )
    )
    lines = [
        (
            row,
            desk.property_of[row.property_id],
            asked.category or desk.categories[row.category_id],
            _(accounts[row.source_id]),
            row.pk in with_receipts,
        )
        for row in shown
    ]
    return desk.render(
        "transactions", _("Transactions"), filters=form, totals=sorted(totals.items()), page=shown, lines=lines
    )


def _export(desk: Desk, rows: QuerySet[Any], accounts: dict[int, str], only: Any) -> HttpResponse:
    names = {pk: str(category) for pk, category in desk.categories.items()}
    payers, accounts = _("Several"), {pk: _(name) for pk, name in accounts.items()}

    def cells() -> Iterator[list[sheets.Cell]]:
        columns = (
            "pk",
            "date",
            "property",
            "description",
            "source",
            "by_payer",
            "category",
            "by_category",
            "amount",
            "counted",
        )
        for pk, day, property_id, text, source_id, by_payer, category_id, parts, amount, counted in rows.values_list(
            *columns
        ).iterator(5000):
            property, account = desk.property_of[property_id], payers if by_payer else accounts[source_id]
            # A split gets a row for each category, so that a spreadsheet's sums by category are right.
            parts = parts if parts and counted == amount else {only.pk if only else category_id: counted}
            for key, part in parts.items():
                yield [pk, day, property.name, text, names[int(key)], account, property.currency, Decimal(part)]

    headers = [
        _("Id"),
        _("Date"),
        _("Property"),
        _("Description"),
        _("Category"),
        _("Account"),
        _("Currency"),
        _("Amount"),
    ]
    if desk.query("export") == "csv":
        return download(sheets.as_csv(headers, cells()), _("transactions") + ".csv", "text/csv; charset=utf-8")
    return download(
        sheets.as_xlsx(headers, cells(), (9, 12, 24, 56, 24, 24, 9, 14)), _("transactions") + ".xlsx", sheets.XLSX
    )


def parts_of(desk: Desk, record: Transaction) -> tuple[list[tuple[Any, Decimal]], list[tuple[Any, Decimal]]]:
    """Its amount by category and by who paid, with no sign."""
    categories = record.by_category or {record.category_id: record.amount}
    payers = record.by_payer or {record.source.account_id: record.amount}
    accounts = Account.objects.in_bulk(map(int, payers))
    return (
        [(desk.categories[int(pk)], abs(Decimal(part))) for pk, part in categories.items()],
        [(accounts[int(pk)], abs(Decimal(part))) for pk, part in payers.items()],
    )


@page("transactions/<int:pk>/")
def transaction(desk: Desk, pk: int) -> HttpResponse:
    record = desk.get(Transaction, pk)
    categories, payers = parts_of(desk, record)
    return desk.render(
        "transaction",
        _("Transaction %(id)s") % {"id": pk},
        record=record,
        currency=record.property.currency,
        categories=categories,
        payers=payers,
        upload=record.place and Upload.objects.filter(batch=record.batch_id).first(),
        is_a_stays=record.category.kind in (CategoryKind.RENT, CategoryKind.DEDUCTION),
        links=record.links.select_related("reservation").order_by("pk"),
        receipts=record.receipts.filter(discarded=False).order_by("pk"),
        postings=record.postings.select_related("account", "category").order_by("pk"),
        items=record.review_items.filter(status=ReviewStatus.OPEN),
        history=history.of_record(desk, record, (StayLink, "transaction"), (Receipt, "transaction")),
    )
