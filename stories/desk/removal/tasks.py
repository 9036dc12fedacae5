"""What django-q2's workers run."""

from django.conf import settings

from stories.desk.removal import retention, steps
from stories.desk.slices import work_a_slice
from stories.models import Removal, RemovalStage


def carry_on() -> None:
    if Removal.objects.exclude(stage=RemovalStage.DONE).exists():
        work_a_slice(steps.carry_on, then=carry_on)


def prune() -> None:
    if settings.RETENTION_DAYS:
        work_a_slice(retention.prune, then=prune)
