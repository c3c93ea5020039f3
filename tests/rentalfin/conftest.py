from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User

from ledger.models import Membership, Ownership, Partner, Property, Workspace
from reservations.notes.asking import Call
from reservations.notes.calls import log_call
from tests.scripted import ScriptedPms, command


@pytest.fixture
def people(pms):
    """Workspace `main` holds casa and chale; workspace `other` holds secret. A partner owns casa."""
    pms.stay(paid=400, guest_name="<script>alert(1)</script>")
    pms.credit("2026-02-10", 300)
    pms.debit("2026-02-11", 5, "Diversos")
    pms.server.properties["chale"] = ScriptedPms("chale")
    pms.server.properties["chale"].debit("2026-02-11", 1000)
    pms.sync()
    secret = ScriptedPms("secret")
    secret.stay(guest_name="Secret Guest")
    secret.debit("2026-02-11", 77, "Secret expense")
    pms.server.properties = {"secret": secret}
    command("sync", "--url", pms.server.url, "--workspace", "other")

    users = {
        name: User.objects.create(username=name, is_staff=True)
        for name in ("accountant", "outsider", "partner", "stranger")
    }
    main = Workspace.objects.get(slug="main")
    Membership.objects.create(workspace=main, user=users["accountant"])
    Membership.objects.create(workspace=Workspace.objects.get(slug="other"), user=users["outsider"])
    partner = Partner.objects.create(workspace=main, name="Partner", user=users["partner"])
    Ownership.objects.create(partner=partner, property=Property.objects.get(slug="casa"))
    for workspace in Workspace.objects.all():
        log_call(workspace.pk, "secret-model" if workspace.slug == "other" else "model", Call("note", "declined"))
    return SimpleNamespace(**users)
