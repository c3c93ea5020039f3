"""Comparing what people type."""

import re
import unicodedata
from functools import lru_cache

_ACCENTS = re.compile("[\u0300-\u036f]")
_LIST_NUMBER = re.compile(r"\s*\d{1,3}\.(?!\d)")
_MAY_HOLD_A_CONTACT = re.compile(r"@|\d{3}[ .-]?\d{3}")
_CONTACT = re.compile(
    r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+"
    r"|\b\d{3}\.\d{3}\.\d{3}-\d\d\b"
    r"|(?<![\w/.,$€£-])(?<![$€£] )(?:\+\d{1,3}[ .-]?)?(?:\(\d{2,4}\)[ -]?|\d{2,4}[ -])?(?:9 )?"
    r"\d{3,11}(?:[ -]\d{2,6}){0,3}(?![\w/%]|[.,]\d)"
)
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


def is_id(text: str) -> bool:
    """Whether it can be looked up as a record's id."""
    return text.isascii() and text.isdecimal() and len(text) < 19


def without_contacts(text: str) -> str:
    """With e-mail addresses, phone numbers and CPFs taken out. Dates and sums stay."""

    def hidden(match: re.Match[str]) -> str:
        is_contact = "@" in match[0] or 9 <= sum(map(str.isdigit, match[0])) <= 15
        return "[contact]" if is_contact else match[0]

    return _CONTACT.sub(hidden, text) if _MAY_HOLD_A_CONTACT.search(text) else text
