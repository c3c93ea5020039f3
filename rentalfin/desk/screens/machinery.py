"""API tokens, and the log of calls to a language model."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _

from rentalfin.api import tokens as services
from rentalfin.desk.logins.access import in_care_of
from rentalfin.desk.screens.base import Desk, action, form_page, page, url
from rentalfin.desk.screens.fields import RecordField, text_field
from rentalfin.desk.screens.forms import take_form
from rentalfin.models import Token
from reservations.models import ModelCall


@page("tokens/")
def tokens(desk: Desk) -> HttpResponse:
    return desk.render(
        "tokens", _("API tokens"), page=desk.page_of(desk.scope.of(Token).select_related("user").order_by("-pk"))
    )


@form_page("tokens/new/")
def new_token(desk: Desk) -> HttpResponse:
    fields = {
        "name": text_field(_("Name"), max_length=100),
        "user": RecordField(in_care_of(desk.workspace, desk.user), label=_("For")),
        "days": forms.IntegerField(label=_("Days until it expires"), min_value=1, max_value=services.MAX_DAYS),
        "can_write": forms.BooleanField(label=_("May make entries"), required=False),
    }

    def save(given: Any) -> HttpResponse:
        secret = services.create_token(workspace=desk.workspace, act=desk.act(_("New token")), **vars(given))[1]
        return desk.render("secret", _("New token"), secret=secret, back=url("tokens"))

    return take_form(
        desk,
        _("New token"),
        fields,
        save,
        initial={"user": desk.user, "days": services.DEFAULT_DAYS},
        cancel=url("tokens"),
    )


@action("tokens/<int:pk>/revoke/")
def revoke_token(desk: Desk, pk: int) -> HttpResponse:
    services.revoke_token(desk.get(Token, pk), act := desk.act(_("Token revoked")))
    return desk.done(act.reason, url("tokens"))


@page("model-calls/")
def model_calls(desk: Desk) -> HttpResponse:
    return desk.render("model_calls", _("Model calls"), page=desk.page_of(desk.scope.of(ModelCall).order_by("-pk")))
