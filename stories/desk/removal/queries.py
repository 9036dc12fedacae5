"""What the removal pages show."""

from django.db.models import Count, Q, QuerySet

from crawl.models import Article, Source
from stories.desk.corrections.queries import touching
from stories.models import Correction, Membership, Removal, RemovedArticle


def removals() -> QuerySet[Removal]:
    listed = Removal.objects.select_related("editor").annotate(size=Count("taken"))
    return listed.order_by("-made", "-pk")


def repeats_of(article: Article) -> QuerySet[Article]:
    """The other articles with much the same text, which removing this one leaves."""
    member = Membership.objects.filter(pk=article.pk).first()
    original = member.copy_of_id if member and member.copy_of_id else article.pk
    same = Membership.objects.filter(Q(pk=original) | Q(copy_of=original)).exclude(pk=article.pk)
    return Article.objects.filter(membership__in=same).select_related("source").order_by("pk")


def corrections_about(source: Source) -> QuerySet[Correction]:
    hidden = RemovedArticle.objects.filter(removal__outlet=source.name).values("pk")
    return touching(source.articles.values("pk")) | touching(hidden)
