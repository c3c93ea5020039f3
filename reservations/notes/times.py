"""Putting a clause's words of time together: "10 dias" + "antes" + "da chegada" is one due date."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from reservations.notes.lexicon import ARRIVING, Kind, Token
from reservations.notes.terms import AT_ARRIVAL, AT_BOOKING, NOT_AGREED, Due
from reservations.notes.tokens import AMOUNTS, STRANGE, kinds


class Later(NamedTuple):
    """A time after another installment, or after something that the note leaves unnamed."""

    days: int
    months: int
    anchor: Literal["previous", "now", "unnamed"]


_Anchor = Literal["arrival", "booking", "previous", "unknown"] | None
_LINKS = {Kind.OF, Kind.FILLER, Kind.WITHIN, Kind.STARTING}
_SIMPLE = {
    Kind.BOOKING: AT_BOOKING,
    Kind.ARRIVAL: AT_ARRIVAL,
    Kind.OPEN: NOT_AGREED,
    Kind.TOMORROW: Due("booking", days=1),
    Kind.YESTERDAY: Due("booking", days=-1),
}
_EMPHASIS = ("corridos", "naturales", "calendar", "no maximo", "no minimo", "ou mais", "at the latest")
_ALSO_BEFORE = ("in advance", "antecipado", "adiantado", "early", "anticipados")
_WHEN = ("quando", "qdo", "qnd", "cuando", "when", "assim que", "en cuanto", "na hora de")
_TAKES_AN_OBJECT = ("before", "after", "prior to", "ahead of", "apos", "tras")


def with_times_joined(clause: list[Token]) -> list[Token]:
    return list(_Joiner(clause).tokens())


class _Joiner:
    def __init__(self, clause: list[Token]) -> None:
        self.clause = clause
        self.at = 0  # the next token to read

    def tokens(self) -> Iterator[Token]:
        while self.at < len(self.clause):
            token, before = self.clause[self.at], self.clause[self.at - 1].kind if self.at else None
            self.at += 1
            if token.kind == Kind.DURATION and before in (Kind.EVERY, Kind.EACH):
                yield token._replace(kind=Kind.EVERY, value=token.value[0])
            elif token.kind == Kind.DURATION:
                dues = self._offsets(token.value, before)
                yield from [token._replace(kind=Kind.DUE, value=due) for due in dues] or [Token(Kind.VAGUE_TIME)]
            elif token.kind == Kind.EVE:
                is_plain = self._anchor() in ("arrival", None)
                yield token._replace(kind=Kind.DUE if is_plain else Kind.VAGUE_TIME, value=Due("arrival", days=-1))
            elif token.kind in (Kind.BEFORE, Kind.AFTER):
                yield from self._bare_direction(token)
            elif token.text in _WHEN and (end := self._end_of_arriving()):
                self.at = end
                yield token._replace(kind=Kind.DUE, value=AT_ARRIVAL)
            elif token.kind == Kind.DATE:
                yield token._replace(kind=Kind.DUE)
            elif token.kind in _SIMPLE:
                yield token._replace(kind=Kind.DUE, value=_SIMPLE[token.kind])
            elif token.kind == Kind.STAY_NOUN:
                yield token._replace(
                    kind=Kind.FILLER
                    if before in (Kind.OF, Kind.FILLER) and not token.text.endswith("r")
                    else Kind.UNKNOWN
                )
            elif token.kind != Kind.EVERY:
                yield token

    def _ahead(self, count: int | None = None) -> set[Kind]:
        return kinds(self.clause[self.at :][:count])

    def _end_of_arriving(self) -> int:
        """ "When they pick up the keys" ends at its last word of arriving."""
        ends = [self.at + n for n, token in enumerate(self.clause[self.at :][:5], 1) if token.text in ARRIVING]
        return ends[-1] if ends and not kinds(self.clause[self.at : ends[-1]]) & AMOUNTS else 0

    def _bare_direction(self, token: Token) -> Iterator[Token]:
        """ "Antes" or "depois" with no length of time ahead of it."""
        if Kind.DURATION in self._ahead(2):
            return
        earlier, start = kinds(self.clause[: self.at - 1]), self.at
        anchor = self._anchor()
        if token.kind == Kind.BEFORE and anchor == "arrival":
            yield token._replace(kind=Kind.DUE, value=AT_ARRIVAL)
        elif token.kind == Kind.BEFORE and Kind.DATE in kinds(self.clause[start:][:4]):
            return
        elif token.kind == Kind.AFTER and anchor is None and not self._ahead() & {Kind.DATE, Kind.ARRIVAL}:
            # "O resto depois" gives no date, and "depois 50% ..." only orders the parts.
            if earlier & AMOUNTS and not self._ahead() & (AMOUNTS | {Kind.DURATION, Kind.OPEN}):
                yield token._replace(kind=Kind.DUE, value=NOT_AGREED)
        else:
            yield token._replace(kind=Kind.UNKNOWN if token.text in ("out", "pre", "pos") else Kind.VAGUE_TIME)

    def _offsets(self, durations: list[tuple[int, int]], before: Kind | None) -> list[Due | Later]:
        """Read what follows "10 dias". Nothing, where it says too little or something else."""
        sign = -1 if before == Kind.COUNTDOWN else 1 if before == Kind.AFTER else 0
        while self.at < len(self.clause) and self.clause[self.at].text in _EMPHASIS:
            self.at += 1
        for following in self.clause[self.at :][:1]:
            if following.kind == Kind.BEFORE or following.text in _ALSO_BEFORE:
                sign, self.at = -1, self.at + 1
            elif following.kind == Kind.AFTER or following.text == "mais tarde":
                sign, self.at = 1, self.at + 1
        anchor = self._anchor()
        if anchor == "arrival" or (sign < 0 and anchor is None):
            return [Due("arrival", days * (sign or -1), months * (sign or -1)) for days, months in durations]
        if anchor == "booking":
            return [Due("booking", days * (sign or 1), months * (sign or 1)) for days, months in durations]
        if anchor == "previous" and sign >= 0 and len(durations) == 1:
            return [Later(*durations[0], "previous")]
        if anchor is None and (len(durations) > 1 or (not sign and before == Kind.WITHIN)):
            return [Later(*duration, "now") for duration in durations] if durations == sorted(durations) else []
        return [Later(*durations[0], "unnamed")] if anchor is None and sign else []

    def _anchor(self) -> _Anchor:
        """Read what a "before" or "after" counts from, if anything follows that could be that."""
        direction = self.clause[self.at - 1]
        links = 0
        while links < 4 and kinds(self.clause[self.at + links :][:1]) & _LINKS:
            links += 1
        if self.at + links == len(self.clause):
            return None
        between, (token, *later) = self.clause[self.at :][:links], self.clause[self.at + links :]
        is_object = direction.text in _TAKES_AN_OBJECT and not links and not token.bracketed
        is_object |= any(link.kind == Kind.OF or link.text in ("the", "o", "a", "el", "la") for link in between[:2])

        anchor: _Anchor = None
        if token.kind in (Kind.ARRIVAL, Kind.STAY_NOUN, Kind.ENTRY):
            anchor = "arrival"
            links += 2 * ([word.kind for word in later[:2]] == [Kind.OF, Kind.STAY_NOUN])  # "início da estadia"
        elif token.kind in (Kind.BOOKING_NOUN, Kind.BOOKING) and not token.text.startswith(
            ("na ", "at ", "on ", "al ")
        ):
            anchor = "booking"
        elif (
            is_object and (token.kind == Kind.DOWN or token[:2] == (Kind.ORDINAL, 1)) and not kinds(later[:2]) & AMOUNTS
        ):
            # "Antes da entrada" is before the arrival, and "após a entrada" after the down payment.
            anchor = "arrival" if token.text == "entrada" and direction.kind != Kind.AFTER else "previous"
        elif direction.text == "antes" and token.kind == Kind.UNKNOWN and token.text.endswith(("ar", "er", "ir")):
            anchor = "arrival"  # "antes de subir", "antes de viajar": whatever the guest does to come
        elif is_object and token.kind in STRANGE | {Kind.VAGUE_TIME, Kind.OCCASION, Kind.DATE, Kind.MONTH}:
            return "unknown"
        if anchor:
            self.at += links + 1
        return anchor
