"""What real platforms do to stays and their money. Each trap makes the calendar's next booking."""

import datetime as dt
import unicodedata
from collections.abc import Callable

from pms_sim import vocabulary
from pms_sim.bookings import Calendar
from pms_sim.world import Stay, days

TRAPS: list[Callable[[Calendar], None]] = []


def trap(book: Callable[[Calendar], None]) -> Callable[[Calendar], None]:
    TRAPS.append(book)
    return book


def _respelled(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().split()
    return f"{plain[0]} {plain[-1]}".upper()


def _passed_on_and_left(calendar: Calendar, stay: Stay) -> dt.date:
    return max(stay.first.check_out, *(line.wordings[0].date for line in calendar.pass_on(stay)))


def _rewrite_after_checkout(calendar: Calendar, times: int, *, keeps_first_id: bool = False) -> None:
    rng, stay = calendar.rng, calendar.book()
    stay.keeps_first_id = keeps_first_id
    day = _passed_on_and_left(calendar, stay)
    for revision in range(2, 2 + times):
        day += days(rng.randint(1, 25))
        choices: list[dict[str, object]] = [
            {"code": f"RV{rng.randrange(10**6):06d}"},
            {"guest": rng.choice([_respelled(stay.first.guest), *vocabulary.PLACEHOLDERS])},
            {"check_in": stay.first.check_in + days(1)},
            {**calendar.revalue(stay.versions[-1].gross * rng.choice([96, 98, 103, 104]) // 100)},
        ]
        # With both ids listed, a new code, no name and other dates could be another stay.
        chosen = rng.sample(choices, rng.randint(0, 2 if keeps_first_id else 4))
        changes = {name: value for choice in chosen for name, value in choice.items()}
        calendar.change(stay, day, id=f"{stay.first.id}-v{revision}", **changes)


@trap
def id_changed(calendar: Calendar) -> None:
    _rewrite_after_checkout(calendar, 1)


@trap
def id_changed_twice(calendar: Calendar) -> None:
    _rewrite_after_checkout(calendar, 2)


@trap
def both_ids_listed(calendar: Calendar) -> None:
    _rewrite_after_checkout(calendar, 1, keeps_first_id=True)


@trap
def possible_duplicate(calendar: Calendar) -> None:
    stay = calendar.book()
    stay.changes_guest = True
    day = _passed_on_and_left(calendar, stay) + days(3)
    code = f"RV{calendar.rng.randrange(10**6):06d}"
    calendar.change(stay, day, id=f"{stay.first.id}-v2", code=code, guest="Agência Horizonte Turismo")


def _cancel(calendar: Calendar) -> Stay:
    stay = calendar.book(min_lead=20)
    day = calendar.between(stay.first.since + days(1), stay.first.check_in - days(10))
    calendar.change(stay, day, status="cancelled")
    stay.payments = [payment for payment in stay.payments if payment[0] < day]
    calendar.pass_on(stay)
    if (paid := stay.paid(day)) and calendar.rng.random() < 0.6:
        stay.payments.append((day + days(8), -paid))
        calendar.post("deduction", "refund", day + days(9), -paid, f"Estorno reserva {stay.first.code}", stay)
    return stay


@trap
def cancelled(calendar: Calendar) -> None:
    _cancel(calendar)


@trap
def cancelled_and_resold(calendar: Calendar) -> None:
    gone = _cancel(calendar).versions[-1]
    calendar.free_from = gone.check_in
    calendar.pass_on(calendar.book(since=gone.since + days(2), check_out=gone.check_out))


@trap
def cancelled_and_reinstated(calendar: Calendar) -> None:
    stay = calendar.book(min_lead=40)
    calendar.change(
        stay, calendar.between(stay.first.since + days(1), stay.first.check_in - days(20)), status="cancelled"
    )
    calendar.change(stay, calendar.before_arrival(stay), status="booked")
    calendar.pass_on(stay)


def _block(calendar: Calendar) -> Stay:
    block = calendar.book(min_lead=30, guest="Uso do proprietário", code="", gross=0, commission=0, status="blocked")
    block.channel, block.note, block.schedule, block.payments = "proprietario", "", [], []
    return block


@trap
def blocked(calendar: Calendar) -> None:
    _block(calendar)


@trap
def block_replaced_by_guest(calendar: Calendar) -> None:
    block = _block(calendar)
    day = calendar.before_arrival(block)
    block.hidden = (day, dt.date.max)
    calendar.free_from = block.first.check_in
    calendar.pass_on(calendar.book(since=day, check_out=block.first.check_out))


@trap
def extended(calendar: Calendar) -> None:
    stay = calendar.book(min_lead=15)
    calendar.free_from += days(2)
    longer = calendar.revalue(stay.first.gross * 4 // 3)
    calendar.change(stay, calendar.before_arrival(stay), check_out=calendar.free_from, **longer)
    stay.payments.append((stay.first.check_in, stay.versions[-1].net - stay.first.net))
    calendar.pass_on(stay)


@trap
def back_to_back(calendar: Calendar) -> None:
    stay = calendar.book()
    calendar.pass_on(stay)
    calendar.pass_on(calendar.book(guest=stay.first.guest, **calendar.revalue(stay.first.gross)))


@trap
def vanished(calendar: Calendar) -> None:
    stay = calendar.book(min_lead=40)
    day = calendar.before_arrival(stay)
    if calendar.rng.random() < 0.5:
        stay.hidden = (day, calendar.between(day + days(1), stay.first.check_in))
    else:
        stay.hidden = (day, dt.date.max)
        stay.payments = [payment for payment in stay.payments if payment[0] < day]
    calendar.pass_on(stay)


@trap
def odd_partial_payment(calendar: Calendar) -> None:
    stay = calendar.book(min_lead=30)
    part = calendar.rng.randrange(1, stay.first.net // 2)
    stay.payments = [(stay.first.since + days(2), part), (stay.first.check_in, stay.first.net - part)]
    calendar.pass_on(stay)


@trap
def nothing_paid_until_arrival(calendar: Calendar) -> None:
    stay = calendar.book(min_lead=30)
    stay.payments = [(stay.first.check_in, stay.first.net)]
    calendar.pass_on(stay)


@trap
def passed_on_late(calendar: Calendar) -> None:
    calendar.pass_on(calendar.book(), delay=45)


@trap
def code_is_a_prefix(calendar: Calendar) -> None:
    stay = calendar.book()
    calendar.pass_on(stay, delay=20)
    calendar.pass_on(calendar.book(code=stay.first.code + calendar.rng.choice(["B", "-2"])))


@trap
def credit_before_its_stay(calendar: Calendar) -> None:
    stay = calendar.book()
    stay.payments[0] = (max(calendar.home.start, stay.first.since - days(25)), stay.payments[0][1])
    calendar.pass_on(stay)


@trap
def credit_for_two_stays(calendar: Calendar) -> None:
    stays = [calendar.book(), calendar.book()]
    last = [calendar.pass_on(stay)[-1] for stay in stays]
    calendar.home.lines = [line for line in calendar.home.lines if line not in last]
    day, cents = max(line.wordings[0].date for line in last), sum(line.wordings[0].cents for line in last)
    text = f"Repasse reservas {stays[1].first.code} e {stays[0].first.code}"
    calendar.post("rent", "revenue", day, cents, text).shares = [line.shares[0] for line in last]


@trap
def credit_naming_the_guest(calendar: Calendar) -> None:
    calendar.pass_on(calendar.book(), "Repasse hospedagem {guest}")


@trap
def credit_naming_nobody(calendar: Calendar) -> None:
    calendar.pass_on(calendar.book(), "Repasse de hospedagem")


@trap
def passed_on_gross(calendar: Calendar) -> None:
    stay = calendar.book()
    stay.payments = [(stay.first.since, stay.first.net)]
    day, code = stay.first.since + days(5), stay.first.code
    calendar.post("rent", "revenue", day, stay.first.gross, f"Reserva {code} valor bruto", stay)
    calendar.post("deduction", "commission", day + days(3), -stay.first.commission, f"Comissão reserva {code}", stay)


@trap
def partly_refunded(calendar: Calendar) -> None:
    stay = calendar.book()
    day = _passed_on_and_left(calendar, stay) + days(4)
    calendar.post("deduction", "refund", day, -stay.first.net // 10, f"Estorno parcial {stay.first.code}", stay)


@trap
def security_deposit(calendar: Calendar) -> None:
    stay = calendar.book()
    calendar.pass_on(stay, delay=15)
    code, cents = stay.first.code, calendar.rng.choice([100_000, 150_000])
    deposit = calendar.post("deposit", "security_deposit", stay.first.check_in, cents, f"Caução reserva {code}")
    returned = cents - calendar.rng.choice([0, 0, 35_000])
    day = stay.first.check_out + days(calendar.rng.randint(3, 20))
    calendar.post("deposit_return", "refund", day, -returned, f"Devolução de caução {code}").returns = deposit


@trap
def damage_repaid(calendar: Calendar) -> None:
    stay = calendar.book()
    calendar.pass_on(stay, delay=30)
    calendar.post(
        "damage", "damages", stay.first.check_out, 42_050, f"Ressarcimento de danos reserva {stay.first.code}"
    )
