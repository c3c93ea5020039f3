"""Deductions that name no stay, set against the credits that name none either.

Left alone, a gross payout or a cancelled stay's advance would be taken as passed on for other stays.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from ledger.choices import CategoryKind, TransactionStatus
from ledger.entries import Chart, Entry
from ledger.money import to_cents
from ledger.months import month_of
from reservations.amounts import adding_up, between, may_pay
from reservations.choices import StayStatus
from reservations.rows import Stay

_COMMISSION_WITHIN = dt.timedelta(days=31)
_RATE_MARGIN = Decimal("0.01")
INCOME = (CategoryKind.RENT, CategoryKind.OTHER_INCOME)

Offset = tuple[list[Entry], Stay]  # credits and their deduction


def taking_back_income(entries: list[Entry], chart: Chart) -> list[Entry]:
    """The payouts that cancel their own deposit, which stands as income and cannot be changed."""
    return [
        entry
        for entry in entries
        if entry.other_side_id
        and entry.status == TransactionStatus.POSTED
        and chart.category_kind[entry.category_id] in INCOME
    ]


def gross_payouts(credits: list[Entry], fees: list[Entry], stays: list[Stay]) -> Iterator[Offset]:
    """Each credit that, less a fee of those days, is exactly a stay's net."""
    by_net: dict[Decimal, list[Stay]] = defaultdict(list)
    for stay in sorted(stays, key=lambda stay: stay.check_out):
        by_net[stay.net].append(stay)
    by_month: dict[dt.date, list[Entry]] = defaultdict(list)
    for credit in credits:
        by_month[month_of(credit.date)].append(credit)
    for fee in fees:
        months = {month_of(fee.date), month_of(fee.date - _COMMISSION_WITHIN)}
        for credit in (credit for month in sorted(months) for credit in by_month[month]):
            same = by_net.get(credit.amount + fee.amount)
            if same and same[0].booked_on <= credit.date and credit.amount not in by_net:
                by_month[month_of(credit.date)].remove(credit)
                yield [credit, fee], same.pop(0)
                break


def returned_advances(credits: list[Entry], refunds: list[Entry], stays: list[Stay]) -> Iterator[Offset]:
    """The credits that a later refund gives back whole, where a stay booked by then was cancelled."""
    cancelled = sorted((stay for stay in stays if stay.status == StayStatus.CANCELLED), key=lambda stay: stay.check_out)
    credits = list(credits)
    for refund in refunds:
        whole = -refund.amount
        for stay in (stay for stay in cancelled if may_pay(refund.date, stay)):
            near = between(credits, stay.booked_on, min(stay.check_out, refund.date))
            parts = [credit for credit in near if credit.amount < whole]
            found = [credit for credit in near if credit.amount == whole][-1:]
            if found := found or [parts[at] for at in adding_up([part.amount for part in parts], whole)]:
                credits = [credit for credit in credits if credit not in found]
                yield [*found, refund], stay
                break


def less_monthly_commission(
    credits: list[Entry], rent: list[Entry], fees: list[Entry], stays: list[Stay]
) -> list[Entry]:
    """`credits` at their net, in the months whose fees are the stays' rate of all the `rent`."""
    stated = [(stay.commission, stay.net + stay.commission) for stay in stays if stay.commission]
    if not (stated and fees):
        return credits
    rate = sum(commission for commission, _gross in stated) / sum(gross for _commission, gross in stated)
    taken, charged = defaultdict[dt.date, Decimal](Decimal), defaultdict[dt.date, Decimal](Decimal)
    for entry in rent:
        taken[month_of(entry.date)] += entry.amount
    for fee in fees:
        charged[month_of(fee.date)] -= fee.amount
    shares = {month: charged[month] / whole for month, whole in taken.items()}
    return [
        credit._replace(amount=credit.amount - to_cents(credit.amount * share))
        if abs((share := shares[month_of(credit.date)]) - Decimal(rate)) <= _RATE_MARGIN
        else credit
        for credit in credits
    ]
