import datetime as dt
from contextlib import suppress
from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse
from ninja import Field, NinjaAPI, Query, Schema
from ninja.errors import ValidationError
from ninja.security import SessionAuth
from pydantic import BeforeValidator
from pydantic_core import PydanticCustomError

from ledger.choices import Direction
from ledger.errors import RentalfinError
from ledger.models import Property
from ledger.scope import NotFoundError, Scope, user_scope
from rentalfin.reports import balance, monthly, review, rules, stays, transactions
from rentalfin.reports.base import MAX_LIMIT


class ScopeAuth(SessionAuth):
    def authenticate(self, request: HttpRequest, key: str | None) -> Scope | None:
        # Only code in this process can put an attribute on a request.
        if operator := getattr(request, "operator_scope", None):
            assert isinstance(operator, Scope)
            return operator
        scope = user_scope(request.user)
        return scope if scope.workspace else None


api = NinjaAPI(title="rentalfin", version="1", auth=ScopeAuth(), docs_url=None, urls_namespace="api")


@api.exception_handler(RentalfinError)
def refused(request: HttpRequest, error: Any) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=404 if isinstance(error, NotFoundError) else 400)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: Any) -> HttpResponse:
    detail = "; ".join(f"{problem['loc'][-1]}: {problem['msg']}" for problem in error.errors)
    return api.create_response(request, {"detail": detail}, status=422)


def _written_as_date(value: Any) -> Any:
    """Left alone, pydantic would read a bare number as seconds since 1970."""
    with suppress(ValueError):
        if (day := dt.date.fromisoformat(str(value))).year >= 1970:
            return day
    raise PydanticCustomError("date", "Input should be a real date since 1970, written YYYY-MM-DD")


Day = Annotated[dt.date, BeforeValidator(_written_as_date)]
Slug = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]


class Selection(Schema):
    property: Slug | None = Field(None, description="A property's slug. Without it, the whole workspace.")
    as_of: Day | None = Field(
        None, description="Stands in for today: later transactions, payments and bookings are left out."
    )


class Paging(Schema):
    limit: int = Field(50, ge=1, le=MAX_LIMIT, description="How many to give.")
    offset: int = Field(0, ge=0, le=10**9, description="How many to skip.")


class TransactionQuery(Paging, Selection):
    first_day: Day | None = Field(None, alias="from", description="The first day to include.")
    last_day: Day | None = Field(None, alias="to", description="The last day to include.")
    type: Direction | None = Field(None, description="credit or debit.")
    category: Slug | None = Field(None, description="A category's slug.")


class ReservationQuery(Paging, Selection):
    limit: int = Field(MAX_LIMIT, ge=1, le=MAX_LIMIT, description="How many to give.")


class MonthlyQuery(Selection):
    months: int = Field(6, ge=1, le=240, description="How many months, ending with the current one.")


class ReviewQuery(Paging):
    property: Slug | None = Selection.model_fields["property"]  # type: ignore[assignment]


def _properties(request: Any, slug: str | None) -> list[Property]:
    scope: Scope = request.auth
    return scope.properties(slug)


@api.get("/balance", operation_id="balance", response=balance.Balance, summary="The three balances")
def get_balance(request: HttpRequest, query: Query[Selection]) -> balance.Balance:
    return balance.balance(_properties(request, query.property), query.as_of)


@api.get(
    "/transactions",
    operation_id="transactions",
    response=transactions.Transactions,
    summary="Transactions, newest first",
)
def get_transactions(request: HttpRequest, query: Query[TransactionQuery]) -> transactions.Transactions:
    return transactions.transactions(
        _properties(request, query.property),
        query.as_of,
        first_day=query.first_day,
        last_day=query.last_day,
        direction=query.type,
        category=query.category,
        limit=query.limit,
        offset=query.offset,
    )


@api.get(
    "/reservations",
    operation_id="reservations",
    response=stays.Stays,
    summary="Every stay, with its installments",
)
def get_reservations(request: HttpRequest, query: Query[ReservationQuery]) -> stays.Stays:
    return stays.reservations(_properties(request, query.property), query.as_of, limit=query.limit, offset=query.offset)


@api.get("/monthly", operation_id="monthly", response=monthly.Monthly, summary="Revenue and expenses by month")
def get_monthly(request: HttpRequest, query: Query[MonthlyQuery]) -> monthly.Monthly:
    return monthly.monthly(_properties(request, query.property), query.as_of, months=query.months)


@api.get(
    "/review",
    operation_id="review",
    response=review.Queue,
    summary="What waits for a person, most money first",
)
def get_review(request: HttpRequest, query: Query[ReviewQuery]) -> review.Queue:
    return review.review(_properties(request, query.property), limit=query.limit, offset=query.offset)


@api.get(
    "/proposed_rules",
    operation_id="proposed_rules",
    response=rules.ProposedRules,
    summary="Category rules that people's decisions suggest, with what each would change",
)
def get_proposed_rules(request: HttpRequest) -> rules.ProposedRules:
    return rules.proposed_rules(_properties(request, None))
