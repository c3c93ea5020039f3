import datetime as dt
from collections.abc import Callable
from decimal import Decimal
from functools import wraps
from typing import Annotated, Any, ParamSpec, TypeVar

from django.db import connection, transaction
from pydantic import BaseModel, Field, PlainSerializer

MAX_LIMIT = 500

Money = Annotated[Decimal, PlainSerializer(lambda amount: f"{amount + 0:.2f}", return_type=str)]

_Params = ParamSpec("_Params")
_Result = TypeVar("_Result")


class Freshness(BaseModel):
    last_sync: dt.datetime | None = Field(description="When the least recently synced property last synced.")
    warnings: list[str] = Field(description="Syncs that failed or held records back.")


class Report(BaseModel):
    as_of: dt.date
    freshness: Freshness


class Page(Report):
    total_records: int
    returned: int
    truncated: bool = Field(description="True when this page is not everything that matched.")
    next_offset: int | None = Field(description="The `offset` of the next page, if there is one.")


def page_fields(total: int, offset: int, returned: int) -> dict[str, Any]:
    return {
        "total_records": total,
        "returned": returned,
        "truncated": returned < total,
        "next_offset": offset + returned if offset + returned < total else None,
    }


def consistent(report: Callable[_Params, _Result]) -> Callable[_Params, _Result]:
    """Run a report's queries on one snapshot, so that a sync committing meanwhile cannot split a figure."""

    @wraps(report)
    def run(*args: _Params.args, **kwargs: _Params.kwargs) -> _Result:
        if connection.in_atomic_block:
            return report(*args, **kwargs)
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            return report(*args, **kwargs)

    return run
