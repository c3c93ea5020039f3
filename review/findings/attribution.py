"""Which stay an anonymous credit was most likely for.

The books set such a credit against the oldest open stay. That keeps the balances right, and would hide a payout
that is overdue behind the payouts of later stays.
"""

import datetime as dt
from collections import defaultdict, deque
from decimal import Decimal
from itertools import islice

from ledger.choices import CategoryKind, Confidence
from ledger.entries import Chart, Entry
from ledger.money import CENT
from ledger.rows import NEW
from reservations.amounts import PAYOUT_WINDOW
from reservations.choices import LinkMethod
from reservations.linking import Linker
from reservations.mentions import Mentions
from reservations.rows import LinkRow, Stay, StayBook

_MAX_TRIED = 20


def likeliest_links(
    book: StayBook, live: list[Stay], paid: dict[int, Decimal], entries: list[Entry], chart: Chart, today: dt.date
) -> list[LinkRow]:
    """A credit of exactly one installment or guest payment goes to that stay, and the rest as in the books."""
    provisional = {link.transaction_id for link in book.links if link.method == LinkMethod.PROVISIONAL}
    if not provisional:
        return book.links
    credits = {entry.id: entry for entry in entries if entry.id in provisional}
    due = {stay.id: paid[stay.id] if stay.payments_reported else stay.net for stay in live}
    provisional -= _whole_and_exact(book.links, credits, due)
    firm = [link for link in book.links if link.transaction_id not in provisional]
    room = _left(due, firm)
    # An unsure credit for the very amount of a bill is that bill paid back.
    if unsure := [entry for entry in credits.values() if entry.confidence == Confidence.LOW]:
        bills = {-entry.amount for entry in entries if chart.category_kind[entry.category_id] == CategoryKind.EXPENSE}
        provisional -= {entry.id for entry in unsure if entry.amount in bills}
    short = {stay.id: stay for stay in live if room[stay.id] > 0 and not stay.settled_before_start}
    parts = {(row.amount, row.reservation_id) for row in book.installments if row.reservation_id in short}
    parts |= {(row.amount, row.reservation_id) for row in book.payments if row.reservation_id in short}
    by_amount: dict[Decimal, deque[Stay]] = defaultdict(deque)
    for amount, stay_id in sorted(parts, key=lambda part: (short[part[1]].check_out, part[1])):
        by_amount[amount].append(short[stay_id])

    def fitting(entry: Entry, amount: Decimal) -> Stay | None:
        stays = by_amount[amount]
        while stays and (room[stays[0].id] < amount - CENT or stays[0].check_out + PAYOUT_WINDOW < entry.date):
            stays.popleft()
        fits = (s for s in islice(stays, _MAX_TRIED) if s.booked_on <= entry.date and room[s.id] >= amount - CENT)
        return next(fits, None)

    decided = [link for link in firm if link.reservation_id in short]
    for entry in sorted((credits[one] for one in provisional), key=lambda entry: (entry.date, entry.id)):
        if stay := next(filter(None, (fitting(entry, entry.amount + odd) for odd in (0, CENT, -CENT))), None):
            room[stay.id] -= entry.amount
            decided.append(LinkRow(NEW, stay.id, entry.id, entry.date, entry.amount, LinkMethod.PROVISIONAL))

    involved = provisional | {link.transaction_id for link in decided}
    linker = Linker(list(short.values()), book.payments, Mentions([], ()), today)
    kept = [link._replace(method=LinkMethod.PERSON) for link in decided]  # the only links that it leaves alone
    linker.link([entry for entry in entries if entry.id in involved], chart, kept)
    moved = [link for link in linker.links.values() if link.transaction_id in provisional]
    return firm + moved


def _left(due: dict[int, Decimal], links: list[LinkRow]) -> dict[int, Decimal]:
    left = dict(due)
    for link in links:
        if link.amount > 0 and link.reservation_id in left:
            left[link.reservation_id] -= link.amount
    return left


def _whole_and_exact(links: list[LinkRow], credits: dict[int, Entry], due: dict[int, Decimal]) -> set[int]:
    """Credits that settle a stay to the cent with none of them split, as after its code has changed."""
    own = [link for link in links if link.transaction_id in credits]
    split = {link.reservation_id for link in own if link.amount != credits[link.transaction_id].amount}
    left = _left(due, links)
    return {link.transaction_id for link in own if link.reservation_id not in split and left[link.reservation_id] == 0}
