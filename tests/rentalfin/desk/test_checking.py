import datetime as dt
import html
import re
from decimal import Decimal
from pathlib import Path

from playwright.sync_api import expect

from ledger.models import Category, Property
from ledger.months import add_months
from rentalfin.desk.screens.base import url
from rentalfin.desk.screens.charts import range_chart
from review.models import Contract, ReviewItem
from tests.rentalfin.desk.conftest import line, problems
from tests.rentalfin.reports.test_findings import FAULTS, found, with_faults
from tests.rentalfin.reports.test_outlook import with_bills
from tests.scripted import ScriptedPms, command, report


def item(kind):
    return ReviewItem.objects.get(kind=kind, property__slug="casa").pk


def rule(desk, choice, *kinds, **values):
    return desk.submit("rule_on", items=[item(kind) for kind in kinds], choice=choice, **values)


def standings():
    answer = report("findings", "--status", "all")
    return [row["status"] for row in answer["findings"]], answer["at_stake"], answer["recovered"]


def figure(page, name):
    return re.search(rf"data-{name}>(.*?)<", page)[1]


def test_decisions_outlive_syncs_and_can_be_undone_or_reopened(pms, desk):
    with_faults(pms).sync()
    rule(desk, "dispute", "payout_overdue", note="Asked <b>Ana</b>")
    rule(desk, "accept", "commission_overcharged")
    assert "up to 320.00" in problems(rule(desk, "recover", "double_charge", amount="320.01"))[0]
    rule(desk, "recover", "double_charge", amount="200")
    decided = (["disputed", "recovered", "accepted"], "400.00", "200.00")
    assert standings() == decided
    desk.undo()
    assert standings() == (["disputed", "open", "accepted"], "720.00", "0.00")
    rule(desk, "recover", "double_charge", amount="200")
    pms.sync("2026-03-09")
    assert standings() == decided
    assert "settled already" in problems(rule(desk, "recover", "double_charge"))[0]
    for page in (desk.open("findings"), desk.open("findings", item=item("payout_overdue"))):
        assert "Disputed with the manager · Asked &lt;b&gt;Ana" in page
    home = desk.open("index")
    assert (figure(home, "at-stake"), figure(home, "recovered")) == ("R$400.00", "R$200.00")

    rule(desk, "reopen", "double_charge", "commission_overcharged", "payout_overdue")
    assert standings() == (["open"] * 3, "770.00", "0.00")


def test_money_that_comes_back_in_parts_is_recovered_once(pms, desk):
    with_faults(pms).sync()
    pms.credit("2026-03-02", 300)
    pms.sync("2026-03-03")
    rule(desk, "accept", "payout_overdue")
    assert standings() == (["open", "accepted", "open"], "370.00", "300.00")
    rule(desk, "reopen", "payout_overdue")
    rule(desk, "recover", "payout_overdue")
    pms.credit("2026-03-04", 100)
    pms.sync("2026-03-05")
    assert standings() == (["open", "recovered", "open"], "370.00", "400.00")


def test_an_accepted_finding_returns_when_more_goes_missing(pms, desk):
    stay = pms.stay("CA001", "2026-01-15", "2026-01-20", booked_at="2026-01-02", paid=300)
    pms.sync()
    rule(desk, "accept", "payout_overdue")
    stay["paid_total"] = 1000
    pms.sync()
    assert found() == [("payout_overdue", "1000.00")]


def test_a_decision_makes_nothing_late_that_the_last_sync_did_not(pms, desk):
    with_faults(pms).stay("CA003", "2026-03-10", "2026-03-12", paid=1000, guest_name="Eva Luz")
    pms.sync()
    rule(desk, "dispute", "double_charge")
    assert found() == FAULTS


def test_rulings_refuse_what_they_are_not_for(pms, desk):
    pms.debit("2026-02-11", 5, "Xpto")
    with_faults(pms).sync()
    for choice, kind in (("accept", "unsure_category"), ("normal", "double_charge"), ("void", "double_charge")):
        assert problems(rule(desk, choice, kind))
    assert "500 characters" in problems(rule(desk, "accept", "double_charge", note="x" * 501))[0]
    assert "at least one" in problems(rule(desk, "accept"))[0]
    assert found() == FAULTS

    pms.server.properties = {"other": with_faults(ScriptedPms("other"))}
    command("sync", "--url", pms.server.url, "--workspace", "other")
    theirs = ReviewItem.objects.filter(property__slug="other", kind="double_charge").get().pk
    assert desk.client.get(url("query_letter", items=theirs)).status_code == 404
    assert desk.client.get(url("findings", item=theirs)).status_code == 404
    assert desk.client.post(url("rule_on"), {"items": theirs, "choice": "accept"}).status_code == 404


