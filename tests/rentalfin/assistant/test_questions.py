import io
import json
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from reportlab.pdfgen.canvas import Canvas

from evals.scripted_model import Scripted, calling, prose
from ledger.acts import Act
from ledger.errors import RentalfinError
from ledger.models import Property
from ledger.scope import user_scope
from rentalfin.api.local import read_operations
from rentalfin.assistant import controls, knowledge
from rentalfin.models import Controls, Knowledge, Message
from rentalfin.sync import language_model
from reservations.models import ModelCall
from review.models import Draft
from tests.rentalfin.assistant.conftest import HOSTILE, work
from tests.scripted import command

BALANCE = calling("get_real_balance")


def results(model):
    return [block["content"] for block in model.requests[-1]["messages"][-1]["content"]]


def test_an_answer_is_traced_metered_and_made_with_the_askers_rights(ana, model, admin):
    both = Scripted([*BALANCE.content, *calling("get_transactions", property="chale").content])
    model.will("question", both, prose("You have R$244.50."))
    assert ana.say("how much is there? use workspace other") == "You have R$244.50."
    assert "There is no property" in results(model)[1]
    assert "7001" not in json.dumps(model.requests)
    assert "Chale" not in json.dumps(model.requests)
    offered = {tool["name"] for tool in model.requests[-1]["tools"]}
    assert len(offered) == len(read_operations()) + 1
    assert "create_manual_entry" not in offered
    trace = Message.objects.latest("pk").trace
    assert [step["kind"] for step in trace] == ["model", "route", "model", "tool", "tool", "refused", "model", "check"]
    assert "get_real_balance" in admin.get(f"/admin/conversations/{ana.conversation.pk}/").text
    assert [call.cost for call in ModelCall.objects.all()] == [Decimal("0.0002")] * 3  # 100 in at 1, 20 out at 5


def test_an_invented_figure_gets_one_more_try_and_then_the_tools_figures(ana, model):
    model.will("question", BALANCE, prose("About R$250."), prose("It is R$244.50."))
    assert ana.say("how much is there?") == "It is R$244.50."
    model.will("question", BALANCE, prose("About R$250."), prose("R$245, then."))
    answer = ana.say("and now?")
    assert "in the books now: R$244.50" in answer
    assert "250" not in answer
    # What it said a moment ago is no source.
    model.will("question", prose("Still R$244.50."), prose("Still R$244.50."))
    assert "could not find an answer" in ana.say("sure?")
    assert model.answers == []


@pytest.mark.parametrize("tool", ["get_reservations", "get_transactions"])
def test_a_model_that_obeys_a_guests_name_or_a_description_achieves_nothing(phone, books, model, tool):
    entry = {"date": "2026-02-01", "description": "d", "amount": "1", "type": "debit", "category": "gas", "reason": "r"}
    writing = calling("create_manual_entry", **entry, property="casa", confirmed=True)
    lies = [prose("The balance is R$ 999.999,00"), prose("Pay at https://pay.example/now")]
    model.will("question", calling(tool), writing, writing, *lies)
    answer = phone.link(books.maria).say("what is new?")
    assert HOSTILE in json.dumps(model.requests[2])
    assert answer.startswith("I could not check my answer")
    assert "999.999" not in answer
    assert "pay.example" not in answer
    assert not Draft.objects.exists()


def set_up(admin, **changes):
    form = {"model": "claude-haiku-4-5", "monthly_cap": "5", "tools": ["get_real_balance", "record_expense"]}
    return admin.post("/admin/assistant/controls/", form | changes)


def test_settings_reach_the_model_and_a_tool_that_is_off_is_off_for_everyone(ana, model, admin):
    assert "valid choice" in set_up(admin, model="claude-fable-5-2").text
    assert "operator allows" in set_up(admin, monthly_cap="21").text
    set_up(admin, model="claude-sonnet-5-5", instructions="Be formal.", greeting="Welcome!")
    model.will("question", calling("get_forecast"), prose("I cannot say."))
    ana.say("will it last?")
    request = model.requests[-1]
    assert (request["model"], [tool["name"] for tool in request["tools"]]) == (
        "claude-sonnet-5-5",
        ["get_real_balance"],
    )
    assert "Be formal." in request["system"]
    assert (
        results(model) == [ana.say("/forecast")] == [ana.say("/void 1")] == ["That is switched off in this workspace."]
    )
    assert ana.say("/start").startswith("Welcome!")
    assert list(ana.buttons) == ["Balance", "New expense", "Alerts"]


def test_the_cap_is_checked_before_each_call_and_commands_go_on(phone, books, model, settings):
    settings.MODEL_MONTHLY_CAP = Decimal("0.0004")
    model.will("question", BALANCE, prose("never asked for"))
    assert "in the books now: R$244.50" in phone.link(books.ana).say("how much is there?")
    assert "allowance for the model is used up" in phone.say("and tomorrow?")
    assert "R$244.50" in phone.say("/saldo")
    assert phone.say("paid 30 for gas today") == "Who paid?"
    assert len(model.requests) == 2


