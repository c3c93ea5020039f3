import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from ledger import bulk
from ledger.models import Property
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.paging import MAX_LIMIT, Summed, Window, page_of_query
from rentalfin.reports.search import containing
from reservations import receivables
from reservations.choices import AliasKind, ScheduleSource, StayStatus
from reservations.models import Alias, Installment, Reservation
from reservations.position import Position
from reservations.rows import AliasRow, InstallmentRow
from reservations.schedule import by_stay, covered
from reservations.store import of_stays


class InstallmentLine(BaseModel):
    number: int
    amount: Money
    due_date: dt.date | None
    paid: bool = Field(description="The guest has paid it.")
    captured: bool = Field(description="The manager has passed it on.")
    source: ScheduleSource


class StayLine(BaseModel):
    id: int
    property: str
    currency: str
    code: str
    guest_name: str
    check_in: dt.date
    check_out: dt.date
    booked_on: dt.date
    net_value: Money
    status: StayStatus
    counted: bool = Field(description="Whether it adds to the balances.")
    paid_by_guest: Money
    passed_on: Money
    outstanding: Money
    held: Money = Field(description="Paid by the guest and not yet passed on.")
    missing_since: dt.date | None
    possible_duplicate_of: int | None = Field(description="The stay that counts in its place, merged or not.")
    net_value_stated_later: Money | None = Field(description="What the source said after checkout, if it differs.")
    aliases: list[str] = Field(description="Its other ids and codes.")
    installments: list[InstallmentLine]


class Stays(Summed, Report):
    """The net sum is of the stays that count."""

    reservations: list[StayLine]


@consistent
def reservations(
    properties: list[Property],
    as_of: dt.date | None = None,
    window: Window = Window(MAX_LIMIT),
    *,
    first_day: dt.date | None = None,
    last_day: dt.date | None = None,
    status: StayStatus | None = None,
    search: str | None = None,
    order: str = "check_in",
) -> Stays:
    day, freshness = report_day(properties, as_of)
    stays = Reservation.objects.filter(
        property__among=properties, check_out__gte=first_day or dt.date.min, check_in__lte=last_day or dt.date.max
    )
    matching = containing(receivables.as_of(stays, day), search)
    if status:
        matching = matching.filter(status_then=status)
    page, fields = page_of_query(matching, properties, window, order=order, summed="owed")
    return Stays(as_of=day, freshness=freshness, reservations=stay_lines(page, properties, day), **fields)


def stay_lines(rows: Sequence[Any], properties: list[Property], day: dt.date) -> list[StayLine]:
    """`rows` come from `receivables.as_of`."""
    positions = receivables.positions(((stay.pk, stay.owed) for stay in rows), day)
    aliases: dict[int, list[str]] = defaultdict(list)
    for alias in bulk.load(Alias, AliasRow, *of_stays(positions)):
        if alias.kind != AliasKind.APART:
            aliases[alias.reservation_id].append(alias.value)
    schedules = by_stay(bulk.load(Installment, InstallmentRow, *of_stays(positions)))

    by_id = {property.pk: property for property in properties}
    return [
        StayLine(
            id=stay.pk,
            property=by_id[stay.property_id].slug,
            currency=by_id[stay.property_id].currency,
            code=stay.code,
            guest_name=stay.guest_name,
            check_in=stay.check_in,
            check_out=stay.check_out,
            booked_on=stay.booked_on,
            net_value=stay.net,
            status=stay.status_then,
            counted=stay.owed is not None,
            paid_by_guest=(position := positions[stay.pk]).paid,
            passed_on=position.passed_on,
            outstanding=position.outstanding,
            held=position.held,
            missing_since=stay.missing_since,
            possible_duplicate_of=stay.duplicate_of_id,
            net_value_stated_later=stay.later_net if stay.later_net != stay.net else None,
            aliases=[alias for alias in aliases[stay.pk] if alias != stay.code],
            installments=_marked(schedules[stay.pk], position) if stay.status_then == StayStatus.BOOKED else [],
        )
        for stay in rows
    ]


def _marked(schedule: list[InstallmentRow], position: Position) -> list[InstallmentLine]:
    paid, captured = covered(schedule, position.paid), covered(schedule, position.passed_on)
    return [
        InstallmentLine(
            number=row.number,
            amount=row.amount,
            due_date=row.due_date,
            paid=row.number in paid,
            captured=row.number in captured,
            source=ScheduleSource(row.source),
        )
        for row in sorted(schedule, key=lambda row: row.number)
    ]
