"""What accounts held on a day."""

import datetime as dt
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from ledger.bulk import fetch, ids_of
from ledger.models import Property

# These read the rows of one `account`, as a LATERAL subquery. Category zero is none.
# Where a caller adds OFFSET 0, it keeps the planner from scanning every account's rows instead.
_LESS_THE_REST_OF_THE_MONTH = """
    SELECT date_trunc('month', date::timestamp)::date, coalesce(category_id, 0), -amount FROM ledger_posting
    WHERE account_id = account.id
        AND date > %(day)s AND date < (date_trunc('month', %(day)s::timestamp) + interval '1 month')::date
"""
# What moved in it from the month %(since)s through %(day)s.
BY_MONTH = f"""
    SELECT month, category_id, amount FROM ledger_monthtotal
    WHERE account_id = account.id AND month BETWEEN %(since)s AND %(day)s
    UNION ALL {_LESS_THE_REST_OF_THE_MONTH}
"""
# Amounts that sum to what it held as %(day)s ended.
HELD = f"""
    SELECT NULL::date AS month, category_id, amount FROM ledger_accounttotal WHERE account_id = account.id
    UNION ALL
    SELECT month, category_id, -amount FROM ledger_monthtotal WHERE account_id = account.id AND month > %(day)s
    UNION ALL {_LESS_THE_REST_OF_THE_MONTH}
"""
_BALANCES = f"""
    SELECT id, property_id, kind, name, held FROM ledger_account account,
        LATERAL (SELECT sum(amount) AS held FROM ({HELD}) parts) total
    WHERE property_id = ANY(%(ids)s::bigint[]) AND kind = ANY(%(kinds)s)
        AND id IN (SELECT account_id FROM ledger_accounttotal)
    ORDER BY id
"""


class Held(NamedTuple):
    account_id: int
    property_id: int
    kind: str
    name: str
    amount: Decimal


def balances_on(day: dt.date, properties: list[Property], kinds: Collection[str]) -> list[Held]:
    """As the day ends, for the accounts of these kinds that have ever had a posting."""
    asked = {"day": day, "ids": ids_of(properties), "kinds": list(map(str, kinds))}
    return list(map(Held._make, fetch(_BALANCES, asked)))