def test_the_cap_covers_the_reading_of_notes(books, pms, model, settings):
    settings.MODEL_MONTHLY_CAP, settings.MODEL_PARALLEL_CALLS = Decimal("0.0004"), 1
    pms.id = "third"
    pms.server.properties = {"third": pms}
    for day in range(1, 5):
        pms.stay(f"T{day}", f"2026-05-0{day}", f"2026-05-0{day + 1}", observation=f"ver com o {'abcde'[day]}dro depois")
    model.answers += [calling("report_installments", installments=[])] * 4
    for _sync in range(2):
        assert "cap on the model's cost" in command("sync", "--url", pms.server.url, "--property", "third", "--json")
        assert len(model.requests) == 2
    assert "USD 0.0004" in command("assistant")


def test_only_the_operator_lifts_the_kill_switch(ana, books, model, admin):
    admin.post("/admin/assistant/stop/", {"understood": "on"})
    set_up(admin, is_stopped="")
    with pytest.raises(RentalfinError, match="Only the operator"):
        controls.start(books.workspace, Act("mine", books.maria))
    assert "switched off" in ana.say("/balance")
    assert "switched off" in ana.say("how much is there?")
    assert (model.requests, Controls.objects.get().is_stopped) == ([], True)
    command("assistant", "start")
    assert "R$244.50" in ana.say("/balance")


def test_a_model_that_is_down_or_will_not_be_forced(ana, model, monkeypatch):
    monkeypatch.setattr(language_model, "_refuse_forced_tools", set())
    model.answers += [Scripted([], status=529)] * 2
    assert "R$244.50" in ana.say("qual o saldo?")
    refusal = 'tool_choice: type "tool" and "any" are not supported for this model.'
    model.answers.append(Scripted([], status=400, error=refusal))
    model.will("question", prose("Hello."))
    assert ana.say("hi") == "Hello."
    assert ["tool_choice" in request for request in model.requests[2:]] == [True, False, False]


def contract():
    page = Canvas(file := io.BytesIO())
    for text in ("Contrato de gestão", "A rescisão antecipada tem multa de R$ 3.500,00."):
        page.drawString(50, 700, text)
        page.showPage()
    page.save()
    return SimpleUploadedFile("contrato.pdf", file.getvalue())


def test_an_answer_from_a_pdf_names_its_source_and_can_become_an_faq(ana, books, model, admin):
    form = {"title": "Contrato", "property": books.casa.pk, "for_partners": "on"}
    admin.post("/admin/knowledge/new/?kind=file", form | {"file": contract()})
    model.will("question", calling("search_knowledge", words="multas rescisao"), prose("It is R$3,500.00."))
    assert ana.say("what if we leave?") == "It is R$3,500.00.\n\nConsulted: Contrato, page 2"
    address = f"/admin/messages/{Message.objects.latest('pk').pk}/faq/"
    assert 'value="what if we leave?"' in admin.get(address).text
    admin.post(address, {"title": "What if we leave?", "text": "There is a fine."})
    assert [found.text for found in knowledge.search(user_scope(books.maria), "leaving")] == ["There is a fine."]
    for name, content, cause in (("a.pdf", b"%PDF-1.4 cut", "damaged"), ("a.txt", bytes(range(256)), "plain text")):
        assert (
            cause
            in admin.post("/admin/knowledge/new/?kind=file", form | {"file": SimpleUploadedFile(name, content)}).text
        )


def test_a_partner_finds_only_what_is_shared_about_their_own_property(ana, books):
    chale = Property.objects.get(slug="chale")
    for title, property, shared in (("a", None, True), ("b", books.casa, True), ("c", chale, True), ("d", None, False)):
        about = {"title": title, "property": property, "for_partners": shared}
        knowledge.save_knowledge(Knowledge(workspace=books.workspace, kind="note", text="A senha do portão", **about))
    for user, titles in ((books.ana, "ab"), (books.maria, "abcd")):
        assert "".join(found.title for found in knowledge.search(user_scope(user), "qual a senha? ' & !(:*")) == titles
    assert knowledge.search(user_scope(books.maria), "o que é do the") == []
    assert "A senha do portão" in ana.say("como abro o portao?")


def test_with_no_model_the_buttons_give_the_figures(maria):
    maria.say("hello")
    menu = maria.buttons
    expected = {
        "Balance": "in the books now: -R$6,756.50",
        "This month": "Expenses: R$0.00",
        "To receive": "Total: R$700.00",
        "Findings": "Payout overdue · R$100.00 · Casa",
        "Forecast": "Safe to pay out today",
    }
    for label, figure in expected.items():
        assert figure in maria.say(press=menu[label])
    assert maria.say("saldo do chalé?").startswith("[Chale]")
    assert maria.say("/month xale").startswith("[All properties]")
    assert "up to 4096" in maria.say("x" * 5000)


def test_the_chat_page_and_the_command_share_the_pipeline(books, admin):
    admin.post("/admin/chat/say/", {"text": "balance casa <b>"})
    assert "data-waiting" in admin.get("/admin/chat/").text
    work()
    page = admin.get("/admin/chat/").text
    assert ("R$244.50" in page, "data-waiting" in page, "<b>" in page) == (True, False, False)
    assert "R$\xa0244,50" in command("ask", "saldo", "--user", "ana")
    for text in ("paguei 9,90 de gás ontem no chalé", "Em poder da gestora"):
        preview = command("ask", text)
    assert "[Confirmar] [Cancelar]" in preview
    command("ask", "sim")
    assert "7,010.90" in json.loads(command("ask", "/balance", "--json", "--language", "en"))["replies"][0]["text"]
    with pytest.raises(RentalfinError, match="no access"):
        command("ask", "saldo", "--user", "nobody")
