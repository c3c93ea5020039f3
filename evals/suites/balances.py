import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

from evals.books import ScratchBooks, scratch_books
from evals.scores import Score, compare
from pms_sim.generate import generate_world
from pms_sim.key import Answer, answer_key

_START, _STEP_DAYS, _STEPS = dt.date(2025, 1, 1), 60, 10


@contextmanager
def replayed(seed: int) -> Iterator[tuple[ScratchBooks, Answer]]:
    """A simulated history full of traps, replayed, and its answer key."""
    days = [_START + dt.timedelta(days=_STEP_DAYS * step) for step in range(_STEPS + 1)]
    (home,) = generate_world(seed=seed, properties=1, start=_START, today=days[-1], trap_rate=0.7)
    with scratch_books(home) as books:
        books.sync(step_days=_STEP_DAYS)
        yield books, answer_key(home, days)


def balances() -> Iterator[Score]:
    cases: list[tuple[str, int, object]] = []
    for seed in (201, 202):
        with replayed(seed) as (books, key):
            balance, listed = books.report("balance"), books.report("transactions", limit=1)
        cases.append((f"seed {seed}, transactions", len(key.transactions), listed["total_records"]))
        for name in ("accounting", "confirmed", "projected"):
            cases.append((f"seed {seed}, {name}", getattr(key, name), Decimal(balance[name]) * 100))
    yield compare("balances: against the answer key", cases)
