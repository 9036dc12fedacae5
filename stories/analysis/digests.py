"""Last stage: links the events of each changed storyline, and sums it up."""

from collections import Counter
from collections.abc import Collection, Iterator

from django.db import transaction
from django.db.models.functions import Left

from crawl.models import Article
from dedup.chains.digest import Digest, Material, digest_storylines
from dedup.chains.links import Link
from dedup.corrections.rules import Level
from dedup.text.extracts import telling_sentence
from stories.analysis import extending, material, rows
from stories.analysis.corrections import choices
from stories.analysis.corrections import links as decided_links
from stories.analysis.corrections.applying import apply_waiting
from stories.analysis.keywords import shown_keywords
from stories.analysis.material import Stored
from stories.analysis.rows import Row, chunks
from stories.analysis.runs import Run
from stories.models import ChainLink, DuplicateGroup, EventTerms, Storyline

_BATCH = 400


def refresh_storylines(run: Run) -> None:
    while not _refresh_until_corrected(run):
        pass


def _refresh_until_corrected(run: Run) -> bool:
    """False if a correction came, which may outdate the batches that were read ahead."""
    for storyline in Storyline.objects.filter(stale=True, slack__gt=0):
        extending.extend(storyline)
    stale = list(Storyline.objects.filter(stale=True).values_list("pk", flat=True))
    run.begin("links and summaries", len(stale))
    # Too little work to start processes for, though it uses those that are there.
    results = run.workers.map(digest_storylines, _batches(stale), worth_it=False)
    for storylines, (links, digests) in results:
        _write(storylines, links, digests)
        run.done(len(storylines))
        if apply_waiting():
            return False
    return True


def refresh_small(storylines: Collection[int], most_events: int) -> None:
    """Sums up those of these that take next to no time, and leaves the rest to the next run."""
    small = Storyline.objects.filter(pk__in=storylines, stale=True, event_count__lte=most_events)
    unreached = DuplicateGroup.objects.filter(storyline__in=storylines, gist=None)
    ready = small.exclude(pk__in=unreached.values("storyline"))
    for own, found in _batches(list(ready.values_list("pk", flat=True))):
        _write(own, *digest_storylines(found))


def _batches(stale: list[int]) -> Iterator[tuple[list[list[Stored]], Material]]:
    for batch in chunks(stale, _BATCH):
        yield material.load(DuplicateGroup.objects.filter(storyline__in=batch))


def _write(storylines: list[list[Stored]], links: list[Link], digests: list[Digest]) -> None:
    both = list(zip(storylines, digests, strict=True))
    leads = Article.objects.filter(pk__in=[own[at].lead for own, one in both for at in one.summary])
    openings = dict(leads.values_list("pk", Left("body", 1500)))
    summaries = [_storyline(own, digest, openings) for own, digest in both]
    marks = [mark for own, digest in both for mark in _changed_marks(own, digest)]
    added = material.link_rows(links, [event for own in storylines for event in own])
    written = [own[0].storyline for own in storylines]
    unlinked = EventTerms.objects.filter(event__storyline__in=written, linked=False)
    with transaction.atomic():
        rows.insert(ChainLink, added)
        rows.update(DuplicateGroup, marks)
        rows.update(Storyline, summaries)
        unlinked.update(linked=True)
        choices.lay_over(Level.STORYLINE, written)
        decided_links.lay_over(written)


def _changed_marks(events: list[Stored], digest: Digest) -> Iterator[Row]:
    for at, (event, chapter) in enumerate(zip(events, digest.chapters, strict=True)):
        turns = at in digest.turning_points
        if (chapter, turns) != (event.chapter, event.is_turning_point):
            yield {"id": event.pk, "chapter": chapter, "is_turning_point": turns}


def _storyline(events: list[Stored], digest: Digest, openings: dict[int, str]) -> Row:
    categories: Counter[str] = Counter()
    for event, articles in zip(events, digest.articles, strict=True):
        categories[event.category] += articles if event.category else 0
    return {
        "id": events[0].storyline,
        "headline": events[digest.articles.index(max(digest.articles))].headline,
        "started": min(event.started for event in events),
        "ended": max(event.ended for event in events),
        "article_count": sum(digest.articles),
        "event_count": len(events),
        "category": categories.most_common(1)[0][0],
        "keywords": shown_keywords(digest.keywords),
        "name": digest.name,
        "chapters": digest.chapter_names,
        "summary": [
            (event.lead, telling_sentence(event.headline, openings[event.lead]))
            for event in map(events.__getitem__, digest.summary)
        ],
        "overridden": None,
        "stale": False,
        "slack": extending.slack_of(len(events)),
    }
