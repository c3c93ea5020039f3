import io
import json
import os
import re
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from ledger.errors import RentalfinError
from pms_sim.folder import FolderProperty
from rentalfin.desk.screens.base import url
from rentalfin.models import Upload
from tests.rentalfin.desk.conftest import problems
from tests.rentalfin.desk.files.conftest import AIRBNB
from tests.scripted import balances, command, lines, report

REPORT = ["13/02/2026;Lavanderia;80,00", "14/02/2026;Gás;210,00", "20/02/2026;=1+1 Zeta;33,00", "22/02/2026;Xpto;70,00"]


@pytest.fixture
def books(pms):
    for day, amount, text in ((13, 80, "Lavanderia"), (14, 120, "Gás"), (25, 70, "Piscina")):
        pms.debit(f"2026-02-{day}", amount, text)
    pms.credit("2026-02-10", 500)
    pms.sync()
    return pms


def standing():
    return [
        (row["month"], row["standing"], row["unsettled"])
        for row in report("reconciled_months", "--months", 99)["months"]
    ]


def test_the_differences_add_up_to_the_gap_and_nothing_is_posted(books, files):
    before, answer = lines(), files.compare(REPORT)
    assert answer["summary"] == {"ok": 1, "different_amount": 1, "missing_from_report": 1, "only_in_report": 2}
    assert sum(Decimal(pair["difference"]) for pair in answer["pairs"]) == Decimal(answer["gap"]) == -123
    assert (lines(), standing()) == (before, [("2026-02", "differences", 4)])
    assert report("reconciliation", "--month", "2026-02")["pairs"] == answer["pairs"]
    assert "-123.00" in command("reconcile", files.write(REPORT), "--property", "casa")
    assert files.compare(REPORT, "--month", "2026-02")["pairs"] == answer["pairs"]
    with pytest.raises(RentalfinError, match="2026-09"):
        files.compare(REPORT, "--month", "2026-13")


def test_decisions_outlive_a_corrected_report(books, files, desk):
    def decide(choice, *statuses, note=""):
        pk = Upload.objects.latest("pk").pk
        rows = re.findall(
            r'(?s)data-status="(\w+)">\s*<input[^>]*value="(\w+)"(.*?)class="verdict"', desk.open("comparison", pk)
        )
        keys = [key for _status, key, text in rows if any(word in text for word in statuses)]
        form = {"choice": choice, "pair": keys, "note": note}
        return problems(desk.client.post(url("decide_lines", pk), form, follow=True).text)

    files.compare(REPORT)
    assert "Write a note" in decide("accept", "Gás")[0]
    assert "a line of the books" in decide("match", "Xpto")[0]
    assert (
        decide("match", "Xpto", "Piscina") == decide("accept", "Gás", note="combinado") == decide("enter", "Zeta") == []
    )
    assert (standing(), balances()[0]) == ([("2026-02", "reconciled", 0)], 197)
    for choice, unsettled in (("reopen", 1), ("accept", 0)):
        assert (decide(choice, "Gás", note="combinado"), standing()[0][2]) == ([], unsettled)

    sheet = desk.client.get(url("comparison", Upload.objects.get().pk, export="xlsx")).content
    rows = CalamineWorkbook.from_filelike(io.BytesIO(sheet)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[-2:] for row in rows[1:]] == [[-90, "combinado"], [-90, ""]]

    assert files.compare(REPORT[::-1])["unsettled"] == 0
    assert files.compare([REPORT[0], "14/02/2026;Gás;211,00", *REPORT[2:]])["unsettled"] == 1
    assert decide("unmatch", "Xpto") == []
    assert standing() == [("2026-02", "differences", 3)]
    books.debit("2026-02-26", 1)
    books.sync()
    assert standing()[0][1] == "outdated"


def test_did_each_payout_reach_the_bank(pms, files):
    for day, amount in (("01-10", 1500.5), ("01-25", 2000), ("02-10", 990)):
        pms.debit(f"2026-{day}", amount, "Repasse ao proprietário")
    pms.sync()
    rows = ["11/01/2026;TED Gestora Mar;1.500,50", "26/01/2026;TED Gestora Mar;1.800,00", "28/02/2026;Padaria;-9,00"]
    answer = files.compare(rows)
    assert answer["comparison"] == "bank"
    found = [(pair["status"], pair["difference"]) for pair in answer["pairs"]]
    assert found == [("different_amount", "-200.00"), ("missing_from_report", "-990.00"), ("ok", "0.00")]


def test_was_each_stay_passed_on(pms, files):
    def paid(code, day, guest):
        return f"01/{day}/2026,Reservation,{code},,01/{day}/2026,01/{day + 2}/2026,2,{guest},Casa,,BRL,1250.00,"

    pms.details["commission_rate"] = 0.2
    for code, day, guest, passed in (("CA001", 13, "Ana Reis", 1000), ("CA002", 17, "Rui Melo", 600)):
        pms.stay(code, f"2026-01-{day}", f"2026-01-{day + 2}", guest_name=guest, booked_at="2026-01-02")
        pms.credit("2026-01-30", passed, f"Repasse reserva {code}")
    pms.sync()
    rows = [paid("HMAAAAAAA1", 13, "Ana Reis"), paid("HMAAAAAAA2", 17, "Rui Melo"), paid("HMAAAAAAA3", 24, "Eva Luz")]
    found = [(pair["status"], pair["difference"]) for pair in files.compare(rows, header=AIRBNB)["pairs"]]
    assert found == [("different_amount", "400.00"), ("only_in_report", "1000.00"), ("ok", "0.00")]


@pytest.mark.skipif(not os.environ.get("REFERENCE_DATA"), reason="needs the reference data")
def test_the_reference_reports(pms, tmp_path):
    folder, found = Path(os.environ["REFERENCE_DATA"]), Counter()
    pms.server.properties = {"casa-exemplo": FolderProperty(folder)}
    command("sync", "--url", pms.server.url)
    for path in (folder / "manager-reports").iterdir():
        found.update(json.loads(command("reconcile", path, "--property", "casa-exemplo", "--json"))["summary"])
    assert found == {"ok": 79, "different_amount": 6, "missing_from_report": 13, "only_in_report": 6}


def test_a_partner_sees_what_is_reconciled_and_no_files_lines(people, client):
    client.force_login(people.partner)
    assert [client.get(f"/api/v1/{name}").status_code for name in ("reconciled_months", "reconciliation")] == [200, 403]
