"""Each property's own forecast. Its backtests are slow, so it is kept until its books or the day change."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

from django.db import transaction
from pydantic import TypeAdapter

from ledger.bulk import fetch, ids_of
from ledger.models import Property
from rentalfin.models.forecasts import KeptOutlook
from rentalfin.reports.base import consistent
from rentalfin.reports.freshness import latest_syncs, report_day
from reservations.forecast.cash import Outlook, balances, outlook
from reservations.forecast.store import load_histories

_LOADED_AT_ONCE = 50
_KEPT = """
    SELECT property.id, concat_ws(' ', reserve, written.count, written.max), made_from, content
    FROM ledger_property property LEFT JOIN rentalfin_keptoutlook kept ON kept.property_id = property.id, LATERAL (
        SELECT count(*), max(id) FROM ledger_batch WHERE property_id = property.id AND status IN ('ok', 'partial')
    ) written
    WHERE property.id = ANY(%s::bigint[])
"""


class OwnForecast(NamedTuple):
    outlook: Outlook
    ends: list[tuple[Decimal, Decimal, Decimal]]  # its `balances`
    known_through: dt.date


@cache
def _as_json() -> TypeAdapter[OwnForecast]:
    return TypeAdapter(OwnForecast)


def own_forecasts(properties: list[Property], day: dt.date, *, keep: bool) -> list[OwnForecast]:
    """Call on one snapshot. What had to be worked out is stored when that ends, if `keep`."""
    found, keys, release = {}, {}, version("rentalfin")
    for pk, books, made_from, content in fetch(_KEPT, [ids_of(properties)]):
        keys[pk] = f"{release} {day} {books}"
        if made_from == keys[pk]:
            found[pk] = _as_json().validate_json(content)
    fresh = dict(_work_out([property for property in properties if property.pk not in found], day))
    if fresh and keep:
        transaction.on_commit(lambda: _store(fresh, keys), robust=True)  # a full disk must not hide the forecast
    return [found.get(property.pk) or fresh[property.pk] for property in properties]


def _work_out(properties: list[Property], day: dt.date) -> Iterator[tuple[int, OwnForecast]]:
    for start in range(0, len(properties), _LOADED_AT_ONCE):
        # Read again: the caller's may be older than the snapshot that the result is kept for.
        some = list(Property.objects.filter(pk__among=properties[start : start + _LOADED_AT_ONCE]))
        synced = {sync.slug: sync.applied.known_through for sync in latest_syncs(some) if sync.applied}
        histories = load_histories(some, day, {p.pk: last for p in some if (last := synced.get(p.slug))})
        for property, history in zip(some, histories, strict=True):
            yield property.pk, OwnForecast(own := outlook(history), balances([own]), history.known_through)


def _store(fresh: dict[int, OwnForecast], keys: dict[int, str]) -> None:
    rows = [
        KeptOutlook(property_id=pk, made_from=keys[pk], content=_as_json().dump_json(fresh[pk]).decode())
        for pk in sorted(fresh)
    ]
    KeptOutlook.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["property"], update_fields=["made_from", "content"]
    )


@consistent
def prepare_forecasts(properties: list[Property]) -> None:
    """For the worker, so that no reader waits."""
    own_forecasts(properties, report_day(properties)[0], keep=True)
