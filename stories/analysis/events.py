"""Writes a day's new and changed events."""

from datetime import datetime
from textwrap import shorten
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Left

from crawl.models import Article
from dedup.chains.cues import stored_cues
from dedup.events.profiles import Profile, profile_events
from dedup.keywords.candidates import Keyword, pack_keywords
from dedup.keywords.sections import stated_category
from dedup.terms.record import Report
from dedup.terms.window import Window
from dedup.text import cleaning
from stories.analysis import terms
from stories.analysis.addresses import retire
from stories.analysis.categories import category_of
from stories.analysis.regrouping import Regrouping
from stories.analysis.rows import chunks, upsert
from stories.models import ChainLink, Cue, DuplicateGroup, EventTerms, Membership, Storyline

_SUMMED_UP = [
    *("headline", "started", "ended", "article_count", "category", "keywords"),
    *("lead", "source_count", "text_count"),
]
_HEADLINE_CHARACTERS = 160


class _Details(NamedTuple):
    title: str
    opening: str
    source: str
    published: datetime
    category: str
    tags: list[str]


def store_events(
    regrouping: Regrouping, reports: dict[int, Report], sections: dict[str, str]
) -> None:
    changes = regrouping.changes
    if not changes:
        return
    wanted = [article for change in changes for article in change.articles]
    beyond = terms.reports(Q(pk__in=set(wanted) - reports.keys()))
    reports = terms.in_order(reports | beyond)
    articles, rows = list(reports), {article: row for row, article in enumerate(reports)}
    members = [sorted(rows[article] for article in change.articles) for change in changes]
    profiles = profile_events(Window(list(reports.values())), members)
    details = _details(wanted)

    events, memberships = [], []
    for change, own, profile in zip(changes, members, profiles, strict=True):
        lead = articles[profile.lead]
        event = _event(profile, details[lead], [details[articles[row]] for row in own], sections)
        event.pk, event.lead_id = change.event, lead
        events.append(event)
        memberships += [
            Membership(
                article_id=articles[row],
                group=event,
                copy_of_id=articles[profile.copies[row]] if row in profile.copies else None,
                kind=reports[articles[row]].terms.kind,
            )
            for row in own
        ]
    _write(events, profiles, memberships, regrouping.emptied)


def shown_keywords(keywords: list[Keyword]) -> dict[str, list[tuple[str, float]]]:
    by_kind: dict[str, list[tuple[str, float]]] = {}
    for keyword in keywords:
        by_kind.setdefault(keyword.kind, []).append((keyword.text, round(keyword.share, 2)))
    return by_kind


def _details(articles: list[int]) -> dict[int, _Details]:
    rows = Article.objects.annotate(opening=Left("body", 1000)).values_list(
        "pk", "title", "opening", "source__name", "published", "category", "tags"
    )
    return {
        pk: _Details(*rest) for chunk in chunks(articles) for pk, *rest in rows.filter(pk__in=chunk)
    }


def _event(
    profile: Profile, lead: _Details, articles: list[_Details], sections: dict[str, str]
) -> DuplicateGroup:
    stated = [stated_category((one.category, *one.tags), sections) for one in articles]
    return DuplicateGroup(
        headline=cleaning.headline(lead.title, lead.source) or _stand_in_headline(lead.opening),
        started=min(one.published for one in articles),
        ended=max(one.published for one in articles),
        article_count=len(articles),
        source_count=len({one.source for one in articles}),
        text_count=len(articles) - len(profile.copies),
        category=category_of(stated, profile.gist.categories),
        keywords=shown_keywords(profile.keywords),
    )


def _stand_in_headline(opening: str) -> str:
    first = next(filter(None, cleaning.sentences("", opening)), opening)
    short = shorten(first, _HEADLINE_CHARACTERS, placeholder="…")
    return short if short != "…" else first[:_HEADLINE_CHARACTERS] + "…"


@transaction.atomic
def _write(
    events: list[DuplicateGroup],
    profiles: list[Profile],
    memberships: list[Membership],
    emptied: dict[int, int],
) -> None:
    known = [event for event in events if event.pk]
    for chunk in chunks([*(event.pk for event in known), *emptied]):
        _unlink(chunk)
    upsert(known, _SUMMED_UP)
    DuplicateGroup.objects.bulk_create([event for event in events if not event.pk])
    upsert(memberships)
    both = list(zip(events, profiles, strict=True))
    upsert(
        [
            EventTerms(event.pk, *profile.gist, keywords=pack_keywords(profile.keywords))
            for event, profile in both
        ]
    )
    Cue.objects.bulk_create(
        Cue(cue=cue, event_id=event.pk)
        for event, profile in both
        for cue in stored_cues(profile.gist)
    )
    for event, article in emptied.items():
        _dissolve(
            DuplicateGroup.objects.get(pk=event), into=Membership.objects.get(pk=article).group
        )


def _unlink(events: list[int]) -> None:
    links = ChainLink.objects.filter(Q(earlier__in=events) | Q(later__in=events))
    for end in ("earlier", "later"):
        EventTerms.objects.filter(pk__in=links.values(end)).update(linked=False)
    links.delete()
    Cue.objects.filter(event__in=events).delete()
    Storyline.objects.filter(events__in=events).update(stale=True)


def _dissolve(event: DuplicateGroup, into: DuplicateGroup) -> None:
    storyline = event.storyline_id
    retire(DuplicateGroup, {event.pk: into.pk})
    if storyline is None or DuplicateGroup.objects.filter(storyline=storyline).exists():
        return
    if into.storyline_id:
        retire(Storyline, {storyline: into.storyline_id})
    else:
        DuplicateGroup.objects.filter(pk=into.pk).update(storyline=storyline)
