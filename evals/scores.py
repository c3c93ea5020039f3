from collections.abc import Iterable
from typing import NamedTuple


class Score(NamedTuple):
    name: str
    total: int
    misses: list[str]  # one line for each case that went wrong
    pass_share: float = 1.0

    @property
    def right(self) -> int:
        return self.total - len(self.misses)

    @property
    def passed(self) -> bool:
        """Nothing measured is never a pass."""
        return self.total > 0 and self.right >= self.pass_share * self.total


def compare(name: str, cases: Iterable[tuple[object, object, object]], pass_share: float = 1.0) -> Score:
    """Each case is a label, what was expected and what came out."""
    cases = list(cases)
    misses = [f"{label}: expected {expected}, got {got}" for label, expected, got in cases if expected != got]
    return Score(name, len(cases), misses, pass_share)
