from datetime import date, datetime

from django.db import models
from django.db.models import F, Q
from django.utils import timezone


class Source(models.Model):
    """An outlet."""

    name = models.CharField(max_length=200, unique=True)
    is_sample = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class DatePrecision(models.TextChoices):
    TIME = "time"
    # Stored as local noon, so that the day survives a change of time zone.
    DAY = "day"
    # No date was given: the time of arrival stands in.
    UNKNOWN = "unknown"


class Article(models.Model):
    """One published text, as plain paragraphs."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="articles")
    # A hash of what the article is known by: source and id, else address, else text.
    identity = models.CharField(max_length=32, unique=True)
    external_id = models.CharField(max_length=500, blank=True, db_index=True)
    url = models.URLField(max_length=2000, blank=True)
    title = models.TextField(blank=True)
    body = models.TextField(blank=True)
    published = models.DateTimeField(db_index=True)
    date_precision = models.CharField(
        max_length=7, choices=DatePrecision, default=DatePrecision.TIME
    )
    lang = models.CharField(max_length=35, blank=True)
    # The outlet's own section name, as given.
    category = models.CharField(max_length=200, blank=True)
    tags = models.JSONField(default=list, blank=True)
    # Rises across the whole table with each new or changed article, so that a reader
    # of changes needs to remember one number only.
    revision = models.PositiveBigIntegerField(unique=True)

    class Meta:
        constraints = [
            models.CheckConstraint(name="article_has_text", condition=~Q(title="", body="")),
            models.CheckConstraint(
                name="article_date_precision",
                condition=Q(date_precision__in=DatePrecision.values),
            ),
        ]

    def __str__(self) -> str:
        return self.title or self.body[:100]

    @property
    def has_time(self) -> bool:
        return self.date_precision == DatePrecision.TIME

    @property
    def stated_date(self) -> datetime | date | None:
        """As much of the date as the outlet gave: a moment, a day or nothing."""
        if self.date_precision == DatePrecision.DAY:
            return timezone.localdate(self.published, timezone.get_default_timezone())
        return self.published if self.has_time else None


class RevisionCounter(models.Model):
    """The last revision handed out. One row, which outlives deleted articles."""

    last = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.CheckConstraint(name="one_revision_counter", condition=Q(id=1))]

    def __str__(self) -> str:
        return str(self.last)

    @classmethod
    def take(cls, count: int) -> range:
        """Call inside the writing transaction: its lock makes revisions commit in order."""
        cls.objects.get_or_create(pk=1)
        cls.objects.update(last=F("last") + count)
        last = cls.objects.get().last
        return range(last - count + 1, last + 1)
