"""Stays' reservations, each joined from three answers."""

import datetime as dt
from decimal import Decimal
from typing import Any, NamedTuple

from ledger.money import ZERO
from rentalfin.sync.connectors import fields, records
from rentalfin.sync.connectors.fields import MalformedError, if_readable, optional
from rentalfin.sync.connectors.records import Charge, Harvest, inside
from rentalfin.sync.snapshot import Profile
from reservations.choices import StayStatus
from reservations.rows import Record

FIRM = ("booked", "contract")
# `reserved` is left out: it is a hold that may lapse.
STATUSES = {
    **dict.fromkeys(FIRM, StayStatus.BOOKED.value),
    "canceled": StayStatus.CANCELLED.value,
    "blocked": StayStatus.BLOCKED.value,
    "maintenance": StayStatus.BLOCKED.value,
}


class Booking(NamedTuple):
    row: Any
    exported: Any  # only the export has the owner's net, and it leaves out cancellations and blocks
    payments: Any
    shared_by: str = ""  # the field that shows it to be more than this listing's


def shared_by(row: Any, exported: list[Any], listing_id: str) -> str:
    """How a group booking's price and payments divide among its listings is not documented."""
    signs = {
        "childs": inside(row, "childs"),
        "isMaster": inside(row, "isMaster"),
        "_idlisting": inside(row, "_idlisting") not in (listing_id, None),
        "buyPrice": len(exported) > 1,
    }
    return next((name for name, is_shown in signs.items() if is_shown), "")


def read(bookings: list[Booking], profile: Profile, day: dt.date, harvest: Harvest) -> None:
    stays = []
    for booking in bookings:
        try:
            if inside(booking.row, "type") != "reserved":
                paid = if_readable(fields.as_rounded, inside(booking.row, "stats"), "_f_totalPaid")
                stays.append((_record(booking, profile.currency), _charges(booking.payments), paid))
        except MalformedError as error:
            amount = inside(booking.exported, "buyPrice") or inside(booking.row, "price", "_f_total")
            harvest.hold_stay(booking.row, error, "_id", "id", "checkOutDate", "checkInDate", "type", amount=amount)

    priced = [(record.net, record.gross) for record, *_rest in stays if record.net and record.gross]
    if profile.commission_rate is not None:
        usual = 1 - profile.commission_rate
    else:
        usual = sum(net for net, _gross in priced) / sum((gross for _net, gross in priced), ZERO) if priced else ZERO
    for record, charges, paid in stays:
        if not record.booked_on or record.booked_on <= day:
            share = record.net / record.gross if record.net and record.gross else usual or Decimal(1)
            harvest.records.append(records.with_charges(record, charges, paid, share, day))


def _record(booking: Booking, currency: str) -> Record:
    row, exported = fields.as_object("reservation", booking.row), fields.as_object("export", booking.exported or {})
    if not (status := STATUSES.get(fields.as_id("type", row.get("type")))):
        raise MalformedError("type", "unknown_value")
    if booking.shared_by:
        raise MalformedError(booking.shared_by, "shared_booking")
    records.check_currency("currency", exported.get("currency") or inside(row, "price", "currency"), currency)
    net = exported.get("buyPrice")
    codes = [code for name in ("partnerCode", "id") if (code := fields.as_code(name, row.get(name)))]
    gross = optional(fields.as_rounded, exported, "reserveTotal")
    is_block = status == StayStatus.BLOCKED
    return Record(
        fields.as_id("_id", row.get("_id")),
        codes[0] if codes and not is_block else "",
        records.as_words("name", inside(exported, "client", "name") or _guest(row)),
        status,
        *records.as_nights(row, "checkInDate", "checkOutDate"),
        ZERO if is_block or (net is None and status != StayStatus.BOOKED) else records.as_net("buyPrice", net),
        if_readable(fields.as_rounded, row.get("price"), "_f_total") if gross is None else gross,
        optional(fields.as_rounded, exported, "companyCommision"),
        fields.as_text("partnerName", exported.get("partnerName") or inside(row, "partner", "name")).removeprefix(
            "API "
        ),
        records.as_words("observation", exported.get("observation")),
        optional(fields.as_date, row, "creationDate"),
        other_codes=tuple(codes[1:]),
    )


def _guest(row: dict[str, Any]) -> Any:
    guests = inside(row, "guestsDetails", "list")
    named = (inside(guest, "name") for guest in guests if inside(guest, "primary")) if isinstance(guests, list) else ()
    return next(iter(named), None) or inside(row, "bookerDetails", "name")


def _charges(payments: Any) -> list[Charge]:
    charges = []
    for item in fields.as_list("payments", payments or []):
        payment = fields.as_object("payments", item)
        if payment.get("type") not in ("credit", "debit"):
            raise MalformedError("payments.type", "unknown_value")
        size = abs(fields.as_rounded("payments._f_val", payment.get("_f_val")))
        due, paid_on = (if_readable(fields.as_date, payment, name) for name in ("expirationDate", "paymentDate"))
        is_paid = payment.get("status") == "completed"
        charges.append(Charge(size if payment["type"] == "credit" else -size, due, is_paid, paid_on))
    return charges
