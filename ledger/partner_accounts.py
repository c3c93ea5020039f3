"""What moves each partner's account. Every posting outside the accounting balance does, so the accounts sum to it."""

import datetime as dt
import json
from decimal import Decimal
from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from ledger.balances import BY_MONTH
from ledger.bulk import fetch, id_array
from ledger.choices import CategoryKind
from ledger.months import FIRST_DAY, month_end
from ledger.shares import Shares, in_proportion


class FlowKind(TextChoices):
    BROUGHT_IN = "brought_in", _("Brought in at the start")
    RESULT = "result", _("Result")
    CONTRIBUTIONS = "contributions", _("Contributions")
    PAYOUTS = "payouts", _("Payouts")
    PAID_PERSONALLY = "paid_personally", _("Paid personally")
    RECEIVED_PERSONALLY = "received_personally", _("Received personally")
    REPAYMENTS = "repayments", _("Repayments")


class Flow(NamedTuple):
    """Positive raises what the partners have in the property."""

    date: dt.date
    kind: FlowKind
    amount: Decimal
    parts: dict[int, Decimal]  # by partner id; empty while the property has none
    transaction_id: int | None = None
    description: str = ""
    is_personal: bool = False  # between the property and one partner's own pocket
    shares_of: dt.date | None = None  # for a result, a day on which the shares that divide it held


_OF_THE_RESULT = "account.property_id = ANY(%(ids)s::bigint[]) AND kind IN ('income', 'expenses')"
# A month's result is divided by the shares of its first day. Two kinds of posting are moved out of that: those after
# a change of shares within the month, and adjustments, which are divided by the shares of their origin.
_RESULTS = f"""
    WITH apart AS (
        SELECT posting.id, account.property_id, posting.date, adjusts_day AS earned, posting.amount
        FROM ledger_transaction entry JOIN ledger_posting posting ON transaction_id = entry.id
        JOIN ledger_account account ON account.id = account_id
        WHERE entry.property_id = ANY(%(ids)s::bigint[]) AND adjusts_day IS NOT NULL AND {_OF_THE_RESULT}
        UNION
        SELECT posting.id, account.property_id, posting.date, coalesce(adjusts_day, posting.date), posting.amount
        FROM ledger_share JOIN ledger_account account USING (property_id)
        JOIN ledger_posting posting ON account_id = account.id
            AND date >= starts_on AND date < (date_trunc('month', starts_on::timestamp) + interval '1 month')::date
        JOIN ledger_transaction entry ON entry.id = transaction_id
        WHERE date_part('day', starts_on) > 1 AND {_OF_THE_RESULT}
    ), parts (property_id, month, earned, amount) AS (
        SELECT property_id, month, month, sum(amount) FROM ledger_account account, LATERAL ({BY_MONTH} OFFSET 0) moved
        WHERE {_OF_THE_RESULT} GROUP BY 1, 2
        UNION ALL
        SELECT property_id, month, part.* FROM apart, CAST(date_trunc('month', date::timestamp) AS date) month,
            LATERAL (VALUES (month, -amount), (earned, amount)) part
        WHERE date <= %(day)s
    )
    SELECT property_id, month,
        (SELECT max(starts_on) FROM ledger_share WHERE property_id = parts.property_id AND starts_on <= earned),
        -sum(amount)
    FROM parts GROUP BY 1, 2, 3 HAVING sum(amount) <> 0 ORDER BY 1, 2, 3
"""
_OWNERS_MONEY = """
    SELECT entry.property_id, moved.date, moved.amount, partner_id, slug, kind, entry.id, description, by_partner,
        coalesce(adjusts_day, moved.date)
    FROM (
        SELECT transaction_id, partner_id, date, -sum(amount) AS amount FROM ledger_posting
        JOIN ledger_account account ON account.id = account_id
        WHERE date <= %(day)s AND account_id = ANY(ARRAY(
            SELECT id FROM ledger_account WHERE property_id = ANY(%(ids)s::bigint[]) AND kind IN ('equity', 'partner')
        ))
        GROUP BY 1, 2, 3 HAVING sum(amount) <> 0
    ) moved
    JOIN ledger_transaction entry ON entry.id = transaction_id
    JOIN ledger_category category ON category.id = category_id
    ORDER BY entry.id, partner_id
"""
_KIND_OF_CATEGORY = {
    "opening_balance": FlowKind.BROUGHT_IN,
    "owner_contribution": FlowKind.CONTRIBUTIONS,
    "owner_payout": FlowKind.PAYOUTS,
}


def load_flows(shares: dict[int, Shares], day: dt.date) -> dict[int, list[Flow]]:
    """Each property's, through `day`, oldest first. A month's result is dated at its end."""
    flows: dict[int, list[Flow]] = {property_id: [] for property_id in shares}
    asked = {"ids": id_array(shares), "since": dt.date.min, "day": day}
    for pk, date, amount, partner, slug, category_kind, entry, text, named, earned in fetch(_OWNERS_MONEY, asked):
        if partner:
            kind, parts = _personal_kind(slug, category_kind, amount), {partner: amount}
        else:
            kind = _KIND_OF_CATEGORY.get(slug, FlowKind.CONTRIBUTIONS if amount > 0 else FlowKind.PAYOUTS)
            # In proportion, since the source may have changed the amount after it was assigned.
            assigned = {int(key): part for key, part in json.loads(named).items()} if named else None
            parts = in_proportion(amount, assigned) if assigned else shares[pk].divide(amount, earned)
        flows[pk].append(Flow(date, kind, amount, parts, entry, text, bool(partner)))
    for pk, month, since, amount in fetch(_RESULTS, asked):
        parts = shares[pk].divide(amount, since := since or FIRST_DAY)
        flows[pk].append(Flow(min(day, month_end(month)), FlowKind.RESULT, amount, parts, shares_of=since))
    return {pk: sorted(own, key=lambda flow: flow.date) for pk, own in flows.items()}


def _personal_kind(slug: str, category_kind: str, amount: Decimal) -> FlowKind:
    if slug == "opening_balance":
        return FlowKind.BROUGHT_IN
    if amount > 0:
        return FlowKind.PAID_PERSONALLY
    return FlowKind.REPAYMENTS if category_kind == CategoryKind.TRANSFER else FlowKind.RECEIVED_PERSONALLY
