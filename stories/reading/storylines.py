"""A storyline and its events."""

from django.db.models import QuerySet

from stories.models import DuplicateGroup, Storyline
from stories.reading.events import with_leads

_MOST_HIGHLIGHTS = 5


def find(pk: int) -> Storyline | None:
    return Storyline.objects.filter(pk=pk).first()


def events(storyline: Storyline, newest_first: bool) -> QuerySet[DuplicateGroup]:
    oldest_first = with_leads().filter(storyline=storyline).order_by("started", "pk")
    return oldest_first.reverse() if newest_first else oldest_first


def highlights(storyline: Storyline) -> list[DuplicateGroup]:
    """Its most widely reported events, in time order."""
    widest = storyline.events.order_by("-source_count", "-article_count", "pk")
    return sorted(widest[:_MOST_HIGHLIGHTS], key=lambda event: event.started)
