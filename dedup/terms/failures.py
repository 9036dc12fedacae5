"""Keeps one article that can't be read from stopping the reading of the rest."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from dedup.keywords.categories import CATEGORIES
from dedup.terms.extraction import extract, language_of, version_for
from dedup.terms.record import Terms, Text
from dedup.text import languages
from dedup.text.kinds import Kind

# Terms that are like no others, so that their article is an event and a storyline by itself.
BLANK: dict[str, Any] = {
    "tokens": b"",
    "stems": "",
    "categories": bytes(len(CATEGORIES)),
    "keywords": "[]",
}
_ERROR_CHARACTERS = 300


class Reading(NamedTuple):
    terms: Terms
    # Why the terms are blank, if they are.
    error: str = ""


def read_each(texts: Sequence[Text]) -> list[Reading]:
    """Still raises where the fault is not an article's, such as a damaged pipeline."""
    try:
        return [Reading(terms) for terms in extract(texts)]
    except (MemoryError, OSError):
        raise
    except Exception as error:
        if len(texts) > 1:
            half = len(texts) // 2
            return read_each(texts[:half]) + read_each(texts[half:])
        lang = language_of(texts[0])
        extract([Text("Any Other text, 1", lang=lang)])
        blank = Terms(lang, version_for(languages.language(lang)), Kind.REPORT, **BLANK)
        return [Reading(blank, described(error))]


def described(error: Exception) -> str:
    return repr(error)[:_ERROR_CHARACTERS]
