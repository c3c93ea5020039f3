import datetime as dt
import io
import json
import logging
import os
import signal
import traceback

import httpx2
import psutil
import psycopg
import pytest
from django.db import OperationalError, connection
from django.utils import timezone
from django_q.models import OrmQ
from django_q.signing import SignedPackage

from ledger.errors import RentalfinError
from pms_sim.server import running
from rentalfin.models.upkeep import Job
from rentalfin.ops import heartbeat, serving, supervisor, upkeep
from rentalfin.ops.cluster import Cluster
from rentalfin.ops.logs import Discreet
from rentalfin.ops.public import public_address
from rentalfin.ops.supervisor import Child, Supervised, stop_all
from tests.conftest import Manage
from tests.rentalfin.sync.test_kills_and_races import count, wait_until
from tests.scripted import ScriptedPms

SLEEPER = ["timeit", "-n1", "-r1", "import subprocess; subprocess.run(['sleep', '60'])"]
QUEUE_SYNCS = "from rentalfin.sync.schedule import queue_syncs; queue_syncs()"


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def child_running(server, word):
    found = [child for child in psutil.Process(server.pid).children() if not is_gone(child) and word in child.cmdline()]
    return found[0] if found else None


def health(url):
    try:
        return httpx2.get(f"{url}/health?strict").status_code
    except httpx2.TransportError:
        return None


def start(manage):
    server = manage.start("serve", "--port", 0)
    return server, next(line for line in server.stdout if line.startswith("Admin")).split()[-1].removesuffix("/admin/")


@pytest.mark.parametrize("fault", ["death", "stall"])
def test_a_child_is_restarted_with_its_orphans_gone_and_its_tasks_put_back(db, fault, tmp_path, settings, monkeypatch):
    monkeypatch.setattr(supervisor, "FIRST_PAUSE_SECONDS", 0)
    monkeypatch.setattr(connection, "close", lambda: None)  # the test's transaction is on it
    monkeypatch.setenv(heartbeat.FOLDER_VARIABLE, str(tmp_path))
    child, broker = Supervised(Child("worker", SLEEPER, is_queue=True), tmp_path), heartbeat.Broker()
    try:
        child.tend()
        first = psutil.Process(child.process.pid)
        wait_until(first.children)
        (orphan,) = first.children()
        taken = broker.enqueue("task")
        (task_id, _), (beat_id, beat) = broker.dequeue()
        assert (task_id, SignedPackage.loads(beat)["func"]) == (taken, "rentalfin.ops.heartbeat.beat")
        OrmQ.objects.create(key="rentalfin", payload="another machine's", lock=timezone.now() + dt.timedelta(hours=1))

        settings.WORKER_STALL_SECONDS = 60
        child._pulse._changed_at -= 61
        broker.acknowledge(beat_id)
        child.tend()
        assert (child.deaths, broker.queue_size()) == (0, 0)

        if fault == "death":
            first.kill()
        else:
            child._pulse._changed_at -= 61
        wait_until(lambda: child.tend() or (child.deaths == 1 and child.process))
        wait_until(lambda: is_gone(first) and is_gone(orphan))
        assert (broker.queue_size(), broker.lock_size()) == (1, 1)
    finally:
        stop_all([child])


def test_serve_restarts_its_web_server_and_leaves_nothing_behind_when_killed(manage, tmp_path):
    manage.environment["TMPDIR"] = str(tmp_path)
    server, url = start(manage)
    wait_until(lambda: health(url) == 200)  # so a heartbeat has been through the real worker
    (web := child_running(server, "granian")).kill()
    wait_until(lambda: child_running(server, "granian") not in (None, web) and health(url) == 200)
    assert count(manage, "django_q_task") == 0
    assert count(manage, "django_q_schedule WHERE name = 'nightly' AND next_run > now()") == 1
    descendants = psutil.Process(server.pid).children(recursive=True)
    server.kill()
    assert "The web server stopped with status -9" in server.communicate(timeout=60)[1]
    wait_until(lambda: all(map(is_gone, descendants)))
    assert list(tmp_path.iterdir()) == []


def test_each_serve_has_a_folder_of_its_own_and_takes_over_that_of_one_that_is_gone(settings, tmp_path):
    settings.HOME = tmp_path
    with serving._own_folder() as first, serving._own_folder() as second:
        assert first != second
    with serving._own_folder() as later:
        assert later == first


def test_health_tells_a_load_balancer_from_a_monitor(db, client, monkeypatch):
    def statuses():
        return client.get("/health").status_code, client.get("/health?strict").status_code

    assert statuses() == (200, 503)
    upkeep.record(Job.HEARTBEAT, good=True)
    assert statuses() == (200, 200)
    upkeep.record(Job.BACKUP, good=False)
    assert statuses() == (200, 503)
    upkeep.record(Job.BACKUP, good=True)
    upkeep.record(Job.HEARTBEAT, good=True, at=timezone.now() - dt.timedelta(minutes=16))
    assert client.get("/health").json() == {"database": "ok", "backup": "ok", "verify": "never", "heartbeat": "late"}

    def down(*arguments):
        raise OperationalError

    with connection.execute_wrapper(down):
        assert statuses() == (503, 503)


