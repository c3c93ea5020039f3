"""The operations on balances, transactions and what was done to them."""

from typing import Any, Literal

from ninja import Query
from pydantic import BaseModel

from rentalfin.api import queries
from rentalfin.api.access import Caller
from rentalfin.api.base import operation
from rentalfin.reports import balance, change, history, monthly, overview, review, transactions


class Identity(BaseModel):
    user: str | None
    workspace: str | None
    role: Literal["accountant", "partner", "operator"]
    can_write: bool


@operation("whoami", tool="whoami")
def whoami(request: Any) -> Identity:
    """Who you are here, and whether you may make entries."""
    caller: Caller = request.auth
    return Identity(
        user=caller.user.username if caller.user else None,
        workspace=caller.scope.workspace.slug if caller.scope.workspace else None,
        role="partner" if caller.scope.partner_user else "accountant" if caller.user else "operator",
        can_write=caller.can_write,
    )


@operation("properties")
def get_properties(request: Any) -> overview.Properties:
    """The properties that you may see, their accounts, and the categories."""
    return overview.list_properties(request.auth.scope.properties())


@operation("balance", tool="get_real_balance")
def get_balance(request: Any, query: Query[queries.BalanceQuery]) -> balance.Balance:
    """The three balances, with their parts by account and by stay.

    Accounting is the money that the books hold now. Confirmed adds what guests have paid and the manager has not yet
    passed on. Projected adds all that booked stays have still to bring, and no future expenses. Each includes the one
    before it, so never add them together, nor add installments to them.
    """
    return balance.balance(request.auth.scope.properties(query.property), query.as_of, query.window())


@operation("transactions")
def get_transactions(request: Any, query: Query[queries.TransactionQuery]) -> transactions.Transactions:
    """Transactions, newest first.

    Never add up a page, which may be `truncated`: `net_sum_all_records` is credits less debits of all that matched.
    Payouts to the owners are debits and not expenses.
    """
    return transactions.transactions(
        request.auth.scope.properties(query.property),
        query.as_of,
        query.window(),
        **query.period(),
        direction=query.type,
        category=query.category,
        search=query.search,
    )


@operation("monthly", tool="get_monthly_breakdown")
def get_monthly(request: Any, query: Query[queries.MonthlyQuery]) -> monthly.Monthly:
    """Revenue, expenses by category and by who paid, payouts and the closing balance of each month.

    The last month is the running one, so its figures are partial.
    """
    return monthly.monthly(request.auth.scope.properties(query.property), query.as_of, months=query.months)


@operation("explain_change", tool="explain_change")
def explain_change(request: Any, query: Query[queries.ChangeQuery]) -> change.Change:
    """Why expenses or revenue differ between two periods.

    Splits the difference by category, and names the largest transactions behind each. Never add those up: the totals
    and changes are given.
    """
    properties = request.auth.scope.properties(query.property)
    return change.explain_change(
        properties, query.as_of, period=query.period, against=query.against, side=query.side, limit=query.limit
    )


@operation("review", tool="get_review_queue")
def get_review(request: Any, query: Query[queries.ReviewQuery]) -> review.Queue:
    """What waits for a person, most money first.

    Never add up a page. Items can concern the same money: the balance's `in_doubt` is what could move it.
    """
    return review.review(request.auth.scope.properties(query.property), query.window(), kind=query.kind)


@operation("sync_status")
def get_sync_status(request: Any, query: Query[queries.OfProperty]) -> overview.SyncStatus:
    """When each property last synced with its PMS, and how that went."""
    return overview.sync_status(request.auth.scope.properties(query.property))


@operation("history")
def get_history(request: Any, query: Query[queries.HistoryQuery]) -> history.History:
    """Who changed a transaction, reservation or review item, when, why and how."""
    return history.history(request.auth.scope, query.record, query.id, query.window())
