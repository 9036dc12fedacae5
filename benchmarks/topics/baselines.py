"""Breadth-first, and best-first on the parent's Naive Bayes probability, over the link graph."""

import heapq
from collections.abc import Callable, Sequence

import Stemmer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from benchmarks.topics.web import Draw, Wiki


class Baselines:
    def __init__(self, wiki: Wiki) -> None:
        self._wiki = wiki
        self._rows = {name: row for row, name in enumerate(wiki)}
        words, stemmer = (
            CountVectorizer(stop_words="english").build_analyzer(),
            Stemmer.Stemmer("en"),
        )
        vectorizer = CountVectorizer(analyzer=lambda text: stemmer.stemWords(words(text)))
        self._counts = vectorizer.fit_transform(f"{e.title} {e.body}" for e in wiki.values())

    def breadth_first(self, draw: Draw, pages: int) -> list[str]:
        return self._crawl(draw, draw.starts, pages, lambda parent: 0)

    def paper(self, draw: Draw, pages: int, *, examples_links: bool = False) -> list[str]:
        """Caicedo, Parra and Ochoa's. Following the examples' links is not part of it."""
        examples = self._counts[[self._rows[name] for name in draw.like + draw.unlike]]
        known = examples.sum(axis=0).A1 > 0
        labels = [True] * len(draw.like) + [False] * len(draw.unlike)
        model = MultinomialNB().fit(examples[:, known], labels)
        probabilities = model.predict_proba(self._counts[:, known])[:, 1]
        starts = draw.starts + draw.like * examples_links
        return self._crawl(draw, starts, pages, lambda parent: probabilities[self._rows[parent]])

    def _crawl(
        self, draw: Draw, starts: Sequence[str], pages: int, promise: Callable[[str], float]
    ) -> list[str]:
        examples = {*draw.like, *draw.unlike}
        seen = examples.union(starts)
        frontier = [(-2.0, order, name) for order, name in enumerate(starts)]
        fetched: list[str] = []
        while frontier and len(fetched) < pages:
            _, _, name = heapq.heappop(frontier)
            if name not in examples:
                fetched.append(name)
            for link in self._wiki[name].links:
                if link in self._wiki and link not in seen:
                    seen.add(link)
                    heapq.heappush(frontier, (-promise(name), len(seen), link))
        return fetched
