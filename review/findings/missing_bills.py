"""A regular bill that did not come."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from ledger.choices import TransactionStatus
from ledger.doubts import Doubt, evidence
from ledger.entries import Chart, Entry
from ledger.months import add_months, month_label, month_of
from ledger.text import wording
from reservations.rows import Stay
from review.findings.bills import (
    JOINED,
    MONTH_DAYS,
    UTILITIES,
    Series,
    is_supplement,
    numbered_part,
    period_in_months,
    stems_of,
    words_of,
)

GRACE = dt.timedelta(days=10)  # a bill due at the end of one month may be paid early in the next
ENDED_AFTER = 3  # absent this many times running, a bill has ended or has a season

_NEVER_END = frozenset({"electricity", "water", "condominium"})
_CONTRACTS = frozenset({"professional_services", "insurance", "taxes", "bank_fees", "laundry"})
_PURCHASES = frozenset({"gas", "supplies", "hospitality", "furnishings"})
_TIMES = re.compile(r"\b(\d{1,2}) ?(?:x|vezes|parcelas|cuotas|installments|payments)\b")
_SEVERANCE = re.compile(r"\b(?:rescis|desligamento|finiquito|severance|final pay|acerto final)")
_PROJECT = re.compile(r"\b(?:reforma|obra|pintura|painting|renovation|remodel|parc|cuota|instal)")
_PIPED_GAS = re.compile(r"\b(?:encanado|natural|canalizado|comgas|naturgy|conta|bill|factura)\b")
_ENDING = re.compile(
    r"\b(?:ultim[ao]|final|last (?:bill|invoice|payment)|rescis|cancela|cancell?ed|cancellation|encerra|quitacao|"
    r"desligamento|finiquito|baja|terminat|severance|(?:cota|parcela) unica)"
)
_HOLIDAY_PAY = re.compile(r"\b(?<!casa de )(?:ferias|vacaciones|(?:holiday|vacation) pay)\b")
_COVERS_TWO = Decimal("1.7")


class _Absence(NamedTuple):
    month: dt.date
    last: Entry
    usual: Decimal
    is_fixed: bool
    series: Series


def missing_bills(
    all_series: list[Series], entries: list[Entry], chart: Chart, stays: list[Stay], today: dt.date
) -> Iterator[Doubt]:
    absences = [
        absence
        for series in all_series
        for absence in _absences(series, today)
        if not chart.is_before_start(absence.month)
    ]
    if not absences:
        return
    stated = {month_of(day) for day in {entry.date for entry in entries if entry.statement_month}}
    occupied = {month_of(day) for stay in stays for day in (stay.check_in, stay.check_out)}
    absent_in = Counter(absence.month for absence in absences)
    others = _OtherLines(all_series, {add_months(month, -back) for month in absent_in for back in (0, 1)})
    replaced: set[int] = set()
    for absence in absences:
        month, last, usual, is_fixed, series = absence
        if month not in stated and absent_in[month] > 1:
            continue  # it is the statement that has not come
        if stays and not is_fixed and series.slug in ("laundry", "staff", "hospitality") and month not in occupied:
            continue
        holiday = others.holiday_pay(absence)
        if holiday and _takes_the_wages_place(holiday, absence, all_series):
            continue
        if last.id in replaced or others.end(absence) or others.stand_in_for(absence):
            replaced.add(last.id)
            continue
        facts = evidence(
            description=last.description, last_date=last.date, month=month_label(month), usual_amount=usual
        )
        if holiday:
            facts |= evidence(variant="wage_after_holiday", holiday_date=holiday.date)
        yield Doubt("bill_missing", f"{last.id}:{month_label(month)}", usual, facts)


def _takes_the_wages_place(holiday: Entry, absence: _Absence, all_series: list[Series]) -> bool:
    """As other years' holiday pay did. The first time, it stands only for the very next wage."""
    wages = {month_of(line.date) for line in absence.series.lines}
    others = {
        month
        for series in all_series
        if series.slug == absence.series.slug
        for line in series.lines
        if _HOLIDAY_PAY.search(wording(line.description))
        and abs((line.date - holiday.date).days) > 2 * MONTH_DAYS
        and min(wages) <= (month := month_of(line.date)) < max(wages)
    }
    if any({month, add_months(month, 1)} <= wages for month in others):
        return False
    is_next = bool(others) or holiday.date >= absence.last.date
    return is_next and absence.month == add_months(absence.last.date, 1)


