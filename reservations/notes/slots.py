"""Clauses cut into slots: what the note says about one installment, or about one run of them."""

from dataclasses import dataclass, field
from fractions import Fraction

from reservations.notes.clauses import require
from reservations.notes.lexicon import Kind, Token
from reservations.notes.terms import MAX_INSTALLMENTS, REST, WHOLE, Amount, Due
from reservations.notes.times import Later
from reservations.notes.tokens import TIMES, kinds

Time = Due | Later

ENTRY = Due("open", days=1)  # stands for "na entrada" until its place in the note tells which it means
LAST = -1
_STEPS = {Kind.MONTHLY: (0, 1), Kind.WEEKLY: (7, 0)}


@dataclass
class Slot:
    amounts: list[Amount] = field(default_factory=list)  # several ways of saying one amount
    times: list[Time] = field(default_factory=list)
    tokens: list[Token] = field(default_factory=list)
    ratio: list[Fraction] = field(default_factory=list)
    count: int = 0
    each: bool = False  # the last amount is of each of the `count` parts
    ordinal: int = 0
    step: tuple[int, int] | None = None  # days and months from one part to the next

    def has(self, *wanted: Kind) -> bool:
        return any(token.kind in wanted for token in self.tokens)

    def value(self, kind: Kind) -> int:
        return next((token.value for token in self.tokens if token.kind == kind and token.value), 0)

    @property
    def is_down(self) -> bool:
        return self.has(Kind.DOWN, Kind.BOOKING_NOUN)

    @property
    def is_whole(self) -> bool:
        return self.has(Kind.WHOLE, Kind.EVERYTHING)

    @property
    def is_series(self) -> bool:
        return bool(self.count or self.ratio)

    @property
    def says_how_much(self) -> bool:
        return bool(self.amounts) or self.is_series or self.is_whole

    def add(self, token: Token) -> None:
        if amount := _amount_of(token):
            of_the_rest = amount == REST and self.amounts and self.tokens[-1].kind == Kind.OF
            require(not of_the_rest or token.text == "saldo", "a part of the rest")
            if amount not in self.amounts:
                self.amounts.append(amount)
            self.each |= bool(self.count) and amount != REST and not token.bracketed
        elif token.kind in (Kind.DUE, Kind.ENTRY):
            self.times.append(ENTRY if token.kind == Kind.ENTRY else token.value)
        elif token.kind == Kind.PARTS:
            require(0 < token.value <= MAX_INSTALLMENTS, "too many parts")
            self.count = token.value
        elif token.kind == Kind.HALVES and self.amounts:
            self.count = 2
        elif token.kind in (Kind.RATIO, Kind.HALVES):
            self.ratio = token.value or [Fraction(1, 2)] * 2
        elif token.kind in (Kind.ORDINAL, Kind.LAST):
            self.ordinal = token.value or LAST
        elif token.kind in (*_STEPS, Kind.EVERY):
            self.step = _STEPS.get(token.kind, token.value)
        self.tokens.append(token)


def cut_into_slots(clauses: list[list[Token]]) -> list[Slot]:
    slots: list[Slot] = []
    for clause in clauses:
        if slots and slots[-1].is_series and slots[-1].times and [token.text for token in clause] == ["entrada"]:
            clause = [Token(Kind.ENTRY)]  # last in a list of times
        own = [Slot()]
        for index, token in enumerate(clause):
            if _starts_another(own[-1], token, clause[index + 1 :], is_first=not slots and len(own) == 1):
                own.append(Slot())
            own[-1].add(token)
        if slots and _continues(slots[-1], own[0]):
            for token in own.pop(0).tokens:
                slots[-1].add(token)
        slots += own
    return [slot for slot in slots if slot.says_how_much or slot.has(Kind.DOWN, *TIMES)]


def _amount_of(token: Token) -> Amount | None:
    match token.kind:
        case Kind.SHARE:
            return Amount("share", token.value)
        case Kind.NUMBER:
            return Amount("share", token.value / 100)
        case Kind.HALF:
            return Amount("share", Fraction(1, 2))
        case Kind.SUM:
            return Amount("sum", token.value)
        case Kind.REST:
            return REST
    return None


def _starts_another(slot: Slot, token: Token, following: list[Token], *, is_first: bool) -> bool:
    """For notes with no punctuation: "30% sinal 70% checkin"."""
    is_time = [earlier.kind in TIMES for earlier in slot.tokens if earlier.kind in TIMES or _amount_of(earlier)]
    ends_with_time = is_time[-1:] == [True]
    time_follows = bool(kinds(following) & (TIMES | {Kind.PARTS}))

    if amount := _amount_of(token):
        if token.bracketed and slot.amounts and (not slot.tokens[-1].bracketed or not time_follows):
            return False
        if amount.kind in [earlier.kind for earlier in slot.amounts]:
            return amount != REST or ends_with_time
        if slot.is_series:
            after_colon = any(earlier.text == ":" for earlier in slot.tokens[-3:])
            return amount == REST or after_colon or bool(slot.ratio) or (bool(slot.times) and time_follows)
        if not slot.amounts or token.bracketed:
            return False
        if amount == REST:  # "70% restantes" is one amount, and "sinal 30% restante no check-in" two
            describes = token.text.startswith(("restante", "remaining")) or slot.tokens[-1].kind == Kind.OF
            is_finished = bool(slot.times) or slot.is_down or (is_first and not describes)
            return (slot.is_down and not slot.times) or (time_follows and is_finished)
        return time_follows and (ends_with_time or slot.tokens[-1].kind == Kind.DOWN)
    if token.kind in (Kind.DUE, Kind.ENTRY):  # "na reserva 30% no check-in 70%"
        return is_time[:1] == [True] and bool(slot.amounts) and not token.bracketed and any(map(_amount_of, following))
    if token.kind in (Kind.ORDINAL, Kind.LAST):
        finished = ends_with_time or (bool(slot.amounts) and slot.is_down)
        return slot.is_series or bool(slot.ordinal and is_time) or (finished and time_follows)
    if token.kind in (Kind.PARTS, Kind.RATIO, Kind.HALVES):
        return slot.is_series or (bool(slot.amounts) and slot.is_down and not slot.times)
    return False


def _continues(slot: Slot, clause: Slot) -> bool:
    """Whether a clause only finishes the one before: "saldo, 10 dias antes" or "sinal - 30%"."""
    if clause.ordinal:
        return False
    if not slot.says_how_much:
        if clause.is_series:
            return bool(slot.step or slot.has(Kind.EQUAL)) and not slot.is_down
        if not clause.says_how_much:
            return slot.has(Kind.EQUAL) or clause.has(Kind.EQUAL) or not (slot.times or slot.is_down)
        if slot.times and (clause.times or clause.is_down):
            return False
        return REST not in clause.amounts or not (slot.is_down or slot.ordinal)
    if slot.is_whole and clause.is_whole and not (clause.amounts or clause.is_series):  # "à vista, já quitado"
        return not (slot.times and clause.times) and slot.amounts in ([], [WHOLE])
    if clause.count and not clause.amounts:
        return not slot.times and not slot.count and (slot.amounts == [REST] or slot.is_whole)
    if clause.says_how_much:  # "o restante, 70%, no check-in"
        return (
            slot.amounts == [REST]
            and not slot.times
            and not slot.count
            and REST not in clause.amounts
            and not clause.is_down
        )
    if slot.is_series:
        return not (clause.is_down and clause.times) or bool(clause.step)
    if clause.times:
        return (slot.times in ([], clause.times) or slot.has(Kind.EQUAL)) and not clause.has(Kind.DOWN)
    return not slot.times and not clause.step
