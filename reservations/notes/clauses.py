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
_OF_TERMS = TIMES | PAYING | {Kind.REST, Kind.WHOLE, Kind.EVERYTHING, Kind.LAST, Kind.ORDINAL, Kind.OCCASION}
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
    for sentence in _split(_with_lengths_listed(tokens), Kind.STOP):
        follows_terms = False
        for written in _clauses_of(sentence):
            found.asides |= kinds(written) & {Kind.NO_DOWN}
            clause = with_times_joined([token for token in written if token.kind != Kind.NO_DOWN])
            if not (present := kinds(clause := list(_with_bare_numbers_read(clause)))):
                continue
            aside = present & _ASIDES
            if not aside and _states_terms(clause, present):
                is_clear = not present & _DOUBTS and (Kind.OCCASION not in present or present & TIMES)
                require(is_clear, "it denies, hedges or gives a time that is not a day")
                found.terms.append(clause)
                found.has_sequel, follows_terms = False, True
                continue
            goes_on = follows_terms and clause[-1].joined_by.replace("+", "and").isalpha()
            found.has_sequel |= bool(goes_on or aside or _names_money(clause))
            if not aside:
                _leave_out(clause, present, found, goes_on=goes_on or (follows_terms and Kind.DUE in present))
            elif Kind.POLICY in aside or present & (AMOUNTS | TIMES | {Kind.NUMBER}):
                found.asides |= aside
                if Kind.POLICY in aside and not clause[0].bracketed:
                    break  # a policy runs to the end of its sentence
            follows_terms = False
    return found


def _with_lengths_listed(tokens: list[Token]) -> list[Token]:
    """In "6 weeks and 2 weeks before", both lengths share what follows."""
    joined: list[Token] = []
    for token in tokens:
        earlier = [one.kind for one in joined[-3:]]
        if token.kind == Kind.DURATION and earlier[-2:] == [Kind.DURATION, Kind.COMMA] and earlier[0] != Kind.WITHIN:
            token = token._replace(value=joined[-2].value + token.value)
            del joined[-2:]
        joined.append(token)
    return joined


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


def _leave_out(clause: list[Token], present: set[Kind], found: Clauses, *, goes_on: bool) -> None:
    """Where a clause that is left out may be about paying after all, no default may stand in for it."""
    has_figure = any(token.kind == Kind.UNKNOWN and token.value for token in clause)
    names_money = _names_money(clause)
    is_suspect = (has_figure and present & TIMES) or (Kind.REST in present and Kind.OF not in present)
    is_chatter = Kind.CHATTER in present or _is_about_arriving(clause)
    if is_chatter and not (is_suspect or names_money or (goes_on and present & _OF_TERMS)):
        return
    if names_money or present & (PAYING | {Kind.DOWN}):
        require(not present & {Kind.NEGATION, Kind.HEDGE}, "it denies or hedges a payment")
    if not found.terms:
        found.stray_opening |= bool(is_suspect or (Kind.DUE in present and not present & _DOUBTS))
        return
    is_added = Kind.UNKNOWN in present and (names_money or clause[-1].joined_by in PLUS_WORDS)
    if (
        has_figure
        or is_added
        or present & (_OF_TERMS - PAYING | _DOUBTS - {Kind.NEGATION})
        or (goes_on and present & PAYING)
    ):
        # "Lancei só hoje" may give a part its time, and cannot be a part of its own.
        later = any(token.kind in TIMES and token.value != AT_BOOKING for token in clause)
        may_be_a_part = has_figure or is_added or later or present & (PAYING | {Kind.REST, Kind.OCCASION})
        found.terms[-1].append(Token(Kind.STRAY, bool(may_be_a_part)))


def _names_money(clause: list[Token]) -> bool:
    return any(token.text in PRICE_WORDS for token in clause)


def _states_terms(clause: list[Token], present: set[Kind]) -> bool:
    paying, strange = present & PAYING, present & STRANGE
    if amounts := [token for token in clause if token.kind in AMOUNTS]:
        if paying or not strange or present & (TIMES | {Kind.DOWN}):
            return True
        if [token.value for token in amounts] == [1] or (Kind.HALF in present and Kind.CHATTER in present):
            return False  # "100% algodão", "mitad niños"
        # "liguei 2x", "1 quarto", "rest of the family", "full house"
        return any(token.kind not in (Kind.REST, Kind.WHOLE, Kind.PARTS) and token.text != "room" for token in amounts)
    if present & TIMES:
        names_a_part = present & {Kind.ORDINAL, Kind.LAST, Kind.DOWN, Kind.EVERYTHING, Kind.NUMBER, Kind.STARTING}
        if (
            paying
            or Kind.NUMBER in present
            or (names_a_part and Kind.CHATTER not in present and not _is_about_arriving(clause))
        ):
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
    """A number with no unit, or a month with no day, means what its neighbours make it."""
    present = kinds(clause)
    about_money = present & (AMOUNTS | PAYING | TIMES | {Kind.DOWN, Kind.EVERYTHING}) or not present & STRANGE
    for index, token in enumerate(clause):
        before, after = kinds(clause[:index][-1:]), kinds(clause[index + 1 :][:1])
        if token.kind == Kind.RATIO and before == {Kind.CHATTER}:
            token = token._replace(kind=Kind.CHATTER)
        elif token.kind == Kind.MONTH and not before & {Kind.WITHIN, Kind.OF, Kind.FILLER, Kind.STARTING, Kind.PAY}:
            token = token._replace(kind=Kind.UNKNOWN, value=None)  # Julio is also a name
        elif token.kind == Kind.NUMBER:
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
