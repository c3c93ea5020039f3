import re
import socket

import httpx2
import pytest
from babel.messages.checkers import python_format
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ledger.models import Batch, Property, Workspace
from ledger.people import issue_login
from ledger.setup import create_workspace
from rentalfin.api.local import read_operations
from rentalfin.assistant.tools import title_of
from rentalfin.desk.screens import site
from rentalfin.ops import translations
from rentalfin.sync.connectors.guard import PublicOnly
from rentalfin.sync.snapshot import SourceError
from tests.rentalfin.desk.conftest import problems
from tests.rentalfin.test_every_route import addresses
from tests.scripted import ScriptedPms, command

MARKUP = '<b onmouseover="alert(1)">'


def every_page():
    routes = [f"admin/{route.pattern}" for route in site.pages]
    return [address for route in routes if "uuid" not in route for address in addresses(route)]


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_every_page_opens_and_other_peoples_text_stays_text(people, pms, client, language):
    home = ScriptedPms("x")
    home.details["property"] = MARKUP
    home.stay(MARKUP, guest_name=MARKUP, observation=MARKUP, channel=MARKUP)
    home.debit("2026-02-12", 9, MARKUP)
    home.debit("2026-02-12", "?", MARKUP)
    pms.server.properties = {"x": home}
    command("sync", "--url", pms.server.url, "--property", "x")
    client.force_login(people.accountant)
    shown = 0
    query = {"property": "x", "q": MARKUP, "text": MARKUP, "page": "x"} if language == "en" else {}
    for address in every_page():
        response = client.get(address, query, follow=True, headers={"Accept-Language": language})
        assert response.status_code in (200, 405) or "/edit/" in address, address
        assert not re.search("<b |<script>alert|xsecret", response.text), address
        shown += "&lt;b onmouseover" in response.text
    assert shown > 10


def test_no_page_makes_more_queries_as_its_rows_grow(pms, desk):
    def grow(home, numbers):
        for n in numbers:
            days = {"check_in": f"2026-04-{n:02}", "check_out": f"2026-04-{n + 1:02}"}
            home.stay(f"CA{n:03}", paid=600, observation=f"ver {n}", guest_name=f"Rui Paz{chr(97 + n)}", **days)
            home.stay(f"CB{n:03}", guest_name=f"Eva Luz{chr(97 + n)}", **days)
            home.credit("2026-02-10", n, "Repasse reserva CA001")
            home.credit("2026-02-10", n, "Repasse de hospedagem")
            home.debit("2026-02-10", n, f"Xpto{chr(97 + n)}")

    def counts():
        found = {}
        for address in pages:
            with CaptureQueriesContext(connection) as queries:
                desk.client.get(address)
            found[address] = len(queries)
        return found

    grow(pms, [1, 2])
    pms.server.properties["b"] = ScriptedPms("b")
    pms.sync()
    stay = Property.objects.get(slug="casa").reservations.earliest("pk")
    pages = [f"/admin/{route.pattern}" for route in site.pages if "<" not in str(route.pattern)]
    pages += [
        f"/admin/reservations/{stay.pk}/",
        f"/admin/transactions/{stay.links.earliest('pk').transaction_id}/stays/",
    ]
    pages += [f"/admin/queue/?kind={kind}" for kind in ("provisional_link", "possible_duplicate")]
    few = counts()
    grow(pms, range(3, 20))
    for name in "cde":
        grow(pms.server.properties.setdefault(name, ScriptedPms(name)), [1, 2])
    pms.sync()
    # A page may meet a kind of row that it had none of, which costs a fixed query or two.
    assert {address: count for address, count in counts().items() if count > few[address] + 2} == {}


def test_history_cannot_be_written_to(people, client):
    client.force_login(people.accountant)
    batch = Batch.objects.filter(workspace__slug="main", undoable=False).exclude(act=None).first()
    assert client.post(f"/admin/activity/{batch.pk}/").status_code == 405
    assert "cannot be undone" in problems(client.post(f"/admin/undo/{batch.act}/", follow=True).text)[0]
    assert site._registry == {}


