"""Syncing one connection: ask, plan and apply, with a record of the run."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from ledger import bulk
from ledger.choices import APPLIED, BatchKind, BatchStatus, SourceKind
from ledger.errors import RentalfinError
from ledger.locks import Lock, lock_until_commit, locked
from ledger.models import Batch, Source, Transaction
from ledger.months import FIRST_DAY
from ledger.statements.plan import Reading
from rentalfin.sync.books import apply, load_books
from rentalfin.sync.plan import count_changes, plan_sync
from rentalfin.sync.snapshot import Ask, Connector, KeyRefusedError, Profile, Snapshot, SourceError
from reservations.follow import Visit
from reservations.models import Reservation
from review.models import Contract, ReviewItem, ReviewStatus
from review.queue import HELD_BACK, count_held_back


def sync_source(
    source: Source,
    connector: Connector,
    *,
    as_of: dt.date | None = None,
    step_days: int | None = None,
    accept_losses: bool = False,
) -> Iterator[Batch]:
    """Sync once, or replay in steps of `step_days`, yielding each run. A failed run ends it."""
    # Held while asking too, or a slow sync could store its older answer over a newer one.
    with locked(Lock.SOURCE, source.pk):
        profile = None
        while True:
            previous = previous_run(source)
            with recorded_run(source) as batch:
                profile = profile or _checked_profile(source, connector)
                today = as_of or profile.today
                batch.as_of = _next_day(today, profile, previous, step_days)
                batch.known_through = min(batch.as_of, profile.today)
                batch.reason = _("Sync as of %(day)s") % {"day": batch.as_of}
                known = "" if accept_losses else _fingerprint_still_valid(previous, batch.as_of)
                snapshot = connector.snapshot(source.remote_id, profile, _ask(source, batch, previous, known))
                batch.fingerprint = known
                if snapshot:
                    _store(snapshot, profile, batch, previous, accept_losses)
                else:
                    finish(batch, BatchStatus.OK)
            yield batch
            if batch.status not in APPLIED or batch.as_of == today:
                return


_PREVIOUS_RUN = """
    WITH abandoned AS (
        UPDATE ledger_batch SET status = 'interrupted' WHERE source_id = %(source)s AND status = 'running'
    )
    SELECT id, status, as_of, known_through, fingerprint, bookmark,
        EXISTS (
            SELECT FROM ledger_batch later
            WHERE property_id = %(property)s AND later.id > run.id AND later.status IN ('ok', 'partial')
        ) OR EXISTS (
            SELECT FROM ledger_historicalclosedmonth WHERE property_id = %(property)s AND history_date >= run.started_at
        ) AS overtaken
    FROM (
        SELECT * FROM ledger_batch WHERE source_id = %(source)s AND kind = 'sync' AND status IN ('ok', 'partial')
        ORDER BY id DESC LIMIT 1
    ) run
