"""The web server and the background worker, as children that live and stop with this process."""

import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from django.utils.translation import gettext as _

from ledger.errors import RentalfinError
from rentalfin.sync.schedule import ensure_schedule

HOST = "127.0.0.1"
DEFAULT_PORT = 8000
_STOP_SECONDS = 20


def free_port(preferred: int) -> int:
    """`preferred` if nothing listens there, else any free port."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, preferred))
        except OSError:
            probe.bind((HOST, 0))
        port: int = probe.getsockname()[1]
        return port


def serve(port: int, on_ready: Callable[[str], None]) -> None:
    if port == 0:
        port = free_port(0)
    elif free_port(port) != port:
        raise RentalfinError(_("Port %(port)s is not available. Choose another with --port.") % {"port": port})
    ensure_schedule()
    web = ["granian", "--interface=wsgi", f"--host={HOST}", f"--port={port}", "--blocking-threads=4"]
    commands = {
        _("The web server"): [*web, "--log-level=warning", "rentalfin.wsgi:application"],
        _("The worker"): ["rentalfin", "qcluster"],
    }
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.default_int_handler)
    children = {name: subprocess.Popen([sys.executable, "-m", *command]) for name, command in commands.items()}
    try:
        ready = False
        while True:
            for name, child in children.items():
                if child.poll() is not None:
                    raise RentalfinError(_("%(name)s stopped unexpectedly.") % {"name": name})
            if not ready and (ready := _is_listening(port)):
                on_ready(f"http://{HOST}:{port}")
            time.sleep(0.5 if ready else 0.05)
    except KeyboardInterrupt:
        pass
    finally:
        _stop(list(children.values()))


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.wait(_STOP_SECONDS)
        child.kill()
