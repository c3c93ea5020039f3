import datetime as dt
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evals.suites.findings import doubts_in_case
from ledger.doubts import Doubt
from ledger.months import add_months
from review.findings.stake import at_stake
from review.findings.texts import TEXTS, VARIANTS

COMMISSION, PAYOUT, INSTALLMENT = "commission_overcharged", "payout_overdue", "installment_overdue"
DOUBLE, MISSING, UNLISTED = "double_charge", "bill_missing", "stay_without_income"


def stay(code="CA001", gross=1000, commission=150, **changes):
    net = changes.pop("net", gross - (commission or 0))
    dates = {"booked_at": "2026-02-01", "check_in": "2026-03-10", "check_out": "2026-03-15"}
    money = {"gross_value": gross, "commission": commission, "net_value": net, "paid_total": net}
    return {"id": code, "code": code, "guest_name": "Rui Melo", "status": "booked", **dates, **money, **changes}


def later(month, code, **changes):
    return stay(code, check_in=f"2026-{month}-10", check_out=f"2026-{month}-15", guest_name=f"Ana {code}", **changes)


def case(lines="", stays=(), today="2026-08-01", seen=(), earlier=(), **meta):
    """Lines are "03-10 -150 Faxina; ...", in 2026 unless a year is given."""
    statements = {}
    for day, value, text in (line.split(maxsplit=2) for line in lines.split(";") if line):
        day = f"2026-{day}"[-10:]
        side = statements.setdefault(day[:7], {"debits": [], "credits": []})["debits" if value[0] == "-" else "credits"]
        side.append({"date": day, "description": text, "value": abs(float(value))})
    meta = {"history_start": "2025-01-01", "commission_rate": 0.15, **meta}
    answer = {"today": today, "meta": meta, "reservations": list(stays), "statements": statements}
    return answer | {"seen": list(seen), "earlier": list(earlier)}


def found(*arguments, **options):
    doubts = doubts_in_case(case(*arguments, **options))
    assert all(map(sentence, (doubt for doubt in doubts if doubt.kind in TEXTS)))
    return sorted((doubt.kind, float(doubt.amount)) for doubt in doubts)


def sentence(doubt):
    return VARIANTS.get(doubt.evidence.get("variant"), TEXTS[doubt.kind][1]) % doubt.evidence


def monthly(rest, months, day=10):
    """Month 1 is January 2026, and month 0 the December before."""
    return "".join(f"{add_months(dt.date(2026, 1, 1), month - 1).replace(day=day)} {rest};" for month in months)


def every(days, count, rest):
    return "".join(f"{dt.date(2026, 5, 4) + dt.timedelta(int(days * visit))} {rest};" for visit in range(count))


PASSED = "03-16 850 Repasse CA001;"
GROSS = "03-16 1000 Repasse CA001;"
RAISED = [{"commission_rate": 0.15}, {"starts_on": "2026-03-01", "commission_rate": 0.2}]


