"""What the vocabulary page shows, with what the latest news suggests looking at."""

from collections import Counter, defaultdict
from typing import NamedTuple

from crawl.models import Article
from dedup.keywords.candidates import PEOPLE
from dedup.keywords.sections import DEFAULT_MAP
from dedup.keywords.vocabulary import term_key
from stories.models import Category, DuplicateGroup, SectionCategory, Term

_LATEST = 2000
_SUGGESTIONS = 30


class Use(NamedTuple):
    text: str
    articles: int


def terms_by_ruling() -> dict[str, list[Term]]:
    found = defaultdict(list)
    for term in Term.objects.order_by("name_key", "key"):
        found[term.ruling].append(term)
    return dict(found)


def people_in_the_news() -> list[Use]:
    latest = DuplicateGroup.objects.order_by("-started")[:_LATEST]
    uses: Counter[str] = Counter()
    for keywords, articles in latest.values_list("keywords", "article_count"):
        uses.update({name: round(share * articles) for name, share in keywords.get(PEOPLE, ())})
    return _commonest(uses, but=set(Term.objects.values_list("key", flat=True)))


def unmapped_sections() -> list[Use]:
    latest = Article.objects.order_by("-published").values_list("category", flat=True)[:_LATEST]
    mapped = {"", *DEFAULT_MAP, *SectionCategory.objects.values_list("section", flat=True)}
    return _commonest(Counter(latest), but=mapped)


def default_map() -> list[tuple[str, list[str]]]:
    return [
        (str(label), [section for section, own in DEFAULT_MAP.items() if own == category])
        for category, label in Category.choices
    ]


def _commonest(uses: Counter[str], but: set[str]) -> list[Use]:
    return [Use(*use) for use in uses.most_common() if term_key(use[0]) not in but][:_SUGGESTIONS]
