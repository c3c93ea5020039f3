"""Which clauses of a note state terms. The others are chatter, or asides about other money."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from reservations.notes.lexicon import PLUS_WORDS, PRICE_WORDS, Kind, Token
from reservations.notes.terms import AT_ARRIVAL, AT_BOOKING, MAX_INSTALLMENTS
from reservations.notes.times import with_times_joined
from reservations.notes.tokens import AMOUNTS, PAYING, STRANGE, TIMES, kinds

BARE = "bare"  # the text of a sum written with no currency
_ASIDES = {Kind.EXTRA, Kind.DISCOUNT, Kind.POLICY}
_DOUBTS = {Kind.NEGATION, Kind.HEDGE, Kind.VAGUE_TIME}
_IN_A_LABEL = STRANGE | {
    Kind.OF,
    Kind.FILLER,
    Kind.WITHIN,
    Kind.OCCASION,
    Kind.MONTH,
    Kind.NUMBER,
    Kind.VAGUE_TIME,
    Kind.DURATION,
}
_MAY_BE_TERMS = TIMES | {Kind.REST, Kind.VAGUE_TIME, Kind.OCCASION, Kind.HEDGE}
_SMALLEST_BARE_SUM = 100


class NotUnderstoodError(Exception):
    pass


def require(condition: object, reason: str) -> None:
    if not condition:
        raise NotUnderstoodError(reason)


@dataclass
class Clauses:
    terms: list[list[Token]] = field(default_factory=list)
    asides: set[Kind] = field(default_factory=set)
    stray_opening: bool = False  # words that may be about paying come before the terms
    has_sequel: bool = False  # what follows the terms may be more of them


def find_clauses(tokens: list[Token]) -> Clauses:
    require(Kind.ORDER not in kinds(tokens), "it gives orders")
    found = Clauses()
    for sentence in _split(tokens, Kind.STOP):
        for clause in _clauses_of(sentence):
            if Kind.NO_DOWN in kinds(clause):
                found.asides.add(Kind.NO_DOWN)
            clause = with_times_joined([token for token in clause if token.kind != Kind.NO_DOWN])
            present = kinds(clause := list(_with_bare_numbers_read(clause)))
            if not clause:
                continue
            goes_on = clause[-1].joined_by.replace("+", "and").isalpha() and Kind.UNKNOWN in present
            found.has_sequel |= bool(found.terms and (goes_on or present & _ASIDES or _names_money(clause)))
            if not (aside := present & _ASIDES):
                _sort_clause(clause, present, found)
            elif Kind.POLICY in aside or present & (AMOUNTS | TIMES | {Kind.NUMBER}):
                found.asides |= aside
                if Kind.POLICY in aside and not clause[0].bracketed:
                    break  # a policy runs to the end of its sentence
    return found


def _split(tokens: list[Token], separator: Kind) -> list[list[Token]]:
    groups: list[list[Token]] = [[]]
    joined_by = ""
    for token in tokens:
        if token.kind == separator:
            groups.append([])
            joined_by = token.text
        else:
            groups[-1].append(token._replace(joined_by=joined_by) if separator == Kind.COMMA else token)
    return [group for group in groups if group]


def _clauses_of(sentence: list[Token]) -> Iterator[list[Token]]:
    colon = next((index for index, token in enumerate(sentence) if token.text == ":"), 0)
    label = kinds(sentence[:colon])
    if label <= _IN_A_LABEL or (
        Kind.UNKNOWN in label
        and label <= _IN_A_LABEL | {Kind.ORDINAL, Kind.STAY_NOUN, Kind.DAY_OF_MONTH, Kind.AFTER, Kind.COMMA}
    ):  # "Réveillon: 50% ..."
        sentence = sentence[colon:]
    for clause in _split(sentence, Kind.COMMA):
        remark = [token for token in clause if token.bracketed]
        if kinds(remark) & (_ASIDES | STRANGE | {Kind.VAGUE_TIME}) and len(remark) < len(clause):
            yield [token for token in clause if not token.bracketed]
            yield remark
        else:
            yield clause


def _sort_clause(clause: list[Token], present: set[Kind], found: Clauses) -> None:
    if _states_terms(clause, present):
        is_clear = not present & _DOUBTS and (Kind.OCCASION not in present or present & TIMES)
        require(is_clear, "it denies, hedges or gives a time that is not a day")
        found.terms.append(clause)
        found.has_sequel = False
        return
    has_figure = any(token.kind == Kind.UNKNOWN and token.value for token in clause)
    names_money = _names_money(clause)
    surely_terms = (has_figure and present & TIMES) or (Kind.REST in present and Kind.OF not in present)
    if (Kind.CHATTER in present or _is_about_arriving(clause)) and not surely_terms and not names_money:
        return
    if names_money or present & (PAYING | {Kind.DOWN}):
        require(not present & {Kind.NEGATION, Kind.HEDGE}, "it denies or hedges a payment")
    if not found.terms:
        found.stray_opening |= bool(surely_terms or (Kind.DUE in present and not present & _DOUBTS))
    elif (
        has_figure
        or (names_money and Kind.UNKNOWN in present)
        or present & _MAY_BE_TERMS
        or (Kind.UNKNOWN in present and clause[-1].joined_by in PLUS_WORDS)
    ):
        # "Lancei só hoje" may give a part its time, and cannot be a part of its own.
        only_now = all(token.value == AT_BOOKING for token in clause if token.kind in TIMES)
        is_remark = only_now and not (has_figure or names_money or present & (PAYING | {Kind.REST, Kind.OCCASION}))
        found.terms[-1].append(Token(Kind.STRAY, value=not is_remark or clause[-1].joined_by in PLUS_WORDS))


def _names_money(clause: list[Token]) -> bool:
    return any(token.text in PRICE_WORDS for token in clause)


def _states_terms(clause: list[Token], present: set[Kind]) -> bool:
    paying, strange = present & PAYING, present & STRANGE
    if amounts := [token for token in clause if token.kind in AMOUNTS]:
        if paying or not strange or present & (TIMES | {Kind.DOWN}):
            return True
        # "liguei 2x", "1 quarto", "rest of the family", "full house"
        return any(token.kind not in (Kind.REST, Kind.WHOLE, Kind.PARTS) and token.text != "room" for token in amounts)
    if present & TIMES:
        names_a_part = present & {Kind.ORDINAL, Kind.LAST, Kind.DOWN, Kind.EVERYTHING, Kind.NUMBER, Kind.STARTING}
        if paying or (names_a_part and Kind.CHATTER not in present and not _is_about_arriving(clause)):
            return True
        return not (strange or present & _DOUBTS or _is_about_arriving(clause))
    if strange or present & (_DOUBTS | {Kind.OCCASION}):
        return False
    if Kind.EVERYTHING in present:
        return bool(paying)
    return bool(present & {Kind.NUMBER, Kind.EQUAL}) or (not paying and bool(present & {Kind.DOWN, Kind.BOOKING_NOUN}))


def _is_about_arriving(clause: list[Token]) -> bool:
    """ "Check-in 10/07" gives the arrival's date, and no due date."""
    times = [token.value for token in clause if token.kind in TIMES]
    if kinds(clause) & {Kind.ORDINAL, Kind.LAST, Kind.EVERYTHING}:
        return False
    if clause[0].text == "entrada" and kinds(clause[1:]) <= {Kind.DUE, Kind.FILLER, Kind.WITHIN}:
        return len(times) == 1 and times[0].anchor == "date"
    return times[:1] == [AT_ARRIVAL] and (len(times) > 1 or Kind.OCCASION in kinds(clause))