def test_partners_and_strangers_get_no_admin(client, people):
    for user in (people.partner, people.stranger):
        client.force_login(user)
        assert client.get("/admin/").url.startswith("/admin/login/")


def test_a_token_or_a_code_is_never_for_another_accountant(pms, desk):
    pms.sync()
    command("login", "joana")
    command("add_partner", "Rui", "--property", "casa", "--login", "rui")
    for page in (desk.open("new_token"), desk.open("link_contact")):
        assert re.findall(r">(joana|maria|rui)</option>", page) == ["maria", "rui"]


def test_the_demos_login_starts_real_books_only_while_there_are_none(db, client):
    for name in ("first", "second"):
        demo = Workspace.objects.first() or create_workspace(slug="demo", name="Demo", is_demo=True)
        issue_login(workspace=Workspace.objects.get(slug=demo.slug if demo.is_demo else "demo"), username=name)
        client.force_login(User.objects.get(username=name))
        page = client.post("/admin/properties/new/", {"name": name, "currency": "EUR"}, follow=True).text
    assert "for the demo only" in problems(page)[0]
    assert list(Property.objects.values_list("name", "workspace__slug")) == [("first", "main")]


@pytest.mark.parametrize(
    "addresses",
    [
        ["127.0.0.1"],
        ["10.1.2.3"],
        ["169.254.0.9"],
        ["::1"],
        ["::ffff:10.0.0.1"],
        ["8.8.8.8", "192.168.0.1"],
        ["64:ff9b::a00:1"],
    ],
)
def test_a_typed_address_does_not_reach_a_private_network(monkeypatch, settings, addresses):
    asked = []
    answers = {"pms.example": addresses, "public.example": ["8.8.8.8"]}
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *a, **k: [(0, 0, 0, "", (ip, 0)) for ip in answers[host]])
    client = httpx2.Client(
        transport=PublicOnly(httpx2.MockTransport(lambda r: asked.append(r) or httpx2.Response(200)))
    )
    with pytest.raises(SourceError, match="RENTALFIN_PRIVATE_HOSTS"):
        client.get("https://pms.example/properties")
    client.get("https://public.example/properties")
    settings.PRIVATE_HOSTS = {"pms.example"}
    client.get("https://pms.example/properties")
    assert [(r.url.host, r.headers["Host"]) for r in asked] == [("8.8.8.8", "public.example"), ("pms.example",) * 2]


def test_the_portuguese_catalogue_is_whole_and_compiled():
    """After changing a string, run `manage.py translations` and fill in what it adds."""
    catalogue = translations.current_catalogue()
    assert len(catalogue) > 700
    assert translations.untranslated(catalogue) == []
    assert [op.path for op in read_operations().values() if not catalogue.get(title_of(op.path))] == []
    for message in filter(lambda message: message.id, catalogue):
        python_format(catalogue, message)
        assert set(re.findall(r"%\(\w+\)", str(message.string))) == set(re.findall(r"%\(\w+\)", str(message.id)))
    assert all(path.read_bytes() == content for path, content in translations.written(catalogue).items())


def test_no_template_has_words_outside_a_translation():
    for path in (translations.ROOT / "templates").glob("[dp]*/**/*.html"):
        text = re.sub(r"(?s){% blocktranslate.*?endblocktranslate %}|{[{%#].*?[}%#]}", "", path.read_text())
        visible = re.sub(r"(?s)<kbd>.</kbd>|<.*?>|&\w+;", " ", text) + " ".join(
            re.findall(r'(?:title|aria-label|placeholder)="(.*?)"', text)
        )
        assert set(re.findall(r"[^\W\d]+", visible)) <= {"rentalfin", "CSV", "XLSX", "data", "refresh"}, path
