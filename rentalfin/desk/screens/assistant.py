"""Setting the assistant up: its controls, its bots, and the people that it talks to."""

from collections import defaultdict
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from ledger.errors import refuse_unless
from rentalfin.assistant import bots, contacts, controls, subscriptions, tools
from rentalfin.desk.logins.access import in_care_of, people_of
from rentalfin.desk.screens.base import Desk, action, form_page, page, url
from rentalfin.desk.screens.fields import MoneyField, text_field
from rentalfin.desk.screens.forms import take_form
from rentalfin.models import Bot, Controls, Conversation, Subscription
from rentalfin.models.assistant import AlertKind
from rentalfin.sync import metering
from rentalfin.sync.language_model import configured_model
from reservations.choices import CallPurpose


def _bots(desk: Desk) -> list[Bot]:
    return list((desk.scope.of(Bot) & bots.connected()).order_by("pk"))


def _language_field() -> forms.ChoiceField:
    return forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES)


@page("assistant/")
def assistant(desk: Desk) -> HttpResponse:
    now, usage = Controls.of(desk.workspace.pk), metering.usage(desk.workspace.pk)
    chats = defaultdict(list)
    for conversation in desk.scope.of(Conversation).filter(is_current=True, bot__isnull=False, user__isnull=False):
        chats[conversation.user_id].append(conversation)
    alerts = {
        each.user_id: ", ".join(str(AlertKind(kind).label) for kind in each.kinds)
        for each in desk.scope.of(Subscription)
    }
    people = people_of(desk.workspace).filter(is_active=True) | in_care_of(desk.workspace, desk.user)
    spent, cap, model = sum(line.cost for line in usage), metering.cap_of(now), configured_model()
    return desk.render(
        "assistant",
        _("Assistant settings"),
        controls=now,
        model=model and (now.model if now.model in metering.allowed_models() else model.id),
        usage=[(CallPurpose(line.purpose).label, line) for line in usage],
        spent=spent,
        cap=cap,
        tools_off=[label for name, label in tools.switches().items() if name in now.tools_off] if now.tools_off else [],
        bots=_bots(desk),
        webhook=(settings.PUBLIC_URL or desk.request.build_absolute_uri("/")[:-1]) + reverse("whatsapp"),
        people=[(user, chats[user.pk], alerts.get(user.pk)) for user in people],
    )


@form_page("assistant/controls/")
def assistant_controls(desk: Desk) -> HttpResponse:
    now, switches = Controls.of(desk.workspace.pk), tools.switches()
    fields = {
        "greeting": text_field(_("Greeting"), required=False, widget=forms.Textarea({"rows": 2}), max_length=1000),
        "instructions": text_field(
            _("Instructions"),
            required=False,
            widget=forms.Textarea({"rows": 5}),
            max_length=4000,
            help_text=_("Tone and emphasis for its answers. They cannot loosen a check or widen anyone's rights."),
        ),
        "model": forms.ChoiceField(label=_("Model"), choices=[(name, name) for name in metering.allowed_models()]),
        "monthly_cap": MoneyField(label=_("Monthly cap, in US dollars")),
        "tools": forms.MultipleChoiceField(
            label=_("What it may do"), choices=switches, widget=forms.CheckboxSelectMultiple, required=False
        ),
    }

    def save(given: Any) -> HttpResponse:
        off = switches.keys() - vars(given).pop("tools")
        controls.set_controls(desk.workspace, act := desk.act(_("Assistant set up")), tools_off=off, **vars(given))
        return desk.done(act.reason, url("assistant"))

    on = [name for name in switches if name not in now.tools_off]
    initial = vars(now) | {"monthly_cap": metering.cap_of(now), "tools": on}
    return take_form(desk, _("Assistant settings"), fields, save, initial=initial, cancel=url("assistant"))


@form_page("assistant/stop/")
def stop_assistant(desk: Desk) -> HttpResponse:
    def save(given: Any) -> HttpResponse:
        controls.stop(desk.workspace, act := desk.act(_("Assistant stopped")))
        return desk.done(act.reason, url("assistant"))

    fields = {"understood": forms.BooleanField(label=_("Only the operator can start it again."))}
    about = _("It will answer nobody, post nothing and send no alerts.")
    title = _("Stop the assistant")
    return take_form(desk, title, fields, save, about=about, submit=title, cancel=url("assistant"))


