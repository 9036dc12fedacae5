"""The one place where articles are written."""

from collections.abc import Mapping
from dataclasses import fields
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from crawl.dates import local_noon
from crawl.drafts import Draft
from crawl.models import Article, DatePrecision, RevisionCounter, Source

_UPDATED_FIELDS = [*(field.name for field in fields(Draft)), "date_precision", "revision"]


class Stored(NamedTuple):
    added: int
    updated: int
    unchanged: int


def as_draft(article: Article) -> Draft:
    return Draft(
        source=article.source.name,
        external_id=article.external_id,
        url=article.url,
        title=article.title,
        body=article.body,
        published=article.stated_date,
        lang=article.lang,
        category=article.category,
        tags=article.tags,
    )


@transaction.atomic
def store(drafts: Mapping[str, Draft], *, sample: bool = False) -> Stored:
    """Adds or updates drafts, keyed by identity. Only a real change takes a revision."""
    # Holding the counter keeps another writer from coming between this read and the write.
    RevisionCounter.take(0)
    matches = Article.objects.filter(identity__in=drafts).prefetch_related("source")
    known = {article.identity: article for article in matches}
    changed = {
        identity: draft
        for identity, draft in drafts.items()
        if identity not in known or as_draft(known[identity]) != draft
    }
    source_ids = _source_ids({draft.source for draft in changed.values()}, sample)
    revisions = RevisionCounter.take(len(changed))
    now = timezone.now()
    articles = []
    for (identity, draft), revision in zip(changed.items(), revisions, strict=True):
        published, precision = _dating(
            draft, known[identity].published if identity in known else now
        )
        articles.append(
            Article(
                source_id=source_ids[draft.source],
                identity=identity,
                external_id=draft.external_id,
                url=draft.url,
                title=draft.title,
                body=draft.body,
                published=published,
                date_precision=precision,
                lang=draft.lang,
                category=draft.category,
                tags=draft.tags,
                revision=revision,
            )
        )
    Article.objects.bulk_create(
        articles, update_conflicts=True, unique_fields=["identity"], update_fields=_UPDATED_FIELDS
    )
    added = len(drafts) - len(known)
    return Stored(added, updated=len(changed) - added, unchanged=len(drafts) - len(changed))


def _dating(draft: Draft, stand_in: datetime) -> tuple[datetime, DatePrecision]:
    if draft.published is None:
        return stand_in, DatePrecision.UNKNOWN
    if isinstance(draft.published, datetime):
        return draft.published, DatePrecision.TIME
    return local_noon(draft.published), DatePrecision.DAY


def _source_ids(names: set[str], sample: bool) -> dict[str, int]:
    ids = dict(Source.objects.filter(name__in=names).values_list("name", "pk"))
    new = [Source(name=name, is_sample=sample) for name in sorted(names - ids.keys())]
    return ids | {source.name: source.pk for source in Source.objects.bulk_create(new)}
