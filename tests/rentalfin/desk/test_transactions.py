import csv
import datetime as dt
import html
import io
import re
import zipfile
from decimal import Decimal

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import translation

from ledger.models import Account, Category, ClosedMonth, Property, Receipt, Source, Transaction
from ledger.scope import operator_scope
from rentalfin.desk.entries import draft_entry
from rentalfin.reports.formats import parse_number
from reservations.models import Reservation
from tests.rentalfin.desk.conftest import line, problems
from tests.scripted import balances, command, queue, report

PNG = b"\x89PNG\r\n\x1a\n"


def category(slug):
    return Category.objects.get(slug=slug).pk


def account(name="Held by the manager"):
    return Account.objects.get(name=name).pk


def movement(amount="360", text="Compras", categories=(("gas", ""),), payers=(("Held by the manager", ""),), **more):
    return {
        "type": "debit",
        "date": "2026-02-03",
        "amount": amount,
        "description": text,
        "categories_id": [category(slug) for slug, _ in categories],
        "categories_amount": [part for _, part in categories],
        "payers_id": [account(name) for name, _ in payers],
        "payers_amount": [part for _, part in payers],
        **more,
    }


@pytest.fixture
def books(pms, desk):
    pms.stay(paid=600)
    pms.credit("2026-02-10", 500)
    pms.water = pms.debit("2026-02-11", 100, "Conta de água")
    pms.sync()
    command("add_partner", "Ana", "--property", "casa")
    return pms


def owed():
    return report("balance")["totals"][0]["owed_to_partners"]


SPLIT = {"categories": [("gas", "280"), ("laundry", "")], "payers": [("Ana", "300"), ("Held by the manager", "60")]}


def test_a_split_counts_each_part_where_it_belongs_and_a_partner_is_repaid(books, desk):
    desk.submit("new_entry", **movement(**SPLIT))
    month = report("monthly", "--as-of", "2026-02-28", "--months", 1)["months"][0]
    assert month["expenses_by_category"] == {"gas": "280.00", "water": "100.00", "laundry": "80.00"}
    assert month["expenses_by_payer"] == {"Ana": "300.00", "Held by the manager": "160.00"}
    assert report("transactions", "--category", "laundry")["net_sum_all_records"] == "-80.00"
    assert (balances()[0], owed()) == (340, "300.00")

    desk.submit("new_transfer", origin=account(), destination=account("Ana"), date="2026-02-20", amount="200")
    assert (balances()[0], owed()) == (140, "100.00")
    books.debit("2026-02-25", 100, "Reembolso Ana")
    books.sync()
    desk.submit("entry_is_transfer", line("Reembolso Ana").pk, other=account("Ana"), reason="r")
    books.sync()
    assert (balances()[0], owed()) == (40, "0.00")
    desk.submit("void_entry", Transaction.objects.get(amount=200).pk, reason="r")
    assert (balances()[0], owed()) == (240, "200.00")


