"""Takes articles out of what the analysis has stored. The caller holds the analysis' lock."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from crawl.models import Article, RevisionCounter
from stories.analysis import Run, culprits, placing, terms
from stories.analysis.categories import section_map
from stories.analysis.events import store_events
from stories.analysis.regrouping import Change, Regrouping
from stories.analysis.threads import thread_new_events
from stories.models import (
    ArticleTerms,
    Correction,
    DuplicateGroup,
    Membership,
    Party,
    Storyline,
)
from stories.search import index

# One transaction's worth.
BATCH = 500


@contextmanager
def deleting(articles: list[int]) -> Iterator[None]:
    """The block runs in the transaction that deletes the articles, while they are still there."""
    events = set(Membership.objects.filter(pk__in=articles).values_list("group", flat=True))
    remaining = defaultdict(list)
    others = Membership.objects.filter(group__in=events).exclude(pk__in=articles)
    for event, article in others.order_by("group", "pk").values_list("group", "pk"):
        remaining[event].append(article)
    # Summing them up takes too long for the transaction below, and can safely be done twice.
    changes = [Change(event, own) for event, own in remaining.items()]
    Storyline.objects.filter(events__in=events).update(slack=0)
    store_events(Regrouping(changes, {}), {}, section_map())
    with transaction.atomic():
        # Holding the counter keeps a new version of an article from being stored meanwhile.
        RevisionCounter.take(0)
        yield
        # An article may have been all that held two others together.
        hours = ArticleTerms.objects.filter(pk__in=articles).values_list("hour", flat=True)
        terms.reopen([], hours)
        Membership.objects.filter(pk__in=articles).delete()
        _delete_events(events - remaining.keys())
        Article.objects.filter(pk__in=articles).delete()
    index.remove(articles)


def drop_from_corrections(articles: list[int]) -> None:
    """For articles that will never return. A correction about no others goes with them."""
    parties = Party.objects.filter(article__in=articles)
    corrections = list(parties.values_list("correction", flat=True).distinct())
    parties.delete()
    Correction.objects.filter(pk__in=corrections, parties=None).delete()


def mend_storylines() -> None:
    thread_new_events()
    culprits.run_guarded(culprits.SUMMING_UP, Run())


def _delete_events(events: set[int]) -> None:
    placing.drop(placing.links_of(list(events)))
    emptied = DuplicateGroup.objects.filter(pk__in=events)
    storylines = Storyline.objects.filter(pk__in=list(emptied.values_list("storyline", flat=True)))
    emptied.delete()
    storylines.filter(events=None).delete()
    storylines.update(stale=True)
