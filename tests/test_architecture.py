import sys
from collections import Counter

import pytest
from django.apps import apps

from ledger.models.base import Derived, Scoped
from tests.conftest import ROOT
from tests.scripted import command

LAYERS = ["ledger", "reservations", "review", "rentalfin"]
OWN_MODELS = [model for model in apps.get_models() if model._meta.app_label in LAYERS]


def test_no_foreign_key_points_upward():
    keys = [
        (model, f.related_model) for model in OWN_MODELS for f in model._meta.fields if f.related_model in OWN_MODELS
    ]
    assert len(keys) > 20
    assert [(a, b) for a, b in keys if LAYERS.index(b._meta.app_label) > LAYERS.index(a._meta.app_label)] == []


def test_every_model_can_be_scoped_and_all_but_the_immutable_keep_history():
    current = [model for model in OWN_MODELS if not model.__name__.startswith("Historical")]
    current.remove(apps.get_model("rentalfin.Upkeep"))  # the installation's, and no workspace's
    assert all(issubclass(model, Scoped) for model in current)
    assert {
        model.__name__ for model in current if not hasattr(model, "history") and not issubclass(model, Derived)
    } == {
        "Alerted",
        "Batch",
        "Bot",
        "Conversation",
        "Document",
        "Knowledge",
        "LinkCode",
        "Message",
        "ModelCall",
        "Credential",
        "Passage",
        "Posting",
    }


@pytest.mark.django_db
def test_migrations_and_the_published_schema_are_current():
    command("makemigrations", "--check", "--dry-run")
    assert command("db", "schema") == (ROOT / "docs/schema.sql").read_text()


CATALOGUE = """
    SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable, column_default, is_identity, collation_name,
        character_maximum_length, numeric_precision, numeric_scale, generation_expression)
    FROM information_schema.columns WHERE table_schema = 'public'
    UNION ALL SELECT regexp_replace(indexdef, 'INDEX \\S+', '') FROM pg_indexes WHERE schemaname = 'public'
    UNION ALL SELECT conrelid::regclass || pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid <> 0
    UNION ALL SELECT pg_get_triggerdef(oid) || pg_get_functiondef(tgfoid) FROM pg_trigger WHERE NOT tgisinternal
    UNION ALL SELECT extname FROM pg_extension
    UNION ALL SELECT app || name FROM django_migrations
"""


@pytest.mark.slow
def test_the_migrations_give_the_schema_that_a_new_database_takes_whole(manage):
    whole = Counter(manage.sql.execute(CATALOGUE))
    manage.sql.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    manage.program, manage.folder = [sys.executable, "-m", "django"], ROOT
    manage("migrate", "--settings", "rentalfin.settings", "--skip-checks")
    migrated = Counter(manage.sql.execute(CATALOGUE))
    assert (list(migrated - whole), list(whole - migrated)) == ([], [])
