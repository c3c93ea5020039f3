"""Amounts, days and names as people write them in a chat, in Portuguese or English."""

import datetime as dt
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple, TypeVar

from ledger.money import CENT, MAX_AMOUNT
from ledger.months import YEARS
from ledger.text import fold, is_id, words

_Thing = TypeVar("_Thing")

CURRENCY = r"(?:(?:\b[a-z]{1,3})?\$|[€£]|\b(?:brl|usd|eur|gbp|mxn|ars))"
CURRENCY_WORD = r"(?:rea(?:is|l)|contos?|dol[al]+r(?:e?s)?|euros?|pounds?|libras?|pesos?|brl|usd|eur|gbp|[€£$])"
_SCALES = {"k": 3, "mil": 3, "thousand": 3, "mi": 6, "milhao": 6, "milhoes": 6, "million": 6, "m": 6}
_NUMBER = re.compile(
    rf"(?:(?P<before>{CURRENCY}) ?-? ?|(?<![^\W_]|[.,#])|(?<=[^\W\d][.,]))"
    r"(?P<digits>(?>\d{1,3}(?: \d{3})+,\d\d\b|\d+(?:[.,]\d+)*))"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?"
    rf"(?: ?(?P<percent>%|por cento|percent)| ?(?:de )?(?P<after>{CURRENCY_WORD})(?![a-z]| ?\d)|(?(before)|(?![^\W_])))"
)
_DAY = re.compile(
    r"\b(?:(?P<iso>\d{4}-\d\d-\d\d)|(?P<first>\d\d?)/(?P<second>\d\d?)(?:/(?P<year>\d{4}|\d\d))?"
    r"|(?P<word>anteontem|hoje|ontem|today|yesterday))\b"
)
_DAYS_AGO = {"hoje": 0, "today": 0, "ontem": 1, "yesterday": 1, "anteontem": 2}
_OTHER_TIMES = re.compile(r"\b(?:\d{4}-(?:0\d|1[0-2])|\d\d?/\d{4}|\d\d?:\d\d(?::\d\d)?)\b")
_LENGTH = re.compile(r"[\d.,]+ ?m", re.I)
# Each with a pattern of the codes that it may mean.
_CURRENCY_NAMES = {
    r"r\$|rea(?:is|l)|brl": "BRL",
    r"us\$|usd": "USD",
    r"dol[al]+r(?:e?s)?": "..D",
    r"€|euros?|eur": "EUR",
    r"£|gbp": "GBP",
}


class Number(NamedTuple):
    value: Decimal
    start: int
    end: int
    is_money: bool  # it has a currency, cents, a thousands mark or a scale
    is_percent: bool


def plain(text: str) -> str:
    """Lower case and unaccented, with each character still in its place."""
    return "".join((fold(character) or " ")[0] for character in text)


def _value(digits: str) -> Decimal:
    """Money never has three decimals, so 1.234 and 1,234 are both over a thousand, in any language."""
    *whole, last = re.split(r"[., ]", digits)
    if whole and (len(last) != 3 or whole == ["0"] or len(set(re.findall(r"[.,]", digits))) > 1):
        return Decimal(f"{''.join(whole)}.{last}")
    return Decimal("".join(whole) + last)


def numbers(text: str) -> Iterator[Number]:
    """Every number but those in dates, times and codes such as CA012."""
    text = plain(text)
    for pattern in (_DAY, _OTHER_TIMES):
        text = pattern.sub(lambda found: "~" * len(found[0]), text)
    for found in _NUMBER.finditer(text):
        value = _value(found["digits"]) * 10 ** _SCALES.get(found["scale"], 0)
        is_marked = found["before"] or found["after"] or found["scale"] or not found["digits"].isdecimal()
        yield Number(value, *found.span(), bool(is_marked and not found["percent"]), bool(found["percent"]))


def amounts(text: str) -> list[Number]:
    """The numbers that could be posted. "5 m" is a length."""
    return [
        number._replace(value=number.value.quantize(CENT))
        for number in numbers(text)
        if not number.is_percent and 0 < number.value < MAX_AMOUNT and number.value == number.value.quantize(CENT)
        if not _LENGTH.fullmatch(text, number.start, number.end)
    ]


def is_in_another_currency(text: str, currency: str) -> bool:
    """Whether it gives an amount in some other currency, and none in this one."""
    written = [plain(text[number.start : number.end]) for number in amounts(text)]
    meant = [codes for name, codes in _CURRENCY_NAMES.items() if any(re.search(name, each) for each in written)]
    return bool(meant) and not any(re.fullmatch(codes, currency) for codes in meant)


def as_id(text: str) -> int:
    """0, which no record has, for anything but a number."""
    return int(text) if is_id(text) else 0


def only_amount(text: str) -> Decimal | None:
    found = amounts(text := text.strip(" .!"))
    return found[0].value if found and (found[0].start, found[0].end) == (0, len(text)) else None


def find_day(text: str, today: dt.date, *, day_first: bool) -> tuple[dt.date | None, str]:
    """The one day that the text names, and the text without it. With no year, it is the last such day."""
    if len(all_found := list(_DAY.finditer(plain(text)))) != 1:
        return None, text
    found, day = all_found[0], None
    with suppress(ValueError):
        if found["word"]:
            day = today - dt.timedelta(days=_DAYS_AGO[found["word"]])
        elif found["iso"]:
            day = dt.date.fromisoformat(found["iso"])
        else:
            number, month = (int(found[name]) for name in ("first", "second")[:: 1 if day_first else -1])
            year = int(found["year"] or today.year - ((month, number) > (today.month, today.day)))
            day = dt.date(year + 2000 * (year < 100), month, number)
    return day if day and day.year in YEARS else None, text[: found.start()] + text[found.end() :]


def only_day(text: str, today: dt.date, *, day_first: bool) -> dt.date | None:
    day, rest = find_day(text, today, day_first=day_first)
    return None if set(words(fold(rest))) - {"foi", "dia", "em", "no", "on", "it", "was"} else day


def is_quoted(quote: str | None, text: str) -> bool:
    return bool(own := words(fold(quote or ""))) and set(own) <= set(words(fold(text)))


def exactly(text: str, named: Mapping[str, _Thing]) -> _Thing | None:
    wanted = words(fold(text))
    return next((thing for name, thing in named.items() if wanted and words(fold(name)) == wanted), None)


def mentioned(text: str, named: Mapping[_Thing, str]) -> _Thing | None:
    """The one thing whose whole name is in the text or, failing that, a word of it that no other has."""
    said = words(fold(text))
    names = {thing: words(fold(name)) for thing, name in named.items()}
    rest, found = f" {' '.join(said)} ", []
    for name in sorted(names.values(), key=len, reverse=True):  # "Casa 2" does not also name "Casa"
        if name and (whole := f" {' '.join(name)} ") in rest:
            found += [each for each in names if names[each] == name]
            rest = rest.replace(whole, " ~ ")
    for thing, name in () if found else names.items():
        others = {word for other, theirs in names.items() if other != thing for word in theirs}
        if any(len(word) > 3 and word in said for word in set(name) - others - _ANY_HOUSE):
            found.append(thing)
    return found[0] if len(found) == 1 else None


_ANY_HOUSE = frozenset("casa apartamento apto house home flat apartment".split())
