"""A note as a list of meanings: amounts, times, and the words around them."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from reservations.notes.lexicon import LONGEST_PHRASE, MEANINGS, MONTH_NUMBER, STEMS, Kind
from reservations.notes.spelling import regular
from reservations.notes.terms import Due, duration


class Token(NamedTuple):
    kind: Kind
    value: Any = None
    text: str = ""
    bracketed: bool = False
    after_and: bool = False  # its clause follows "plus" or "and then"


AMOUNTS = {Kind.SHARE, Kind.SUM, Kind.RATIO, Kind.HALF, Kind.HALVES, Kind.REST, Kind.WHOLE, Kind.PARTS}
TIMES = {Kind.DUE, Kind.ENTRY, Kind.DAY_OF_MONTH, Kind.MONTH, Kind.MONTHLY, Kind.WEEKLY, Kind.EVERY}
PAYING = {Kind.PAY, Kind.CARD}
STRANGE = {Kind.UNKNOWN, Kind.CHATTER}


def kinds(tokens: list[Token]) -> set[Kind]:
    return {token.kind for token in tokens}


_MONTH = "(" + "|".join(sorted(MONTH_NUMBER, key=len, reverse=True)) + r")\b\.?"
_YEAR = r"(?:(?:,? |,| de | del |[/.-])(20\d\d)\b(?! ?(?:§|reais|euros))|[/-](\d\d)\b(?! ?%))?"
_NTH = r"(?:st|nd|rd|th|o|ro)?"
_NUMBER = r"\d{1,3}(?:[.,]\d{3})+(?:[.,]\d\d?)?(?!\d)|\d+(?:[.,]\d\d?(?![\d%]| %))?"
_CURRENCY = r"(?:r|us|u|u\$?s|ar|mx|c|a)?\$s?|[€£]|(?:brl|usd|eur|gbp|mxn|ars|rs)(?![a-z])"
_CURRENCY_NAME = r"(?:[€£§]|(?:reais|real|contos?|pilas?|dollars?|bucks|dolares|euros?|pounds?|quid|pesos|brl|usd|eur|gbp|mxn|ars)\b)"
_DATE_ORDER: dict[str, Any] = {"pt": "plain", "es": "plain", "en": "english", "": "local"}
_UNITS = {"h": "hours", "d": "days", "w": "weeks", "s": "weeks", "m": "months"}
_UNIT = r"(dias?|days?|dd?|ds|semanas?|sem|weeks?|wks?|w|meses|mes|months?|mos?|horas?|hours?|hrs?|hs|h)\b"
_DENOMINATORS = {"terc": 3, "thir": 3, "quar": 4, "cuar": 4, "four": 4, "quin": 5, "fift": 5, "deci": 10, "tent": 10}
_INSTALLMENTS = (
    r"x(?![a-z])|vezes|veces|parcelas|parcs?|prestacoes|partes|pagamentos|pgtos|boletos|cheques|pix|depositos|cuotas|pagos|"
    r"plazos|abonos|transferencias|exhibiciones|parcialidades|tramos|payments|pmts|install?ments|parts|chunks|transfers|checks|ways"
)
_MONTHLY_INSTALLMENTS = r"mensalidades|mensualidades|mensais"
_BEFORE_A_DATE = re.compile(r"\b(?:ate|dia|em|venc\w*|vcto|by|on|due|until|el|hasta|del|para|pra|partir de|desde)\W*$")


def _amount(text: str) -> Fraction:
    """Three digits after the last mark are thousands, as money has two decimals."""
    whole, cents = re.fullmatch(r"(.*?)(?:[.,](\d\d?))?", text).groups()  # type: ignore[union-attr]
    return Fraction(f"{re.sub('[.,]', '', whole)}.{cents or 0}")


def _date(day: str, month: str, year: str | None, language: str = "pt") -> Token:
    full_year = int(year or 0) + (2000 if year and len(year) == 2 else 0)
    number = int(month) if month.isdigit() else MONTH_NUMBER[month]
    return Token(Kind.DATE, Due("date", day=int(day), month=number, year=full_year, order=_DATE_ORDER[language]))


def _numbers_with_marks(match: re.Match[str], language: str) -> list[Token] | None:
    """30/70, 1/3, 15/04 and 15.04.26 look alike."""
    parts = re.findall(r"\d+", match[0])
    numbers = list(map(int, parts))
    introduced = _BEFORE_A_DATE.search(match.string, 0, match.start())
    if sum(numbers) == 100 and "." not in match[0] and all(numbers):
        return [Token(Kind.RATIO, [Fraction(number, 100) for number in numbers])]
    if "%" in match[0] or " " in match[0] or "x" in match[0]:
        return None
    if len(parts) == 2 and "/" in match[0] and not introduced and parts[0][0] != "0" != parts[1][0]:
        if numbers[0] < numbers[1] <= 6:
            return [Token(Kind.SHARE, Fraction(*numbers))]
    if len(parts) > 3 or max(map(len, parts[:2])) > 2 or (len(parts) == 2 and "/" not in match[0] and not introduced):
        return None
    return [_date(parts[0], parts[1], parts[2] if parts[2:] else None, language)]


def _durations(match: re.Match[str], language: str) -> list[Token]:
    """ "60, 30 e 15 dias" is three durations that share what follows."""
    counts = [int(count) for count in re.findall(r"\d+", match[1])]
    unit = _UNITS[match[2][0]]
    if unit == "hours" and not any(count % 24 == 0 for count in counts):
        is_clock = counts[-1] < 24 and not re.match(
            r" ?(?:antes|before|prior|apos|depois|after|despues)", match.string[match.end() :]
        )
        return [Token(Kind.CHATTER if is_clock else Kind.VAGUE_TIME)]
    if unit == "hours" and any(count % 24 for count in counts):
        return [Token(Kind.VAGUE_TIME)]
    return [Token(Kind.DURATION, [duration(count, unit) for count in counts])]


def _named_fraction(match: re.Match[str], language: str) -> list[Token] | None:
    count, word = int(match[1]), match[2]
    share = Fraction(count, _DENOMINATORS[word[:4]])
    # A "quarto" is also a bedroom.
    rooms = re.match(r" (?:com|con|extra|de casal|duplo|doble|para|pra|separad|a mais)", match.string[match.end() :])
    if share >= 1 or (word.startswith(("quarto", "cuarto")) and (rooms or count == 2)):
        return None
    return [Token(Kind.SHARE, share, "room" if word.startswith(("quarto", "cuarto")) else "")]


def _parts(match: re.Match[str], language: str) -> list[Token]:
    if int(match[1]) == 1:
        return [Token(Kind.WHOLE)]
    monthly = re.search(f"monthly|{_MONTHLY_INSTALLMENTS}", match[0])
    weekly = [Token(Kind.WEEKLY)] if "weekly" in match[0] else []
    return [Token(Kind.PARTS, int(match[1])), *([Token(Kind.MONTHLY)] if monthly else weekly)]


_Reader = Callable[[re.Match[str], str], list[Token] | None]

_NUMERIC: list[tuple[re.Pattern[str], _Reader]] = [
    (re.compile(pattern), reader)
    for pattern, reader in list[tuple[str, _Reader]](
        [
            (r"(20\d\d)[-/](\d\d?)[-/](\d\d?)\b", lambda m, _: [_date(m[3], m[2], m[1])]),
            (r"\d\d?[-.]\d\d?[-.]20\d\d\b", _numbers_with_marks),
            (r"\d{3,5}[-. ]\d{3,4}[-. ]\d{4}\b|\d{3,5}-\d{4}\b|\d{8,}", lambda m, _: [Token(Kind.CHATTER)]),
            (r"\d\d?(?::\d\d ?(?:hs?|am|pm)?|h\d\d| ?[ap]m)\b", lambda m, _: [Token(Kind.CHATTER)]),
            (rf"(\d+(?:(?:/| ?- ?|, ?|,? (?:e|y|and) )\d+)+) ?{_UNIT}(?! \d\d?[/ ])", _durations),
            (r"\d\d? ?%?(?: ?[-/x+:] ?\d\d?(?!\d) ?%?)+(?![\d/])", _numbers_with_marks),
            (r"\d\d (?:y|e|and) \d\d\b(?! ?[%/.,-]?\d| ?%| (?:n[ao]|a[lt]|on|de)\b)", _numbers_with_marks),
            (r"\d\d?([-/.])\d\d?(?:\1(?:20)?\d\d)?(?![\d%§]| %|[.,]\d)", _numbers_with_marks),
            (r"(\d+(?:[.,]\d+)?) ?%", lambda m, _: [Token(Kind.SHARE, Fraction(m[1].replace(",", ".")) / 100)]),
            (rf"(\d\d?){_NTH}(?: de | of |[ /.-])?{_MONTH}{_YEAR}", lambda m, _: [_date(m[1], m[2], m[3] or m[4])]),
            (rf"(?:primeiro|primero|first) (?:de|of) {_MONTH}{_YEAR}", lambda m, _: [_date("1", m[1], m[2] or m[3])]),
            (
                rf"{_MONTH}[ /-]?(?:the )?(\d\d?){_NTH}\b(?! ?%|[.,]\d){_YEAR}",
                lambda m, _: [_date(m[2], m[1], m[3] or m[4])],
            ),
            (
                r"(?:todo |todos os |todos los |cada )dias? (\d\d?)o?\b(?![/.-]\d)",
                lambda m, _: [Token(Kind.MONTHLY), Token(Kind.DAY_OF_MONTH, int(m[1]))],
            ),
            (
                rf"(?:dia|the(?= \d+[a-z])|el) ([0-2]?\d|3[01]){_NTH}\b(?![/.,-]\d| ?%|(?: de | of |[ /.-])?{_MONTH}| (?:payment|install|half|pago|plazo))",
                lambda m, _: [Token(Kind.DAY_OF_MONTH, int(m[1]))],
            ),
            (r"[dt] ?- ?(\d+)\b", lambda m, _: [Token(Kind.DUE, Due("arrival", days=-int(m[1])))]),
            (r"d ?\+ ?(\d+)\b", lambda m, _: [Token(Kind.DUE, Due("booking", days=int(m[1])))]),
            (
                r"(\d) (terc(?:io|o)s?|terceras? partes?|thirds?|[qc]uartos?|[qc]uartas? partes?|quarters?|fourths?|quintos?|quintas? partes?|fifths?|decimos?|tenths?)\b",
                _named_fraction,
            ),
            (r"1 (?:parcela|cuota|pago)\b(?! de)", lambda m, _: [Token(Kind.WHOLE)]),
            (
                rf"(\d\d?) ?(?:(?:equal|even|monthly|weekly|more|further|comodas) )*(?:{_INSTALLMENTS}|{_MONTHLY_INSTALLMENTS})(?![a-z])",
                _parts,
            ),
            (rf"(\d+)[ -]?{_UNIT}", _durations),
            (r"(\d)(?:a|o|ra|da|er|do|st|nd|rd|th)\b", lambda m, _: [Token(Kind.ORDINAL, int(m[1]))]),
            (
                r"(?:parcela|parc|cuota|pago|payment|install?ment)\.? ?#?(\d)(?:/\d)?(?= ?[:=)-]| [a-z])(?! (?:x|de |dias?|sem|days?|weeks?|mes|month|ter|qua))",
                lambda m, _: [Token(Kind.ORDINAL, int(m[1]))],
            ),
            (rf"(?:{_CURRENCY}) ?({_NUMBER})(?: ?{_CURRENCY_NAME})*", lambda m, _: [Token(Kind.SUM, _amount(m[1]))]),
            (rf"({_NUMBER})(?: ?{_CURRENCY_NAME}(?!\d))+", lambda m, _: [Token(Kind.SUM, _amount(m[1]))]),
            (rf"({_NUMBER})", lambda m, _: [Token(Kind.NUMBER, _amount(m[1]))]),
        ]
    )
]
_MAY_BE_NUMERIC = re.compile(r"[a-z]{0,11}\W{0,3}(?:the |dias? |os dias |los dias )?\d|primeiro de|primero de|first of")
_ATOM = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+|\S")
_NEXT_WORD = re.compile(r"[ -]?([a-z]+(?:'[a-z]+)?|\d+(?![\d%/.,]))")
_ABBREVIATIONS = frozenset(
    "sr sra pag pgto pagto parc venc transf dep bal ref obs aprox approx entr ant cond tel max sdo sld dra apto ap cel pmt pymt inst rest".split()
)
_JOINING_HYPHEN = re.compile(r"(?<=[a-z])-[a-z]")
_MARKS = {
    **dict.fromkeys(",+&/|-\u2013\u2014>\u2022*", Kind.COMMA),
    **dict.fromkeys(".;!", Kind.STOP),
    "?": Kind.HEDGE,
    "~": Kind.HEDGE,
    "%": Kind.HEDGE,
    "$": Kind.HEDGE,
}
_NEGATION_IN = {"no": ("en", "es"), "se": ("pt",)}


def tokenize(note: str) -> list[Token]:
    text, language = regular(note)
    return list(_scan(text, language))


def _scan(text: str, language: str) -> Iterator[Token]:
    position, bracketed, last = 0, False, ""
    while atom := _ATOM.search(text, position):
        word, start = atom[0], atom.start()
        found, position = _numeric(text, start, language)
        phrase, phrase_end = _phrase(text, atom)
        if phrase and phrase_end > position:
            found, position = [phrase], phrase_end
            if phrase.text == word and language in _NEGATION_IN.get(word, ()):
                found = [Token(Kind.NEGATION if word == "no" else Kind.HEDGE, text=word)]
        elif not found:
            position = atom.end()
            bracketed = word in "([" or (bracketed and word not in ")]")
            if word.isalnum():
                found = [
                    Token(
                        next((kind for stem, kind in STEMS.items() if word.startswith(stem)), Kind.UNKNOWN), text=word
                    )
                ]
            elif (
                word in _MARKS
                and not (word == "." and last in _ABBREVIATIONS)
                and not _JOINING_HYPHEN.match(text, start)
            ):
                found = [Token(_MARKS[word], text=word), *([Token(Kind.STOP)] if word == "?" else [])]
            elif word == ":":
                found = [Token(Kind.FILLER, text=word)]
        last = text[start:position].rpartition(" ")[2]
        yield from (token._replace(bracketed=True) if bracketed else token for token in found)


def _numeric(text: str, start: int, language: str) -> tuple[list[Token], int]:
    if _MAY_BE_NUMERIC.match(text, start):
        for pattern, reader in _NUMERIC:
            if (match := pattern.match(text, start)) and (tokens := reader(match, language)):
                return tokens, match.end()
    return [], start


def _phrase(text: str, atom: re.Match[str]) -> tuple[Token | None, int]:
    run, ends = [atom[0]], [atom.end()]
    while len(run) < LONGEST_PHRASE and (following := _NEXT_WORD.match(text, ends[-1])):
        run.append(following[1])
        ends.append(following.end())
    for length in range(len(run), 0, -1):
        if meaning := MEANINGS.get(tuple(run[:length])):
            return Token(*meaning, " ".join(run[:length])), ends[length - 1]
    return None, 0
