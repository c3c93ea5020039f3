"""A note as a list of meanings: amounts, times, and the words around them."""

import re
from collections.abc import Iterator

from reservations.notes.figures import read_figure
from reservations.notes.lexicon import LONGEST_PHRASE, MEANINGS, STEMS, Kind, Token
from reservations.notes.spelling import regular

AMOUNTS = {Kind.SHARE, Kind.SUM, Kind.RATIO, Kind.HALF, Kind.HALVES, Kind.REST, Kind.WHOLE, Kind.PARTS}
TIMES = {Kind.DUE, Kind.ENTRY, Kind.DAY_OF_MONTH, Kind.MONTH, Kind.MONTHLY, Kind.WEEKLY, Kind.EVERY}
PAYING = {Kind.PAY, Kind.CARD}
STRANGE = {Kind.UNKNOWN, Kind.CHATTER}

_ATOM = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+|\S")
_NEXT_WORD = re.compile(r"[ -]?([a-z]+(?:'[a-z]+)?|\d+(?![\d%/.,]))")
# A hyphen inside a word, and the point after an abbreviation, end nothing.
_NOT_PUNCTUATION = re.compile(
    r"(?<=[a-z])-(?=[a-z])|\b(?:sra?|dra|pag|pa?gto|parc|venc|transf|dep|bal|ref|obs|app?rox|entr|ant|cond|tel|cel|max"
    r"|sdo|sld|apto|ap|py?mt|inst)\."
)
_MARKS = {
    **dict.fromkeys(",+&/|-\u2013\u2014>\u2022*", (Kind.COMMA,)),
    **dict.fromkeys(".;!", (Kind.STOP,)),
    **dict.fromkeys("~%$", (Kind.HEDGE,)),
    "?": (Kind.HEDGE, Kind.STOP),
    ":": (Kind.FILLER,),
}
# Words that are harmless in one language and not in another.
_FALSE_FRIENDS = {("no", "en"): Kind.NEGATION, ("no", "es"): Kind.NEGATION, ("se", "pt"): Kind.HEDGE}


def kinds(tokens: list[Token]) -> set[Kind]:
    return {token.kind for token in tokens}


def tokenize(note: str) -> Iterator[Token]:
    text, language = regular(note)
    not_punctuation = {match.end() - 1 for match in _NOT_PUNCTUATION.finditer(text)}
    position, bracketed = 0, False
    while atom := _ATOM.search(text, position):
        word = atom[0]
        found, position = read_figure(text, atom.start(), language)
        phrase, phrase_end = _phrase(text, atom)
        if phrase and phrase_end > position:
            found = [phrase._replace(kind=_FALSE_FRIENDS.get((phrase.text, language), phrase.kind))]
            position = phrase_end
        elif not found:
            position = atom.end()
            bracketed = word in "([" or (bracketed and word not in ")]")
            if word.isalnum():
                found = [
                    Token(next((k for stem, k in STEMS.items() if word.startswith(stem)), Kind.UNKNOWN), text=word)
                ]
            elif atom.start() not in not_punctuation:
                found = [Token(kind, text=word) for kind in _MARKS.get(word, ())]
        yield from (token._replace(bracketed=True) if bracketed else token for token in found)


def _phrase(text: str, atom: re.Match[str]) -> tuple[Token | None, int]:
    """The longest phrase of the lexicon that starts here, and where it ends."""
    run, ends = [atom[0]], [atom.end()]
    while len(run) < LONGEST_PHRASE and (following := _NEXT_WORD.match(text, ends[-1])):
        run.append(following[1])
        ends.append(following.end())
    for length in range(len(run), 0, -1):
        if meaning := MEANINGS.get(tuple(run[:length])):
            return Token(*meaning, " ".join(run[:length])), ends[length - 1]
    return None, 0
