"""A person's decisions about categories, and what the workspace learns from them."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from ledger import bulk
from ledger.categories.categorizer import RuleRow
from ledger.categories.learning import LEARNED_POSITION, lesson
from ledger.categories.phrases import MAX_PHRASE_WORDS, MAX_SPELLINGS, parse_patterns
from ledger.categories.store import load_categorizer
from ledger.categories.unsure import refiled
from ledger.choices import Confidence, Direction, TransactionStatus
from ledger.errors import RentalfinError
from ledger.locks import Lock, lock_until_commit
from ledger.models import Category, Rule, Source, Transaction
from ledger.scope import NotFoundError, Scope
from ledger.store import load_categories
from rentalfin.reports import rules
from rentalfin.sync.edits import editing


def find_category(scope: Scope, slug: str) -> Category:
    if category := scope.of(Category).filter(slug=slug).first():
        return category
    known = ", ".join(scope.of(Category).order_by("slug").values_list("slug", flat=True))
    raise NotFoundError(_("There is no category “%(slug)s”. There are: %(known)s.") % {"slug": slug, "known": known})


@transaction.atomic
def categorize(*, record: Transaction, category: Category, reason: str, user: User | None = None) -> Rule | None:
    """File one transaction. Returns the rule learned from it, unless its description is generic."""
    lock_until_commit(Lock.RULES, category.workspace_id)
    if record.property.workspace_id != category.workspace_id:
        raise RentalfinError(_("That category belongs to another workspace."))
    with editing(record.source, reason, user) as edit:
        entry = edit.entry(record.pk)
        if entry.status != TransactionStatus.POSTED:
            raise RentalfinError(_("Transaction %(id)s is not posted.") % {"id": entry.id})
        edit.revise(
            entry, category_id=category.pk, rule_id=None, confidence=Confidence.HIGH, categorized_by_person=True
        )

    if not (phrases := lesson(entry.source_description)):
        return None
    direction = Direction.CREDIT if entry.amount > 0 else Direction.DEBIT
    same = {"workspace_id": category.workspace_id, "direction": direction, "phrases": phrases, "learned": True}
    rule = Rule.objects.filter(**same).first() or Rule(**same, position=LEARNED_POSITION, confidence=Confidence.HIGH)
    rule.category, rule.is_active = category, True
    # What rules filed with confidence in the past stays: the decision holds from now on.
    unsure = Transaction.objects.filter(property__workspace=category.workspace_id).exclude(confidence=Confidence.HIGH)
    _save_and_refile(rule, unsure, reason, user)
    return rule


def check_phrases(phrases: str) -> None:
    try:
        patterns = parse_patterns(phrases)
    except ValueError as error:
        message = _("A rule may have %(words)s words in a phrase, and %(spellings)s spellings in all.")
        raise RentalfinError(message % {"words": MAX_PHRASE_WORDS, "spellings": MAX_SPELLINGS}) from error
    if not patterns:
        raise RentalfinError(_("The rule has no word to look for."))


@transaction.atomic
def add_rule(*, category: Category, direction: str, phrases: str, user: User | None = None) -> Rule:
    """Add a rule ahead of the starter ones, and refile what its preview showed."""
    check_phrases(phrases)
    lock_until_commit(Lock.RULES, category.workspace_id)
    row = rules.own_rule(direction, phrases, category.pk)
    same = {"workspace_id": category.workspace_id, "direction": direction, "phrases": phrases, "position": row.position}
    rule = Rule.objects.filter(**same).first() or Rule(**same, confidence=row.confidence)
    rule.category, rule.is_active = category, True
    reason = _("New rule: %(phrases)s") % {"phrases": phrases}
    _save_and_refile(rule, Transaction.objects.filter(property__workspace=category.workspace_id), reason, user)
    return rule


def _save_and_refile(rule: Rule, candidates: QuerySet[Transaction], reason: str, user: User | None) -> None:
    vars(rule).update(_history_user=user, _change_reason=reason)
    rule.save()
    (row,) = bulk.load(Rule, RuleRow, "id = %s", rule.pk)
    categorizer = load_categorizer(rule.workspace_id, load_categories(rule.workspace_id))
    changed = list(rules.changed_by(row, categorizer, rules.refilable(candidates, rule.direction)))
    for property_id in sorted({filed.property_id for filed in changed}):
        own = {filed[:3] for filed in changed if filed.property_id == property_id}
        _refile(Source.objects.filter(property=property_id).earliest("pk"), own, rule.direction, reason, user)


def _refile(
    source: Source, filed: Collection[tuple[str, int, str]], direction: str, reason: str, user: User | None
) -> None:
    with editing(source, reason, user) as edit:
        edit.entries = [
            refiled(entry, edit.books.chart, edit.books.categorizer)
            if (entry.description, entry.category_id, entry.confidence) in filed
            and (entry.amount > 0) == (direction == Direction.CREDIT)
            else entry
            for entry in edit.entries
        ]
