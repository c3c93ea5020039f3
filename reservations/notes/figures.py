"""Everything in a note that is written with digits: shares, sums, dates, lengths of time and counts."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Literal

from reservations.notes.lexicon import MONTH_NUMBER, Kind, Token
from reservations.notes.terms import Due, duration

Match = re.Match[str]
Reader = Callable[[Match, str], list[Token] | None]  # also given the note's language; None passes the text on

_READERS: list[tuple[re.Pattern[str], Reader]] = []
_MAY_START_A_FIGURE = re.compile(r"u\$s|[a-z]{0,11}\W{0,3}(?:the |(?:l?os )?dias? )?\d|(?:primei?ro de|first of) ")

_MONTH = "(?P<month>" + "|".join(sorted(MONTH_NUMBER, key=len, reverse=True)) + r")\b\.?"
_YEAR = r"(?:(?:,? |,| del? |[/.-])(?P<year>20\d\d)\b(?! ?(?:§|reais|euros))|[/-](?P<short>\d\d)\b(?! ?%))?"
_NTH = r"(?:st|nd|rd|th|o|ro)?"
_NUMBER = r"(\d{1,3}(?:[.,]\d{3})+(?:[.,]\d\d?)?(?!\d)|\d+(?:[.,]\d\d?(?![\d%]| %))?)"
_CODES = "brl|usd|eur|gbp|mxn|ars"
_CURRENCY = rf"(?:(?:r|us|u|nz|au|ca|ar|mx|c|a)?\$s?|[€£]|(?:{_CODES}|rs)(?![a-z]))"
_CURRENCY_NAME = (
    rf"(?: ?[€£§]| ?(?:reais|real|contos?|pilas?|dollars?|bucks|dolares|euros?|pounds?|quid|pesos|{_CODES})\b)"
)
_UNIT = r"(dias?|days?|dd?|ds|semanas?|sem|weeks?|wks?|w|meses|mes|months?|mos?|horas?|hours?|hrs?|hs|h)\b"
_UNIT_BY_INITIAL = {"h": "hours", "d": "days", "w": "weeks", "s": "weeks", "m": "months"}
_DENOMINATORS = {"terc": 3, "thir": 3, "quar": 4, "cuar": 4, "four": 4, "quin": 5, "fift": 5, "deci": 10, "tent": 10}
_MONTHLY_PARTS = "mensalidades|mensualidades|mensais"
_PARTS = (
    "x|vezes|veces|parcelas|parcs?|prestacoes|partes|pagamentos|pgtos|boletos|cheques|pix|depositos|cuotas|pagos|"
    "plazos|abonos|transferencias|exhibiciones|parcialidades|tramos|payments|pmts|install?ments|parts|chunks|"
    "transfers|checks|ways"
)
_BEFORE_A_DATE = re.compile(r"\b(?:ate|dia|em|venc\w*|vcto|by|on|due|until|el|hasta|del|para|pra|partir de|desde)\W*$")
_DATE_ORDERS: dict[str, Literal["plain", "local", "english"]] = {"en": "english", "": "local"}


def read_figure(text: str, start: int, language: str) -> tuple[list[Token], int]:
    """The tokens of the figure at `start`, if there is one, and where it ends. The first reader that takes it wins."""
    if _MAY_START_A_FIGURE.match(text, start):
        for pattern, reader in _READERS:
            if (match := pattern.match(text, start)) and (tokens := reader(match, language)):
                return tokens, match.end()
    return [], start


def reads(*patterns: str) -> Callable[[Reader], Reader]:
    def register(reader: Reader) -> Reader:
        _READERS.extend((re.compile(pattern), reader) for pattern in patterns)
        return reader

    return register


@reads(r"\d{3,5}[-. ]\d{3,4}[-. ]\d{4}\b|\d{3,5}-\d{4}\b|\d{8,}", r"\d\d?(?::\d\d ?(?:hs?|am|pm)?|h\d\d| ?[ap]m)\b")
def _phone_or_clock(match: Match, language: str) -> list[Token]:
    return [Token(Kind.CHATTER)]


@reads(
    r"(?P<year>20\d\d)[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)\b",
    rf"(?P<day>\d\d?){_NTH}(?: de | of |[ /.-])?{_MONTH}{_YEAR}",
    rf"(?:primei?ro de|first of) {_MONTH}{_YEAR}",
    rf"{_MONTH}[ /-]?(?:the )?(?P<day>\d\d?){_NTH}\b(?! ?%|[.,]\d){_YEAR}",
)
def _plain_date(match: Match, language: str) -> list[Token]:
    found = match.groupdict()
    month = MONTH_NUMBER.get(found["month"]) or int(found["month"])
    year = _year(found["year"] or found.get("short"))
    return [Token(Kind.DATE, Due("date", day=int(found.get("day", 1)), month=month, year=year))]


def _year(digits: str | None) -> int:
    return int(digits) + 2000 * (len(digits) == 2) if digits else 0


@reads(rf"(\d+(?:(?:/| ?- ?|, ?|,? (?:e|y|and) )\d+)+) ?{_UNIT}(?! \d\d?[/ ])", rf"(\d+)[ -]?(?!dia \d){_UNIT}")
def _durations(match: Match, language: str) -> list[Token]:
    """ "60, 30 e 15 dias" is three lengths of time that share what follows."""
    counts, unit = [int(count) for count in re.findall(r"\d+", match[1])], _UNIT_BY_INITIAL[match[2][0]]
    if unit != "hours" or not any(count % 24 for count in counts):
        return [Token(Kind.DURATION, [duration(count, unit) for count in counts])]
    is_offset = re.match(r" ?(?:antes|before|prior|apos|depois|after|despues)", match.string[match.end() :])
    return [Token(Kind.VAGUE_TIME if is_offset or counts[-1] > 24 else Kind.CHATTER)]


@reads(
    r"\d\d?[-.]\d\d?[-.]20\d\d\b",
    r"\d\d? ?%?(?: ?[-/x+:] ?\d\d?(?!\d) ?%?)+(?![\d/])",
    r"\d\d (?:y|e|and) \d\d\b(?! ?[%/.,-]?\d| ?%| (?:n[ao]|a[lt]|on|de)\b)",
    r"\d\d?([-/.])\d\d?(?:\1(?:20)?\d\d)?(?![\d%§]| %|[.,]\d)",
)
def _ratio_fraction_or_date(match: Match, language: str) -> list[Token] | None:
    """30/70, 1/3 and 15/04 look alike."""
    text, parts = match[0], re.findall(r"\d+", match[0])
    numbers = list(map(int, parts))
    if sum(numbers) == 100 and "." not in text and all(numbers):
        return [Token(Kind.RATIO, [Fraction(number, 100) for number in numbers])]
    if len(parts) > 3 or re.search("[%x +:]", text):
        return None
    if len(parts) == 2 and not _BEFORE_A_DATE.search(match.string, max(0, match.start() - 20), match.start()):
        if "/" not in text:
            return None
        among_dates = re.search(rf"\b{parts[0]}/(?:[7-9]|1[0-2])\b", match.string)  # "5/6, 5/7 e 5/8"
        if len(text) == 3 and 0 < numbers[0] < numbers[1] <= 6 and not among_dates:
            return [Token(Kind.SHARE, Fraction(*numbers))]
    year, order = _year("".join(parts[2:])), _DATE_ORDERS.get(language, "plain")
    return [Token(Kind.DATE, Due("date", day=numbers[0], month=numbers[1], year=year, order=order))]


@reads(r"(\d+(?:[.,]\d+)?) ?%")
def _percent(match: Match, language: str) -> list[Token]:
    return [Token(Kind.SHARE, Fraction(match[1].replace(",", ".")) / 100)]


@reads(r"(?:todo|todos l?os|cada) dias? (\d\d?)o?\b(?![/.-]\d)")
def _day_of_every_month(match: Match, language: str) -> list[Token]:
    return [Token(Kind.MONTHLY), Token(Kind.DAY_OF_MONTH, int(match[1]))]


@reads(
    rf"(?:dia|the(?= \d+[a-z])|el) ([0-2]?\d|3[01]){_NTH}\b"
    rf"(?![/.,-]\d| ?%|(?: de | of |[ /.-])?{_MONTH}| (?:payment|install|half|pago|plazo))"
)
def _day_with_no_month(match: Match, language: str) -> list[Token]:
    return [Token(Kind.DAY_OF_MONTH, int(match[1]))]


@reads(r"[dt] ?(-) ?(\d+)\b", r"d ?(\+) ?(\d+)\b")
def _countdown(match: Match, language: str) -> list[Token]:
    """D-7 is before the arrival, and D+7 after the booking."""
    return [Token(Kind.DUE, Due("arrival" if match[1] == "-" else "booking", days=int(match[1] + match[2])))]


@reads(
    r"(\d) (terci?os?|(?:terca|tercera|[qc]uarta|quinta)s? partes?|[qc]uartos?|quintos?|decimos?)\b",
    r"(\d) (third|quarter|fourth|fifth|tenth)s?\b",
)
def _named_fraction(match: Match, language: str) -> list[Token] | None:
    count, share = int(match[1]), Fraction(int(match[1]), _DENOMINATORS[match[2][:4]])
    if not match[2].startswith(("quarto", "cuarto")):
        return [Token(Kind.SHARE, share)] if share < 1 else None
    # A "quarto" is also a bedroom.
    described = re.match(
        r" (?:com|con|extra|de casal|duplo|doble|para|pra|separad|a mais)", match.string[match.end() :]
    )
    return [Token(Kind.SHARE, share, "room")] if count in (1, 3) and not described else None


@reads(
    r"(?<=ly )x ?(\d\d?)\b",
    r"(1) (?:parcela|cuota|pago)\b(?! de)",
    rf"(\d\d?) ?(?:(?:equal|even|monthly|weekly|more|further|comodas) )*(?:{_PARTS}|{_MONTHLY_PARTS})(?![a-z])",
)
def _parts(match: Match, language: str) -> list[Token]:
    if int(match[1]) == 1:
        return [Token(Kind.WHOLE)]
    steps = {Kind.MONTHLY: f"monthly|{_MONTHLY_PARTS}", Kind.WEEKLY: "weekly", Kind.EQUAL: "equal|even"}
    return [
        Token(Kind.PARTS, int(match[1])),
        *(Token(kind) for kind, word in steps.items() if re.search(word, match[0])),
    ]


@reads(
    r"(\d)(?:a|o|ra|da|er|do|st|nd|rd|th)\b",
    r"(?:parcela|parc|cuota|pago|payment|pmt|install?ment)\.? ?#?(\d)(?:/\d)?(?= ?[:=)-]| [a-z])"
    r"(?! (?:x|de |dias?|sem|days?|weeks?|mes|month|ter|qua))",
)
def _ordinal(match: Match, language: str) -> list[Token]:
    return [Token(Kind.ORDINAL, int(match[1]))]


@reads(rf"{_CURRENCY} ?{_NUMBER}{_CURRENCY_NAME}*", rf"{_NUMBER}(?:{_CURRENCY_NAME}(?!\d))+")
def _sum(match: Match, language: str) -> list[Token]:
    return [Token(Kind.SUM, _value(match[1]))]


@reads(_NUMBER)
def _number(match: Match, language: str) -> list[Token]:
    return [Token(Kind.NUMBER, _value(match[1]))]


def _value(digits: str) -> Fraction:
    """Three digits after the last mark are thousands, as money has two decimals."""
    decimals = re.search(r"[.,](\d\d?)$", digits)
    return Fraction(int(re.sub("[.,]", "", digits)), 10 ** len(decimals[1]) if decimals else 1)
