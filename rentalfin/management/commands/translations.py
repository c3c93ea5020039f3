from typing import Any

from ledger.errors import RentalfinError
from rentalfin.management.base import PlainCommand
from rentalfin.ops import translations


class Command(PlainCommand):
    help = "In a checkout: add new strings to the Portuguese catalogue, drop unused ones, and compile it."

    def handle(self, *args: Any, **options: Any) -> None:
        catalogue = translations.current_catalogue()
        for path, content in translations.written(catalogue).items():
            path.write_bytes(content)
        if missing := translations.untranslated(catalogue):
            raise RentalfinError(f"{len(missing)} strings are not translated yet in {translations.CATALOGUE}.")
