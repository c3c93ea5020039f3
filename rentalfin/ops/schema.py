"""The schema as SQL, for docs/schema.sql."""

import re
from typing import Any

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from rentalfin.ops.database import prepare_database

_APPS = ("ledger", "reservations", "review", "rentalfin")
_HEADER = "-- Generated from the migrations: uv run manage.py db schema > docs/schema.sql"


def schema_sql() -> str:
    """Django's SQL rather than pg_dump's, which differs between PostgreSQL versions."""
    prepare_database()
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    loader: Any = executor.loader
    statements = loader.collect_sql([step for step in plan if step[0].app_label in _APPS])
    parts = (part for statement in statements if not statement.startswith("--") for part in _laid_out(statement))
    return "\n\n".join([_HEADER, *dict.fromkeys(parts)])


def _laid_out(statement: str) -> list[str]:
    if statement.startswith("CREATE TABLE"):
        head, columns = statement.removesuffix(");").split(" (", 1)
        return [f"{head} (\n    " + re.sub(r', (?="\w+" [a-z]|CONSTRAINT)', ",\n    ", columns) + "\n);"]
    # pgtrigger repeats one helper function, and the same few lines that call it, for every trigger.
    statement = re.sub(r"(?m)^\s*(DROP TRIGGER|COMMENT ON TRIGGER).*$", "", statement)
    statement = re.sub(r'(?s)IF \("public".*?END IF;\s*END IF;', lambda call: " ".join(call[0].split()), statement)
    lines = "\n".join(line.removeprefix(" " * 12).rstrip() for line in statement.splitlines() if line.strip())
    return re.split(r"\n(?=CREATE OR REPLACE FUNCTION)", lines)
