from decimal import Decimal
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from ledger.money import CENT, split


def test_odd_cents_go_to_the_largest_remainder_and_then_the_first():
    assert split(Decimal("100.00"), [1, 1, 1]) == [Decimal("33.34"), Decimal("33.33"), Decimal("33.33")]
    assert split(Decimal("0.10"), [Fraction(1, 3), Fraction(2, 3)]) == [Decimal("0.03"), Decimal("0.07")]


@given(st.integers(-(10**12), 10**12), st.lists(st.integers(1, 1000), min_size=1, max_size=12))
def test_parts_sum_to_the_whole_and_each_is_within_a_cent(cents, weights):
    parts = split(cents * CENT, weights)
    assert sum(parts) == cents * CENT
    assert all(
        abs(int(part * 100) - Fraction(cents * w, sum(weights))) < 1 for part, w in zip(parts, weights, strict=True)
    )
