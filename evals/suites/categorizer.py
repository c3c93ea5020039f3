from collections.abc import Callable, Iterator

from evals.cases import SETS, load_cases
from evals.memory_books import starter_categorizer, starter_chart
from evals.scores import Score, compare
from ledger.choices import Confidence

FILED_MARK = 0.80
CONFIDENT_MARK = 0.98

_MUST_BE_EXACT = {
    "7. ÁGUA": "water",
    "Salário": "staff",
    "Pag. solicitado": "owner_payout",
    "2. Pagamento Solicitado 03/2026": "owner_payout",
    "Pag. solicitado Gás": "gas",
    "Pag. solicitado Fulano": None,
    "Conserto do filtro da piscina": "maintenance",
    "Cloro e lâmpadas": None,
    "Diversos": None,
}


def filer() -> Callable[[str], tuple[str, bool]]:
    """Files a debit by the starter rules alone. Gives its category, and whether that is sure."""
    slugs, categorizer = {row.id: row.slug for row in starter_chart().categories}, starter_categorizer()

    def file(description: str) -> tuple[str, bool]:
        decision = categorizer.decide(description, is_credit=False)
        return slugs[decision.category_id], decision.confidence == Confidence.HIGH

    return file


def categorizer() -> Iterator[Score]:
    file = filer()

    def if_sure(description: str) -> str | None:
        category, is_sure = file(description)
        return category if is_sure else None

    yield compare(
        "categorizer: fixed cases", ((text, wanted, if_sure(text)) for text, wanted in _MUST_BE_EXACT.items())
    )
    for which in SETS:
        cases = [
            (c["description"], c["category"], if_sure(c["description"])) for c in load_cases("descriptions", which)
        ]
        yield compare(f"categorizer, {which}: filed rightly with no review", cases, FILED_MARK)
        yield compare(f"categorizer, {which}: sure answers that are right", (c for c in cases if c[2]), CONFIDENT_MARK)
