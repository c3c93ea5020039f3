"""Runs of installments ("30/70", "3x mensais", "o saldo em 2x") spelled out one by one."""

from collections.abc import Sequence

from reservations.notes.clauses import require
from reservations.notes.lexicon import Kind
from reservations.notes.slots import LAST, Slot, Time
from reservations.notes.terms import AT_BOOKING, NOT_AGREED, REST, Amount, Due
from reservations.notes.times import Later
from reservations.notes.tokens import STRANGE

# A time, and the number of the part that it is for, or 0 where the note only lists it.
_Placed = tuple[int, Time]


def spell_out(slots: list[Slot]) -> list[Slot]:
    """One slot for each installment."""
    result: list[Slot] = []
    queue = list(slots)
    while queue:
        slot = queue.pop(0)
        if not slot.is_series:
            require(not slot.step and not slot.has(Kind.DAY_OF_MONTH, Kind.MONTH), "a time that is not a day")
            if not slot.amounts and slot.has(Kind.DOWN) and not result and queue and queue[0].each:
                slot.amounts = [REST]  # "entrada + 3x de 500"
            require(slot.amounts, "a time with no amount")
            result.append(slot)
        elif not (slot.times or slot.step) and any(other.amounts not in ([], [REST]) for other in queue):
            _check_announcement(slot, queue, is_first=not result)
        else:
            details = []
            while queue and not queue[0].is_series and queue[0].amounts in ([], [REST] * (not slot.amounts)):
                details.append(queue.pop(0))
            result += _series(slot, details, is_first=not result)
    return result


def _check_announcement(slot: Slot, parts: list[Slot], *, is_first: bool) -> None:
    """ "2x: 40% now, 60% later" and "saldo em 2x: ..." only announce the parts that follow."""
    require(slot.amounts in ([], [REST]) and (is_first or not slot.ratio), "parts of a part")
    shares = [Amount("share", share) for share in slot.ratio]
    if shares and len(parts) == len(shares) - 1 and _may_follow_the_first(parts[0], shares):
        parts.insert(0, Slot())  # "60/40, the 40 on arrival"
    require(sum(part.count or 1 for part in parts) == (slot.count or len(shares)), "not as many parts as announced")
    for index, part in enumerate(parts):
        part.amounts = [*part.amounts, *shares[index : index + 1]] or [REST]


def _may_follow_the_first(part: Slot, shares: list[Amount]) -> bool:
    return part.amounts != shares[:1] or (shares[0] == shares[1] and bool(part.times) and AT_BOOKING not in part.times)


def _series(slot: Slot, details: list[Slot], *, is_first: bool) -> list[Slot]:
    count = slot.count or len(slot.ratio)
    times: list[_Placed] = [(0, time) for time in slot.times]
    for detail in details:
        slot.step = slot.step or detail.step
        slot.tokens += [token for token in detail.tokens if token.kind in (Kind.DAY_OF_MONTH, Kind.MONTH, Kind.STRAY)]
        own = detail.times or [AT_BOOKING] * detail.is_down
        require(own or detail.step or not detail.has(*STRANGE), "a part with words not understood")
        place = LAST if detail.amounts and len(own) == 1 else detail.ordinal
        times += [(0 if index else place, time) for index, time in enumerate(own)]
    if is_first and slot.is_down and not slot.step and len(times) in (0, count - 1):
        times = [(1, AT_BOOKING), *(placed for placed in times if placed[1] != AT_BOOKING)]
    dues = (_stepped if slot.step else _placed)(slot, count, times, is_first)
    return [Slot(list(amounts), [due] if due else []) for amounts, due in zip(_amounts(slot), dues, strict=True)]


def _amounts(slot: Slot) -> list[list[Amount]]:
    if slot.ratio:
        require(not slot.amounts and slot.count in (0, len(slot.ratio)), "a ratio of something else")
        return [[Amount("share", share)] for share in slot.ratio]
    stated = [amount for amount in slot.amounts if amount != REST]
    each = [Amount(amount.kind, amount.value / slot.count) for amount in stated]
    if stated and (slot.each or slot.has(Kind.EACH)):
        each[-1] = stated[-1]
    return [[*each, REST] if REST in slot.amounts or not stated else each] * slot.count


def _stepped(slot: Slot, count: int, times: list[_Placed], is_first: bool) -> Sequence[Time | None]:
    assert slot.step
    days, months = slot.step
    if len(times) == count:
        return _placed(slot, count, times, is_first)
    if [place for place, _ in times] == [LAST] and isinstance(last := times[0][1], Due) and last.anchor == "date":
        return [last._replace(days=-days * n, months=-months * n) for n in reversed(range(count))]
    require(all(place in (0, 1) for place, _ in times) and len(times) <= 1, "monthly parts with other dates")
    start = times[0][1] if times else None
    day, month = slot.value(Kind.DAY_OF_MONTH), slot.value(Kind.MONTH)
    if day and month and not start:
        start = Due("date", day=day, month=month)
    elif day and not month and start in (None, AT_BOOKING):
        # "Todo dia 10" with no month is plain only when that is the booking's own day.
        return [Due("booking", months=number + (not is_first), day=day) for number in range(count)]
    elif day or month:
        require(isinstance(start, Due) and start.day == day and not month, "no first month")
    require(
        start or (slot.is_down and is_first) or not slot.has(Kind.STRAY, Kind.STARTING, *STRANGE),
        "a first date not understood",
    )
    if not is_first and (start is None or isinstance(start, Later)):
        return [start or Later(days, months, "previous"), *[Later(days, months, "previous")] * (count - 1)]
    if isinstance(start, Later):
        start = Due("booking", start.days, start.months)
    start = start or AT_BOOKING
    require(start.anchor != "open" and not (months and start.days), "monthly parts with no plain first date")
    return [start._replace(days=start.days + days * n, months=start.months + months * n) for n in range(count)]


def _placed(slot: Slot, count: int, times: list[_Placed], is_first: bool) -> Sequence[Time | None]:
    require(not slot.has(Kind.DAY_OF_MONTH, Kind.MONTH), "a time that is not a day")
    dues = [time for _, time in times]
    if len(times) == count:
        in_order = all(place in (0, number, LAST) for number, (place, _) in enumerate(times, 1))
        require(in_order, "parts out of order")
        return dues
    if 0 < len(dues) < count and dues[-1] == NOT_AGREED:
        return [*(dues[:-1] or [AT_BOOKING] * is_first), *[NOT_AGREED] * count][:count]
    if not dues or (is_first and dues == [AT_BOOKING]):
        # A bare "3x" may well be monthly, and parts on a card are the bank's affair.
        is_plain = slot.ratio or (not slot.has(Kind.CARD) and (slot.has(Kind.EQUAL) or count == 2))
        require(is_plain and not slot.has(Kind.STRAY, *STRANGE), "parts with no dates")
        return [AT_BOOKING if is_first else None, *[None] * (count - 1)]
    require(is_first, "more or fewer dates than parts")
    require(len(times) == count - 1 and AT_BOOKING not in dues, "more or fewer dates than parts")
    place, first = times[0]
    is_named = place == 2 or (place, count) == (LAST, 2)
    require(is_named or (slot.ratio and not place and first.anchor != "date"), "which part a date is for")
    return [AT_BOOKING, *dues]
