"""What the words of payment notes mean. The phrases themselves are in lexicon.txt."""

import re
from enum import Enum, auto
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple


class Kind(Enum):
    # What is paid.
    SHARE = auto()
    SUM = auto()
    NUMBER = auto()
    RATIO = auto()
    HALF = auto()
    HALVES = auto()
    REST = auto()
    WHOLE = auto()
    EVERYTHING = auto()  # "all", "total": the whole price only beside words of payment
    PARTS = auto()
    EACH = auto()
    EQUAL = auto()
    ORDINAL = auto()
    LAST = auto()
    DOWN = auto()  # a down payment, due at booking unless a time is given
    # When.
    BOOKING = auto()
    BOOKING_NOUN = auto()
    ARRIVAL = auto()
    STAY_NOUN = auto()
    ENTRY = auto()  # "na entrada": the down payment, or the arrival
    EVE = auto()
    TOMORROW = auto()
    YESTERDAY = auto()
    OPEN = auto()
    DATE = auto()
    DAY_OF_MONTH = auto()
    MONTH = auto()
    DURATION = auto()
    BEFORE = auto()
    AFTER = auto()
    WITHIN = auto()
    COUNTDOWN = auto()
    MONTHLY = auto()
    WEEKLY = auto()
    EVERY = auto()
    STARTING = auto()
    DUE = auto()  # a time put together from the above
    # Around them.
    PAY = auto()
    CARD = auto()
    OF = auto()
    FILLER = auto()
    CHATTER = auto()
    UNKNOWN = auto()
    COMMA = auto()
    STOP = auto()
    # Reasons to set a clause aside, or to decline.
    NO_DOWN = auto()
    EXTRA = auto()
    DISCOUNT = auto()
    POLICY = auto()
    NEGATION = auto()
    HEDGE = auto()
    VAGUE_TIME = auto()
    OCCASION = auto()  # "Friday", "when": no time by itself, and harmless beside one
    STRAY = auto()  # marks a clause that is followed by words which may give its time
    ORDER = auto()


class Token(NamedTuple):
    kind: Kind
    value: Any = None
    text: str = ""
    bracketed: bool = False
    joined_by: str = ""  # the word or mark before its clause


_INSTALLMENT = "parcela/parc/parte/pagamento/pgto/prestacao/cuota/pago/plazo/payment/pmt/installment/instalment/part"
_ORDINALS = [
    "primeira/primeiro/primera/primer/primero/first",
    "segunda/segundo/second",
    "terceira/terceiro/tercera/tercer/tercero/third",
    "quarta/cuarta/cuarto/fourth",
]
_PRICE = "valor/total/preco/precio/importe/monto/montante/aluguel/alquiler/pacote/price/amount/rent/cost/rental"
MONTHS = [
    "janeiro jan january enero ene",
    "fevereiro fev february feb febrero",
    "marco mar march marzo",
    "abril abr april apr",
    "maio mai may mayo",
    "junho jun june junio",
    "julho jul july julio",
    "agosto ago august aug",
    "setembro set september sep sept septiembre setiembre",
    "outubro out october oct octubre",
    "novembro nov november noviembre",
    "dezembro december dec diciembre dic",
]
# Beginnings that give the meaning of any other form of a verb.
STEMS = {
    **dict.fromkeys(
        "consign pagu paga pago abon deposit transf acert cobr venc parcel divid receb recib".split(), Kind.PAY
    ),
    **dict.fromkeys("liquid quita quite salda finiquit".split(), Kind.WHOLE),
    **dict.fromkeys(["complet"], Kind.EVERYTHING),
    **dict.fromkeys("cancel desist devol devuel reembols estorn refund forfeit".split(), Kind.POLICY),
    **dict.fromkeys("sobra faltan resta".split(), Kind.REST),
    **dict.fromkeys(["reserv"], Kind.BOOKING_NOUN),
    **dict.fromkeys("descont descuent discount".split(), Kind.DISCOUNT),
    **dict.fromkeys("adiant antecip adelant anticip".split(), Kind.DOWN),
}
PREPOSITIONS = frozenset("na no em ate dia para pra ao a at on by in upon until en al el hasta".split())
PRICE_WORDS = frozenset(
    [*_PRICE.split("/"), "quantia", "cantidad", "money", "dinero", "grana", "plata", "parte", "valores", "tanto"]
)
# After "when", any of these means the arrival.
ARRIVING = frozenset("chave chaves llave llaves key keys chega chegam llega llegan entra entram entran".split())
PLUS_WORDS = frozenset(["+", "plus", "mais", "mas", "then", "and then", "e depois", "y luego", "y despues", "e mais"])
IN_PARTS = ("parcelad", "parcelam", "parcelas", "dividi", "split", "installments", "instalments", "cuotas", "plazos")
MONTH_NUMBER = {name: number for number, names in enumerate(MONTHS, 1) for name in names.split()}


def _expanded(phrases: str) -> list[tuple[str, ...]]:
    choices = (
        [[*slot.rstrip("?").split("/"), *([""] if slot.endswith("?") else [])] for slot in phrase.split()]
        for phrase in re.split("[,\n]", phrases)
    )
    return [found for slots in choices for words in product(*slots) if (found := tuple(filter(None, words)))]


Meaning = tuple[Kind, int]

_LISTED = re.findall(r"\[(\w+)\]\n([^\[]+)", files("reservations.notes").joinpath("lexicon.txt").read_text("utf-8"))
MEANINGS: dict[tuple[str, ...], Meaning] = {
    **{phrase: (Kind[name], 0) for name, phrases in reversed(_LISTED) for phrase in _expanded(phrases)},
    **{
        phrase: (Kind.ORDINAL, number)
        for number, word in enumerate(_ORDINALS, 1)
        for phrase in _expanded(f"{word} {_INSTALLMENT}?, na/ate {word} {_INSTALLMENT}")
    },
    **{
        (name,): (Kind.MONTH, number)
        for name, number in MONTH_NUMBER.items()
        if len(name) > 4 or name in ("maio", "june", "july", "mayo")
    },
}
LONGEST_PHRASE = max(map(len, MEANINGS))
KNOWN_WORDS = frozenset(word for phrase in MEANINGS for word in phrase) | MONTH_NUMBER.keys()
