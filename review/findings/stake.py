from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Protocol

from ledger.doubts import Doubt
from ledger.money import ZERO
from review.findings.texts import FINDING_KINDS

# These say how the past was altered. What is missing as a result is raised under the other kinds.
ALTERATIONS = ("statement_changed", "value_changed")
# Their amounts are estimates, or money that the owner is not short of.
_NOT_CLAIMED = frozenset({"bill_missing", "unmatched_payout", "stay_estimated", "stay_of_unknown_worth"})
EXCUSED = "excused"
# In the evidence of what is late: all that has come for the stay.
_COME = {"payout_overdue": "passed_amount", "installment_overdue": "received_amount"}


class Finding(Protocol):
    """A `Doubt`, an `ItemRow` or a `ReviewItem`."""

    @property
    def kind(self) -> str: ...
    @property
    def amount(self) -> Decimal: ...
    @property
    def evidence(self) -> Mapping[str, str]: ...
    @property
    def transaction_id(self) -> int | None: ...
    @property
    def reservation_id(self) -> int | None: ...


def lines_of(finding: Finding) -> list[int]:
    """The transactions that a finding rests on."""
    listed = map(int, finding.evidence.get("transactions", "").split())
    return sorted({*listed, *filter(None, [finding.transaction_id])})


def is_claim(finding: Finding) -> bool:
    """Whether its amount is money that the owner is short of."""
    facts = finding.evidence
    if finding.kind in ALTERATIONS:
        return Decimal(facts.get("now_amount", 0)) < Decimal(facts.get("was_amount", 0))
    return finding.kind in FINDING_KINDS and _NOT_CLAIMED.isdisjoint((finding.kind, facts.get("variant")))


def excused(kind: str, *, line: int | None = None, stay: int | None = None, come: Decimal = ZERO) -> Doubt:
    """It opens no item. It tells the queue that a finding of that kind, if there was one, ends with no money back.

    For what was late, `come` is all that has now come for the stay, and only a rise in that is money back.
    """
    return Doubt(EXCUSED, kind, come, {}, line, stay)


def came_back(was: Finding, now: Doubt | None, excuse: Doubt | None) -> Decimal:
    """How much of a finding's fall is money. What is late also falls when the source lowers what was due."""
    fall = was.amount - (now.amount if now else ZERO)
    if (name := _COME.get(was.kind, "")) in was.evidence and excuse:
        fall = min(fall, excuse.amount - Decimal(was.evidence[name]))
    elif excuse and not now:
        return ZERO
    return max(ZERO, fall)


def at_stake(findings: Iterable[Finding]) -> Decimal:
    """The total of findings in one currency, with no sum counted twice.

    Findings that share a stay or a transaction count as the largest of three views of it: what is missing, what
    the statements changed, and what the stay's value changed.
    """
    joined: dict[object, object] = {}

    def root(subject: object) -> object:
        while (parent := joined.setdefault(subject, subject)) != subject:
            joined[subject] = subject = joined[parent]
        return subject

    counted = [finding for finding in findings if finding.kind in FINDING_KINDS]
    for number, finding in enumerate(counted):
        for subject in [("stay", finding.reservation_id), *(("line", line) for line in lines_of(finding))]:
            if subject[1] is not None:
                joined[root(subject)] = root(number)

    views: dict[object, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for number, finding in enumerate(counted):
        views[root(number)][finding.kind if finding.kind in ALTERATIONS else "missing"] += finding.amount
    return sum((max(view.values()) for view in views.values()), ZERO)
