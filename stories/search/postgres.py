"""Keeps the index with PostgreSQL's full-text search.

Its parsers and stemmers are left out: it is given the same terms as Whoosh, ready-made, so
that both find the same articles.
"""

import time
from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np
from django.db import OperationalError, connection, transaction
from psycopg.errors import QueryCanceled

from stories.models import SearchPassage, SearchState, SearchWord
from stories.search import words
from stories.search.query import MOST_WORDS, AllOf, AnyOf, Not, Phrase, Query
from stories.search.storage import (
    RECORD,
    VERSION,
    Document,
    Records,
    Reread,
    State,
    UnreadableError,
)

# A tsvector has room for a megabyte, and for so many positions of one term.
_PASSAGE_WORDS = 2_000
_MOST_POSITIONS = 255
_PASSAGES = SearchPassage._meta.db_table
_EVERY_ARTICLE = f"SELECT record FROM {_PASSAGES} WHERE number = 0"


class PostgresEngine:
    def state(self) -> State | None:
        row = SearchState.objects.filter(version=VERSION).first()
        return State(row.revision, row.languages) if row else None

    def search(self, queries: list[Query | None], seconds: float) -> list[Records]:
        if (state := self.state()) is None:
            raise UnreadableError("there is no index")
        deadline = time.monotonic() + seconds
        return [_records(query, state.languages, deadline) for query in queries]

    def vocabulary_stamp(self) -> object:
        return SearchWord.objects.values_list("pk", "word").order_by("pk").last()

    def vocabulary(self) -> list[str]:
        return list(SearchWord.objects.order_by("pk").values_list("word", flat=True))

    def check(self, thoroughly: bool) -> None:
        """The server looks after its own files."""

    def create(self) -> None:
        SearchState.objects.create(version=VERSION)

    @transaction.atomic
    def clear(self) -> None:
        for model in (SearchState, SearchPassage, SearchWord):
            model.objects.all().delete()

    @transaction.atomic
    def write(self, documents: list[Document], state: State) -> None:
        self.remove([document.article for document in documents])
        lexemes = _Lexemes()
        columns = "article, number, record, words"
        with connection.cursor() as cursor, connection.wrap_database_errors:
            with cursor.copy(f"COPY {_PASSAGES} ({columns}) FROM STDIN") as copy:
                for document in documents:
                    for number, vector in enumerate(_vectors(document, lexemes)):
                        copy.write_row((document.article, number, document.record, vector))
            cursor.execute(
                f"INSERT INTO {SearchWord._meta.db_table} (word) SELECT unnest(%s::text[])"
                " ON CONFLICT DO NOTHING",
                [sorted(words.for_vocabulary(word for word, _ in lexemes))],
            )
        SearchState.objects.update(revision=state.revision, languages=state.languages)

    def remove(self, articles: Collection[int]) -> None:
        SearchPassage.objects.filter(article__in=articles).delete()

    def tidy(self, read: Reread, briefly: bool) -> None:
        """Autovacuum does it."""

    def purge(self, read: Reread) -> bool:
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT DISTINCT unnest(tsvector_to_array(words)) FROM {_PASSAGES}")
            used = {words.form(term) for (term,) in cursor}
        unused = [word for word in self.vocabulary() if words.fold(word) not in used]
        SearchWord.objects.filter(word__in=unused).delete()
        return True


class _Lexemes(dict[tuple[str, str], str]):
    def __missing__(self, word_and_stemmer: tuple[str, str]) -> str:
        lexeme = self[word_and_stemmer] = _quoted(words.term(*word_and_stemmer))
        return lexeme


def _quoted(term: str) -> str:
    return "'" + term.replace("\\", "\\\\").replace("'", "''") + "'"


def _vectors(document: Document, lexemes: _Lexemes) -> Iterator[str]:
    """One for most articles. A long one has several, which overlap by the longest phrase."""
    title, body = (
        [lexemes[word, document.stemmer] for word in words.WORD.findall(text)]
        for text in (document.title, document.body)
    )
    # No phrase runs on from the title into the body.
    whole = [*title, "' '", *body]
    start = 0
    while True:
        passage = whole[start : start + _PASSAGE_WORDS]
        while len(passage) > _MOST_POSITIONS and max(Counter(passage).values()) > _MOST_POSITIONS:
            passage = passage[: len(passage) // 2]
        in_title = len(title) - start
        yield " ".join(
            [f"{term}:{at}{'A' if at <= in_title else ''}" for at, term in enumerate(passage, 1)]
        )
        if start + len(passage) == len(whole):
            return
        start += len(passage) - MOST_WORDS


def _records(query: Query | None, languages: list[str], deadline: float) -> Records:
    if (milliseconds := int((deadline - time.monotonic()) * 1000)) <= 0:
        raise TimeoutError
    parameters: list[str] = []
    select = _select(query, languages, parameters) if query else _EVERY_ARTICLE
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(f"SET LOCAL statement_timeout = {milliseconds}; SET LOCAL jit = off")
            cursor.execute(f"SELECT string_agg(record, '') FROM ({select}) AS found", parameters)
            [packed] = cursor.fetchone()
            # Undoes the settings, also inside a caller's transaction.
            transaction.set_rollback(True)
    except OperationalError as error:
        if isinstance(error.__cause__, QueryCanceled):
            raise TimeoutError from error
        raise
    found = np.frombuffer(packed or b"", RECORD)
    # A long article may match in several passages. The server is far slower at dropping repeats.
    return found.take(np.unique(found["article"], return_index=True)[1])


def _select(query: Query, languages: list[str], parameters: list[str]) -> str:
    """Combines articles, not tsqueries, since a query's words may be in different passages."""

    def each(parts: Collection[Query]) -> list[str]:
        return [f"({_select(part, languages, parameters)})" for part in parts]

    match query:
        case AnyOf(parts):
            return " UNION ".join(each(parts))
        case AllOf(parts):
            wanted = each([part for part in parts if not isinstance(part, Not)])
            unwanted = each([part.part for part in parts if isinstance(part, Not)])
            return " EXCEPT ".join([" INTERSECT ".join(wanted) or _EVERY_ARTICLE, *unwanted])
        case Not():
            return _select(AllOf((query,)), languages, parameters)
    parameters.append(" | ".join(_tsquery(query, language) for language in languages))
    return f"SELECT record FROM {_PASSAGES} WHERE words @@ %s::tsquery"


def _tsquery(phrase: Phrase, language: str) -> str:
    spelled = words.term if phrase.exact else words.family
    marks = ("" if phrase.exact else "*") + ("A" if phrase.in_title else "")
    suffix = f":{marks}" if marks else ""
    return " <-> ".join(_quoted(spelled(word, language)) + suffix for word in phrase.words)
