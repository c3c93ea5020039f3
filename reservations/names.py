"""Whether two spellings can be one guest."""

from functools import lru_cache

from ledger.text import fold, words

_PARTICLES = frozenset(words("de da do das dos e del la las los y di du van von der den le sr sra dr dra mr mrs ms"))
_PLACEHOLDER_WORDS = frozenset(
    words(
        "guest name first last hospede nome huesped nombre cliente customer client unknown desconhecido "
        "desconocido anonymous anonimo no sem sin nao not informado provided available n a na tbd tba null none "
        "undefined removed removido deleted redacted reserved reservado reserva reservation adult adulto "
        "airbnb booking com vrbo expedia"
    )
)


@lru_cache(maxsize=16384)
def name_parts(name: str) -> tuple[str, ...]:
    """The words that identify a guest. A placeholder such as "Guest Name" has none."""
    parts = tuple(word for word in words(fold(name)) if word not in _PARTICLES and not word.isdigit())
    return () if _PLACEHOLDER_WORDS.issuperset(parts) else parts


def is_placeholder(name: str) -> bool:
    return not name_parts(name)


def compatible(one: str, other: str) -> bool:
    """True when one name is the other with words left out, reordered or cut to an initial."""
    shorter, longer = sorted((name_parts(one), name_parts(other)), key=len)
    if len(shorter) <= 1:
        return bool(shorter) and len(shorter[0]) > 1 and shorter[0] in (longer[0], longer[-1])
    unused = [word for word in longer if word not in shorter]
    missing = [word for word in shorter if word not in longer]
    for word in missing:
        spelled_out = next((w for w in unused if w[0] == word[0] and 1 in (len(w), len(word))), None)
        if spelled_out is None:
            return False
        unused.remove(spelled_out)
    return len(missing) < len(shorter)
