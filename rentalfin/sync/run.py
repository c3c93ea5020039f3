"""Syncing one connection: ask, plan and apply, with a record of the run."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from ledger import bulk
from ledger.choices import APPLIED, BatchKind, BatchStatus
from ledger.errors import RentalfinError
from ledger.locks import Lock, lock_until_commit, locked
from ledger.models import Batch, ClosedMonth, Property, Source, Transaction
from ledger.statements.plan import Reading
from rentalfin.sync.books import apply, load_books
from rentalfin.sync.plan import count_changes, plan_sync
from rentalfin.sync.snapshot import Connector, Profile, Snapshot, SourceError
from reservations.follow import Visit
from reservations.models import Reservation
from review.kinds import KINDS
from review.models import ReviewItem, ReviewStatus

# Open items of these kinds mean that part of the answer is not in the books.
HELD_BACK = [kind for kind, about in KINDS.items() if about.needs_answer]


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
        source.batches.filter(status=BatchStatus.RUNNING).update(status=BatchStatus.INTERRUPTED)
        profile = None
        while True:
            previous = source.batches.filter(status__in=APPLIED, kind=BatchKind.SYNC).order_by("pk").last()
            with _recorded_run(source) as batch:
                profile = profile or _checked_profile(source, connector)
                today = as_of or profile.today
                batch.as_of = _next_day(today, profile, previous, step_days)
                batch.known_through = min(batch.as_of, profile.today)
                batch.reason = _("Sync as of %(day)s") % {"day": batch.as_of}
                known = "" if accept_losses else _fingerprint_still_valid(source, previous, batch.as_of)
                snapshot = connector.snapshot(source.remote_id, profile, batch.as_of, unless=known)
                with transaction.atomic():
                    batch.fingerprint = known
                    if snapshot:
                        _store(snapshot, profile, batch, previous, accept_losses)
                    _finish(batch, BatchStatus.PARTIAL if batch.counts.get("held_back") else BatchStatus.OK)
            yield batch
            if batch.status not in APPLIED or batch.as_of == today:
                return


@contextmanager
def _recorded_run(source: Source) -> Iterator[Batch]:
    """The record is committed first, so that even a killed run leaves one."""
    batch = Batch.objects.create(source=source, kind=BatchKind.SYNC, reason=_("Sync"))
    try:
        yield batch
    except Exception as error:
        batch.counts = {}
        batch.error = str(error) if isinstance(error, RentalfinError) else f"{type(error).__name__}: {error}"
        _finish(batch, BatchStatus.FAILED)
    except BaseException:
        with suppress(DatabaseError):
            source.batches.filter(status=BatchStatus.RUNNING).update(status=BatchStatus.INTERRUPTED)
        raise


def _finish(batch: Batch, status: BatchStatus) -> None:
    batch.status = status
    batch.finished_at = timezone.now()
    batch.save()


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
    if step_days is None:
        return today
    if previous is None or previous.as_of is None:
        return min(today, profile.history_start)
    return previous.as_of + dt.timedelta(days=min(step_days, (today - previous.as_of).days))


def _fingerprint_still_valid(source: Source, previous: Batch | None, today: dt.date) -> str:
    """The last answer's fingerprint, if planning that answer again could change nothing."""
    if not previous or previous.status != BatchStatus.OK or not previous.as_of or today < previous.as_of:
        return ""
    property_id = source.property_id
    others = Batch.objects.filter(source__property=property_id, pk__gt=previous.pk, status__in=APPLIED)
    months = ClosedMonth.history.filter(property=property_id, history_date__gte=previous.started_at)
    # A stay that is off the list is judged anew once its dates pass.
    absent = Reservation.objects.filter(property=property_id, listed=False, check_out__gte=previous.as_of)
    reasons = others.values("pk").union(months.order_by().values("id"), absent.values("pk"), all=True)
    return "" if reasons.exists() else previous.fingerprint


def _store(snapshot: Snapshot, profile: Profile, batch: Batch, previous: Batch | None, accept_losses: bool) -> None:
    source = batch.source
    assert batch.as_of
    lock_until_commit(Lock.BOOKS, source.property_id)
    source.refresh_from_db(fields=["history_start"])
    if source.history_start is None or profile.history_start < source.history_start:
        source.history_start = profile.history_start
        source.save(update_fields=["history_start"])

    property = Property.objects.get(pk=source.property_id)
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
    )
    plan = plan_sync(books, snapshot, reading, visit)
    apply(plan, books, batch)
    batch.fingerprint = snapshot.fingerprint
    batch.counts = count_changes(plan)
    if held_back := held_back_items(property.pk).count():
        batch.counts["held_back"] = held_back


def held_back_items(property_id: int) -> QuerySet[ReviewItem]:
    return ReviewItem.objects.filter(property=property_id, status=ReviewStatus.OPEN, kind__in=HELD_BACK)
