from typing import Any

from django.db.models import F, Func, Q, QuerySet, TextField, Value
from django.db.models.functions import Lower, StrIndex
from django.db.models.lookups import GreaterThan

MAX_SEARCH_WORDS = 12


def _folded(text: F | Value) -> Lower:
    return Lower(Func(text, function="unaccent", output_field=TextField()))


def containing(rows: QuerySet[Any], search: str | None, *fields: str) -> QuerySet[Any]:
    """The rows with every word of `search` in one of `fields`, whatever the accents and case."""
    words = (search or "").split(maxsplit=MAX_SEARCH_WORDS - 1)
    for word in words:
        found = (Q(GreaterThan(StrIndex(_folded(F(field)), _folded(Value(word))), 0)) for field in fields)
        rows = rows.filter(Q(*found, _connector=Q.OR))
    return rows
