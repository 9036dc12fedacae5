"""First stage: reads each new or changed article, and marks the days that it may change."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Left

from crawl.models import Article, DatePrecision
from dedup.events.days import day_of
from dedup.terms.extraction import extract, language_of, version_for
from dedup.terms.record import Report, Terms, Text
from dedup.text import languages
from dedup.text.cleaning import MAX_BODY_CHARACTERS
from stories.analysis import pipelines
from stories.analysis.rows import upsert
from stories.analysis.runs import Run
from stories.models import ArticleTerms, Cursor, Membership, PendingDay

_BATCH_ARTICLES = 2000
_BATCH_CHARACTERS = 1_000_000
_WORTH_PROCESSES = 3000


class _Revision(NamedTuple):
    article: int
    revision: int
    hour: float
    former_hour: float | None


def unread_articles() -> QuerySet[Article]:
    cursor = Cursor.get()
    versions = _current_versions(cursor)
    after = cursor.revision if versions == cursor.versions else 0
    return Article.objects.filter(revision__gt=after)


def read_new_articles(run: Run) -> None:
    cursor = Cursor.get()
    if (versions := _current_versions(cursor)) != cursor.versions:
        cursor.revision, cursor.versions = 0, versions
    count = Article.objects.filter(revision__gt=cursor.revision).count()
    run.begin("terms", count)
    results = run.workers.map(extract, _batches(cursor), worth_it=count > _WORTH_PROCESSES)
    for revisions, found in results:
        cursor.revision = revisions[-1].revision
        for terms in found:
            cursor.versions.setdefault(terms.lang, terms.version)
        _store(revisions, found, cursor)
        run.done(len(revisions))
    Cursor.objects.update(versions=cursor.versions)


def reports(condition: Q) -> dict[int, Report]:
    """The stored terms that meet a condition, by article."""
    rows = ArticleTerms.objects.filter(condition).values_list(
        *("pk", "article__identity", "article__source", "hour", "article__date_precision"),
        *Terms._fields,
    )
    return {
        pk: Report(key, str(source), hour, precision == DatePrecision.TIME.value, Terms(*terms))
        for pk, key, source, hour, precision, *terms in rows
    }


def in_order(found: dict[int, Report]) -> dict[int, Report]:
    return dict(sorted(found.items(), key=lambda item: (item[1].hour, item[1].key)))


def around(day: int) -> Q:
    return Q(hour__gte=(day - 1) * 24, hour__lt=(day + 2) * 24)


def count_between(first_day: int, last_day: int) -> int:
    return ArticleTerms.objects.filter(hour__range=(first_day * 24, last_day * 24 + 24)).count()


def _current_versions(cursor: Cursor) -> dict[str, str]:
    return {lang: version_for(languages.language(lang)) for lang in cursor.versions}


def _batches(cursor: Cursor) -> Iterator[tuple[list[_Revision], list[Text]]]:
    up_to_date = Q(pk=None)
    for lang, version in cursor.versions.items():
        up_to_date |= Q(terms__lang=lang, terms__version=version, terms__revision=F("revision"))
    articles = (
        Article.objects.exclude(up_to_date)
        .order_by("revision")
        .annotate(opening=Left("body", MAX_BODY_CHARACTERS))
        .values_list(
            *("pk", "revision", "published", "terms__hour", "category", "tags"),
            *("title", "opening", "source__name", "url", "lang"),
        )
    )
    after = cursor.revision
    while True:
        revisions, texts, characters = [], [], 0
        rows = articles.filter(revision__gt=after)[:_BATCH_ARTICLES].iterator(250)
        for pk, revision, published, former_hour, category, tags, *fields in rows:
            text = Text._make([*fields, (category, *tags)])
            revisions.append(_Revision(pk, revision, published.timestamp() / 3600, former_hour))
            texts.append(text._replace(lang=language_of(text)))
            characters += len(text.body)
            if characters > _BATCH_CHARACTERS:
                break
        # An open cursor would keep this connection on an old snapshot, and fail its next write.
        del rows
        if not revisions:
            return
        for lang in sorted({text.lang for text in texts}):
            pipelines.prepare(lang)
        yield revisions, texts
        after = revisions[-1].revision


def _store(revisions: list[_Revision], found: list[Terms], cursor: Cursor) -> None:
    rows = [
        ArticleTerms(one.article, one.revision, one.hour, *terms)
        for one, terms in zip(revisions, found, strict=True)
    ]
    known = {one.article: one.former_hour for one in revisions if one.former_hour is not None}
    days = {day_of(hour) for hour in (*(one.hour for one in revisions), *known.values())}
    affected = {day + offset for day in days for offset in (-1, 0, 1)}
    with transaction.atomic():
        upsert(rows)
        Membership.objects.filter(pk__in=known).update(settled=False)
        PendingDay.objects.bulk_create(map(PendingDay, affected), ignore_conflicts=True)
        cursor.save()
