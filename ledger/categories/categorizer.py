"""Ordered rules that file a description under a category.

A rule is a list of phrases and not a regular expression, so none can be slow.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ledger.choices import Confidence, Direction, TransactionStatus
from ledger.doubts import Doubt, evidence
from ledger.entries import Chart, Entry
from ledger.text import fold, wording, words

# "Pag. solicitado X": the owners asked the manager to pay X or, with no X, to pay them.
_REQUESTED_PAYMENT = re.compile(r"(?:pagamento|pagto|pgto|pag|pg)\W*(?:solicitado|solic)\b\W*")
_PATTERN_WORD = re.compile(r"[^\W_]+\*?")
_REVERSALS = frozenset(
    words(
        "estorno estornado reembolso devolucao ressarcimento restituicao "
        "refund refunded reversal reimbursement rebate devolucion reintegro"
    )
)

Phrase = tuple[str, ...]


class RuleRow(NamedTuple):
    id: int
    position: int
    direction: str
    phrases: str
    category_id: int
    confidence: str


class Decision(NamedTuple):
    category_id: int
    rule_id: int | None
    confidence: str


class _Pattern(NamedTuple):
    rank: int
    phrases: tuple[Phrase, ...]  # all must be present
    decision: Decision


class _RuleSet:
    """Rules indexed by their first word, so that a description meets only those that could match."""

    def __init__(self, rules: Iterable[RuleRow]) -> None:
        self._by_first_word: dict[str, list[_Pattern]] = defaultdict(list)
        for rank, rule in enumerate(sorted(rules, key=lambda rule: (rule.position, rule.id))):
            decision = Decision(rule.category_id, rule.id, rule.confidence)
            for choice in re.split("[,\n]", rule.phrases):
                phrases = tuple(tuple(_PATTERN_WORD.findall(part)) for part in fold(choice).split("+"))
                if all(phrases):
                    self._by_first_word[phrases[0][0]].append(_Pattern(rank, phrases, decision))
        self._stem_lengths = sorted({len(word) - 1 for word in self._by_first_word if word.endswith("*")})
        self._starting_with = lru_cache(maxsize=16384)(self._find_starting_with)

    def _find_starting_with(self, word: str) -> list[_Pattern]:
        stems = [word[:length] + "*" for length in self._stem_lengths if length <= len(word)]
        return [pattern for first in (word, *stems) for pattern in self._by_first_word.get(first, ())]

    def first_match(self, text: list[str]) -> Decision | None:
        candidates = sorted(pattern for word in set(text) for pattern in self._starting_with(word))
        for pattern in candidates:
            if all(_contains(text, phrase) for phrase in pattern.phrases):
                return pattern.decision
        return None


def _contains(text: list[str], phrase: Phrase) -> bool:
    for start in range(len(text) - len(phrase) + 1):
        for offset, wanted in enumerate(phrase):
            word = text[start + offset]
            if word != wanted and not (wanted[-1] == "*" and word.startswith(wanted[:-1])):
                break
        else:
            return True
    return False


class Categorizer:
    def __init__(self, rules: Iterable[RuleRow], category_id: Mapping[str, int]) -> None:
        rules = list(rules)
        self._credits = _RuleSet(rule for rule in rules if rule.direction == Direction.CREDIT)
        self._debits = _RuleSet(rule for rule in rules if rule.direction == Direction.DEBIT)
        self._category_id = category_id
        self._decide = lru_cache(maxsize=16384)(self._decide_afresh)

    def decide(self, description: str, *, is_credit: bool) -> Decision:
        return self._decide(wording(description), is_credit)

    def _decide_afresh(self, text: str, is_credit: bool) -> Decision:
        return self._decide_credit(words(text.replace("+", " plus "))) if is_credit else self._decide_debit(text)

    def _decide_debit(self, text: str) -> Decision:
        if requested := _REQUESTED_PAYMENT.match(text):
            text = text[requested.end() :]
            if not any(character.isalpha() for character in text):
                return self._default("owner_payout", Confidence.HIGH)
        return self._debits.first_match(words(text)) or self._default("other", Confidence.LOW)

    def _decide_credit(self, text: list[str]) -> Decision:
        if _REVERSALS.isdisjoint(text):
            return self._credits.first_match(text) or self._default("revenue", Confidence.LOW)
        # Money coming back undoes what it was paid for, and is never rent.
        decision = self._credits.first_match(text)
        if decision and decision.category_id != self._category_id["revenue"]:
            return decision
        if decision and text[0] not in _REVERSALS:  # "Payout after refund"
            return decision._replace(confidence=Confidence.MEDIUM)
        undone = self._debits.first_match([word for word in text if word not in _REVERSALS])
        return undone or self._default("refund" if decision else "other", Confidence.LOW)

    def _default(self, slug: str, confidence: Confidence) -> Decision:
        return Decision(self._category_id[slug], None, confidence)


def unsure_categories(entries: Iterable[Entry], chart: Chart) -> Iterator[Doubt]:
    slugs = {category.id: category.slug for category in chart.categories}
    high = Confidence.HIGH
    for entry in entries:
        if entry.confidence != high and entry.status == TransactionStatus.POSTED:
            facts = evidence(date=entry.date, description=entry.description, category=slugs[entry.category_id])
            kind = "unsure_credit" if entry.amount > 0 else "unsure_category"
            yield Doubt(kind, str(entry.id), abs(entry.amount), facts, entry.id)
