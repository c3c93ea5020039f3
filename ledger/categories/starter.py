"""The categories and rules that a new workspace starts with."""

from typing import NamedTuple

from django.utils.translation import gettext_noop as _

from ledger.choices import CategoryKind, Confidence, Direction

CATEGORIES: dict[str, tuple[str, CategoryKind]] = {
    "revenue": (_("Rent"), CategoryKind.RENT),
    "refund": (_("Refunds to guests"), CategoryKind.DEDUCTION),
    "commission": (_("Manager's commission"), CategoryKind.DEDUCTION),
    "channel_fees": (_("Channel fees"), CategoryKind.DEDUCTION),
    "damages": (_("Damage repayments"), CategoryKind.OTHER_INCOME),
    "other_income": (_("Other income"), CategoryKind.OTHER_INCOME),
    "security_deposit": (_("Security deposits"), CategoryKind.DEPOSIT),
    "owner_payout": (_("Payouts to the owners"), CategoryKind.EQUITY),
    "owner_contribution": (_("Owners' contributions"), CategoryKind.EQUITY),
    "opening_balance": (_("Opening balance"), CategoryKind.EQUITY),
    "staff": (_("Staff"), CategoryKind.EXPENSE),
    "hospitality": (_("Hospitality"), CategoryKind.EXPENSE),
    "pool": (_("Pool"), CategoryKind.EXPENSE),
    "gas": (_("Gas"), CategoryKind.EXPENSE),
    "laundry": (_("Laundry"), CategoryKind.EXPENSE),
    "maintenance": (_("Maintenance"), CategoryKind.EXPENSE),
    "electricity": (_("Electricity"), CategoryKind.EXPENSE),
    "water": (_("Water"), CategoryKind.EXPENSE),
    "condominium": (_("Condominium"), CategoryKind.EXPENSE),
    "internet": (_("Internet"), CategoryKind.EXPENSE),
    "taxes": (_("Taxes"), CategoryKind.EXPENSE),
    "professional_services": (_("Professional services"), CategoryKind.EXPENSE),
    "supplies": (_("Supplies"), CategoryKind.EXPENSE),
    "insurance": (_("Insurance"), CategoryKind.EXPENSE),
    "bank_fees": (_("Bank fees"), CategoryKind.EXPENSE),
    "furnishings": (_("Furnishings"), CategoryKind.EXPENSE),
    "advertising": (_("Advertising"), CategoryKind.EXPENSE),
    "other": (_("Other"), CategoryKind.EXPENSE),
}


class StarterRule(NamedTuple):
    category: str
    phrases: str
    direction: Direction = Direction.DEBIT
    confidence: Confidence = Confidence.HIGH


_DEPOSIT = (
    "caucao, caucoes, security deposit, damage deposit, refundable deposit, breakage deposit, bond, fianza, "
    "deposito de garantia, deposito em garantia, deposito en garantia, deposito de seguranca, deposito de seguridad"
)
_DEPOSIT_NOUNS = ("caucao", "fianza", "security deposit", "damage deposit", "bond")
_JOINERS = "sem sin without excl* menos less com con with incl* mais mas plus e y and".split()

