"""What a category rule would change, and the rules that people's decisions suggest."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import TruncMonth
from pydantic import BaseModel, Field

from ledger.bulk import fetch
from ledger.categories.categorizer import Categorizer, Decision, RuleRow
from ledger.categories.learning import OWN_RULE_POSITION, PersonsDecision, Proposal, proposals
from ledger.categories.store import load_categorizer
from ledger.choices import Confidence, Direction, TransactionStatus
from ledger.models import ClosedMonth, Property, Rule, Transaction
from ledger.rows import NEW
from ledger.store import load_categories
from rentalfin.reports.base import Report, consistent
from rentalfin.reports.freshness import report_day

MAX_EXAMPLES = 10
MAX_PROPOSALS = 20


class Example(BaseModel):
    description: str
    category: str = Field(description="Where it is filed now.")
    becomes: str
    transactions: int


class Preview(BaseModel):
    phrases: str
    type: Direction
    category: str
    changes: int = Field(description="Transactions that it would refile or make sure. A person's decisions stay.")
    examples: list[Example]


class ProposedRule(Preview):
    decisions: int


class ProposedRules(Report):
    rules: list[ProposedRule]


class Filed(NamedTuple):
    description: str
    category_id: int
    confidence: str
    rule_id: int | None
    property_id: int
    transactions: int


def refilable(transactions: QuerySet[Transaction], direction: str) -> list[Filed]:
    """The descriptions that rules may still file, and where they are now."""
    closed = ClosedMonth.objects.filter(property=OuterRef("property"), month=OuterRef("month"))
    candidates = (
        transactions.filter(Q(amount__gt=0) if direction == Direction.CREDIT else Q(amount__lt=0))
        .filter(status=TransactionStatus.POSTED, categorized_by_person=False, edited=False)
        .alias(month=TruncMonth("date"))
        .exclude(Exists(closed))
    )
    return list(
        map(
            Filed._make,
            candidates.values_list("description", "category", "confidence", "rule", "property").annotate(Count("pk")),
        )
    )


def row_of(rule: Rule) -> RuleRow:
    """An inactive rule matches nothing."""
    phrases = rule.phrases if rule.is_active else ""
    return RuleRow(
        rule.pk or NEW, rule.position, rule.direction, phrases, rule.category_id, rule.confidence, rule.learned
    )


def changed_by(rule: RuleRow, categorizer: Categorizer, filed: list[Filed]) -> Iterator[tuple[Filed, Decision]]:
    """What the rule now files, or filed and no longer does. `categorizer` has it among its own."""
    for row in filed:
        decision = categorizer.decide(row.description, is_credit=rule.direction == Direction.CREDIT)
        if rule.id in (decision.rule_id, row.rule_id) and (decision.category_id, decision.confidence) != row[1:3]:
            yield row, decision


def preview(workspace_id: int, rule: RuleRow, filed: list[Filed]) -> Preview:
    categories = load_categories(workspace_id)
    slugs = {category.id: category.slug for category in categories}
    counts: Counter[tuple[str, str, str]] = Counter()
    for row, decision in changed_by(rule, load_categorizer(workspace_id, categories, rule), filed):
        counts[row.description, slugs[row.category_id], slugs[decision.category_id]] += row.transactions
    commonest = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:MAX_EXAMPLES]
    return Preview(
        phrases=rule.phrases,
        type=Direction(rule.direction),
        category=slugs[rule.category_id],
        changes=sum(counts.values()),
        examples=[Example(description=text, category=a, becomes=b, transactions=n) for (text, a, b), n in commonest],
    )


def preview_of(rule: Rule) -> Preview:
    transactions = Transaction.objects.filter(property__workspace=rule.workspace_id)
    return preview(rule.workspace_id, row_of(rule), refilable(transactions, rule.direction))


class Record(NamedTuple):
    fired: int
    overruled: int


def track_records(workspace_id: int) -> dict[int, Record]:
    """For each rule, the transactions that it filed, and those of them that a person then filed elsewhere."""
    return {rule_id: Record(*counts) for rule_id, *counts in fetch(_TRACK_RECORDS, {"workspace": workspace_id})}


_TRACK_RECORDS = """
    SELECT rule_id, sum(lines)::int, sum(overruled)::int FROM (
        SELECT rule_id, count(*) AS lines, 0 AS overruled FROM ledger_transaction
        WHERE property_id IN (SELECT id FROM ledger_property WHERE workspace_id = %(workspace)s) GROUP BY 1
        UNION ALL
        SELECT was.rule_id, 1, (was.category_id <> now.category_id)::int FROM ledger_transaction now, LATERAL (
            SELECT rule_id, category_id FROM ledger_historicaltransaction
            WHERE id = now.id AND NOT categorized_by_person ORDER BY history_id DESC LIMIT 1
        ) was
        WHERE now.categorized_by_person
            AND property_id IN (SELECT id FROM ledger_property WHERE workspace_id = %(workspace)s)
    ) filed WHERE rule_id IS NOT NULL GROUP BY 1
"""


def proposals_for(properties: list[Property]) -> list[Proposal]:
    decided = Transaction.objects.filter(
        property__among=properties,
        categorized_by_person=True,
        status=TransactionStatus.POSTED,
        statement_month__isnull=False,
    )
    decisions = [
        PersonsDecision(description, amount > 0, category_id)
        for description, amount, category_id in decided.order_by("pk").values_list("description", "amount", "category")
    ]
    if not decisions:
        return []
    workspace_id = properties[0].workspace_id
    return proposals(decisions, load_categorizer(workspace_id, load_categories(workspace_id)))[:MAX_PROPOSALS]


@consistent
def proposed_rules(properties: list[Property]) -> ProposedRules:
    day, freshness = report_day(properties)
    directions = {each: Direction.CREDIT if each.is_credit else Direction.DEBIT for each in proposals_for(properties)}
    transactions = Transaction.objects.filter(property__among=properties)
    filed = {direction: refilable(transactions, direction) for direction in set(directions.values())}
    rules = []
    for proposal, direction in directions.items():
        rule = RuleRow(NEW, OWN_RULE_POSITION, direction, proposal.word, proposal.category_id, Confidence.HIGH)
        shown = preview(properties[0].workspace_id, rule, filed[direction])
        rules.append(ProposedRule(**dict(shown), decisions=proposal.decisions))
    return ProposedRules(as_of=day, freshness=freshness, rules=rules)
