"""Where each of a file's rows and stays goes: into the books, or beside them as evidence."""

import datetime as dt
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from django.utils.translation import gettext as _

from ledger.choices import AccountKind, SourceKind, TransactionStatus
from ledger.entries import Entry
from ledger.models import Account, Property, Source
from ledger.money import ZERO
from ledger.months import month_of
from rentalfin.sync.books import Books
from rentalfin.sync.imports.accounts import Accounts, Destination
from rentalfin.sync.imports.payouts import without_payouts
from rentalfin.sync.imports.plan import Fate, ImportPlan
from rentalfin.sync.imports.selection import Selection, select
from rentalfin.sync.imports.uploads import imports_in_force
from reservations.files.content import FileContent, FileKind


@dataclass
class Preview:
    content: FileContent
    part: Selection
    destinations: list[Destination]
    plan: ImportPlan
    balance_gaps: list[tuple[Account, dt.date, Decimal, Decimal]]  # as stated, and in the books with the file

    def count(self, *fates: str) -> int:
        return sum(outcome.fate in fates and outcome.is_counted for outcome in self.plan.outcomes)

    @property
    def new(self) -> int:
        return sum(outcome.is_new and outcome.is_counted for outcome in self.plan.outcomes)

    @property
    def duplicates(self) -> int:
        rows = (outcome for outcome in self.plan.outcomes if outcome.is_counted and not outcome.is_new)
        return sum(outcome.fate in (Fate.KNOWN, Fate.UNSURE) for outcome in rows)

    def digest(self) -> str:
        return f"{self.plan.digest()} {[destination.account.name for destination in self.destinations]}"


def plan_file(
    property: Property, data: bytes, content: FileContent, plan: ImportPlan, source_of: Callable[[Account], int]
) -> Preview:
    choices, earlier = plan.choices, imports_in_force(property)
    part = select(content, property, choices, plan.today)
    if choices.replace is None and earlier.filter(document__digest=hashlib.sha256(data).hexdigest()).exists():
        plan.choices = replace(choices, replace=False)
    accounts = Accounts(property, plan.books, part.movements)
    connections = list(property.sources.filter(kind=SourceKind.CONNECTION))
    is_connected = any(not source.ends_on for source in connections)
    same_layout = set(earlier.filter(signature=content.signature).values_list("batch", flat=True))
    destinations = accounts.destinations(content, part, choices.account) if part.movements or part.payouts else []
    stays, seen = [stay for stay in part.stays if stay.has_money], [stay for stay in part.stays if not stay.has_money]

    # The same money must not come by two routes: where the manager's books have it, the file only checks them.
    if content.kind == FileKind.CHANNEL:
        months = {line.statement_month for line in accounts.lines[accounts.managers.pk] if line.amount > 0}
        is_managed = is_connected or any(month_of(row.date) in months for row in part.movements)
        if is_managed and not choices.account:
            plan.keep_as_evidence(part.movements, [])
            destinations, stays, seen = [], [], part.stays
    elif is_connected:
        plan.is_evidence, stays, seen = bool(stays), [], part.stays
    posted = []
    for destination in destinations:
        account, rows, _memo = destination
        if fed := _days_fed(account, connections, accounts.lines[account.pk]):
            plan.keep_as_evidence([row for row in rows if fed[0] <= row.date <= fed[1]], accounts.lines[account.pk])
            rows = [row for row in rows if not fed[0] <= row.date <= fed[1]]
        if rows:
            posted.append((destination, source_of(account)))
            plan.post(rows, posted[-1][1], account.kind, same_layout)
    is_banks = any(destination.account.kind == AccountKind.BANK for destination, _source_id in posted)
    if is_banks and without_payouts(property):
        part.notes.append(
            _("The platform has no record of payouts, so deposits that look like rent are taken for them.")
        )
    if stays:
        to_come = part.to_come if content.kind == FileKind.CHANNEL else None
        plan.add_stays(stays, posted[0][1] if posted else source_of(accounts.managers), to_come)
        if any(not stay.record.booked_on for stay in stays):
            part.notes.append(_("A stay with no booking date is taken as booked up to a year before it."))
    if seen:
        is_calendar = content.kind == FileKind.CALENDAR
        plan.note_stays(seen, is_calendar=is_calendar, is_counted=content.kind != FileKind.CHANNEL)
    return Preview(content, part, destinations, plan, list(_balance_gaps(content, posted, plan.books)))


def _days_fed(account: Account, connections: list[Source], lines: list[Entry]) -> tuple[dt.date, dt.date] | None:
    """Those on which a connection gives the account's lines."""
    if not (source := next((source for source in connections if source.account_id == account.pk), None)):
        return None
    last = max((line.date for line in lines if line.source_id == source.pk), default=dt.date.min)
    return month_of(source.history_start or dt.date.min), last if source.is_stopped else dt.date.max


def _balance_gaps(
    content: FileContent, posted: list[tuple[Destination, int]], books: Books
) -> Iterator[tuple[Account, dt.date, Decimal, Decimal]]:
    """A missing opening balance or a missing file shows here."""
    for (account, rows, _memo), source_id in posted:
        numbers = {"", *(row.account for row in rows)}
        stated = [check for check in content.closing_balances if check.date and check.account in numbers]
        if not stated or len({check.account for check in stated}) > 1:
            continue
        day, balance = max((check.date or dt.date.min, check.stated) for check in stated)
        sources = {source_id, *(pk for pk, owner in books.chart.account_of_source.items() if owner == account.pk)}
        ours = ZERO
        for entry in books.entries:
            if entry.status == TransactionStatus.POSTED and entry.date <= day:
                own = entry.amount if entry.source_id in sources else ZERO
                ours += Decimal(entry.by_payer.get(str(account.pk), 0)) if entry.by_payer else own
        if ours != balance and not books.chart.is_before_start(day):
            yield account, day, balance, ours
