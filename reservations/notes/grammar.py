"""Terms from a note. Whatever does not fit together exactly is declined, never guessed.

text → spelling → tokens → clauses → slots → one slot for each installment → terms
"""

from fractions import Fraction
from functools import lru_cache
from itertools import dropwhile, pairwise

from reservations.notes.clauses import BARE, Clauses, NotUnderstoodError, find_clauses, require
from reservations.notes.lexicon import IN_PARTS, PREPOSITIONS, Kind, Token
from reservations.notes.series import spell_out
from reservations.notes.slots import ENTRY, LAST, Slot, Time, cut_into_slots
from reservations.notes.terms import ANY_REST, AT_ARRIVAL, AT_BOOKING, NOT_AGREED, REST, WHOLE, Amount, Due, Part, Terms
from reservations.notes.tokens import AMOUNTS, PAYING, STRANGE, tokenize

MAX_NOTE_LENGTH = 2000
_PAID = ("pago", "paid", "abon", "took", "receb", "recib", "received", "depositou", "transferiu")


@lru_cache(maxsize=8192)
def read_terms(note: str) -> Terms | None:
    try:
        return parse(note)
    except NotUnderstoodError:
        return None


def parse(note: str) -> Terms:
    require(len(note) <= MAX_NOTE_LENGTH, "it is too long")
    clauses = find_clauses(list(tokenize(note)))
    slots = cut_into_slots(clauses.terms)
    total = _take_total(slots)
    require(slots, "it states no terms")
    _check_it_is_about_paying(slots)
    _supply_implied_amounts(slots)
    _check_the_rest(slots)
    parts = _dated(spell_out(slots))
    if len(parts) == 1 and parts[0].amount != WHOLE:
        parts = _after_a_lone_part(parts[0], slots[0], clauses)
    _check_against_asides(parts, slots, clauses)
    return Terms(tuple(parts), total)


def _take_total(slots: list[Slot]) -> Fraction | None:
    """ "Total R$ 5.000" beside other parts is the price, and no installment."""
    for slot in slots if len(slots) > 1 else ():
        is_sum = [amount.kind for amount in slot.amounts] == ["sum"]
        # A bare sum just before the first payment can only be the price.
        leads = (
            slot is slots[0] and not slot.has(Kind.DOWN, *PAYING) and (slots[1].is_down or AT_BOOKING in slots[1].times)
        )
        if is_sum and (slot.is_whole or leads) and not slot.times and not slot.is_series:
            slots.remove(slot)
            return slot.amounts[0].value
    return None


def _check_it_is_about_paying(slots: list[Slot]) -> None:
    """ "Tanque em 50%, completar 3 dias antes" has the shape of terms, and no word of them."""
    timed_shares = len(slots) > 1 and all(slot.times and slot.amounts not in ([], [REST]) for slot in slots)
    if any(slot.has(*STRANGE) for slot in slots) and not timed_shares:
        signs = [Kind.DOWN, Kind.BOOKING_NOUN, Kind.SUM, Kind.PARTS, Kind.RATIO, Kind.HALVES, Kind.WHOLE, *PAYING]
        signs += [] if any(slot.has(Kind.CHATTER) for slot in slots) else [Kind.REST]
        require(any(slot.has(*signs) or AT_BOOKING in slot.times for slot in slots), "no sign of a payment")


def _supply_implied_amounts(slots: list[Slot]) -> None:
    for slot in slots:  # "o resto dividido igual, 10/04 e 10/05"
        if slot.has(Kind.EQUAL) and not slot.is_series and len(slot.times) > 1:
            slot.count = len(slot.times)
    _share_out_the_rest(slots)
    if any(slot.is_series for slot in slots):
        return
    if len(slots) == 1:
        _supply_the_whole(slots[0])
        return
    for earlier, slot in pairwise(slots):  # "25% each: at booking, on 1 May ..."
        all_alike = slots[0].amounts == [Amount("share", Fraction(1, len(slots)))] and not any(
            s.amounts for s in slots[1:]
        )
        if not slot.amounts and earlier.amounts and (earlier.has(Kind.EACH) or slot.has(Kind.EQUAL) or all_alike):
            slot.amounts, slot.tokens = earlier.amounts, [*slot.tokens, Token(Kind.EACH)]
    last = slots[-1]
    pays_on_arrival = last.has(*PAYING) and any(time.anchor == "arrival" for time in last.times)
    completes = last.is_whole and (last.times or last.has(*PAYING))
    if not last.amounts and (completes or last.ordinal in (LAST, len(slots)) or pays_on_arrival):
        last.amounts = [REST]


