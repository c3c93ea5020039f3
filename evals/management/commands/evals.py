from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from evals.suites.reference import reference_books
from ledger.errors import RentalfinError
from rentalfin.management.base import BooksCommand
from rentalfin.reports.tables import console, plain, table


class Command(BooksCommand):
    help = "Score the product on data with known answers. Nothing is kept in the database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--reference", type=Path, metavar="DIR", required=True, help="The reference data set.")

    def handle(self, *args: Any, **options: Any) -> None:
        scores = list(reference_books(options["reference"]))
        out = console(self.stdout._out)
        rows = ([score.name, score.right, score.total, "pass" if score.passed else "FAIL"] for score in scores)
        out.print(table(["Suite", "Right", "Of", ""], rows))
        if failed := [score for score in scores if not score.passed]:
            for score in failed:
                out.print(*(plain(f"{score.name}: {miss}") for miss in score.misses), sep="\n")
            raise RentalfinError(f"Failed: {', '.join(score.name for score in failed)}")
