"""Keywords as the pages show them."""

from collections import Counter, defaultdict
from math import sqrt

from django.db.models import QuerySet

from stories.models import DuplicateGroup
from stories.search.words import split

# In the shape of `Coverage.keywords`.
Keywords = dict[str, list[tuple[str, float]]]

_EVENTS_READ = 250
_MOST_OF_A_KIND = 8


def of_events(events: QuerySet[DuplicateGroup]) -> Keywords:
    """What sets the biggest of these events apart. A term in many storylines says little."""
    biggest = events.order_by("-article_count", "pk")[:_EVENTS_READ]
    weights: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    storylines: defaultdict[str, set[int]] = defaultdict(set)
    for storyline, count, keywords in biggest.values_list("storyline", "article_count", "keywords"):
        for kind, terms in keywords.items():
            for place, (term, share) in enumerate(terms, 1):
                weights[kind][term] += count * share / sqrt(place)
                storylines[term].add(storyline)
    result = {}
    for kind, terms in weights.items():
        telling = Counter({term: terms[term] / sqrt(len(storylines[term])) for term in terms})
        best = dict(telling.most_common(2 * _MOST_OF_A_KIND))
        kept = _without_short_forms(list(best))[:_MOST_OF_A_KIND]
        result[kind] = [(term, float(best[term])) for term in kept]
    return result


def label(keywords: Keywords, length: int = 3) -> list[str]:
    """A few terms that name a storyline: its most widely shared names and expressions."""
    terms = [
        (share, term)
        for kind in ("entities", "people", "expressions", "words")
        for term, share in keywords.get(kind, [])[: 1 if kind == "words" else 2]
    ]
    terms.sort(key=lambda pair: -pair[0])
    return _without_short_forms([term for _, term in terms])[:length]


def _without_short_forms(terms: list[str]) -> list[str]:
    """Puts "Mário Centeno" in the place of "Centeno", and keeps one of singular and plural."""
    words = {term: {word.removesuffix("s") for word in split(term)} for term in terms}
    longest = (
        max((other for other in terms if words[term] <= words[other]), key=lambda t: len(words[t]))
        for term in terms
    )
    return list(dict.fromkeys(longest))
