from argparse import ArgumentParser
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from rentalfin.management import base
from rentalfin.sync.schedule import ensure_schedule, set_schedule


class Command(base.BooksCommand):
    help = "Show or change when `serve` syncs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("cron", nargs="?", help=_("A cron expression, such as '0 */4 * * *'."))

    def handle(self, *args: Any, **options: Any) -> None:
        schedule = ensure_schedule() if options["cron"] is None else set_schedule(options["cron"])
        next_run = f"{timezone.localtime(schedule.next_run):%Y-%m-%d %H:%M %Z}"
        message = _("Syncs run at “%(cron)s” while `serve` is running. Next: %(next)s.")
        self.stdout.write(message % {"cron": schedule.cron, "next": next_run})