@pytest.mark.parametrize(
    ("lines", "stays", "meta", "excess"),
    [
        ("03-16 820 Repasse CA001", [stay(commission=180)], {}, 30),
        ("03-16 849.5 Repasse CA001", [stay(commission=150.5)], {}, 0),
        ("03-16 820 Repasse CA001", [stay(commission=180)], {"commission_rate": None}, 0),
        ("03-16 820 Repasse CA001", [stay(commission=180)], {"start_date": "2026-04-01"}, 0),
        ("", [stay(commission=180, status="cancelled", paid_total=0)], {}, 0),
        ("03-16 800 Repasse CA001", [stay(commission=200)], {"terms": RAISED}, 50),
        ("03-16 800 Repasse CA001", [stay(commission=200, booked_at="2026-03-01")], {"terms": RAISED}, 0),
        ("03-16 750 Repasse CA001", [stay(net=750)], {}, 0),
        ("03-16 750 Repasse CA001", [stay(net=750)], {"base": "after_fees"}, 15),
        (PASSED, [stay()], {"base": "net"}, 22.5),
        ("03-16 800 Repasse CA001", [stay(net=800), later("09", "CA002"), later("10", "CA003")], {}, 50),
        (GROSS + "03-17 -150 Comissão CA001", [stay()], {}, 0),
        (GROSS + "03-17 -200 Comissão CA001", [stay()], {}, 50),
        (GROSS + "03-17 -200 Comissão CA001", [stay(commission=200)], {}, 50),
        (GROSS + "03-17 -150 Comissão CA001;03-19 -150 Comissão CA001", [stay()], {}, 150),
        (PASSED + "03-17 -150 Comissão CA001", [stay()], {}, 150),
        ("02-05 500 Repasse CA009;02-05 -150 Comissão CA009", [later("09", "CA009", paid_total=425)], {}, 0),
        (GROSS + "03-17 -200 Comissão CA001;04-02 50 Estorno de comissão reserva CA001", [stay()], {}, 0),
        ("03-16 820 Repasse CA001;04-02 20 Ajuste reserva CA001", [stay(commission=180)], {}, 10),
        (GROSS + "03-31 -150 Comissão de março", [stay()], {}, 0),
        (GROSS + "04-05 -150 Comissão de março", [stay()], {}, 0),
        (GROSS + "03-31 -190 Comissão de março", [stay()], {}, 40),
        (GROSS + "03-31 -190 Comissão de março;04-09 40 Estorno de comissão", [stay()], {}, 0),
        (PASSED + "03-31 -150 Comissão de março", [stay()], {}, 150),
        ("03-17 -150 Comissão CA001", [stay(status="cancelled", paid_total=0)], {}, 150),
        ("03-17 -150 Comissão CA001", [stay(status="blocked", paid_total=0)], {}, 150),
        ("03-16 500 Repasse CA001;03-17 -75 Comissão CA001", [stay(status="cancelled", paid_total=425)], {}, 0),
        (
            "03-17 -150 Comissão CA001;04-02 150 Estorno de comissão CA001",
            [stay(status="cancelled", paid_total=0)],
            {},
            0,
        ),
        (GROSS + "03-17 -150 Comissão Rui Melo", [stay()], {}, 0),
        (GROSS + "03-17 -180 Comissão Rui Melo", [stay()], {}, 30),
        (GROSS + "03-17 -100 Comissão CA001 1/2;03-20 -50 Comissão CA001 2/2", [stay()], {}, 0),
        ("03-16 820 Repasse CA001;04-02 30 Devolução de comissão cobrada a maior CA001", [stay(commission=180)], {}, 0),
        ("03-16 820 Repasse CA001;04-02 30 Commission refund CA001", [stay(commission=180)], {}, 0),
        (PASSED + monthly("-99 Taxa de administração", [3, 4, 5]), [stay()], {}, 0),
        (PASSED + "07-10 -99 Taxa de administração fixa", [stay()], {}, 0),
        (PASSED + "04-17 -90 Taxa de administração de obra", [stay()], {}, 0),
        (PASSED + "03-17 -30 Comissão cartão de crédito CA001", [stay()], {}, 0),
        (PASSED + "03-31 -30 VAT on management fee", [stay()], {}, 0),
        (GROSS + "03-17 -150 Comisión CA001;03-17 -31.5 IVA sobre comisión CA001", [stay()], {}, 0),
        (GROSS + "03-17 -200 Commission CA001 flat 2B", [stay()], {}, 50),
        (GROSS + "05-16 1000 Repasse CA002;05-31 -300 Comissão trimestral", [stay(), later("05", "CA002")], {}, 0),
    ],
)
def test_commission(lines, stays, meta, excess):
    assert found(lines, stays, **meta) == [(COMMISSION, excess)] * bool(excess)


@pytest.mark.parametrize(
    ("lines", "changes", "options", "late"),
    [
        ("", {}, {"today": "2026-03-30"}, 0),
        ("", {}, {"today": "2026-03-31"}, 850),
        ("", {}, {"today": "2026-04-14", "payout_days": 30}, 0),
        ("", {}, {"terms": []}, 850),
        ("03-16 600 Repasse CA001", {}, {}, 250),
        ("03-16 849.99 Repasse CA001", {}, {}, 0),
        ("", {"paid_total": 425}, {}, 425),
        ("", {"paid_total": None}, {}, 0),
        ("", {"status": "cancelled"}, {}, 0),
        ("", {"booked_at": "2024-12-01"}, {}, 0),
        (PASSED + "03-20 -100 Estorno parcial CA001", {}, {}, 0),
        ("03-16 850 Repasse CA001 já descontada a comissão", {}, {}, 0),
        ("03-16 850 Payout CA001 net of commission and cleaning", {}, {}, 0),
        ("03-16 850 Transferência CA001", {}, {}, 0),
        ("03-16 850 Depósito CA001", {}, {}, 0),
        ("02-02 400 Adiantamento CA001;03-16 450 Saldo CA001", {}, {}, 0),
        ("03-16 600 Repasse CA001;03-20 250 Ressarcimento de danos CA001", {}, {}, 250),
        ("03-16 850 Caução CA001", {}, {}, 850),
        ("", {"payments": [{"date": "2026-02-01", "amount": 50}, {"date": "2026-07-25", "amount": 800}]}, {}, 50),
    ],
)
def test_payout(lines, changes, options, late):
    assert found(lines, [stay(**changes)], **options) == [(PAYOUT, late)] * bool(late)