def _absences(series: Series, today: dt.date) -> Iterator[_Absence]:
    slug, lines = series
    if len(lines) < 3 or (lines[-1].date - lines[0].date).days < len(lines) * 10:
        return
    if is_supplement(lines[0].description):  # a levy runs for a few months and stops
        return
    gaps = series.gaps()
    is_fixed = sum(one.amount == other.amount for one, other in pairwise(lines)) * 2 > len(gaps)
    if not (months := period_in_months(gaps, *_proof_needed(series, is_fixed=is_fixed))):
        return
    period = months * MONTH_DAYS
    # For each gap, the bills that it lacks. A very short one is a bill to spare.
    lacking = [round(gap / period) - 1 for gap in gaps] + [ENDED_AFTER]
    seen = {month_of(line.date) for line in lines}
    for at, last in enumerate(lines):
        if lacking[at] < 1 or not at:
            continue
        due = [add_months(month_of(last.date), months * (count + 1)) for count in range(lacking[at])]
        due = [m for m in due if add_months(m, 1) <= today and m + dt.timedelta(last.date.day) + GRACE <= today]
        if not due or (len(due) >= ENDED_AFTER and slug not in _NEVER_END) or _is_paid_off(series, at):
            continue
        usual = _usual(lines, at, is_fixed=is_fixed)
        for month in due[_made_up(lines, lacking, at, is_fixed=is_fixed) :][:ENDED_AFTER]:
            if month not in seen and _is_expected(series, month, seen, at, today):
                yield _Absence(month, last, usual, is_fixed, series)


def _usual(lines: list[Entry], at: int, *, is_fixed: bool) -> Decimal:
    """A fixed bill's last amount, unless that was a one-off. Otherwise the middle one of the nearest three."""
    before, after = (
        [-line.amount for line in some] for some in (lines[max(0, at - 2) : at + 1], lines[at + 1 : at + 3])
    )
    if is_fixed and (not after or (before + after).count(before[-1]) > 1):
        return before[-1]
    return after[0] if is_fixed and after[1:] == after[:1] else median_low((before + after[:1])[-3:])


def _proof_needed(series: Series, *, is_fixed: bool) -> tuple[int, int]:
    """The days by which a gap may vary, and how many must. Chance purchases can look monthly for a while."""
    slug = series.slug
    if slug in UTILITIES:
        return 10, 2
    if slug in _CONTRACTS or (slug == "gas" and _PIPED_GAS.search(wording(series.lines[-1].description))):
        return 10, 3
    if slug in _PURCHASES and not is_fixed:  # bought when needed: only a year of habit makes it a bill
        return 4, 11
    return (6, 3) if is_fixed and slug not in _PURCHASES else (4, 5)


def _is_paid_off(series: Series, at: int) -> bool:
    """By "6/6" after "5/6", which "due 06/06" is not, or by the sixth of "6x". Works and furniture just end."""
    before, last = (numbered_part(line.description) for line in series.lines[at - 1 : at + 1])
    if last:
        return last[0] == last[1] and (not before or before[1] == last[1])
    if at + 1 < len(series.lines):
        return False
    text = wording(series.lines[at].description)
    if times := _TIMES.search(text):
        return 2 < int(times[1]) <= at + 1
    return series.slug == "furnishings" or (series.slug == "maintenance" and bool(_PROJECT.search(text)))


def _made_up(lines: list[Entry], lacking: list[int], at: int, *, is_fixed: bool) -> int:
    """How many of the bills absent after `lines[at]` came just before or after, alone or inside a larger one."""
    around = range(at - 1, min(at + lacking[at] + 3, len(lines) - 1))
    count = sum(lacking[gap] < 0 and not _are_for_one_month(lines[gap], lines[gap + 1]) for gap in around)
    sizes = [-line.amount for line in lines[at - 1 : at + 3]]
    if len(sizes) > 2 and sizes[2] >= _COVERS_TWO * max([sizes[1], *sizes[3:]]):
        count += round(sizes[2] / sizes[1]) - 1
    elif len(sizes) > 2:  # "power, April and May"
        named, usually = (len(words_of(line.description).months) for line in (lines[at + 1], lines[at]))
        count += max(0, named - max(1, usually))
    if is_fixed and sizes[1] >= _COVERS_TWO * sizes[0]:
        count += round(sizes[1] / sizes[0]) - 1
    return count


