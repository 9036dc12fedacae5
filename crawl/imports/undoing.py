"""Takes back what an import wrote. What something else has written since is left alone."""

from collections import defaultdict

from django.db import transaction
from django.db.models import Exists, ManyToOneRel, OuterRef, QuerySet

from crawl.drafts import Draft
from crawl.models import Article, ArticleVersion, Import, Overwritten, RevisionCounter, Source
from crawl.storing import store

_BATCH = 300


def to_restore(record: Import) -> QuerySet[Overwritten]:
    return record.overwritten.filter(article__written_by=record)


def to_remove(record: Import) -> QuerySet[Article]:
    return record.articles.exclude(pk__in=record.overwritten.values("article"))


@transaction.atomic
def restore_some(record: Import) -> bool:
    """Says whether there were any."""
    RevisionCounter.take(0)
    batch = list(to_restore(record).select_related("article").order_by("pk")[:_BATCH])
    drafts = {before.article.identity: Draft.from_json(before.content) for before in batch}
    store(drafts, keep_versions=False)
    # `published` matters to an article without a date, which had its time of arrival.
    Article.objects.bulk_update(
        [
            Article(pk=old.article_id, published=old.published, written_by_id=old.written_by_id)
            for old in batch
        ],
        ["published", "written_by"],
    )
    since = defaultdict(list)
    for before in batch:
        since[before.created].append(before.article_id)
    for moment, ids in since.items():
        ArticleVersion.objects.filter(article__in=ids, replaced__gte=moment).delete()
    Overwritten.objects.filter(pk__in=[before.pk for before in batch]).delete()
    return bool(batch)


@transaction.atomic
def drop_unused_sources(record: Import) -> None:
    """Those that it added, and that no article, feed or reader's choice refers to."""
    RevisionCounter.take(0)
    unused = record.sources.filter(is_blocked=False)
    for relation in Source._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            referring = relation.field.model._base_manager.filter(
                **{relation.field.name: OuterRef("pk")}
            )
            unused = unused.exclude(Exists(referring))
    unused.delete()
