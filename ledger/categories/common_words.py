"""Words that do not tell one expense from another, in Portuguese, English and Spanish."""

# Left out of descriptions and rules alike, so that "taxa de lixo" is "taxa lixo".
FUNCTION_WORDS = frozenset(
    "a o as os ao aos da de do das dos d na no nas nos em p pra para por s c um uma "
    "the of to for an at on in w al del el la las los en un una".split()
)

_INCIDENTAL = frozenset(
    "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro "
    "january february march april may june july august september october november december "
    "enero febrero marzo mayo junio julio septiembre setiembre octubre noviembre diciembre "
    "jan fev feb mar abr apr mai jun jul ago aug set sep sept out oct nov dez dec ene dic "
    "e y and com con with ref referente re mes meses mensal mensalidade month monthly mensual mensualidad bimestre "
    "bimestral trimestre trimestral quarterly quarter anual annual semana semanal week weekly wk dia day quinzena "
    "quincena ano year periodo period competencia comp venc vencimento atrasada atrasado via parcela parc cuota "
    "conta fatura boleto recibo factura fra bill invoice inv nf nota pag pagto pgto pagamento pago payment pymt pmt "
    "paid solicitado solic pix ted doc deb debito aut automatico autopay ach dd adeudo domiciliacion cargo "
    "consumo fornecimento suministro usage casa imovel apto apartamento house property unit n nr num".split()
)

# A description made only of these says nothing, so no decision about it is ever learned.
_GENERIC = frozenset(
    "diversos diversas diverso outros outras outro varios varias vario geral gerais avulso avulsa compra compras "
    "despesa despesas gasto gastos extra extras ajuste acerto saldo servico servicos material materiais item itens "
    "enviado enviada env recebido recebida transferencia transf cartao credito dinheiro cheque saque lancamento valor "
    "misc miscellaneous sundry sundries other various general purchase expense expenses adjustment adj "
    "service services "
    "transfer card check cash charge sent received debit credit balance fee taxa tarifa otros otras servicio servicios "
    "tarjeta efectivo recibido bizum venmo zelle paypal spei combinado conforme "
    "repasse reserva reservas hospedagem payout booking reservation rent deposito deposit".split()
)


def is_incidental(word: str) -> bool:
    return word in _INCIDENTAL or not word.isalpha()


def gist(text: list[str]) -> list[str]:
    """What a description says, whatever its dates and numbers. Empty for a generic one."""
    said = [word for word in dict.fromkeys(text) if not is_incidental(word)]
    return [] if _GENERIC.issuperset(said) else said


def distinctive(text: list[str]) -> set[str]:
    return {word for word in gist(text) if word not in _GENERIC and len(word) > 2}
