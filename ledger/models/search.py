"""Text as a search compares it: in lower case, without accents."""

from typing import Any

from django.db import models

# `unaccent` is not declared immutable, which a stored column needs.
DEFINE_FOLDED = [
    'CREATE EXTENSION IF NOT EXISTS "unaccent"',
    "CREATE FUNCTION folded(text) RETURNS text IMMUTABLE PARALLEL SAFE RETURN lower(unaccent('unaccent', $1))",
]


class Folded(models.Func):
    function = "folded"
    arg_joiner = " || ' ' || "
    output_field = models.TextField()


def searched_text(*fields: str) -> Any:
    """Stored, because folding a million rows takes ten times as long as searching them."""
    return models.GeneratedField(expression=Folded(*fields), output_field=models.TextField(), db_persist=True)
