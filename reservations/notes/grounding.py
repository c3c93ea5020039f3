"""A model's reading must rest on the figures that the note has, and leave none of its shares out."""

from collections.abc import Sequence
from fractions import Fraction

from reservations.notes.lexicon import Kind, Token
from reservations.notes.terms import WHOLE, Amount, Due, InvalidScheduleError, Part
from reservations.notes.tokens import kinds, tokenize

_OTHER_MONEY = {Kind.EXTRA, Kind.DISCOUNT, Kind.POLICY, Kind.NEGATION}


def check_figures(parts: Sequence[Part], note: str) -> None:
    tokens = list(tokenize(note))
    shares, sums = _shares(tokens), _values(tokens, Kind.SUM)
    numbers = _values(tokens, Kind.NUMBER) - {Fraction(1)}  # "um" is mostly an article
    written = {Amount("share", share) for share in (*shares, *(number / 100 for number in numbers))}
    written |= {Amount("sum", value * scale) for value in sums | numbers for scale in (1, 1000)}
    # With no figure at all ("um quartinho"), the words are the model's to read.
    for part in parts if shares or sums or numbers else ():
        multiples = {part.amount._replace(value=part.amount.value * count) for count in range(1, len(parts) + 1)}
        if part.amount.kind != "rest" and part.amount != WHOLE and not multiples & written:
            raise InvalidScheduleError("an amount is not one that the note gives")
    if len(parts) == 1 and (shares - {1} or Kind.REST in kinds(tokens)) and not kinds(tokens) & _OTHER_MONEY:
        raise InvalidScheduleError("the note speaks of a part of the price, so there is more than one installment")
    all_equal = len(parts) > 1 and all(part.amount.kind == "rest" for part in parts)
    if all_equal and shares - {1, Fraction(1, len(parts))} and not kinds(tokens) & _OTHER_MONEY:
        raise InvalidScheduleError("the note gives a share that the installments leave out")
    for part in parts:
        _check_time(part.due, tokens, numbers)


def _check_time(due: Due, tokens: list[Token], numbers: set[Fraction]) -> None:
    dates: list[Due] = [token.value for token in tokens if token.kind == Kind.DATE]
    if due.anchor == "date" and dates:
        written = {(date.day, date.month) for date in dates}
        written |= {(date.month, date.day) for date in dates if date.order != "plain"}
        if (due.day, due.month) not in written and due.day not in _values(tokens, Kind.DAY_OF_MONTH) | numbers:
            raise InvalidScheduleError("a date is not one that the note gives")
    lengths = {days for token in tokens if token.kind == Kind.DURATION for days, _months in token.value}
    steps = kinds(tokens) & {Kind.EVERY, Kind.EACH, Kind.WEEKLY, Kind.PARTS}
    if lengths and not steps and abs(due.days) not in {0, 1, *lengths, *numbers}:
        raise InvalidScheduleError("a number of days is not one that the note gives")


def _values(tokens: list[Token], kind: Kind) -> set[Fraction]:
    return {token.value for token in tokens if token.kind == kind}


def _shares(tokens: list[Token]) -> set[Fraction]:
    shares = _values(tokens, Kind.SHARE)
    shares.update(share for token in tokens if token.kind == Kind.RATIO for share in token.value)
    return shares | ({Fraction(1, 2)} if kinds(tokens) & {Kind.HALF, Kind.HALVES} else set())
