from typing import Any

from django.db.models import F, QuerySet, Value
from django.db.models.lookups import Contains

from ledger.models.search import Folded

MAX_SEARCH_WORDS = 12


def containing(rows: QuerySet[Any], search: str | None, *fields: str) -> QuerySet[Any]:
    """The rows with every word of `search`, whatever the accents and case, in `fields` or else their `searched`."""
    text = Folded(*fields) if fields else F("searched")
    words = (search or "").split(maxsplit=MAX_SEARCH_WORDS - 1)
    return rows.filter(*(Contains(text, Folded(Value(word))) for word in words))
