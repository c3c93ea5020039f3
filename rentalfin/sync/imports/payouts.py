"""Payouts to the owners that only the bank shows, because the platform has no record of them."""

import datetime as dt
from collections.abc import Collection

from ledger.choices import AccountKind, CategoryKind, SourceKind, TransactionStatus
from ledger.models import Account, Property, Source
from ledger.setup import typed_source
from rentalfin.desk.bookkeeping import add_other_side
from rentalfin.sync.connectors import platforms
from rentalfin.sync.edits import Edit
from review.reconcile.transfers import pair_transfers

_LAST_PAYOUT_WITHIN = dt.timedelta(days=60)


def without_payouts(property: Property) -> list[Source]:
    """The connections to such platforms, newest first."""
    sources = property.sources.filter(kind=SourceKind.CONNECTION).select_related("account").order_by("-pk")
    return [source for source in sources if not platforms()[source.platform].has_payouts]


def pay_out(edit: Edit, deposit_ids: Collection[int], account: Account) -> None:
    """Each deposit that is no transfer yet becomes one from the account."""
    free = [e for e in edit.entries if e.id in deposit_ids and e.status == TransactionStatus.POSTED]
    if free := [deposit for deposit in free if not (deposit.other_side_id or deposit.by_payer)]:
        source_id = typed_source(account).pk
        edit.reload_chart()
        for deposit in free:
            add_other_side(edit, deposit, source_id)


def take_deposits_as_payouts(edit: Edit) -> None:
    """The platform has credited all the rent already, so the deposits that an import brings must not add it again."""
    for source in without_payouts(edit.property):
        chart = edit.books.chart
        edit.entries = pair_transfers(edit.entries, chart, edit.books.categorizer)  # with payouts entered by hand
        first = source.starts_on or source.history_start or dt.date.min
        last = source.ends_on + _LAST_PAYOUT_WITHIN if source.ends_on else dt.date.max
        deposits = {
            entry.id
            for entry in edit.entries
            if entry.batch_id == edit.batch.pk
            and entry.amount > 0
            and first <= entry.date <= last
            and chart.category_kind[entry.category_id] == CategoryKind.RENT
            and chart.kind_of_source[entry.source_id] == AccountKind.BANK
        }
        pay_out(edit, deposits, source.account)
