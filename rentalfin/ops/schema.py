"""The schema as SQL, for docs/schema.sql."""

import re
from typing import Any

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from rentalfin.ops.database import prepare_database

_APPS = ("ledger", "reservations", "review")
_HEADER = "-- Generated from the migrations: uv run manage.py db schema > docs/schema.sql"


def schema_sql() -> str:
    """Django's SQL rather than pg_dump's, which differs between PostgreSQL versions."""
    prepare_database()
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    loader: Any = executor.loader
    statements = loader.collect_sql([step for step in plan if step[0].app_label in _APPS])
    kept = (statement.strip() for statement in statements if not statement.startswith("--"))
    return "\n\n".join([_HEADER, *dict.fromkeys(map(_one_column_a_line, kept))])


def _one_column_a_line(statement: str) -> str:
    if not statement.startswith("CREATE TABLE"):
        return "\n".join(line.rstrip() for line in statement.splitlines() if line.strip())
    head, columns = statement.removesuffix(");").split(" (", 1)
    return f"{head} (\n    " + re.sub(r', (?="\w+" [a-z]|CONSTRAINT)', ",\n    ", columns) + "\n);"
