"""Stays' positions as of a day, read from the database."""

import datetime as dt
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Case, F, Q, QuerySet, Sum, Value, When
from django.db.models.functions import Coalesce

from ledger.models import Property
from ledger.money import ZERO
from reservations.choices import StayStatus
from reservations.models import GuestPayment, Reservation, StayLink
from reservations.payments import pool_duplicates
from reservations.position import Position


class Receivable(NamedTuple):
    id: int
    property_id: int
    code: str
    guest_name: str
    check_in: dt.date
    payments_reported: bool
    position: Position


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


def positions(owed: Iterable[tuple[int, Decimal | None]], day: dt.date) -> dict[int, Position]:
    nets = dict(owed)
    if not nets:
        return {}
    duplicates: list[Any] = list(Reservation.objects.filter(duplicate_of__in=nets).values_list("pk", "duplicate_of"))
    payments = GuestPayment.objects.filter(reservation__in=[*nets, *dict(duplicates)], date__lte=day)
    paid = dict(payments.values_list("reservation").annotate(Sum("amount")))
    pool_duplicates(paid, duplicates)
    linked = {
        stay_id: (credited, -deducted, undone)
        for stay_id, credited, deducted, undone in StayLink.objects.filter(reservation__in=nets, date__lte=day)
        .values_list("reservation")
        .annotate(
            credited=Sum("amount", filter=Q(amount__gt=0), default=ZERO),
            deducted=Sum("amount", filter=Q(amount__lt=0), default=ZERO),
            all_undone=Sum("undone"),
        )
    }
    return {
        stay_id: Position(net or ZERO, paid.get(stay_id, ZERO), *linked.get(stay_id, ()))
        for stay_id, net in nets.items()
    }


def receivables(properties: list[Property], day: dt.date) -> list[Receivable]:
    """The stays with something still to be passed on."""
    started = [property for property in properties if not property.start_date or property.start_date <= day]
    # Passed on is never below the sum of a stay's links, so this leaves out only settled stays.
    candidates = list(
        as_of(Reservation.objects.filter(property__in=started), day)
        .values_list("pk", "property", "code", "guest_name", "check_in", "payments_reported", "owed")
        .alias(linked=Coalesce(Sum("links__amount", filter=Q(links__date__lte=day)), ZERO))
        .filter(owed__gt=F("linked"))
    )
    position = positions(((row[0], row[-1]) for row in candidates), day)
    return [Receivable._make((*row[:-1], position[row[0]])) for row in candidates if position[row[0]].outstanding]
