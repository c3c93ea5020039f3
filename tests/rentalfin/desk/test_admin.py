import pytest
from django.urls import reverse

from ledger.scope import user_scope
from rentalfin.desk.admin import site
from rentalfin.desk.base import ScreenWithHistory
from rentalfin.models import Token
from tests.scripted import everything_stored


def url(model, page, *arguments):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=arguments)


def pages(model, record):
    yield from (url(model, page, record.pk) for page in ("change", "history", "delete"))
    if isinstance(site.get_model_admin(model), ScreenWithHistory):
        yield url(model, "simple_history", record.pk, record.history.first().history_id)


@pytest.mark.parametrize("model", site._registry, ids=lambda model: model.__name__)
def test_a_screen_shows_its_own_workspace_and_changes_nothing(client, people, model):
    own, foreign = (user_scope(user).of(model).first() for user in (people.accountant, people.outsider))
    client.force_login(people.accountant)
    stored = everything_stored()

    for page in (url(model, "changelist"), url(model, "change", own.pk), url(model, "history", own.pk)):
        response = client.get(page)
        assert response.status_code == 200
        assert "xsecret" not in response.text
        assert "<script>alert" not in response.text
    for page in pages(model, foreign):
        response = client.get(page, follow=True)
        assert response.status_code in (403, 404) or response.redirect_chain[-1][0] == "/admin/"
        assert "xsecret" not in response.text
    for page in (url(model, "add"), *pages(model, own))[model is Token :]:
        if not page.endswith("/history/"):
            assert client.post(page, {"amount": "1", "post": "yes"}).status_code == 403
    assert everything_stored() == stored


def test_partners_and_strangers_get_no_admin(client, people):
    for user in (people.partner, people.stranger):
        client.force_login(user)
        assert client.get("/admin/").url.startswith("/admin/login/")


def test_first_page_has_the_three_balances(client, people):
    client.force_login(people.accountant)
    page = client.get("/admin/").text
    for name, figure in (("accounting", "-R$412.00"), ("confirmed", "-R$212.00"), ("projected", "R$988.00")):
        assert f'data-balance="{name}">{figure}<' in page