def test_each_property_gets_its_own_letter_in_the_language_asked_for(pms, desk):
    pms.server.properties["villa"] = with_faults(ScriptedPms("villa", "EUR"))
    with_faults(pms).sync()
    ids = ",".join(str(row["id"]) for row in report("findings")["findings"])
    page = desk.client.get(url("query_letter", items=ids, language="en"), headers={"Accept-Language": "pt-BR"}).text
    casa, villa = map(html.unescape, re.findall(r"(?s)data-text>(.*?)</div>", page))
    assert "Copiar o texto" in page
    assert "the agreed 20% of R$1,312.50 comes to R$262.50" in casa
    assert "this concerns €770.00" in villa
    assert "R$" not in villa


def test_new_terms_apply_from_their_day_and_recover_nothing(pms, desk):
    with_faults(pms).sync()
    casa, first = Property.objects.get().pk, Contract.objects.get().pk

    def save(query=None, **values):
        return desk.submit("terms", casa, query=query, **{"base": "gross", "payout_days": 15, **values})

    save(starts_on="01/03/2026", percent="25", payout_days=60)
    assert found() == FAULTS
    assert "Other terms start" in problems(save(starts_on="01/03/2026"))[0]
    assert "0 to 100" in problems(save(starts_on="01/04/2026", percent="101"))[0]
    save({"terms": Contract.objects.latest("pk").pk}, starts_on="01/02/2026", percent="25", payout_days=60)
    assert standings() == (["closed", "open", "closed"], "320.00", "0.00")
    desk.submit("remove_terms", casa, terms=Contract.objects.latest("pk").pk)
    assert found() == FAULTS
    assert "<ins>19.5%</ins>" in save({"terms": first}, percent="19.5")
    assert found("--kind", "commission_overcharged") == [("commission_overcharged", x) for x in ("56.56", "6.25")]


def test_what_is_called_normal_stays_so_and_is_no_news_a_year_later(pms, desk):
    with_bills(pms).sync()
    bill = ReviewItem.objects.get(kind="anomaly").evidence["transactions"]
    assert url("transaction", bill) in desk.open("anomalies")
    assert figure(desk.open("index"), "anomalies") == "1"
    rule(desk, "normal", "anomaly", note="Pool heating")
    assert "No expense stands out" in desk.open("anomalies")
    for ahead in range(1, 13):
        month = add_months(dt.date(2090, 3, 1), ahead)
        pms.debit(f"{month:%Y-%m}-05", 2700 if month.month == 1 else 720 + ahead, "Conta de luz")
    pms.sync("2091-03-10")
    assert report("anomalies", "--months-back", 24)["anomalies"] == []
    assert "Pool heating" in desk.open("anomalies", show="normal")


def test_a_record_links_to_the_screen_of_what_waits_on_it(pms, desk):
    with_faults(pms).debit("2026-02-11", 5, "Xpto")
    pms.sync()
    double = ReviewItem.objects.get(kind="double_charge")
    assert f"/admin/findings/?property=casa&amp;item={double.pk}" in desk.open("transaction", double.transaction_id)
    assert "/admin/queue/?property=casa&amp;kind=unsure_category" in desk.open("transaction", line("Xpto").pk)


def test_the_forecast_shows_the_reports_figures_and_the_reserve_lowers_the_safe_payout(pms, desk):
    with_bills(pms).credit("2090-01-10", 20000, "Rendimento")
    pms.sync()
    before = report("forecast", "--months", 12)
    safe, short = Decimal(before["totals"][0]["safe_payout"]["amount"]), before["totals"][0]["short_month"]
    page = desk.open("forecast", months=12)
    assert figure(page, "short") == f"{dt.date.fromisoformat(f'{short}-01'):%b %Y}"
    assert all(f"{Decimal(month['balance_low']):,}" in page for month in before["months"])
    page = desk.submit("reserve", Property.objects.get().pk, reserve="250")
    assert safe > 250
    assert figure(page, "safe-payout") == figure(desk.open("forecast_line"), "safe-payout") == f"R${safe - 250:,}"