def test_anonymous_credits_for_a_later_stay_do_not_hide_an_overdue_payout():
    coming = later("09", "CA002", gross=2000, commission=300, observation="30% na reserva, 70% 60 dias antes")
    assert found("02-05 510 Repasse;07-15 1190 Repasse", [stay(), coming]) == [(PAYOUT, 850)]


def test_a_finding_keeps_its_key_as_money_arrives_and_shows_its_arithmetic():
    (before,), (after,) = (doubts_in_case(case(f"03-16 {sum} Repasse CA001", [stay()])) for sum in (100, 600))
    assert before.key == after.key
    assert sentence(after) == (
        "CA001 Rui Melo ended on 2026-03-15, so its payout was due by 2026-03-30. "
        "The guest paid 850.00 and 600.00 was passed on, which leaves 250.00."
    )


@pytest.mark.parametrize(
    ("changes", "today", "late"),
    [
        ({"paid_total": 340}, "2026-08-14", []),
        ({"paid_total": 340}, "2026-08-15", [510]),
        ({"paid_total": 500}, "2026-08-15", [350]),
        ({"paid_total": 0}, "2026-08-15", [340, 510]),
        ({"paid_total": 849.99}, "2026-08-15", []),
        ({"paid_total": None}, "2026-08-15", []),
        ({"paid_total": 0, "observation": ""}, "2026-09-20", []),
        ({"paid_total": 0, "status": "cancelled"}, "2026-08-15", []),
        ({"paid_total": 0, "booked_at": "2026-08-20"}, "2026-08-22", []),
        ({"paid_total": 820}, "2026-09-20", []),
        ({"paid_total": 272}, "2026-08-01", []),  # 40% of four nights, before a fifth was added
        ({"paid_total": 272}, "2026-08-15", [578]),
        ({"paid_total": 280}, "2026-08-01", [60]),
        ({"paid_total": 272, "observation": "Sinal de R$ 400 na reserva, saldo em 20/08"}, "2026-08-01", [68]),
        ({"paid_total": 340, "observation": "R$ 400,00 em 02/02 e R$ 600,00 em 10/07"}, "2026-08-01", [510]),
        ({"paid_total": 300, "observation": "R$ 300,00 em 02/02 e R$ 550,00 em 10/07"}, "2026-08-01", [550]),
        ({"paid_total": 300, "observation": "Sinal de R$ 300 em 02/02, saldo de R$ 550 em 10/07"}, "2026-08-01", [550]),
        ({"paid_total": 300, "observation": "R$ 300,00 em 02/02 e R$ 500,00 em 10/07"}, "2026-08-01", []),
        ({"paid_total": 0, "observation": "40% na reserva (R$ 340), saldo em 10/07"}, "2026-08-01", [340, 510]),
    ],
)
def test_installments(changes, today, late):
    coming = later("09", "CA002", **{"observation": "40% na reserva, 60% 30 dias antes"} | changes)
    assert found("", [coming], today) == [(INSTALLMENT, amount) for amount in late]


@pytest.mark.parametrize(
    ("note", "due"),
    [
        ("Saldo até 10/08", "08-10"),
        ("Sinal pago. Restante R$ 510,00 para 10/08/2026", "08-10"),
        ("Segunda parcela de R$ 510 vence 10/08", "08-10"),
        ("Deposit paid; balance due August 10, 2026", "08-10"),
        ("Último pago el 10 de agosto", "08-10"),
        ("Balance due 08/09", "09-08"),
        ("Balance due 09/05", "09-05"),
        ("Balance due Aug 10, postponed to 09/05", "09-05"),
        ("40% na reserva, saldo no check-out", "09-15"),
        ("R$ 340 em 02/02 e R$ 510 em 20/09/2026", "09-20"),
        ("Sinal R$ 340 em 02/02. Saldo R$ 510 prorrogado de 10/07 para 10/08", "08-10"),
        ("Saldo vence em 10/08. Prorrogado para 05/09", "09-05"),
        ("Balance due Aug 10, extended to Sep 5", "09-05"),
        ("40% na reserva, 60% em 10/08 (adiado para 05/09)", "09-05"),
        ("Saldo a combinar", None),
        ("Saldo de R$ 200 até 10/08", None),
        ("Saldo da caução até 10/08", None),
        ("Não cobrar saldo até 10/08", None),
        ("Falta enviar contrato até 10/08", None),
    ],
)
def test_the_balance_is_due_when_the_note_says(note, due):
    doubts = doubts_in_case(case("", [later("09", "CA002", observation=note, paid_total=340)], "2026-09-29"))
    assert all(map(sentence, doubts))
    assert [(doubt.amount, doubt.evidence["due_date"]) for doubt in doubts] == [(510, f"2026-{due}")] * bool(due)


