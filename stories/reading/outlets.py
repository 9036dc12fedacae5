"""Which outlets covered something, and which did not."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, QuerySet
from django.utils import timezone

from crawl.models import OutletRedirect, Source
from stories.models import DuplicateGroup, Membership, Storyline
from stories.reading.periods import Period
from stories.reading.volume import Scale

_PEERS = 40
_FEWEST_PEERS = 5
_PEERS_WITHIN = timedelta(days=28)
_USUAL_SHARE = 0.5


def listed() -> QuerySet[Source]:
    return Source.objects.filter(is_blocked=False).order_by("name")


def merged_into(pk: int) -> int | None:
    return OutletRedirect.objects.filter(pk=pk).values_list("source", flat=True).first()


def with_sizes() -> QuerySet[Source]:
    return listed().annotate(size=Count("articles")).order_by("-size", "name")


@dataclass
class Absence:
    outlet: Source
    # It reported this many of so many events like the one that it lacks.
    covered: int
    peers: int


def absent_from(event: DuplicateGroup) -> list[Absence]:
    """Outlets that lack this event but had half of the latest in its category about as broad."""
    if event.source_count < 2 or not event.category:
        return []
    alike = DuplicateGroup.objects.filter(
        category=event.category,
        source_count__gte=max(2, event.source_count * 2 // 3),
        started__gte=event.started - _PEERS_WITHIN,
        started__lt=event.started,
    )
    peers = alike.order_by("-started").values("pk")[:_PEERS]
    reports = Membership.objects.filter(group__in=peers)
    pairs = set(reports.values_list("group", "article__source"))
    total = len({group for group, _ in pairs})
    covered = Counter(outlet for _, outlet in pairs)
    present = event.memberships.values("article__source")
    found = [
        Absence(outlet, covered[outlet.pk], total)
        for outlet in listed().exclude(pk__in=present)
        if total >= _FEWEST_PEERS and covered[outlet.pk] >= _USUAL_SHARE * total
    ]
    return sorted(found, key=lambda absence: -absence.covered)


@dataclass
class Share:
    outlet: Source
    articles: int
    volume: list[int]


@dataclass
class Coverage:
    scale: Scale
    shares: list[Share]
    # The tallest bar of any outlet, so that all are drawn to one scale.
    peak: int


def coverage(storyline: Storyline) -> Coverage | None:
    """Each outlet's articles over a storyline's days, the busiest outlet first."""
    members = Membership.objects.filter(group__storyline=storyline)
    rows = list(members.values_list("article__source", "article__published"))
    if not rows:
        return None
    times = defaultdict(list)
    for outlet, published in rows:
        times[outlet].append(published.timestamp())
    moments = [published for _, published in rows]
    scale = Scale(Period.between(*map(timezone.localdate, (min(moments), max(moments)))))
    shares = [
        Share(outlet, len(times[outlet.pk]), scale.counts(times[outlet.pk]))
        for outlet in listed().filter(pk__in=times)
    ]
    shares.sort(key=lambda share: -share.articles)
    return Coverage(scale, shares, max(max(share.volume) for share in shares))
