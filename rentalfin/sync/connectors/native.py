"""The native PMS protocol, described in docs/sync.md."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any
from urllib.parse import quote

from django.utils.translation import gettext_lazy as _

from ledger.money import ZERO
from ledger.months import month_label, month_of
from ledger.statements.lines import Line, Statements, UnreadableLine
from ledger.text import without_contacts
from rentalfin.sync.connectors import fields
from rentalfin.sync.connectors.fields import MalformedError, if_readable, optional
from rentalfin.sync.connectors.http import Manners, Reader, reader_for
from rentalfin.sync.connectors.platform import Access, Platform
from rentalfin.sync.connectors.records import as_currency, as_nights, as_words, refuse_crowds
from rentalfin.sync.snapshot import Ask, Connector, HeldRecord, Profile, Snapshot
from reservations.choices import StayStatus
from reservations.rows import Listing, Record, UnreadableRecord

_FAR_AHEAD = dt.timedelta(days=180)
_STATUSES = frozenset(StayStatus.values)
_RESERVATION_FIELDS = (
    "id code guest_name check_in check_out nights gross_value commission net_value channel status booked_at "
    "observation paid_total payments installments"
).split()


@contextmanager
def connect(access: Access) -> Iterator[Connector]:
    with reader_for(access, Manners()) as reader:
        yield NativeConnector(reader)


PLATFORM = Platform(_("Native protocol"), connect)


class NativeConnector:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def listings(self) -> dict[str, str]:
        with self._reader.expecting(path := "/properties"):
            listed = fields.as_list("properties", self._reader.get(path).content)
            return {fields.as_id("id", fields.as_object("property", p).get("id")): "" for p in listed}

    def profile(self, remote_id: str) -> Profile:
        with self._reader.expecting(path := _path(remote_id, "meta")):
            meta = fields.as_object("meta", self._reader.get(path).content)
            return Profile(
                name=fields.as_text("property", meta.get("property")) or remote_id,
                currency=as_currency("currency", meta.get("currency")),
                today=fields.as_date("as_of", meta.get("as_of")),
                history_start=fields.as_date("history_start", meta.get("history_start")),
                commission_rate=_rate(meta.get("commission_rate")),
            )

    def snapshot(self, remote_id: str, profile: Profile, ask: Ask) -> Snapshot | None:
        assert profile.history_start
        day, unless = ask.day, ask.unless
        first, last = month_of(min(profile.history_start, day)), month_of(day)
        known_stays, known_lines, *_rest = *unless.split(), "", ""
        stays_path, lines_path = _path(remote_id, "reservations"), _path(remote_id, "statements")
        stays = self._reader.get(stays_path, {"as_of": str(day)}, known=known_stays)
        months = {"from": month_label(first), "to": month_label(last), "as_of": str(day)}
        lines = self._reader.get(lines_path, months, known=known_lines)
        fingerprint = f"{stays.digest} {lines.digest} {profile.history_start}"
        if fingerprint == unless:
            return None

        held: list[HeldRecord] = []
        with self._reader.expecting(stays_path):
            listing = _read_listing(fields.as_list("reservations", stays.content), held)
        with self._reader.expecting(lines_path):
            by_month = {} if lines.content == [] else lines.content  # how PHP writes an empty object
            statements = _read_statements(fields.as_object("statements", by_month), first, last, held)
        refuse_crowds(listing, self._reader, stays_path)
        for index, record in enumerate(listing.records):
            if record.payments and max(record.payments)[0] > day:
                listing.records[index] = _without_later_payments(record, day)
                fingerprint = ""  # tomorrow the same answer may mean more
        return Snapshot(listing, statements, held, fingerprint)


def _rate(stated: object) -> Decimal | None:
    """A fraction, or from 1 on a percentage. Anything else leaves the commission unchecked."""
    if not (isinstance(stated, Decimal) and stated.is_finite() and 0 < stated < 100):
        return None
    return round(stated if stated < 1 else stated / 100, 6)


def _path(remote_id: str, name: str) -> str:
    return f"/properties/{quote(remote_id, safe='')}/{name}"


def _read_listing(items: list[Any], held: list[HeldRecord]) -> Listing:
    listing = Listing([])
    shared = _shared_ids(items)
    for item in items:
        try:
            record = _read_record(fields.as_object("reservation", item))
            if record.external_id in shared:
                raise MalformedError("id", "shared_id")
            listing.records.append(record)
        except MalformedError as error:
            net = if_readable(fields.as_rounded, item, "net_value")
            held.append(HeldRecord(_raw_reservation(item), error.field, error.problem, amount=net))
            listing.unreadable.append(
                UnreadableRecord(
                    if_readable(fields.as_id, item, "id"),
                    if_readable(fields.as_code, item, "code"),
                    if_readable(fields.as_date, item, "check_out"),
                )
            )
    return listing


def _raw_reservation(item: Any) -> str:
    """Without a guest's contact details, which are never stored. Fields outside the protocol may hold them too."""
    if not isinstance(item, dict):
        return without_contacts(fields.raw_text(item))
    kept = {name: value for name, value in item.items() if name in _RESERVATION_FIELDS}
    for name in kept.keys() & {"guest_name", "observation"}:
        kept[name] = without_contacts(kept[name]) if isinstance(kept[name], str) else type(kept[name]).__name__
    return fields.raw_text(kept)


