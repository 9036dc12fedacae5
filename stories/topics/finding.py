"""Searches the topics' results, by the syntax and the word forms of the search for news."""

from collections.abc import Collection
from functools import reduce
from operator import and_, or_

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q

from crawl.models import Page
from crawl.models.pages import PageQuerySet
from stories.models import PageWords, Topic
from stories.search import words
from stories.search.query import AllOf, Not, Phrase, Query

_BATCH = 100
_FIELDS = ["fetched", "language", "title_forms", "title_stems", "forms", "stems"]


def searchable() -> PageQuerySet:
    """What is on topic: found, given by address or uploaded."""
    return Page.objects.on_topic().exclude(text="")


def index(topic: Topic) -> None:
    current = PageWords.objects.filter(page=OuterRef("pk"), fetched=OuterRef("fetched"))
    missing = searchable().filter(~Exists(current), crawl=topic.crawl_id)
    ids = list(missing.values_list("pk", flat=True))
    for start in range(0, len(ids), _BATCH):
        batch = Page.objects.filter(pk__in=ids[start : start + _BATCH])
        rows = {page.pk: _words(page) for page in batch.only("fetched", "lang", "title", "text")}
        with transaction.atomic():
            remaining = batch.select_for_update().values_list("pk", flat=True)
            PageWords.objects.bulk_create(
                [rows[pk] for pk in remaining],
                update_conflicts=True,
                unique_fields=["page"],
                update_fields=_FIELDS,
            )


def matching(query: Query) -> PageQuerySet:
    languages = set(PageWords.objects.values_list("language", flat=True).distinct())
    if not languages:
        return Page.objects.none()
    found = PageWords.objects.filter(_condition(query, languages))
    return searchable().filter(pk__in=found.values("page"))


def by_topic(pages: PageQuerySet) -> list[tuple[Topic, int]]:
    """How many of the pages each topic has, the most first."""
    counts = dict(pages.values_list("crawl").annotate(Count("pk")).order_by())
    topics = Topic.objects.filter(crawl__in=counts).order_by("name")
    return sorted(((topic, counts[topic.crawl_id]) for topic in topics), key=lambda pair: -pair[1])


def _words(page: Page) -> PageWords:
    language = words.stemming_language(page.lang)
    title, text = words.split(page.title), words.split(page.text)
    # No phrase runs from the title into the text.
    both = [*title, "", *text]
    return PageWords(
        page=page,
        fetched=page.fetched,
        language=language,
        title_forms=_spaced(title),
        title_stems=_stems(title, language),
        forms=_spaced(both),
        stems=_stems(both, language),
    )


def _condition(query: Query, languages: Collection[str]) -> Q:
    if isinstance(query, Not):
        return ~_condition(query.part, languages)
    if not isinstance(query, Phrase):
        join = and_ if isinstance(query, AllOf) else or_
        return reduce(join, (_condition(part, languages) for part in query.parts))
    prefix = "title_" if query.in_title else ""
    if query.exact:
        return Q((f"{prefix}forms__contains", _spaced(query.words)))
    return reduce(
        or_,
        (
            Q((f"{prefix}stems__contains", _stems(query.words, language)), language=language)
            for language in languages
        ),
    )


def _stems(forms: Collection[str], language: str) -> str:
    return _spaced([words.stem(form, language) for form in forms])


def _spaced(parts: Collection[str]) -> str:
    return f" {' '.join(parts)} "
