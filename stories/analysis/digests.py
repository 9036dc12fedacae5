"""Last stage: links the events of each changed storyline, and sums it up."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from django.db import transaction
from django.db.models.functions import Left

from crawl.models import Article
from dedup.chains.digest import Digest, Headline, Material, digest_storylines
from dedup.chains.links import Event, Link
from dedup.events.profiles import Gist
from dedup.text.extracts import telling_sentence
from stories.analysis.events import shown_keywords
from stories.analysis.rows import chunks, update, upsert
from stories.analysis.runs import Run
from stories.models import ChainLink, DuplicateGroup, EventTerms, Storyline

_BATCH = 400


class _Stored(NamedTuple):
    storyline: int
    pk: int
    lead: int
    headline: str
    started: datetime
    ended: datetime
    category: str
    chapter: int
    is_turning_point: bool


def refresh_storylines(run: Run) -> None:
    stale = list(Storyline.objects.filter(stale=True).values_list("pk", flat=True))
    run.begin("links and summaries", len(stale))
    results = run.workers.map(digest_storylines, _batches(stale), worth_it=False)
    for storylines, (links, digests) in results:
        _write(storylines, links, digests)
        run.done(len(storylines))


def _batches(stale: list[int]) -> Iterator[tuple[list[list[_Stored]], Material]]:
    split = len(_Stored._fields)
    for batch in chunks(stale, _BATCH):
        rows = list(
            EventTerms.objects.filter(event__storyline__in=batch)
            .order_by("event__storyline", "hour", "key")
            .values_list(
                *(f"event__{name}" for name in _Stored._fields),
                *("linked", "event__lead__terms__lang", "keywords", *Gist._fields),
            )
        )
        events = [_Stored._make(row[:split]) for row in rows]
        places = {event.pk: place for place, event in enumerate(events)}
        links = ChainLink.objects.filter(later__storyline__in=batch).values_list("earlier", "later")
        storylines = [list(own) for _, own in groupby(events, key=lambda event: event.storyline)]
        yield (
            storylines,
            Material(
                events=[Event(Gist._make(row[split + 3 :]), row[split + 2]) for row in rows],
                sizes=[len(own) for own in storylines],
                headlines=[
                    Headline(events[at].headline, row[split + 1]) for at, row in enumerate(rows)
                ],
                unlinked=[place for place, row in enumerate(rows) if not row[split]],
                links=sorted((places[earlier], places[later]) for earlier, later in links),
            ),
        )


def _write(storylines: list[list[_Stored]], links: list[Link], digests: list[Digest]) -> None:
    both = list(zip(storylines, digests, strict=True))
    leads = Article.objects.filter(pk__in=[own[at].lead for own, one in both for at in one.summary])
    openings = dict(leads.values_list("pk", Left("body", 1500)))
    rows = [_storyline(own, digest, openings) for own, digest in both]
    events = [event for own in storylines for event in own]
    marks = [
        (*mark, event.pk)
        for own, digest in both
        for at, event in enumerate(own)
        if (mark := (digest.chapters[at], at in digest.turning_points))
        != (event.chapter, event.is_turning_point)
    ]
    with transaction.atomic():
        ChainLink.objects.bulk_create(
            ChainLink(None, events[earlier].pk, events[later].pk, score, shared_terms)
            for earlier, later, score, shared_terms in links
        )
        update(DuplicateGroup, ["chapter", "is_turning_point"], marks)
        upsert(rows)
        unlinked = EventTerms.objects.filter(event__storyline__in=rows, linked=False)
        unlinked.update(linked=True)


def _storyline(events: list[_Stored], digest: Digest, openings: dict[int, str]) -> Storyline:
    categories: Counter[str] = Counter()
    for event, articles in zip(events, digest.articles, strict=True):
        categories[event.category] += articles if event.category else 0
    return Storyline(
        pk=events[0].storyline,
        headline=events[digest.articles.index(max(digest.articles))].headline,
        started=min(event.started for event in events),
        ended=max(event.ended for event in events),
        article_count=sum(digest.articles),
        event_count=len(events),
        category=categories.most_common(1)[0][0],
        keywords=shown_keywords(digest.keywords),
        name=digest.name,
        chapters=digest.chapter_names,
        summary=[
            (event.lead, telling_sentence(event.headline, openings[event.lead]))
            for event in map(events.__getitem__, digest.summary)
        ],
    )
