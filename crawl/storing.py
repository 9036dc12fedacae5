"""The one place where articles are written."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import F, Q, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from crawl.addresses import outlet_site
from crawl.dates import local_noon
from crawl.drafts import Draft
from crawl.models import (
    Article,
    ArticleVersion,
    DatePrecision,
    Import,
    Overwritten,
    RevisionCounter,
    Source,
    Tombstone,
)

_COLUMNS = (
    *("identity", "source_id", "stated_source", "external_id", "url", "address_hash", "title"),
    *("body", "is_pruned", "published", "date_precision", "lang", "category", "tags"),
    *("revision", "written_by_id"),
)
# SQL is written out where the ORM spends longer preparing thousands of values than storing them.
_TABLE = Article._meta.db_table
_UPSERT = (
    f"INSERT INTO {_TABLE} ({', '.join(_COLUMNS)}) "
    "VALUES {rows} ON CONFLICT (identity) DO UPDATE SET "
    + ", ".join(f"{column} = EXCLUDED.{column}" for column in _COLUMNS[1:])
)
_ROW = f"({', '.join(['%s'] * len(_COLUMNS))})"
_ROWS_A_STATEMENT = 250
_OPTIONAL = ("title", "body", "published", "lang", "category", "tags")


class Stored(NamedTuple):
    added: int
    updated: int
    unchanged: int
    # Erased or hidden, or from a removed outlet.
    refused: int
    # The article of each identity that was not refused.
    ids: dict[str, int]


def as_draft(article: Article) -> Draft:
    return Draft(
        source=article.stated_source or article.source.name,
        external_id=article.external_id,
        url=article.url,
        title=article.title,
        body=article.body,
        published=article.stated_date,
        lang=article.lang,
        category=article.category,
        tags=article.tags,
    )


# Under a savepoint, SQLite copies every page that a row touches to a second journal.
@transaction.atomic(savepoint=False)
def store(
    drafts: Mapping[str, Draft],
    *,
    sample: bool = False,
    by: Import | None = None,
    keep_versions: bool = True,
) -> Stored:
    """Adds or updates drafts, keyed by identity. Only a real change takes a revision."""
    # Holding the counter keeps another writer from coming between this read and the write.
    RevisionCounter.take(0)
    ids = _ids(drafts)
    matches = Article.objects.filter(pk__in=ids.values()).prefetch_related("source")
    known = {article.identity: article for article in matches}
    new = {identity: draft for identity, draft in drafts.items() if identity not in known}
    twins = _imported_twins(new) | _pruned_twins(new)
    sources = Source.known_as({draft.source for draft in drafts.values()})
    blocked = {name for name, source in sources.items() if source.is_blocked}
    refused = (_buried(new) - twins.keys()) | {
        identity for identity, draft in drafts.items() if draft.source in blocked
    }

    changed = {}
    for identity, draft in drafts.items():
        if identity in refused or identity in twins:
            continue
        article = known.get(identity)
        if article and by and not draft.external_id:
            draft = _filled_in(draft, article)
        if article and article.is_pruned:
            draft = replace(draft, body=article.body)
        if not article or _differs(article, draft, sources.get(draft.source)):
            changed[identity] = draft
    edits = [(known[identity], draft) for identity, draft in changed.items() if identity in known]
    if by:
        _keep_for_undo([article for article, _ in edits], by)
    if keep_versions:
        _keep_versions(edits)
    _write(changed, known, sources | _new_sources(changed.values(), sources, sample, by), by)

    ids |= twins | _ids(changed.keys() - known.keys())
    return Stored(
        added=len(changed) - len(edits),
        updated=len(edits),
        unchanged=len(drafts) - len(changed) - len(refused),
        refused=len(refused),
        ids={identity: pk for identity, pk in ids.items() if identity not in refused},
    )


def _ids(identities: Collection[str]) -> dict[str, int]:
    if not identities:
        return {}
    with connection.cursor() as cursor:
        places = ", ".join(["%s"] * len(identities))
        cursor.execute(
            f"SELECT identity, id FROM {_TABLE} WHERE identity IN ({places})", [*identities]
        )
        return dict(cursor.fetchall())


def _imported_twins(new: Mapping[str, Draft]) -> dict[str, int]:
    """Articles imported with an id, at addresses that now come without one. They stay as is."""
    addresses = [identity for identity, draft in new.items() if identity == draft.address_hash]
    twins = Article.objects.filter(address_hash__in=addresses).order_by("-identity")
    return dict(twins.values_list("address_hash", "pk"))


def _pruned_twins(new: Mapping[str, Draft]) -> dict[str, int]:
    """Articles known by their text, which come back from an export as retention cut them."""
    titles = {draft.title for draft in new.values() if not (draft.external_id or draft.url)}
    pruned = Article.objects.filter(is_pruned=True, external_id="", url="", title__in=titles)
    ids = {as_draft(article).identity(): article.pk for article in pruned.select_related("source")}
    return {identity: pk for identity, pk in ids.items() if identity in new}


def _buried(new: Mapping[str, Draft]) -> set[str]:
    if not Tombstone.objects.exists():
        return set()
    addresses = {draft.address_hash for draft in new.values()} - {""}
    stones = Tombstone.objects.filter(Q(identity__in=new) | Q(address_hash__in=addresses))
    hashes = {text for pair in stones.values_list("identity", "address_hash") for text in pair}
    hashes.discard("")
    return {identity for identity, draft in new.items() if {identity, draft.address_hash} & hashes}


def _filled_in(draft: Draft, article: Article) -> Draft:
    """A list of links and headlines must not erase what was collected at those addresses."""
    given = {name: value for name, value in vars(draft).items() if value and name in _OPTIONAL}
    return replace(as_draft(article), source=draft.source, url=draft.url, **given)


def _differs(article: Article, draft: Draft, source: Source | None) -> bool:
    """Another name for the same outlet is no change."""
    return source != article.source or replace(as_draft(article), source=draft.source) != draft


def _keep_versions(edits: list[tuple[Article, Draft]]) -> None:
    versions = ArticleVersion.objects.bulk_create(
        ArticleVersion(article=article, title=article.title, body=article.body)
        for article, draft in edits
        if (article.title, article.body) != (draft.title, draft.body)
    )
    surplus = (
        ArticleVersion.objects.filter(article__in=[version.article_id for version in versions])
        .annotate(age=Window(RowNumber(), partition_by="article", order_by=F("pk").desc()))
        .filter(age__gt=ArticleVersion.KEPT_PER_ARTICLE)
    )
    if versions:
        ArticleVersion.objects.filter(pk__in=list(surplus.values_list("pk", flat=True))).delete()


def _keep_for_undo(articles: list[Article], by: Import) -> None:
    now = timezone.now()
    Overwritten.objects.bulk_create(
        (
            Overwritten(
                by=by,
                created=now,
                article=article,
                written_by_id=article.written_by_id,
                published=article.published,
                content=as_draft(article).as_json(),
            )
            for article in articles
            if article.written_by_id != by.pk
        ),
        ignore_conflicts=True,
    )


def _new_sources(
    drafts: Collection[Draft], known: Mapping[str, Source], sample: bool, by: Import | None
) -> dict[str, Source]:
    """A new outlet gets the site of its articles, if they have one and nobody else is on it."""
    sites: dict[str, set[str]] = defaultdict(set)
    for draft in drafts:
        if draft.source not in known:
            sites[draft.source] |= {outlet_site(draft.url)} - {""}
    outlets_on = Counter(site for own in sites.values() for site in own)
    outlets_on.update(Source.known_as(list(outlets_on)).keys())
    new = [
        Source(
            name=name,
            site=min(own) if len(own) == 1 and outlets_on[min(own)] == 1 else "",
            is_sample=sample,
            added_by=by,
        )
        for name, own in sorted(sites.items())
    ]
    return {source.name: source for source in Source.objects.bulk_create(new)}


def _write(
    drafts: Mapping[str, Draft],
    known: Mapping[str, Article],
    sources: Mapping[str, Source],
    by: Import | None,
) -> None:
    now = timezone.now()
    adapt_moment = connection.ops.adapt_datetimefield_value
    rows = []
    revisions = RevisionCounter.take(len(drafts))
    for (identity, draft), revision in zip(drafts.items(), revisions, strict=True):
        earlier = known.get(identity)
        published, precision = _dating(draft, earlier.published if earlier else now)
        rows.append(
            (
                identity,
                sources[draft.source].pk,
                draft.source,
                draft.external_id,
                draft.url,
                draft.address_hash,
                draft.title,
                draft.body,
                bool(earlier and earlier.is_pruned),
                adapt_moment(published),
                str(precision),
                draft.lang,
                draft.category,
                json.dumps(draft.tags) if draft.tags else "[]",
                revision,
                by.pk if by else None,
            )
        )
    with connection.cursor() as cursor:
        for start in range(0, len(rows), _ROWS_A_STATEMENT):
            some = rows[start : start + _ROWS_A_STATEMENT]
            statement = _UPSERT.format(rows=", ".join([_ROW] * len(some)))
            cursor.execute(statement, [value for row in some for value in row])


def _dating(draft: Draft, stand_in: datetime) -> tuple[datetime, DatePrecision]:
    if draft.published is None:
        return stand_in, DatePrecision.UNKNOWN
    if isinstance(draft.published, datetime):
        return draft.published, DatePrecision.TIME
    return local_noon(draft.published), DatePrecision.DAY