def test_the_chart_has_zero_and_every_point_inside_it():
    chart = range_chart(Decimal(100), [(Decimal(-100), Decimal(200), Decimal(400))])
    assert (chart.line, chart.band) == ("0.00,60.00 100.00,40.00", "0.00,60.00 100.00,0.00 100.00,100.00 0.00,60.00")
    assert (0, "80.00") in chart.ticks
    for amount in map(Decimal, ("0", "0.01", "-0.01", "99.99", "-987654321", "1000")):
        assert all(0 <= float(depth) <= 100 for _across, depth in range_chart(amount, [(amount,) * 3]).dots)


def test_budgets_last_until_changed_and_cover_only_their_own_property(pms, desk):
    other = pms.server.properties["chale"] = ScriptedPms("chale")
    for home, day, amount in ((pms, "01-10", 90), (pms, "02-10", 130), (other, "02-10", 1000)):
        home.debit(f"2026-{day}", amount, "Lavanderia")
    pms.sync()
    field = f"category_{Category.objects.get(slug='laundry').pk}"

    def save(month, amount, **more):
        return desk.submit("edit_budgets", query={"property": "casa", "month": month}, **{field: amount}, **more)

    def budget(month):
        return report("budgets", "--month", month)["budgets"][0]

    save("2026-01", "100")
    assert "-R$30.00" in save("2026-02", "100")
    assert budget("2026-02")["month"] == {
        "budget": "100.00",
        "actual": "1130.00",
        "unbudgeted": "1000.00",
        "left": "-30.00",
    }
    assert budget("2026-02")["year"] == {
        "budget": "200.00",
        "actual": "1220.00",
        "unbudgeted": "1000.00",
        "left": "-20.00",
    }
    save("2026-03", "500", once="on")
    save("2026-05", "")
    assert [budget(f"2026-0{n}")["month"]["budget"] for n in (3, 4, 5)] == ["500.00", "100.00", None]
    assert "negative" in problems(save("2026-01", "-1"))[0]
    assert report("budgets", "--as-of", "2026-02-09")["totals"][0]["year"]["actual"] == "90.00"
    assert "-30.00" in command("report", "budgets", "--month", "2026-02")


def test_the_indicators_stand_beside_last_years(pms, desk):
    pms.details["history_start"] = "2025-01-01"
    pms.stay("CA001", "2025-01-01", "2025-01-05", net=400, booked_at="2024-12-01")
    pms.stay("CA002", "2026-01-30", "2026-02-03", net=500, booked_at="2026-01-01")
    pms.sync()
    page = desk.open("indicators", year=2026)
    assert re.search(r'R\$125.00</p><p class="note">2025: R\$100.00 <span class="nowrap gain">\(\+25.0%', page)
    for name, query in (("indicators", "year"), ("budgets", "month")):
        for text in ("1970", "1970-01", "2199", "2199-12", "0000", "9999-12", "x"):
            desk.open(name, **{query: text})


def test_from_the_dashboard_to_a_query_for_the_manager(browser):
    page, press = browser.page, browser.press
    with_faults(browser.pms)
    browser.sync()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(browser.home)
    expect(page.locator("[data-safe-payout]")).to_be_visible()
    page.click("[data-at-stake]")
    page.get_by_label("A note for the history").fill("Kept")
    press("Dispute")
    expect(page.get_by_role("alert").last).to_contain_text("Select at least one")
    expect(page.get_by_label("A note for the history")).to_have_value("Kept")
    page.get_by_label("Select all").check()
    page.get_by_label("Charged twice").uncheck()
    press("Write to the manager")
    press("Português")
    press("Copy the text")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    letter = page.evaluate("navigator.clipboard.readText()")
    assert "esperávamos o repasse até 04/02/2026" in letter
    assert "trata-se de R$ 450,00" in letter
    with page.expect_download() as download:
        press("Download")
    assert Path(download.value.path()).read_text() == letter
    press("Mark as disputed")
    expect(page.get_by_role("status")).to_contain_text("Disputed with the manager (2 items)")


def test_a_large_portfolios_dashboard_fetches_the_same_cards(pms, desk, monkeypatch):
    with_faults(pms)
    pms.sync()
    cards = re.compile(r"<a [^>]*>\s*<h3>Money at stake.*?last 6 months", re.S)
    (inline,) = cards.findall(desk.open("index"))
    monkeypatch.setattr("rentalfin.desk.screens.dashboard.ROWS_ON_A_PAGE", 0)
    assert ("data-at-stake" in (page := desk.open("index")), 'data-fetch="/admin/checks/line/"' in page) == (
        False,
        True,
    )
    assert cards.findall(desk.open("checks_line").partition("data-part")[2]) == [inline]
