import datetime as dt
from collections.abc import Iterable

from ledger.doubts import Doubt
from ledger.entries import Chart, Entry
from reservations.rows import StayBook
from review.findings.bills import bill_series
from review.findings.commission import fee_series, overcharged_commissions
from review.findings.double_charges import double_charges
from review.findings.double_debits import double_debits
from review.findings.missing_bills import missing_bills
from review.findings.overdue import overdue_installments, overdue_payouts
from review.findings.stay_money import StayMoney
from review.findings.terms import Contract, Terms


def find_missing_money(
    entries: list[Entry], chart: Chart, book: StayBook, terms: Iterable[Terms], today: dt.date
) -> list[Doubt]:
    """`entries` and `book` are as `settle` left them, and `today` is the last day that they know of."""
    money, contract, series = StayMoney(entries, chart, book, today), Contract(terms), bill_series(entries, chart)
    return [
        *overcharged_commissions(money, contract),
        *overdue_payouts(money, contract, today),
        *overdue_installments(money, today),
        *double_charges(series + fee_series(money), double_debits(money), money, today),
        *missing_bills(series, entries, chart, money.live, today),
        *money.excuses(),
    ]
