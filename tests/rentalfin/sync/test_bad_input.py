import itertools
import json
import socket

import pytest

from ledger.errors import RentalfinError
from ledger.models import Batch, Property, Transaction, Workspace
from rentalfin.sync.connectors import http
from review.models import ReviewItem
from tests.scripted import ScriptedPms, balances, command, everything_stored, lines, queue, report, stays


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"value": "1.200"}, "“value” is not a number"),
        ({"value": None}, "“value” is missing"),
        ({"value": True}, "“value” is not a number"),
        ({"value": float("nan")}, "“value” is not a number"),
        ({"value": -500}, "“value” is not above zero"),
        ({"value": 0}, "“value” is not above zero"),
        ({"value": 1e300}, "“value” is too large"),
        ({"value": 500.005}, "“value” has fractions of a cent"),
        ({"date": "2026-02-30"}, "“date” is not a real date"),
        ({"date": "21/01/2026"}, "“date” is not a real date"),
        ({"date": "2062-01-21"}, "“date” is months after its statement"),
        ({"date": "0026-01-21"}, "“date” is not a real date"),
        ({"description": ["Lavanderia"]}, "“description” is not text"),
        ({"description": "x" * 10_001}, "“description” is too long"),
        ({"date": None, "value": None, "description": None}, "is missing"),
        ({"value": "?", "description": "Outra coisa"}, "“value” is not a number"),
    ],
)
def test_malformed_line_is_held_and_never_counts_as_withdrawn(pms, change, cause):
    line = pms.debit("2026-01-21", 500)
    for day in range(10, 15):
        pms.debit(f"2026-01-{day}", 1, "Gelo")
    pms.sync()
    good = dict(line)
    line.update(change)
    pms.debit("2026-03-01", 20)

    outcome = pms.sync()
    assert (outcome["status"], outcome["counts"]["held_back"]) == ("partial", 1)
    assert cause in outcome["notes"][0]
    assert balances()[0] == -525
    raw = json.loads(ReviewItem.objects.get(kind="held_record").evidence["raw"])
    assert json.dumps(raw) == json.dumps(line)
    assert "held some records back" in report("balance")["freshness"]["warnings"][0]

    line.update(good)
    assert pms.sync()["status"] == "ok"
    assert queue() == []


def test_a_line_that_was_never_readable_does_not_hide_a_withdrawal(pms):
    pms.debit("2026-01-05", "?", "Gás")
    line = pms.debit("2026-01-21", 500)
    pms.debit("2026-01-22", 30, "Gelo")
    pms.sync()
    pms.withdraw(line)
    pms.sync()
    assert balances()[0] == -30


def test_a_mended_line_is_not_an_edit_of_the_past(pms):
    line = pms.debit("2026-01-05", "?", "Gás")
    pms.debit("2026-01-21", 500)
    pms.sync()
    line["value"] = 40
    pms.sync()
    assert (balances()[0], queue()) == (-540, [])


@pytest.mark.parametrize(
    "statement",
    [None, "closed", {"debits": None}, {"debits": {"a": 1}}, {"debits": [7]}, {"error": "timeout"}, {"credits": []}],
)
def test_malformed_statement_keeps_its_month(pms, statement):
    pms.debit("2026-01-21", 500)
    pms.debit("2026-02-21", 30)
    pms.debit("2026-02-22", 30)
    pms.sync()
    pms.months["2026-01"] = statement
    assert pms.sync()["status"] == "partial"
    assert balances()[0] == -560


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"id": None}, "“id” is missing"),
        ({"net_value": "mil"}, "“net_value” is not a number"),
        ({"net_value": None}, "“net_value” is missing"),
        ({"paid_total": -1}, "“paid_total” is negative"),
        ({"check_out": "2026-04-09"}, "“check_out” is before the check-in"),
        ({"status": "pending"}, "“status” is not booked"),
        ({"payments": [{"date": "soon", "amount": 1}]}, "“payments.date” is not a real date"),
        ({"id": {}, "code": {}, "check_out": {}}, "“id” is not text"),
    ],
)
def test_malformed_reservation_is_held_and_never_counts_as_missing(pms, change, cause):
    stay = pms.stay(paid=300, email="marcia@example.com")
    pms.stay("CA002", "2026-05-01", "2026-05-08", 2000, guest_name="Otto Brandt")
    pms.sync()
    stay.update(change)
    outcome = pms.sync("2026-03-02")
    assert cause in outcome["notes"][0]
    assert balances() == (0, 300, 3000)
    assert [kind for kind, _ in queue()] == ["held_record"]
    assert "example.com" not in str(everything_stored())


def test_one_id_on_two_different_stays_holds_both(pms):
    pms.stays.append(pms.stay())
    pms.sync()
    assert balances() == (0, 0, 1000)
    pms.stays[1:] = []
    pms.stay("CA002", "2026-05-01", "2026-05-08", 2000, id="id-CA001", guest_name="Otto Brandt")
    pms.sync()
    assert balances() == (0, 0, 1000)
    assert queue() == [("held_record", 1000), ("held_record", 2000)]


def test_no_statements_written_as_an_empty_list(pms):
    usual = pms.server.answer
    pms.server.answer = lambda target: (200, []) if "/statements" in target else usual(target)
    assert pms.sync()["status"] == "ok"


