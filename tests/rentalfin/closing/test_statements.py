import email
import email.policy
import io
import socketserver
import threading
import zipfile

import pdfplumber
import pytest
from django.contrib.auth.models import User
from django.test import Client
from django_q.conf import Conf
from python_calamine import CalamineWorkbook

from ledger.acts import Act
from ledger.models import Partner, Property, Transaction
from ledger.people import add_partner
from rentalfin.closing.files import statement_file
from rentalfin.closing.issued import edition
from rentalfin.closing.periods import read_term
from rentalfin.desk.bookkeeping import void
from rentalfin.models import Delivery
from tests.rentalfin.closing.conftest import casa, close_regardless, partner, sync, typed
from tests.rentalfin.conftest import token_of
from tests.rentalfin.desk.conftest import problems
from tests.scripted import ScriptedPms, command, report

HOSTILE = '=1+1 <b>&amp; <img src="x"/>'


def pdf_text(content):
    with pdfplumber.open(io.BytesIO(content)) as pdf:
        return "\n".join(page.extract_text() for page in pdf.pages)


def sheets(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def file_of(period, format, language="en", **options):
    return statement_file(edition(casa(), read_term(period), **options), format, language).content


def test_a_statement_shows_advances_apart_and_stays_as_issued(owned):
    assert "Provisional" in pdf_text(file_of("2026-02", "pdf"))
    close_regardless("2026-02")
    issued, pdf = report("statement", "--partner", partner("Rui")), file_of("2026-02", "pdf", partner=partner("Rui"))
    assert [issued[name] for name in ("revenue", "expenses", "advances", "to_come")] == [
        "900.00",
        "100.00",
        "900.00",
        "2100.00",
    ]
    assert [stay["code"] for stay in report("statement", "--period", "2026-01")["stays"]] == ["CA001"]
    for row in (
        "Rui\nShare: 40%",
        "Opening balance 700.00 280.00",
        "Result 800.00 320.00",
        "Payouts \N{MINUS SIGN}500.00 \N{MINUS SIGN}200.00",
        "Closing balance 1,000.00 400.00",
        "advances for future stays 900.00 360.00",
        "not in the balance 2,100.00 840.00",
        "Electricity 100.00",
        "Eva Luz · CA002 Apr 10, 2026 Apr 15, 2026 600.00 1,500.00 2,100.00",
        "No report came",
    ):
        assert row in pdf_text(pdf)
    assert "Saldo final 1.000,00" in pdf_text(file_of("2026-02", "pdf", "pt-br"))
    assert "1,000.00" in command("report", "statement")
    assert "2026-02" in command("report", "statements")

    owned.stays[1].update(net_value=5000, guest_name="Eva Luz Prado")
    sync(owned)
    Property.objects.update(name="Renamed")
    assert file_of("2026-02", "pdf", partner=partner("Rui")) == pdf


@pytest.mark.parametrize("amount", [0, 999_999_999])
def test_an_empty_month_and_huge_losses_under_the_longest_names_still_print(pms, amount):
    pms.details["property"] = "W" * 200
    if amount:
        pms.debit("2026-01-10", amount, "Reembolso ao hóspede")
        pms.debit("2026-01-10", amount, "<r><t>x</r>")
    sync(pms)
    for name in ("W" * 200, "[/b]"):
        add_partner(property=casa(), name=name)
    for language, whose in (("en", None), ("pt-br", partner("W" * 200))):
        assert ("999" in pdf_text(file_of("2026-01", "pdf", language, partner=whose))) == bool(amount)
        assert ("<r><t>x</r>" in str(sheets(file_of("2026-01", "xlsx", language, partner=whose)))) == bool(amount)
    assert "[/b]" in command("report", "partner_accounts")


def test_closing_december_issues_the_year(owned):
    close_regardless("2026-12")
    year = report("statement", "--period", "2026")
    assert (year["status"], year["total"]["result"], len(year["months"])) == ("issued", "1500.00", 12)
    command("reopen_month", "2026-12", "--property", "casa", "--reason", "r")
    assert report("statement", "--period", "2026")["status"] == "provisional"
    assert report("statements")["total_records"] == 11


def test_three_hundred_lines_in_any_script_stay_text_and_none_is_lost(pms):
    names = ["Conceição d'Ávila Araújo", "Nguyễn Thị Łukasiewicz", "Жанна Παπαδόπουλος", HOSTILE]
    for n in range(300):
        pms.debit(f"2026-01-{n % 28 + 1:02}", 1000 + n, f"{names[n % 4]} n{n}x" + " reparação" * (n % 50 == 0) * 20)
    pms.debit("2026-01-05", 7, "山田 김 שלום " + "W" * 9000)
    sync(pms)
    pdf = pdf_text(file_of("2026-01", "pdf"))
    assert all(f"{names[n % 4]} n{n}x" in pdf and f"1,{n:03}.00" in pdf for n in range(300))
    assert "山田 김 □□□□" in pdf
    book = file_of("2026-01", "xlsx")
    rows = sheets(book)["Transactions"]
    assert (len(rows), sum(row[-1] for row in rows[1:])) == (302, -344_857)
    assert f"{HOSTILE} n3x" in [row[1] for row in rows]
    with zipfile.ZipFile(io.BytesIO(book)) as parts:
        assert not any(b"<f>" in parts.read(name) for name in parts.namelist())


@pytest.mark.parametrize("by_token", [False, True])
def test_a_partner_gets_their_own_part_and_no_other(owned, by_token):
    owned.server.properties["chale"] = ScriptedPms("chale")
    sync(owned)
    close_regardless("2026-02")
    rui = User.objects.get(username="rui")
    client = Client(headers={"Authorization": f"Bearer {token_of(rui)}"} if by_token else {})
    if not by_token:
        client.force_login(rui)
        client.post("/language/", {"language": "pt-br"})
        page = client.get("/partner/").text
        assert "data-account>R$\xa0400,00" in page
        assert f"period=2026-02&amp;format=pdf&amp;partner={partner('Rui')}" in page
    asked = {"record": "transaction", "id": typed("2026-03-01", -10, "owner_payout", whose="Ana")}
    assert "by_partner" in str(report("history", "--record", "transaction", "--id", asked["id"]))
    assert "by_partner" not in str(client.get("/api/v1/history", asked).json()["versions"])
    void(Transaction.objects.get(pk=asked["id"]), Act("void"))
    for name in ("partner_accounts", "settle_up", "statement"):
        answer = client.get(f"/api/v1/{name}").text
        assert ('"Rui"' in answer, '"Ana"' in answer) == (True, False)
    text = pdf_text(client.get(client.get("/api/v1/statements").json()["statements"][0]["pdf"]).content)
    assert ("Rui" in text, "Ana" in text) == (True, False)
    for query, status in (
        ({"partner": partner("Ana")}, 404),
        ({"property": "chale"}, 404),
        ({"issue": 2}, 404),
        ({"partnre": 1}, 422),
        ({"partner": [partner("Rui"), 0]}, 422),
        ({"period": "2026-13"}, 400),
        ({"period": "2199"}, 400),
        ({"format": "doc"}, 422),
    ):
        assert client.get("/api/v1/statement/file", query).status_code == status


class Mailbox(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for request in self.rfile:
            if request.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                raw = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.messages.append(email.message_from_bytes(raw, policy=email.policy.default))
            self.wfile.write(b"550 no such box\r\n" if b"gone@" in request else b"250 ok\r\n")


def test_each_partner_is_mailed_their_own_in_their_language_and_a_failure_shows(owned, desk, settings, monkeypatch):
    def send():
        return problems(desk.submit("send_statement", casa().pk, page=" ", period="2026-02"))

    close_regardless("2026-02")
    settings.EMAIL_HOST = ""
    assert "not set up" in send()[0]
    monkeypatch.setattr(Conf, "SYNC", True)
    monkeypatch.setattr("django_q.worker.close_old_django_connections", lambda: None)
    with socketserver.TCPServer(("127.0.0.1", 0), Mailbox) as server:
        server.messages = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        settings.EMAIL_USE_TLS, settings.DEFAULT_FROM_EMAIL = False, "books@example.com"
        assert "has an e-mail address" in send()[0]
        command("add_partner", "Ana", "--property", "casa", "--email", "gone@example.com")
        Partner.objects.filter(name="Rui").update(email="rui@example.com")
        assert send() == []
        server.shutdown()
    (message,) = server.messages
    assert (message["To"], message["Subject"]) == ("rui@example.com", "Extrato de fevereiro de 2026 · Casa")
    pdf, _book = (part.get_content() for part in message.iter_attachments())
    assert pdf == file_of("2026-02", "pdf", "pt-br", partner=partner("Rui"))
    assert "no such box" in Delivery.objects.get(partner__name="Ana").error
    assert "E-mail failed" in desk.open("statements")
