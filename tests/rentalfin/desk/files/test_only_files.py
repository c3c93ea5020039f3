"""An owner with no connection: a list of stays, and statements that may name none of them."""

import csv
import datetime as dt
import io
import re
from decimal import Decimal

import pytest

from pms_sim.generate import generate_world
from pms_sim.key import answer_key
from rentalfin.desk.decisions import decide
from review.models import ReviewItem
from tests.scripted import balances, queue, report, stays

TODAY = dt.date(2026, 9, 1)
LIST = "Código;Hóspede;Check-in;Check-out;Valor líquido;Status;Observação;Data da reserva"
PAST = "CA001;Ana Reis;10/03/2026;13/03/2026;1.000,10;confirmada;30% na reserva, 70% na chegada;01/02/2026"
TO_COME = "CA002;Rui Melo;20/04/2099;25/04/2099;2.000,00;confirmada;;01/02/2026"
FIRST_LINE = "13/01/2026;Gás;-1,00"


def table(rows):
    csv.writer(out := io.StringIO(), delimiter=";").writerows(rows)
    return out.getvalue().splitlines()


def files_of(seed):
    """The answer key, the list of stays, and each month's statement without the stays' codes."""
    (home,) = generate_world(seed=seed, properties=1, start=dt.date(2025, 6, 1), today=TODAY)
    columns = ["code", "guest_name", "check_in", "check_out", "net_value", "status", "observation"]
    columns += ["booked_at"] * (seed not in (4, 7))
    codes = sorted({version.code for stay in home.stays for version in stay.versions} - {""}, key=len, reverse=True)
    code = re.compile(rf" ?\b(?:{'|'.join(codes)})\b")
    months = [
        table(
            (line["date"], code.sub("", line["description"]), sign * line["value"])
            for side, sign in (("credits", 1), ("debits", -1))
            for line in statement[side]
        )
        for statement in home.statements(TODAY).values()
    ]
    listed = table([stay[name] for name in columns] for stay in home.reservations(TODAY))
    return answer_key(home, [TODAY]), {"rows": listed, "header": ";".join(columns)}, months


def test_monthly_statements_in_any_order_give_the_answer_keys_balances(files):
    key, listed, months = files_of(10)
    for rows in months[::-1]:
        files.post(rows)
    files.post(**listed)
    assert tuple(amount * 100 for amount in balances("--as-of", TODAY)[::2]) == (key.accounting, key.projected)


@pytest.mark.parametrize("seed", range(1, 10))
def test_what_is_still_to_come_is_the_answer_keys_and_few_credits_are_in_doubt(files, seed):
    key, listed, months = files_of(seed)
    files.post(**listed)
    files.post([row for rows in months for row in rows])
    accounting, _confirmed, projected = balances("--as-of", TODAY)
    assert (projected - accounting) * 100 == key.projected - key.accounting
    assert sum(kind == "provisional_link" for kind, _amount in queue()) <= 2


@pytest.mark.parametrize(
    "rows",
    [
        ["13/03/2026;Repasse;1.250,00", "16/03/2026;Comissão;-250,00"],
        ["13/03/2026;Repasse;500,00", "14/03/2026;Repasse;750,00", "31/03/2026;Comissão do mês;-250,00"],
        ["13/03/2026;Repasse;1.000,00", "14/03/2026;Repasse;300,00", "20/03/2026;Estorno reserva;-300,00"],
        [
            *("13/03/2026;Repasse;1.000,00", "14/03/2026;Repasse;100,50", "15/03/2026;Repasse;200,25"),
            "20/03/2026;Estorno reserva;-300,75",
        ],
    ],
)
def test_gross_rent_and_returned_advances_with_no_code_are_not_taken_for_other_stays(files, rows):
    listed = [
        "Ana Reis;10/03/2026;13/03/2026;1.000,00;250,00;confirmada",
        "Rui Melo;20/04/2026;25/04/2026;2.000,00;500,00;confirmada",
        "Eva Luz;20/05/2026;25/05/2026;900,00;225,00;cancelada",
    ]
    files.post(rows)
    files.post(listed, header="Hóspede;Check-in;Check-out;Valor líquido;Comissão;Status")
    if provisional := list(ReviewItem.objects.filter(kind="provisional_link", status="open")):
        decide(provisional, "confirm", user=None)
    assert (balances()[::2], queue()) == ((1000, 3000), [])


