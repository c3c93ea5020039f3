"""Comparing what people type."""

import re
import unicodedata
from functools import lru_cache

_ACCENTS = re.compile("[\u0300-\u036f]")
_LIST_NUMBER = re.compile(r"\s*\d{1,3}\.(?!\d)")
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Lower case, without accents, single-spaced."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(text.casefold().split())


@lru_cache(maxsize=16384)
def wording(description: str) -> str:
    """A description folded and without its "3. " prefix, which managers renumber."""
    prefix = _LIST_NUMBER.match(description)
    return fold(description[prefix.end() :] if prefix else description)


def words(folded: str) -> list[str]:
    return _WORD.findall(folded)
