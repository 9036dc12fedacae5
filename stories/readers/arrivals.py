"""How far the news has come, as the id of an article."""

from django.db.models import Q

from crawl.models import Article
from stories.models import Membership


def newest() -> int:
    """The last article to arrive of those on the site."""
    return Membership.objects.order_by("pk").values_list("pk", flat=True).last() or 0


def complete_until(after: int, indexed_revision: int | None = None) -> int:
    """Stops short of the first article since `after` that is not on the site, or not indexed.

    The analysis takes articles by date, so it may place one before another that arrived earlier.
    """
    last = newest()
    is_waiting = Q(membership=None)
    if indexed_revision is not None:
        is_waiting |= Q(revision__gt=indexed_revision)
    waiting = Article.objects.filter(is_waiting, pk__gt=after, pk__lte=last).order_by("pk")
    first = waiting.values_list("pk", flat=True).first()
    return max(after, last if first is None else first - 1)
