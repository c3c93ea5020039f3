from decimal import Decimal

import pytest

from ledger.errors import RentalfinError
from ledger.models import ClosedMonth, Posting, Property, Transaction
from reservations.models import GuestPayment, Installment, Reservation, StayLink
from tests.scripted import balances, command, lines, queue, report, stays


def month(label):
    (row,) = report("monthly", "--as-of", f"{label}-28", "--months", 1)["months"]
    return row


def marks(index=0):
    return [(part["paid"], part["captured"]) for part in stays()[index]["installments"]]


def passed_on():
    return [Decimal(row["passed_on"]) for row in stays()]


def two_stays(pms, paid=(1000, 2000)):
    pms.stay("CA001", paid=paid[0])
    pms.stay("CA002", "2026-05-01", "2026-05-08", 2000, paid[1], guest_name="Otto Brandt")


@pytest.mark.parametrize(
    ("paid", "credited", "expected", "marked"),
    [
        (0, 0, ("0", "0", "1000"), [(False, False), (False, False)]),
        (300, 0, ("0", "300", "1000"), [(False, False), (False, False)]),
        (300, 300, ("300", "300", "1000"), [(False, False), (False, False)]),
        (617.43, 500, ("500", "617.43", "1000"), [(True, True), (False, False)]),
        (1000, 500, ("500", "1000", "1000"), [(True, True), (True, False)]),
        (1200, 0, ("0", "1000", "1000"), [(True, False), (True, False)]),
        (0, 1100, ("1100", "1100", "1100"), [(False, True), (False, True)]),
    ],
)
def test_balances_rest_on_what_the_guest_paid(pms, paid, credited, expected, marked):
    pms.stay(paid=paid)
    if credited:
        pms.credit("2026-02-10", credited)
    pms.sync()
    assert balances() == tuple(map(Decimal, expected))
    assert marks() == marked


def test_fallback_schedule(pms):
    pms.stay(net=1000.01)
    pms.sync()
    parts = [(p["number"], p["amount"], p["due_date"], p["source"]) for p in stays()[0]["installments"]]
    assert parts == [(1, "500.01", "2026-02-01", "fallback"), (2, "500.00", None, "fallback")]


def test_a_persons_schedule_outlives_syncs(pms):
    stay = pms.stay()
    pms.sync()
    Installment.objects.update(source="human", due_date="2026-03-03")
    stay["net_value"] = 1200
    pms.sync("2026-03-02")
    assert [(p["amount"], p["due_date"]) for p in stays()[0]["installments"]] == [("500.00", "2026-03-03")] * 2
    assert queue() == [("schedule_outdated", 200)]


def payments():
    return [(str(p.date), p.amount, p.estimated) for p in GuestPayment.objects.order_by("date", "pk")]


def test_each_change_in_the_paid_total_is_a_payment_dated_when_first_seen(pms):
    stay = pms.stay(paid=300)
    pms.sync("2026-03-01")
    stay["paid_total"] = 1000
    pms.sync("2026-03-09")
    stay["paid_total"] = 900
    pms.sync("2026-03-20")
    assert payments() == [("2026-03-01", 300, True), ("2026-03-09", 700, True), ("2026-03-20", -100, True)]
    assert balances("--as-of", "2026-03-08") == (0, 300, 1000)
    assert balances("--as-of", "2026-01-31") == (0, 0, 0)


def test_dated_payments_replace_estimates(pms):
    stay = pms.stay(paid=300)
    pms.sync()
    stay.update(paid_total=450, payments=[{"date": "2026-02-03", "amount": 300}])
    pms.sync("2026-03-05")
    assert sum(amount for _, amount, _ in payments()) == 450
    stay["payments"].append({"date": "2026-03-04", "amount": 150})
    pms.sync("2026-03-06")
    assert payments() == [("2026-02-03", 300, False), ("2026-03-04", 150, False)]


def test_a_payment_dated_ahead_counts_once_its_day_comes(pms):
    pms.stay(paid=None, payments=[{"date": "2026-02-03", "amount": 300}, {"date": "2026-03-10", "amount": 700}])
    pms.sync()
    assert balances() == (0, 300, 1000)
    pms.today = "2026-03-10"
    command("sync")
    assert balances() == (0, 1000, 1000)


def test_source_that_reports_no_guest_payments(pms):
    del pms.stay()["paid_total"]
    pms.sync()
    assert balances() == (0, 0, 1000)
    assert report("balance")["confirmed_complete"] is False


