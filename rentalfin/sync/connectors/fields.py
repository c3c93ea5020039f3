"""Typed values out of parsed JSON. Nothing unreadable becomes zero or a guess."""

import datetime as dt
import json
import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any, TypeVar

from ledger.money import CENT, MAX_AMOUNT, to_cents
from ledger.months import YEARS

MAX_TEXT = 10_000
MAX_ID = 200
MAX_RAW = 20_000

_FLOAT_NOISE = Decimal("0.000001")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d(?:[T ].*)?")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")

_Value = TypeVar("_Value")


class MalformedError(Exception):
    def __init__(self, field: str, problem: str) -> None:
        super().__init__(field, problem)
        self.field = field
        self.problem = problem


def _wrong(field: str, value: object, problem: str) -> MalformedError:
    return MalformedError(field, "missing" if value is None else problem)


def as_object(field: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _wrong(field, value, "not_object")
    return value


def as_list(field: str, value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise _wrong(field, value, "not_list")
    return value


def as_text(field: str, value: Any, limit: int = MAX_TEXT) -> str:
    if value is None:
        return ""
    if isinstance(value, Decimal):  # an id or a code sent as a number
        value = str(value)
    if not isinstance(value, str):
        raise MalformedError(field, "not_text")
    if len(value) > limit:
        raise MalformedError(field, "too_long")
    return value if value.isprintable() else _UNSTORABLE.sub("\ufffd", value)


def as_code(field: str, value: Any) -> str:
    return as_text(field, value, MAX_ID).strip()


def as_id(field: str, value: Any) -> str:
    if not (text := as_code(field, value)):
        raise MalformedError(field, "missing")
    return text


def as_date(field: str, value: Any) -> dt.date:
    """The calendar day as written: a time after it is ignored, never converted."""
    if isinstance(value, str) and (day := _parse_day(value)):
        return day
    raise _wrong(field, value, "not_date")


@lru_cache(maxsize=16384)
def _parse_day(text: str) -> dt.date | None:
    try:
        day = dt.date.fromisoformat(text[:10])
    except ValueError:
        return None
    return day if day.year in YEARS and _ISO_DAY.fullmatch(text) else None


def as_month(field: str, value: str) -> dt.date:
    if len(value) == 7 and (month := _parse_day(f"{value}-01")):
        return month
    raise MalformedError(field, "not_month")


def _as_number(field: str, value: Any) -> Decimal:
    if not isinstance(value, Decimal) or not value.is_finite():
        raise _wrong(field, value, "not_number")
    if not -MAX_AMOUNT < value < MAX_AMOUNT:
        raise MalformedError(field, "too_large")
    return value


def as_rounded(field: str, value: Any) -> Decimal:
    """For a figure that no balance rests on."""
    return to_cents(_as_number(field, value))


def as_signed_money(field: str, value: Any) -> Decimal:
    cents = _as_number(field, value).quantize(CENT)
    if cents != value and abs(cents - value) > _FLOAT_NOISE:
        raise MalformedError(field, "not_cents")
    return cents


def as_money(field: str, value: Any) -> Decimal:
    if (amount := as_signed_money(field, value)) < 0:
        raise MalformedError(field, "negative")
    return amount


def as_positive_money(field: str, value: Any) -> Decimal:
    if (amount := as_signed_money(field, value)) <= 0:
        raise MalformedError(field, "not_positive")
    return amount


def optional(read: Callable[[str, Any], _Value], record: dict[str, Any], field: str) -> _Value | None:
    value = record.get(field)
    return None if value is None else read(field, value)


def if_readable(read: Callable[[str, Any], _Value], record: Any, field: str) -> _Value | None:
    try:
        return optional(read, as_object("", record), field)
    except MalformedError:
        return None


def raw_text(value: Any) -> str:
    """A parsed record as JSON again, with its numbers digit for digit."""

    def write(item: Any, depth: int) -> str:
        if depth > 8:
            return '"…"'
        if isinstance(item, dict):
            return "{" + ", ".join(f"{write(k, depth)}: {write(v, depth + 1)}" for k, v in item.items()) + "}"
        if isinstance(item, list):
            return "[" + ", ".join(write(member, depth + 1) for member in item) + "]"
        return str(item) if isinstance(item, Decimal) else json.dumps(item, ensure_ascii=False)

    return _UNSTORABLE.sub("\ufffd", write(value, 0)[:MAX_RAW])
