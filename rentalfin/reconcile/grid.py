"""Which months are reconciled."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from ledger.bulk import fetch, id_array
from ledger.money import ZERO
from ledger.months import add_months
from rentalfin.models import ReconciledMonth


class Standing(TextChoices):
    RECONCILED = "reconciled", _("Reconciled")
    DIFFERENCES = "differences", _("Differences to settle")
    OUTDATED = "outdated", _("The books changed since")


class Cell(NamedTuple):
    row: ReconciledMonth
    standing: Standing


def month_sums(
    property_ids: Collection[int], first: dt.date, last: dt.date
) -> dict[tuple[int, dt.date], tuple[int, Decimal]]:
    """The count and the sum of each month's transactions in the manager's account."""
    sql = """
        SELECT property_id, date_trunc('month', date::timestamp)::date, count(*), sum(amount)
        FROM ledger_transaction
        WHERE property_id = ANY(%s::bigint[]) AND date >= %s AND date < %s AND status <> 'void'
            AND source_id IN (
                SELECT source.id FROM ledger_source source JOIN ledger_account account ON account.id = account_id
                WHERE account.kind = 'manager'
            )
        GROUP BY 1, 2
    """
    rows = fetch(sql, [id_array(property_ids), first, add_months(last, 1)])
    return defaultdict(lambda: (0, ZERO), {(row[0], row[1]): (row[2], row[3]) for row in rows})


def reconciled_months(property_ids: Collection[int], first: dt.date, last: dt.date) -> list[Cell]:
    """Each month that was compared with a file, and how that stands now."""
    rows = list(ReconciledMonth.objects.filter(property__among=property_ids, month__range=(first, last)).order_by("pk"))
    sums = month_sums({row.property_id for row in rows}, first, last) if rows else {}

    def standing(row: ReconciledMonth) -> Standing:
        if sums[row.property_id, row.month] != (row.books_count, row.books_sum):
            return Standing.OUTDATED
        return Standing.DIFFERENCES if row.open_differences else Standing.RECONCILED

    return [Cell(row, standing(row)) for row in rows]