@pytest.mark.parametrize(
    ("codes", "text", "expected"),
    [
        (("CA01", "CA012"), "Repasse reserva CA012 parc. 1", [0, 400]),
        (("CA01", "CA012"), "Repasse reserva CA01 parc. 2", [400, 0]),
        (("CA01", "CA01-B"), "Repasse ca01-b", [0, 400]),
        (("HMK4ZP9QWE", "4412098733"), "Airbnb (HMK4ZP9QWE)", [400, 0]),
        (("HMK4ZP9QWE", "4412098733"), "Booking.com #4412098733/2", [0, 400]),
        (("HA-7GH2", "2026/15"), "Reserva 2026/15.", [0, 400]),
        (("2", "12"), "Repasse reserva 12 parc. 2", [0, 400]),
        (("10", "11"), "Repasse reserva 11 de 10/02", [0, 400]),
    ],
)
def test_a_code_is_a_whole_word(pms, codes, text, expected):
    pms.stay(codes[0], paid=1000)
    pms.stay(codes[1], "2026-05-01", "2026-05-08", paid=1000, guest_name="Otto Brandt")
    pms.credit("2026-02-10", 400, text)
    pms.sync()
    assert passed_on() == expected
    assert queue() == []


def test_a_bare_code_is_enough_to_file_a_credit_as_rent(pms):
    pms.stay()
    pms.credit("2026-02-10", 400, "PIX CA001")
    pms.sync()
    (row,) = report("transactions")["transactions"]
    assert (row["category"], row["confidence"]) == ("revenue", "high")


def test_credit_naming_an_unknown_stay_waits_for_it(pms):
    pms.stay(paid=400)
    pms.credit("2026-02-10", 400, "Repasse reserva CA002 parc. 1")
    pms.sync()
    assert balances() == (400, 800, 1400)
    assert queue() == [("unmatched_payout", 400)]

    pms.stay("CA002", "2026-05-01", "2026-05-08", 2000, 400, guest_name="Otto Brandt", booked_at="2026-03-02")
    pms.sync("2026-03-02")
    assert balances() == (400, 800, 3000)
    assert queue() == []


def test_payout_to_the_owners_is_not_an_expense(pms):
    pms.debit("2026-02-10", 500, "Pagamento solicitado")
    pms.debit("2026-02-10", 80, "Pag. solicitado Energia")
    pms.sync()
    assert balances() == (-580, -580, -580)
    row = month("2026-02")
    assert (row["expenses"], row["owner_payouts"], row["balance"]) == ("80.00", "500.00", "-580.00")


@pytest.mark.parametrize(
    ("paid", "amount", "expected"),
    [
        ((1000, 2000), 1500, [1000, 500]),
        ((500, 1000), 1500, [500, 1000]),
        ((0, 0), 1500, [1000, 500]),
        ((1000, 2000), 3100, [1000, 2100]),
    ],
)
def test_credit_naming_several_stays(pms, paid, amount, expected):
    two_stays(pms, paid)
    pms.credit("2026-02-10", amount, "Repasse CA002 e CA001")
    pms.sync()
    assert passed_on() == expected


@pytest.mark.parametrize(
    ("text", "amount", "method"),
    [
        ("Repasse hospedagem OTTO BRANDT", 700, "guest"),
        ("Repasse estadia 01/05 a 08/05", 700, "dates"),
        ("Repasse", 2000, "amount"),
    ],
)
def test_revenue_naming_no_code(pms, text, amount, method):
    two_stays(pms)
    pms.credit("2026-02-10", amount, text)
    pms.sync()
    assert passed_on() == [0, amount]
    assert StayLink.objects.get().method == method
    assert queue() == []


def test_revenue_naming_nothing_never_counts_twice(pms):
    two_stays(pms, paid=(400, 900))
    pms.stay("CA000", "2026-03-20", "2026-03-22", 500, 500, guest_name="Ivo Lins", booked_at="2026-02-20")
    pms.credit("2026-02-10", 1100, "Repasse de fevereiro 02/2026")
    pms.sync()
    assert passed_on() == [0, 400, 700]
    assert balances() == (1100, 1800, 3500)
    assert queue() == [("provisional_link", 1100)]


def test_a_persons_link_outlives_syncs(pms):
    two_stays(pms)
    pms.credit("2026-02-10", 400)
    pms.sync()
    StayLink.objects.update(method="person", reservation=Reservation.objects.get(code="CA002"))
    pms.debit("2026-03-01", 1)
    pms.sync("2026-03-02")
    assert passed_on() == [0, 400]


