"""Marks the words of a text that a query asked for."""

from typing import NamedTuple

from stories.search import words
from stories.search.query import Query, wanted


class Piece(NamedTuple):
    text: str
    marked: bool


def highlight(text: str, query: Query, language_tag: str) -> list[Piece]:
    language = words.stemming_language(language_tag)
    tokens = list(words.WORD.finditer(text))
    forms = [words.fold(token[0]) for token in tokens]
    stems = [words.stem(form, language) for form in forms]
    spans = []
    for phrase in wanted(query):
        have = forms if phrase.exact else stems
        want = [word if phrase.exact else words.stem(word, language) for word in phrase.words]
        spans += [
            (tokens[at].start(), tokens[at + len(want) - 1].end())
            for at in range(len(tokens))
            if have[at : at + len(want)] == want
        ]
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [Piece(text[done:start], False), Piece(text[max(start, done) : end], True)]
            done = end
    return [piece for piece in [*pieces, Piece(text[done:], False)] if piece.text]