def _share_out_the_rest(slots: list[Slot]) -> None:
    """ "Do saldo, metade em maio e metade na chegada" is the rest in two parts."""
    half = Amount("share", Fraction(1, 2))
    if len(slots) > 2 and slots[-2].amounts == [REST, half] and slots[-1].amounts == [half]:
        slots[-2:] = [Slot([REST], slots[-2].times + slots[-1].times, count=2)]


def _supply_the_whole(slot: Slot) -> None:
    paying = slot.has(*PAYING)
    if not slot.amounts:
        only_says_when = paying and slot.times and not slot.has(Kind.DOWN, *STRANGE)
        require((slot.is_whole or only_says_when) and not slot.ordinal, "no amount")
        slot.amounts = [WHOLE]
    elif slot.is_whole and not slot.has(Kind.DOWN) and slot.amounts[0].kind == "sum":
        slot.amounts.insert(0, WHOLE)
    if slot.amounts[0] == WHOLE:
        is_bare = slot.has(Kind.DOWN) or (slot.has(Kind.WHOLE, Kind.BOOKING_NOUN) and not slot.has(*STRANGE))
        is_weak = slot.has(Kind.EVERYTHING) and slot.has(Kind.OCCASION, *STRANGE)  # "tudo pronto 2 dias antes"
        require(
            paying or (slot.times and not is_weak) or (is_bare and not is_weak) or AT_BOOKING in slot.times,
            "no sign of a payment",
        )


def _check_the_rest(slots: list[Slot]) -> None:
    """ "The rest" takes up any gap, so it must not hide a part that was missed."""
    rests = [slot for slot in slots if REST in slot.amounts]
    if rests:
        require(len(rests) == 1 or any(slot.is_series for slot in slots), "the rest is given twice")
        require(not any(slot.value(Kind.STRAY) for slot in slots[:-1]), "words between the parts not understood")
        for slot in slots:
            is_bare_number = [token.text for token in slot.tokens if token.kind == Kind.SUM] == [BARE]
            require(
                not is_bare_number
                or slot in rests
                or slot.times
                or slot.is_series
                or slot.is_down
                or slot.has(*PAYING),
                "a number that may not be money",
            )
        require(
            rests[0] is not slots[0] or any(slot.is_down or AT_BOOKING in slot.times for slot in slots[1:]),
            "the rest of nothing",
        )


def _dated(slots: list[Slot]) -> list[Part]:
    parts: list[Part] = []
    only_one_rest = sum(REST in slot.amounts for slot in slots) == 1
    for index, slot in enumerate(slots):
        require(slot.ordinal in (0, index + 1, LAST), "parts out of order")
        dues = [_resolved(time, parts, len(slots)) for time in slot.times]
        dues = dues or [_unstated_due(slot, index, len(slots))]
        main = REST if only_one_rest and REST in slot.amounts else slot.amounts[0]
        again = [amount for amount in slot.amounts if amount not in (main, REST)]
        parts.append(Part(main, dues[0], bool(slot.times) or not index, (*again, *dues[1:])))
    # Parts that are due together would have been one, so a time was probably misplaced.
    require(
        all(one.due != other.due or one.due == NOT_AGREED for one, other in pairwise(parts)), "two parts on one day"
    )
    unstated = [index for index, part in enumerate(parts) if part.due == NOT_AGREED and not part.due_is_stated]
    require(
        not unstated or all(part.due == NOT_AGREED for part in parts[unstated[0] :]),
        "a part with no time between parts that have one",
    )
    require(parts[0].due != NOT_AGREED or len(parts) == 1, "the first part has no date")
    return parts


def _unstated_due(slot: Slot, index: int, count: int) -> Due:
    """For a part with no time, which must not be a time that was missed."""
    require(not slot.has(Kind.STRAY), "a time that may belong to a part")
    is_down = slot.is_down and slot.amounts != [REST]
    if index == 0:
        require(count > 1 or is_down or slot.has(*PAYING) or not slot.has(*STRANGE), "words not understood")
        require(not _ends_in_an_unknown_time(slot), "words that may be a time")
        return AT_BOOKING
    require(not any(token.text.startswith(IN_PARTS) for token in slot.tokens), "parts with no count")
    ends_early = bool(slot.tokens) and (slot.tokens[-1].text in PREPOSITIONS or slot.has(Kind.STARTING))
    require(not ends_early and (slot.has(Kind.DOWN) or not slot.has(*STRANGE)), "a part with words not understood")
    return AT_BOOKING if is_down else NOT_AGREED


