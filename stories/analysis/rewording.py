"""Brings stored events into line with edits of the vocabulary, and regroups nothing."""

import time
from collections import defaultdict

from django.db import transaction
from django.db.models import F, Max, Q, QuerySet

from dedup.chains.links import shared_terms
from dedup.keywords.candidates import Keyword, pack_keywords, unpack_keywords
from dedup.keywords.pooling import pool
from dedup.keywords.vocabulary import term_key
from stories.analysis import rows
from stories.analysis.categories import recategorise
from stories.analysis.keywords import shown_keywords
from stories.analysis.rows import chunks
from stories.models import (
    ChainLink,
    DuplicateGroup,
    EventTerms,
    Membership,
    Storyline,
    Term,
    VocabularyEdit,
)

_ARTICLES_A_STEP = 10_000
_EVENTS_A_TRANSACTION = 500


def follow_edits(deadline: float | None = None) -> bool:
    """Goes through the articles from the newest back. The caller holds the analysis' lock.

    False if `time.monotonic()` passed the deadline first.
    """
    while edits := list(VocabularyEdit.objects.order_by(F("reached").desc(nulls_first=True))):
        if deadline is not None and time.monotonic() > deadline:
            return False
        _step([edit for edit in edits if edit.reached == edits[0].reached])
    return True


def _step(edits: list[VocabularyEdit]) -> None:
    members = Membership.objects.all()
    if edits[0].reached is not None:
        members = members.filter(pk__lt=edits[0].reached)
    # Steps start at round ids, so that edits made at different times come to share them.
    newest = members.aggregate(newest=Max("pk"))["newest"] or 0
    start = newest - newest % _ARTICLES_A_STEP
    members = members.filter(pk__gte=start)
    terms = {edit.key for edit in edits if not edit.is_section}
    sections = {edit.key for edit in edits if edit.is_section}
    for events in chunks(_events_with_terms(members, terms), _EVENTS_A_TRANSACTION):
        _reword(events)
    for events in chunks(_events_in_sections(members, sections), _EVENTS_A_TRANSACTION):
        recategorise(events)
    followed = VocabularyEdit.objects.filter(pk__in=[edit.pk for edit in edits])
    if start:
        followed.update(reached=start)
    else:
        followed.delete()


def _events_with_terms(members: QuerySet[Membership], keys: set[str]) -> set[int]:
    stored = members.values_list("group", "article__terms__keywords") if keys else ()
    return {
        event
        for event, packed in stored
        if any(term_key(keyword.text) in keys for keyword in unpack_keywords(packed))
    }


def _events_in_sections(members: QuerySet[Membership], keys: set[str]) -> set[int]:
    stated = members.values_list("group", "article__category", "article__tags") if keys else ()
    return {
        event for event, own, tags in stated if not keys.isdisjoint(map(term_key, (own, *tags)))
    }


def _reword(events: list[int]) -> None:
    pooled = _pooled(events)
    shown = [{"id": pk, "keywords": shown_keywords(own)} for pk, own in pooled.items()]
    gists = [EventTerms(pk, keywords=pack_keywords(own)) for pk, own in pooled.items()]
    links = _reworded_links(pooled)
    with transaction.atomic():
        rows.update(DuplicateGroup, shown)
        EventTerms.objects.bulk_update(gists, ["keywords"])
        rows.update(ChainLink, links)
        Storyline.objects.filter(events__in=events).update(stale=True, slack=0)


def _pooled(events: list[int]) -> dict[int, list[Keyword]]:
    """In the order in which the analysis pools them, which breaks ties."""
    members = (
        Membership.objects.filter(group__in=events)
        .order_by("article__terms__hour", "article__identity")
        .values_list("group", "article__terms__keywords", "article__terms__lang")
    )
    edits, texts = Term.vocabulary(), defaultdict(list)
    for event, packed, lang in members:
        texts[event].append((edits.applied(unpack_keywords(packed), lang), 1))
    return {event: pool(own) if len(own) > 1 else own[0][0] for event, own in texts.items()}


def _reworded_links(pooled: dict[int, list[Keyword]]) -> list[rows.Row]:
    touching = ChainLink.objects.filter(Q(earlier__in=pooled) | Q(later__in=pooled))
    links = list(touching.values_list("pk", "earlier", "later"))
    others = EventTerms.objects.filter(pk__in={end for _, *ends in links for end in ends})
    keywords = {pk: unpack_keywords(own) for pk, own in others.values_list("pk", "keywords")}
    keywords |= pooled
    return [
        {"id": pk, "shared_terms": shared_terms(keywords[earlier], keywords[later])}
        for pk, earlier, later in links
    ]
