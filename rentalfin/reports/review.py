"""The review queue, most money first."""

from pydantic import BaseModel, Field

from ledger.models import Property
from rentalfin.reports.base import Money, Page, consistent, page_fields
from rentalfin.reports.freshness import report_day
from review.models import ReviewItem, ReviewStatus


class ItemLine(BaseModel):
    id: int
    property: str
    currency: str
    kind: str
    transaction: int | None
    reservation: int | None
    amount: Money = Field(description="The money at stake.")
    text: str
    evidence: dict[str, str]


class Queue(Page):
    items: list[ItemLine]


@consistent
def review(properties: list[Property], *, limit: int = 50, offset: int = 0) -> Queue:
    day, freshness = report_day(properties)
    items = ReviewItem.objects.filter(property__in=properties, status=ReviewStatus.OPEN)
    by_id = {property.pk: property for property in properties}
    lines = [
        ItemLine(
            id=item.pk,
            property=by_id[item.property_id].slug,
            currency=by_id[item.property_id].currency,
            kind=item.kind,
            transaction=item.transaction_id,
            reservation=item.reservation_id,
            amount=item.amount,
            text=item.text(),
            evidence=item.evidence,
        )
        for item in items.order_by("-amount", "pk")[offset : offset + limit]
    ]
    return Queue(as_of=day, freshness=freshness, items=lines, **page_fields(items.count(), offset, len(lines)))
