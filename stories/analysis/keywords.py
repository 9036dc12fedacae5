"""The keywords that pages show, in the editors' vocabulary.

An article's stored keywords never change with the vocabulary, so any edit can be taken back.
"""

from collections.abc import Iterable
from functools import lru_cache

from dedup.keywords.candidates import Keyword, pack_keywords, unpack_keywords
from dedup.keywords.vocabulary import Vocabulary
from dedup.terms.record import Report
from stories.models import Ruling, Term


def shown_keywords(keywords: list[Keyword]) -> dict[str, list[tuple[str, float]]]:
    by_kind: dict[str, list[tuple[str, float]]] = {}
    for keyword in keywords:
        by_kind.setdefault(keyword.kind, []).append((keyword.text, round(keyword.share, 2)))
    return by_kind


def vocabulary() -> Vocabulary:
    return _vocabulary(frozenset(Term.objects.values_list("key", "ruling", "name")))


def reworded(reports: dict[int, Report], articles: Iterable[int]) -> dict[int, Report]:
    """The reports, with these articles' keywords as the vocabulary has them."""
    edits = vocabulary()
    if edits.is_empty:
        return reports
    reports = dict(reports)
    for article in articles:
        terms = reports[article].terms
        found = unpack_keywords(terms.keywords)
        if (edited := edits.applied(found, terms.lang)) != found:
            terms = terms._replace(keywords=pack_keywords(edited))
            reports[article] = reports[article]._replace(terms=terms)
    return reports


@lru_cache(maxsize=1)
def _vocabulary(terms: frozenset[tuple[str, str, str]]) -> Vocabulary:
    def keys(wanted: Ruling) -> set[str]:
        return {key for key, ruling, _ in terms if ruling == wanted}

    return Vocabulary(
        aliases={key: name for key, _, name in sorted(terms) if name},
        people=keys(Ruling.PERSON),
        not_people=keys(Ruling.NOT_PERSON),
        stop_terms=keys(Ruling.STOP),
    )
