"""Hostaway's reservations, charges and expenses."""

import datetime as dt
from decimal import Decimal
from typing import Any, NamedTuple

from ledger.money import ZERO
from ledger.statements.lines import Mark, Role
from rentalfin.sync.connectors import fields, records
from rentalfin.sync.connectors.fields import MalformedError, if_readable, optional
from rentalfin.sync.connectors.records import Charge, Harvest, inside
from reservations.choices import StayStatus
from reservations.rows import Record

WITH_MONEY = ("new", "modified", "confirmed", "cancelled")
_STATUSES = {
    **dict.fromkeys(WITH_MONEY, StayStatus.BOOKED.value),
    "cancelled": StayStatus.CANCELLED.value,
    "ownerStay": StayStatus.BLOCKED.value,
}
_NOT_STAYS = ("pending", "awaiting", "unconfirmed", "declined", "expired", "inquiry")  # how their statuses begin
_PAID = ("paid", "succeeded")  # the second is a refund's
_CHANNELS = {"airbnbOfficial": "airbnb", "bookingcom": "booking.com"}


class Formulas(NamedTuple):
    """Each account names its own."""

    net: str
    commission: str


class Reading(NamedTuple):
    formulas: Formulas
    currency: str
    zone: dt.tzinfo
    day: dt.date


def is_a_stay(row: Any) -> bool:
    return not (inside(row, "isDatesUnspecified") or str(inside(row, "status")).startswith(_NOT_STAYS))


def read_reservation(row: Any, money: dict[str, Any], charges: list[Any], reading: Reading, harvest: Harvest) -> None:
    if not is_a_stay(row):
        return
    try:
        record = _record(fields.as_object("reservation", row), money, reading)
        made = [charge for item in charges if (charge := _charge(item, reading))]
    except MalformedError as error:
        kept = ("id", "confirmationCode", "departureDate", "arrivalDate", "status")
        harvest.hold_stay(row, error, *kept, amount=money.get(reading.formulas.net) or inside(row, "totalPrice"))
        return
    if record.booked_on and record.booked_on > reading.day:
        return
    share = record.net / record.gross if record.net and record.gross else Decimal(1)
    paid, remaining = None, if_readable(fields.as_rounded, row, "remainingBalance")
    if record.gross:
        if remaining is not None:
            paid = record.gross - remaining
        charged = sum((charge.amount for charge in made if charge.is_paid), ZERO)
        # A channel that collects the money itself leaves no charge.
        if row.get("isPaid") and not made and record.status == StayStatus.BOOKED:
            paid = record.gross
        elif paid is not None and made:
            paid = max(paid, charged)
    if record.status == StayStatus.CANCELLED:  # what a channel pays for a cancellation leaves no charge either
        stated = ((money, "cancellationPayout"), (row, "airbnbListingCancellationPayout"))
        if (kept_by_host := max(if_readable(fields.as_rounded, *each) or ZERO for each in stated)) > 0:
            paid = max(paid or ZERO, kept_by_host)
    harvest.records.append(records.with_charges(record, made, paid, share, reading.day))


def _record(row: dict[str, Any], money: dict[str, Any], reading: Reading) -> Record:
    if not (status := _STATUSES.get(fields.as_id("status", row.get("status")))):
        raise MalformedError("status", "unknown_value")
    records.check_currency("currency", row.get("currency"), reading.currency)
    is_block, net = status == StayStatus.BLOCKED, money.get(reading.formulas.net)
    codes = (fields.as_code(name, row.get(name)) for name in ("confirmationCode", "channelReservationId", "id"))
    code, *others = [*dict.fromkeys(filter(None, codes)), ""]
    names = (fields.as_text(name, row.get(name)) for name in ("guestFirstName", "guestLastName"))
    channel = fields.as_text("channelName", row.get("channelName"))
    has_net = not is_block and (net is not None or status == StayStatus.BOOKED)
    return Record(
        external_id := fields.as_id("id", row.get("id")),
        "" if is_block else code,
        records.as_words("guestName", row.get("guestName") or " ".join(names)),
        status,
        *records.as_nights(row, "arrivalDate", "departureDate"),
        records.as_net(reading.formulas.net, net) if has_net else ZERO,
        optional(fields.as_rounded, row, "totalPrice"),
        optional(fields.as_rounded, money, reading.formulas.commission),
        _CHANNELS.get(channel, channel),
        records.as_words("hostNote", row.get("hostNote")),
        _local_day(row, "reservationDate", reading.zone),
        other_codes=() if is_block else tuple(other for other in others if other not in ("", external_id)),
    )


def _local_day(row: dict[str, Any], name: str, zone: dt.tzinfo) -> dt.date | None:
    """Hostaway's times are UTC, and an evening in Brazil is the next day there."""
    day = if_readable(fields.as_date, row, name)
    try:
        moment = dt.datetime.fromisoformat(row[name]) if day and len(row[name]) > 10 else None
    except ValueError:
        return day
    return moment.replace(tzinfo=moment.tzinfo or dt.UTC).astimezone(zone).date() if moment else day


def _charge(item: Any, reading: Reading) -> Charge | None:
    row = fields.as_object("charge", item)
    kind, is_paid = row.get("type"), row.get("status") in _PAID
    if kind not in ("charge", "refund") or row.get("status") == "cancelled":  # a `preAuth` only holds a card
        return None
    records.check_currency("charge.currency", row.get("currency"), reading.currency)
    size = abs(fields.as_rounded("charge.amount", row.get("amount")))
    due, paid_on = (_local_day(row, name, reading.zone) for name in ("scheduledDate", "chargeDate"))
    return Charge(size if kind == "charge" else -size, due, is_paid, paid_on or due)


def read_expense(row: dict[str, Any], harvest: Harvest) -> None:
    if row.get("isDeleted"):
        return
    try:
        amount = fields.as_rounded("amount", row.get("amount"))
        stay = fields.as_code("reservationId", row.get("reservationId"))
        mark = Mark(fields.as_id("id", row.get("id")), stay, Role.EXTRA.value if amount > 0 else "")
        day = fields.as_date("expenseDate", row.get("expenseDate"))
        harvest.add_line(mark, day, amount, records.as_description("concept", row.get("concept")))
    except MalformedError as error:
        harvest.hold_line(row, error, "id", "expenseDate", "concept", "amount", amount=row.get("amount"))