"""


def previous_run(source: Source) -> Batch | None:
    """The last sync applied, and whether anything has `overtaken` it. Under the lock, a run still open is dead."""
    return next(iter(Batch.objects.raw(_PREVIOUS_RUN, {"source": source.pk, "property": source.property_id})), None)


@contextmanager
def recorded_run(source: Source) -> Iterator[Batch]:
    """The record is committed first, so that even a killed run leaves one."""
    batch = Batch.objects.create(
        workspace_id=source.property.workspace_id,
        property=source.property,
        source=source,
        kind=BatchKind.SYNC,
        reason=_("Sync"),
    )
    try:
        yield batch
    except Exception as error:
        batch.counts, batch.key_refused = {}, isinstance(error, KeyRefusedError)
        batch.error = str(error) if isinstance(error, RentalfinError) else f"{type(error).__name__}: {error}"
        finish(batch, BatchStatus.FAILED)
    except BaseException:
        with suppress(DatabaseError):
            source.batches.filter(status=BatchStatus.RUNNING).update(status=BatchStatus.INTERRUPTED)
        raise


def finish(batch: Batch, status: BatchStatus) -> None:
    batch.status = status
    batch.finished_at = timezone.now()
    batch.save()


def _ask(source: Source, batch: Batch, previous: Batch | None, known: str) -> Ask:
    def report(text: str) -> None:
        Batch.objects.filter(pk=batch.pk).update(progress=text)

    assert batch.as_of
    last_day, bookmark = (previous.known_through, previous.bookmark) if previous else (None, "")
    return Ask(batch.as_of, known, source.history_start, last_day, bookmark, report)


def _checked_profile(source: Source, connector: Connector) -> Profile:
    profile = connector.profile(source.remote_id)
    if profile.currency != source.property.currency:
        message = _("The PMS now reports %(theirs)s, and these books are in %(ours)s.")
        raise SourceError(message % {"theirs": profile.currency, "ours": source.property.currency})
    return profile


def _next_day(today: dt.date, profile: Profile, previous: Batch | None, step_days: int | None) -> dt.date:
    known_through = previous.known_through if previous else None
    if known_through and today < known_through:
        # An earlier answer would look like withdrawn lines and refunded guests.
        message = _("The books already run to %(known)s, so they cannot be synced as of %(day)s. Use `report --as-of`.")
        raise RentalfinError(message % {"known": known_through, "day": today})
    if step_days is None or profile.history_start is None:
        return today
    if previous is None or previous.as_of is None:
        return min(today, profile.history_start)
    return previous.as_of + dt.timedelta(days=min(step_days, (today - previous.as_of).days))


def _fingerprint_still_valid(previous: Any, today: dt.date) -> str:
    """The last answer's fingerprint, if planning that answer again could change nothing. A new day passes deadlines."""
    is_valid = previous and previous.status == BatchStatus.OK and previous.as_of == today and not previous.overtaken
    return previous.fingerprint if is_valid else ""


@transaction.atomic
def _store(snapshot: Snapshot, profile: Profile, batch: Batch, previous: Batch | None, accept_losses: bool) -> None:
    source = batch.source
    assert source
    assert batch.as_of
    lock_until_commit(Lock.BOOKS, source.property_id)
    # Read again under the lock, since the manager may have changed while the source was answering.
    source = Source.objects.select_related("property").get(pk=source.pk)
    property, first_day = source.property, source.starts_on or snapshot.history_start or profile.history_start
    if first_day and (source.history_start is None or first_day < source.history_start):
        source.history_start = first_day
        source.save()

    if not previous and profile.commission_rate is not None and not property.contracts.exists():
        terms = {"commission_rate": profile.commission_rate, "base": profile.commission_base}
        since = max(source.starts_on or FIRST_DAY, profile.commission_since or FIRST_DAY)
        Contract.objects.create(property=property, starts_on=since, **terms)
    earlier = property.sources.filter(kind=SourceKind.CONNECTION, pk__lt=source.pk) if source.starts_on else ()
    books = load_books(property)
    reading = Reading(
        chart=books.chart,
        categorizer=books.categorizer,
        source_id=source.pk,
        batch_id=batch.pk,
        today=batch.as_of,
        reserve_ids=partial(bulk.reserve_ids, Transaction),
    )
    visit = Visit(
        property_id=property.pk,
        source_id=source.pk,
        today=batch.as_of,
        previous_day=previous.known_through if previous else None,
        reserve_ids=partial(bulk.reserve_ids, Reservation),
        accept_losses=accept_losses,
        starts_on=source.starts_on or dt.date.min,
        ends_on=source.ends_on or dt.date.max,
        earlier_sources=frozenset(each.pk for each in earlier),
    )
    plan = plan_sync(books, snapshot, reading, visit)
    apply(plan, books, batch)
    batch.fingerprint, batch.bookmark = snapshot.fingerprint, snapshot.bookmark
    batch.counts = count_changes(plan)
    if held_back := count_held_back(books.items, plan.items):
        batch.counts["held_back"] = held_back
    finish(batch, BatchStatus.PARTIAL if held_back else BatchStatus.OK)


def held_back_items(property_id: int) -> QuerySet[ReviewItem]:
    return ReviewItem.objects.filter(property=property_id, status=ReviewStatus.OPEN, kind__in=HELD_BACK)
