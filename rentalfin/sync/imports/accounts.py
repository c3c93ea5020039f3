"""Which account a file's rows are of."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from ledger.choices import MONEY_ACCOUNTS, AccountKind, CategoryKind, TransactionStatus
from ledger.entries import Entry
from ledger.errors import RentalfinError
from ledger.files.content import Movement
from ledger.models import Account, Property
from ledger.setup import managers_account
from ledger.text import fold, words
from rentalfin.sync.books import Books
from rentalfin.sync.imports.choices import ACCOUNT, UndecidedError, recall
from rentalfin.sync.imports.selection import Selection
from reservations.files.content import FileContent, FileKind
from review.reconcile.pairs import Item, Status
from review.reconcile.payouts import match_payouts
from review.reconcile.transfers import item_of

_BANK = gettext_noop("Bank")
_KIND_WORDS = {
    AccountKind.MANAGER: {"manager", "pms", "gestor", "gestora", "administradora", "administrador"},
    AccountKind.CASH: {"cash", "dinheiro"},
}


class Destination(NamedTuple):
    account: Account  # not saved, if it is new
    rows: list[Movement]
    memo: str = ""  # by which the next such file finds the account


def middle_day(rows: list[Movement]) -> dt.date:
    """It tells whose statement this is, though a few lines may be from the other side of a change of manager."""
    return sorted(row.date for row in rows)[len(rows) // 2] if rows else dt.date.max


class Accounts:
    def __init__(self, property: Property, books: Books, rows: list[Movement]) -> None:
        self._property, self._books = property, books
        self._all = list(property.accounts.order_by("pk"))
        self.managers = managers_account(property, middle_day(rows))
        self.lines: dict[int, list[Entry]] = defaultdict(list)  # of statements, by account
        for entry in books.entries:
            if entry.statement_month and entry.is_stated:
                self.lines[books.chart.account_of_source[entry.source_id]].append(entry)

    def destinations(self, content: FileContent, part: Selection, name: str) -> list[Destination]:
        if content.kind == FileKind.CHANNEL:
            payouts = [row._replace(amount=-row.amount, category="transfer") for row in part.payouts]
            return [Destination(self._named(name or content.channel, AccountKind.CHANNEL), part.movements + payouts)]
        by_number: dict[str, list[Movement]] = defaultdict(list)
        is_ofx = content.layout == "OFX"
        for row in part.movements:
            by_number[row.account if is_ofx and not name else ""].append(row)
        remembered = recall(self._property.workspace_id, ACCOUNT)
        found = []
        for number, rows in by_number.items():
            memo = (
                f"{self._property.pk}:OFX:{rows[0].account}" if is_ofx else f"{self._property.pk}:{content.signature}"
            )
            known = next((account for account in self._all if account.pk == remembered.get(memo)), None)
            if name:
                account = self._named(name, AccountKind.BANK)
            elif is_ofx:
                numbered = {pk for key, pk in remembered.items() if key.startswith(f"{self._property.pk}:OFX:")}
                account = known or self._overlapping(rows, numbered) or self._numbered(number)
            else:
                account = self._overlapping(rows) or self._receiving(rows, known) or known or self._managers(rows)
            found.append(Destination(account, rows, memo))
        return found

    def is_a_banks(self, rows: list[Movement]) -> bool:
        account = self._overlapping(rows) or self._receiving(rows, None)
        return bool(account and account.kind == AccountKind.BANK)

    def _named(self, name: str, kind_if_new: str) -> Account:
        for account in self._all:
            if fold(name) in (fold(account.name), fold(str(account))):
                if account.kind not in MONEY_ACCOUNTS:
                    raise RentalfinError(_("“%(name)s” is not an account that holds money.") % {"name": name})
                return account
        kind = next((kind for kind, said in _KIND_WORDS.items() if said & set(words(fold(name)))), kind_if_new)
        if kind == AccountKind.MANAGER:
            return self.managers
        self._all.append(account := Account(property=self._property, name=name[:200], kind=kind))
        return account

    def _numbered(self, number: str) -> Account:
        return self._named(f"{_(_BANK)} {number}" if number else _BANK, AccountKind.BANK)

    def _overlapping(self, rows: list[Movement], but: Collection[int] = ()) -> Account | None:
        """The account that already has most of the file's lines, on the days that both cover."""
        if not self.lines:
            return None
        theirs = Counter((row.date, row.amount) for row in rows)
        first, last = min(theirs)[0], max(theirs)[0]
        best, most = None, 0
        for account in (account for account in self._all if account.pk in self.lines and account.pk not in but):
            ours = Counter((line.source_date, line.source_amount) for line in self.lines[account.pk])
            since, until = max(first, min(ours)[0]), min(last, max(ours)[0])
            in_both = (sum(n for (day, _amount), n in side.items() if since <= day <= until) for side in (ours, theirs))
            if (shared := (ours & theirs).total()) > most and shared * 2 >= min(in_both):
                best, most = account, shared
        return best

    def _receiving(self, rows: list[Movement], known: Account | None) -> Account | None:
        """A statement in which the manager's or a channel's payouts arrive is a bank's."""
        if not (payouts := declared_payouts(self._books)):
            return None
        deposits = [Item(row.place, row.date, row.amount, row.description) for row in rows]
        if not any(pair.status == Status.OK for pair in match_payouts(payouts, deposits)):
            return None
        return known if known and known.kind == AccountKind.BANK else self._named(_BANK, AccountKind.BANK)

    def _managers(self, rows: list[Movement]) -> Account:
        books, first, last = self._books, min(row.date for row in rows), max(row.date for row in rows)
        for channel in (account for account in self._all if account.kind == AccountKind.CHANNEL):
            if any(first <= line.date <= last for line in self.lines.get(channel.pk, ())) and any(
                books.chart.category_kind[books.categorizer.decide(row.description, is_credit=True).category_id]
                == CategoryKind.RENT
                for row in rows
                if row.amount > 0
            ):
                message = _(
                    "The books have rent from %(channel)s on these days, which this file may repeat. If the manager "
                    "receives it, undo that import first. Otherwise name this file's account."
                )
                raise UndecidedError(message % {"channel": channel}, "account")
        return self.managers


def declared_payouts(books: Books) -> list[Item]:
    """What the manager or a channel says that it sent to the owners."""
    chart = books.chart
    categories = chart.category_id["owner_payout"], chart.category_id["transfer"]
    return [
        item_of(entry)
        for entry in books.entries
        if (entry.category_id in categories or entry.other_side_id)
        and entry.amount < 0
        and entry.status != TransactionStatus.VOID
        and chart.kind_of_source[entry.source_id] in (AccountKind.MANAGER, AccountKind.CHANNEL)
    ]
