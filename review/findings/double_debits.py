"""A payout to the owners, or a channel's fee, debited twice.

Equal ones are often right: partners get equal parts, and a stay paid in halves has two fees.
"""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from ledger.entries import Entry
from ledger.text import wording
from review.findings.bills import Series
from review.findings.repeats import Repeat, is_in_a_statement, paid_again
from review.findings.stay_money import StayMoney

TOGETHER = dt.timedelta(days=6)  # a week is a rhythm
SINGLE_PAYOUTS_NEEDED = 2
_ROUND_SUM = 50
_BILLED_WITHIN = dt.timedelta(days=45)  # of the stay's arrival


def double_debits(money: StayMoney) -> list[Repeat]:
    lines: dict[int, list[Entry]] = {money.chart.category_id[slug]: [] for slug in ("owner_payout", "channel_fees")}
    for entry in money.entries:
        if entry.category_id in lines and entry.amount < 0 and is_in_a_statement(entry):
            lines[entry.category_id].append(entry)
    payouts, fees = (sorted(own, key=attrgetter("date", "id")) for own in lines.values())
    return [*_payouts(payouts), *_fees(fees, money)]


def _copies(lines: list[Entry]) -> list[Repeat]:
    """The same amount in the same words, from one source and within days."""
    alike: dict[object, list[Entry]] = defaultdict(list)
    for line in lines:
        alike[line.source_id, line.amount, wording(line.description)].append(line)
    pairs = (Repeat(*pair) for own in alike.values() for pair in pairwise(own))
    return [pair for pair in pairs if pair.days <= TOGETHER.days]


def _payouts(payouts: list[Entry]) -> Iterator[Repeat]:
    """Only where the owners have always been paid in one line. Round sums are draws, or a bank's limit."""
    for first, second in _copies(payouts):
        if second.amount % _ROUND_SUM == 0 or first.by_partner != second.by_partner:
            continue
        earlier = [line.date for line in payouts if line.date < first.date]
        if len(earlier) >= SINGLE_PAYOUTS_NEEDED and all(b - a > TOGETHER for a, b in pairwise(earlier)):
            yield Repeat(first, second)


def _fees(fees: list[Entry], money: StayMoney) -> Iterator[Repeat]:
    """Only where no second payment or stay can have caused the second fee."""
    stay_of = {link.transaction_id: link.reservation_id for link in money.book.links} if fees else {}
    yield from paid_again([Series("channel_fees", [fee for fee in fees if fee.id not in stay_of])])
    prices, charged = Counter(fee.amount for fee in fees), Counter((stay_of.get(fee.id), fee.amount) for fee in fees)
    for first, second in _copies(fees):
        if (stay_id := stay_of.get(second.id)) != stay_of.get(first.id):
            continue
        if stay_id is None:
            if prices[second.amount] == 2 and second.amount % 1 and not _has_equal_rents(second.date, money):
                yield Repeat(first, second)
        elif charged[stay_id, second.amount] > _payments_of(stay_id, money):
            charged[stay_id, second.amount] -= 1
            yield Repeat(first, second)


def _payments_of(stay_id: int, money: StayMoney) -> int:
    """How many there are known to be, by the payouts or by the guest's own."""
    paid = sum(row.reservation_id == stay_id and row.amount > 0 for row in money.book.payments)
    return max(1, paid, sum(link.amount > 0 for link in money.links[stay_id]))


def _has_equal_rents(day: dt.date, money: StayMoney) -> bool:
    rent = money.chart.category_id["revenue"]
    credits = [line.amount for line in money.entries if line.category_id == rent and abs(line.date - day) <= TOGETHER]
    nets = [stay.net for stay in money.live if abs(stay.check_in - day) <= _BILLED_WITHIN]
    return any(len(set(amounts)) < len(amounts) for amounts in (credits, nets))