def _with_bare_numbers_read(clause: list[Token]) -> Iterator[Token]:
    """A number with no unit means what its neighbours make it."""
    present = kinds(clause)
    about_money = present & (AMOUNTS | PAYING | TIMES | {Kind.DOWN, Kind.EVERYTHING}) or not present & STRANGE
    for index, token in enumerate(clause):
        before, after = kinds(clause[:index][-1:]), kinds(clause[index + 1 :][:1])
        if token.kind == Kind.NUMBER:
            each_sum = after == {Kind.OF} and kinds(clause[index + 2 :][:1]) & {Kind.SUM, Kind.NUMBER, Kind.SHARE}
            counts_parts = (before == {Kind.WITHIN} and not after & STRANGE) or after & {Kind.EQUAL, Kind.MONTHLY}
            if 2 <= token.value <= MAX_INSTALLMENTS and (counts_parts or each_sum):
                token = token._replace(kind=Kind.PARTS, value=int(token.value))
            elif Kind.CHATTER in before | after:
                token = token._replace(kind=Kind.CHATTER)
            elif token.value >= _SMALLEST_BARE_SUM:
                token = token._replace(kind=Kind.SUM if about_money else Kind.UNKNOWN, text=BARE)
            elif token.value == 1:  # an article, as often as not
                token = token._replace(kind=Kind.FILLER)
            elif after & STRANGE or not about_money:
                token = token._replace(kind=Kind.CHATTER)
        yield token
