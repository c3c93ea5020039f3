"""Making and revoking tokens in the admin."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from ledger.errors import RentalfinError
from rentalfin.api import tokens
from rentalfin.desk.base import ButtonScreen, Screen, scope_of, site
from rentalfin.models import Token


class TokenForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, widget=widgets.UnfoldAdminTextInputWidget)
    user = forms.ModelChoiceField(
        User.objects.none(), label=_("For"), empty_label=None, widget=widgets.UnfoldAdminSelectWidget
    )
    days = forms.IntegerField(
        label=_("Days until it expires"),
        initial=tokens.DEFAULT_DAYS,
        min_value=1,
        max_value=tokens.MAX_DAYS,
        widget=widgets.UnfoldAdminIntegerFieldWidget,
    )
    can_write = forms.BooleanField(label=_("May make entries"), required=False, widget=widgets.UnfoldBooleanWidget)


@admin.register(Token, site=site)
class TokenScreen(ButtonScreen, Screen):
    list_display = ["name", "user", "can_write", "expires_at", "revoked_at", "buttons"]
    list_select_related = ["user"]
    ordering = ["-pk"]
    fields = ["name", "user", "can_write", "created_at", "expires_at", "revoked_at"]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return scope_of(request).is_accountant

    def choices(self, record: Token) -> dict[str, Any]:
        return {"revoke": _("Revoke")} if record.is_valid() else {}

    def choose(self, request: HttpRequest, record: Token, choice: str) -> None:
        tokens.revoke_token(record)

    def add_view(self, request: Any, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        workspace = scope_of(request).workspace
        if not workspace:
            raise PermissionDenied
        form: Any = TokenForm(request.POST or None, initial={"user": request.user})
        # A token for another accountant would let one act in the other's name.
        partners = Q(partnerships__workspace=workspace, is_staff=False)
        form.fields["user"].queryset = (
            User.objects.filter(Q(pk=request.user.pk) | partners).distinct().order_by("username")
        )
        secret = None
        if form.is_valid():
            try:
                secret = tokens.create_token(workspace=workspace, **form.cleaned_data)[1]
            except RentalfinError as error:
                form.add_error(None, str(error))
        context = {**self.admin_site.each_context(request), "opts": self.opts, "title": gettext("New token")}
        return render(request, "desk/token.html", {**context, "form": form, "secret": secret})
