"""The pure plan for statements, with no database."""

import datetime as dt
import itertools
from collections import Counter
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.categories.categorizer import Categorizer
from ledger.entries import Chart
from ledger.statements.identity import match_lines
from ledger.statements.lines import Line, Statements, line_key
from ledger.statements.plan import Reading, follow_statements

MONTHS = [dt.date(2026, month, 1) for month in (1, 2, 3)]


def follower():
    ids, stored = itertools.count(1), ([], [])
    reading = Reading(
        chart=Chart(1, [], {}, {}),
        categorizer=Categorizer([], {"other": 1, "revenue": 2}),
        source_id=1,
        batch_id=1,
        today=MONTHS[-1],
        reserve_ids=lambda count: list(itertools.islice(ids, count)),
    )

    def follow(lines):
        nonlocal stored
        plan = follow_statements(
            match_lines(*stored, Statements(MONTHS[0], MONTHS[-1], lines), accept_losses=True), reading
        )
        stored = plan.entries, plan.echoes
        return plan

    return follow


def posted(plan):
    return Counter(line_key(entry) for entry in plan.entries if entry.status == "posted")


def lines(months):
    return st.builds(
        Line,
        st.sampled_from(months),
        st.sampled_from([dt.date(2026, 1, 5), dt.date(2026, 1, 6)]),
        st.sampled_from([Decimal(-10), Decimal(-20), Decimal(10)]),
        st.sampled_from(["Gás", "1. Gás", "2. gas", "Luz"]),
    )


@settings(max_examples=300)
@given(st.lists(lines(MONTHS), max_size=12), st.integers(1, 4))
def test_as_lines_arrive_each_counts_as_often_as_its_fullest_statement_lists_it(arriving, step):
    follow = follower()
    for count in range(0, len(arriving) + step, step):
        plan = follow(arriving[:count])
    expected = Counter()
    for month in MONTHS:
        expected |= Counter(line_key(line) for line in arriving if line.month == month)
    assert posted(plan) == expected


@settings(max_examples=300)
@given(st.lists(st.lists(lines(MONTHS[:1]), max_size=6), min_size=1, max_size=5))
def test_however_one_statement_is_edited_the_books_equal_its_last_version(versions):
    follow = follower()
    for version in versions:
        assert posted(follow(version)) == Counter(map(line_key, version))


@settings(max_examples=300)
@given(st.lists(st.lists(lines(MONTHS), max_size=8), min_size=1, max_size=4))
def test_the_same_answer_again_changes_nothing(answers):
    follow = follower()
    for answer in answers:
        first, second = follow(answer), follow(answer)
        assert (second.entries, second.echoes) == (first.entries, first.echoes)