@pytest.mark.parametrize(
    ("credits", "outstanding", "doubts"),
    [
        (["03/02/2026;300,03", "12/03/2026;700,07"], 2000, []),  # the installments
        (["20/01/2026;300,03", "12/03/2026;700,07"], 2000, []),  # one before the booking was entered
        (["03/02/2026;123,45", "12/03/2026;876,65"], 2000, []),  # any parts that add up
        (["12/03/2026;3.000,10"], 0, []),  # two stays at once
        (["12/03/2026;1.000,10", "14/03/2026;450,00"], 2000, [("cancelled_with_money", 450)]),
        (["12/03/2026;1.000,10", "14/03/2026;333,00"], 1667, [("provisional_link", 333)]),
    ],
)
def test_credits_that_name_nothing_are_known_by_their_amounts(files, credits, outstanding, doubts):
    files.post(
        [
            PAST,
            TO_COME,
            "CA003;Eva Luz;20/05/2026;25/05/2026;900,00;cancelada;50% na reserva, 50% na chegada;01/02/2026",
        ],
        header=LIST,
    )
    files.post([FIRST_LINE])
    files.post([credit.replace(";", ";Repasse;") for credit in credits], "--dates", "day-first")
    accounting, _confirmed, projected = balances()
    assert (projected - accounting, queue()) == (outstanding, doubts)


def test_guesses_about_stays_that_are_over_are_one_question(files, desk):
    files.post([PAST, TO_COME], header=LIST)
    files.post([FIRST_LINE])
    files.post([f"1{day}/03/2026;Repasse;{amount}" for day, amount in enumerate((210, 220, 230, 240, 333))])
    page = desk.open("inbox")
    assert (page.count('data-kind="provisional_link"'), page.count("Take the 4"), page.count('value="not_rent')) == (
        2,
        1,
        1,
    )
    assert report("balance")["in_doubt"] == "1233.00"


@pytest.mark.parametrize(("credited", "outstanding"), [("1.000,10", 0), ("1.100,10", 0), ("500,10", 600)])
def test_a_refund_does_not_reopen_a_stay_that_was_passed_on_in_full(files, credited, outstanding):
    files.post([PAST], header=LIST)
    files.post([f"12/03/2026;Repasse CA001;{credited}", "20/03/2026;Estorno parcial CA001;-100,00"])
    assert balances()[2] - balances()[0] == outstanding


@pytest.mark.parametrize(("old", "new"), [("Ana Reis", "Guest Name"), ("1.000,10", "1.030,00")])
def test_a_stays_old_record_beside_its_new_one_counts_once(files, old, new):
    for _time in range(2):
        files.post([PAST, PAST.replace(old, new)], header=LIST)
    assert [(stay["guest_name"], stay["net_value"]) for stay in stays()] == [("Ana Reis", "1000.10")]


def test_a_stay_that_a_later_list_lacks_is_in_doubt(files):
    files.post([PAST, TO_COME], header=LIST)
    files.post([PAST, TO_COME, "CA003;Eva Luz;20/05/2099;25/05/2099;900,00;confirmada;;13/02/2026"], header=LIST)
    for rows, doubts in (
        ([PAST, TO_COME], []),  # an older list
        (["CA005;Ivo Paz;20/01/2099;25/01/2099;0,00;cancelada;;14/02/2026"], []),  # another list
        ([PAST, TO_COME, "CA004;Téo Sá;20/03/2099;25/03/2099;100,00;confirmada;;14/02/2026"], [("stay_dropped", 900)]),
    ):
        files.post(rows, header=LIST)
        assert queue() == doubts
    assert (balances()[2], report("balance")["in_doubt"]) == (Decimal("4000.10"), "900.00")


@pytest.mark.parametrize(
    ("amount", "outstanding", "kind"), [(970, "30.10", "provisional_link"), (800, "1000.10", "unmatched_payout")]
)
def test_a_stay_whose_code_and_value_changed_before_the_list_was_made(files, amount, outstanding, kind):
    files.post([PAST], header=LIST)
    files.post([FIRST_LINE])
    files.post([f"13/03/2026;Repasse reserva ZX900;{amount}"])
    assert (balances()[2] - balances()[0], queue()) == (Decimal(outstanding), [(kind, amount)])
