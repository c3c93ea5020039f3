"""Lists that say when they are cut, and what everything that matched adds up to."""

import base64
import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Count, Q, QuerySet, Sum
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.errors import RentalfinError
from ledger.models import Property
from ledger.money import ZERO
from rentalfin.reports.base import Money

MAX_LIMIT = 500

_Item = TypeVar("_Item")


class Window(NamedTuple):
    limit: int = 50
    offset: int = 0
    cursor: str | None = None


class Paged(BaseModel):
    total_records: int = Field(description="How many matched, on all pages.")
    returned: int
    truncated: bool = Field(description="True when this page is not everything that matched.")
    next_cursor: str | None = Field(description="Gives the next page, which new rows cannot shift. Null at the end.")
    next_offset: int | None = Field(description="The same by position. Null at the end, and when paging by cursor.")


class Summed(Paged):
    net_sum_all_records: Money | None = Field(
        description="The sum over everything that matched, not just this page. Null over mixed currencies."
    )
    net_sums: dict[str, Money] = Field(description="The same, for each currency.")


def sums(amounts: Iterable[tuple[str, Decimal]]) -> dict[str, Any]:
    """The fields of `Summed`, from (currency, amount) pairs."""
    totals: dict[str, Decimal] = defaultdict(lambda: ZERO)
    for currency, amount in amounts:
        totals[currency] += amount
    single = sum(totals.values(), ZERO) if len(totals) <= 1 else None
    return {"net_sum_all_records": single, "net_sums": dict(sorted(totals.items()))}


def only_where_found(rows: QuerySet[Any], found_in: list[int], properties: list[Property]) -> QuerySet[Any]:
    """So that the page of a search with few results does not read everything a second time."""
    return rows.filter(property__among=found_in) if len(found_in) < len(properties) else rows


def page_of_query(
    rows: QuerySet[Any], properties: list[Property], window: Window, *, order: str, summed: str
) -> tuple[list[Any], dict[str, Any]]:
    """One page, ordered by the field `order` and then by id, and the fields of `Summed`."""
    currency = {property.pk: property.currency for property in properties}
    totals = list(rows.values_list("property").annotate(how_many=Count("pk"), how_much=Sum(summed, default=ZERO)))
    rows = only_where_found(rows, [row[0] for row in totals], properties)
    field, beyond = order.removeprefix("-"), "lt" if order.startswith("-") else "gt"
    if window.cursor is not None:
        try:
            value, pk = decoded_cursor(window.cursor).rsplit(" ", 1)
            value = rows.model._meta.get_field(field).clean(value, None)
            rows = rows.filter(Q(**{f"{field}__{beyond}": value}) | Q(**{field: value, f"pk__{beyond}": int(pk)}))
        except (ValueError, ValidationError) as error:
            raise bad_cursor() from error
    found = list(rows.order_by(order, "-pk" if beyond == "lt" else "pk")[window.offset :][: window.limit + 1])
    page, fields = cut_page(found, sum(row[1] for row in totals), window, lambda row: f"{getattr(row, field)} {row.pk}")
    return page, fields | sums((currency[property_id], amount) for property_id, _count, amount in totals)


def page_of_list(
    items: Sequence[_Item], window: Window, key: Callable[[_Item], str]
) -> tuple[list[_Item], dict[str, Any]]:
    """One page, ordered by `key`, and the fields of `Paged`."""
    after = "" if window.cursor is None else decoded_cursor(window.cursor)
    rest = [item for item in items if key(item) > after] if after else items
    found = heapq.nsmallest(window.offset + window.limit + 1, rest, key)[window.offset :]
    return cut_page(found, len(items), window, key)


def cut_page(
    found: list[_Item], total: int, window: Window, key: Callable[[_Item], str]
) -> tuple[list[_Item], dict[str, Any]]:
    page, has_more = found[: window.limit], len(found) > window.limit
    return page, {
        "total_records": total,
        "returned": len(page),
        "truncated": len(page) < total,
        "next_cursor": base64.urlsafe_b64encode(key(page[-1]).encode()).decode() if has_more else None,
        "next_offset": window.offset + len(page) if has_more and window.cursor is None else None,
    }


def decoded_cursor(cursor: str) -> str:
    try:
        return base64.b64decode(cursor, altchars=b"-_", validate=True).decode("ascii")
    except ValueError as error:
        raise bad_cursor() from error


def bad_cursor() -> RentalfinError:
    return RentalfinError(_("That cursor is not one that this list gave."))
