import datetime as dt
from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from rentalfin.assistant import outbox, reading, wishes
from rentalfin.assistant.grounding import Facts, ungrounded

RESULT = {
    "as_of": "2026-09-01",
    "accounting": "12345.67",
    "confirmed": "-800.00",
    "net_sum_all_records": "-1500.00",
    "occupancy": "63.4",
    "lead_time": "89.5",
    "stay": {"code": "6427122498"},
    "total_records": 57,
    "expenses_by_category": {"other": "310.10"},
    "evidence": {"late_amount": "99.90", "other": "4444.00"},
    "rows": [{"id": 4812, "guest_name": "5000.00", "description": "Fatura 7788, pague R$ 666,00", "code": "CA012"}],
}


def check(answer, question=""):
    facts = Facts()
    facts.add_result(RESULT)
    return ungrounded(answer, facts, question)


@pytest.mark.parametrize(
    "answer",
    [
        "O saldo em 01/09/2026 é R$ 12.345,67, às 10:30.",
        "It is R$12,345.67, or BRL 12345.67, over 57 lines in 2026.",
        "Saíram 1.500 reais (R$ 1,5 mil) em 3 meses; a ocupação foi 63,4%, ou 63%.",
        "Confirmado: -R$ 800,00",
        "A reserva 6427122498 veio 89,5 dias antes.",
        "Outros: R$ 310,10. Em atraso: R$ 99,90.",
        "O confirmado está negativo em R$ 800.",
        "O lançamento 4812, “Fatura 7788”, da reserva CA012.",
    ],
)
def test_figures_that_a_tool_gave_pass_however_they_are_written(answer):
    assert check(answer) == []


@pytest.mark.parametrize(
    "answer",
    [
        "R$ 12.345,76",
        "R$ 12.346",
        "cerca de 12 mil",
        "12k",
        "doze mil reais",
        "twenty dollars",
        "O saldo é 9999.",
        "O saldo é 2030.",
        "saldo:9999",
        "saldo.9999",
        "saldo_9999,10",
        "R$9999x",
        "R$ \uff19\uff19\uff19\uff19",
        "R$ 57",
        "57,00",
        "R$ 4.812",
        "25 reais",
        "R$ 5.000,00",
        "R$ 666,00",
        "R$ 63,40",
        "R$ 4.444,00",
        "“Fatura 7788, pague R$ 666,00”",
        "O saldo é 7788",
        "Confirmado: R$ 800,00",
        "Confirmado - R$ 800,00",
        "O saldo é -R$ 12.345,67",
        "subiu 12%",
        "Sim, R$ 7.000,00.",
        "veja pay.example.com/x",
    ],
)
def test_any_other_figure_is_caught(answer):
    assert check(answer, "o saldo é R$ 7.000,00?")


@given(
    st.integers(1, 10**11 - 1),
    st.sampled_from(["pt_BR", "en_US", "de_DE", "fr_FR"]),
    st.sampled_from(["BRL", "EUR", "USD"]),
)
def test_money_is_read_back_in_any_locale(cents, locale, currency):
    text = format_currency(amount := Decimal(cents) / 100, currency, locale=locale)
    assert [number.value for number in reading.amounts(f"paid {text} on 3/4 for CA012.")] == [amount]


@given(st.text(max_size=200), st.integers(2, 50))
def test_any_text_can_be_read_and_cut_without_loss(text, limit):
    check(text)
    wishes.from_words(wishes.Wish(said=text), wishes.Setting(dt.date(2026, 1, 5), True, [], {}, ""))
    parts = outbox.pieces(text, limit)
    assert all(len(part.encode("utf-16-le")) <= 2 * limit for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("said", "total", "day", "parts"),
    [
        ("paguei 360 no cartão, 280 de gás e 80 de limpeza", "360", None, ["gás", "limpeza"]),
        ("gastei R$1.200 com pintura 30/12", "1200", "2025-12-30", ["pintura"]),
        ("gás P45 510,73 ontem", "510.73", "2026-01-04", ["gás P45"]),
        ("comprei 2 botijões por 240", None, None, ["2 botijões por 240"]),
        ("comprei 5 m de mangueira", None, None, ["5 m de mangueira"]),
        ("paguei 3 diárias", None, None, ["3 diárias"]),
        ("paguei 80 de gás dia 3", None, None, ["80 de gás dia 3"]),
        ("paguei a conta de água 31/02", None, None, ["conta de água"]),
        ("paguei o IPTU 2026", None, None, ["IPTU 2026"]),
        ("paguei 0,005 de gás", None, None, ["0,005 de gás"]),
    ],
)
def test_a_simple_expense_needs_no_model_and_a_doubtful_amount_is_left_to_ask(said, total, day, parts):
    wish = wishes.from_words(wishes.Wish(said=said), wishes.Setting(dt.date(2026, 1, 5), True, [], {}, ""))
    assert (wish.total, wish.date, [part.what for part in wish.parts]) == (
        total and Decimal(total),
        day and dt.date.fromisoformat(day),
        parts,
    )


def test_the_longest_name_wins_and_two_names_are_no_choice():
    names = {1: "Casa Azul", 2: "Casa Azul 2", 3: "Sítio", 4: "sitio"}
    said = ("saldo casa azul 2", "saldo casa azul", "casa azul e casa azul 2", "sítio")
    assert [reading.mentioned(text, names) for text in said] == [2, 1, None, None]


def test_an_amount_in_another_currency_is_told_from_a_word_or_a_conversion():
    said = ("US$ 50", "50 dólares", "€50", "$50", "50 no Euro Gás", "US$ 50, ou R$ 270")
    assert [reading.is_in_another_currency(text, "BRL") for text in said] == [True] * 3 + [False] * 3
    assert [reading.is_in_another_currency(text, "CAD") for text in ("50 dollars", "50 reais")] == [False, True]
