"""Spaces the requests to each host, across tasks and machines."""

from datetime import datetime, timedelta

from django.utils import timezone

from crawl.http.errors import FetchError, Reason
from crawl.models.hosts import HostTurn

KEPT_AFTER_USE = timedelta(days=1)


def book(host: str, delay: float, patience: float) -> datetime:
    """Takes the host's next turn, unless that is more than `patience` seconds away."""
    turns = HostTurn.objects.filter(host=host)
    while True:
        free_at, now = turns.values_list("free_at", flat=True).first(), timezone.now()
        turn = max(free_at or now, now)
        if (turn - now).total_seconds() > patience:
            raise FetchError(Reason.BUSY, retry_at=turn)
        if not delay:
            return turn
        if free_at is None:
            _add(host)
        # Matches nothing if another task took this turn first.
        elif turns.filter(free_at=free_at).update(free_at=turn + timedelta(seconds=delay)):
            return turn


def hold(host: str, until: datetime) -> None:
    _add(host)
    HostTurn.objects.filter(host=host, free_at__lt=until).update(free_at=until)


def _add(host: str) -> None:
    now = timezone.now()
    HostTurn.objects.filter(free_at__lt=now - KEPT_AFTER_USE).delete()
    HostTurn.objects.bulk_create([HostTurn(host=host, free_at=now)], ignore_conflicts=True)
