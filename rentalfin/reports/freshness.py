"""Which day a report is for, and how far its data can be trusted."""

import datetime as dt
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _

from ledger.bulk import fetch, ids_of
from ledger.choices import BatchStatus
from ledger.models import Property
from rentalfin.reports.base import Freshness

STALE_AFTER = dt.timedelta(days=3)


class Run(NamedTuple):
    """What is read of a sync's `Batch`."""

    pk: int
    source_id: int
    status: str
    started_at: dt.datetime
    as_of: dt.date | None
    known_through: dt.date | None
    error: str


class LatestSync(NamedTuple):
    slug: str
    last: Run | None  # the last that ended
    applied: Run | None


_RUN = """(
    SELECT id, source_id, status, started_at, as_of, known_through, error FROM ledger_batch
    WHERE source_id = source.id AND kind = 'sync' AND {} ORDER BY id DESC LIMIT 1
)"""
_LATEST = f"""
    SELECT slug, last.*, applied.* FROM ledger_source source JOIN ledger_property ON ledger_property.id = property_id
    LEFT JOIN LATERAL {_RUN.format("status <> 'running'")} last ON true
    LEFT JOIN LATERAL {_RUN.format("status IN ('ok', 'partial')")} applied ON true
    WHERE property_id = ANY(%s::bigint[]) AND source.kind = 'connection' AND ends_on IS NULL ORDER BY slug
"""


def latest_syncs(properties: list[Property]) -> list[LatestSync]:
    return [
        LatestSync(row[0], row[1] and Run._make(row[1:8]), row[8] and Run._make(row[8:]))
        for row in fetch(_LATEST, [ids_of(properties)])
    ]


def local_today(property: Property) -> dt.date:
    return timezone.localdate(timezone=ZoneInfo(property.time_zone))


def report_day(properties: list[Property], as_of: dt.date | None = None) -> tuple[dt.date, Freshness]:
    """With no `as_of`, today: at the property, or at its PMS where that is ahead."""
    latest = latest_syncs(properties)
    applied = [sync.applied for sync in latest if sync.applied]
    days = list(map(local_today, {p.time_zone: p for p in properties}.values())) or [timezone.localdate()]
    days += [batch.as_of for batch in applied if batch.as_of]
    warnings = [f"{sync.slug}: {text}" for sync in latest if (text := _warning(sync.last))]
    last_sync = min((batch.started_at for batch in applied), default=None)
    return as_of or max(days), Freshness(last_sync=last_sync, warnings=warnings)


def known_day(property: Property) -> dt.date:
    """The day by which deadlines are judged. Nothing is late for want of a sync, so it is the last one's."""
    synced = [sync.applied.as_of for sync in latest_syncs([property]) if sync.applied and sync.applied.as_of]
    return max(synced, default=local_today(property))


def _warning(last: Run | None) -> str:
    if last is None:
        return _("not synced yet.")
    if last.status == BatchStatus.FAILED:
        return _("the last sync failed. %(error)s") % {"error": last.error}
    if last.status == BatchStatus.INTERRUPTED:
        return _("the last sync was interrupted.")
    if last.status == BatchStatus.PARTIAL:
        return _("the last sync held some records back for review.")
    if timezone.now() - last.started_at > STALE_AFTER:
        return _("not synced since %(day)s.") % {"day": last.started_at.date()}
    return ""
