from decimal import Decimal

import pytest
from django.contrib.auth.models import User
from django.db import connection
from playwright.sync_api import expect

from ledger.documents import keep
from ledger.errors import RentalfinError
from ledger.models import Category, ClosedMonth, Property, Transaction
from ledger.setup import managers_account
from pms_sim.server import running
from rentalfin.closing.checklist import checklists
from rentalfin.closing.close import close
from rentalfin.closing.issued import altered_months
from rentalfin.desk.screens.base import Desk
from rentalfin.models import IssuedStatement, ReconciledMonth, Upload
from tests.conftest import connect
from tests.rentalfin.closing.conftest import accounts, casa, close_regardless, day, partner, share, sync, typed
from tests.rentalfin.desk.conftest import line, problems
from tests.rentalfin.sync.test_kills_and_races import count, wait_until, waiting_for_a_lock
from tests.scripted import ScriptedPms, balances, command, queue, report


def reconciled(month, lines, total):
    upload = Upload.objects.create(property=casa(), document=keep(casa(), b"x"), name="x")
    facts = {"open_differences": 0, "books_count": lines, "books_sum": total}
    ReconciledMonth.objects.create(property=casa(), month=day(month), comparison="report", upload=upload, **facts)


def failed(month, balance):
    return checklists([casa()], day(month))[0].failed({managers_account(casa()).pk: Decimal(balance)})


def statement(period):
    return {name: x for name, x in report("statement", "--period", period).items() if name != "freshness"}


def test_each_check_fails_for_its_own_cause(owned):
    assert failed("2026-01", 700) == ["reconciled"]
    reconciled("2026-01", 2, 700)
    assert (failed("2026-01", 700), failed("2026-01", "700.01")) == ([], ["balance"])
    assert failed("2026-02", 1000) == ["reconciled"]
    assert failed("2026-03", 1000) == ["synced", "reconciled"]
    owned.debit("2026-02-11", 5, "Xpto")
    sync(owned)
    assert (failed("2026-01", 700), failed("2026-02", 995)) == ([], ["queue", "reconciled"])
    assert "closed 2026-01" in command("close_month", "2026-01", "--balance", 700)
    assert statement("2026-01")["checks_failed"] == []
    reconciled("2026-02", 4, 295)
    typed("2026-02-12", -1, "gas")
    with pytest.raises(RentalfinError, match=r"\(items wait for review, report not reconciled\).*give a reason"):
        command("close_month", "2026-02", "--balance", 994, "--reason", " ")
    for month, message in (("2026-01", "nothing to close"), ("2199-01", "is not over"), ("2026", "Write a month")):
        with pytest.raises(RentalfinError, match=message):
            command("close_month", month, "--reason", "r")


def test_many_properties_close_together_or_not_at_all(owned, desk):
    chale = owned.server.properties["chale"] = ScriptedPms("chale")
    chale.debit("2026-02-03", 10)
    sync(owned)
    values = {f"close_{property.pk}": "on" for property in Property.objects.all()}
    values |= {"query": {"month": "2026-02"}, f"payout_{line('Repasse ao proprietário').pk}": partner("Rui")}
    assert "give a reason" in problems(page := desk.submit("closing", **values))[0]
    chale.debit("2026-02-04", 10, "Gás")
    sync(owned)
    assert "Chale changed after you opened" in problems(desk.submit("closing", page=page, reason="r", **values))[0]
    assert (ClosedMonth.objects.count(), accounts("2026-02", "payouts")["Rui"]) == (0, [-200])
    assert "Closed February 2026 for 2 properties" in desk.submit("closing", reason="No report came", **values)
    assert accounts("2026-02", "payouts") == {"Ana": [0], "Rui": [-500]}
    issued = IssuedStatement.objects.values_list("property__slug", "period", "in_passing", "reason")
    assert sorted(issued) == [
        ("casa", "2026-01", True, "No report came"),
        ("casa", "2026-02", False, "No report came"),
        ("chale", "2026-02", False, "No report came"),
    ]
    with pytest.raises(RentalfinError, match="2025-06 is closed"):
        typed("2025-06-01", -1, "gas")


