"""What booked stays have yet to bring, by due date."""

import datetime as dt
from decimal import Decimal
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from ledger import bulk
from ledger.models import Property
from ledger.money import CENT, ZERO
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.paging import Summed, Window, page_of_list, sums
from reservations.models import Installment
from reservations.receivables import Receivable
from reservations.receivables import receivables as open_stays
from reservations.rows import InstallmentRow
from reservations.schedule import by_stay, open_parts
from reservations.store import of_stays

DUE_SOON = dt.timedelta(days=30)
State = Literal["with_manager", "overdue", "upcoming", "no_date"]


class Due(NamedTuple):
    """An installment, or what is left of one, that has not been passed on."""

    stay: Receivable
    number: int | None
    due_date: dt.date | None
    amount: Decimal
    held: Decimal


class ReceivableLine(BaseModel):
    reservation: int
    property: str
    currency: str
    code: str
    guest_name: str
    check_in: dt.date
    number: int | None = Field(description="The installment's.")
    due_date: dt.date | None
    amount: Money = Field(description="Not yet passed on to the owners.")
    held: Money = Field(description="The part of that which the guest has paid.")
    state: State = Field(
        description="`with_manager` when the guest has paid it all, and `overdue` when the guest is late."
    )


class Receivables(Summed, Report):
    """With no dates given, the net sum is the projected balance less the accounting balance."""

    receivables: list[ReceivableLine]


@consistent
def receivables(
    properties: list[Property],
    as_of: dt.date | None = None,
    window: Window = Window(),
    *,
    first_day: dt.date | None = None,
    last_day: dt.date | None = None,
) -> Receivables:
    day, freshness = report_day(properties, as_of)
    parts = [
        part
        for part in due_parts(open_stays(properties, day))
        if not (first_day or last_day) or ((due := part.due_date) and (first_day or due) <= due <= (last_day or due))
    ]
    by_id = {property.pk: property for property in properties}
    page, fields = page_of_list(parts, window, in_order)
    totals = sums((by_id[part.stay.property_id].currency, part.amount) for part in parts)
    lines = [line_of(part, by_id[part.stay.property_id], day) for part in page]
    return Receivables(as_of=day, freshness=freshness, receivables=lines, **fields, **totals)


def due_parts(stays: list[Receivable]) -> list[Due]:
    schedules = by_stay(bulk.load(Installment, InstallmentRow, *of_stays(stay.id for stay in stays)))
    return [Due(stay, *part) for stay in stays for part in open_parts(schedules[stay.id], stay.position)]


def in_order(part: Due) -> str:
    return f"{part.due_date or dt.date.max} {part.stay.id:019d} {part.number or 99:02d}"


def standing(part: Due, state: str, day: dt.date) -> Decimal:
    """How much of it the manager holds, the guest is late with, or the guest is soon to pay."""
    if state in ("overdue", "soon"):
        due = part.due_date or dt.date.max
        is_meant = due < day if state == "overdue" else day <= due <= day + DUE_SOON
        return unpaid if is_meant and (unpaid := part.amount - part.held) > CENT else ZERO
    return part.held if state == "held" else part.amount


def line_of(part: Due, property: Property, day: dt.date) -> ReceivableLine:
    stay, number, due, amount, held = part
    unpaid: State = "no_date" if not due else "overdue" if due < day else "upcoming"
    return ReceivableLine(
        reservation=stay.id,
        property=property.slug,
        currency=property.currency,
        code=stay.code,
        guest_name=stay.guest_name,
        check_in=stay.check_in,
        number=number,
        due_date=due,
        amount=amount,
        held=held,
        state="with_manager" if held == amount else unpaid,
    )
