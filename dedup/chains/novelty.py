"""What an event adds to its storyline: names, numbers and sentences not seen earlier."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dedup.arrays import distinct
from dedup.keywords.candidates import is_credit
from dedup.terms.record import TOKEN, Text
from dedup.text import cleaning, languages
from dedup.text.extracts import is_whole
from dedup.text.language import is_year
from dedup.text.names import find_names
from dedup.text.words import Sentence, Tag, Word

_MANY_ARTICLES = 5
_SHOWN_TERMS = 6
_SHOWN_SENTENCES = 2
_OPENING_SENTENCES = 8
# A sentence is news when so many of its words, and its pairs of neighbouring words, are unseen.
_NEW_WORDS = 2
_NEW_PAIRS = 0.5


class Extract(NamedTuple):
    text: str
    # The position of the article that it comes from.
    article: int


class Novelty(NamedTuple):
    names: list[Extract]
    numbers: list[Extract]
    sentences: list[Extract]


class _Seen:
    def __init__(self, tokens: bytes) -> None:
        words = np.frombuffer(tokens, dtype=TOKEN)
        keys = words["key"].astype(np.uint64)
        self.words = set(distinct(words["key"].astype(np.int64)).tolist())
        self._pairs = np.sort(keys[:-1] << np.uint64(32) | keys[1:])

    def pair(self, first: Word, second: Word) -> bool:
        wanted = np.uint64(first.key << 32 | second.key)
        return bool(wanted in self._pairs[np.searchsorted(self._pairs, wanted) :][:1])


def what_is_new(texts: list[Text], earlier_tokens: bytes, quotable: int) -> Novelty:
    """`texts` are an event's articles with their languages; the tokens, all that came before.

    Sentences come from the first `quotable` characters of a body.
    """
    seen = _Seen(earlier_tokens)
    names: list[tuple[tuple[int, ...], Extract]] = []
    numbers: list[tuple[tuple[int, ...], Extract]] = []
    sentences = []
    having: Counter[int] = Counter()
    for at, text in enumerate(texts):
        language = languages.untagged(text.lang)
        written = cleaning.sentences(text.title, text.body, text.source)[:_OPENING_SENTENCES]
        article = language.read(written)
        having.update({word.key for sentence in article for word in _content(sentence)})
        for number, start, end, certain in find_names(article, language.cased):
            keys = tuple(word.key for word in _content(article[number], start, end))
            name = article[number].written(start, end)
            if certain and not seen.words.issuperset(keys) and not is_credit(name, text.source):
                names.append((keys[-1:], Extract(name, at)))
        for line, sentence in zip(written, article, strict=True):
            numbers += [(keys, Extract(figure, at)) for keys, figure in _figures(sentence, seen)]
            if (
                is_whole(line)
                and not line.endswith("?")
                and line in text.body[:quotable]
                and _is_news(sentence, seen)
            ):
                sentences.append(({word.key for word in _content(sentence)}, Extract(line, at)))
    # Among many articles, what only one mentions is seldom the news.
    least = 1 if len(texts) < _MANY_ARTICLES else 2
    return Novelty(
        _commonest(names, least), _commonest(numbers, least), _distinct(sentences, having, seen)
    )


def _content(sentence: Sentence, start: int = 0, end: int | None = None) -> list[Word]:
    return [word for word in sentence.words[start:end] if word.tag is not Tag.STOP]


def _figures(sentence: Sentence, seen: _Seen) -> Iterator[tuple[tuple[int, ...], str]]:
    """A number means little without what it counts: "14 mortos", "30%", "2 milhões de euros"."""
    words, gaps = sentence
    for at, word in enumerate(words[:-1]):
        if word.tag is not Tag.NUMBER or gaps[at] in ("-", "/", ":") or is_year(word.form):
            continue
        after = _content(sentence, at + 1)[:1]
        if not after or seen.pair(word, after[0]):
            continue
        if gaps[at + 1].startswith("%"):
            yield (word.key,), f"{word.form}%"
        elif after[0] is words[at + 1] and _is_unit(after[0], gaps[at + 1]):
            is_amount = [one.form for one in words[at + 2 : at + 3]] == ["de"] and at + 3 < len(
                words
            )
            end = at + 4 if is_amount and after[0].form.startswith(("mil", "bil")) else at + 2
            yield (word.key,), sentence.written(at, end)


def _is_unit(word: Word, gap: str) -> bool:
    return word.form.isalpha() and not word.capital and gap == " " * word.form[0].islower()


def _is_news(sentence: Sentence, seen: _Seen) -> bool:
    words = _content(sentence)
    new_pairs = sum(not seen.pair(*pair) for pair in pairwise(words))
    new_words = {word.key for word in words} - seen.words
    return len(new_words) >= _NEW_WORDS and new_pairs >= _NEW_PAIRS * len(words)


def _commonest(found: list[tuple[tuple[int, ...], Extract]], least: int) -> list[Extract]:
    firsts = dict(reversed(found))
    counts = Counter(keys for keys, _ in found)
    return [firsts[keys] for keys, count in counts.most_common(_SHOWN_TERMS) if count >= least]


def _distinct(
    sentences: list[tuple[set[int], Extract]], having: Counter[int], seen: _Seen
) -> list[Extract]:
    """Those whose new words most of the event's articles use, each saying something else."""
    chosen: list[Extract] = []
    told: set[int] = set()
    for keys, extract in sorted(
        sentences,
        key=lambda one: (
            -sum(having[k] * (1 + 2 * (k not in seen.words)) for k in one[0]) / len(one[0]) ** 0.5
        ),
    ):
        if len(keys & told) * 3 < len(keys) and len(chosen) < _SHOWN_SENTENCES:
            chosen.append(extract)
            told |= keys
    return chosen
