"""What the dashboard says about connections."""

import datetime as dt
from typing import Literal, NamedTuple

from django.db.models import BigIntegerField, Count, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from ledger.choices import APPLIED, BatchKind, BatchStatus
from ledger.models import Batch, Property, Source
from rentalfin.sync.connectors import platforms
from rentalfin.sync.portfolio import still_read

FAILURES_TO_TELL = 3  # in a row. Fewer are most often the platform's bad hour.
_LONGEST_RUN = dt.timedelta(minutes=15)  # one that is older was killed


class Notice(NamedTuple):
    kind: Literal["refused", "failing", "reading", "no_payouts"]
    source: Source
    platform: object
    text: str = ""  # the last error, or what is being read
    failures: int = 0


def connection_notices(properties: list[Property]) -> list[Notice]:
    """The most urgent first. `desk/_connection_notices.html` shows them, each with what to do."""
    runs = Batch.objects.filter(source=OuterRef("pk"), kind=BatchKind.SYNC).order_by("-pk")
    failed = runs.filter(pk__gt=OuterRef("last_good"), status__in=(BatchStatus.FAILED, BatchStatus.INTERRUPTED))
    without_payouts = [name for name, platform in platforms().items() if not platform.has_payouts]
    sources = list(
        still_read(Source.objects.filter(property__among=properties))
        .select_related("property")
        .annotate(
            last=Subquery(runs.values("pk")[:1]),
            last_good=Coalesce(
                Subquery(runs.filter(status__in=APPLIED).values("pk")[:1]), 0, output_field=BigIntegerField()
            ),
        )
        .filter(Q(last__gt=F("last_good")) | Q(platform__in=without_payouts))
        .annotate(failures=Subquery(failed.order_by().values("source").annotate(count=Count("pk")).values("count")))
        .order_by("property__name", "pk")
    )
    last_runs = Batch.objects.in_bulk([source.last for source in sources if source.last])
    notices, alive_since = [], timezone.now() - _LONGEST_RUN
    for source in sources:
        last, platform = last_runs.get(source.last), platforms().get(source.platform)
        label = platform.label if platform else source.address
        if last and last.key_refused:
            notices.append(Notice("refused", source, label, last.error))
        elif last and last.status == BatchStatus.RUNNING and last.progress and last.started_at > alive_since:
            notices.append(Notice("reading", source, label, last.progress))
        elif last and (source.failures or 0) >= FAILURES_TO_TELL:
            notices.append(Notice("failing", source, label, last.error, source.failures))
        if platform and not platform.has_payouts and not source.ends_on:
            notices.append(Notice("no_payouts", source, label))
    return sorted(notices, key=lambda notice: ("refused", "failing", "reading", "no_payouts").index(notice.kind))
