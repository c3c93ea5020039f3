"""`serve`: the web server and the background processes, kept running."""

import datetime as dt
import errno
import ipaddress
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout
from psycopg import OperationalError

from ledger.errors import RentalfinError
from ledger.locks import Lock, locked
from rentalfin.models.upkeep import Job, Upkeep
from rentalfin.ops.database import is_in_use, private_cluster
from rentalfin.ops.heartbeat import BEAT_SECONDS
from rentalfin.ops.logs import log
from rentalfin.ops.nightly import ensure_nightly
from rentalfin.ops.supervisor import STOP_SECONDS, Child, Supervised, stop_all
from rentalfin.ops.upkeep import key_mark
from rentalfin.sync.schedule import ensure_schedule

HOST = "127.0.0.1"
DEFAULT_PORT = 8000
_DATABASE_CHECK_SECONDS = 5

BACKGROUND = [
    Child("worker", ["rentalfin", "qcluster"], is_queue=True),
    Child("chat worker", ["rentalfin", "qcluster"], is_queue=True, environment={"Q_CLUSTER_NAME": "chat"}),
    Child("chat poller", ["rentalfin", "chat"]),
]


def _web_server(host: str, port: int) -> Child:
    options = [f"--host={host}", f"--port={port}", "--blocking-threads=4", f"--workers-kill-timeout={STOP_SECONDS}"]
    return Child(
        "web server", ["granian", "--interface=wsgi", *options, "--log-level=warning", "rentalfin.wsgi:application"]
    )


def free_port(preferred: int, host: str = HOST) -> int:
    """`preferred` if nothing listens there, else any free port."""
    with _socket(host) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((host, preferred))
        except OSError as error:
            if error.errno == errno.EADDRNOTAVAIL:
                raise RentalfinError(_("%(host)s is not an address of this machine.") % {"host": host}) from error
            probe.bind((host, 0))
        port: int = probe.getsockname()[1]
        return port


def serve(port: int, on_ready: Callable[[str], None], *, host: str = HOST, background: bool = True) -> None:
    address = ipaddress.ip_address(host)
    if not address.is_loopback:
        if not settings.PUBLIC_URL:
            raise RentalfinError(_("To serve other machines, set RENTALFIN_URL to the address that people will use."))
        if not settings.SESSION_COOKIE_SECURE:
            log.warning("RENTALFIN_URL is not https, so passwords will cross the network unencrypted.")
    if port == 0:
        port = free_port(0, host)
    elif free_port(port, host) != port:
        raise RentalfinError(_("Port %(port)s is not available. Choose another with --port.") % {"port": port})
    near = host if not address.is_unspecified else HOST if address.version == 4 else "::1"
    is_local = address.is_loopback and not settings.SESSION_COOKIE_SECURE
    url = f"http://{f'[{near}]' if ':' in near else near}:{port}" if is_local else settings.PUBLIC_URL

    def announce(web_server: Supervised) -> bool:
        if web_server.deaths:
            raise RentalfinError(_("The web server could not start."))
        with _socket(near) as probe:
            if is_listening := probe.connect_ex((near, port)) == 0:
                on_ready(url)
        return is_listening

    _supervise([_web_server(host, port), *(BACKGROUND if background else [])], announce)


def work() -> None:
    """The background processes alone, for a machine that serves no pages."""
    _supervise(BACKGROUND, lambda _first: True)


def _supervise(wanted: list[Child], announce: Callable[[Supervised], bool]) -> None:
    """`announce` is given the first child until it answers that all is ready."""
    _refuse_another_key()
    with locked(Lock.SETUP):  # several machines may start at once
        ensure_schedule()
        ensure_nightly()
    connection.close()
    for stopping in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stopping) is not signal.SIG_IGN:  # as under nohup
            signal.signal(stopping, signal.default_int_handler)
    with _own_folder() as folder:
        children = [Supervised(child, folder / child.name) for child in wanted]
        try:
            is_ready, checked_at = False, time.monotonic()
            while True:
                for child in children:
                    child.tend()
                is_ready = is_ready or announce(children[0])
                if time.monotonic() - checked_at > _DATABASE_CHECK_SECONDS:
                    _revive_database()
                    checked_at = time.monotonic()
                time.sleep(0.25 if is_ready else 0.05)
        except KeyboardInterrupt:
            pass
        finally:
            stop_all(children)


@contextmanager
def _own_folder() -> Iterator[Path]:
    """The first that no other `serve` holds. One that was killed left its workers' unfinished tasks there."""
    for number in count(1):
        folder = settings.HOME / "serving" / str(number)
        try:
            held = FileLock(folder / "lock").acquire(blocking=False)
        except Timeout:
            continue
        with held:
            yield folder
            return


def _revive_database() -> None:
    try:
        if (cluster := private_cluster()) and not cluster.is_up():
            log.warning("The private database is down. Restarting it.")
            cluster.start()
    except (RentalfinError, OSError, OperationalError) as error:
        log.error("%s", error)


def _refuse_another_key() -> None:
    """A worker silently drops the tasks that were signed with another key."""
    lately = timezone.now() - dt.timedelta(seconds=2 * BEAT_SECONDS)
    strangers = Upkeep.objects.filter(job=Job.HEARTBEAT, good_at__gt=lately).exclude(key_mark=key_mark())
    if strangers.exists() and is_in_use():
        raise RentalfinError(
            _(
                "A worker with another secret key is using this database. "
                "Set RENTALFIN_SECRET_KEY to the same key on every machine."
            )
        )


def _socket(host: str) -> socket.socket:
    return socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
