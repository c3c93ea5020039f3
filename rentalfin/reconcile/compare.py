"""A file and the books, side by side."""

import datetime as dt
import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from django.utils.translation import gettext as _

from ledger.choices import MONEY_ACCOUNTS, AccountKind, TransactionStatus
from ledger.errors import RentalfinError
from ledger.files.content import Movement
from ledger.money import ZERO
from ledger.months import first_day_of, month_end, month_of
from ledger.text import wording
from rentalfin.models import Comparison, Upload
from rentalfin.reconcile.channel import compare_stays
from rentalfin.reports.base import consistent
from rentalfin.reports.freshness import report_day
from rentalfin.sync.books import Books, load_books
from rentalfin.sync.imports.accounts import Accounts, declared_payouts
from rentalfin.sync.imports.choices import Choices
from rentalfin.sync.imports.run import refuse_obstacles
from rentalfin.sync.imports.selection import Selection, select
from reservations.files.content import FileContent, FileKind
from review.models import MatchDecision, Verdict
from review.reconcile.pairs import Decisions, Item, Pair, Period, Status, differences_first
from review.reconcile.payouts import match_payouts
from review.reconcile.period import period_of
from review.reconcile.report import match, sure_category
from review.reconcile.transfers import item_of


@dataclass
class Reconciliation:
    """In every pair the file is the `report`, whatever kind of file it is."""

    books: Books
    kind: str
    period: Period
    part: Selection
    pairs: list[Pair]
    decisions: list[MatchDecision]
    places: dict[str, str]  # of the file's items
    spare: list[Pair]  # lone credits that are no differences, but that a person may match

    @cached_property
    def _accepted(self) -> dict[tuple[frozenset[str], frozenset[str], Decimal], MatchDecision]:
        return {
            (frozenset(one.report_keys), frozenset(one.book_keys), one.difference): one
            for one in self.decisions
            if one.verdict == Verdict.ACCEPT
        }

    def acceptance(self, pair: Pair) -> MatchDecision | None:
        """It lapses when the difference changes."""
        if not self._accepted:
            return None
        ours, theirs = (frozenset(item.key for item in side) for side in (pair.report, pair.books))
        return self._accepted.get((ours, theirs, pair.difference))

    def unsettled(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.status != Status.OK and not self.acceptance(pair)]

    def summary(self) -> dict[str, int]:
        counts = Counter(pair.status for pair in self.pairs)
        return {status.value: counts[status] for status in (Status.OK, *Status)}

    def totals(self) -> tuple[Decimal, Decimal]:
        """Of the file's lines, and of the books'. The differences add up to the gap between them."""
        in_file = sum((item.amount for pair in self.pairs for item in pair.report), ZERO)
        return in_file, sum((item.amount for pair in self.pairs for item in pair.books), ZERO)

    def month_of(self, pair: Pair) -> dt.date:
        first, last = self.period
        return month_of(min(max((pair.books or pair.report)[0].date, first), last))


def _keyed(rows: Iterable[Movement]) -> Iterable[tuple[Item, str]]:
    """Named by content, so that decisions outlive a corrected file."""
    seen: Counter[str] = Counter()
    for row in rows:
        digest = hashlib.blake2s(f"{row.date} {row.amount:.2f} {wording(row.description)}".encode()).hexdigest()[:16]
        seen[digest] += 1
        yield Item(f"{digest}-{seen[digest]}", row.date, row.amount, row.description), row.place


def decisions_in_force(upload: Upload) -> list[MatchDecision]:
    return list(upload.property.match_decisions.filter(is_active=True).order_by("-pk"))


@consistent
def compare(upload: Upload, content: FileContent, books: Books | None = None) -> Reconciliation:
    """`books` are the property's, for a caller that has them and holds their lock."""
    property, choices = upload.property, Choices(**upload.options)
    today, books = report_day([property])[0], books or load_books(property)
    if content.kind != FileKind.STATEMENT and not any(stay.has_money for stay in content.stays):
        raise RentalfinError(_("The file has no amounts to compare. Import it, and its stays are checked in findings."))
    part = select(content, property, choices, None)
    refuse_obstacles(content, part.unreadable, choices, bytes(upload.document.content))
    stored = decisions_in_force(upload)
    decisions = Decisions(
        [(one.report_keys, one.book_keys) for one in stored if one.verdict == Verdict.MATCH],
        {(a, b) for one in stored if one.verdict == Verdict.UNMATCH for a in one.report_keys for b in one.book_keys},
    )
    month = first_day_of(choices.month) if choices.month else None
    asked = (month, month_end(month)) if month else None

    if content.kind != FileKind.STATEMENT:
        stays = [stay for stay in part.stays if not month or month_of(stay.record.check_out) == month]
        pairs, places, credits = compare_stays(stays, books, decisions, today)
        days = [stay.record.check_out for stay in stays]
        covered = asked or (min(days, default=today), max(days, default=today))
        return Reconciliation(
            books, Comparison.CHANNEL, covered, part, pairs, stored, places, [Pair((), (item,)) for item in credits]
        )

    keyed = list(_keyed(part.movements))
    items, places = [item for item, _place in keyed], {item.key: place for item, place in keyed}
    if not (period := period_of(items)):
        raise RentalfinError(_("The file has no lines to compare."))
    kind = upload.comparison or _kind(upload, content, part, books)
    if kind == Comparison.BANK:
        pairs, deposits = _against_payouts(items, books, decisions, asked)
        days = [item.date for item in items]
        spare = [Pair((item,), ()) for item in deposits]
        return Reconciliation(books, kind, asked or (min(days), max(days)), part, pairs, stored, places, spare)
    if asked and period != asked:
        items = [item for item in items if month_of(item.date) == month]
        if not items:
            raise RentalfinError(_("The file has no lines of %(month)s.") % {"month": choices.month})
    period = asked or period
    pairs = match(items, _managers_lines(books), decisions, period, sure_category(books.categorizer))
    return Reconciliation(books, kind, period, part, pairs, stored, places, [])


def _kind(upload: Upload, content: FileContent, part: Selection, books: Books) -> str:
    is_banks = content.layout == "OFX" or Accounts(upload.property, books, part.movements).is_a_banks(part.movements)
    return Comparison.BANK if is_banks else Comparison.REPORT


def _managers_lines(books: Books) -> list[Item]:
    """Or, where no manager holds the money, those of the owner's own accounts."""
    kinds = books.chart.kind_of_source
    opening = books.chart.category_id["opening_balance"]
    lines = [e for e in books.entries if e.status != TransactionStatus.VOID and e.category_id != opening]
    held = [entry for entry in lines if kinds[entry.source_id] == AccountKind.MANAGER]
    return list(map(item_of, held or (entry for entry in lines if kinds[entry.source_id] in MONEY_ACCOUNTS)))


def _against_payouts(
    items: list[Item], books: Books, decisions: Decisions, asked: Period | None
) -> tuple[list[Pair], list[Item]]:
    """The pairs, and the deposits that are no payout's."""
    turned = Decisions([(b, a) for a, b in decisions.matched], {(b, a) for a, b in decisions.forbidden})
    covered = month_of(min(item.date for item in items)), max(item.date for item in items)
    found = match_payouts(declared_payouts(books), items, turned, covered)
    paid = {item.key for pair in found for item in pair.books}
    pairs = [
        Pair(pair.books, pair.report, pair.reason)
        for pair in found
        if not asked or asked[0] <= pair.report[0].date <= asked[1]
    ]
    return differences_first(pairs), [item for item in items if item.amount > 0 and item.key not in paid]