def test_adjustments_follow_a_line_through_every_change_of_mind(owned, desk):
    close_regardless("2026-02")
    share("2026-03-01", Ana=100)
    issued = statement("2026-01")
    for change, at_stake, balance in (
        (lambda: owned.bill.update(value=350), 50, 950),
        (lambda: owned.bill.update(value=360), 10, 940),
        (lambda: owned.withdraw(owned.bill), 360, 1300),
        (lambda: owned.debit("2026-01-20", 300), 300, 1000),
        (lambda: owned.months["2026-01"]["debits"][0].update(value=400), 100, 900),
    ):
        change()
        sync(owned)
        assert queue() == [("closed_month_changed", at_stake)]
        desk.settle("closed_month_changed", "adjust")
        sync(owned)
        assert (balances()[0], queue()) == (balance, [])
    origin = line("Lavanderia")
    assert [each.amount for each in origin.adjustments.order_by("pk")] == [-50, -10, 360, -300, -100]
    assert f"/admin/transactions/{origin.pk}/" in desk.open("transaction", origin.adjustments.last().pk)
    # January's owners bear it, although Rui has left since.
    assert accounts(str(origin.adjustments.last().date.year), "closing") == {"Ana": [540], "Rui": [360]}
    assert (statement("2026-01"), altered_months([casa()])) == (issued, [])

    command("reopen_month", "2026-01", "--property", "casa", "--reason", "r")
    owned.sync()
    assert (balances()[0], queue()) == (900, [])


def test_a_late_line_is_posted_once_and_still_followed(owned, desk):
    close_regardless("2026-02")
    late = owned.debit("2026-01-25", 70, "Gás")
    sync(owned)
    desk.settle("closed_month_changed", "adjust")
    sync(owned)
    assert (balances()[0], queue(), line("Gás").adjusts_day, line("Gás").category.slug) == (
        930,
        [],
        day("2026-01-25"),
        "gas",
    )
    for change, balance, left in (
        (lambda: late.update(value=75), 925, []),
        (lambda: owned.withdraw(late), 1000, [("statement_changed", 75)]),  # as for any line of an open month
    ):
        change()
        sync(owned)
        desk.settle("edit_disputed", "follow")
        sync(owned)
        assert (balances()[0], queue()) == (balance, left)


def test_a_difference_is_left_to_the_sync_once_its_month_is_reopened(owned, desk):
    close_regardless("2026-02")
    owned.withdraw(owned.bill)
    sync(owned)
    command("reopen_month", "2026-01", "--property", "casa", "--reason", "r")
    assert "open again" in problems(desk.settle("closed_month_changed", "adjust"))[0]
    sync(owned)
    assert (balances()[0], line("Lavanderia").status) == (1300, "void")


def test_a_proposed_payout_is_recorded_as_that_partners(owned, desk):
    query = {"payout_to": partner("Rui"), "amount": "40.00"}
    assert f'<option value="{partner("Rui")}" selected>Rui' in desk.open("new_entry", **query)
    values = {"type": "debit", "date": "03/01/2026", "amount": "40", "description": "Pix", "partner": partner("Rui")}
    values |= {"categories_id": Category.objects.get(slug="owner_payout").pk, "payers_id": managers_account(casa()).pk}
    assert problems(desk.submit("new_entry", query=query, **values)) == []
    assert accounts("2026-03", "payouts") == {"Ana": [0], "Rui": [-40]}


def test_rent_taken_back_is_owed_by_the_manager_again(owned, desk):
    close_regardless("2026-02")
    accounting, confirmed, projected = balances()
    owned.rent["value"] = 800
    sync(owned)
    desk.settle("closed_month_changed", "adjust")
    assert balances() == (accounting - 200, confirmed, projected)


def test_a_person_corrects_a_closed_month_by_an_adjustment(owned, desk):
    close_regardless("2026-02")
    record, gas = line("Lavanderia"), Category.objects.get(slug="gas")
    assert desk.client.get(f"/admin/transactions/{record.pk}/correct/").url.endswith("/adjust/")
    values = {"type": "debit", "amount": "280", "category": gas.pk, "reason": "The receipt says so"}
    assert problems(desk.submit("adjust_entry", record.pk, **values)) == []
    assert "Nothing was changed" in problems(desk.submit("adjust_entry", record.pk, **values))[0]
    sync(owned)
    assert sorted(record.adjustments.values_list("category__slug", "amount")) == [("gas", -280), ("laundry", 300)]
    assert (balances()[0], queue()) == (1020, [])
    owned.bill["value"] = 290
    sync(owned)
    desk.settle("closed_month_changed", "adjust")
    assert (balances()[0], record.adjustments.latest("pk").category) == (1010, gas)


def test_reopening_needs_a_permission_and_a_reason_and_keeps_what_was_issued(owned, desk):
    def reopen(reason):
        return problems(desk.submit("reopen_month", casa().pk, month="2026-01", reason=reason))

    close_regardless("2026-02")
    command("login", "joao")
    desk.client.force_login(User.objects.get(username="joao"))
    assert "may not reopen" in reopen("A bill was missing")[0]
    command("may_reopen", "joao")
    assert reopen("") == ["This field is required."]
    assert (reopen("A bill was missing"), ClosedMonth.objects.count()) == ([], 0)
    assert "A bill was missing" in desk.open("activity")
    typed("2026-01-30", -50, "gas")
    assert statement("2026-02")["status"] == "provisional"
    close_regardless("2026-02")
    old, new = report("statement", "--issue", 1), statement("2026-02")
    assert [(x["status"], x["version"], x["total"]["opening"]) for x in (old, new)] == [
        ("withdrawn", 1, "700.00"),
        ("issued", 2, "650.00"),
    ]


