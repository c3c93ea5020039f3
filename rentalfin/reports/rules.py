"""What a category rule would change, and the rules that people's decisions suggest."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import TruncMonth
from pydantic import BaseModel, Field

from ledger.categories.categorizer import Categorizer, RuleRow
from ledger.categories.learning import OWN_RULE_POSITION, PersonsDecision, proposals
from ledger.categories.store import load_categorizer
from ledger.choices import Confidence, Direction, TransactionStatus
from ledger.models import ClosedMonth, Property, Transaction
from ledger.rows import NEW
from ledger.store import load_categories
from rentalfin.reports.base import Report, consistent
from rentalfin.reports.freshness import report_day

MAX_EXAMPLES = 10
MAX_PROPOSALS = 20


class Example(BaseModel):
    description: str
    category: str = Field(description="Where it is filed now.")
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
            candidates.values_list("description", "category", "confidence", "property").annotate(Count("pk")),
        )
    )


def changed_by(rule: RuleRow, categorizer: Categorizer, filed: list[Filed]) -> Iterator[Filed]:
    """`categorizer` has `rule` among its own."""
    for row in filed:
        decision = categorizer.decide(row.description, is_credit=rule.direction == Direction.CREDIT)
        if decision.rule_id == rule.id and (decision.category_id, decision.confidence) != row[1:3]:
            yield row


def preview(workspace_id: int, rule: RuleRow, filed: list[Filed]) -> Preview:
    categories = load_categories(workspace_id)
    slugs = {category.id: category.slug for category in categories}
    counts: Counter[tuple[str, int]] = Counter()
    for row in changed_by(rule, load_categorizer(workspace_id, categories, rule), filed):
        counts[row[:2]] += row.transactions
    commonest = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:MAX_EXAMPLES]
    return Preview(
        phrases=rule.phrases,
        type=Direction(rule.direction),
        category=slugs[rule.category_id],
        changes=sum(counts.values()),
        examples=[Example(description=text, category=slugs[now], transactions=n) for (text, now), n in commonest],
    )


def own_rule(direction: str, phrases: str, category_id: int) -> RuleRow:
    return RuleRow(NEW, OWN_RULE_POSITION, direction, phrases, category_id, Confidence.HIGH)


@consistent
def proposed_rules(properties: list[Property]) -> ProposedRules:
    day, freshness = report_day(properties)
    transactions = Transaction.objects.filter(property__in=properties)
    decided = transactions.filter(
        categorized_by_person=True, status=TransactionStatus.POSTED, statement_month__isnull=False
    )
    decisions = [
        PersonsDecision(description, amount > 0, category_id)
        for description, amount, category_id in decided.order_by("pk").values_list("description", "amount", "category")
    ]
    rules = []
    if decisions:
        workspace_id = properties[0].workspace_id
        found = proposals(decisions, load_categorizer(workspace_id, load_categories(workspace_id)))[:MAX_PROPOSALS]
        directions = {proposal: Direction.CREDIT if proposal.is_credit else Direction.DEBIT for proposal in found}
        filed = {direction: refilable(transactions, direction) for direction in set(directions.values())}
        for proposal, direction in directions.items():
            shown = preview(workspace_id, own_rule(direction, proposal.word, proposal.category_id), filed[direction])
            rules.append(ProposedRule(**dict(shown), decisions=proposal.decisions))
    return ProposedRules(as_of=day, freshness=freshness, rules=rules)
