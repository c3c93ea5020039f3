"""Giving a file: the drop, the columns of an unknown layout, and pasted rows in place of a scan."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from ledger.errors import RentalfinError
from ledger.files.content import ColumnMapping, ScannedPdfError, UnknownLayoutError
from ledger.files.limits import MAX_BYTES
from ledger.models import Batch
from rentalfin.desk.screens.base import Desk, download, form_page, page, url
from rentalfin.desk.screens.forms import choose_property, take_form
from rentalfin.models import Upload
from rentalfin.sync.imports.choices import Choices, read
from rentalfin.sync.imports.uploads import new_upload, read_upload
from rentalfin.sync.plan import counted
from reservations.files.content import ROLES

_COLUMNS_SHOWN = 60


@page("files/")
def files(desk: Desk) -> HttpResponse:
    uploads = desk.scope.of(Upload).filter(property__among=desk.properties).select_related("batch")
    shown = desk.page_of(uploads.order_by("-pk"))
    acts = [upload.batch.act for upload in shown if upload.batch]
    undone = set(Batch.objects.filter(undoes__in=acts).values_list("undoes", flat=True))
    lines = [
        (
            upload,
            desk.property_of[upload.property_id],
            upload.batch and upload.batch.act in undone,
            counted(upload.batch.counts) if upload.batch else "",
        )
        for upload in shown
    ]
    return desk.render("files", _("Files"), page=shown, lines=lines)


@form_page("files/new/")
def new_file(desk: Desk) -> HttpResponse:
    if asking := choose_property(desk, _("Add a file")):
        return asking
    property = desk.properties[0]
    hint = _(
        "A statement, a channel's export, a list of reservations or a calendar: CSV, Excel, ODS, PDF, OFX or iCal."
    )
    purposes = {
        "import": _("Add it to the books. You see a preview first."),
        "compare": _("Compare it with the books. Nothing is posted."),
    }
    fields = {
        "file": forms.FileField(label=_("File"), help_text=hint, widget=forms.FileInput({"data-drop": True})),
        "purpose": forms.ChoiceField(label=_("What it is for"), choices=purposes, widget=forms.RadioSelect),
    }

    def save(given: Any) -> HttpResponse:
        if property.workspace.is_demo:
            raise RentalfinError(_("Real data never goes into the demo's workspace. Add a property of your own first."))
        data, choices = given.file.read(MAX_BYTES + 1), Choices(to_compare=given.purpose == "compare")
        with suppress(UnknownLayoutError, ScannedPdfError):  # each has a step of its own
            read(data, given.file.name, choices, property)
        (upload := new_upload(property, given.file.name, data, choices)).save()
        return redirect(url("file", upload.pk))

    initial = {"purpose": "compare" if desk.query("purpose") == "compare" else "import"}
    return take_form(
        desk, _("Add a file"), fields, save, initial=initial, about=property, submit=_("Read it"), cancel=url("files")
    )


def next_step(upload: Upload, error: RentalfinError) -> HttpResponse | None:
    if isinstance(error, UnknownLayoutError):
        return redirect(url("file_columns", upload.pk))
    return redirect(url("paste_rows", upload.pk)) if isinstance(error, ScannedPdfError) else None


def revise_choices(upload: Upload, **changes: Any) -> None:
    if upload.batch_id:
        raise RentalfinError(_("This file was imported already."))
    options = asdict(replace(Choices(**upload.options), **changes))
    if options != upload.options:
        upload.options = options
        upload.save(update_fields=["options"])


@form_page("files/<int:pk>/columns/")
def file_columns(desk: Desk, pk: int) -> HttpResponse:
    upload = desk.get(Upload, pk)
    try:
        content = read_upload(upload)
        signature, header, samples, known = content.signature, content.header, [], content.columns
    except UnknownLayoutError as error:
        signature, header, samples, known = error.signature, error.header, error.samples, error.guess["columns"]
    width = min(_COLUMNS_SHOWN, max(map(len, [header, *samples])))
    fields = {
        f"column_{at}": forms.ChoiceField(
            label="".join(header[at : at + 1])[:100] or _("Column %(number)s") % {"number": at + 1},
            choices={"": _("Not used"), **ROLES},
            help_text=" · ".join(row[at][:60] for row in samples[:3] if at < len(row) and row[at]),
            required=False,
            widget=forms.Select({"class": "short"}),
        )
        for at in range(width)
    }

    def save(given: Any) -> HttpResponse:
        roles = [(role, at) for at in range(width) if (role := getattr(given, f"column_{at}"))]
        if len(dict(roles)) < len(roles):
            raise RentalfinError(_("Two columns cannot hold the same thing."))
        revise_choices(upload, mappings={signature: ColumnMapping(columns=dict(roles))})
        read_upload(upload)
        return redirect(url("file", pk))

    return take_form(
        desk,
        _("What each column holds"),
        fields,
        save,
        initial={f"column_{at}": role for role, at in known.items()},
        about=upload.name,
        quote=_("A statement needs a date and an amount, and a list of stays its dates. The answer is remembered."),
        cancel=url("files"),
    )


@form_page("files/<int:pk>/paste/")
def paste_rows(desk: Desk, pk: int) -> HttpResponse:
    upload = desk.get(Upload, pk)
    hint = _("One line for each row: date, description and amount, with debits negative. The original stays attached.")
    rows = forms.CharField(label=_("Rows"), widget=forms.Textarea({"rows": 14}), help_text=hint)

    def save(given: Any) -> HttpResponse:
        if upload.batch_id or upload.comparison:
            raise RentalfinError(_("This file was imported already."))
        typed = new_upload(upload.property, upload.name, given.rows.encode(), Choices(**upload.options))
        upload.scan_id, upload.document = upload.scan_id or upload.document_id, typed.document
        read_upload(upload)
        upload.save()
        return redirect(url("file", pk))

    return take_form(
        desk,
        _("Type or paste the rows"),
        {"rows": rows},
        save,
        about=upload.name,
        quote=_("This file is a picture, with no text to read."),
        submit=_("Read them"),
        cancel=url("files"),
    )


@page("files/<int:pk>/original/")
def original_file(desk: Desk, pk: int) -> HttpResponse:
    upload = desk.get(Upload, pk)
    return download(bytes((upload.scan or upload.document).content), upload.name, "application/octet-stream")
