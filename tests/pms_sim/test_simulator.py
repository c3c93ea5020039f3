import datetime as dt
import json

import httpx2

from pms_sim import bills, traps
from pms_sim.folder import FolderProperty
from pms_sim.generate import generate_world
from tests.conftest import Manage

START, TODAY = dt.date(2025, 1, 1), dt.date(2026, 9, 1)


def served(seed, today, day):
    (home,) = generate_world(seed=seed, properties=1, start=START, today=today, trap_rate=0.7)
    return home.reservations(day), home.statements(day)


def test_same_seed_and_date_give_the_same_bytes_in_any_process():
    def answers(seed, hash_seed):
        runner = Manage(PYTHONHASHSEED=hash_seed)
        try:
            child = runner.start("pms_sim", "--port", 0, "--seed", seed, "--today", TODAY, "--properties", 2)
            url = child.stdout.readline().split()[-1] + "/properties"
            paths = [f"/{p['id']}/{what}" for p in httpx2.get(url).json() for what in ("reservations", "statements")]
            return [httpx2.get(url + path).content for path in paths]
        finally:
            runner.stop_all()

    first = answers(4, "1")
    assert len(first) == 4
    assert first == answers(4, "2") != answers(5, "1")


def test_a_later_today_leaves_the_past_as_it_was():
    for seed in range(10):
        assert served(seed, TODAY, TODAY) == served(seed, TODAY + dt.timedelta(400), TODAY)


def test_every_trap_is_set_and_the_bills_follow_the_seasons():
    world = generate_world(seed=1, properties=4, start=START, today=TODAY, trap_rate=0.7)
    assert set().union(*(home.traps for home in world)) == {trap.__name__ for trap in traps.TRAPS + bills.TRAPS}

    def months_with(text):
        dates = [line.wordings[0].date for line in world[0].lines if text in line.wordings[0].description]
        return sorted({date.month for date in dates if date.year == 2025})

    assert (months_with("13º"), months_with("Férias"), months_with("IPTU")) == ([11, 12], [7], list(range(2, 12)))


def test_folder_is_served_as_of_a_day_and_without_its_answers(tmp_path):
    stay = {
        "id": "a",
        "booked_at": "2026-01-10",
        "check_out": "2026-02-05",
        "after_checkout": {"id": "b"},
        "truth_schedule": [{"amount": 0.1, "paid_date": "2026-01-10"}, {"amount": 0.2, "paid_date": "2026-02-01"}],
    }
    repeated = {"date": "2026-01-20"}
    statements = {"2026-01": {"debits": [repeated]}, "2026-02": {"debits": [repeated, {"date": "2026-02-09"}]}}
    for name, content in (("meta", {}), ("reservations", [stay]), ("statements", statements)):
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    folder = FolderProperty(tmp_path)

    def listed(*day):
        return [(row["id"], row["paid_total"], len(row)) for row in folder.reservations(dt.date(2026, *day))]

    assert [listed(1, 9), listed(1, 10), listed(2, 5), listed(2, 6)] == [
        [],
        [("a", 0.1, 4)],
        [("a", 0.3, 4)],
        [("b", 0.3, 4)],
    ]
    assert folder.statements(dt.date(2026, 1, 31)) == {"2026-01": {"debits": [repeated]}}
    assert folder.statements(dt.date(2026, 2, 8))["2026-02"] == {"debits": [repeated]}
