"""A note made regular: its language guessed, its typos mended and its numbers in digits."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ledger.text import fold, words
from reservations.notes.lexicon import KNOWN_WORDS

_MARKERS = {
    "pt": "antes dias reserva saldo entrada boletos venc na do da em ate e o os ao com sinal restante metade "
    "chegada ato dia pix reais parcela parcelas vezes pago pagamento depois apos hoje agora cartao uma um "
    "nao sem pra vai tudo hospede iguais boleto combinar ja dois duas",
    "en": "the on at of and to by due before after deposit balance rest arrival booking half days day week "
    "weeks now paid pay payment payments full remainder remaining prior upfront down guest with will "
    "hours monthly rent",
    "es": "antes dias restante saldo reserva entrada quinientos al el la y del los las hasta sena senal mitad "
    "llegada llegar cuotas cuota despues hoy ahora tarjeta con sin anticipo pagos plazos efectivo en un "
    "una huesped iguales adelanto ingreso contado ya lo abona",
}
_MARKER_SETS = {language: frozenset(markers.split()) for language, markers in _MARKERS.items()}

_UNITS = (
    "um uma one un uno una; dois duas two dos; tres three; quatro four cuatro; cinco five; seis six; sete seven siete; "
    "oito eight ocho; nove nine nueve; dez ten diez; onze eleven once; doze twelve doce; treze thirteen trece; "
    "catorze quatorze fourteen catorce; quinze fifteen quince; dezesseis sixteen dieciseis; "
    "dezessete seventeen diecisiete; dezoito eighteen dieciocho; dezenove nineteen diecinueve; vinte twenty veinte; "
    "veintiun veintiuno; veintidos; veintitres; veinticuatro; veinticinco; veintiseis; veintisiete; veintiocho; "
    "veintinueve"
)
_TENS = (
    "trinta thirty treinta; quarenta forty fourty cuarenta; cinquenta cincoenta fifty cincuenta; sessenta "
    "sixty sesenta; "
    "setenta seventy; oitenta eighty ochenta; noventa ninety"
)
_HUNDREDS = (
    "cem cento cien ciento; duzentos doscientos; trezentos trescientos; quatrocentos cuatrocientos; "
    "quinhentos quinientos; seiscentos seiscientos; setecentos setecientos; oitocentos ochocientos; "
    "novecentos novecientos"
)
_VALUES = {
    word: (first + index) * step
    for table, first, step in ((_UNITS, 1, 1), (_TENS, 3, 10), (_HUNDREDS, 1, 100))
    for index, spellings in enumerate(table.split(";"))
    for word in spellings.split()
}
_SPANISH_ONLY = ("dos", "once")
_MULTIPLIERS = {"hundred": 100, "mil": 1000, "thousand": 1000, "grand": 1000}
_NUMBER_WORD = "|".join(sorted([*_VALUES, *_MULTIPLIERS], key=len, reverse=True))
_NUMBER_RUN = re.compile(rf"\b(?:{_NUMBER_WORD})\b(?:[ -](?:(?:e|y|and) )?(?:{_NUMBER_WORD})\b)*")

_KEYWORDS = (
    "sinal saldo llegar chegar restante entrada chegada checkin reserva metade parcela parcelas pagamento "
    "integral mensais combinar semanas "
    "deposit balance remainder remaining arrival booking before payment monthly installments llegada reservar anticipo "
    "mensuales depois despues antecedencia antelacion caucao desconto descuento discount cancelamento security"
).split()
_NOT_TYPOS = frozenset(
    "estrada entrara entrado chegara chegado llegara llegado looking cooking balanco semanal reservas reservo reserve "
    "estante deposito deposita combinam combina parcelar parcele final salvo salto caldo saido salao sino "
    "signal checar chegam llegan llenar llevar mensuais manual metal reserv menuda".split()
)

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\S+@\S+\.\w+|https?://\S+", " email "),
        (r"\b(?:por ?cien(?:to)?|por ?cento|per ?cent|pct|porciento)\b", "%"),
        (r"\b(?:ch?e?c?k|chequ?e?|chk)[ -]?(?:inn?|im)\b|\bc/i\b", "checkin"),
        (r"\b(?:ch?e?c?k|chk)[ -]?out\b", "checkout"),
        (r"\b(?:p/|p\.(?= ))", " para "),
        (r"\bc/(?!\d)", " com "),
        (r"\bs/(?!\d)", " sem "),
        (r"\bw/(?!i)", " with "),
        (
            r"(?:^|(?<=[,;.:+] ))(?=third (?:now|down|up)\b|quarter (?!past))",
            "one ",
        ),
        (r"\b(?:atnes|antse|anets|ants)\b", "antes"),
        (r"\b(?:last|final|other|remaining|first|second) (third|quarter)\b", r"one \1"),
        (r"\b(primeiro|segundo|ultimo|outro|primer|otro) (terco|tercio)\b", r"um \2"),
        (r"\b(?:fifty|cinquenta|cincuenta)[ -](?:fifty|cinquenta|cincuenta)\b", "50/50"),
        (r"(?<=[\dd] )ant\b\.?|(?<=dias )ant\b\.?", "antes"),
        (r"\blucas\b(?<=\d lucas)", "mil"),
        (r"\b(?:medio millon|meio milhao|half a million)\b", "500 mil"),
        (r"\b(?:un millon|um milhao)\b(?! [a-z]*(?:ientos|entos))", "1000 mil"),
        (r"\b(\d) (?:millones|millon|milhoes|milhao)\b(?! ?\d)", r"\g<1>000 mil"),
        (r"(?<!two )(?<!dois )(?<!dos )(?<!\d )\b(?:three |tres )?(?:thirds|tercos|tercios)\b", "3 partes"),
        (
            r"\b(?:(?:a|per|por|ao|al) m(?:onth|es)|monthly|mensu?a\w+) (?:for|por|durante) (\w+) m(?:onth|ese)s",
            r"cada \1 parcelas mensais",
        ),
        (r"\b(first|second|third|last|other) one\b", r"\1"),
        (
            r"\b(comecando|a partir|empezando|desde|starting) (?:\w\w )?(?:mes que v\w+|proximo mes|next month)",
            r"\1 1 mes depois",
        ),
        (r"\brsto\b", "resto"),
        (r"\bdos (?=mil\b|(?:dias|semanas|meses|cuotas|pagos|plazos|tercios|veces) )(?!dias \d)", "dois "),
        (r"(?<=\d) ?pc\b", "%"),
        (r"(?:\+\d\d? ?)?\(\d{2,3}\) ?\d{3,5}[- ]?\d{4}\b", " tel "),
        (r"\b(?:no |o |al |el )?dia (?:seguinte|siguiente)\b|\b(?:the )?day after\b", "1 dia depois"),
        (r"\bde (\d+) em \1 dias\b", r"a cada \1 dias"),
        (r"\bquin[zc]ena(?:l|is|les)\b(?!.*cada 15)", "parcelas a cada 15 dias"),
        (r"\bfortnightly\b", "payments every 14 days"),
        (r"\bmthly\b", "monthly"),
        (r"\b(?:com |con )?inicio (?=(?:em |el |dia )?\d)", "comecando "),
        (r"\bmonthly over (\w+) months\b", r"\1 monthly payments"),
        (r"\be[mn] (\w+) meses(?=,? (?:parcelas|cuotas) igua|, mismo)", r"\1 mensalidades"),
        (r"\b(?:a|la) (?=(?:terca|tercera|[qc]uarta|quinta) parte)", "uma "),
        (r"\bb4\b", "before"),
        (r"(?<=\d)[°º]", "o"),
        (r"\bmeia duzia\b", "6"),
        (r"\b(?:a |an )?fortnight\b", "14 days"),
        (r"\b(?:a|an|another) (?=(?:day|week|month|third|quarter|fifth|tenth|thousand|hundred|grand)\b)", "one "),
        (r"\b(?:uma |una )?quin[zc]ena\b", "15 dias"),
        (r"(?<![\d.,])(\d\d? ?(?:de |/|-)?)dez\b(?! (?:d|%|x|vezes|parc|sem|mil))", r"\1dezembro"),
        (r"(\d)(mil)\b", r"\1 \2"),
    )
]
# "§" marks a number as money.
_THOUSANDS = re.compile(r"\b(\d+(?:[.,]\d{1,3})?) ?(?:mil|k|thousand|grand)\b")
_SAID_TWICE = re.compile(r"\b(\d+) \(\1\)")  # "20 (vinte) dias"
_HUNDREDS_AFTER = re.compile(r"\b(\d+)000§ (?:e |y )?([1-9]\d0)\b(?! ?(?:%|d\b|dias|[.,/]\d))")


def regular(note: str) -> tuple[str, str]:
    """The text, and "pt", "en", "es" or "" where nothing tells."""
    text = fold(re.sub(r"[\r\n]+", " ; ", note)).replace("\u2044", "/").replace("\u2019", "'")
    present = words(text)
    votes = {language: sum(word in markers for word in present) for language, markers in _MARKER_SETS.items()}
    language = max(votes, key=votes.__getitem__) if any(votes.values()) else ""
    text = re.sub(r"[a-z]{5,}", lambda word: _mended(word[0]), text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = _THOUSANDS.sub(lambda number: f"{Decimal(number[1].replace(',', '.')) * 1000:.0f}§", text)
    text = _NUMBER_RUN.sub(lambda run: " ".join(_in_digits(words(run[0]), language)), text)
    text = _SAID_TWICE.sub(r"\1", text)
    text = _HUNDREDS_AFTER.sub(r"\1\2§", text)
    return " ".join(text.split()), language


@lru_cache(maxsize=16384)
def _mended(word: str) -> str:
    if word in KNOWN_WORDS or word in _NOT_TYPOS or word in _VALUES:
        return word
    near = process.extractOne(word, _KEYWORDS, scorer=OSA.distance, score_cutoff=1)
    return near[0] if near else word


def _in_digits(run: list[str], language: str) -> Iterator[str]:
    """Words join while each fits below the one before: "vinte e cinco" is 25, "trinta e setenta" two numbers."""
    thousands = small = 0
    joiner: list[str] = []
    for word in run:
        value = 0 if word in _SPANISH_ONLY and language != "es" else _VALUES.get(word, 0)
        if word in ("e", "y", "and"):
            joiner = [word]
            continue
        may_join = bool(joiner) or language == "en"  # "cincuenta seis semanas" is 50, and six weeks
        if word == "grand" and not small:
            yield word
        elif word == "hundred":
            small = (small or 1) * 100
        elif word in _MULTIPLIERS:
            thousands, small = thousands + (small or 1) * 1000, 0
        elif value and (
            not small or (small % 100 == 0 and value < 100) or (small % 10 == 0 and small > 10 > value and may_join)
        ):
            small += value
        else:
            yield from [*([str(thousands + small)] if thousands + small else []), *joiner]
            thousands, small = 0, value
            if not value:
                yield word
        joiner = []
    if thousands + small:
        yield str(thousands + small)
