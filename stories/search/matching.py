"""Finds the articles that answer a query. Filtering, folding and counting happen elsewhere."""

from django.utils.translation import gettext as _

from stories.search.engines import engine
from stories.search.query import Phrase, Query, QueryError
from stories.search.storage import Records, UnreadableError

MOST_SECONDS = 2.0


def matching_records(query: Query | None) -> Records:
    """Without a query, those of all articles."""
    return _search([query])[0]


def frequencies(folded: list[str], exact: bool) -> dict[str, int]:
    """How many articles have each word."""
    distinct = list(dict.fromkeys(folded))
    found = _search([Phrase((word,), exact) for word in distinct])
    return dict(zip(distinct, map(len, found), strict=True))


def _search(queries: list[Query | None]) -> list[Records]:
    try:
        return engine().search(queries, MOST_SECONDS)
    except UnreadableError as error:
        raise QueryError(_("Search will be ready once the articles have been indexed.")) from error
    except TimeoutError as error:
        raise QueryError(_("This search is too broad. Leave out its most common words.")) from error