@pytest.mark.parametrize(
    ("paid", "nets", "late"),
    [
        (340, [850, 961], [("2026-08-11", 621)]),
        (340, [850, 961, 1003], [("2026-08-11", 663)]),
        (300, [850, 1000], [("2026-02-01", 100), ("2026-08-11", 600)]),
        (850, [850, 961], [("2026-09-15", 111)]),
        (850, [850, 961, 1003], [("2026-09-15", 153)]),
        (850, [850, 961, 850], []),
    ],
)
def test_a_rise_in_value_reopens_no_paid_installment(paid, nets, late):
    note = "40% na reserva, 60% 30 dias antes"
    *before, now = ([later("09", "CA002", gross=net + 150, observation=note, paid_total=paid)] for net in nets)
    earlier = [case("", stays, f"2026-06-0{day}") for day, stays in enumerate([*before, now], 1)]
    doubts = doubts_in_case(case("", now, "2026-09-20", earlier=earlier, commission_rate=None))
    assert [(doubt.evidence["due_date"], doubt.amount) for doubt in doubts] == late


INTERNET = monthly("-99.9 Internet", range(1, 8))
DUES = "".join(f"0{month}-10 -600 Condomínio 0{month}/2026;" for month in range(1, 8))
SUPPLEMENTS = ["13º salário caseiro", "Décimo terceiro salário caseiro", "Salário caseiro férias", "Bônus caseiro"]
PAIRS = "".join(f"{day} -120 Gás P13;" * 2 for day in ("01-08", "03-20", "06-02"))