def test_serve_refuses_what_would_not_work(db, settings):
    with pytest.raises(RentalfinError, match="set RENTALFIN_URL"):
        serving.serve(0, print, host="0.0.0.0")
    for url in ("books.example.com", "https://example.com/books", "https://*", "https://ana:pw@example.com"):
        with pytest.raises(RentalfinError, match="RENTALFIN_URL must be"):
            public_address(url)
    upkeep.record(Job.HEARTBEAT, good=True)
    settings.SECRET_KEY = "another machine's"
    other_machine = psycopg.connect(**connection.get_connection_params())
    with other_machine, pytest.raises(RentalfinError, match="same key on every machine"):
        serving.work()


def test_set_up_for_a_public_host_it_passes_djangos_deployment_check():
    checked = Manage(RENTALFIN_URL="https://books.example.com")("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in checked


def test_only_the_admin_may_evaluate_and_no_page_may_run_inline_scripts(db, client):
    for address, scripts in (("/admin/login/", "'self' 'unsafe-eval'"), ("/partner/login/", "'self'")):
        assert f"script-src {scripts};" in client.get(address)["Content-Security-Policy"]


def test_logs_say_where_it_failed_and_never_with_what(db, client, monkeypatch):
    guest = "Márcia " + "Toledo"

    def fail(*arguments, **options):
        raise ValueError(f"no stay for {guest}\n{guest}: - twice")

    handler = logging.StreamHandler(written := io.StringIO())
    handler.setFormatter(Discreet())
    monkeypatch.setattr(logging.root, "handlers", [handler])
    monkeypatch.setattr("rentalfin.desk.logins.pages.SetPassword.get_user", fail)
    client.raise_request_exception = False
    assert client.get("/account/link/MQ/s3cret/", {"q": guest}).status_code == 500
    try:
        fail()
    except ValueError as error:  # as django-q2 reports a task
        logging.getLogger("django-q").error(f"Failed 'sync_task' (name) - {error} : {traceback.format_exc()}")
    logged = written.getvalue()
    assert "A request to /account/link/<uidb64>/<token>/ failed" in logged
    assert "Failed 'sync_task'" in logged
    assert (logged.count("in fail\n"), logged.count("ValueError")) == (2, 2)
    assert "Toledo" not in logged
    assert "s3cret" not in logged


@pytest.mark.slow
def test_a_stalled_worker_and_a_dead_database_are_restarted(fresh_manage):
    fresh_manage.environment["RENTALFIN_STALL_SECONDS"] = "15"
    with running([pms := ScriptedPms()]) as source:
        fresh_manage("sync", "--url", source.url)
        server, url = start(fresh_manage)
        wait_until(lambda: health(url) == 200)
        cluster = child_running(server, "qcluster")
        (sentinel,) = cluster.children()
        for worker in sorted(sentinel.children(), key=lambda process: process.pid)[:2]:
            worker.suspend()
        pms.debit("2026-02-10", 10)
        fresh_manage("shell", "-c", QUEUE_SYNCS)
        wait_until(lambda: json.loads(fresh_manage("report", "balance", "--json"))["accounting"] == "-10.00")
    assert is_gone(cluster)

    pid_file = Cluster(fresh_manage.home).data / "postmaster.pid"
    os.kill(int(killed := pid_file.read_text().split()[0]), signal.SIGKILL)
    wait_until(lambda: health(url) == 200 and pid_file.read_text().split()[0] != killed)
    server.terminate()
    logged = server.communicate(timeout=60)[1]
    assert (server.returncode, "has stalled" in logged, "database is down" in logged) == (0, True, True)


@pytest.mark.slow
def test_two_worker_machines_share_the_properties_and_sync_each_once(manage, tmp_path):
    class Held(ScriptedPms):
        """Answers only once four are being asked at a time, which takes both machines' workers."""

        def statements(self, day):
            if asked is not None:
                asked.add(self.id)
                wait_until(lambda: len(asked) >= 4)
            return self.months

    asked, homes = None, [Held(f"casa-{number}") for number in range(12)]
    manage.environment |= {"RENTALFIN_SECRET_KEY": "shared" * 10, "RENTALFIN_PMS_TIMEOUT": "120"}
    with running(homes) as source:
        manage("sync", "--url", source.url)
        asked = set()
        for home in homes:
            home.debit("2026-02-10", 10)
        for machine in ("a", "b"):
            manage.environment["RENTALFIN_HOME"] = str(tmp_path / machine)
            manage.start("serve", "--only", "worker")
        manage("shell", "-c", QUEUE_SYNCS)
        wait_until(lambda: count(manage, "django_q_task WHERE success") == 12)
    assert (count(manage, "ledger_transaction"), count(manage, "ledger_batch WHERE kind = 'sync'")) == (12, 24)
    assert "whole" in manage("verify")