RULES = [
    # Rent that only mentions a deposit, or that has one inside it.
    StarterRule(
        "revenue",
        ", ".join(f"{joiner} {noun}" for joiner in _JOINERS for noun in _DEPOSIT_NOUNS)
        + ", deposit not included, damage waiver, damage protection, seguro de danos, seguro contra danos",
        Direction.CREDIT,
        Confidence.MEDIUM,
    ),
    StarterRule(
        "damages",
        "caucao + retid*, caucao + retencao, deposit + kept, deposit + retained, deposit + forfeited, "
        "fianza + retenida",
        Direction.CREDIT,
    ),
    StarterRule("security_deposit", _DEPOSIT, Direction.CREDIT),
    StarterRule(
        "damages",
        "dano, danos, danificad*, avaria*, quebra, quebrad*, indenizacao, ressarcimento + hospede, "
        "ressarcimento + reserva, chave perdida, damage*, breakage, broken, lost key*, aircover, desperfecto*, "
        "rotura*, danad*, roto, rota + huesped",
        Direction.CREDIT,
    ),
    StarterRule(
        "owner_contribution",
        "aporte + proprietari*, aporte + socio*, aporte + propietari*, owner contribution, owner top up, "
        "deposito do proprietario, deposito proprietario",
        Direction.CREDIT,
    ),
    StarterRule(
        "revenue",
        "repasse*, reserva*, hospedage*, estadia*, diaria*, aluguel, locacao, airbnb, booking*, vrbo, payout*, "
        "rent, rental, stay, stays, alquiler, estancia, liquidacion",
        Direction.CREDIT,
    ),
    StarterRule("owner_contribution", "aporte*, aportacion", Direction.CREDIT),
    StarterRule(
        "opening_balance",
        "saldo inicial, saldo anterior, opening balance, previous balance, brought forward, carried forward",
        Direction.CREDIT,
        Confidence.MEDIUM,
    ),
    StarterRule("other_income", "rendimento*, juros, interest, intereses, cashback", Direction.CREDIT),
    StarterRule(
        "refund",
        "estorno*, devolucao, reembolso + hospede*, reembolso + reserva*, refund*, chargeback, reversal, "
        "devolucion, reembolso + huesped, reembolso + deposito, reintegro + deposito, return* + deposit, "
        f"releas* + deposit, {_DEPOSIT}",
    ),
    StarterRule(
        "channel_fees",
        "taxa + airbnb, taxa + booking, taxa + vrbo, taxa + canal, taxa + plataforma, comissao + airbnb, "
        "comissao + booking, comissao + canal, channel fee*, host fee*, platform fee*, fee* + airbnb, "
        "commission + booking com, comision + airbnb, comision + booking",
    ),
    StarterRule(
        "commission",
        "comiss*, commission*, comision, taxa de administracao, taxa de adm, taxa adm*, taxa de gestao, "
        "management fee*, gastos de gestion",
    ),
    StarterRule(
        "owner_payout",
        "repasse + proprietari*, repasse + socio*, transferencia + proprietari*, pix + proprietari*, "
        "distribuicao de lucro*, retirada + socio*, owner payout, owner draw, payout + owner*, "
        "owner distribution, transfer + owner*, liquidacion + propietari*, "
        "pago + propietari*, transferencia + propietari*",
    ),
    StarterRule(
        "maintenance",
        "manutenc*, manut, consert*, reparo*, mao de obra, eletricista, encanador, pedreiro, marceneiro, pintor, "
        "pintura, tinta*, chaveiro, vidraceiro, serralheiro, dedetiz*, desentup*, hidraulic*, vazamento*, reforma, "
        "instalacao, troca + bomba, troca + disjuntor, troca + resistencia, poda, jardinagem, repair*, "
        "maintenance, plumb*, electrician, handyman, paint*, pest control, locksmith, reparacion*, mantenimiento, "
        "fontaner*, plomer*, electricista, fumigacion",
    ),
    StarterRule(
        "staff",
        "salari*, fgts, inss, e social, esocial, ferias, rescisao, decimo terceiro, 13o, vale transporte, "
        "vale alimentacao, caseir*, diarista*, camareira*, funcionari*, faxin*, jardineiro, piscineiro, "
        "salary, wages, payroll, housekeep*, cleaner, caretaker, gardener, sueldo*, nomina, aguinaldo, jardinero",
    ),
    StarterRule("laundry", "lavanderia, lavagem + enxoval, lavagem + roupa*, passadeira, laundry, linen service"),
    StarterRule("pool", "piscina, cloro, algicida, clarificante, barrilha, pool, chlorine, alberca, pileta"),
    StarterRule(
        "hospitality",
        "boas vindas, cafe da manha, amenities, amenidades, espumante*, vinho*, gelo, flores, cortesia*, "
        "agua mineral, welcome, bienvenida",
    ),
    StarterRule("gas", "gas, botijao, botijoes, glp, p13, p45, ultragaz, comgas, propane, butano, propano"),
    StarterRule(
        "electricity",
        "energia, conta de luz, conta luz, enel, cemig, celesc, coelba, copel, cpfl, neoenergia, electricity, "
        "electric bill, power bill, electricidad, recibo de luz, factura de luz",
    ),
    StarterRule("water", "agua, saneamento, esgoto, carro pipa, caminhao pipa, sabesp, embasa, water, sewer"),
    StarterRule("condominium", "condomin*, hoa, homeowners association, comunidad de propietarios, expensas"),
    StarterRule("internet", "internet, wifi, wi fi, fibra, banda larga, provedor, starlink, broadband"),
    StarterRule("taxes", "iptu, imposto*, darf, taxa de lixo, iss, carne leao, tax, taxes, impuesto*, ibi, predial"),
    StarterRule(
        "professional_services",
        "honorario*, contador*, contabil*, advogad*, fotograf*, accountant, bookkeep*, lawyer, attorney, "
        "photograph*, abogad*, gestoria",
    ),
    StarterRule("insurance", "seguro, seguros, apolice, insurance, poliza"),
    StarterRule("bank_fees", "tarifa + banc*, tarifa + ted, tarifa + pix, iof, bank fee*, bank charge*, wire fee"),
    StarterRule("advertising", "anuncio*, publicidade, marketing, google ads, advertising, publicidad"),
    StarterRule(
        "supplies",
        "material de limpeza, produto* de limpeza, lencol, lencois, toalha*, lampada*, refil, primeiros socorros, "
        "papel higienico, pilha*, detergente, travesseiro*, cleaning supplies, towel*, sheets, bulb*, toalla*, "
        "sabana*, productos de limpieza",
    ),
    StarterRule("furnishings", "sofa, colchao, geladeira, moveis, cadeira*, furniture, mattress, muebles, colchon"),
    StarterRule("condominium", "cond", confidence=Confidence.MEDIUM),
    StarterRule("electricity", "luz", confidence=Confidence.MEDIUM),
    StarterRule("staff", "limpeza, cleaning, limpieza", confidence=Confidence.MEDIUM),
    StarterRule("owner_payout", "repasse, payout", confidence=Confidence.MEDIUM),
    StarterRule("refund", "reembolso", confidence=Confidence.MEDIUM),
]
