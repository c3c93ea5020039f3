"""Which stay each credit or deduction belongs to, worked out afresh at every sync.

Surer links are made first, so that a vaguer credit takes only what they leave.
"""

import datetime as dt
import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal

from ledger.choices import CategoryKind, TransactionStatus
from ledger.doubts import Doubt, evidence
from ledger.entries import Chart, Entry
from ledger.money import ZERO
from ledger.rows import NEW
from reservations import offsets
from reservations.choices import LinkMethod, StayStatus
from reservations.mentions import Mentions, days_in
from reservations.payments import paid_by_stay
from reservations.position import Position
from reservations.rows import LinkRow, PaymentRow, Stay

# How long after checkout a payout can still be recognized by its amount alone.
PAYOUT_WINDOW = dt.timedelta(days=90)

Room = Callable[[Stay], Decimal]


def _oldest_first(stays: Iterable[Stay]) -> list[Stay]:
    return sorted(stays, key=lambda stay: (not stay.is_live, stay.check_out, stay.id))


class Linker:
    def __init__(self, stays: list[Stay], payments: list[PaymentRow], mentions: Mentions, today: dt.date) -> None:
        self.links: dict[tuple[int, int], LinkRow] = {}  # by stay and transaction
        self.doubts: list[Doubt] = []
        self._stays = stays
        self._payments = payments
        self._paid = paid_by_stay(stays, payments)
        self._mentions = mentions
        self._today = today
        self._credited: dict[int, Decimal] = defaultdict(lambda: ZERO)
        self._deducted: dict[int, Decimal] = defaultdict(lambda: ZERO)
        self._undone: dict[int, Decimal] = defaultdict(lambda: ZERO)

    def position(self, stay: Stay) -> Position:
        net = stay.net if stay.status == StayStatus.BOOKED else stay.retained or ZERO
        return Position(
            net, self._paid[stay.id], self._credited[stay.id], self._deducted[stay.id], self._undone[stay.id]
        )

    def link(
        self, entries: list[Entry], chart: Chart, stored: list[LinkRow], stated: Mapping[int, Stay] | None = None
    ) -> None:
        """`stated` is the stay that the source itself gives for a transaction."""
        kinds = chart.category_kind
        wanted = {row.id for row in chart.categories if row.kind in (CategoryKind.RENT, CategoryKind.DEDUCTION)}
        entries = [e for e in entries if e.category_id in wanted and e.status != TransactionStatus.VOID]
        deductions = {entry.id: entry for entry in entries if entry.amount < 0}
        entries = self._keep_decisions(entries, stored)

        shared, unnamed, fees, refunds = [], [], list[Entry](), list[Entry]()
        for entry in sorted(entries, key=lambda entry: (entry.date, entry.id)):
            if entry.deposit_released:
                continue
            named = self._mentions.by_code(entry.description)
            if stated and (own := stated.get(entry.id)) and own not in named:
                named = [own]
            if len(named) == 1:
                self._add(entry, named[0], entry.amount, LinkMethod.CODE)
            elif named:
                shared.append((entry, named))
            elif entry.amount > 0 and kinds[entry.category_id] == CategoryKind.RENT:
                unnamed.append(entry)
            elif entry.amount < 0:
                (refunds if entry.category_id == chart.category_id["refund"] else fees).append(entry)
        for entry, named in shared:
            self._share(entry, named, LinkMethod.CODE)
        if deductions:
            self._weigh_deductions(deductions, kinds)
        if unnamed:
            rent = [entry for entry in entries if entry.amount > 0]
            anonymous = self._offset(self._link_unnamed(unnamed), fees, refunds)
            anonymous = offsets.less_monthly_commission(anonymous, rent, fees, self._stays)
            self._set_provisionally(self._link_by_amount(anonymous))

    def _weigh_deductions(self, deductions: dict[int, Entry], kinds: dict[int, str]) -> None:
        """Record how far each stay's credits stood above what its guest had paid, when a deduction came."""
        links: dict[int, list[LinkRow]] = {link.reservation_id: [] for link in self.links.values() if link.amount < 0}
        for link in self.links.values():
            links.get(link.reservation_id, []).append(link)
        payments: dict[int, list[PaymentRow]] = {stay_id: [] for stay_id in links}
        for payment in self._payments:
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

    def _keep_decisions(self, entries: list[Entry], stored: list[LinkRow]) -> list[Entry]:
        """Keep the links that a person made, and return the entries still to be linked."""
        decided: dict[int, list[LinkRow]] = defaultdict(list)
        for link in stored:
            if link.method == LinkMethod.PERSON:
                decided[link.transaction_id].append(link)
        for entry in entries if decided else ():
            if links := decided.get(entry.id):
                for link in links:
                    self._record(link._replace(date=entry.date))
                if gap := abs(entry.amount - sum(link.amount for link in links)):
                    self._doubt("link_outdated", entry, gap)
        return [entry for entry in entries if entry.id not in decided]

    def _link_unnamed(self, entries: list[Entry]) -> list[Entry]:
        """Returns the credits that say nothing of any stay."""
        by_unknown_code: dict[str, list[Entry]] = defaultdict(list)
        anonymous: list[Entry] = []
        for entry in entries:
            code = self._mentions.unknown_code(entry.description) or entry.source_stay or None
            if not self._link_by_guest_or_dates(entry, must_fit=code is not None):
                (by_unknown_code[code] if code else anonymous).append(entry)
        self._link_unknown_codes(by_unknown_code)
        return anonymous

    def _offset(self, credits: list[Entry], fees: list[Entry], refunds: list[Entry]) -> list[Entry]:
        """Link the credits that a deduction explains, and return the others."""
        for explain, deductions, stays in (
            (offsets.gross_payouts, fees, self._open_stays() if fees else []),
            (offsets.returned_advances, refunds, self._stays),
        ):
            explained = set()
            for credit, deduction, stay in explain(credits, deductions, stays) if credits and deductions else ():
                self._add(credit, stay, credit.amount, LinkMethod.AMOUNT)
                self._add(deduction, stay, deduction.amount, LinkMethod.AMOUNT)
                explained.add(credit.id)
            credits = [credit for credit in credits if credit.id not in explained]
        return credits

    def _link_by_guest_or_dates(self, entry: Entry, *, must_fit: bool) -> bool:
        method, named = LinkMethod.GUEST, self._mentions.by_guest(entry.description)
        if not named:
            method, named = LinkMethod.DATES, self._mentions.by_dates(entry.description, entry.date)
        if not named or (must_fit and sum(map(self._held, named)) < entry.amount):
            return False
        days = days_in(entry.description)
        for narrows in (
            lambda stay: stay.booked_on <= entry.date,
            lambda stay: (stay.check_in.month, stay.check_in.day) in days,
            lambda stay: self._held(stay) == entry.amount,
        ):
            named = list(filter(narrows, named)) or named
        self._share(entry, named, method)
        return True

    def _link_unknown_codes(self, by_code: dict[str, list[Entry]]) -> None:
        """Credits wait for their stay, unless they are exactly what a finished stay is short of.

        That is how they look when the stay's code changed before any sync had seen it.
        """
        short_of = self._open_stays_by_shortfall() if by_code else {}
        for entries in by_code.values():
            last = entries[-1].date
            total = sum((entry.amount for entry in entries), ZERO)
            fits = [
                stay
                for stay in short_of.get(total, ())
                if stay.booked_on <= last <= stay.check_out + PAYOUT_WINDOW
                and stay.check_out < self._today
                and self._shortfall(stay) == total
            ]
            stay = min(fits, key=lambda stay: abs(stay.check_out - last), default=None)
            for entry in entries:
                if stay:
                    self._add(entry, stay, entry.amount, LinkMethod.PROVISIONAL)
                self._doubt("provisional_link" if stay else "unmatched_payout", entry, entry.amount)

    def _link_by_amount(self, entries: list[Entry]) -> list[Entry]:
        """Link a credit that is exactly what one stay, and no other, is short of."""
        short_of = self._open_stays_by_shortfall() if entries else {}
        left = []
        for entry in entries:
            fits = [
                stay
                for stay in short_of.get(entry.amount, ())
                if stay.booked_on <= entry.date <= stay.check_out + PAYOUT_WINDOW
                and self._shortfall(stay) == entry.amount
            ]
            if len(fits) == 1:
                self._add(entry, fits[0], entry.amount, LinkMethod.AMOUNT)
            else:
                left.append(entry)
        return left

    def _set_provisionally(self, entries: list[Entry]) -> None:
        """Set each credit against the stays booked by then, oldest first, so that it never counts twice."""
        to_come = sorted(self._open_stays(), key=lambda stay: stay.booked_on, reverse=True) if entries else []
        queues: list[tuple[Room, list[tuple[dt.date, int, Stay]]]] = [
            (self._held, []),
            (self._outstanding, []),
        ]
        for entry in entries:
            while to_come and to_come[-1].booked_on <= entry.date:
                stay = to_come.pop()
                for _, queue in queues:
                    heapq.heappush(queue, (stay.check_out, stay.id, stay))
            rest = entry.amount
            for room, queue in queues:
                while rest and queue:
                    rest = self._fill(entry, rest, queue[0][2], room, LinkMethod.PROVISIONAL)
                    if rest:
                        heapq.heappop(queue)
            if rest:
                self._doubt("unmatched_payout", entry, rest)
            if rest < entry.amount:
                self._doubt("provisional_link", entry, entry.amount - rest)

    def _share(self, entry: Entry, stays: list[Stay], method: LinkMethod) -> None:
        """Oldest checkout first: up to what each guest has paid, then up to each net."""
        stays = _oldest_first(stays)
        rooms = (self._held, self._outstanding) if entry.amount > 0 else (self._overpaid, self._passed_on)
        rest = abs(entry.amount)
        for room in rooms:
            for stay in stays:
                rest = self._fill(entry, rest, stay, room, method)
        if rest:
            last = next((stay for stay in reversed(stays) if stay.is_live), stays[-1])
            self._add(entry, last, rest.copy_sign(entry.amount), method)

    def _fill(self, entry: Entry, rest: Decimal, stay: Stay, room: Room, method: LinkMethod) -> Decimal:
        if part := min(rest, room(stay)):
            self._add(entry, stay, part.copy_sign(entry.amount), method)
        return rest - part

    def _held(self, stay: Stay) -> Decimal:
        if stay.status == StayStatus.CANCELLED and stay.retained is None:
            return self._shortfall(stay)
        return min(self._shortfall(stay), self._outstanding(stay))

    def _shortfall(self, stay: Stay) -> Decimal:
        """What the guest paid and the manager has not passed on, as far as is known."""
        position = self.position(stay)
        return max(ZERO, position.paid - position.passed_on) if stay.payments_reported else position.outstanding

    def _outstanding(self, stay: Stay) -> Decimal:
        return self.position(stay).outstanding

    def _passed_on(self, stay: Stay) -> Decimal:
        return max(ZERO, self._credited[stay.id] - self._deducted[stay.id])

    def _overpaid(self, stay: Stay) -> Decimal:
        return max(ZERO, self._passed_on(stay) - self._paid[stay.id])

    def _open_stays(self) -> list[Stay]:
        return [
            stay
            for stay in self._stays
            if stay.is_live and not (stay.duplicate_of_id or stay.settled_before_start) and self._outstanding(stay)
        ]

    def _open_stays_by_shortfall(self) -> dict[Decimal, list[Stay]]:
        stays: dict[Decimal, list[Stay]] = defaultdict(list)
        for stay in self._open_stays():
            stays[self._shortfall(stay)].append(stay)
        return stays

    def _add(self, entry: Entry, stay: Stay, amount: Decimal, method: LinkMethod) -> None:
        self._record(LinkRow(NEW, stay.id, entry.id, entry.date, amount, method))

    def _record(self, link: LinkRow) -> None:
        earlier = self.links.get(link[1:3])
        self.links[link[1:3]] = link._replace(amount=earlier.amount + link.amount) if earlier else link
        (self._credited if link.amount > 0 else self._deducted)[link.reservation_id] += abs(link.amount)

    def _doubt(self, kind: str, entry: Entry, amount: Decimal) -> None:
        if entry.status == TransactionStatus.POSTED:
            facts = evidence(date=entry.date, description=entry.description)
            self.doubts.append(Doubt(kind, str(entry.id), amount, facts, entry.id))
