"""How each feed is doing, in words."""

from datetime import datetime, timedelta
from enum import IntEnum
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from crawl.feeds import rhythm
from crawl.models import Feed

RECENT = timedelta(days=30)


class State(IntEnum):
    """In the order in which they need attention."""

    FAILING = 1
    QUIET = 2
    UNCHECKED = 3
    PAUSED = 4
    WORKING = 5


class Health(NamedTuple):
    feed: Feed
    state: State
    label: str
    reason: str = ""

    @property
    def needs_attention(self) -> bool:
        return self.state <= State.QUIET


def feeds() -> QuerySet[Feed]:
    recent = Q(gaps__end__gt=timezone.now() - RECENT)
    listed = Feed.objects.listed().select_related("source")
    return listed.annotate(recent_gaps=Count("gaps", filter=recent))


def of_all() -> list[Health]:
    now = timezone.now()
    return sorted(
        (of(feed, now) for feed in feeds()),
        key=lambda each: (each.state, str(each.feed).casefold(), each.feed.pk),
    )


def of(feed: Feed, now: datetime) -> Health:
    if feed.error:
        from crawl.feeds.problems import explain

        label = _("Stopped") if feed.is_paused else _("Failing")
        state = State.FAILING if feed.error_status == 410 or not feed.is_paused else State.PAUSED
        return Health(feed, state, label, explain(feed.error, feed.error_status))
    if feed.is_paused:
        return Health(feed, State.PAUSED, _("Paused"))
    if feed.last_success is None:
        return Health(feed, State.UNCHECKED, _("Waiting for its first poll"))
    if rhythm.is_quiet(feed, feed.last_success):
        reason = _("It answers, but has had nothing new for unusually long.")
        return Health(feed, State.QUIET, _("Gone quiet"), reason)
    if now - feed.next_poll > rhythm.LONGEST:
        reason = _("Its poll is overdue. Is the server’s worker running?")
        return Health(feed, State.FAILING, _("Not polled"), reason)
    return Health(feed, State.WORKING, _("Working"))
