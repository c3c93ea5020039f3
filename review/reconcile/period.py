import datetime as dt
from collections import Counter, deque
from collections.abc import Sequence
from statistics import median_high

from ledger.files.content import Movement
from ledger.months import month_end, month_of
from review.reconcile.pairs import Item, Period


def period_of(report: Sequence[Item | Movement]) -> Period | None:
    """The whole months that a report covers, without those that only a stray date falls in."""
    if not report:
        return None
    counts = Counter(month_of(item.date) for item in report)
    usual = median_high(count for count in counts.values() for _ in range(count))

    def is_stray(month: dt.date, neighbour: dt.date) -> bool:
        months_apart = round(abs((month - neighbour).days) / 30.4)
        return counts[month] * 3 <= usual or (counts[month] == 1 and months_apart > (1 if usual > 1 else 6))

    months = deque(sorted(counts))
    while len(months) > 1 and is_stray(months[0], months[1]):
        months.popleft()
    while len(months) > 1 and is_stray(months[-1], months[-2]):
        months.pop()
    return months[0], month_end(months[-1])
