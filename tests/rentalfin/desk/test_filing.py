import pytest

from ledger.errors import RentalfinError
from ledger.models import ClosedMonth, Property, Rule, Transaction
from tests.scripted import ScriptedPms, balances, command, queue, report


def categorize(description, category):
    record = Transaction.objects.filter(description=description, property__workspace__slug="main").earliest("pk")
    return command("categorize", record.pk, category, "--reason", "asked the manager")


def filed(*options):
    return {
        row["description"]: (row["category"], row["confidence"])
        for row in report("transactions", *options)["transactions"]
    }


def expenses():
    return report("monthly", "--as-of", "2026-02-28", "--months", 1)["months"][0]["expenses_by_category"]


def test_a_decision_holds_for_the_same_description_in_its_workspace_only(pms):
    chale = pms.server.properties["chale"] = ScriptedPms("chale")
    pms.debit("2026-02-10", 100, "Zé da Kombi 02/26")
    chale.debit("2026-02-11", 20, "4. ZE KOMBI jan")
    pms.sync()
    command("sync", "--url", pms.server.url, "--workspace", "other")
    assert "from now on" in categorize("Zé da Kombi 02/26", "water")
    assert expenses() == {"water": "120.00"}
    record = Transaction.objects.get(amount=-100, categorized_by_person=True)
    assert record.history.first().history_change_reason == "asked the manager"
    assert record.postings.count() == 6

    pms.debit("2026-03-01", 7, "Pag. solicitado Zé da Kombi - março NF 88")
    pms.debit("2026-03-01", 8, "Frete Kombi")
    pms.sync()
    assert filed()["Pag. solicitado Zé da Kombi - março NF 88"] == ("water", "high")
    assert filed()["Frete Kombi"] == ("water", "low")
    assert [item["evidence"]["suggestions"] for item in report("review")["items"]] == ["water"]
    command("sync", "--workspace", "other")
    assert set(filed("--workspace", "other").values()) == {("other", "low")}


def test_a_decision_outranks_the_starter_rules_from_then_on_and_can_be_changed(pms):
    pms.debit("2026-02-10", 100, "Gelo 01")
    pms.debit("2026-02-11", 100, "Gelo 02")
    pms.sync()
    categorize("Gelo 01", "pool")
    categorize("Gelo 01", "supplies")
    pms.debit("2026-03-01", 100, "Gelo 03")
    pms.sync()
    assert [filed()[f"Gelo 0{n}"][0] for n in (1, 2, 3)] == ["supplies", "hospitality", "supplies"]
    assert Rule.objects.filter(learned=True).count() == 1


def test_a_generic_description_is_never_learned(pms):
    pms.debit("2026-02-10", 100, "PIX enviado")
    pms.debit("2026-02-11", 30, "PIX enviado")
    pms.sync()
    assert "too generic" in categorize("PIX enviado", "staff")
    assert (expenses(), queue()) == ({"staff": "100.00", "other": "30.00"}, [("unsure_category", 30)])


def test_refiling_a_credit_moves_the_balances(pms):
    pms.stay(paid=400)
    pms.credit("2026-02-10", 400, "Garantia CA001")
    pms.sync()
    assert balances() == (400, 400, 1000)
    categorize("Garantia CA001", "security_deposit")
    pms.sync()
    assert balances() == (0, 400, 1000)


def test_repeated_decisions_propose_a_rule_that_does_what_its_preview_shows(pms):
    texts = [f"Nivaldo {job}" for job in ("semanal muro", "portaria", "ronda", "plantão", "cloro")]
    for text in texts:
        pms.debit("2026-02-10", 10, text)
    pms.debit("2026-01-10", 10, "Nivaldo antigo")
    pms.sync()
    ClosedMonth.objects.create(property=Property.objects.get(), month="2026-01-01")
    for text in texts[:2]:
        categorize(text, "staff")
    assert report("proposed_rules")["rules"] == []
    categorize(texts[2], "staff")

    (proposal,) = report("proposed_rules")["rules"]
    assert (proposal["phrases"], proposal["category"], proposal["changes"]) == ("nivaldo", "staff", 2)
    assert [example["description"] for example in proposal["examples"]] == ["Nivaldo cloro", "Nivaldo plantão"]
    assert "add_rule staff nivaldo" in command("report", "proposed_rules")
    assert "Nivaldo cloro" in command("add_rule", "staff", "nivaldo", "--dry-run")
    assert expenses() == {"staff": "40.00", "pool": "10.00"}

    command("add_rule", "staff", "nivaldo")
    assert (expenses(), report("proposed_rules")["rules"]) == ({"staff": "50.00"}, [])
    assert filed()["Nivaldo antigo"] == ("other", "low")
    with pytest.raises(RentalfinError, match="2026-01 is closed"):
        categorize("Nivaldo antigo", "staff")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add_rule", "pool", ".*"], "no word to look for"),
        (["add_rule", "pool", " ".join(["b/c/f/g/h/i"] * 12)], "spellings"),
        (["add_rule", "pol", "cloro"], "no category “pol”"),
        (["categorize", "999999999", "pool"], "no transaction"),
    ],
)
def test_mistakes(pms, arguments, message):
    pms.sync()
    with pytest.raises(RentalfinError, match=message):
        command(*arguments)
