"""Which stay each credit or deduction belongs to, worked out afresh at every sync.

Surer links are made first, so that a vaguer credit takes only what they leave.
"""

import datetime as dt
import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal

from ledger.choices import CategoryKind, TransactionStatus
from ledger.doubts import Doubt, evidence
from ledger.entries import Chart, Entry
from ledger.money import ZERO
from reservations import offsets
from reservations.amounts import by_shortfall, link_by_amount, may_pay
from reservations.choices import LinkMethod
from reservations.identity import NET_MARGIN
from reservations.mentions import Mentions, days_in
from reservations.rows import InstallmentRow, LinkRow, PaymentRow, Stay
from reservations.tally import Tally

Room = Callable[[Stay], Decimal]


def _oldest_first(stays: Iterable[Stay]) -> list[Stay]:
    return sorted(stays, key=lambda stay: (not stay.is_live, stay.check_out, stay.id))


class Linker(Tally):
    def __init__(
        self,
        stays: list[Stay],
        payments: list[PaymentRow],
        mentions: Mentions,
        today: dt.date,
        installments: Sequence[InstallmentRow] = (),
    ) -> None:
        super().__init__(stays, payments)
        self.doubts: list[Doubt] = []
        self._mentions, self._today, self._installments = mentions, today, installments

    def link(
        self, entries: list[Entry], chart: Chart, stored: list[LinkRow], stated: Mapping[int, Stay] | None = None
    ) -> None:
        """`stated` is the stay that the source itself gives for a transaction."""
        kinds = chart.category_kind
        wanted = {row.id for row in chart.categories if row.kind in (CategoryKind.RENT, CategoryKind.DEDUCTION)}
        moved = {pk for e in offsets.taking_back_income(entries, chart) for pk in (e.id, e.other_side_id)}
        entries = [e for e in entries if e.category_id in wanted and e.status != TransactionStatus.VOID]
        deductions = {entry.id: entry for entry in entries if entry.amount < 0}
        entries = self._keep_decisions(entries, stored)

        shared, unnamed, given_back, fees, refunds = [], [], [], list[Entry](), list[Entry]()
        for entry in sorted(entries, key=lambda entry: (entry.date, entry.id)):
            if entry.deposit_released or entry.id in moved:
                continue
            named = self._mentions.by_code(entry.description)
            if stated and (own := stated.get(entry.id)) and own not in named:
                named = [own]
            is_refund = entry.amount < 0 and entry.category_id == chart.category_id["refund"]
            if len(named) == 1 and is_refund and named[0].is_live and not named[0].payments_reported:
                given_back.append((entry, named[0]))
            elif len(named) == 1:
                self.add(entry, named[0], entry.amount, LinkMethod.CODE)
            elif named:
                shared.append((entry, named))
            elif entry.amount > 0 and kinds[entry.category_id] == CategoryKind.RENT:
                unnamed.append(entry)
            elif entry.amount < 0:
                (refunds if is_refund else fees).append(entry)
        for entry, named in shared:
            self._share(entry, named, LinkMethod.CODE)
        if deductions:
            self.weigh_deductions(deductions, kinds)
        if unnamed:
            rent = [entry for entry in entries if entry.amount > 0]
            anonymous, by_code = self._link_unnamed(unnamed)
            waiting = self._link_unknown_codes(by_code)
            anonymous = self._offset(anonymous, fees, refunds)
            anonymous = offsets.less_monthly_commission(anonymous, rent, fees, self.stays)
            anonymous = link_by_amount(self, anonymous, self._installments)
            self._link_revalued(waiting)
            self._set_provisionally(anonymous)
        for entry, stay in given_back:
            # No source says what this guest paid. One whose whole net came through owes nothing more after a refund.
            beyond = self.linked(stay) - stay.net
            if part := -entry.amount if beyond < 0 else min(-entry.amount, beyond):
                self.add(entry, stay, -part, LinkMethod.CODE)

    def _keep_decisions(self, entries: list[Entry], stored: list[LinkRow]) -> list[Entry]:
        """Keep the links that a person made, and return the entries still to be linked."""
        decided: dict[int, list[LinkRow]] = defaultdict(list)
        for link in stored:
            if link.method == LinkMethod.PERSON:
                decided[link.transaction_id].append(link)
        for entry in entries if decided else ():
            if links := decided.get(entry.id):
                for link in links:
                    self.record(link._replace(date=entry.date))
                if gap := abs(entry.amount - sum(link.amount for link in links)):
                    self._doubt("link_outdated", entry, gap)
        return [entry for entry in entries if entry.id not in decided]

    def _link_unnamed(self, entries: list[Entry]) -> tuple[list[Entry], list[list[Entry]]]:
        """Returns the credits that say nothing of any stay, and those of each unknown code."""
        by_unknown_code: dict[str, list[Entry]] = defaultdict(list)
        anonymous: list[Entry] = []
        for entry in entries:
            code = self._mentions.unknown_code(entry.description) or entry.source_stay or None
            if not self._link_by_guest_or_dates(entry, must_fit=code is not None):
                (by_unknown_code[code] if code else anonymous).append(entry)
        return anonymous, list(by_unknown_code.values())

    def _offset(self, credits: list[Entry], fees: list[Entry], refunds: list[Entry]) -> list[Entry]:
        """Link the credits that a deduction explains, and return the others."""
        for explain, deductions, stays in (
            (offsets.gross_payouts, fees, self.open_stays() if fees else []),
            (offsets.returned_advances, refunds, self.stays),
        ):
            explained = set()
            for lines, stay in explain(credits, deductions, stays) if credits and deductions else ():
                for entry in lines:
                    self.add(entry, stay, entry.amount, LinkMethod.AMOUNT)
                    explained.add(entry.id)
            credits = [credit for credit in credits if credit.id not in explained]
        return credits

    def _link_by_guest_or_dates(self, entry: Entry, *, must_fit: bool) -> bool:
        method, named = LinkMethod.GUEST, self._mentions.by_guest(entry.description)
        if not named:
            method, named = LinkMethod.DATES, self._mentions.by_dates(entry.description, entry.date)
        if not named or (must_fit and sum(map(self.held, named)) < entry.amount):
            return False
        days = days_in(entry.description)
        for narrows in (
            lambda stay: stay.booked_on <= entry.date,
            lambda stay: (stay.check_in.month, stay.check_in.day) in days,
            lambda stay: self.held(stay) == entry.amount,
        ):
            named = list(filter(narrows, named)) or named
        self._share(entry, named, method)
        return True

    def _link_unknown_codes(self, by_code: list[list[Entry]]) -> list[list[Entry]]:
        """Link a code's credits if they are exactly what a finished stay is short of, and return the others.

        That is how they look when the stay's code changed before any sync had seen it.
        """
        short_of = by_shortfall(self, self.open_stays()) if by_code else {}
        waiting = []
        for entries in by_code:
            last = entries[-1].date
            total = sum((entry.amount for entry in entries), ZERO)
            fits = [
                stay
                for stay in short_of.get(total, ())
                if may_pay(last, stay) and stay.check_out < self._today and self.shortfall(stay) == total
            ]
            if fits:
                self._link_code(entries, min(fits, key=lambda stay: abs(stay.check_out - last)))
            else:
                waiting.append(entries)
        return waiting

    def _link_revalued(self, by_code: list[list[Entry]]) -> None:
        """The value may have changed with the code. With no paid total to go by, one near stay with no credit fits."""
        bare = (
            [s for s in self.open_stays() if not s.payments_reported and s.check_out < self._today] if by_code else []
        )
        for entries in by_code:
            total = sum(entry.amount for entry in entries)
            near = (stay for stay in bare if abs(stay.net - total) <= stay.net * NET_MARGIN and not self.linked(stay))
            fits = [stay for stay in near if may_pay(entries[0].date, stay) and may_pay(entries[-1].date, stay)]
            self._link_code(entries, fits[0] if len(fits) == 1 else None)

    def _link_code(self, entries: list[Entry], stay: Stay | None) -> None:
        for entry in entries:
            if stay:
                self.add(entry, stay, entry.amount, LinkMethod.PROVISIONAL)
            self._doubt("provisional_link" if stay else "unmatched_payout", entry, entry.amount)

    def _set_provisionally(self, entries: list[Entry]) -> None:
        """Set each credit against the stays booked by then, oldest first, so that it never counts twice."""
        to_come = sorted(self.open_stays(), key=lambda stay: stay.booked_on, reverse=True) if entries else []
        queues: list[tuple[Room, list[tuple[dt.date, int, Stay]]]] = [
            (self.held, []),
            (self.outstanding, []),
        ]
        for entry in entries:
            while to_come and to_come[-1].booked_on <= entry.date:
                stay = to_come.pop()
                for _, queue in queues:
                    heapq.heappush(queue, (stay.check_out, stay.id, stay))
            rest, is_past = entry.amount, True
            for room, queue in queues:
                while rest and queue:
                    stay = queue[0][2]
                    is_past &= stay.check_out < self._today or not room(stay)
                    rest = self._fill(entry, rest, stay, room, LinkMethod.PROVISIONAL)
                    if rest:
                        heapq.heappop(queue)
            if rest:
                self._doubt("unmatched_payout", entry, rest)
            if rest < entry.amount:
                # Those that only pay stays that are over are one question. Any other changes what is still to come.
                like = {"like": f"past:{entry.property_id}"} if is_past and not rest else {}
                self._doubt("provisional_link", entry, entry.amount - rest, **like)

    def _share(self, entry: Entry, stays: list[Stay], method: LinkMethod) -> None:
        """Oldest checkout first: up to what each guest has paid, then up to each net."""
        stays = _oldest_first(stays)
        rooms = (self.held, self.outstanding) if entry.amount > 0 else (self.overpaid, self.linked)
        rest = abs(entry.amount)
        for room in rooms:
            for stay in stays:
                rest = self._fill(entry, rest, stay, room, method)
        if rest:
            last = next((stay for stay in reversed(stays) if stay.is_live), stays[-1])
            self.add(entry, last, rest.copy_sign(entry.amount), method)

    def _fill(self, entry: Entry, rest: Decimal, stay: Stay, room: Room, method: LinkMethod) -> Decimal:
        if part := min(rest, room(stay)):
            self.add(entry, stay, part.copy_sign(entry.amount), method)
        return rest - part

    def _doubt(self, kind: str, entry: Entry, amount: Decimal, **more: str) -> None:
        if entry.status == TransactionStatus.POSTED:
            facts = evidence(date=entry.date, description=entry.description, **more)
            self.doubts.append(Doubt(kind, str(entry.id), amount, facts, entry.id))