@pytest.mark.parametrize(
    ("lines", "doubled"),
    [
        ("05-04 -380 Encanador;05-04 -380 3. ENCANADOR", [380]),
        ("05-04 -380 Encanador;05-12 -380 Encanador (com nota)", [380]),
        ("05-04 -380 Encanador;" * 3, [380, 380]),
        ("05-30 -712.4 Conta de luz;06-03 -712.4 Pag. solicitado Energia", [712.4]),
        ("05-04 -380 Pintura NF 4471;05-22 -380 Pintura NF 4471", [380]),
        (INTERNET + "04-25 -99.9 Internet", [99.9]),
        (INTERNET + "02-10 -99.9 Internet;06-12 -99.9 Internet", [99.9, 99.9]),
        (every(3.5, 20, "-180 Faxina") + "05-11 -180 Faxina", [180]),
        (every(7, 10, "-90 Limpeza da piscina") + "05-13 -90 Limpeza da piscina", [90]),
        ("05-04 -380 Encanador;05-04 -380 Encanador;05-20 100 Estorno encanador", [280]),
        ("05-04 -380 Encanador;" * 3 + "05-20 380 Estorno encanador", [380]),
        ("05-04 -380 Encanador;05-04 -380 Encanador;06-20 380 Estorno cobrança em duplicidade", []),
        ("03-04 -380 Pintura NF 4471;05-02 -380 Pintura NF 4471", [380]),
        ("05-04 -380 Pintura NF 4471;05-12 -380 Sr. Valdir nota fiscal nº 4471", [380]),
        ("05-04 -380 Conserto do portão;05-08 -380 Reparo portão", [380]),
        ("05-04 -712.4 Luz CELESC;05-08 -712.4 Energia elétrica CELESC", [712.4]),
        ("05-04 -712.4 Conta de luz 04/2026;05-08 -712.4 Conta de luz abril", [712.4]),
        ("05-04 -712.4 Conta de luz abril;05-08 -712.4 Conta de luz abril 2ª via", [712.4]),
        (DUES + "05-12 -600 Condomínio 03/2026", [600]),
        (DUES + "04-10 -600 Condomínio março", [600]),
        (monthly("-1680 Salário", range(1, 8)) + "07-20 -1680 13º salário;" * 2, [1680]),
        ("01-08 -120 Gás P13;03-20 -120 Gás P13;" + "06-02 -120 Gás P13;" * 2, [120]),
        ("05-04 -89.9 Toalhas;" * 2, [89.9]),
        ("05-04 -487.35 Conserto do portão;05-22 -487.35 Conserto do portão", [487.35]),
        ("05-04 -450 Dedetização;05-16 -450 Dedetização", [450]),
        ("06-02 -382.42 Gás P45;" * 2, [382.42]),
        ("05-04 -950 Seguro anual 2026;06-20 -950 Seguro anual 2026", [950]),
        ("".join(f"0{n}-10 -236 IPTU {n}/10;" for n in range(1, 8)) + "05-25 -236 IPTU 4/10", [236]),
        ("04-08 -690.2 Luz;05-08 -712.43 Luz;06-02 -712.43 Luz;06-08 -640.5 Luz;07-08 -620.1 Luz", [712.43]),
        ("05-04 -380 Dedetização;" * 2 + "06-20 -380 Pintura;06-25 380 Estorno pintura", [380]),
        (monthly("-99 Taxa de administração", [3, 4, 5, 5, 6, 7]), [99]),
        ("05-04 -950 Seguro anual 2026;06-04 -950 Seguro anual 2026", []),
        ("05-04 -62.5 Lawn mowing;05-11 -62.5 Lawn mowing", []),
        ("05-04 -300 Caminhão pipa;05-16 -300 Caminhão pipa", []),
        (every(1, 2, "-200 Diária do pedreiro"), []),
        ("06-02 -22 Propane refill;" * 2, []),
        (monthly("-99.9 Internet", range(1, 7)) + "06-29 -99.9 Internet", []),
        (INTERNET + "07-29 -99.9 Internet agosto", []),
        (monthly("-99.9 Internet", [1, 2, 3, 4, 7, 7, 7]), []),
        (DUES.replace("04/2026", "03/2026"), []),
        (DUES + "05-10 -600 Condomínio taxa extra", []),
        (DUES + "05-10 -600 Condomínio fundo de obras", []),
        *((monthly("-1680 Salário caseiro", range(1, 8)) + f"07-10 -1680 {extra}", []) for extra in SUPPLEMENTS),
        ("05-04 -900 Pintura;05-11 -900 Pintura saldo", []),
        ("05-04 -900 Pintura material;05-04 -900 Pintura mão de obra", []),
        ("05-04 -900 Pintura NF 4471 sinal;05-11 -900 Pintura NF 4471 saldo", []),
        ("04-04 -900 Sofá NF 4471 parcela;05-04 -900 Sofá NF 4471 parcela", []),
        ("04-04 -900 Sofá NF 4471 1/2;05-04 -900 Sofá NF 4471 2/2", []),
        ("05-04 -89.9 Toalhas NF 4471;05-04 -89.9 Lençóis NF 4471", []),
        (monthly("-99.9 Internet fatura 88123", range(1, 8)), []),
        ("06-02 -120 Botijão de gás;" * 2, []),
        ("06-02 -14.5 Pedágio;" * 2, []),
        (every(3.5, 20, "-180 Faxina"), []),
        (every(3.5, 3, "-180 Faxina"), []),
        (every(7, 2, "-180 Faxina"), []),
        (every(1, 5, "-200 Diária do pedreiro"), []),
        (PAIRS, []),
        ("05-04 -120 Gás P13;05-04 -120 Gás P13 segundo botijão", []),
        ("05-04 -380 Pintura NF 4471;05-04 -380 Pintura NF 4472", []),
        ("05-04 -380 Pintura parcela 1/2;05-09 -380 Pintura parcela 2/2", []),
        ("05-04 -99.9 Internet abril;05-04 -99.9 Internet maio", []),
        ("05-04 -180 Diarista Maria;05-04 -180 Diarista Joana", []),
        ("05-04 -180 Faxina bloco A;05-04 -180 Faxina bloco B", []),
        ("05-04 -180 Faxina;05-04 -180 Chaveiro", []),
        ("05-04 -2.5 Tarifa PIX;05-04 -2.5 Tarifa PIX", []),
        ("05-04 -5000 Repasse aos proprietários;05-06 -5000 Repasse aos proprietários", []),
        (monthly("-99.9 Internet", [1, 2, 3, 5, 5, 6, 7]), []),
        (monthly("-99.9 Internet", [1, 2, 3, 4, 4, 6, 7]), []),
    ],
)
def test_double_charges(lines, doubled):
    assert found(lines) == [(DOUBLE, amount) for amount in doubled]


@pytest.mark.parametrize(
    ("one", "other", "is_doubled"),
    [
        ("Fontanero fuga cocina", "Reparación fuga cocina", True),
        ("Manutenção ar-condicionado", "Manut. ar cond.", True),
        ("Reparo bomba NF 1.234", "Reparo bomba NF 1234", True),
        ("Reparo bomba NF 88", "Hidrotec NF 88", True),
        ("Conserto NF 4471 aut 8812", "Conserto NF 4471 aut 9931", True),
        ("Faxina CA001", "Limpeza reserva CA001", True),
        ("Pintura", "Pintura 2/2", False),
        ("Conserto portão", "Conserto portão complemento", False),
        ("Check-in cleaning", "Check-out cleaning", False),
        ("Condomínio", "Condomínio garagem", False),
        ("HOA dues", "HOA dues arrears", False),
        ("Água", "Esgoto", False),
        ("Internet", "TV a cabo", False),
    ],
)
def test_what_makes_two_lines_one_bill(one, other, is_doubled):
    assert found(f"05-04 -380 {one};05-07 -380 {other}") == [(DOUBLE, 380)] * is_doubled


