import datetime as dt
import json
import re
from collections import Counter
from contextlib import contextmanager

import httpx2
import pytest
from icalendar import Calendar

from pms_sim.dialects import PRIVATE, Stays, serving
from pms_sim.folder import FolderProperty
from tests.pms_sim.conftest import TODAY, cents
from tests.scripted import ScriptedPms

YEAR = {"from": "2026-01-01", "to": "2026-12-30"}
CREATED = {**YEAR, "dateType": "creation"}
EVERY_TYPE = {**CREATED, "type": ["booked", "canceled", "blocked"]}


@contextmanager
def connected(world):
    with (
        serving(Stays(world)) as server,
        httpx2.Client(base_url=server.api_url, auth=(server.client_id, server.client_secret)) as client,
    ):
        yield server, client


@pytest.fixture
def stays(world):
    with connected(world) as pair:
        yield pair


def pages(client, **query):
    rows = []
    while page := client.get("/booking/reservations", params={**EVERY_TYPE, **query, "skip": len(rows)}).json():
        rows += page
    return rows


def ledger(server, client, home, span=YEAR):
    listing = server.listing_id(home.id)
    owner = client.get(f"/settings/listing/{listing}/owner-contract").json()["owner"]["_id"]
    return client.get(f"/finance/owners/{owner}/{listing}", params=span).json()


@pytest.mark.parametrize("cleaning_fee", [0, 18_050])
def test_the_native_stays_can_be_recovered_to_the_cent(stays, world, cleaning_fee):
    (server, client), home = stays, world[0]
    server.day, server.cleaning_fee = dt.date(2026, 9, 1), cleaning_fee
    native, listing = home.reservations(server.day), server.listing_id(home.id)
    listed = {row["_id"]: row for row in pages(client, listingId=listing)}
    assert Counter((row.get("partnerCode", ""), row["checkInDate"], row["type"]) for row in listed.values()) == Counter(
        (row["code"], row["check_in"], row["status"].replace("cancelled", "canceled")) for row in native
    )
    assert all(re.fullmatch("[A-Z]{2}1?[0-9]{2,4}[A-Z]", row["id"]) for row in listed.values())

    export = client.post("/booking/reservations-export", json={**CREATED, "listingId": [listing]}).json()
    recovered, statuses = [], set()
    for row in export:
        net, total = cents(row["buyPrice"]), cents(row["reserveTotal"])
        paid = cents(listed[row["_id"]]["stats"]["_f_totalPaid"])
        assert net == total - cents(row["totalForwardFee"]) - cents(row["companyCommision"])
        recovered.append((row["partnerCode"], row["client"]["name"], net, cents(paid * net / total)))
        if parts := client.get(f"/booking/reservations/{row['id']}/payments").json():
            statuses |= {part["status"] for part in parts}
            assert sum(cents(part["_f_val"]) for part in parts if part["status"] == "completed") == paid
            assert sum(cents(part["_f_val"]) for part in parts) == max(total, paid)
    assert statuses == {"completed", "pending"}
    assert sorted(recovered) == sorted(
        (row["code"], row["guest_name"], cents(row["net_value"]), cents(row["paid_total"]))
        for row in native
        if row["status"] == "booked"
    )
    assert any(row["buyPrice"] != round(row["buyPrice"], 2) for row in export)
    assert server.writes() == []


def test_the_ledger_holds_each_true_line_once_with_payouts_as_settlements(stays, world):
    server, client = stays
    for home in world:
        truth = [(line.kind, now) for line in home.lines if (now := line.shown(TODAY))]
        answer = ledger(server, client, home)
        assert Counter(
            (row["date"], row["type"], round(row["_mcval"]["BRL"] * 100)) for row in answer["accounts"]
        ) == Counter(
            (str(now.date), "balance" if kind == "payout" else "credit" if now.cents > 0 else "debit", abs(now.cents))
            for kind, now in truth
        )
        assert any(row["type"] == "balance" for row in answer["accounts"])
        assert answer["lifeBalance"] == {"_mcval": {"BRL": sum(now.cents for _, now in truth) / 100}}
    server.totals_gap, server.signed_amounts = 1234, True
    answer = ledger(server, client, home, {"from": "2026-05-01", "to": "2026-05-31"})
    assert cents(answer["balance"]["_mcval"]["BRL"]) - sum(
        cents(row["_mcval"]["BRL"]) for row in answer["accounts"]
    ) == cents(12.34)


