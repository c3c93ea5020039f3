"""The schema as the models state it. An empty database takes it whole, several times faster than by its migrations."""

import re
from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from ledger.models.search import DEFINE_FOLDED

OWN_APPS = ("ledger", "reservations", "review", "rentalfin")
_HEADER = "-- Generated from the models: uv run manage.py db schema > docs/schema.sql"


def _define(editor: Any) -> None:
    for statement in DEFINE_FOLDED:
        editor.execute(statement)
    for model in (model for app in OWN_APPS for model in apps.get_app_config(app).get_models()):
        editor.create_model(model)  # with its triggers


@transaction.atomic
def create_schema() -> None:
    """A test holds the result equal to that of our migrations, which are recorded as applied."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    executor.migrate([leaf for leaf in graph.leaf_nodes() if leaf[0] not in OWN_APPS])
    with connection.schema_editor() as editor:
        _define(editor)
    for app, name in sorted(node for node in graph.nodes if node[0] in OWN_APPS):
        executor.recorder.record_applied(app, name)


def schema_sql() -> str:
    """Django's SQL rather than pg_dump's, which differs between PostgreSQL versions."""
    with connection.schema_editor(collect_sql=True) as editor:
        _define(editor)
    parts = (part for statement in editor.collected_sql for part in _laid_out(statement))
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
