"""The links made so far, and how much each stay can still take."""

from collections import defaultdict
from decimal import Decimal

from ledger.choices import CategoryKind
from ledger.entries import Entry
from ledger.money import ZERO
from ledger.rows import NEW
from reservations.choices import LinkMethod, StayStatus
from reservations.payments import paid_by_stay
from reservations.position import Position
from reservations.rows import LinkRow, PaymentRow, Stay


class Tally:
    def __init__(self, stays: list[Stay], payments: list[PaymentRow]) -> None:
        self.links: dict[tuple[int, int], LinkRow] = {}  # by stay and transaction
        self.stays, self.payments = stays, payments
        self._paid = paid_by_stay(stays, payments)
        self._credited: dict[int, Decimal] = defaultdict(lambda: ZERO)
        self._deducted: dict[int, Decimal] = defaultdict(lambda: ZERO)
        self._undone: dict[int, Decimal] = defaultdict(lambda: ZERO)

    def add(self, entry: Entry, stay: Stay, amount: Decimal, method: LinkMethod) -> None:
        self.record(LinkRow(NEW, stay.id, entry.id, entry.date, amount, method))

    def record(self, link: LinkRow) -> None:
        earlier = self.links.get(link[1:3])
        self.links[link[1:3]] = link._replace(amount=earlier.amount + link.amount) if earlier else link
        (self._credited if link.amount > 0 else self._deducted)[link.reservation_id] += abs(link.amount)

    def position(self, stay: Stay) -> Position:
        net = stay.net if stay.status == StayStatus.BOOKED else stay.retained or ZERO
        return Position(
            net, self._paid[stay.id], self._credited[stay.id], self._deducted[stay.id], self._undone[stay.id]
        )

    def held(self, stay: Stay) -> Decimal:
        if stay.status == StayStatus.CANCELLED and stay.retained is None:
            return self.shortfall(stay)
        return min(self.shortfall(stay), self.outstanding(stay))

    def shortfall(self, stay: Stay) -> Decimal:
        """What the guest paid, or may have paid, and the manager has not passed on."""
        position = self.position(stay)
        return max(ZERO, (position.paid if stay.payments_reported else stay.net) - position.passed_on)

    def outstanding(self, stay: Stay) -> Decimal:
        return self.position(stay).outstanding

    def linked(self, stay: Stay) -> Decimal:
        return max(ZERO, self._credited[stay.id] - self._deducted[stay.id])

    def overpaid(self, stay: Stay) -> Decimal:
        return max(ZERO, self.linked(stay) - self._paid[stay.id])

    def open_stays(self) -> list[Stay]:
        return [
            stay
            for stay in self.stays
            if stay.is_live and not (stay.duplicate_of_id or stay.settled_before_start) and self.outstanding(stay)
        ]

    def weigh_deductions(self, deductions: dict[int, Entry], kinds: dict[int, str]) -> None:
        """Record how far each stay's credits stood above what its guest had paid, when a deduction came."""
        links: dict[int, list[LinkRow]] = {link.reservation_id: [] for link in self.links.values() if link.amount < 0}
        for link in self.links.values():
            links.get(link.reservation_id, []).append(link)
        payments: dict[int, list[PaymentRow]] = {stay_id: [] for stay_id in links}
        for payment in self.payments:
            payments.get(payment.reservation_id, []).append(payment)
        for stay_id, own in links.items():
            for link in own:
                if link.amount < 0:
                    # Estimated payments are dated when first seen, so only that day compares like with like.
                    day = deductions[link.transaction_id].first_seen
                    credited = sum(other.amount for other in own if other.amount > 0 and other.date <= day)
                    paid = sum(payment.amount for payment in payments[stay_id] if payment.date <= day)
                    undone = min(-link.amount, max(ZERO, credited - paid - self._undone[stay_id]))
                    entry = deductions[link.transaction_id]
                    if entry.adjusts_id and kinds[entry.category_id] == CategoryKind.RENT:
                        undone = -link.amount  # it was never passed on, whatever the guest paid
                    self._undone[stay_id] += undone
                    self.links[link[1:3]] = link._replace(undone=undone)