def test_every_figure_on_the_dashboard_is_the_total_of_the_rows_it_links_to(books, desk):
    books.today = "2026-06-01"
    books.stay("CA002", "2026-05-01", "2026-05-04", net=700, observation="à vista", guest_name="Rui Paz")
    books.credit("2026-03-01", 900, "Caução CA001")
    books.debit("2026-04-20", 650, "Devolução caução CA001")
    books.debit("2026-04-21", 30, "Estorno hóspede CA001")
    books.debit("2026-04-22", 200, "Repasse aos proprietários")
    books.sync()
    desk.submit("new_entry", **movement(**SPLIT, date="2026-05-03"))
    desk.submit("new_entry", **movement("45", "Isca", payers=[("Ana", "")], date="2026-05-04"))
    desk.submit("new_transfer", origin=account(), destination=account("Ana"), date="2026-05-20", amount="50")
    page = desk.open("index") + desk.open("property", Property.objects.get().pk)
    links = re.findall(r'(?s)<a [^>]*href="(/admin/(?:transactions|receivables)/\?[^"]+)"(.*?)</a>', page)
    figures = {address: found[1] for address, text in links if (found := re.search(r"(-?R\$[\d,.]+\d)", text))}
    figures = {address: text for address, text in figures.items() if text != "R$0.00"}
    assert len(figures) > 12
    for address, figure in figures.items():
        rows = desk.client.get(html.unescape(address)).text
        assert f">{figure.lstrip('-')}</strong>" in rows.replace(">-R$", ">R$"), address


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"categories": [("gas", "280"), ("laundry", "70")]}, "add up to 350.00, and the amount is 360.00"),
        ({"categories": [("gas", "400"), ("laundry", "")]}, "above zero"),
        ({"categories": [("gas", ""), ("laundry", "")]}, "Only one row"),
        ({"categories": [("gas", "1"), ("revenue", "")]}, "Only an expense"),
        ({"payers": [("Ana", "10")]}, "adds up to 10.00"),
        ({"amount": "3,60"}, "as 1,234.56"),
        ({"amount": "0"}, "above zero"),
        ({"date": "2199-01-01"}, "future"),
        ({"date": "2026-01-15"}, "2026-01 is closed"),
        ({"amount": "100", "date": "2026-02-12"}, "may repeat “Conta de água”"),
        ({"receipt": SimpleUploadedFile("a.png", b"<svg onload=alert(1)>")}, "a PDF or an image"),
        ({"receipt": SimpleUploadedFile("a.png", PNG + bytes(10 * 2**20))}, "up to 10 MB"),
    ],
)
def test_a_refused_entry_says_why_and_keeps_what_was_typed(books, desk, change, message):
    ClosedMonth.objects.create(property=Property.objects.get(), month="2026-01-01")
    page = desk.submit("new_entry", **movement(**change))
    assert message in problems(page)[0]
    assert ('value="Compras"' in page, Transaction.objects.count()) == (True, 2)


@pytest.mark.parametrize(
    ("language", "text", "amount"),
    [
        *(
            ("pt-br", text, amount)
            for text, amount in {"1.234,5": "1234.50", "R$ 1.234": "1234", ",5": "0.5", "-R$ 3": "-3"}.items()
        ),
        *(("pt-br", text, None) for text in ("12.50", "1,234.56", "1,234", "0.500", "", "1e3")),
        ("en", "$1,234.56", "1234.56"),
        ("en", "12,50", None),
    ],
)
def test_amounts_are_read_as_the_language_writes_them(language, text, amount):
    with translation.override(language):
        assert parse_number(text) == (amount and Decimal(amount))


def test_a_correction_outlives_syncs_and_a_stale_page_is_refused(books, desk):
    pk = line("Conta de água").pk
    stale, wanted = desk.open("correct_entry", pk), movement("90", "Conta de água", [("water", "")], date="2026-02-11")
    assert problems(desk.submit("correct_entry", pk, **wanted)) == ["This field is required."]
    books.water["value"] = 110
    books.sync()
    page = desk.submit("correct_entry", pk, page=stale, **wanted, reason="as on the bill")
    assert "changed after you opened" in problems(page)[0]
    assert ('value="as on the bill"' in page, balances()[0]) == (True, 390)
    desk.submit("correct_entry", pk, page=page, **wanted, reason="as on the bill")
    books.sync()
    assert balances()[0] == 410

    books.water["value"] = 120
    books.sync()
    assert ("edit_disputed", 10) in queue()
    desk.settle("edit_disputed", "follow")
    books.sync()
    assert (balances()[0], "edit_disputed" in dict(queue())) == (380, False)
    desk.submit("void_entry", pk, reason="not ours")
    books.sync()
    assert balances()[0] == 500
    desk.submit("restore_entry", pk, reason="it was")
    books.water["value"] = 130
    books.sync()
    assert balances()[0] == 370
    assert re.search(r"(?s)it was.*not ours.*as on the bill", desk.open("activity", user=User.objects.get().pk))


def test_exports_follow_the_filters_and_hold_no_formula(books, desk):
    books.debit("2026-02-12", 1234.5, '=HYPERLINK("http://x");=1+1')
    books.sync()
    desk.submit("new_entry", **movement(**SPLIT))
    text = desk.client.get("/admin/transactions/?export=csv&type=debit", headers={"Accept-Language": "pt-BR"}).content
    rows = list(csv.reader(io.StringIO(text.decode("utf-8-sig")), delimiter=";"))[1:]
    assert sorted((row[3], row[7]) for row in rows) == [
        ('\'=HYPERLINK("http://x");=1+1', "-1234,50"),
        ("Compras", "-280,00"),
        ("Compras", "-80,00"),
        ("Conta de água", "-100,00"),
    ]
    book = zipfile.ZipFile(io.BytesIO(desk.client.get("/admin/transactions/?export=xlsx&q=hyperlink").content))
    sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert ("<f>" in sheet, "<t>=HYPERLINK" in sheet, "<v>-1234.5" in sheet, "Compras" in sheet) == (
        False,
        True,
        True,
        False,
    )