SINGLE = "03-05 -4120.37 Repasse aos proprietários;04-05 -3890.12 Repasse aos proprietários;"
PAYOUT_TWICE = "05-05 -4312.55 Repasse aos proprietários;" * 2
FEE = "03-16 -31.2 Taxa Airbnb CA001;"


@pytest.mark.parametrize(
    ("lines", "doubled"),
    [
        (SINGLE + PAYOUT_TWICE, [4312.55]),
        (SINGLE + PAYOUT_TWICE + "05-20 4312.55 Estorno repasse aos proprietários", []),
        (PAYOUT_TWICE, []),
        (SINGLE * 2 + PAYOUT_TWICE, []),
        (SINGLE + "05-05 -5000 Repasse aos proprietários;" * 2, []),
        (SINGLE + "05-05 -2156.27 Repasse sócio Ana;05-05 -2156.27 Repasse sócio Rui", []),
        (FEE * 2, [31.2]),
        (FEE * 2 + "04-02 31.2 Estorno taxa Airbnb CA001", []),
        (FEE + FEE.replace("03-16", "02-05"), []),
        ("05-04 -31.2 Taxa Airbnb;" * 2, [31.2]),
        ("05-04 -31.2 Taxa Airbnb;" * 2 + "05-03 500 Repasse CA001;" * 2, []),
        ("05-04 -15 Taxa Airbnb;" * 2, []),
        ("04-04 -412 Comissão Booking fatura 88123;05-06 -412 Comissão Booking fatura 88123", [412]),
    ],
)
def test_payouts_and_channel_fees_debited_twice(lines, doubled):
    assert found(PASSED + lines, [stay()]) == [(DOUBLE, amount) for amount in doubled]


def test_a_stay_paid_in_halves_has_two_fees_and_so_do_two_stays_of_one_price():
    halves = "03-16 425 Repasse CA001;" * 2
    assert (found(halves + FEE * 2, [stay()]), found(halves + FEE * 3, [stay()])) == ([], [(DOUBLE, 31.2)])
    stays = [stay(), later("04", "CA002", paid_total=0)]
    assert found(PASSED + "03-31 -31.2 Taxa Airbnb;" * 2, stays) == []


def test_a_month_paid_twice_does_not_make_up_for_the_next():
    assert found(DUES.replace("04-10 -600 Condomínio 04", "03-10 -600 Condomínio 03")) == [
        (MISSING, 600),
        (DOUBLE, 600),
    ]


def test_two_cleanings_for_two_checkouts_are_two():
    lines = "03-15 -180 Faxina;03-17 -180 Faxina"
    stays = [stay(paid_total=0), stay("CA002", paid_total=0, check_in="2026-03-15", check_out="2026-03-17")]
    assert (found(lines, stays), found(lines, stays[:1])) == ([], [(DOUBLE, 180)])


@pytest.mark.parametrize(
    "back", ["Duplicate charge reversed", "Abono por cargo duplicado", "Nota de crédito", "TED devolvida encanador"]
)
def test_a_charge_given_back_is_neither_doubled_nor_a_payout(back):
    assert found(PASSED + "05-04 -380 Encanador;" * 2 + f"05-20 380 {back}", [stay()]) == []


@pytest.mark.parametrize(
    "text", ["Insurance claim payout", "Venda de geladeira usada", "Transferência do proprietário"]
)
def test_money_that_is_not_rent_hides_no_overdue_payout(text):
    assert found(f"05-16 300 {text}", [stay()]) == [(PAYOUT, 850)]


def test_nothing_is_raised_before_the_start_or_for_a_void_line():
    twice = "05-04 -380 Encanador;" * 2
    assert found(twice + monthly("-99.9 Internet", [1, 2, 3, 5, 6, 7]), start_date="2026-06-01") == []
    assert found("05-04 -380 Encanador", earlier=[case(twice, today="2026-06-01")]) == [("statement_changed", 380)]


