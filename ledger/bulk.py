"""Set-based reads and writes of rows, with their history. No query is made per row."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from django.db import connection, models

from ledger.models import Batch, Property
from ledger.models.base import tracked_fields
from ledger.models.lookups import id_array as id_array
from ledger.rows import NEW, Changes, Row

Model = type[models.Model]


def fetch(sql: str, params: Sequence[Any] | Mapping[str, Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        rows: list[Any] = cursor.fetchall()
    return rows


def load(model: Model, row_type: type[Row], where: str, *params: Any) -> list[Row]:
    """In id order. Plain SQL, because a sync of many small properties would spend its time building queries."""
    maker: Any = row_type
    rows = fetch(f"SELECT {_quoted(maker._fields)} FROM {model._meta.db_table} WHERE {where} ORDER BY id", params)
    return list(map(maker._make, _converted(rows, _json_columns(model, maker._fields), json.loads)))


def earliest(rows: models.QuerySet[Any], field: str, properties: list[Property]) -> dict[int, Any]:
    """Each property's lowest value, if it has any rows. Unlike `Min`, it reads only one of them."""
    lowest = models.Subquery(rows.filter(property=models.OuterRef("pk")).order_by(field).values(field)[:1])
    return {pk: value for pk, value in Property.objects.filter(pk__among=properties).values_list("pk", lowest) if value}


def _converted(rows: list[Any], columns: list[int], convert: Callable[[Any], Any]) -> list[Any]:
    for at in columns:
        rows = [row if row[at] is None else (*row[:at], convert(row[at]), *row[at + 1 :]) for row in rows]
    return rows


@cache
def _json_columns(model: Model, columns: tuple[str, ...]) -> list[int]:
    names = {field.column for field in model._meta.fields if isinstance(field, models.JSONField)}
    return [index for index, column in enumerate(columns) if column in names]


def reserve_ids(model: Model, count: int) -> list[int]:
    if not count:
        return []
    sql = """
        WITH sequence AS MATERIALIZED (SELECT pg_get_serial_sequence(%s, 'id')::regclass AS name)
        SELECT nextval(name) FROM sequence, generate_series(1, %s)
    """
    return [reserved for (reserved,) in fetch(sql, [model._meta.db_table, count])]


def copy_into(model: Model, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    statement = f"COPY {model._meta.db_table} ({_quoted(columns)}) FROM STDIN"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(row)


def ids_of(records: Iterable[models.Model]) -> str:
    return id_array(record.pk for record in records)


def write(model: Model, changes: Changes[Row], batch: Batch | None) -> None:
    if changes.removed:
        removed = [row[0] for row in changes.removed]
        _record_history(model, removed, "-", batch)
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE id = ANY(%s::bigint[])", [id_array(removed)])
    if changes.changed:
        _update(model, changes.changed)
        _record_history(model, [row[0] for row in changes.changed], "~", batch)
    if changes.added:
        _record_history(model, _insert(model, changes.added), "+", batch)


def _insert(model: Model, rows: list[Any]) -> list[int]:
    columns = rows[0]._fields
    rows = _converted(rows, _json_columns(model, columns), json.dumps)
    ids = iter(reserve_ids(model, sum(row[0] == NEW for row in rows)))
    rows = [(next(ids), *row[1:]) if row[0] == NEW else row for row in rows]
    copy_into(model, columns, rows)
    return [row[0] for row in rows]


def _update(model: Model, rows: list[Any]) -> None:
    table = model._meta.db_table
    assignments = ", ".join(f'"{column}" = wanted."{column}"' for column in rows[0]._fields[1:])
    with connection.cursor() as cursor:
        cursor.execute(
            f"""
            UPDATE {table} SET {assignments}
            FROM json_populate_recordset(NULL::{table}, %s) wanted
            WHERE {table}.id = wanted.id AND {table}.id = ANY(%s::bigint[])
            """,
            [json.dumps([row._asdict() for row in rows], default=str), id_array(row[0] for row in rows)],
        )


def _record_history(model: Any, ids: list[int], change: str, batch: Batch | None) -> None:
    columns = _quoted([field.column for field in tracked_fields(model)])
    author = [batch.pk, batch.user_id, batch.reason] if batch else [None, None, None]
    with connection.cursor() as cursor:
        cursor.execute(
            f"""
            INSERT INTO {model.history.model._meta.db_table} ({columns}, history_date, history_type,
                history_batch_id, history_user_id, history_change_reason)
            SELECT {columns}, statement_timestamp(), %s, %s, %s, %s FROM {model._meta.db_table}
            WHERE id = ANY(%s::bigint[])
            """,
            [change, *author, id_array(ids)],
        )


def _quoted(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)
