"""Stays' positions as of a day, read from the database."""

import datetime as dt
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Case, F, Q, QuerySet, Value, When
from django.db.models.expressions import RawSQL

from ledger.bulk import fetch, id_array, ids_of
from ledger.models import Property
from ledger.money import ZERO
from reservations.choices import StayStatus
from reservations.models import Reservation
from reservations.payments import pool_duplicates
from reservations.position import Position


class Receivable(NamedTuple):
    id: int
    property_id: int
    code: str
    guest_name: str
    check_in: dt.date
    check_out: dt.date
    payments_reported: bool
    position: Position
    outstanding: Decimal  # the position's, worked out once
    held: Decimal


def as_of(stays: QuerySet[Reservation], day: dt.date) -> QuerySet[Any]:
    """The stays booked by `day`, with `status_then`, and `owed`: what each adds to the balances in all."""
    booked = Q(status=StayStatus.BOOKED) | Q(cancelled_on__gt=day)
    set_aside = Q(missing_since__lte=day) | Q(duplicate_of__isnull=False) | Q(settled_before_start=True)
    return stays.filter(booked_on__lte=day).annotate(
        status_then=Case(When(booked, then=Value(StayStatus.BOOKED.value)), default=F("status")),
        owed=Case(
            When(set_aside, then=None),
            When(booked, then=F("net")),
            When(status=StayStatus.CANCELLED, then=F("retained")),
        ),
    )


_PAID = """
    SELECT reservation_id, coalesce(sum(amount) FILTER (WHERE date <= %(day)s), 0.00),
        CASE WHEN min(date) > %(day)s THEN sum(amount) FILTER (WHERE estimated AND amount > 0) END
    FROM reservations_guestpayment WHERE reservation_id = ANY(%(stays)s::bigint[]) GROUP BY 1
"""
_LINKED = """
    SELECT reservation_id, sum(greatest(amount, 0.00)), sum(greatest(-amount, 0.00)), sum(undone)
    FROM reservations_staylink WHERE reservation_id = ANY(%s::bigint[]) AND date <= %s GROUP BY 1
"""
_UNSETTLED = "SELECT reservation_id FROM reservations_settled WHERE property_id = ANY(%s::bigint[]) AND since > %s"
_DUPLICATES = "SELECT id, duplicate_of_id FROM reservations_reservation WHERE duplicate_of_id = ANY(%s::bigint[])"


def positions(owed: Iterable[tuple[int, Decimal | None]], day: dt.date) -> dict[int, Position]:
    if not (nets := dict(owed)):
        return {}
    duplicates = fetch(_DUPLICATES, [ids := id_array(nets)])
    payments = fetch(_PAID, {"stays": id_array([*nets, *dict(duplicates)]), "day": day})
    paid, undated = {row[0]: row[1] for row in payments}, {row[0]: row[2] for row in payments if row[2]}
    pool_duplicates(paid, duplicates)
    linked = {row[0]: row[1:] for row in fetch(_LINKED, [ids, day])}
    found = {pk: Position(net or ZERO, paid.get(pk, ZERO), *linked.get(pk, ())) for pk, net in nets.items()}
    return found | {pk: found[pk]._replace(paid_undated=amount) for pk, amount in undated.items() if pk in found}


def receivables(properties: list[Property], day: dt.date) -> list[Receivable]:
    """The stays with something still to be passed on."""
    started = [property for property in properties if not property.start_date or property.start_date <= day]
    unsettled = RawSQL(_UNSETTLED, [ids_of(started), day])
    candidates = list(
        as_of(Reservation.objects.filter(pk__in=unsettled), day)
        .filter(owed__gt=0)
        .values_list("pk", "property", "code", "guest_name", "check_in", "check_out", "payments_reported", "owed")
    )
    position = positions(((row[0], row[-1]) for row in candidates), day)
    return [
        Receivable._make((*row[:-1], own, outstanding, own.held))
        for row in candidates
        if (outstanding := (own := position[row[0]]).outstanding)
    ]
