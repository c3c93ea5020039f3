"""The period that a file's titles or name state, which places dates that lack a year."""

import datetime as dt
import re
from collections.abc import Sequence
from typing import NamedTuple

from ledger.files.days import DATE, date_parts, day_of, month_named
from ledger.files.vocabulary import plain
from ledger.months import month_end

_NUMBERED = re.compile(r"(?<!\d)(?:(20\d\d)[-_/. ]?(0[1-9]|1[0-2])|(0?[1-9]|1[0-2])[-_/.](20\d\d))(?!\d)")
_NAMED = re.compile(r"(?:\b([a-z]{3,}) (?:a|to|ate|au|bis|e|and) )?\b(?<!rio de )([a-z]{3,}) ?(?:de )?(20\d\d)\b")
_SHORT = re.compile(r"(?i)\b([a-z]{3,9})[-/](\d\d)\b(?![-/])")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")


class Period(NamedTuple):
    first: dt.date
    last: dt.date

    @property
    def month(self) -> int | None:
        return self.first.month if self.first.replace(day=1) == self.last.replace(day=1) else None

    def year_of(self, month: int) -> int:
        """The nearest. A statement lists late entries more often than early ones."""

        def distance(year: int) -> int:
            day = dt.date(year, month, 15)
            return max((self.first - day).days, 3 * (day - self.last).days, 0)

        return min(range(self.last.year + 1, self.first.year - 2, -1), key=distance)


def months_of(year: int, first: int = 1, last: int = 12) -> Period:
    start = dt.date(year - (first > last), first, 1)
    return Period(start, month_end(dt.date(year, last, 1)))


def stated_period(titles: Sequence[str], name: str, *, day_first: bool | None) -> Period | None:
    """A single date counts least, as it may be the day of printing. Without `day_first` no date counts."""
    titles = [title[:300] for title in titles]
    dated = [
        [day for text in DATE.findall(title) if day_first is not None and (day := day_of(date_parts(text), day_first))]
        for title in (*titles, name)
    ]
    if days := next((days for days in dated if len(days) > 1), None):
        return Period(min(days), max(days))
    if period := next(filter(None, map(_months_in, titles)), None):
        return period
    years = _YEAR.findall(" ".join((*titles, name)))
    said = (word for title in titles for word in plain(title).replace("rio de janeiro", "").split())
    lone = [month_named(plain(title)) for title in titles] + [month_named(word) for word in said if len(word) > 3]
    if years and (month := next(filter(None, lone), None)):
        return months_of(int(years[0]), month, month)
    if period := _months_in(name):
        return period
    if days := next(filter(None, dated), None):
        return months_of(days[0].year, days[0].month, days[0].month)
    return months_of(int(years[0])) if years else None


def _months_in(title: str) -> Period | None:
    title = DATE.sub("", title)
    for first, last, year in _NAMED.findall(plain(_SHORT.sub(r"\1 20\2", title))):
        if month := month_named(last):
            return months_of(int(year), month_named(first) or month, month)
    if numbered := _NUMBERED.search(title):
        month = int(numbered[2] or numbered[3])
        return months_of(int(numbered[1] or numbered[4]), month, month)
    return None
