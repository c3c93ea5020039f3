import datetime as dt
from collections import defaultdict
from decimal import Decimal

from django.db.models import Count, Sum
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.choices import Confidence, Direction, TransactionStatus
from ledger.errors import RentalfinError
from ledger.models import Category, Property, Transaction
from ledger.money import ZERO
from rentalfin.reports.base import Money, Page, consistent, page_fields
from rentalfin.reports.freshness import report_day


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


class Transactions(Page):
    transactions: list[TransactionLine]
    net_sum_all_records: Money | None = Field(
        description="Credits less debits of everything that matched. Null over mixed currencies."
    )
    net_sums: dict[str, Money] = Field(description="The same, for each currency.")


@consistent
def transactions(
    properties: list[Property],
    as_of: dt.date | None = None,
    *,
    first_day: dt.date | None = None,
    last_day: dt.date | None = None,
    direction: Direction | None = None,
    category: str | None = None,
    limit: int = 50,
    offset: int = 0,
) -> Transactions:
    day, freshness = report_day(properties, as_of)
    if first_day and last_day and last_day < first_day:
        raise RentalfinError(_("The period ends before it starts."))
    matching = Transaction.objects.filter(
        property__in=properties,
        status=TransactionStatus.POSTED,
        date__range=(first_day or dt.date.min, min(day, last_day or day)),
    )
    slugs = dict(Category.objects.filter(workspace__in={p.workspace_id for p in properties}).values_list("pk", "slug"))
    if direction:
        matching = matching.filter(amount__gt=0) if direction == Direction.CREDIT else matching.filter(amount__lt=0)
    if category is not None:
        if properties and category not in slugs.values():
            message = _("There is no category “%(slug)s”. There are: %(known)s.")
            raise RentalfinError(message % {"slug": category, "known": ", ".join(sorted(slugs.values()))})
        matching = matching.filter(category__in=[pk for pk, slug in slugs.items() if slug == category])

    by_id = {property.pk: property for property in properties}
    total = 0
    sums: dict[str, Decimal] = defaultdict(lambda: ZERO)
    for property_id, count, net in matching.values_list("property").annotate(Count("pk"), Sum("amount")):
        total += count
        sums[by_id[property_id].currency] += net
    page = matching.order_by("-date", "-pk").values_list(
        "pk", "property", "date", "description", "amount", "category", "confidence"
    )
    lines = [
        TransactionLine(
            id=pk,
            property=by_id[property_id].slug,
            currency=by_id[property_id].currency,
            date=date,
            description=description,
            amount=abs(amount),
            type=Direction.CREDIT if amount > 0 else Direction.DEBIT,
            category=slugs[category_id],
            confidence=Confidence(confidence),
        )
        for pk, property_id, date, description, amount, category_id, confidence in page[offset : offset + limit]
    ]
    return Transactions(
        as_of=day,
        freshness=freshness,
        transactions=lines,
        net_sum_all_records=sum(sums.values(), ZERO) if len(sums) <= 1 else None,
        net_sums=dict(sorted(sums.items())),
        **page_fields(total, offset, len(lines)),
    )
