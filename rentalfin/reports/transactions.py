import datetime as dt

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.choices import Confidence, Direction, TransactionStatus
from ledger.errors import RentalfinError
from ledger.models import Category, Property, Source, Transaction
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.paging import Summed, Window, page_of_query
from rentalfin.reports.search import containing


class TransactionLine(BaseModel):
    id: int
    property: str
    currency: str
    date: dt.date
    description: str
    amount: Money = Field(description="Always positive: `type` gives the direction.")
    type: Direction
    category: str
    confidence: Confidence
    account: str = Field(description="Where the money moved, or the partner who paid.")


class Transactions(Summed, Report):
    """The net sum is credits less debits."""

    transactions: list[TransactionLine]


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
    matching = Transaction.objects.filter(
        property__in=properties,
        status=TransactionStatus.POSTED,
        date__range=(first_day or dt.date.min, min(day, last_day or day)),
    )
    slugs = category_slugs(properties)
    if direction:
        matching = matching.filter(amount__gt=0) if direction == Direction.CREDIT else matching.filter(amount__lt=0)
    if category is not None:
        if properties and category not in slugs.values():
            message = _("There is no category “%(slug)s”. There are: %(known)s.")
            raise RentalfinError(message % {"slug": category, "known": ", ".join(sorted(slugs.values()))})
        matching = matching.filter(category__in=[pk for pk, slug in slugs.items() if slug == category])

    page, fields = page_of_query(
        containing(matching, search, "description"), properties, window, order="-date", summed="amount"
    )
    by_id = {property.pk: property for property in properties}
    accounts = dict(Source.objects.filter(pk__in={row.source_id for row in page}).values_list("pk", "account__name"))
    lines = [
        TransactionLine(
            id=row.pk,
            property=by_id[row.property_id].slug,
            currency=by_id[row.property_id].currency,
            date=row.date,
            description=row.description,
            amount=abs(row.amount),
            type=Direction.CREDIT if row.amount > 0 else Direction.DEBIT,
            category=slugs[row.category_id],
            confidence=row.confidence,
            account=accounts[row.source_id],
        )
        for row in page
    ]
    return Transactions(as_of=day, freshness=freshness, transactions=lines, **fields)


def category_slugs(properties: list[Property]) -> dict[int, str]:
    return dict(Category.objects.filter(workspace__in={p.workspace_id for p in properties}).values_list("pk", "slug"))
