"""Writes a day's new and changed events."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Left

from crawl.models import Article
from dedup.chains.cues import stored_cues
from dedup.corrections.rules import Level
from dedup.events.profiles import Profile, profile_events
from dedup.keywords.candidates import pack_keywords
from dedup.terms.record import Report
from dedup.terms.window import Window
from stories.analysis import placing, rows, terms
from stories.analysis.addresses import retire
from stories.analysis.categories import category_of, vote_of
from stories.analysis.corrections import choices
from stories.analysis.headlines import OPENING_CHARACTERS, headline_of
from stories.analysis.keywords import reworded, shown_keywords
from stories.analysis.regrouping import Regrouping
from stories.analysis.rows import Row, chunks
from stories.models import Cue, DuplicateGroup, EventTerms, Membership, Storyline


class _Details(NamedTuple):
    title: str
    opening: str
    source: str
    published: datetime
    category: str
    tags: list[str]
    url: str


class _Event(NamedTuple):
    # None for a new one.
    pk: int | None
    summary: Row
    memberships: list[Row]
    profile: Profile


def store_events(
    regrouping: Regrouping,
    reports: dict[int, Report],
    sections: dict[str, str],
    leads: Sequence[int] = (),
) -> None:
    """An event that has any of `leads` is led by the first of them."""
    changes = regrouping.changes
    if not changes:
        return
    wanted = [article for change in changes for article in change.articles]
    beyond = terms.reports(Q(pk__in=set(wanted) - reports.keys()))
    reports = reworded(terms.in_order(reports | beyond), wanted)
    # A profile knows articles by their places in the window.
    articles, places = list(reports), {article: at for at, article in enumerate(reports)}
    members = [sorted(places[article] for article in change.articles) for change in changes]
    profiles = profile_events(Window(list(reports.values())), members)
    details = _details(wanted)

    events = []
    for change, profile in zip(changes, profiles, strict=True):
        originals = {articles[copy]: articles[first] for copy, first in profile.copies.items()}
        own = {article: details[article] for article in change.articles}
        memberships: list[Row] = [
            {"article": pk, "copy_of": originals.get(pk), "kind": reports[pk].terms.kind}
            for pk in own
        ]
        lead = next((pk for pk in leads if pk in own), articles[profile.lead])
        summary = _summary(profile, lead, own, sections)
        events.append(_Event(change.event, summary, memberships, profile))
    _write(events, regrouping.emptied)


def _details(articles: list[int]) -> dict[int, _Details]:
    found = Article.objects.annotate(opening=Left("body", OPENING_CHARACTERS)).values_list(
        "pk", "title", "opening", "source__name", "published", "category", "tags", "url"
    )
    return {
        pk: _Details(*rest)
        for chunk in chunks(articles)
        for pk, *rest in found.filter(pk__in=chunk)
    }


def _summary(
    profile: Profile, lead: int, details: dict[int, _Details], sections: dict[str, str]
) -> Row:
    articles, (title, opening, source, *_) = details.values(), details[lead]
    stated = [vote_of((one.category, *one.tags), one.url, sections) for one in articles]
    return {
        "lead_id": lead,
        "headline": headline_of(title, opening, source),
        "started": min(one.published for one in articles),
        "ended": max(one.published for one in articles),
        "article_count": len(articles),
        "source_count": len({one.source for one in articles}),
        "text_count": len(articles) - len(profile.copies),
        "category": category_of(stated, profile.gist.categories),
        "keywords": shown_keywords(profile.keywords),
        "overridden": None,
    }


@transaction.atomic
def _write(events: list[_Event], emptied: dict[int, int]) -> None:
    known = {event.pk: event for event in events if event.pk}
    for chunk in chunks([*known, *emptied]):
        _unlink(chunk)
    rows.update(DuplicateGroup, [{"id": pk, **event.summary} for pk, event in known.items()])
    new = [event for event in events if not event.pk]
    created = DuplicateGroup.objects.bulk_create(DuplicateGroup(**event.summary) for event in new)

    memberships, gists, cues = [], [], []
    for pk, event in (*known.items(), *zip((row.pk for row in created), new, strict=True)):
        gist, keywords = event.profile.gist, pack_keywords(event.profile.keywords)
        memberships += [{"group": pk, "settled": True, **one} for one in event.memberships]
        progress = {"threaded": False, "linked": False}
        gists.append({"event": pk, "keywords": keywords, **gist._asdict(), **progress})
        cues += [{"event": pk, "cue": cue} for cue in stored_cues(gist)]
    rows.insert(Membership, memberships, replacing=True)
    rows.insert(EventTerms, gists, replacing=True)
    rows.insert(Cue, cues)
    for pk, article in emptied.items():
        _dissolve(DuplicateGroup.objects.get(pk=pk), Membership.objects.get(pk=article).group)
    kept = {one["article"] for one in memberships}
    choices.lay_over(Level.EVENT, [one["event"] for one in gists], kept)


def _unlink(events: list[int]) -> None:
    """Drops what was worked out from these events as they were."""
    placing.drop(placing.links_of(events))
    Cue.objects.filter(event__in=events).delete()
    Storyline.objects.filter(events__in=events).update(stale=True)


def _dissolve(event: DuplicateGroup, into: DuplicateGroup) -> None:
    """Retires an emptied event, and its storyline if that has no other."""
    storyline = event.storyline_id
    retire(DuplicateGroup, {event.pk: into.pk})
    if storyline is None or DuplicateGroup.objects.filter(storyline=storyline).exists():
        return
    if into.storyline_id:
        retire(Storyline, {storyline: into.storyline_id})
    else:
        DuplicateGroup.objects.filter(pk=into.pk).update(storyline=storyline)
