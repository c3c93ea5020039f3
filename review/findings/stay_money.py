"""What the settled books say of each stay's money."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import cached_property

from ledger.choices import TransactionStatus
from ledger.doubts import Doubt, evidence
from ledger.entries import Chart, Entry
from ledger.money import ZERO
from reservations.mentions import Mentions
from reservations.payments import paid_by_stay
from reservations.position import Position
from reservations.rows import LinkRow, Stay, StayBook, stay_facts
from reservations.settle import first_day_with_lines
from review.findings.attribution import likeliest_links
from review.findings.stake import excused


def id_list(ids: Iterable[int]) -> str:
    """The evidence named `transactions`: those that a finding rests on."""
    return " ".join(map(str, sorted(set(ids))))


class StayMoney:
    def __init__(self, entries: list[Entry], chart: Chart, book: StayBook, today: dt.date) -> None:
        self.entries, self.chart, self.book = entries, chart, book
        self.lines_from = first_day_with_lines(entries, chart)
        self.start = max(self.lines_from, chart.start_date or self.lines_from)
        self.live = [stay for stay in book.stays if stay.is_live and not stay.duplicate_of_id]
        self.counted = [stay for stay in self.live if stay.check_out >= self.start]
        self.paid = paid_by_stay(book.stays, book.payments)
        self.links: dict[int, list[LinkRow]] = defaultdict(list)
        for link in likeliest_links(book, self.live, self.paid, entries, chart, today):
            self.links[link.reservation_id].append(link)

    def position(self, stay: Stay) -> Position:
        credited = deducted = undone = ZERO
        for link in self.links[stay.id]:
            if link.amount > 0:
                credited += link.amount
            else:
                deducted, undone = deducted - link.amount, undone + link.undone
        return Position(stay.net, self.paid[stay.id], credited, deducted, undone)

    def received(self, stay: Stay, passed_on: Decimal) -> Decimal:
        """From the guest. What was given back had been paid, and so had whatever the manager passed on."""
        return max(self.paid[stay.id] + self._refunded.get(stay.id, ZERO), passed_on)

    def charged(self, slug: str, counts: Callable[[Entry], bool] = lambda line: True) -> dict[int, Decimal]:
        """By stay: the statements' debits of a category that name it, less their reversals."""
        category_id = self.chart.category_id[slug]
        lines = {e.id for e in self.entries if e.category_id == category_id and e.statement_month and counts(e)}
        totals: dict[int, Decimal] = {}
        for link in self.book.links if lines else ():
            if link.transaction_id in lines:
                totals[link.reservation_id] = totals.get(link.reservation_id, ZERO) - link.amount
        return totals

    def finding(self, kind: str, stay: Stay, amount: Decimal, *key: object, **facts: object) -> Doubt:
        lines = [link.transaction_id for link in self.links[stay.id]]
        lines += [*self._withdrawn.get(stay.id, ()), *self._withdrawn.get(str(amount), ())]
        known = stay_facts(stay) | evidence(**facts, transactions=id_list(lines))
        return Doubt(kind, ":".join(map(str, (stay.id, *key))), amount, known, None, stay.id)

    def excuses(self) -> Iterator[Doubt]:
        """What was late or overcharged on a stay has not come back just because less is now due."""
        for stay in self.live:
            yield excused("payout_overdue", stay=stay.id, come=(passed_on := self.position(stay).passed_on))
            yield excused("installment_overdue", stay=stay.id, come=self.received(stay, passed_on))
        for stay in self.book.stays:
            if not stay.is_live or stay.duplicate_of_id:
                yield from (excused(kind, stay=stay.id) for kind in ("payout_overdue", "installment_overdue"))
                if all(link.amount > 0 for link in self.links[stay.id]):  # or it is judged by what was debited
                    yield excused("commission_overcharged", stay=stay.id)

    @cached_property
    def _refunded(self) -> dict[int, Decimal]:
        return self.charged("refund")

    @cached_property
    def _withdrawn(self) -> dict[int | str, list[int]]:
        """Void credits, which have no links, by the stay that they name or else by their amount."""
        void = [entry for entry in self.entries if entry.status == TransactionStatus.VOID and entry.amount > 0]
        if not void:
            return {}
        mentions = Mentions(self.book.stays, self.book.aliases)
        found: dict[int | str, list[int]] = defaultdict(list)
        for entry in void:
            named = mentions.by_code(entry.description) or mentions.by_guest(entry.description)
            keys: list[int | str] = [stay.id for stay in named]
            for key in keys or [str(entry.amount)]:
                found[key].append(entry.id)
        return found
