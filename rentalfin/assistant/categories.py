"""Going through the transactions whose category is unsure, most money first. It needs no model."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from ledger.errors import refuse_unless
from ledger.scope import ForbiddenError
from rentalfin.assistant import reading, tools
from rentalfin.assistant.turn import Outcome, Reply, Turn
from rentalfin.desk import decisions
from rentalfin.reports import formats
from review.models import ReviewItem, in_queue


def _unsure(turn: Turn) -> QuerySet[ReviewItem]:
    turn.require(tools.REVIEW)
    if not turn.scope.is_accountant:
        raise ForbiddenError(_("Categories are reviewed by the accountant. You can ask for a correction."))
    return in_queue(turn.properties).filter(kind__in=["unsure_category", "unsure_credit"]).select_related("property")


def next_item(turn: Turn, skipped: list[int] | None = None, lead: str = "") -> Reply:
    left = _unsure(turn).exclude(pk__in=skipped or [])
    if not (item := left.order_by("-amount", "pk").first()):
        turn.state = {}
        return Reply(lead + _("No category is left to review."))
    turn.remember(reviewing=item.pk, skipped=skipped or [])
    facts = item.evidence
    slugs = dict.fromkeys([*facts["suggestions"].replace(",", " ").split(), facts["category"]])
    text = _("%(left)s to review. Press a category, or type its name.") % {"left": left.count()}
    about = f"“{facts['description'][:200]}” · {formats.money(item.amount, item.property.currency)}"
    buttons = [(f"file:{item.pk}:{turn.categories[slug].pk}", str(turn.categories[slug])) for slug in slugs]
    where = f"{formats.date(item.transaction.date)} · {item.property}" if item.transaction else ""
    return Reply(f"{lead}{about}\n{where}\n\n{text}", [*buttons, (f"skip:{item.pk}", _("Skip"))])


def skip(turn: Turn, pk: str) -> Reply:
    return next_item(turn, [*turn.state.get("skipped", []), reading.as_id(pk)])


def file(turn: Turn, choice: str) -> Outcome:
    pk, _colon, category_id = choice.partition(":")
    items = list(_unsure(turn).filter(pk=reading.as_id(pk)))
    category = next((each for each in turn.categories.values() if str(each.pk) == category_id), None)
    refuse_unless(items and category, _("That was settled already."))

    def change() -> Reply:
        decisions.decide(items, "file", category, user=turn.conversation.user, note=turn.agent)
        lead = _("Filed under %(category)s.") % {"category": category} + "\n\n"
        return next_item(turn, turn.state.get("skipped"), lead)

    return change


def take_answer(turn: Turn, text: str) -> Outcome | None:
    names = {name: each for slug, each in turn.categories.items() for name in (slug, str(each))}
    category = reading.exactly(text, names) if "reviewing" in turn.state else None
    return file(turn, f"{turn.state['reviewing']}:{category.pk}") if category else None
