"""Real processes on a database where writes commit."""

import datetime as dt
import json
import time
from decimal import Decimal

import psycopg
import pytest

from pms_sim.generate import generate_world
from pms_sim.key import answer_key
from pms_sim.server import running
from tests.conftest import connect

START, MIDDLE, TODAY = dt.date(2025, 1, 1), dt.date(2025, 11, 1), dt.date(2026, 9, 1)
WRITTEN_IN_ORDER = [
    "ledger_transaction",
    "ledger_historicaltransaction",
    "ledger_posting",
    "ledger_echo",
    "reservations_reservation",
    "reservations_installment",
    "reservations_guestpayment",
    "reservations_staylink",
    "review_historicalreviewitem",
]


@pytest.fixture
def server():
    with running(generate_world(seed=11, properties=2, start=START, today=TODAY, trap_rate=0.7)) as server:
        yield server


def assert_books_equal_key(manage, server, days):
    keys = {name: answer_key(home, days) for name, home in server.properties.items()}
    for row in json.loads(manage("report", "balance", "--json"))["properties"]:
        key = keys[row["property"]]
        figures = [Decimal(row[name]) * 100 for name in ("accounting", "confirmed", "projected")]
        assert figures == [key.accounting, key.confirmed, key.projected]
    assert count(manage, "ledger_transaction WHERE status = 'posted'") == sum(
        len(k.transactions) for k in keys.values()
    )
    assert count(manage, "ledger_historicaltransaction WHERE history_type = '+'") == count(manage, "ledger_transaction")
    assert count(manage, "reservations_reservation") == sum(key.stays for key in keys.values())


def count(manage, rows):
    return manage.sql.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def waiting_for_a_lock(manage):
    return count(manage, "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")


def test_a_sync_killed_before_each_of_its_writes_loses_and_doubles_nothing(manage, server):
    manage("sync", "--url", server.url, "--as-of", MIDDLE)
    before = [count(manage, table) for table in WRITTEN_IN_ORDER]
    for table in WRITTEN_IN_ORDER:
        with connect(manage.database) as blocker, blocker.transaction():
            blocker.execute(f"LOCK {table} IN SHARE MODE")
            child = manage.start("sync")
            wait_until(lambda: waiting_for_a_lock(manage))
            child.kill()
            child.communicate()
        wait_until(lambda: not count(manage, "pg_locks WHERE locktype = 'advisory'"))
        assert [count(manage, table) for table in WRITTEN_IN_ORDER] == before

    manage("sync")
    assert_books_equal_key(manage, server, [MIDDLE, TODAY])
    assert count(manage, "ledger_batch WHERE status = 'interrupted'") == len(WRITTEN_IN_ORDER)


@pytest.mark.slow
def test_a_replay_killed_again_and_again_ends_like_one_that_was_not(manage, server):
    replay = ("sync", "--url", server.url, "--replay", "--step-days", 30)
    for requests in (2, 3, 9, 10, 23, 24, 31):
        target = len(server.log) + requests
        child = manage.start(*replay)
        wait_until(lambda: len(server.log) >= target or child.poll() is not None)  # noqa: B023
        child.kill()
        child.communicate()
    manage(*replay)
    assert_books_equal_key(manage, server, [START + dt.timedelta(day) for day in range(0, 601, 30)] + [TODAY])


def test_syncs_at_once_lose_and_double_nothing(manage, server):
    with connect(manage.database) as blocker, blocker.transaction():
        blocker.execute("LOCK ledger_posting IN SHARE MODE")
        children = [manage.start("sync", "--url", server.url) for _ in range(3)]
        wait_until(lambda: count(manage, "ledger_batch") and waiting_for_a_lock(manage) == 3)
    assert [(child.communicate()[1], child.returncode) for child in children] == [("", 0)] * 3
    assert_books_equal_key(manage, server, [TODAY])
    assert (count(manage, "ledger_workspace"), count(manage, "ledger_source")) == (1, 2)


def test_a_write_that_races_a_close_is_refused(manage, server):
    manage("sync", "--url", server.url)
    with connect(manage.database) as closer, connect(manage.database) as writer:
        closer.execute("BEGIN")
        closer.execute(
            "INSERT INTO ledger_closedmonth (property_id, month) SELECT id, '2026-03-01' FROM ledger_property"
        )
        writer.pgconn.send_query(b"UPDATE ledger_transaction SET description = '' WHERE date = '2026-03-05'")
        wait_until(lambda: waiting_for_a_lock(manage))
        closer.execute("COMMIT")
        result = writer.pgconn.get_result()
        writer.pgconn.get_result()
    assert result.status == psycopg.pq.ExecStatus.FATAL_ERROR
    assert b"2026-03 is closed" in result.error_message
