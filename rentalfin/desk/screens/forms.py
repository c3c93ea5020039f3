"""The one way in which a page takes a form: refusals and stale pages keep what was typed."""

import hashlib
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ledger.acts import Act
from ledger.errors import RentalfinError
from ledger.locks import Lock, lock_until_commit
from ledger.text import is_id
from rentalfin.desk.screens.base import Desk, url

Fields = Mapping[str, forms.Field]


def build_form(
    fields: Fields, data: Any = None, files: Any = None, initial: Mapping[str, Any] | None = None
) -> forms.Form:
    form = forms.Form(data, files, initial=dict(initial or {}), label_suffix="")
    form.fields.update(fields)
    return form


def version_of(*records: Any) -> str:
    """Changes whenever one of the records does. Each is a model's instance, or a query of a history table."""
    histories = (record.history.all() if hasattr(record, "history") else record for record in records)
    latest = [rows.order_by("-history_id").values_list("history_id").first() for rows in histories]
    return hashlib.sha256(repr(latest).encode()).hexdigest()[:16]


def take_form(
    desk: Desk,
    title: object,
    fields: Fields,
    save: Callable[[Any], HttpResponse | None],
    *,
    initial: Mapping[str, Any] | None = None,
    editing: tuple[Any, ...] = (),
    template: str = "form",
    **context: Any,
) -> HttpResponse:
    """`save` gets the clean values as attributes, and answers unless the form is to be shown again.

    `editing` is what the page shows: if it changes before the form comes back, the form is refused.
    """
    request = desk.request
    form = (
        build_form(fields, request.POST, request.FILES, initial)
        if desk.is_post
        else build_form(fields, initial=initial)
    )
    version = desk.posted("version") if desk.is_post else version_of(*editing)
    if form.is_valid():
        try:
            with transaction.atomic():
                if editing:
                    _lock(desk, editing[0])
                    if version != (version := version_of(*editing)):
                        raise RentalfinError(
                            _(
                                "This changed after you opened the page, so nothing was saved. "
                                "Check it, then save again."
                            )
                        )
                if response := save(SimpleNamespace(**form.cleaned_data)):
                    return response
        except RentalfinError as error:
            form.add_error(None, str(error))
        except forms.ValidationError as error:
            form.add_error(None, error)
    return desk.render(template, title, form=form, version=version, **{"cancel": url("index"), **context})


def _lock(desk: Desk, record: Any) -> None:
    if record.property_path:
        lock_until_commit(Lock.BOOKS, record.pk if record.property_path == "pk" else record.property_id)
    else:
        lock_until_commit(Lock.RULES, desk.workspace.pk)


def read_filters(desk: Desk, fields: Fields) -> tuple[forms.Form, Any]:
    """A list's filters and their values, which are None if one cannot be read."""
    for field in fields.values():
        field.required = False
    form = build_form(fields, desk.request.GET)
    if not form.is_valid():
        return form, None
    values = SimpleNamespace(**form.cleaned_data)
    if getattr(values, "since", None) and values.until and values.until < values.since:
        form.add_error(None, _("The period ends before it starts."))
        return form, None
    form.data = form.data.copy()  # type: ignore[attr-defined]
    for name in {"since", "until"} & set(fields):  # a link gives them in ISO
        form.data[name] = getattr(values, name)
    return form, values


def choose_property(desk: Desk, title: object) -> HttpResponse | None:
    """The page that asks which property, unless that is clear."""
    return None if len(desk.properties) == 1 else desk.render("choose_property", title)


def ids_in(text: str) -> list[int]:
    """Of "12,40". What cannot be an id is left out."""
    return [int(pk) for pk in text.split(",") if is_id(pk)]


def items_done(desk: Desk, act: Act, count: int) -> HttpResponse:
    how_many = ngettext("%(count)s item", "%(count)s items", count) % {"count": count}
    return desk.done(f"{act.reason} ({how_many})", act=act)
