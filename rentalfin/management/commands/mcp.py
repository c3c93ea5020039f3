from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from rentalfin.api.bridge import main


class Command(BaseCommand):
    """Lists `mcp` among the commands. `rentalfin.cli` runs it directly, before Django is set up."""

    help = main.HELP
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        main.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        main.serve(options)
