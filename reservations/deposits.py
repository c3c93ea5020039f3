"""Guests' security deposits: owed back until a refund returns them."""

import re
from dataclasses import dataclass
from decimal import Decimal

from ledger.choices import TransactionStatus
from ledger.doubts import Doubt, evidence
from ledger.entries import Chart, Entry
from ledger.money import ZERO
from ledger.text import wording
from reservations.mentions import Mentions

_DEPOSIT_WORD = re.compile(r"\b(?:cauc(?:ao|oes)|deposito?s?|fianzas?|garantia)\b")


@dataclass
class _Deposit:
    owed: Decimal
    names: set[int | str]
    is_single: bool  # an opening balance may hold many guests' deposits


def settle_deposits(entries: list[Entry], chart: Chart, mentions: Mentions) -> tuple[list[Entry], list[Doubt]]:
    """Set on each refund how much of the deposits held it releases."""
    deposit_id, refund_id = chart.category_id["security_deposit"], chart.category_id["refund"]
    involved = [entry for entry in entries if entry.category_id in (deposit_id, refund_id) or entry.deposit_released]
    held: list[_Deposit] = []
    revised, doubts = {}, []
    for entry in sorted(involved, key=lambda entry: (entry.date, entry.amount < 0, entry.id)):
        released = None
        if entry.status == TransactionStatus.POSTED:
            if entry.category_id == deposit_id and entry.amount > 0:
                held.append(_Deposit(entry.amount, _names(entry, mentions), entry.statement_month is not None))
            elif entry.category_id == refund_id and entry.amount < 0 and held:
                released = _release(entry, held, _names(entry, mentions)) or None
                held = [deposit for deposit in held if deposit.owed]
        if released != entry.deposit_released and not chart.is_closed(entry.date):
            revised[entry.id] = entry._replace(deposit_released=released)
        if released and (kept := released + entry.amount) > 0:
            facts = evidence(date=entry.date, description=entry.description)
            doubts.append(Doubt("deposit_kept", str(entry.id), kept, facts, entry.id))
    return [revised.get(entry.id, entry) for entry in entries] if revised else entries, doubts


def _names(entry: Entry, mentions: Mentions) -> set[int | str]:
    stays = mentions.by_code(entry.description) or mentions.by_guest(entry.description)
    if stays:
        return {stay.id for stay in stays}
    return {code} if (code := mentions.unknown_code(entry.description)) else set()


def _release(refund: Entry, held: list[_Deposit], names: set[int | str]) -> Decimal:
    returned = -refund.amount
    same_stay = [deposit for deposit in held if deposit.names & names]
    if not _DEPOSIT_WORD.search(wording(refund.description)):
        # A plain refund returns a deposit only when it names that stay and that very amount.
        candidates = [deposit for deposit in same_stay if deposit.owed == returned]
    else:
        candidates = same_stay or [deposit for deposit in held if not (deposit.names and names)]
    candidates = [deposit for deposit in candidates if deposit.owed == returned][:1] or candidates
    if len(candidates) == 1 and candidates[0].is_single:
        returned = max(returned, candidates[0].owed)  # its return ends it: the rest was kept
    released = ZERO
    for deposit in candidates:
        part = min(deposit.owed, returned - released)
        deposit.owed -= part
        released += part
    return released
