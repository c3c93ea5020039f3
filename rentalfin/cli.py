"""The entry point of `rentalfin` and `manage.py`."""

import gc
import os
import sys

from ledger.errors import RentalfinError

# Django's and django-q2's commands that use the database. Ours prepare it themselves.
_BORROWED_COMMANDS = {
    "changepassword",
    "clearsessions",
    "createsuperuser",
    "dbshell",
    "dumpdata",
    "makemigrations",
    "migrate",
    "qcluster",
    "qinfo",
    "runserver",
    "shell",
    "showmigrations",
}


def prepare_process() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "rentalfin.settings"
    # Plans and reports make many small tuples and no cycles, which the collector need not keep scanning.
    gc.set_threshold(100_000)


def main() -> None:
    prepare_process()
    try:
        _run(sys.argv)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the reader has left, as `head` does
        sys.exit(1)
    except Exception as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(_plain_message(error))
    gc.freeze()  # or Python would spend a tenth of a short command collecting what it is about to give back


def _run(argv: list[str]) -> None:
    if argv[1:2] == ["mcp"]:
        from rentalfin.api.bridge import main as bridge

        bridge.main(argv[2:])
        return

    import django
    from django.core.management import execute_from_command_line

    if argv[1:2] and argv[1] in _BORROWED_COMMANDS and "--help" not in argv:
        django.setup()
        from rentalfin.ops.database import prepare_database

        prepare_database(migrate_external=argv[1] == "migrate")
    execute_from_command_line(argv)


def _plain_message(error: Exception) -> str:
    from django.db import Error as DatabaseError

    if isinstance(error, RentalfinError | OSError):
        return str(error)
    if isinstance(error, DatabaseError):
        from rentalfin.ops.database import private_cluster

        # A server that stops for want of room tells most of its clients only that it has gone.
        advice = cluster.lack_of_room() if (cluster := private_cluster()) else ""
        return f"Database error: {str(error).strip()}\n{advice}".strip()
    return f"Unexpected {type(error).__name__}: {error}\nRun again with --traceback for details."
