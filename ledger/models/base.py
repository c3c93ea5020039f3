from typing import Any, ClassVar, TypeVar

from django.contrib.postgres.indexes import BrinIndex
from django.db import models
from django.dispatch import receiver
from simple_history.models import HistoricalRecords
from simple_history.signals import pre_create_historical_record

from ledger.models.guards import append_only

_Set = TypeVar("_Set")
_Get = TypeVar("_Get")


class MoneyField(models.DecimalField[_Set, _Get]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{**kwargs, "max_digits": 14, "decimal_places": 2})


class Scoped(models.Model):
    """A record that belongs to one workspace. `ledger.scope` reads these two paths."""

    property_path: ClassVar[str | None] = None
    workspace_path: ClassVar[str] = "workspace"

    class Meta:
        abstract = True


class Derived(Scoped):
    """Worked out from other tables, so it has no history and is not exported."""

    class Meta:
        abstract = True


def batch_pointer() -> Any:
    # Batches are never deleted, so a constraint would only slow every line down.
    return models.ForeignKey(
        "ledger.Batch", models.PROTECT, null=True, related_name="+", db_constraint=False, db_index=False
    )


class HistoryRow(models.Model):
    history_batch = batch_pointer()

    class Meta:
        abstract = True


class History(HistoricalRecords):  # type: ignore[misc]
    """Append-only history that also names the sync, import or edit behind each change."""

    def __init__(self) -> None:
        super().__init__(bases=[HistoryRow], history_id_field=models.BigAutoField(), excluded_fields=["searched"])

    def copy_fields(self, model: type[models.Model]) -> dict[str, Any]:
        fields: dict[str, Any] = super().copy_fields(model)
        for name, field in fields.items():
            field.db_index = name in ("id", "reservation", "transaction")  # read by record, or by what it is part of
        return fields

    def get_extra_fields(self, model: type[models.Model], fields: dict[str, Any]) -> dict[str, Any]:
        extra: dict[str, Any] = super().get_extra_fields(model, fields)
        extra["history_user"].db_index = False
        return extra

    def get_meta_options(self, model: type[models.Model]) -> dict[str, Any]:
        # Rows arrive in the order of their batches, so this index costs a sync next to nothing.
        by_batch = BrinIndex(fields=["history_batch"], pages_per_range=16, autosummarize=True)
        return {**super().get_meta_options(model), "triggers": append_only(), "indexes": [by_batch]}


def tracked_fields(model: Any) -> list[Any]:
    """Those that its history has too."""
    return list(model.history.model.tracked_fields)


@receiver(pre_create_historical_record)
def _name_the_batch(instance: models.Model, history_instance: HistoryRow, **_: Any) -> None:
    history_instance.history_batch = vars(instance).get("_history_batch")
