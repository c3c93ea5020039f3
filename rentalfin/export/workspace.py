"""A whole workspace as a ZIP file: a CSV file for each table and its history, and the stored documents."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.contrib.auth.models import User
from django.contrib.postgres.search import SearchVectorField
from django.db import connection
from django.db.models import BinaryField, BooleanField, CharField, Expression, F, JSONField, QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast

from ledger.models import Document, Property, Workspace
from ledger.models.base import Derived, Scoped
from ledger.scope import Scope
from rentalfin.reports.base import one_snapshot
from rentalfin.reports.sheets import FORMULA_STARTS, csv_pieces

# A connection's address can hold its key, and an error can quote that address.
_MAY_BE_SECRET = re.compile("address|url|error|secret|password|token|credential|sealed|digest|hash|_key$|^keys$")
_SEALED = r"gAAAAA[\w-]{90,}={0,2}"  # how every result of `ops.secrets.seal` looks
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_ROWS_IN_MEMORY = 2000


def _tables(workspace: Workspace) -> Iterator[tuple[str, QuerySet[Any]]]:
    for model in apps.get_models():
        if issubclass(model, Scoped) and not issubclass(model, Derived):
            name = str(model._meta.db_table)
            yield name, Scope(workspace).of(model)
            if history := getattr(model, "history", None):
                path = re.sub("^pk$", "id", model.property_path or model.workspace_path)
                owners = Property.objects.filter(workspace=workspace).values("pk") if model.property_path else None
                yield f"history/{name}", history.filter(**{f"{path}__in": [workspace.pk] if owners is None else owners})


def is_withheld(field: Any) -> bool:
    is_text = isinstance(field, CharField | TextField | JSONField)
    return isinstance(field, BinaryField | SearchVectorField) or (is_text and bool(_MAY_BE_SECRET.search(field.name)))


def _cell(field: Any) -> F | Expression:
    """Free text gets the guard that `sheets.as_csv` gives it, and loses any sealed secret."""
    if isinstance(field, BooleanField):
        return Cast(field.attname, TextField())
    if not isinstance(field, CharField | TextField | JSONField) or field.choices:
        return F(field.attname)
    text = f'"{field.model._meta.db_table}"."{field.column}"::text'
    sql = f"""
        CASE WHEN ascii(ltrim({text}, %s)) = ANY(%s) OR ascii({text}) IN (9, 13) THEN '''' ELSE '' END
        || CASE WHEN strpos({text}, 'gAAAAA') > 0 THEN regexp_replace({text}, %s, '[withheld]', 'g') ELSE {text} END
    """
    return RawSQL(sql, [_SPACES, list(map(ord, FORMULA_STARTS)), _SEALED], TextField())


def _table(rows: QuerySet[Any], fields: list[Any]) -> Iterator[bytes]:
    """PostgreSQL writes the rows, several times faster than Python would."""
    yield from csv_pieces([field.attname for field in fields], (), ".", line_end="\n")
    cells = {f"cell_{at}": _cell(field) for at, field in enumerate(fields)}
    query, parameters = rows.order_by("pk").values(**cells).query.sql_with_params()
    quoted = ", ".join(name for name, cell in cells.items() if isinstance(cell, RawSQL))
    statement = f"COPY ({query}) TO STDOUT (FORMAT csv{f', FORCE_QUOTE ({quoted})' if quoted else ''})"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement, parameters) as copy:
        lines = iter(copy)
        while piece := b"".join(islice(lines, _ROWS_IN_MEMORY)):
            yield piece


def _files(workspace: Workspace) -> Iterator[tuple[str, Iterable[bytes]]]:
    users: set[int] = set()
    withheld = []
    for name, rows in _tables(workspace):
        fields = [field for field in rows.model._meta.concrete_fields if not field.generated]
        withheld += [(name, field.attname) for field in fields if is_withheld(field)]
        yield f"{name}.csv", _table(rows, [field for field in fields if not is_withheld(field)])
        for field in (field for field in fields if field.related_model is User):
            named = rows.filter(**{f"{field.attname}__isnull": False})
            users.update(named.order_by().values_list(field.attname, flat=True).distinct())
    logins = User.objects.filter(pk__in=users).order_by("pk").values_list("pk", "username")
    yield "users.csv", csv_pieces(["id", "username"], logins, ".")
    yield "withheld.csv", csv_pieces(["table", "column"], withheld, ".")
    for pk, content in Scope(workspace).of(Document).order_by("pk").values_list("pk", "content").iterator(1):
        yield f"documents/{pk}", [bytes(content)]


class _Pipe(io.RawIOBase):
    """Keeps what is written until it is taken."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def take(self) -> list[bytes]:
        pieces, self._pieces = self._pieces, []
        return [b"".join(pieces)] if any(pieces) else []


def workspace_zip(workspace: Workspace) -> Iterator[bytes]:
    """In pieces, as it is made."""
    pipe = _Pipe()
    with one_snapshot(), ZipFile(pipe, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in _files(workspace):
            with archive.open(name, "w", force_zip64=True) as file:
                for piece in pieces:
                    file.write(piece)
                    yield from pipe.take()
    yield from pipe.take()
