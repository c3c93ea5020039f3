import datetime as dt
from collections.abc import Collection
from decimal import Decimal
from typing import Any

from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.choices import BALANCE_ACCOUNTS, AccountKind, CategoryKind, Confidence, Direction, TransactionStatus
from ledger.errors import RentalfinError
from ledger.models import Account, Category, Posting, Property, Source, Transaction
from ledger.models.base import MoneyField
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.paging import Summed, Window, page_of_query
from rentalfin.reports.search import containing

_CATEGORIES_OF = {
    "revenue": (CategoryKind.RENT, CategoryKind.DEDUCTION, CategoryKind.OTHER_INCOME),
    "expenses": (CategoryKind.EXPENSE,),
}
_HELD_FOR_OTHERS = (CategoryKind.DEPOSIT, CategoryKind.TAX, CategoryKind.TRANSFER)


class TransactionLine(BaseModel):
    id: int
    property: str
    currency: str
    date: dt.date
    description: str
    amount: Money = Field(description="Always positive. Of a split asked for by category, that category's part.")
    type: Direction
    category: str
    confidence: Confidence
    account: str = Field(description="Where the money moved, or the partner who paid.")
    by_category: dict[str, Money] = Field(description="Its parts, if it is split.")


class Transactions(Summed, Report):
    """The net sum is credits less debits."""

    transactions: list[TransactionLine]


def matching_transactions(
    properties: list[Property],
    *,
    first_day: dt.date | None = None,
    last_day: dt.date | None = None,
    direction: str | None = None,
    categories: Collection[Category] = (),
    category: Category | None = None,
    account: Account | None = None,
    figure: str = "",
    search: str | None = None,
    status: str = TransactionStatus.POSTED,
) -> QuerySet[Any]:
    """With `counted`: the part of each that the filters ask about.

    `figure` is accounting, revenue or expenses, and keeps what makes that figure up. It needs all the `categories`.
    """
    rows: QuerySet[Any] = Transaction.objects.filter(
        property__among=properties, status=status, date__range=(first_day or dt.date.min, last_day or dt.date.max)
    )
    if direction:
        rows = rows.filter(amount__gt=0) if direction == Direction.CREDIT else rows.filter(amount__lt=0)
    # Most transactions count whole or not at all. Only for the `mixed` ones are the postings read.
    whole, mixed, legs, sign = Q(), Q(pk=None), Q(), 1
    if account:
        rows = rows.filter(Q(source__in=list(account.sources.all())) | Q(by_payer__has_key=str(account.pk)))
        mixed, legs = Q(by_payer__isnull=False), Q(account=account)
    if figure == "accounting":
        whole = ~Q(source__in=Source.objects.filter(property__among=properties, account__kind=AccountKind.PARTNER))
        mixed = Q(category__in=[each.pk for each in categories if each.kind in _HELD_FOR_OTHERS])
        mixed |= Q(by_payer__isnull=False) | Q(deposit_released__isnull=False)
        legs = Q(account__kind__in=BALANCE_ACCOUNTS)
    if category or figure in _CATEGORIES_OF:
        wanted = [category.pk] if category else [each.pk for each in categories if each.kind in _CATEGORIES_OF[figure]]
        whole, legs, sign = Q(category__in=wanted), Q(category__in=wanted), -1
        mixed = (
            Q(by_category__isnull=False) | Q(deposit_released__isnull=False) if figure else Q(by_category__isnull=False)
        )
    if not legs or status != TransactionStatus.POSTED:
        return containing(rows.filter(whole).annotate(counted=F("amount")), search)
    part = (
        Posting.objects.filter(legs, transaction=OuterRef("pk"))
        .values("transaction")
        .annotate(sum=Sum("amount") if sign > 0 else -Sum("amount"))
    )
    counted = rows.annotate(
        counted=Case(When(mixed, then=Subquery(part.values("sum"))), default=F("amount"), output_field=MoneyField())
    )
    is_in = (~mixed & whole) | (mixed & Q(counted__isnull=False) & ~Q(counted=0))
    return containing(counted.filter(is_in), search)


@consistent
def transactions(
    properties: list[Property],
    as_of: dt.date | None = None,
    window: Window = Window(),
    *,
    first_day: dt.date | None = None,
    last_day: dt.date | None = None,
    direction: Direction | None = None,
    category: str | None = None,
    search: str | None = None,
) -> Transactions:
    day, freshness = report_day(properties, as_of)
    slugs = category_slugs(properties)
    asked = next((Category(pk=pk, slug=slug) for pk, slug in slugs.items() if slug == category), None)
    if properties and category is not None and not asked:
        message = _("There is no category “%(slug)s”. There are: %(known)s.")
        raise RentalfinError(message % {"slug": category, "known": ", ".join(sorted(slugs.values()))})
    last_day = min(day, last_day or day)
    matching = matching_transactions(
        properties, first_day=first_day, last_day=last_day, direction=direction, category=asked, search=search
    )
    page, fields = page_of_query(matching, properties, window, order="-date", summed="counted")
    by_id = {property.pk: property for property in properties}
    accounts = dict(Source.objects.filter(pk__in={row.source_id for row in page}).values_list("pk", "account__name"))
    lines = [
        TransactionLine(
            id=row.pk,
            property=by_id[row.property_id].slug,
            currency=by_id[row.property_id].currency,
            date=row.date,
            description=row.description,
            amount=abs(row.counted),
            type=Direction.CREDIT if row.amount > 0 else Direction.DEBIT,
            category=category or slugs[row.category_id],
            confidence=row.confidence,
            account=accounts[row.source_id],
            by_category={slugs[int(pk)]: abs(Decimal(part)) for pk, part in (row.by_category or {}).items()},
        )
        for row in page
    ]
    return Transactions(as_of=day, freshness=freshness, transactions=lines, **fields)


def category_slugs(properties: list[Property]) -> dict[int, str]:
    return dict(Category.objects.filter(workspace__in={p.workspace_id for p in properties}).values_list("pk", "slug"))
