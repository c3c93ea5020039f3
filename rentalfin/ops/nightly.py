"""What the worker does every night: back the books up, verify them, and work out the new day's forecasts."""

import datetime as dt

from croniter import croniter
from django.conf import settings
from django.utils import timezone
from django_q.models import Schedule

from ledger.errors import RentalfinError
from ledger.models import Property, Workspace
from ledger.scope import Scope
from rentalfin.ops.logs import log

CRON = "0 3 * * *"
_TIMEOUT_SECONDS = 3600


def ensure_nightly() -> None:
    """A night that was missed is made up for when `serve` next runs."""
    values = {
        "func": f"{__name__}.nightly",
        "kwargs": repr({"q_options": {"timeout": _TIMEOUT_SECONDS}}),
        "schedule_type": Schedule.CRON,
        "cron": CRON,
    }
    schedule, is_new = Schedule.objects.update_or_create(name="nightly", defaults=values)
    if is_new:  # a first start is left in peace
        schedule.next_run = croniter(CRON, timezone.localtime() + dt.timedelta(hours=1)).get_next(dt.datetime)
        schedule.save()


def nightly() -> None:
    """One task, so that it never holds both workers. Either job runs though the other fails."""
    # Imported here, so that `serve` starts without them.
    from rentalfin.ops.backups import back_up
    from rentalfin.ops.verify import verify
    from rentalfin.reports.outlooks import prepare_forecasts

    if not Property.objects.exists():
        return
    for job in (back_up, verify) if settings.NIGHTLY_BACKUP else (verify,):
        try:
            job()
        except RentalfinError as error:
            log.error("%s", error)
        except Exception:
            log.exception("%s failed", job.__name__)
    for workspace in Workspace.objects.all():
        prepare_forecasts(Scope(workspace).properties())
