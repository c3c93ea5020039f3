"""Pairs of lines that look like one bill. What a person typed is left out: review already asks about it."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from ledger.choices import TransactionStatus
from ledger.entries import Entry
from ledger.text import wording, words
from review.findings.bills import (
    UTILITIES,
    Series,
    invoice_of,
    is_supplement,
    numbered_part,
    period_in_months,
    words_of,
)

DAYS_APART_IF_SINGULAR = 20  # a monthly bill, or one with its own invoice number
DAYS_APART_IF_NAMED = 100
MAX_LOOK_BACK = 4  # lines of the same amount

# In only one of two lines, each of these makes it another thing: a second one, an older bill, a place, a service.
_ANOTHER = frozenset(
    "adicional additional segundo segunda second outro outra another otro otra spare 2o 2nd complemento retorno return "
    "anterior previous arrears atrasado atrasada atraso retroativo antecipado adelantado "
    "garagem garage garaje vaga parking edicula anexo annex trastero hospedes guest invitados "
    "tv netflix streaming telefone phone telefono".split()
)
_SEWER = frozenset({"esgot", "sewer", "alcan"})
_PART = re.compile(
    r"\b(?:sinal|entrada|saldo|restante|resto|adiantamento|anticipo|advance|deposit|balance|remainder|final|metade|"
    r"mitad|half|parc|parcela|parte?|cuota|installment|instalment|materia\w*|mao de obra|mano de obra|labou?r|"
    r"ida|volta|vuelta|manha|tarde|morning|afternoon|instalacao|installation|adesao|check.?out)\b"
)
_ONCE_A_YEAR = re.compile(r"\b(?:anual|annual|anuidade|(?:cota|parcela|cuota) unica)\b")
_METERED = ("electricity", "water")


class Repeat(NamedTuple):
    first: Entry
    second: Entry

    @property
    def days(self) -> int:
        return (self.second.date - self.first.date).days


def is_in_a_statement(line: Entry) -> bool:
    return bool(line.statement_month) and line.status != TransactionStatus.VOID


def near_repeats(all_series: list[Series]) -> Iterator[Repeat]:
    by_amount: dict[tuple[str, Decimal], list[Entry]] = defaultdict(list)
    for slug, lines in all_series:
        for line in filter(is_in_a_statement, lines):
            by_amount[slug, line.amount].append(line)
    for (slug, _amount), lines in by_amount.items():
        if len(lines) == 1:
            continue
        lines.sort(key=attrgetter("date", "id"))
        for at in range(1, len(lines)):
            for first in reversed(lines[max(0, at - MAX_LOOK_BACK) : at]):
                if (lines[at].date - first.date).days > DAYS_APART_IF_SINGULAR:
                    break
                if _same_bill(first, lines[at], slug):
                    yield Repeat(first, lines[at])
                    break


def _same_bill(one: Entry, other: Entry, slug: str) -> bool:
    if wording(one.description) == wording(other.description):
        return True
    (stems, labels, _), (other_stems, other_labels, _) = words_of(one.description), words_of(other.description)
    if (labels - other_labels and other_labels - labels) or _are_set_apart(one.description, other.description):
        return False
    if _is_for_next_month(one) != _is_for_next_month(other) and not labels & other_labels:
        return False
    if (stems <= _SEWER) != (other_stems <= _SEWER) and stems and other_stems:
        return False
    if stems == other_stems:
        return bool(stems)
    if slug in _METERED and one.amount % 1:  # two meters hardly agree to the cent
        return True
    if stems & other_stems:  # "cleaning, blue room" and "cleaning, green room" are two
        return stems < other_stems or other_stems < stems
    return slug in UTILITIES or (slug in ("laundry", "insurance", "taxes") and bool(one.amount % 1))


def _is_for_next_month(line: Entry) -> bool:
    return line.date.month % 12 + 1 in words_of(line.description).months


def _are_set_apart(one: str, other: str) -> bool:
    """By a word that makes one a second thing, or another part of the same job."""
    if is_supplement(one) != is_supplement(other):
        return True
    if any(numbered_part(text) == (2, 2) for text in (one, other)) and numbered_part(one) != numbered_part(other):
        return True
    one, other = wording(one), wording(other)
    added = set(words(one)) ^ set(words(other))
    parts = {*_PART.findall(one)} ^ {*_PART.findall(other)}
    return bool(parts - {"parc", "parcela", "cuota", "installment"} or (added & _ANOTHER and "via" not in added))


def paid_again(all_series: list[Series]) -> Iterator[Repeat]:
    """One invoice, or one year's or month's bill, named as such in two lines that may be months apart."""
    invoices: dict[tuple[str, Decimal], list[Entry]] = defaultdict(list)
    for series in all_series:
        for line in series.lines:
            if (invoice := invoice_of(line.description) or _yearly(line.description)) and is_in_a_statement(line):
                invoices[invoice, line.amount].append(line)
        yield from _months_paid_again(series)
    for lines in invoices.values():
        if len(lines) == 2:  # more often, the number is a contract's or is paid in parts
            repeat = Repeat(*sorted(lines, key=attrgetter("date", "id")))
            if repeat.days <= DAYS_APART_IF_NAMED and _is_one_invoice(repeat):
                yield repeat


@lru_cache(maxsize=16384)
def _yearly(description: str) -> str:
    return wording(description) if _ONCE_A_YEAR.search(wording(description)) else ""


def _is_one_invoice(repeat: Repeat) -> bool:
    if not invoice_of(repeat.first.description) and period_in_months([repeat.days], slack=4, needed=1):
        return False  # a yearly price, paid in parts
    one, other = (words_of(line.description) for line in repeat)
    texts = [wording(line.description) for line in repeat]
    if any(_PART.search(text) or numbered_part(text) for text in texts):
        return False
    if one.labels - other.labels and other.labels - one.labels:
        return False
    # On one day and in other words, they may be two items of that invoice.
    return repeat.days > 0 or one.stems <= other.stems or other.stems <= one.stems


def _which_bill(line: Entry, slug: str) -> Hashable:
    """Its month or its part's number. A metered bill is told by its amount alone."""
    named = words_of(line.description).months or numbered_part(line.description)
    return named or (slug if slug in _METERED and line.amount % 1 else None)


def _months_paid_again(series: Series) -> Iterator[Repeat]:
    """Only where the second is a line to spare. In the place of the next bill, it is that bill mislabelled."""
    if len(series.lines) < 4 or not _which_bill(series.lines[len(series.lines) // 2], series.slug):
        return
    by_month: dict[tuple[Hashable, Decimal], list[Entry]] = defaultdict(list)
    for line in filter(is_in_a_statement, series.lines):
        if which := _which_bill(line, series.slug):
            by_month[which, line.amount].append(line)
    repeats = [
        repeat
        for (which, _amount), lines in by_month.items()
        if which != series.slug or len(lines) == 2  # more often, it is a minimum charge
        for repeat in map(Repeat._make, pairwise(lines))
        if DAYS_APART_IF_SINGULAR < repeat.days <= DAYS_APART_IF_NAMED
        and _same_bill(repeat.first, repeat.second, series.slug)
    ]
    seconds = {repeat.second.id for repeat in repeats}
    rest = Series(series.slug, [line for line in series.lines if line.id not in seconds])
    if repeats and period_in_months(rest.gaps(), slack=10, needed=2) == 1:
        billed = Counter((line.date.year, line.date.month) for line in rest.lines)
        yield from (repeat for repeat in repeats if billed[repeat.second.date.year, repeat.second.date.month] == 1)
