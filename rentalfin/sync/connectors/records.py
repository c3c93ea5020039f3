"""What connectors share in turning a platform's rows into a snapshot."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _

from ledger.money import ZERO, to_cents
from ledger.months import month_of
from ledger.statements.lines import Line, Mark, Statements, UnreadableLine
from ledger.text import without_contacts
from rentalfin.sync.connectors import fields
from rentalfin.sync.connectors.fields import MalformedError
from rentalfin.sync.connectors.http import Reader
from rentalfin.sync.snapshot import HeldRecord
from reservations.rows import Listing, Record, UnreadableRecord

# A property is one home. Matching compares the stays that share a checkout, so their number is bounded.
MAX_STAYS_PER_CHECKOUT = 200
_LONG_NUMBER = re.compile(r"(?<![\w.+-])(\d{10})(?![\w@])")  # how Booking.com names a stay


def refuse_crowds(listing: Listing, reader: Reader, path: str) -> None:
    for check_out, count in Counter(record.check_out for record in listing.records).most_common(1):
        if count > MAX_STAYS_PER_CHECKOUT:
            cause = _("over %(limit)s reservations end on %(day)s")
            raise reader.error(path, cause % {"limit": MAX_STAYS_PER_CHECKOUT, "day": check_out})


def zone_named(name: object) -> dt.tzinfo:
    try:
        return ZoneInfo(str(name))
    except (KeyError, ValueError, OSError):
        return dt.UTC


def today_in(zone: dt.tzinfo) -> dt.date:
    return timezone.localdate(timezone=zone)


def as_currency(field: str, value: Any) -> str:
    if not re.fullmatch("[A-Z]{3}", code := fields.as_id(field, value).upper()):
        raise MalformedError(field, "not_currency")
    return code


def check_currency(field: str, value: Any, currency: str) -> None:
    if value and fields.as_code(field, value).upper() != currency:
        raise MalformedError(field, "other_currency")


def as_net(field: str, value: Any) -> Decimal:
    if (net := fields.as_rounded(field, value)) < 0:
        raise MalformedError(field, "negative")
    return net


def as_words(field: str, value: Any) -> str:
    """A name or a note."""
    return without_contacts(fields.as_text(field, value)).strip()


def as_description(field: str, value: Any) -> str:
    parts = _LONG_NUMBER.split(fields.as_text(field, value))
    return "".join(part if index % 2 else without_contacts(part) for index, part in enumerate(parts))


def as_nights(row: dict[str, Any], first: str, last: str) -> tuple[dt.date, dt.date]:
    check_in, check_out = (fields.as_date(name, row.get(name)) for name in (first, last))
    if check_out < check_in:
        raise MalformedError(last, "before_check_in")
    return check_in, check_out


def inside(row: Any, *path: str) -> Any:
    """The value under nested keys, or None."""
    for name in path:
        row = row.get(name) if isinstance(row, dict) else None
    return row


class Charge(NamedTuple):
    """What a guest is to pay, or has paid. A refund is negative."""

    amount: Decimal
    due: dt.date | None
    is_paid: bool
    paid_on: dt.date | None


def with_charges(record: Record, charges: list[Charge], paid: Decimal | None, share: Decimal, day: dt.date) -> Record:
    """Guests pay the gross, and the books count the owner's `share` of it. `paid` is the platform's own total."""
    made = [charge for charge in charges if charge.is_paid]
    if paid is None and charges:
        paid = sum((charge.amount for charge in made), ZERO)
    dated = sorted((charge.paid_on, charge.amount) for charge in made if charge.paid_on)
    if paid is not None:
        paid -= sum(amount for on, amount in dated if on > day)
    dated = [(on, amount) for on, amount in dated if on <= day]
    due = sorted((charge for charge in charges if charge.amount > 0), key=lambda charge: charge.due or dt.date.max)
    payments = zip((on for on, _amount in dated), _shares((amount for _on, amount in dated), share), strict=True)
    return record._replace(
        paid_total=None if paid is None else max(ZERO, to_cents(paid * share)),
        payments=tuple(payment for payment in payments if payment[1]),
        schedule=tuple(zip(_shares((each.amount for each in due), share), (each.due for each in due), strict=True)),
    )


def _shares(amounts: Iterable[Decimal], share: Decimal) -> list[Decimal]:
    """Rounded on the running total, so that a stay paid in full comes to its net exactly."""
    parts, whole, given = [], ZERO, ZERO
    for amount in amounts:
        whole += amount
        parts.append(to_cents(whole * share) - given)
        given += parts[-1]
    return parts


class Harvest:
    """A snapshot's parts, as they are read. Of a malformed row, only the fields named here are kept."""

    def __init__(self) -> None:
        self.records: list[Record] = []
        self.unread_stays: list[UnreadableRecord] = []
        self.lines: dict[Mark, Line] = {}
        self.unread_lines: list[UnreadableLine] = []
        self.held: list[HeldRecord] = []

    def add_line(self, mark: Mark, day: dt.date, amount: Decimal, description: str) -> None:
        if amount:
            self.lines[mark] = Line(month_of(day), day, amount, description)

    def hold_stay(
        self, row: Any, error: MalformedError, key: str, code: str, check_out: str, *more: str, amount: Any = None
    ) -> None:
        """`amount` is the money that it puts in doubt, as the platform wrote it."""
        self._hold(row, error, (key, code, check_out, *more), amount)
        own_id, own_code = (fields.if_readable(fields.as_id, row, name) for name in (key, code))
        self.unread_stays.append(UnreadableRecord(own_id, own_code, fields.if_readable(fields.as_date, row, check_out)))

    def hold_line(self, row: Any, error: MalformedError, key: str, date: str, *more: str, amount: Any = None) -> None:
        day = fields.if_readable(fields.as_date, row, date)
        month = month_of(day) if day else None
        self._hold(row, error, (key, date, *more), amount, month)
        self.unread_lines.append(UnreadableLine(month, day, id=fields.if_readable(fields.as_id, row, key)))

    def _hold(
        self, row: Any, error: MalformedError, names: Iterable[str], amount: Any, month: dt.date | None = None
    ) -> None:
        kept = {name: value for name in names if (value := inside(row, name)) is not None}
        kept |= {name: without_contacts(value) for name, value in kept.items() if isinstance(value, str)}
        size = fields.if_readable(fields.as_rounded, {"amount": amount}, "amount")
        self.held.append(HeldRecord(fields.raw_text(kept), error.field, error.problem, month, size))

    def statements(self, first: dt.date, day: dt.date) -> Statements:
        """A line dated after `day` is not yet money."""
        lines = sorted(((line, mark) for mark, line in self.lines.items() if line.date <= day))
        months = month_of(min([first, *(line.date for line, _mark in lines)])), month_of(day)
        return Statements(*months, [pair[0] for pair in lines], self.unread_lines, marks=[pair[1] for pair in lines])