def _ends_in_an_unknown_time(slot: Slot) -> bool:
    """ "Paga tudo no dia da festa": after the amount, "no" or "at", and then a word that is not known."""
    after_amount = dropwhile(lambda token: token.kind not in AMOUNTS | {Kind.EVERYTHING}, slot.tokens)
    after_preposition = dropwhile(lambda token: token.text not in PREPOSITIONS, after_amount)
    return any(token.kind in STRANGE for token in after_preposition)


def _resolved(time: Time, earlier: list[Part], count: int) -> Due:
    if time == ENTRY:
        return AT_BOOKING if not earlier and count > 1 else AT_ARRIVAL
    if isinstance(time, Due):
        # After a first part, "antes da reserva" is more likely to mean the stay.
        require(not (earlier and time.anchor == "booking" and min(time.days, time.months) < 0), "before the booking")
        return time
    base = earlier[-1].due if earlier else AT_BOOKING
    require(base != NOT_AGREED, "after a date that is not agreed")
    unclear = "counted from the booking or from the part before"
    if time.anchor == "now":
        require(base.anchor == "booking", unclear)
        base = AT_BOOKING
    elif time.anchor == "unnamed" and base.anchor == "booking" and base != AT_BOOKING:
        # "30 dias depois ... 60 dias depois" may count from the booking, and "30 ... 30" cannot.
        require(time.days + 30 * time.months <= base.days + 30 * base.months, unclear)
    require(not (time.months and base.days), "months counted from an offset")
    return base._replace(days=base.days + time.days, months=base.months + time.months)


def _after_a_lone_part(part: Part, slot: Slot, clauses: Clauses) -> list[Part]:
    """A down payment implies the rest. Any other lone part must be the whole price, which the validator checks."""
    require(part.amount != REST, "the rest of nothing")
    said_paid = any(token.text.startswith(_PAID) for token in slot.tokens) and not slot.has(*STRANGE)
    said_paid &= part.amount.kind == "share" and slot.tokens[-1].text not in PREPOSITIONS
    at_booking = part.due == AT_BOOKING and bool(slot.times or slot.is_down or said_paid)
    if at_booking or (slot.has(Kind.DOWN) and part.due.anchor in ("booking", "date")):
        require(not (clauses.asides or clauses.has_sequel or slot.has(Kind.STRAY)), "a down payment beside other money")
        require(slot.has(Kind.DOWN, *PAYING) or not slot.has(*STRANGE), "words not understood")
        # With nothing more, "deposit $500" is as likely to be against damage.
        may_be_security = part.amount.kind == "sum" and any(t.text in ("deposit", "deposito") for t in slot.tokens)
        require(not may_be_security or slot.times or slot.has(*PAYING), "a deposit that may be a security deposit")
        return [part, Part(ANY_REST, NOT_AGREED)]
    require(slot.has(*PAYING) or slot.times, "only a price")
    return [part]


def _check_against_asides(parts: list[Part], slots: list[Slot], clauses: Clauses) -> None:
    first = parts[0]
    if any(slot.has(Kind.NUMBER) for slot in slots):  # "30 na reserva, 70 na chegada" must make 100
        shares = [said for part in parts for said in (part.amount, *part.restated) if isinstance(said, Amount)]
        require(len(parts) > 1 and sum(said.kind == "share" for said in shares) >= len(parts), "a number with no unit")
    if clauses.stray_opening:
        require(len(parts) > 1 and first.amount != REST, "words before the terms not understood")
    if Kind.NO_DOWN in clauses.asides:
        require(first.due != AT_BOOKING or slots[0].times or slots[0].step, "no down payment, and no other time")
    if Kind.POLICY in clauses.asides:
        require(first.due == AT_BOOKING, "figures that may be a cancellation policy")
    if Kind.DISCOUNT in clauses.asides:
        require(all(part.amount.kind != "sum" for part in parts), "sums beside a discount")