def test_a_corrected_line_keeps_its_id(stays, world):
    (server, client), home = stays, world[0]
    line = next(each for each in home.lines if each.wordings[-1].cents != each.wordings[0].cents)
    ids = []
    for wording in line.wordings:
        server.day = wording.since
        rows = ledger(server, client, home)["accounts"]
        ids += [
            row["_id"]
            for row in rows
            if (row["date"], row["_mcval"]["BRL"]) == (str(wording.date), -wording.cents / 100)
        ]
    assert ids == [ids[0]] * 2


def test_limits_and_refusals(stays):
    server, client = stays

    def status(path="/booking/reservations", **query):
        answer = client.get(path, params={**CREATED, **query})
        assert answer.is_success or list(answer.json()) == ["message"]
        return answer.status_code

    assert [status(), status(to="2026-12-31"), status("/finance/owners", to="2027-06-01")] == [200, 422, 422]
    assert {status(limit=101), status(type="cancelled"), status(dateType="x"), status(to="20260301")} == {400}
    assert status("/booking/reservations/ZZ00Z") == 404
    first_page = client.get("/booking/reservations", params=CREATED).json()
    assert (len(first_page), {row["type"] for row in pages(client, type=[])}) == (20, {"booked"})
    assert client.post("/booking/reservations-export", json={**CREATED, "listingId": "AB01C"}).status_code == 400
    server.forbidden, server.faults = ("/finance",), iter(["429"])
    assert [status(), status("/finance/owners"), status()] == [429, 403, 200]
    server.faults = iter(["500"])
    assert client.get("/finance/owners").headers["content-type"] == "text/html"
    server.client_secret = "changed"
    assert status() == 401
    assert server.writes() == []
    client.delete("/booking/reservations/AB01C")
    client.post("/booking/reservations", json={})
    assert [(request.method, request.status) for request in server.writes()] == [("DELETE", 405), ("POST", 405)]


def test_a_moving_row_is_missed_and_a_second_reading_finds_it(stays):
    server, client = stays
    whole = {row["_id"] for row in pages(client)}
    server.moving_rows = 1
    disturbed = [row["_id"] for row in pages(client)]
    assert (len(disturbed), len(whole - set(disturbed))) == (len(whole), 1)
    assert {row["_id"] for row in pages(client)} == whole


def test_the_key_shows_what_an_owner_must_not_keep(stays):
    _, client = stays
    owner = client.get("/finance/owners", params=YEAR).json()[0]["_id"]
    text = client.post("/booking/reservations-export", json=CREATED).text
    text += client.get(f"/finance/owners/{owner}", params=YEAR).text
    assert len([secret for secret in PRIVATE if secret in text]) == len(PRIVATE) - 1  # Stays shows no door code


def test_a_script_and_a_folder_are_served_too(tmp_path):
    script = ScriptedPms()
    script.stay(paid=400, payments=[{"date": "2026-02-03", "amount": 400}])
    script.credit("2026-02-05", 400)
    for month in ("2026-01", "2026-01", "2026-02"):
        script.debit("2026-01-20", 80, month=month)
    script.debit("2026-02-28", 100, "Pagamento solicitado")
    for name, content in (("meta", script.meta()), ("reservations", script.stays), ("statements", script.months)):
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    for home in (script, FolderProperty(tmp_path)):
        with connected([home]) as (server, client):
            stay = client.get("/booking/reservations/CA001").json()["_id"]
            assert [(row["type"], row.get("reserveId")) for row in ledger(server, client, home)["accounts"]] == [
                ("debit", None),
                ("debit", None),
                ("credit", stay),
                ("balance", None),
            ]
            parts = client.get(f"/booking/reservations/{stay}/payments").json()
            assert [(part["_f_val"], part["expirationDate"], part["status"]) for part in parts] == [
                (500, "2026-02-03", "completed"),
                (750, "2026-04-10", "pending"),
            ]


def test_the_calendar_needs_no_key_and_can_show_a_stay_that_the_books_lack():
    script = ScriptedPms()
    script.stay("PAST", "2026-02-10", "2026-02-12")
    script.stay("GONE", status="cancelled")
    script.stay("OWN", "2026-05-01", "2026-05-03", net=0, status="blocked")
    with connected([script]) as (server, client):

        def events():
            calendar = Calendar.from_ical(client.get(server.calendar_url("casa"), auth=None).content)
            return [(str(event.start), str(event.end), event["summary"] == "Reserved") for event in calendar.events]

        block = ("2026-05-01", "2026-05-03", False)
        assert events() == [("2026-02-10", "2026-02-12", True), block]
        server.calendar_keeps_past = False
        server.calendar_only["casa"] = [(dt.date(2026, 3, 5), dt.date(2026, 3, 8))]
        assert events() == [block, ("2026-03-05", "2026-03-08", True)]
        assert client.get(server.calendar_url("unknown")).status_code == 404
