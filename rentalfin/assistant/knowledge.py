"""Notes, FAQs and files that answers may draw on, found by PostgreSQL's full-text search."""

import io
import textwrap
from collections.abc import Iterator
from functools import reduce
from operator import add, or_
from typing import NamedTuple

from django.contrib.postgres.search import SearchQuery, SearchRank, SearchVector
from django.db import transaction
from django.db.models import F, Q, Value
from django.utils.translation import gettext as _

from ledger.bulk import fetch
from ledger.errors import RentalfinError, refuse_unless
from ledger.files.delimited import decode
from ledger.files.limits import MAX_PDF_PAGES
from ledger.scope import Scope
from ledger.text import fold, words
from rentalfin.assistant.channels.base import storable
from rentalfin.models import Knowledge, Passage

MAX_FILE_BYTES = 10 * 2**20
MAX_CHARACTERS = 500_000
PASSAGE_LENGTH = 1000
FOUND = 4
_LANGUAGES = ("portuguese", "english")
_MAX_WORDS = 30


class Found(NamedTuple):
    title: str
    source: str  # with its page
    text: str


def text_of(content: bytes) -> str:
    limit = MAX_FILE_BYTES
    refuse_unless(len(content) <= limit, _("An upload may have up to %(limit)s MB.") % {"limit": limit >> 20})
    if content.lstrip().startswith(b"%PDF-"):
        return _pdf_text(content)
    try:
        return decode(content)
    except RentalfinError:
        raise RentalfinError(_("Give a PDF or a plain text file.")) from None


def _pdf_text(content: bytes) -> str:
    import pdfplumber

    pages = []
    try:
        with pdfplumber.open(io.BytesIO(content)) as document:
            too_long = _("The PDF has more than %(limit)d pages.") % {"limit": MAX_PDF_PAGES}
            refuse_unless(len(document.pages) <= MAX_PDF_PAGES, too_long)
            for page in document.pages:
                pages.append(page.extract_text())
                page.close()
    except RentalfinError:
        raise
    except Exception as error:  # the parser lets a damaged file's errors out as they come
        raise RentalfinError(_("The PDF is damaged or has a password.")) from error
    refuse_unless(any(map(str.strip, pages)), _("The PDF holds only pictures. Paste its text as a note."))
    return "\f".join(pages)


def _passages(text: str) -> Iterator[tuple[int | None, str]]:
    pages = text.split("\f")
    for page, content in enumerate(pages, 1):
        passage = ""
        for line in (line for whole in content.splitlines() for line in textwrap.wrap(whole, PASSAGE_LENGTH // 4)):
            if len(passage) + len(line) > PASSAGE_LENGTH:
                yield page if len(pages) > 1 else None, passage.strip()
                passage = passage.splitlines()[-1] + "\n"  # so that a sentence across the cut is whole in one
            passage += line + "\n"
        if passage:
            yield page if len(pages) > 1 else None, passage.strip()


def _vector(text: str, weight: str) -> SearchVector:
    """Stemmed with its accents and without, since people type both ways."""
    both = Value(f"{text} {fold(text)}")
    return reduce(add, (SearchVector(both, config=language, weight=weight) for language in _LANGUAGES))


@transaction.atomic
def save_knowledge(knowledge: Knowledge) -> None:
    knowledge.text = storable(knowledge.text)
    refuse_unless(knowledge.text.strip(), _("There is no text to keep."))
    too_long = _("A text may have up to %(limit)s characters.") % {"limit": MAX_CHARACTERS}
    refuse_unless(len(knowledge.text) <= MAX_CHARACTERS, too_long)
    knowledge.save()
    knowledge.passages.all().delete()
    Passage.objects.bulk_create(
        Passage(knowledge=knowledge, page=page, text=text, words=_vector(knowledge.title, "B") + _vector(text, "B"))
        for page, text in _passages(knowledge.text)
    )


def _telling_words(query: str) -> list[str]:
    """Without what either language takes for a stop word, which the other would match everywhere."""
    sql = """
        SELECT word FROM unnest(%s::text[]) word
        WHERE to_tsvector('portuguese', word) <> '' AND to_tsvector('english', word) <> ''
    """
    return [word for (word,) in fetch(sql, [words(query.casefold())[:_MAX_WORDS]])]


def search(scope: Scope, query: str) -> list[Found]:
    """A partner finds only what is shared with partners, about their own properties or about none."""
    if not (telling := _telling_words(storable(query))):
        return []
    passages = Scope(scope.workspace).of(Passage)
    if not scope.is_accountant:
        theirs = Q(knowledge__property=None) | Q(knowledge__property__in=scope.properties())
        passages = passages.filter(theirs, knowledge__for_partners=True)
    any_of = " | ".join({spelling for word in telling for spelling in (word, *words(fold(word)))})
    wanted = reduce(or_, (SearchQuery(any_of, config=language, search_type="raw") for language in _LANGUAGES))
    best = passages.filter(words=wanted).order_by(SearchRank(F("words"), wanted).desc(), "pk")
    return [
        Found(title, _("%(title)s, page %(page)s") % {"title": title, "page": page} if page else title, text)
        for title, page, text in best.values_list("knowledge__title", "page", "text")[:FOUND]
    ]
