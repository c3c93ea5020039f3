"""Syncing on a schedule, through django-q2."""

import datetime as dt

from croniter import croniter
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django_q.models import Schedule
from django_q.tasks import async_task

from ledger.errors import RentalfinError
from ledger.models import Property, Source
from rentalfin.reports.outlooks import prepare_forecasts
from rentalfin.sync.portfolio import Connectors, connections, sync_property

DEFAULT_CRON = "0 6,18 * * *"
_NAME = "sync"


def ensure_schedule() -> Schedule:
    return Schedule.objects.filter(name=_NAME).first() or set_schedule(DEFAULT_CRON)


def set_schedule(cron: str) -> Schedule:
    try:
        next_run = croniter(cron, timezone.localtime()).get_next(dt.datetime)
    except ValueError as error:
        message = _("“%(cron)s” is not a cron expression. Twice a day is “%(default)s”.")
        raise RentalfinError(message % {"cron": cron, "default": DEFAULT_CRON}) from error
    values = {
        "func": f"{__name__}.queue_syncs",
        "schedule_type": Schedule.CRON,
        "cron": cron,
        "next_run": next_run,
    }
    return Schedule.objects.update_or_create(name=_NAME, defaults=values)[0]


def queue_syncs() -> int:
    """One task for each connection, so that a slow PMS delays no other."""
    return ask_for_sync(list(Property.objects.all()))


def ask_for_sync(properties: list[Property], *, accept_losses: bool = False) -> int:
    """Queue a sync of each that has a connection. Its messages are in the language of whoever asks."""
    sources = connections(Source.objects.filter(property__among=properties))
    for source in sources:
        async_task(f"{__name__}.sync_task", source.pk, accept_losses, translation.get_language())
    return len(sources)


def sync_task(source_id: int, accept_losses: bool = False, language: str = "en") -> str:
    if not (sources := connections(Source.objects.filter(pk=source_id))):
        return "stopped"  # while the task waited
    with Connectors() as connectors, translation.override(language):
        *_steps, outcome = sync_property(sources[0], connectors, accept_losses=accept_losses)
    prepare_forecasts([sources[0].property])
    return str(outcome.status)
