"""What the installation as a whole holds."""

from django.conf import settings

from crawl.models import Article, Source
from stories.models import DuplicateGroup


def shows_sample() -> bool:
    return Source.objects.filter(is_sample=True).exists()


def has_own_outlet() -> bool:
    return bool(settings.OUR_OUTLET)


def has_events() -> bool:
    return DuplicateGroup.objects.exists()


def article_count() -> int:
    return Article.objects.count()