@pytest.mark.parametrize(
    ("lines", "missing"),
    [
        (monthly("-99.9 Internet", [1, 2, 3, 5, 6, 7]), [99.9]),
        (monthly("-99.9 Internet", [4, 5, 6]), [99.9]),
        (monthly("-99.9 Internet", [2, 3, 4, 5]) + "06-10 -109.9 Internet", [109.9]),
        (monthly("-99.9 Internet", [1, 2, 3, 4, 5]), [99.9, 99.9]),
        (monthly("-240 Água", [-3, -1, 1, 5, 7]), [240]),
        ("03-08 -700 Energia;04-09 -650 Conta de luz;05-07 -720 CELESC;06-08 -900 Energia", [720]),
        (monthly("-2000 Salário", range(1, 7), 5) + "07-09 -180 Faxina", [2000]),
        (INTERNET + monthly("-59.9 TV a cabo Sky", range(1, 7)), [59.9]),
        ("".join(f"0{n}-10 -236 IPTU {n - 1}/10;" for n in range(2, 7)), [236]),
        ("".join(f"0{n}-10 -236 IPTU {n}/6;" for n in range(1, 7)), []),
        (monthly("-600 Condomínio", [1, 2, 3, 5, 6, 7]) + "04-10 -150 Condomínio taxa extra", [600]),
        (monthly("-1680 Salário", [1, 2, 3, 4, 5, 7]) + "05-20 -1680 13º salário", [1680]),
        (monthly("-600 Condomínio", range(1, 8)) + monthly("-150 Condomínio taxa extra", range(1, 6)), []),
        (monthly("-1680 Salário", [1, 2, 3, 4, 6, 7]) + "04-28 -2240 Férias", []),
        (monthly("-1680 Salário", [1, 2, 3, 4, 5, 7]) + "05-01 -2240 Férias", [1680]),
        (monthly("-1680 Salário", [1, 2, 3, 4, 7]) + "05-01 -2240 Férias", [1680]),
        (monthly("-1680 Salário", sorted({*range(-9, 8)} - {-3, 6})) + monthly("-2240 Férias", [-4, 5], 1), []),
        (monthly("-1680 Salário", sorted({*range(-9, 8)} - {5})) + monthly("-2240 Férias", [-4, 5], 1), [1680]),
        (monthly("-1680 Salário", range(1, 6)) + "05-30 -4100 Rescisão", []),
        (monthly("-99.9 Internet", range(1, 6)) + "06-10 -99.9 Internet última fatura", []),
        (monthly("-99.9 Internet", range(1, 7)) + "06-20 -250 Multa de cancelamento internet", []),
        ("02-08 -700 Luz;03-08 -650 Luz;04-08 -720 Luz;06-08 -900 Luz maio e junho;07-08 -690 Luz", []),
        (monthly("-250 Jardinagem", range(2, 7)), [250]),
        (monthly("-80 Gás encanado", [2, 3, 4, 6, 7]), [80]),
        (monthly("-600 Condomínio e fundo de reserva", [1, 2, 3, 4, 6, 7]), [600]),
        (monthly("-80 Rateio de água", range(1, 7)), [80]),
        (monthly("-80 Conta de água", range(1, 7)) + "07-15 -18 Galão de água", [80]),
        (monthly("-99.9 Internet", range(1, 7)) + "07-15 -250 Roteador wifi novo", [99.9]),
        (monthly("-600 Condomínio", range(1, 7)) + "07-15 -600 Pintura da sala", [600]),
        (monthly("-1680 Salário caseiro", range(1, 7)) + "06-28 -180 Limpeza final", [1680]),
        (monthly("-157 FGTS", [1, 2, 3, 4, 6, 7]) + "04-28 -2240 Férias", [157]),
        ("".join(f"0{n}-0{n} -99.9 Internet venc 0{n}/0{n};" for n in range(1, 7)), [99.9]),
        (monthly("-600 Condomínio", [1, 2, 3, 4, 6, 7]) + "06-12 -624.5 Condomínio maio com multa", []),
        (monthly("-1680 Salário", [1, 2, 3, 4, 6, 7]) + "05-10 -2520 Salário e 13º", []),
        (monthly("-700 Luz", range(1, 7)) + monthly("-80 Água", range(1, 7)) + "07-10 -785 Água e luz", []),
        ("".join(f"0{n}-10 -236 Seguro {n}ª parcela de 6;" for n in range(1, 7)), []),
        (monthly("-236 Seguro residencial 6x", range(1, 7)), []),
        (monthly("-900 Reforma do telhado", range(2, 6)), []),
        (monthly("-250 Geladeira", range(1, 7)), []),
        (monthly("-240 Água", [-2, 0, 2, 4, 6]), []),
        (monthly("-99.9 Internet", [5, 6]), []),
        (monthly("-99.9 Internet", range(-6, 3)), []),
        (monthly("-99.9 Internet", range(1, 7), 28), []),
        (monthly("-99.9 Internet", [1, 2, 3, 6, 7]) + "05-10 -199.8 Internet", []),
        (monthly("-320 Contador", range(1, 6)) + monthly("-340 Escritório contábil Sá", [6, 7]), []),
        (monthly("-90 Piscineiro", [*range(-11, -6), *range(-4, 6)]), []),
        ("02-03 -140 Flores;03-19 -165 Flores;04-11 -120 Flores;05-16 -150 Flores;06-02 -180 Flores", []),
    ],
)
def test_missing_bills(lines, missing):
    others = monthly("-5 Tarifa bancária", range(-11, 8), 1)
    assert found(lines + ";" + others) == [(MISSING, amount) for amount in missing]