@pytest.mark.parametrize(
    ("text", "category"),
    [("Comissão reserva CA001", "commission"), ("Taxa Airbnb CA001", "channel_fees"), ("Estorno CA001", "refund")],
)
def test_deduction_from_a_gross_payout(pms, text, category):
    pms.stay(paid=500)
    pms.credit("2026-02-10", 625)
    pms.debit("2026-02-11", 125, text)
    pms.sync()
    assert balances() == (500, 500, 1000)
    row = month("2026-02")
    assert (row["revenue"], row["expenses"], row["revenue_by_category"][category]) == ("500.00", "0.00", "-125.00")


@pytest.mark.parametrize(("credited", "text"), [(625, "Comissão CA001"), (1000, "Estorno CA001 em duplicidade")])
def test_a_deduction_keeps_its_effect_when_the_guest_pays_more(pms, credited, text):
    stay = pms.stay(paid=500)
    pms.credit("2026-02-10", credited)
    pms.debit("2026-02-11", credited - 500, text)
    pms.sync()
    stay["paid_total"] = 1000
    pms.sync("2026-03-10")
    assert balances() == (500, 1000, 1000)


@pytest.mark.parametrize(
    "text",
    [
        "Repasse reserva CA001 parc. 2 com juros",
        "Booking CA001 rent incl. damage waiver",
        "Reserva CA001 aporte inicial 30%",
        "Payout CA001 after refund",
        "Repasse CA001 saldo inicial",
        "Pago reserva CA001 sin fianza",
        "Rent CA001 (security deposit not included)",
        "TED recebida DOC123456",
    ],
)
def test_a_stray_word_does_not_stop_a_credit_from_being_rent(pms, text):
    pms.stay(paid=300)
    pms.credit("2026-02-10", 300, text)
    pms.sync()
    assert balances() == (300, 300, 1000)


def test_rent_and_deposit_in_one_line_is_in_doubt_and_ends_right(pms):
    pms.stay(paid=1000)
    pms.credit("2026-02-10", 1400, "Repasse reserva CA001 + caução")
    pms.sync()
    assert queue() == [("unsure_credit", 1400)]
    pms.debit("2026-03-01", 400, "Devolução caução CA001")
    pms.sync()
    assert balances() == (1000, 1000, 1000)


def test_one_credit_is_in_doubt_once(pms):
    pms.credit("2026-02-10", 300, "PIX recebido")
    pms.sync()
    assert queue() == [("unmatched_payout", 300), ("unsure_credit", 300)]
    assert report("balance")["in_doubt"] == "300.00"


@pytest.mark.parametrize(
    ("taken", "returned"),
    [
        ("Depósito de seguridad CA001", "Reintegro depósito CA001"),
        ("Refundable deposit CA001", "Return of deposit CA001"),
        ("Bond CA001", "Bond release CA001"),
    ],
)
def test_deposit_returned_in_two_parts_and_misdated(pms, taken, returned):
    pms.stay(paid=300)
    pms.credit("2026-02-10", 400, taken)
    pms.debit("2026-02-08", 300, returned)
    pms.sync()
    pms.debit("2026-03-01", 100, returned)
    pms.sync()
    assert (balances(), queue()) == ((0, 300, 1000), [])
    assert [month(label)["revenue_by_category"] for label in ("2026-02", "2026-03")] == [{}, {}]


def test_a_refund_is_not_owed_again(pms):
    pms.stay(paid=1000)
    pms.credit("2026-02-10", 1000)
    pms.debit("2026-02-11", 150, "Estorno parcial reserva CA001")
    pms.sync()
    assert balances() == (850, 850, 850)


def test_an_expense_that_names_a_stay_is_an_expense(pms):
    pms.stay(paid=500)
    pms.credit("2026-02-10", 625)
    pms.debit("2026-02-11", 125, "Lavanderia reserva CA001")
    pms.sync()
    assert (passed_on(), month("2026-02")["expenses"]) == ([625], "125.00")


def test_an_expense_paid_back_is_not_rent(pms):
    pms.stay(paid=500)
    pms.debit("2026-02-09", 300, "Conta de energia")
    pms.credit("2026-02-10", 120, "Estorno conta de energia")
    pms.sync()
    assert balances() == (-180, 320, 820)
    assert (month("2026-02")["revenue"], month("2026-02")["expenses"]) == ("0.00", "180.00")


@pytest.mark.parametrize("return_text", ["Devolução de caução CA001", "Devolução de caução", "Security deposit refund"])
@pytest.mark.parametrize(("returned", "kept"), [(800, 0), (500, 300)])
def test_security_deposit(pms, return_text, returned, kept):
    pms.stay(paid=400)
    pms.credit("2026-02-10", 800, "Caução reserva CA001")
    pms.sync()
    assert balances() == (0, 400, 1000)
    assert report("balance")["totals"][0]["security_deposits"] == "800.00"

    pms.debit("2026-04-20", returned, return_text)
    pms.sync("2026-04-30")
    assert balances() == (kept, 400 + kept, 1000 + kept)
    assert report("balance")["totals"][0]["security_deposits"] == "0.00"
    assert (month("2026-02")["revenue"], Decimal(month("2026-04")["revenue"])) == ("0.00", kept)
    assert queue() == ([("deposit_kept", kept)] if kept else [])


