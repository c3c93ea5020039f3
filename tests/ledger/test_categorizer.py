import pytest

from ledger.categories.categorizer import Categorizer, RuleRow
from ledger.categories.learning import lesson
from ledger.categories.phrases import parse_patterns
from ledger.categories.starter import CATEGORIES, starter_rules

IDS = {"other": 0, "revenue": 8, "owner_payout": 9}


def categorizer(*rules):
    """Each rule is (position, phrases), and its place in the list is its category."""
    return Categorizer(
        [RuleRow(n, position, "debit", text, n, "high") for n, (position, text) in enumerate(rules, 1)], IDS
    )


@pytest.mark.parametrize(
    ("phrases", "matching", "not_matching"),
    [
        ("Lâmpada", "3. LAMPADAS led", "lampadario"),
        ("repar*", "Reparação", "preparo"),
        ("taxa de lixo", "taxa do lixo", "lixo e taxa"),
        ("conta/fatura luz", "Fatura de luz", "luz"),
        ("troca + bomba", "bomba (troca)", "troca de filtro"),
        ("=água", "Conta de água ref. março 03/26", "bomba d'água"),
        ("^(bomba)$", "bomba", "bombas2"),
    ],
)
def test_phrases(phrases, matching, not_matching):
    rules = categorizer((1, phrases))
    assert [rules.decide(text, is_credit=False).category_id for text in (matching, not_matching)] == [1, 0]


def test_the_lowest_position_decides_and_a_tie_that_disagrees_is_unsure():
    rules = categorizer((1, "conserto"), (2, "cloro"), (2, "lampada"), (2, "cloro gel"), (3, "piscina"))
    assert rules.decide("cloro conserto piscina", is_credit=False) == (1, 1, "high")
    assert rules.decide("cloro gel", is_credit=False) == (4, 4, "high")
    assert rules.decide("lâmpada e cloro da piscina", is_credit=False) == (3, 3, "medium")
    assert rules.suggest("lâmpada e cloro da piscina", is_credit=False) == [3, 2, 5]


def test_a_rule_past_the_limits_matches_nothing_and_spoils_no_other():
    explosive = " ".join(["b/c/f/g/h/i"] * 12)
    with pytest.raises(ValueError):  # noqa: PT011
        parse_patterns(explosive)
    rules = categorizer((1, explosive), (2, "b* + b* b*"))
    assert rules.decide("b " * 5000, is_credit=False).category_id == 2


def test_starter_rules_are_well_formed():
    for rule in starter_rules():
        assert rule.category in CATEGORIES
        patterns = parse_patterns(rule.phrases)
        assert len(patterns) == rule.phrases.count(",") + rule.phrases.count("\n") + 1
        # One letter left over from a dropped "de" or "on" would match nearly anything.
        assert all(len(p.phrases) > 1 or len(p.phrases[0]) > 1 or min(map(len, p.phrases[0][0])) > 1 for p in patterns)


def test_a_lesson_ignores_dates_and_numbers_and_is_never_generic():
    assert lesson("2. Pag. solicitado Zé da Kombi 03/26 NF 123") == lesson("ZE KOMBI abril") == "=kombi + ze"
    generic = ["Diversos", "PIX enviado 0932", "Pagamento solicitado", "Repasse reserva CA001 parc. 2", "Misc", ""]
    assert [lesson(text) for text in generic] == [""] * len(generic)