def _are_for_one_month(one: Entry, other: Entry) -> bool:
    months = words_of(one.description).months
    return bool(months) and one.amount == other.amount and months == words_of(other.description).months


def _is_expected(series: Series, month: dt.date, seen: set[dt.date], at: int, today: dt.date) -> bool:
    """Not in a month that other years skip too. A tax is often paid in only some months, so it needs more."""
    first, last = series.lines[0].date, add_months(month_of(today), -1)
    years = [month.replace(year=year) for year in range(first.year, last.year + 1) if year != month.year]
    if years := [other for other in years if first < other <= last]:
        return not seen.isdisjoint(years)
    is_numbered = bool(numbered_part(series.lines[at].description))
    return series.slug != "taxes" or is_numbered or {add_months(month, -1), add_months(month, 1)} <= seen


class _OtherLines:
    """Finds a bill that came under other words, or another category."""

    def __init__(self, all_series: list[Series], months: set[dt.date]) -> None:
        self._by_month: dict[dt.date, list[tuple[Entry, Series]]] = defaultdict(list)
        for series in all_series:
            for line in series.lines:
                if (month := month_of(line.date)) in months and line.status != TransactionStatus.VOID:
                    self._by_month[month].append((line, series))

    def _saying(self, pattern: re.Pattern[str], absence: _Absence) -> Iterator[Entry]:
        """The lines of the bill's category, in its month or the one before, that say so."""
        for month in (add_months(absence.month, -1), absence.month):
            for line, other in self._by_month[month]:
                if other.slug == absence.series.slug and pattern.search(wording(line.description)):
                    yield line

    def holiday_pay(self, absence: _Absence) -> Entry | None:
        """Of about the absent bill's size, as a wage is. Payroll charges are far smaller, and are still due."""
        return next((x for x in self._saying(_HOLIDAY_PAY, absence) if 1 <= -x.amount / absence.usual <= 2), None)

    def end(self, absence: _Absence) -> bool:
        """A last bill, a cancellation or a severance, after which none came."""
        last, series = absence.last, absence.series
        return last is series.lines[-1] and any(
            series.slug in UTILITIES
            or _SEVERANCE.search(wording(line.description))
            or stems_of(line.description) & stems_of(last.description)
            for line in self._saying(_ENDING, absence)
        )

    def stand_in_for(self, absence: _Absence) -> bool:
        month, last, usual, is_fixed, series = absence
        for line, other in self._by_month[month]:
            is_named = stems_of(line.description) & stems_of(last.description)
            if is_named and series.slug in UTILITIES and _is_joint_bill(line, other, absence):
                return True
            if series.slug in UTILITIES and other.slug not in (*UTILITIES, "other") and not is_named:
                continue  # an equal sum for something else is chance
            share = min(usual, -line.amount) / max(usual, -line.amount)
            if share < 0.7 or (share < 1 and other.slug not in (series.slug, "other") and series.slug != "other"):
                continue
            succeeds = last is series.lines[-1] and other.lines[0].date > last.date and (share >= 0.9 or not is_fixed)
            renamed = other.slug == series.slug and (succeeds or (series.slug in _CONTRACTS and not is_fixed))
            if (share == 1 or renamed or is_named) and not _came_together(series, other, month):
                return True
        return False


def _is_joint_bill(line: Entry, series: Series, absence: _Absence) -> bool:
    """As "water and power" in one line."""
    is_other_utility = series.slug in UTILITIES and series.slug != absence.series.slug
    return is_other_utility and -line.amount > absence.usual and bool(JOINED.search(wording(line.description)))


def _came_together(series: Series, other: Series, before: dt.date) -> bool:
    months = {month_of(line.date) for line in series.lines if line.date < before}
    return len(months & {month_of(line.date) for line in other.lines}) > 1