def test_a_lone_receipt_waits_until_it_is_attached(books, desk, settings):
    page = desk.submit("lone_receipt", receipt=SimpleUploadedFile("nota.html", PNG), amount="100")
    assert ("Attach to Feb 11, 2026 Conta de água" in page, queue()) == (True, [("receipt_alone", 100)])
    books.sync()
    desk.settle("receipt_alone", "attach", line("Conta de água").pk)
    served = desk.client.get(f"/receipts/{Receipt.objects.get(transaction=line('Conta de água')).pk}/")
    assert (served.content, served["Content-Type"], served["X-Content-Type-Options"]) == (PNG, "image/png", "nosniff")
    assert queue() == []
    desk.undo()
    assert queue() == [("receipt_alone", 100)]
    desk.submit("new_entry", query={"receipt": Receipt.objects.get().pk}, **movement())
    assert (queue(), Receipt.objects.get().transaction.description) == ([], "Compras")
    settings.MAX_REQUEST_BYTES = 1000
    assert (
        desk.client.post("/admin/transactions/receipt/", {"receipt": SimpleUploadedFile("a", bytes(2000))}).status_code
        == 413
    )


def test_voiding_the_typed_side_of_a_transfer_frees_the_statements_line(books, desk):
    desk.submit("entry_is_transfer", (pk := line("Conta de água").pk), other=account("Ana"), reason="r")
    typed = Transaction.objects.get(other_side=pk).pk
    desk.submit("void_entry", typed, reason="it was the bill")
    books.sync()
    assert (balances()[0], owed(), Transaction.objects.get(pk=pk).category.slug) == (400, "0.00", "water")
    assert problems(desk.submit("restore_entry", typed, reason="r"))


def test_the_statements_line_keeps_the_stay_that_its_typed_twin_was_linked_to(books, desk):
    books.stay("CA002", "2026-05-01", "2026-05-04", net=700, paid=700, guest_name="Rui Paz")
    books.sync()
    desk.submit("new_entry", **movement("80", "Sinal", [("revenue", "")], type="credit"))
    stay = Reservation.objects.get(code="CA002").pk
    desk.submit("link_entry", line("Sinal").pk, stays_id=stay, stays_amount="", reason="r")
    books.credit("2026-02-04", 80, "Repasse")
    books.sync()
    desk.settle("entered_twice", "replace")
    assert [(link.reservation_id, link.amount) for link in line("Repasse").links.all()] == [(stay, 80)]


def test_a_partner_cannot_open_a_receipt_that_was_removed(books, desk):
    command("add_partner", "Rui", "--property", "casa", "--login", "rui")
    desk.submit("attach_receipt", line("Conta de água").pk, receipt=SimpleUploadedFile("a.png", PNG))
    (partner := Client()).force_login(User.objects.get(username="rui"))
    address = f"/receipts/{(pk := Receipt.objects.get().pk)}/"
    assert partner.get(address).status_code == 200
    desk.submit("discard_receipt", pk)
    assert (partner.get(address).status_code, desk.client.get(address).status_code) == (404, 200)


def test_after_a_change_of_manager_entries_go_by_default_to_the_one_in_charge(books, desk):
    casa = Property.objects.get()
    new = Account.objects.create(property=casa, kind="manager", name="Nova")
    Source.objects.create(property=casa, account=new, kind="file", starts_on="2026-02-15")
    assert f'<option value="{new.pk}" selected>Nova' in desk.open("new_entry")
    entry = {"description": "Gás", "amount": Decimal(9), "type": "debit", "category": "gas", "reason": "r"}
    drafts = [draft_entry(operator_scope(), date=dt.date(2026, 2, day), **entry) for day in (14, 15)]
    assert [draft.account_id for draft in drafts] == [account(), new.pk]
