"""Guests' security deposits: owed back until a refund returns them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from ledger.choices import TransactionStatus
from ledger.doubts import Doubt, evidence
from ledger.entries import Chart, Entry
from ledger.money import ZERO
from ledger.text import wording
from reservations.mentions import Mentions

_DEPOSIT_WORD = re.compile(r"\b(?:cauc(?:ao|oes)|deposito?s?|fianzas?|garantia|bond)\b")


@dataclass
class _Deposit:
    entry: Entry
    names: set[int | str]
    owed: Decimal
    ended_by: Entry | None = None  # its last return, after which the rest counts as kept


def settle_deposits(entries: list[Entry], chart: Chart, mentions: Mentions) -> tuple[list[Entry], list[Doubt]]:
    """Set on each refund how much of the deposits held it releases."""
    deposit_id, refund_id = chart.category_id["security_deposit"], chart.category_id["refund"]
    involved = [e for e in entries if e.category_id in (deposit_id, refund_id) and e.status == TransactionStatus.POSTED]
    involved.sort(key=lambda entry: (entry.date, entry.id))
    held = [
        _Deposit(e, _names(e, mentions), e.amount) for e in involved if e.category_id == deposit_id and e.amount > 0
    ]
    refunds = [entry for entry in involved if entry.category_id == refund_id and entry.amount < 0] if held else []

    released: dict[int, Decimal] = defaultdict(lambda: ZERO)
    for refund in refunds:
        # In a closed month, what was released stands.
        rest = (refund.deposit_released or ZERO) if chart.is_closed(refund.date) else -refund.amount
        deposits = _returned_by(refund, held, _names(refund, mentions))
        for deposit in deposits:
            part = min(deposit.owed, rest - released[refund.id])
            deposit.owed -= part
            released[refund.id] += part
            # An opening balance may hold many guests' deposits, so no single return ends it.
            if len(deposits) == 1 and deposit.entry.statement_month and not chart.is_closed(refund.date):
                deposit.ended_by = refund
        held = [deposit for deposit in held if deposit.owed]

    doubts = []
    for deposit in held:
        if last := deposit.ended_by:
            released[last.id] += deposit.owed
            facts = evidence(date=last.date, description=last.description)
            doubts.append(Doubt("deposit_kept", str(last.id), deposit.owed, facts, last.id))
    return [
        entry._replace(deposit_released=released.get(entry.id) or None)
        if (entry.id in released or entry.deposit_released) and not chart.is_closed(entry.date)
        else entry
        for entry in entries
    ], doubts


def _names(entry: Entry, mentions: Mentions) -> set[int | str]:
    if stays := mentions.by_code(entry.description) or mentions.by_guest(entry.description):
        return {stay.id for stay in stays}
    return {code} if (code := mentions.unknown_code(entry.description)) else set()


def _returned_by(refund: Entry, held: list[_Deposit], names: set[int | str]) -> list[_Deposit]:
    """The deposits that a refund gives back, oldest first."""
    returned = -refund.amount
    same_stay = [deposit for deposit in held if deposit.names & names]
    if not _DEPOSIT_WORD.search(wording(refund.description)):
        # A plain refund returns a deposit only when it names that stay and that very amount.
        return [deposit for deposit in same_stay if deposit.owed == returned][:1]
    candidates = same_stay or [
        deposit for deposit in held if not (deposit.names and names) and deposit.entry.date <= refund.date
    ]
    exact = [deposit for deposit in candidates if deposit.owed == returned]
    return exact[:1] or [deposit for deposit in candidates if not deposit.ended_by] or same_stay
