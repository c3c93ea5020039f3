"""The same bill twice, unless that is the property's habit."""

import datetime as dt
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from operator import attrgetter

from ledger.choices import CategoryKind, Confidence, TransactionStatus
from ledger.doubts import Doubt, evidence
from ledger.entries import Chart, Entry
from ledger.money import ZERO
from ledger.text import wording
from review.findings.bills import MONTH_DAYS, UTILITIES, Series, period_in_months, stems_of, words_of
from review.findings.repeats import DAYS_APART_IF_SINGULAR, MAX_LOOK_BACK, Repeat, near_repeats, paid_again
from review.findings.stake import excused
from review.findings.stay_money import StayMoney, id_list

DAYS_APART = 10
DAYS_APART_IF_ONE_OFF = 13  # a fortnight is a rhythm
DAYS_APART_IF_PER_USE = 6  # a week is a rhythm
PART_REFUND_DAYS = 90

_PER_USE = frozenset({"staff", "laundry", "hospitality", "pool", "gas", "supplies"})
_PER_STAY = frozenset({"staff", "laundry", "hospitality"})
# Bought one at a time, so that two on a day are two lines.
_UNIT = re.compile(
    r"\b(?:botij|bujao|galao|garrafa|bombona|cilindro|cylinder|bottle|(?:propane|gas) tank|p-?(?:13|45)\b|saco de|"
    r"bag of|copia d[ae] chave|uber|taxi|pedagio|peaje|toll\b|passagem|(?:propane|gas) refill|recarga de gas|pipa\b)"
)
_VISIT = re.compile(
    r"\b(?:seman|week|jardi|garden|grama|lawn|mow|cesped|rocag|piscin|pool|limpe|limpi|clean|snow|anuncio|impulsion|ads\b)"
)
_DAY_RATE = re.compile(r"\b(?:diaria|day rate|day labou?r|jornal)\b")
_LIST_PRICE_CENTS = frozenset({0, 50, 90, 95, 99})


def double_charges(all_series: list[Series], debits: list[Repeat], money: StayMoney, today: dt.date) -> Iterator[Doubt]:
    """`debits` are those found among lines that are no bills."""
    entries, chart, stays = money.entries, money.chart, money.live
    series_of = {line.id: number for number, series in enumerate(all_series) for line in series.lines}
    repeats: dict[int, list[Repeat]] = defaultdict(list)
    for repeat in near_repeats(all_series):
        repeats[series_of[repeat.first.id]].append(repeat)
    turnovers = sorted(stay.check_out for stay in stays), sorted(stay.check_in for stay in stays)
    found = [*debits, *paid_again(all_series)]
    for number, own in repeats.items():
        found += _unexplained(all_series[number], own, turnovers, today)
    innocent = {repeat.second.id for own in repeats.values() for repeat in own} - {one.second.id for one in found}
    yield from (excused("double_charge", line=line) for line in innocent)
    doubled = list({one.second.id: one for one in found if one.second.status == TransactionStatus.POSTED}.values())
    for (first, second), refunded in _with_refunds(doubled, entries, chart) if doubled else ():
        if amount := -second.amount - refunded:
            facts = evidence(
                variant="double_charge_part_refunded" if refunded else "",
                description=second.description,
                date=second.date,
                first_description=first.description,
                first_date=first.date,
                charge_amount=-second.amount,
                refunded_amount=refunded,
                excess_amount=amount,
                transactions=id_list((first.id, second.id)),
            )
            yield Doubt("double_charge", str(second.id), amount, facts, second.id)


def _unexplained(
    series: Series, repeats: list[Repeat], turnovers: tuple[list[dt.date], ...], today: dt.date
) -> Iterator[Repeat]:
    seconds = {repeat.second.id for repeat in repeats if repeat.days <= DAYS_APART}
    occasions = Series(series.slug, [line for line in series.lines if line.id not in seconds])
    months = period_in_months(occasions.gaps(), slack=10, needed=2)
    if not months and len(repeats) == 1:
        occasions = Series(series.slug, [line for line in series.lines if line != repeats[0].second])
        months = period_in_months(occasions.gaps(), slack=10, needed=2)
    days = [line.date for line in occasions.lines]
    all_days = [line.date for line in series.lines]
    habits = {gap: _Habit(repeats, gap, series) for gap in {repeat.days for repeat in repeats}}
    prices = Counter(line.amount for line in series.lines)
    copies: set[int] = set()
    for repeat in repeats:
        first, second = repeat
        if first.id in copies and repeat.days > DAYS_APART:
            continue  # it is the next bill
        labels = words_of(first.description).labels & words_of(second.description).labels
        if repeat.days > _days_allowed(series, repeat, months, labels) or habits[repeat.days].covers(repeat):
            continue
        if _are_two_units(repeat) and bisect_left(days, first.date) < 2:
            continue  # nothing shows yet that this home buys them singly
        if months and not labels and _makes_up_for_another(repeat, all_days, months * MONTH_DAYS, today):
            continue
        is_priced = series.slug in _PER_STAY and not months and (prices[first.amount] > 2 or not first.amount % 1)
        if is_priced and any(_serves_two_stays(repeat, on) for on in turnovers):
            continue
        copies.add(second.id)
        yield repeat