def _secret(label: str, hint: str) -> forms.CharField:
    return text_field(label, max_length=1000, help_text=hint, widget=forms.PasswordInput({"autocomplete": "off"}))


@form_page("assistant/telegram/")
def connect_telegram(desk: Desk) -> HttpResponse:
    def save(given: Any) -> HttpResponse:
        bots.connect_telegram(desk.workspace, given.token)
        return desk.done(_("The bot is connected."), url("assistant"))

    fields = {"token": _secret(_("Token"), _("Send /newbot to @BotFather in Telegram, and paste the token it gives."))}
    return take_form(desk, _("Connect Telegram"), fields, save, cancel=url("assistant"))


@form_page("assistant/whatsapp/")
def connect_whatsapp(desk: Desk) -> HttpResponse:
    def save(given: Any) -> HttpResponse:
        bots.connect_whatsapp(desk.workspace, **vars(given))
        return desk.done(_("The bot is connected."), url("assistant"))

    hint = _("An approved template with no variables, which invites a reply when news waits outside the 24 hours.")
    fields = {
        "number_id": text_field(_("Phone number id"), max_length=30),
        "token": _secret(_("Access token"), _("A system user's, which does not expire.")),
        "app_secret": _secret(_("App secret"), _("It proves that a message came from WhatsApp.")),
        "template": text_field(_("Template"), required=False, help_text=hint),
        "language": text_field(_("Template's language"), required=False, max_length=10),
    }
    return take_form(desk, _("Connect WhatsApp"), fields, save, cancel=url("assistant"))


@action("assistant/bots/<int:pk>/disconnect/")
def disconnect_bot(desk: Desk, pk: int) -> HttpResponse:
    bots.disconnect(desk.get(Bot, pk))
    return desk.done(_("The bot is disconnected."), url("assistant"))


@form_page("assistant/code/")
def link_contact(desk: Desk) -> HttpResponse:
    def save(given: Any) -> HttpResponse:
        refuse_unless(connected := _bots(desk), _("Connect Telegram or WhatsApp first."))
        code = contacts.issue_code(desk.workspace, given.user, given.language)
        links = [(bot, bots.invitation(bot, code)) for bot in connected]
        return desk.render("link_code", _("Link a contact"), code=code, links=links, person=given.user)

    people = in_care_of(desk.workspace, desk.user)
    fields = {"user": forms.ModelChoiceField(people, label=_("For"), empty_label=None), "language": _language_field()}
    initial = {"user": desk.query("user"), "language": contacts.usual_language(desk.workspace.pk)}
    title = _("Link a contact")
    return take_form(desk, title, fields, save, initial=initial, submit=_("Make a code"), cancel=url("assistant"))


@form_page("assistant/alerts/")
def choose_alerts(desk: Desk) -> HttpResponse:
    asked = desk.query("user")
    user = get_object_or_404(in_care_of(desk.workspace, desk.user), username=asked) if asked else desk.user
    own = subscriptions.subscription_of(desk.workspace, user, contacts.usual_language(desk.workspace.pk))
    fields = {
        "kinds": forms.MultipleChoiceField(
            label=_("Alerts"), choices=AlertKind.choices, widget=forms.CheckboxSelectMultiple, required=False
        ),
        "by_chat": forms.BooleanField(label=_("Send them by chat"), required=False),
        "email": forms.EmailField(
            label=_("Send them to this e-mail address"),
            required=False,
            max_length=254,
            help_text="" if settings.EMAIL_HOST else _("No mail server is set up."),
        ),
        "language": _language_field(),
    }

    def save(given: Any) -> HttpResponse:
        subscriptions.subscribe(own, act=(act := desk.act(_("Alerts chosen"))), **vars(given))
        return desk.done(act.reason, url("assistant"))

    return take_form(desk, _("Alerts"), fields, save, initial=vars(own), about=user, cancel=url("assistant"))
