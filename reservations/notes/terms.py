"""Payment terms as symbols, and the one place where they become amounts and dates.

The grammar and the language model both produce these. Neither does any arithmetic.
"""

import calendar
import datetime as dt
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

from ledger.money import CENT, split
from ledger.months import add_months

MAX_INSTALLMENTS = 12
TOLERANCE = Decimal("1.00")
# A written date this long before the booking is a slip, or a date after check-in that fell into the year before.
MAX_DAYS_BEFORE_BOOKING = 180


class InvalidScheduleError(Exception):
    """Says why, in words that a model can act on at its second try."""


class Amount(NamedTuple):
    kind: Literal["share", "sum", "rest"]  # a sum is of the gross; several "rest" parts divide it equally
    value: Fraction = Fraction(0)


class Due(NamedTuple):
    anchor: Literal["booking", "arrival", "date", "open"]
    days: int = 0
    months: int = 0
    day: int = 0
    month: int = 0
    year: int = 0  # 0: the latest such date up to check-in
    # 03/04 is day first if "plain". Otherwise it is month first at an American property, and elsewhere
    # day first if "local" and, if "english", whichever falls between booking and check-in.
    order: Literal["plain", "local", "english"] = "plain"


class Part(NamedTuple):
    amount: Amount
    due: Due
    due_is_stated: bool = True
    restated: tuple[Amount | Due, ...] = ()  # "30% (1,500)": the same thing again, which must agree


class Terms(NamedTuple):
    parts: tuple[Part, ...]
    total: Fraction | None = None  # the gross, where the note states it


class Booking(NamedTuple):
    booked_on: dt.date
    check_in: dt.date
    gross: Decimal | None
    net: Decimal
    month_first: bool = False


class Payment(NamedTuple):
    amount: Decimal
    due: dt.date | None


REST = Amount("rest")
ANY_REST = Amount("rest", Fraction(1))  # what a lone down payment leaves, which may be nothing
AT_BOOKING, AT_ARRIVAL, NOT_AGREED = Due("booking"), Due("arrival"), Due("open")


def duration(count: int, unit: str) -> tuple[int, int]:
    """(days, months). Hours must make whole days."""
    if unit == "hours":
        if count % 24:
            raise InvalidScheduleError(f"{count} hours is not a whole number of days")
        return count // 24, 0
    return {"days": (count, 0), "weeks": (count * 7, 0), "months": (0, count)}[unit]


def schedule_from(terms: Terms, booking: Booking) -> list[Payment]:
    if any(first.due != AT_BOOKING and not first.due_is_stated for first in terms.parts[:1]):
        raise InvalidScheduleError("the first installment is due at booking unless the note says otherwise")
    if terms.total is not None and not _close(_of_net(Amount("sum", terms.total), booking), Fraction(booking.net)):
        raise InvalidScheduleError("the total in the note is not the reservation's")

    fixed = [None if part.amount.kind == "rest" else _of_net(part.amount, booking) for part in terms.parts]
    left = Fraction(booking.net) - sum(amount for amount in fixed if amount is not None)
    if terms.parts and terms.parts[-1].amount == ANY_REST and _close(left, Fraction(0)):
        return schedule_from(terms._replace(parts=terms.parts[:-1]), booking)
    amounts = [left / fixed.count(None) if amount is None else amount for amount in fixed]
    if None in fixed and any(amount is not None and amount * 100 < booking.net for amount in fixed):
        raise InvalidScheduleError("an installment is under 1% of the price, which is more likely a misreading")
    dates = [_date_of(part.due, booking) for part in terms.parts]
    for part, amount, day in zip(terms.parts, amounts, dates, strict=True):
        for again in part.restated:
            if not (
                _date_of(again, booking) == day if isinstance(again, Due) else _close(_of_net(again, booking), amount)
            ):
                raise InvalidScheduleError("the note gives two different values for one installment")
    return validated(list(zip(amounts, dates, strict=True)), booking)


def validated(
    schedule: Sequence[tuple[Fraction | Decimal, dt.date | None]], booking: Booking, *, any_dates: bool = False
) -> list[Payment]:
    """The guard for every source. `any_dates` is for a person or the PMS. The result sums to the net exactly."""
    if not 1 <= len(schedule) <= MAX_INSTALLMENTS:
        raise InvalidScheduleError(f"there are {len(schedule)} installments, and 1 to {MAX_INSTALLMENTS} are allowed")
    exact = [Fraction(amount) for amount, _due in schedule]
    if not _close(total := sum(exact, Fraction(0)), Fraction(booking.net)):
        raise InvalidScheduleError("the installments do not add up to the whole price")
    smallest_given = min(exact)
    exact[-1] += Fraction(booking.net) - total
    if min(smallest_given, exact[-1]) < CENT:
        raise InvalidScheduleError("every installment must be above zero")
    if not any_dates and any(due and due > booking.check_in for _amount, due in schedule):
        raise InvalidScheduleError("a due date is after check-in")
    return [Payment(amount, due) for amount, (_, due) in zip(split(booking.net, exact), schedule, strict=True)]


def _close(one: Fraction, other: Fraction) -> bool:
    return abs(one - other) <= TOLERANCE


def _of_net(amount: Amount, booking: Booking) -> Fraction:
    if amount.kind != "sum":
        return amount.value * Fraction(booking.net)
    if not booking.gross or booking.gross < 0:
        raise InvalidScheduleError("a sum of money needs the gross price, which is not known")
    return amount.value * Fraction(booking.net) / Fraction(booking.gross)


def _date_of(due: Due, booking: Booking) -> dt.date | None:
    if due.anchor == "open":
        return None
    if due.anchor == "date":
        day = _written_date(due, booking)
    else:
        day = booking.check_in if due.anchor == "arrival" else booking.booked_on
        if due.day not in (0, day.day):
            raise InvalidScheduleError("the note gives a day of the month, and no first month")
    if abs(due.months) > 36 or abs(due.days) > 1100:
        raise InvalidScheduleError("a due date is years away")
    if due.months:  # the same day of that month, or its last
        month = add_months(day.replace(day=1), due.months)
        day = month.replace(day=min(day.day, calendar.monthrange(month.year, month.month)[1]))
    return day + dt.timedelta(days=due.days)


def _written_date(due: Due, booking: Booking) -> dt.date:
    readings = {(due.month, due.day)}
    if due.order != "plain" and booking.month_first and due.day <= 12:
        readings = {(due.day, due.month)}
    elif due.order == "english" or (due.order == "local" and due.month > 12):
        readings.add((due.day, due.month))
    found = set()
    for month, day in readings:
        for year in [due.year] if due.year else [booking.check_in.year, booking.check_in.year - 1]:
            with suppress(ValueError, OverflowError):
                if (written := dt.date(year, month, day)) <= booking.check_in or due.year:
                    found.add(written)
                    break
    if not found:
        raise InvalidScheduleError(f"day {due.day} of month {due.month} is not a real date")
    if len(found) > 1:
        found = {day for day in found if booking.booked_on <= day <= booking.check_in}
        if len(found) != 1:
            raise InvalidScheduleError("a date can be read in two ways")
    if (booking.booked_on - (written := found.pop())).days > MAX_DAYS_BEFORE_BOOKING:
        raise InvalidScheduleError("a due date is long before the booking, or after check-in")
    return written
