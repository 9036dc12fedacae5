"""The keywords that pages show, in the editors' vocabulary.

An article's stored keywords never change with the vocabulary, so any edit can be taken back.
"""

from collections.abc import Iterable

from dedup.keywords.candidates import Keyword, pack_keywords, unpack_keywords
from dedup.terms.record import Report
from stories.models import Term


def shown_keywords(keywords: list[Keyword]) -> dict[str, list[tuple[str, float]]]:
    by_kind: dict[str, list[tuple[str, float]]] = {}
    for keyword in keywords:
        by_kind.setdefault(keyword.kind, []).append((keyword.text, round(keyword.share, 2)))
    return by_kind


def reworded(reports: dict[int, Report], articles: Iterable[int]) -> dict[int, Report]:
    """The reports, with these articles' keywords as the vocabulary has them."""
    edits = Term.vocabulary()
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
