"""Expenses that the season, the occupancy and the drift of prices do not explain."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from django.conf import settings
from pydantic import BaseModel, Field

from ledger import bulk
from ledger.doubts import Doubt
from ledger.entries import Entry
from ledger.models import Property, Transaction
from ledger.months import add_months, month_label, month_of
from ledger.store import load_chart
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.evidence import last_decisions
from rentalfin.reports.freshness import report_day
from reservations.models import Reservation
from reservations.rows import Stay
from review.anomalies.find import MONTHS_BACK, find_anomalies
from review.anomalies.floors import Floors
from review.anomalies.texts import ANOMALY_TEXTS
from review.kinds import describe
from review.models import ReviewItem, ReviewStatus


class AnomalyCause(BaseModel):
    id: int
    date: dt.date
    description: str
    amount: Money = Field(description="The whole transaction's. Negative for money paid back.")


class Anomaly(BaseModel):
    id: int | None = Field(description="Its review item, if it has one. Dismissing that says “this is normal”.")
    property: str
    currency: str
    kind: str = Field(description="`anomaly` for a month's total, `unusual_expense` for one transaction.")
    category: str
    month: str
    value: Money
    expected: Money
    text: str
    note: str = Field(description="What was said when it was called normal.")
    transactions: list[AnomalyCause] = Field(description="Largest first.")


class Anomalies(Report):
    anomalies: list[Anomaly] = Field(description="Newest first.")


@consistent
def anomalies(
    properties: list[Property], as_of: dt.date | None = None, *, months_back: int = 6, normal: bool = False
) -> Anomalies:
    """In the running month and the `months_back` before it. With `normal`, those that a person called so."""
    day, freshness = report_day(properties, as_of)
    first, last = month_label(add_months(month_of(day), -months_back)), month_label(day)
    items = list(ReviewItem.objects.filter(property__among=properties, kind__in=ANOMALY_TEXTS))
    words = last_decisions(item.pk for item in items if normal)
    stored = {(item.property_id, item.kind, item.key): item for item in items}
    found: dict[int, list[Doubt]] = defaultdict(list)
    if not normal and (as_of or months_back > MONTHS_BACK):
        found |= {property.pk: _afresh(property, day, months_back) for property in properties}
    else:
        for item in items:
            if item.status == (ReviewStatus.DISMISSED if normal else ReviewStatus.OPEN):
                found[item.property_id].append(Doubt(item.kind, item.key, item.amount, item.evidence))

    ids = {pk for doubts in found.values() for doubt in doubts for pk in _causes(doubt)}
    entries = bulk.load(Transaction, Entry, "id = ANY(%s::bigint[])", bulk.id_array(ids))
    causes = {x.id: AnomalyCause(id=x.id, date=x.date, description=x.description, amount=-x.amount) for x in entries}
    lines = []
    for property in properties:
        for doubt in found[property.pk]:
            own, facts = stored.get((property.pk, doubt.kind, doubt.key)), doubt.evidence
            if first <= facts["month"] <= last and normal == bool(own and own.status == ReviewStatus.DISMISSED):
                line = Anomaly(
                    id=own.pk if own else None,
                    property=property.slug,
                    currency=property.currency,
                    kind=doubt.kind,
                    category=facts["category"],
                    month=facts["month"],
                    value=Decimal(facts["value_amount"]),
                    expected=Decimal(facts["expected_amount"]),
                    text=describe(doubt.kind, facts),
                    note=words[own.pk].reason if own and own.pk in words else "",
                    transactions=sorted((causes[pk] for pk in _causes(doubt)), key=lambda cause: -cause.amount),
                )
                lines.append(line)
    lines.sort(key=lambda line: (line.month, abs(line.value - line.expected), line.category), reverse=True)
    return Anomalies(as_of=day, freshness=freshness, anomalies=lines)


def _causes(doubt: Doubt) -> Iterator[int]:
    return map(int, doubt.evidence["transactions"].split(","))


def _afresh(property: Property, day: dt.date, months_back: int) -> list[Doubt]:
    entries = bulk.load(Transaction, Entry, "property_id = %s AND date <= %s", property.pk, day)
    stays = bulk.load(Reservation, Stay, "property_id = %s AND booked_on <= %s", property.pk, day)
    return find_anomalies(entries, load_chart(property), stays, day, Floors(*settings.ANOMALY_FLOORS), months_back)