def test_a_running_month_and_a_statement_that_has_not_come_are_not_missing_bills():
    internet = monthly("-99.9 Internet", range(1, 7))
    assert found(internet, today="2026-07-31") == []
    assert found(internet + monthly("-80 Água", range(1, 7))) == []


def seen(month="05", **changes):
    return {"check_in": f"2026-{month}-10", "check_out": f"2026-{month}-14", **changes}


@pytest.mark.parametrize(
    ("shown", "lines", "listed", "lost"),
    [
        ([seen(net=900, code="HMAB12CD34")], "", [], [900]),
        ([seen()], "", [], [680]),
        ([seen(), seen(net=900)], "", [], [900]),
        ([seen("03"), seen("08", net=900)], "", [], []),
        ([seen(net=900, code="ca001")], "", [], []),
        ([seen(net=900, code="HMAB12CD34")], "05-20 765 Repasse HMAB12CD34", [], []),
        ([seen(net=900, guest_name="Inês Góis")], "05-20 765 Hospedagem Ines Gois", [], []),
        ([seen(net=900), seen("06", net=800)], "05-20 800 Repasse", [], [900]),
        ([seen(net=900)], "05-20 765 Repasse", [], []),
        ([seen()], "", [later("05", "B", status="blocked", paid_total=0)], []),
        ([seen(net=900)], "", [later("05", "B", status="blocked", paid_total=0)], [900]),
        ([seen(net=900, code="CA002")], "", [later("05", "CA002", status="cancelled", paid_total=0)], [900]),
    ],
)
def test_stays_without_income(shown, lines, listed, lost):
    findings = found(PASSED + lines, [stay(), *listed], seen=shown)
    assert [amount for kind, amount in findings if kind == UNLISTED] == lost


@pytest.mark.parametrize(
    ("before", "after", "kinds", "total"),
    [
        (PASSED, "03-16 800 Repasse CA001", [PAYOUT, "statement_changed"], 50),
        (PASSED + "03-02 -9 Flores", "03-02 -9 Flores", [PAYOUT, "statement_changed"], 850),
        (PASSED + "03-04 -380 Pintor", PASSED + "03-04 -380 Pintor;" * 2, [DOUBLE, "statement_changed"], 380),
        ("03-04 -380 Pintor", "03-04 -400 Pintor", [PAYOUT, "statement_changed"], 870),
    ],
)
def test_no_sum_is_at_stake_twice(before, after, kinds, total):
    rest = ";03-01 5 Juros;03-02 6 Juros"
    doubts = doubts_in_case(case(after + rest, [stay()], earlier=[case(before + rest, [stay()], "2026-06-01")]))
    assert (sorted(doubt.kind for doubt in doubts), at_stake(doubts)) == (kinds, total)


def test_one_stays_separate_sums_add_up_and_a_changed_value_overlaps_them():
    amounts = {COMMISSION: 30, PAYOUT: 400, "value_changed": 100, "stay_missing": 999}
    assert at_stake(Doubt(kind, "1", Decimal(amount), {}, None, 1) for kind, amount in amounts.items()) == 430


_TEXTS = ["Tinta NF 4471", "Luz maio", "13º salário", "Rescisão"]
_TEXTS += ["Internet", "Faxina", "IPTU 3/10", "Comissão", "Comissão CA001", "Repasse", "Repasse CA002", "Estorno", "?"]
_LINES = st.tuples(st.dates(dt.date(2026, 1, 1), dt.date(2026, 7, 31)), st.sampled_from([-150, -99.9, 150, 425, 850]))


@given(st.lists(st.tuples(_LINES, st.sampled_from(_TEXTS)), max_size=40))
def test_any_books_give_positive_amounts_and_one_finding_for_each_key(lines):
    text = ";".join(f"{day} {value} {words}" for (day, value), words in lines)
    doubts = doubts_in_case(case(text, [stay(), later("05", "CA002")], seen=[seen("06"), seen("04", net=850)]))
    assert len({doubt[:2] for doubt in doubts}) == len(doubts)
    assert all(doubt.amount > 0 and doubt.amount == round(doubt.amount, 2) for doubt in doubts)
    assert max([0, *(doubt.amount for doubt in doubts)]) <= at_stake(doubts) <= sum(doubt.amount for doubt in doubts)
