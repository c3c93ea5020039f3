"""The properties, and how their syncs are going."""

import datetime as dt

from pydantic import BaseModel, Field

from ledger.choices import ENTRY_ACCOUNTS, BatchStatus, CategoryKind
from ledger.models import Account, Batch, Category, Property
from rentalfin.reports.base import Report, consistent
from rentalfin.reports.freshness import latest_syncs, report_day


class PropertyLine(BaseModel):
    property: str = Field(description="Its slug, which other operations take.")
    name: str
    currency: str
    time_zone: str
    start_date: dt.date | None
    accounts: list[str] = Field(description="Where money can be entered.")


class CategoryLine(BaseModel):
    category: str
    name: str
    kind: CategoryKind


class Properties(Report):
    properties: list[PropertyLine]
    categories: list[CategoryLine]


@consistent
def list_properties(properties: list[Property]) -> Properties:
    day, freshness = report_day(properties)
    lines = {
        p.pk: PropertyLine(
            property=p.slug,
            name=p.name,
            currency=p.currency,
            time_zone=p.time_zone,
            start_date=p.start_date,
            accounts=[],
        )
        for p in properties
    }
    accounts = Account.objects.filter(property__among=properties, kind__in=ENTRY_ACCOUNTS)
    for property_id, name in accounts.order_by("pk").values_list("property", "name"):
        lines[property_id].accounts.append(name)
    categories = Category.objects.filter(workspace__in={p.workspace_id for p in properties}).order_by("slug")
    return Properties(
        as_of=day,
        freshness=freshness,
        properties=list(lines.values()),
        categories=[CategoryLine(category=c.slug, name=str(c), kind=CategoryKind(c.kind)) for c in categories],
    )


class SyncLine(BaseModel):
    property: str
    status: BatchStatus | None = Field(description="Of the last run that ended. Null before the first.")
    last_run: dt.datetime | None
    error: str
    last_success: dt.datetime | None
    synced_as_of: dt.date | None = Field(description="The PMS's day at the last success.")
    counts: dict[str, int] = Field(description="What the last success changed.")


class SyncStatus(Report):
    connections: list[SyncLine]


@consistent
def sync_status(properties: list[Property]) -> SyncStatus:
    day, freshness = report_day(properties)
    latest = latest_syncs(properties)
    good = Batch.objects.filter(pk__in=[sync.applied.pk for sync in latest if sync.applied])
    counts = dict(good.values_list("pk", "counts"))
    lines = [
        SyncLine(
            property=slug,
            status=BatchStatus(last.status) if last else None,
            last_run=last.started_at if last else None,
            error=last.error if last else "",
            last_success=applied.started_at if applied else None,
            synced_as_of=applied.as_of if applied else None,
            counts=counts[applied.pk] if applied else {},
        )
        for slug, last, applied in latest
    ]
    return SyncStatus(as_of=day, freshness=freshness, connections=lines)