def _days_allowed(series: Series, repeat: Repeat, months: int | None, labels: Counter[str]) -> int:
    first, text = repeat.first, wording(repeat.first.description)
    is_unit, is_numbered = _UNIT.search(text), any(len(label) > 3 and not _is_year(label) for label in labels)
    if months or is_numbered or (series.slug in UTILITIES and not is_unit):
        return DAYS_APART_IF_SINGULAR
    if series.slug == "bank_fees":
        return -1  # one for each transfer
    if series.slug == "maintenance" and _DAY_RATE.search(text):
        return 0
    is_per_use, is_visit = series.slug in _PER_USE, is_unit or _VISIT.search(text)
    if not _is_list_price(first):  # two purchases hardly agree to the cent
        return DAYS_APART if series.slug in _PER_STAY or is_visit else DAYS_APART_IF_SINGULAR
    if is_visit or series.slug == "hospitality" or (is_per_use and not first.amount % 1):
        return DAYS_APART_IF_PER_USE
    return DAYS_APART if is_per_use else DAYS_APART_IF_ONE_OFF


def _is_list_price(line: Entry) -> bool:
    return -line.amount * 100 % 100 in _LIST_PRICE_CENTS


def _are_two_units(repeat: Repeat) -> bool:
    one, other = (wording(line.description) for line in repeat)
    return not repeat.days and one == other and _is_list_price(repeat.first) and bool(_UNIT.search(one))


def _is_year(label: str) -> bool:
    return len(label) == 4 and label.startswith("20")


class _Habit:
    """How often a series repeats itself about as quickly as in `days`."""

    def __init__(self, repeats: list[Repeat], days: int, series: Series) -> None:
        self._days = sorted({repeat.second.date for repeat in repeats if repeat.days <= max(0, days * 3 - 1)})
        count = len(self._days)
        occasions = len({line.date for line in series.lines}) - (count if days else 0)
        self._is_usual = (count >= 2 and count * 2 > occasions) or (count >= 3 and count * 3 >= occasions)

    def covers(self, repeat: Repeat) -> bool:
        """Always, or in that season."""
        return self._is_usual or _count_between(self._days, repeat.second.date, repeat.second.date, margin=31) > 3


def _count_between(days: list[dt.date], first: dt.date, last: dt.date, margin: int) -> int:
    around = dt.timedelta(days=margin)
    return bisect_right(days, last + around) - bisect_left(days, first - around)


def _serves_two_stays(repeat: Repeat, turnovers: list[dt.date]) -> bool:
    first, second = (line.date for line in repeat)
    each_has_one = all(_count_between(turnovers, day, day, margin=1) for day in (first, second))
    return first != second and each_has_one and _count_between(turnovers, first, second, margin=1) > 1


def _makes_up_for_another(repeat: Repeat, days: list[dt.date], period: float, today: dt.date) -> bool:
    """Whether the bills before these, or those after, are absent: they were paid late, or ahead."""
    first, second = (line.date for line in repeat)
    near = dt.timedelta(days=DAYS_APART)
    before, after = bisect_left(days, first - near), bisect_right(days, second + near)
    if after == len(days) and repeat.days > DAYS_APART and 1.5 <= (today - first).days / period <= 2.5:
        return True
    spans = [second - day for day in days[max(0, before - 1) : before]] + [
        day - first for day in days[after : after + 1]
    ]
    together = after - before
    return any(1.7 <= span.days / period <= together + 0.5 and round(span.days / period) >= together for span in spans)


def _with_refunds(doubled: list[Repeat], entries: list[Entry], chart: Chart) -> Iterator[tuple[Repeat, Decimal]]:
    """A credit undoes one charge: of its amount, unless it names another, or in part, of its category and words."""
    exact: dict[Decimal, list[Entry]] = defaultdict(list)
    partial: dict[int, list[Entry]] = defaultdict(list)
    amounts, categories = {-one.second.amount for one in doubled}, {one.second.category_id for one in doubled}
    for credit in sorted((e for e in entries if e.amount > 0), key=attrgetter("date", "id"), reverse=True):
        is_spending = chart.category_kind[credit.category_id] in (CategoryKind.EXPENSE, CategoryKind.DEDUCTION)
        other_money = credit.confidence == Confidence.HIGH and not (is_spending or credit.category_id in categories)
        if credit.status == TransactionStatus.POSTED and not other_money:
            (exact[credit.amount] if credit.amount in amounts else partial[credit.category_id]).append(credit)

    bought: dict[Decimal, set[str]] = defaultdict(set)
    for entry in entries:
        if entry.amount < 0 and -entry.amount in exact:
            bought[-entry.amount] |= stems_of(entry.description)

    for repeat in sorted(doubled, key=lambda repeat: (repeat.second.date, repeat.second.id)):
        first, second = repeat
        whole, parts = exact[-second.amount], partial[second.category_id]
        for credits in (whole, parts):
            while credits and credits[-1].date < first.date:
                credits.pop()
        own = stems_of(first.description) | stems_of(second.description)
        refunded = ZERO
        for back, credit in enumerate(whole[: -MAX_LOOK_BACK - 1 : -1], 1):
            if (said := stems_of(credit.description)) & own or not said & bought[credit.amount]:
                refunded = whole.pop(-back).amount
                break
        for credit in parts[: -MAX_LOOK_BACK - 1 : -1]:
            in_time = (credit.date - second.date).days <= PART_REFUND_DAYS
            if (
                in_time
                and refunded + credit.amount <= -second.amount
                and stems_of(credit.description) & stems_of(second.description)
            ):
                refunded += credit.amount
                parts.remove(credit)
        yield repeat, refunded
