"""Credits that say nothing of any stay, recognized by their amounts."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import combinations, islice
from operator import attrgetter

from ledger.entries import Entry
from ledger.money import CENT
from reservations.choices import LinkMethod, ScheduleSource, StayStatus
from reservations.rows import InstallmentRow, Stay
from reservations.schedule import NoteContext, plan_schedules
from reservations.tally import Tally

# How long after checkout a payout can still be recognized by its amount alone.
PAYOUT_WINDOW = dt.timedelta(days=90)
# A guest may pay some days before the manager enters the booking.
_BEFORE_BOOKING = dt.timedelta(days=30)
# Among many amounts some always add up by chance: how many are summed, and among how many at most.
_MOST = 60
_SUMS = ((2, _MOST), (3, 20))

_date = attrgetter("date")


def link_by_amount(tally: Tally, credits: list[Entry], installments: Sequence[InstallmentRow]) -> list[Entry]:
    """Returns the credits that no amount explains. They come, and go, in date order."""
    if not credits:
        return credits
    # An advance for a stay that fell through is that stay's, and must not pass for another's rent.
    fallen = [stay for stay in tally.stays if not stay.is_live and stay.status != StayStatus.BLOCKED]
    fallen = [stay for stay in fallen if not (stay.duplicate_of_id or stay.settled_before_start)]
    stays = sorted(filter(tally.shortfall, tally.open_stays() + fallen), key=lambda stay: (stay.check_out, stay.id))
    parts = _parts(tally, stays, installments)
    credits = _link_each(tally, credits, by_shortfall(tally, stays))
    credits = _link_each(tally, credits, parts)
    credits = _link_each(tally, credits, by_shortfall(tally, stays))
    credits = _link_each(tally, credits, parts, early=True)
    return _link_shared(tally, _link_sums(tally, credits, stays), stays)


def by_shortfall(tally: Tally, stays: Iterable[Stay]) -> dict[Decimal, list[Stay]]:
    found: dict[Decimal, list[Stay]] = defaultdict(list)
    for stay in stays:
        found[tally.shortfall(stay)].append(stay)
    return found


def may_pay(day: dt.date, stay: Stay) -> bool:
    return stay.booked_on <= day <= stay.check_out + PAYOUT_WINDOW


def adding_up(amounts: Sequence[Decimal], total: Decimal) -> tuple[int, ...]:
    """The positions of two or three amounts that give the total. Round sums prove nothing."""
    position = {amount: at for at, amount in enumerate(amounts)}
    for size in (size for size, among in _SUMS if len(amounts) <= among):
        for some in combinations(range(len(amounts)), size - 1):
            last = position.get(total - sum(amounts[at] for at in some), -1)
            if last > some[-1] and any(amounts[at] % 1 for at in (*some, last)):
                return *some, last
    return ()


def between(credits: list[Entry], first: dt.date, last: dt.date) -> list[Entry]:
    return credits[bisect_left(credits, first, key=_date) : bisect_right(credits, last, key=_date)]


def _parts(tally: Tally, stays: list[Stay], installments: Sequence[InstallmentRow]) -> dict[Decimal, list[Stay]]:
    """The stays by each of their installments and payments. A manager may round an installment the other way."""
    scheduled = {row.reservation_id for row in installments}
    # A stay first seen cancelled has no schedule, but its note still says what it was.
    unscheduled = [stay._replace(status=StayStatus.BOOKED) for stay in stays if stay.id not in scheduled]
    rows = [*installments, *plan_schedules(unscheduled, [], [], NoteContext())]
    rows = [row for row in rows if row.source != ScheduleSource.FALLBACK or row.amount % 1]  # a guess, and round
    amounts = {(row.amount + odd, row.reservation_id) for row in rows for odd in (-CENT, 0, CENT)}
    amounts |= {(row.amount, row.reservation_id) for row in tally.payments}
    by_id, found = {stay.id: stay for stay in stays}, defaultdict(list)
    for amount, stay_id in amounts:
        if stay_id in by_id:
            found[amount].append(by_id[stay_id])
    return found


def _link_each(
    tally: Tally, credits: list[Entry], expecting: dict[Decimal, list[Stay]], *, early: bool = False
) -> list[Entry]:
    """Link each credit that one stay expects, and no other."""

    def fits(credit: Entry, stay: Stay) -> bool:
        is_early = credit.amount % 1 and credit.date < stay.booked_on <= credit.date + _BEFORE_BOOKING
        return bool(is_early if early else may_pay(credit.date, stay)) and tally.shortfall(stay) >= credit.amount

    left = []
    for credit in credits:
        found = list(islice((stay for stay in expecting.get(credit.amount, ()) if fits(credit, stay)), 2))
        if len(found) == 1:
            tally.add(credit, found[0], credit.amount, LinkMethod.AMOUNT)
        else:
            left.append(credit)
    return left


def _link_sums(tally: Tally, credits: list[Entry], stays: list[Stay]) -> list[Entry]:
    """A few credits that are together what a stay is short of."""
    credits = list(credits)
    for stay in (stay for stay in stays if stay.is_live and tally.shortfall(stay)):
        near = between(credits, stay.booked_on, stay.check_out + PAYOUT_WINDOW)
        for at in adding_up([credit.amount for credit in near], tally.shortfall(stay)):
            tally.add(near[at], stay, near[at].amount, LinkMethod.AMOUNT)
            credits.remove(near[at])
    return credits


def _link_shared(tally: Tally, credits: list[Entry], stays: list[Stay]) -> list[Entry]:
    """A credit that is what a few stays are short of together."""
    short = [(stay, gap) for stay in stays if stay.is_live and (gap := tally.shortfall(stay))]
    left = []
    for credit in credits:
        first = bisect_left(short, credit.date - PAYOUT_WINDOW, key=lambda pair: pair[0].check_out)
        near = [pair for pair in short[first : first + _MOST] if may_pay(credit.date, pair[0])]
        found = adding_up([gap for _stay, gap in near], credit.amount)
        for stay, gap in (near[at] for at in found):
            tally.add(credit, stay, gap, LinkMethod.AMOUNT)
            short.remove((stay, gap))
        left += [] if found else [credit]
    return left