def _shared_ids(items: list[Any]) -> set[str]:
    """Ids that the list gives to stays with different checkouts. A record merely listed twice is harmless."""
    checkouts: dict[str, Any] = {}
    shared = set()
    for item in items:
        external_id, check_out = if_readable(fields.as_id, item, "id"), if_readable(fields.as_date, item, "check_out")
        if external_id and check_out and checkouts.setdefault(external_id, check_out) != check_out:
            shared.add(external_id)
    return shared


def _read_record(item: dict[str, Any]) -> Record:
    external_id = fields.as_id("id", item.get("id"))
    status = fields.as_id("status", item.get("status")).lower()
    if status not in _STATUSES:
        raise MalformedError("status", "unknown_status")
    check_in, check_out = as_nights(item, "check_in", "check_out")
    net = item.get("net_value")
    paid_total = optional(fields.as_money, item, "paid_total")
    payments = optional(_read_payments, item, "payments")
    if paid_total is None and payments is not None:
        paid_total = sum((amount for _day, amount in payments), ZERO)
    code = fields.as_code("code", item.get("code"))
    return Record(
        external_id,
        code if any(map(str.isalnum, code)) else "",
        as_words("guest_name", item.get("guest_name")),
        status,
        check_in,
        check_out,
        ZERO if net is None and status != StayStatus.BOOKED else fields.as_money("net_value", net),
        optional(fields.as_rounded, item, "gross_value"),
        optional(fields.as_rounded, item, "commission"),
        fields.as_text("channel", item.get("channel")),
        without_contacts(fields.as_text("observation", item.get("observation"))),
        optional(fields.as_date, item, "booked_at"),
        paid_total,
        payments,
        optional(_read_schedule, item, "installments") or (),
    )


def _read_payments(field: str, value: Any) -> tuple[tuple[dt.date, Decimal], ...]:
    payments = [fields.as_object(field, item) for item in fields.as_list(field, value)]
    return tuple(
        (
            fields.as_date("payments.date", item.get("date")),
            fields.as_signed_money("payments.amount", item.get("amount")),
        )
        for item in payments
    )


def _read_schedule(field: str, value: Any) -> tuple[tuple[Decimal, dt.date | None], ...]:
    """No balance rests on a schedule, so one that cannot be read gives way to the note."""
    try:
        parts = [fields.as_object(field, item) for item in fields.as_list(field, value)]
        return tuple(
            (fields.as_rounded(field, part.get("amount")), optional(fields.as_date, part, "due_date")) for part in parts
        )
    except MalformedError:
        return ()


def _without_later_payments(record: Record, day: dt.date) -> Record:
    """A payment dated after today is a plan, and not yet money."""
    assert record.payments
    assert record.paid_total is not None
    made = tuple(payment for payment in record.payments if payment[0] <= day)
    counted_ahead = record.paid_total == sum(amount for _day, amount in record.payments)
    paid_total = sum((amount for _day, amount in made), ZERO) if counted_ahead else record.paid_total
    return record._replace(payments=made, paid_total=paid_total)


def _read_statements(answer: dict[str, Any], first: dt.date, last: dt.date, held: list[HeldRecord]) -> Statements:
    lines: list[Line] = []
    unreadable: list[UnreadableLine] = []
    months, unstated = [], set()

    def hold(item: Any, error: MalformedError, line: UnreadableLine) -> None:
        held.append(HeldRecord(fields.raw_text(item), error.field, error.problem, line.month, line.size))
        unreadable.append(line)

    for label, statement in sorted(answer.items()):
        month = None
        try:
            months.append(month := fields.as_month("month", label))
            sides = fields.as_object(label, statement)
            if sides and sides.keys().isdisjoint(("credits", "debits")):
                raise MalformedError("debits", "missing")
        except MalformedError as error:
            hold({label: statement}, error, UnreadableLine(month))
            continue
        for side, is_credit in (("credits", True), ("debits", False)):
            if side not in sides:
                unstated.add((month, is_credit))
            try:
                items = fields.as_list(side, sides.get(side, []))
            except MalformedError as error:
                hold({label: {side: sides[side]}}, error, UnreadableLine(month))
                continue
            for item in items:
                try:
                    lines.append(_read_line(month, fields.as_object("line", item), is_credit))
                except MalformedError as error:
                    hold(item, error, _readable_part(month, item))
    if answer and not months:  # an error object sent with status 200, most likely
        raise MalformedError(fields.raw_text(next(iter(answer)))[:50].strip('"'), "not_month")
    return Statements(min([first, *months]), max([last, *months]), lines, unreadable, unstated)


def _read_line(month: dt.date, item: dict[str, Any], is_credit: bool) -> Line:
    size = fields.as_positive_money("value", item.get("value"))
    description = item.get("description")
    if description is None:
        raise MalformedError("description", "missing")
    day = fields.as_date("date", item.get("date"))
    if day - month > _FAR_AHEAD:  # a mistyped year would hide the line from every balance
        raise MalformedError("date", "far_ahead")
    return Line(month, day, size if is_credit else -size, fields.as_text("description", description))


def _readable_part(month: dt.date, item: Any) -> UnreadableLine:
    size = if_readable(fields.as_rounded, item, "value")
    return UnreadableLine(
        month,
        if_readable(fields.as_date, item, "date"),
        abs(size) if size else None,
        if_readable(fields.as_text, item, "description"),
    )