def test_a_deposit_return_finds_its_own_deposit(pms):
    two_stays(pms, (0, 0))
    pms.credit("2026-02-10", 800, "Caução CA001")
    pms.credit("2026-02-11", 500, "Caução CA002")
    pms.debit("2026-02-12", 500, "Devolução caução")
    pms.debit("2026-02-13", 70, "Estorno reserva CA001")
    pms.sync()
    assert report("balance")["totals"][0]["security_deposits"] == "800.00"
    assert balances()[0] == -70


def test_a_return_with_no_deposit_open_reduces_revenue_until_the_deposit_shows(pms):
    pms.debit("2026-02-12", 500, "Devolução de caução")
    pms.sync()
    assert month("2026-02")["revenue"] == "-500.00"
    pms.credit("2026-02-01", 500, "Caução", month="2026-03")
    pms.sync("2026-03-02")
    assert (month("2026-02")["revenue"], balances()) == ("0.00", (0, 0, 0))


def test_damage_repayment_never_settles_rent(pms):
    pms.stay(paid=400)
    pms.credit("2026-02-10", 250, "Ressarcimento de danos reserva CA001")
    pms.sync()
    assert balances() == (250, 650, 1250)


def test_cancelled_stay_with_money_asks_what_was_retained(pms):
    stay = pms.stay(paid=500, status="cancelled")
    pms.credit("2026-02-10", 200)
    pms.sync()
    assert balances() == (200, 200, 200)
    assert queue() == [("cancelled_with_money", 300)]
    assert report("balance")["in_doubt"] == "300.00"

    Reservation.objects.update(retained=450)
    stay["channel"] = "site"
    pms.sync("2026-03-02")
    assert balances() == (200, 450, 450)
    assert queue() == []


def history_with_a_start(pms):
    pms.stay("CA000", "2026-01-20", "2026-01-25", 700, 700, guest_name="Ivo Lins", booked_at="2026-01-02")
    pms.stay(paid=1000, booked_at="2026-01-05")
    pms.debit("2026-02-15", 50)
    pms.credit("2026-02-20", 200)


def test_start_date_in_the_middle_of_the_history(pms):
    history_with_a_start(pms)
    pms.credit("2026-01-10", 700, "Repasse reserva CA000")
    pms.credit("2026-01-12", 300)
    early = pms.debit("2026-01-15", 99, "Diversos")
    pms.sync()
    command("start_books", "2026-02-01", "--property", "casa", "--balance", "901,00")
    assert balances() == (1051, 1551, 1551)
    assert [amount for _, amount, _ in lines()] == [901, -50, 200]
    assert queue() == []

    early["value"] = 10
    pms.credit("2026-01-30", 100)
    postings = Posting.objects.count()
    pms.sync("2026-03-02")
    assert balances() == (1051, 1451, 1451)
    assert (Posting.objects.count(), queue()) == (postings, [])

    command("start_books", "2026-01-11", "--property", "casa", "--balance", "700")
    assert balances() == (1240, 1640, 1640)


def test_start_date_with_earlier_lines_unavailable(pms):
    history_with_a_start(pms)
    pms.sync()
    command("start_books", "2026-02-01", "--property", "casa", "--balance", "901")
    assert balances() == (1051, 1851, 1851)
    assert queue() == [("booked_before_start", 800)]


def test_stays_older_than_the_sources_statements_count_as_settled(pms):
    history_with_a_start(pms)
    pms.details["history_start"] = "2026-02-01"
    pms.sync()
    assert balances() == (150, 950, 950)


def test_deposits_held_at_the_start(pms):
    pms.debit("2026-02-15", 300, "Devolução de caução")
    pms.sync()
    command("start_books", "2026-02-01", "--property", "casa", "--balance", "1000", "--deposits", "800")
    assert balances() == (200, 200, 200)
    assert report("balance")["totals"][0]["security_deposits"] == "500.00"


def test_start_date_is_fixed_once_a_month_is_closed(pms):
    pms.debit("2026-01-15", 300)
    pms.sync()
    ClosedMonth.objects.create(property=Property.objects.get(), month="2026-01-01")
    with pytest.raises(RentalfinError, match="closed"):
        command("start_books", "2026-02-01", "--property", "casa", "--balance", "0")
    assert Transaction.objects.get().status == "posted"
