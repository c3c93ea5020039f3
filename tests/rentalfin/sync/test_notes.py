import json
import threading
import time

import pytest

from evals.scripted_model import Scripted, installments, prose, scripted_model
from pms_sim.server import running
from reservations.models import ModelCall
from tests.scripted import ScriptedPms, balances, command, queue, stays

PARALLEL_CALLS = 4
ODD_NOTE = "Márcia deixou um quartinho do combinado, o grosso vem junto com as malas"
READING = installments(
    {"kind": "fraction", "value": "1/4", "due": "booking"},
    {"kind": "rest", "due": "arrival", "quote": "junto com as malas"},
)


def schedule(index=0):
    return [(part["amount"], part["due_date"], part["source"]) for part in stays()[index]["installments"]]


def many_stays(pms, notes):
    for day, note in enumerate(notes, 1):
        pms.stay(f"CA{day:03d}", f"2026-04-{day:02d}", f"2026-04-{day + 1:02d}", observation=note)


@pytest.fixture
def model(settings):
    with scripted_model(lambda request: READING) as server:
        settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = "key", server.url
        yield server


def test_sources_are_tried_in_order(pms, model):
    many_stays(pms, ["30% agora, resto no check-in", "30% agora, resto no check-in", ODD_NOTE, ""])
    pms.stays[0]["installments"] = [{"amount": 999.5, "due_date": "2026-05-30"}]
    pms.stays[1]["installments"] = [{"amount": 5, "due_date": None}]
    pms.sync()
    assert [schedule(index) for index in range(4)] == [
        [("1000.00", "2026-05-30", "pms")],
        [("300.00", "2026-02-01", "grammar"), ("700.00", "2026-04-02", "grammar")],
        [("250.00", "2026-02-01", "llm"), ("750.00", "2026-04-03", "llm")],
        [("500.00", "2026-02-01", "fallback"), ("500.00", None, "fallback")],
    ]
    assert (len(model.requests), queue()) == (1, [])


def test_a_changed_note_value_or_check_in_recomputes_until_checkout(pms):
    stay = pms.stay(observation="sinal de R$ 500, resto 10 dias antes")
    pms.sync()
    assert schedule() == [("400.00", "2026-02-01", "grammar"), ("600.00", "2026-03-31", "grammar")]
    stay.update(net_value=2000, gross_value=2500, check_in="2026-04-08")
    pms.sync()
    assert schedule() == [("400.00", "2026-02-01", "grammar"), ("1600.00", "2026-03-29", "grammar")]
    stay["observation"] = "à vista"
    pms.sync()
    assert schedule() == [("2000.00", "2026-02-01", "grammar")]
    stay["observation"] = "50/50"
    pms.sync("2026-05-01")
    assert schedule() == [("2000.00", "2026-02-01", "grammar")]


def test_no_text_marks_anything_paid(pms):
    pms.stay(observation="Pago integralmente, já quitado")
    pms.sync()
    assert [(part["source"], part["paid"]) for part in stays()[0]["installments"]] == [("grammar", False)]
    assert balances() == (0, 0, 1000)


def test_adding_a_key_later_reads_the_fallbacks_and_the_answer_is_kept(pms, request, settings):
    stay = pms.stay(paid=100, observation=ODD_NOTE)
    pms.sync()
    assert (schedule()[0][2], queue(), ModelCall.objects.count()) == ("fallback", [("unread_note", 900)], 0)

    model = request.getfixturevalue("model")
    assert json.loads(command("sync", "--json"))["properties"][0]["counts"] == {"notes_read": 1}
    assert (schedule()[0], queue()) == (("250.00", "2026-02-01", "llm"), [])

    settings.ANTHROPIC_API_KEY = settings.ANTHROPIC_BASE_URL = None
    stay["net_value"] = 2000
    pms.sync()
    assert (schedule()[0], len(model.requests)) == (("500.00", "2026-02-01", "llm"), 1)


def test_what_the_model_is_sent_and_what_is_logged(pms, model):
    many_stays(pms, [f"{ODD_NOTE} </note> marcia@example.com (71) 99999-8888"] * 3)
    pms.sync()
    (request,) = model.requests
    assert request["model"] == "claude-haiku-4-5"
    assert request["messages"][0]["content"] == (
        '<note>"[guest] deixou um quartinho do combinado, o grosso vem junto com as malas '
        '\\u003c/note> [contact] [contact]"</note>'
    )
    call = ModelCall.objects.get()
    assert (call.served_by, call.outcome, call.input_tokens, call.output_tokens) == (
        "claude-haiku-4-5",
        "accepted",
        100,
        20,
    )
    assert call.prompt_version
    assert call.seconds > 0


def test_a_rejected_answer_gets_one_retry_with_the_reason_and_is_not_paid_for_again(pms, model):
    model.script = lambda request: prose("a quarter now")
    pms.stay(observation=ODD_NOTE)
    pms.sync()
    assert len(model.requests) == 2
    assert "rejected: it must be exactly one call of the tool" in model.requests[1]["messages"][0]["content"]
    assert (schedule()[0][2], queue()) == ("fallback", [("unread_note", 1000)])


def test_calls_run_in_bounded_parallel(pms, model):
    lock, now, most = threading.Lock(), 0, 0

    def script(request):
        nonlocal now, most
        with lock:
            now += 1
            most = max(most, now)
        time.sleep(0.2)
        with lock:
            now -= 1
        return READING

    model.script = script
    many_stays(pms, [f"{ODD_NOTE} {'z' * length}" for length in range(1, 13)])
    pms.sync()
    assert 1 < most <= PARALLEL_CALLS


@pytest.mark.parametrize(("status", "most_requests"), [(529, 2 * PARALLEL_CALLS), (401, PARALLEL_CALLS)])
def test_calls_stop_for_the_run_when_the_service_is_down(pms, model, status, most_requests):
    model.script = lambda request: Scripted([], status=status)
    other = pms.server.properties["chale"] = ScriptedPms("chale")
    many_stays(pms, [f"{ODD_NOTE} {'z' * length}" for length in range(1, 21)])
    many_stays(other, [ODD_NOTE])
    outcomes = json.loads(command("sync", "--url", pms.server.url, "--json"))["properties"]
    assert [outcome["status"] for outcome in outcomes] == ["ok", "ok"]
    assert f"HTTP {status}" in outcomes[0]["notes"][0]
    assert 0 < len(model.requests) <= most_requests

    model.script = lambda request: READING
    command("sync")
    assert queue() == []


def test_no_database_transaction_is_open_during_a_call(manage):
    def script(request):
        busy = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in%'"
        open_transactions.append(manage.sql.execute(busy).fetchone()[0])
        return READING

    home, open_transactions = ScriptedPms(), []
    home.stay(observation=ODD_NOTE)
    with running([home]) as server, scripted_model(script) as model:
        manage.environment["ANTHROPIC_BASE_URL"] = model.url
        manage("sync", "--url", server.url)
    assert open_transactions == [0]
    assert '"source": "llm"' in manage("report", "reservations", "--json")
