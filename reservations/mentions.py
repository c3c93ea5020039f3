"""How a statement line names a stay: by code, by guest or by dates."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable

from ledger.text import fold, wording, words
from reservations.choices import AliasKind
from reservations.names import name_parts
from reservations.rows import AliasRow, Stay

_WORD = re.compile(r"[^\W_]+")
_INSTALLMENT = re.compile(r"\b(?:parc|parcela|parte|part|installment|inst|cuota|pago)\W*$")
_NUMBER_BEFORE = re.compile(r"\d[/.,:-]$")
_NUMBER_AFTER = re.compile(r"[/.,:-]\d")
_AFTER_BOOKING_WORD = re.compile(
    r"(?:\b(?:reservas?|res|reservation|booking|stay|localizador|codigo|cod|code)\b|#)[\s.:#]*(?:n[o.]+\s*)?"
    r"((?![\d/.,-]*[/.,])[a-z0-9-]*\d[a-z0-9-]*)"
)
# A channel's code, or letters and digits that are not a bank's or an invoice's reference.
_CODE_SHAPED = re.compile(r"\b(?:hm[a-z0-9]{8}|(?!doc|ted|pix|nf|ref|trx|txn|id|inv|op|aut)[a-z]{2,3}-?\d{3,}[a-z]?)\b")
_MONTH_LIKE = re.compile(
    r"(?:jan|ene|fe[vb]|mar|a[bp]r|ma[iy]|jun|jul|ago|aug|se[tp]|o[uc]t|nov|de[zc]|dic)?-?20\d\d(?:-\d\d){0,2}"
)
_DAY = re.compile(r"\b(?:\d{4}-(\d\d)-(\d\d)|(\d{1,2})/(\d{1,2}))")


def _shape(code: str) -> str:
    return re.sub(r"\d", "0", code)


class Mentions:
    def __init__(self, stays: list[Stay], aliases: Iterable[AliasRow]) -> None:
        self._stays = stays
        by_id = {stay.id: stay for stay in stays}
        codes = [(stay.code, stay) for stay in stays]
        codes += [(alias.value, by_id[alias.reservation_id]) for alias in aliases if alias.kind == AliasKind.CODE]
        self._stays_of_code: dict[str, dict[int, Stay]] = defaultdict(dict)
        lengths: dict[str, set[int]] = defaultdict(set)
        self._spelled = {code for code, _ in codes}
        for code, stay in codes:
            if parts := words(folded := fold(code).lstrip("#")):
                # A possible duplicate's money goes to the stay that counts in its place.
                counted = by_id[stay.duplicate_of_id or stay.id]
                self._stays_of_code[folded][counted.id] = counted
                lengths[parts[0]].add(len(folded))
        self._lengths = {first: sorted(found, reverse=True) for first, found in lengths.items()}
        self._shapes: set[str] | None = None
        self._by_first_name: dict[str, list[Stay]] | None = None
        self._by_check_in: dict[tuple[int, int], list[Stay]] | None = None

    def by_code(self, description: str) -> list[Stay]:
        """The stays whose code stands in the text as a whole word. The longest code wins."""
        text, found, consumed = wording(description), {}, 0
        for word in _WORD.finditer(text):
            start = word.start()
            for length in self._lengths.get(word[0], ()) if start >= consumed else ():
                code, end = text[start : start + length], start + length
                if code not in self._stays_of_code or text[end : end + 1].isalnum():
                    continue
                if len(code) > 4 or self._stands_alone(code, text[:start], text[end:], description):
                    found.update(self._stays_of_code[code])
                    consumed = end
                    break
        return list(found.values())

    def _stands_alone(self, code: str, before: str, after: str, description: str) -> bool:
        """A short code can be an ordinary word, or part of a date, an amount or "parc. 2"."""
        if code.isalpha():
            return any(word in self._spelled and fold(word) == code for word in _WORD.findall(description))
        if code.isdigit():
            return not (_INSTALLMENT.search(before) or _NUMBER_BEFORE.search(before) or _NUMBER_AFTER.match(after))
        return True

    def unknown_code(self, description: str) -> str | None:
        """For a text that names no known stay: what it seems to give as a stay's code."""
        if self._shapes is None:
            self._shapes = {_shape(code) for code in self._stays_of_code if len(code) > 4 and not code.isalpha()}
        text = wording(description)
        candidates = [
            *(word for word in words(text) if _shape(word) in self._shapes),
            *_AFTER_BOOKING_WORD.findall(text),
            *_CODE_SHAPED.findall(text),
        ]
        return next((code for code in candidates if not _MONTH_LIKE.fullmatch(code)), None)

    def by_guest(self, description: str) -> list[Stay]:
        """The stays whose guest the text names best: a first name and at least one more."""
        if self._by_first_name is None:
            self._by_first_name = defaultdict(list)
            for stay in self._stays:
                if not stay.duplicate_of_id and len(parts := name_parts(stay.guest_name)) > 1:
                    for other in set(parts[1:]):
                        self._by_first_name[f"{parts[0]} {other}"].append(stay)
        text = [word for word in words(wording(description)) if word.isalpha()]
        pairs = (f"{first} {other}" for at, first in enumerate(text) for other in text[at + 1 : at + 6])
        named = {stay.id: stay for pair in pairs for stay in self._by_first_name.get(pair, ())}

        def fit(stay: Stay) -> tuple[int, int]:
            parts = name_parts(stay.guest_name)
            return sum(part in text for part in parts), -len(parts)

        best = max(map(fit, named.values()), default=None)
        return [stay for stay in named.values() if fit(stay) == best]

    def by_dates(self, description: str, around: dt.date) -> list[Stay]:
        """The live stays, within a year, whose check-in and checkout both stand in the text."""
        days = days_in(description)
        if len(days) < 2:
            return []
        if self._by_check_in is None:
            self._by_check_in = defaultdict(list)
            for stay in self._stays:
                if stay.is_live and not stay.duplicate_of_id:
                    self._by_check_in[stay.check_in.month, stay.check_in.day].append(stay)
        return [
            stay
            for day in sorted(days)
            for stay in self._by_check_in.get(day, ())
            if (stay.check_out.month, stay.check_out.day) in days and abs((stay.check_in - around).days) < 365
        ]


def days_in(description: str) -> set[tuple[int, int]]:
    """The (month, day) pairs that the text may mean, reading 03/04 both ways."""
    days = set()
    for iso_month, iso_day, first, second in _DAY.findall(description):
        if iso_month:
            days.add((int(iso_month), int(iso_day)))
        else:
            days |= {(int(first), int(second)), (int(second), int(first))}
    return days