def test_untidy_but_plain_values_are_read(pms):
    pms.stay(id=77, status="Booked", booked_at="2026-02-01T23:30:00-03:00", guest_name=None, commission=176.475)
    pms.debit("2026-02-10T00:00:00Z", 0.1 + 0.2, "Gelo\x00\t\\N \ud800 'x'\n")
    pms.sync()
    assert stays()[0]["booked_on"] == "2026-02-01"
    assert [(date, str(amount), text) for date, amount, text in lines()] == [
        ("2026-02-10", "-0.30", "Gelo\ufffd\t\\N \ufffd 'x'\n")
    ]


def test_unreachable_pms_changes_nothing(db, monkeypatch):
    monkeypatch.setattr(http, "FIRST_PAUSE_SECONDS", 0.001)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(RentalfinError, match="the PMS is unreachable"):
            command("sync", "--url", f"http://127.0.0.1:{unused.getsockname()[1]}")
    assert not Workspace.objects.exists()


@pytest.mark.parametrize("fault", ["429", "500", "slow", "truncated"])
def test_a_passing_fault_is_retried(pms, fault, settings):
    settings.PMS_TIMEOUT_SECONDS, pms.server.slow_seconds = 0.5, 1
    pms.debit("2026-01-21", 500)
    pms.server.faults = iter([None, None, None, None, fault])
    assert pms.sync()["status"] == "ok"
    assert balances()[0] == -500


@pytest.mark.parametrize(
    ("fault", "tries", "cause"),
    [("500", 5, "HTTP 500"), ("slow", 2, "no answer in time"), ("truncated", 5, "after 5 tries")],
)
def test_a_lasting_fault_fails_the_run_and_changes_nothing(pms, fault, tries, cause, settings):
    pms.debit("2026-01-21", 500)
    pms.sync()
    stored, requests = everything_stored(), len(pms.server.log)
    settings.PMS_TIMEOUT_SECONDS, pms.server.slow_seconds = 0.5, 1
    pms.stay()
    pms.server.faults = itertools.chain([None, None], itertools.repeat(fault))
    with pytest.raises(RentalfinError, match=cause):
        command("sync")
    assert len(pms.server.log) - requests == 2 + tries
    assert everything_stored() == stored
    assert cause in Batch.objects.get(status="failed").error
    assert "the last sync failed" in report("balance")["freshness"]["warnings"][0]


@pytest.mark.parametrize(
    ("part", "answer", "cause"),
    [
        ("reservations", {"error": "down"}, "“reservations” is not a list"),
        ("statements", [1], "“statements” is not an object"),
        ("statements", {"error": "down"}, "“error” is not a month"),
        ("meta", {"currency": "BRL"}, "“as_of” is missing"),
    ],
)
def test_an_answer_of_the_wrong_shape_fails_the_run(pms, part, answer, cause):
    pms.debit("2026-01-21", 500)
    pms.sync()
    usual = pms.server.answer
    pms.server.answer = lambda target: (200, answer) if f"/{part}" in target else usual(target)
    with pytest.raises(RentalfinError, match=cause):
        command("sync")
    assert balances()[0] == -500


def test_an_oversized_answer_is_refused(pms, monkeypatch):
    monkeypatch.setattr(http, "MAX_ANSWER_BYTES", 2**20)
    pms.debit("2026-01-21", 500, "x" * 2**20)
    with pytest.raises(RentalfinError, match="over 1 MB"):
        pms.sync()


def test_too_many_stays_on_one_day_are_refused(pms):
    for number in range(201):
        pms.stay(f"CA{number}")
    with pytest.raises(RentalfinError, match="over 200 reservations end on 2026-04-15"):
        pms.sync()


def test_one_failing_property_stops_no_other(pms):
    broken = pms.server.properties["a/b é"] = ScriptedPms("a/b é")
    pms.debit("2026-01-21", 500)
    pms.sync()
    broken.details["currency"] = "USD"
    pms.debit("2026-01-22", 30)
    with pytest.raises(RentalfinError, match="a/b é: The PMS now reports USD"):
        command("sync")
    assert balances()[0] == -530


def test_syncing_an_earlier_day_is_refused(pms):
    pms.debit("2026-01-21", 500)
    pms.sync()
    with pytest.raises(RentalfinError, match="already run to 2026-03-01"):
        command("sync", "--as-of", "2026-01-01")
    assert Transaction.objects.get().status == "posted"


def test_a_mistyped_year_does_no_lasting_harm(pms):
    pms.stay(paid=300)
    command("sync", "--url", pms.server.url, "--as-of", "2062-03-01")
    pms.sync("2026-03-02")
    assert balances("--as-of", "2026-03-02") == (0, 300, 1000)


@pytest.mark.parametrize("url", ["pms.example", "ftp://pms.example", "http://", "http://a:b@pms.example", "http://x:y"])
def test_a_bad_address_is_refused_before_any_request(db, url):
    with pytest.raises(RentalfinError, match="The PMS address must"):
        command("sync", "--url", url)


def test_a_pms_that_moves_keeps_its_books_and_another_pms_cannot_take_them(pms):
    pms.debit("2026-01-21", 500)
    pms.sync()
    command("sync", "--url", pms.server.url.replace("127.0.0.1", "localhost"))
    assert (Property.objects.count(), balances()[0]) == (1, -500)
    pms.details["property"] = "Another house"
    with pytest.raises(RentalfinError, match="its own --workspace"):
        command("sync", "--url", pms.server.url)