def test_books_that_differ_from_their_statement_are_named(owned):
    close([casa()], day("2026-02"), reason="r")
    Category.objects.filter(slug="laundry").update(name="Roupa")
    assert altered_months([casa()]) == []
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")  # as a damaged backup would be loaded
        Transaction.objects.filter(description="Conta de luz").update(amount=-1)
        cursor.execute("UPDATE ledger_share SET percent = 50")
        cursor.execute(
            "INSERT INTO ledger_closedmonth (property_id, month) SELECT id, '2026-03-01' FROM ledger_property"
        )
    assert altered_months([casa()]) == [
        "casa: the books of 2026-01 differ from its statement in: partners' accounts.",
        "casa: the books of 2026-02 differ from its statement in: partners' accounts, transactions.",
        "casa: 2026-03 is closed, and has no statement.",
    ]


def test_a_sync_racing_a_close_loses_nothing(manage):
    """Each is held in the middle of its writes while the other starts."""

    def race(table, *commands):
        with connect(manage.database) as blocker, blocker.transaction():
            blocker.execute(f"LOCK {table} IN SHARE MODE")
            children = []
            for arguments in commands:
                children.append(manage.start(*arguments))
                wait_until(lambda: waiting_for_a_lock(manage) == len(children))
        return [child.communicate()[1] for child in children]

    def frozen_closing(period):
        sql = "SELECT convert_from(content, 'UTF8')::json #>> '{total,closing}' FROM ledger_document d "
        sql += "JOIN rentalfin_issuedstatement ON d.id = document_id WHERE period = %s"
        return manage.sql.execute(sql, [period]).fetchone()[0]

    pms = ScriptedPms()
    with running([pms]) as server:
        pms.debit("2026-01-10", 10)
        errors = race("ledger_posting", ("sync", "--url", server.url), ("close_month", "2026-01", "--reason", "r"))
        assert (errors, frozen_closing("2026-01")) == (["", ""], "-10.00")

        pms.debit("2026-02-10", 200)
        pms.debit("2026-03-01", 3000)
        race("rentalfin_issuedstatement", ("close_month", "2026-02", "--reason", "r"), ("sync",))
    assert frozen_closing("2026-02") == "-10.00"
    assert manage.sql.execute("SELECT sum(amount) FROM ledger_transaction").fetchone() == (-3010,)
    assert count(manage, "review_reviewitem WHERE kind = 'closed_month_changed' AND amount = 200") == 1


def test_a_month_is_closed_in_a_browser(browser):
    page, pms, press = browser.page, browser.pms, browser.press
    pms.credit("2026-01-10", 1000, "Juros")
    pms.debit("2026-01-25", 400, "Repasse ao proprietário")
    browser.sync()
    for name in ("Ana", "Rui"):
        page.goto(f"{browser.home}partners/")
        press("Add a partner")
        page.get_by_label("Name").fill(name)
        press("Save")
    page.get_by_role("link", name="Close a month").click()
    with page.expect_navigation():
        page.get_by_label("Month").select_option("2026-01")
    page.get_by_label("Held by the manager").fill("610")
    page.get_by_label("Repasse ao proprietário").select_option(label="Rui")
    press("Close January 2026")
    expect(page.get_by_role("alert")).to_contain_text("balance not confirmed")
    expect(page.locator("[data-check=balance]")).to_contain_text("differs from the books by R$10.00")
    page.get_by_label("Held by the manager").fill("600")
    page.get_by_label("Reason for closing regardless").fill("The manager sends no report")
    press("Close January 2026")
    expect(page.get_by_role("status")).to_contain_text("Closed January 2026")
    with page.expect_download() as download:
        page.locator(".files p", has_text="Rui").get_by_role("link", name="PDF").click()
    assert download.value.suggested_filename == "statement-casa-2026-01-rui.pdf"
    assert download.value.path().read_bytes().startswith(b"%PDF")
    page.get_by_role("link", name="Partners").first.click()
    expect(page.locator("#settle-up td.lead")).to_have_text(["R$500.00", "R$100.00"])


def test_properties_close_a_page_at_a_time(owned, desk, monkeypatch):
    monkeypatch.setattr(Desk.page_of, "__defaults__", (None, 1))
    owned.server.properties["chale"] = ScriptedPms("chale")
    owned.server.properties["chale"].debit("2026-02-03", 10)
    sync(owned)
    values = {f"close_{property.pk}": "on" for property in Property.objects.all()}
    for closed in (["casa"], ["casa", "chale"]):
        desk.submit("closing", query={"month": "2026-02"}, reason="r", **values)
        assert sorted(ClosedMonth.objects.filter(month="2026-02-01").values_list("property__slug", flat=True)) == closed
