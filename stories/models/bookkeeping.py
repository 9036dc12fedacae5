"""What the analysis keeps for itself. `dedup.terms` and `dedup.events` define the packed fields."""

from django.db import models
from django.db.models import Q

from crawl.models import Article
from stories.models.events import DuplicateGroup


class ArticleTerms(models.Model):
    """What the analysis read in one article, computed once for each revision."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, related_name="terms")
    revision = models.PositiveBigIntegerField()
    # Hours since 1970, as of that revision.
    hour = models.FloatField(db_index=True)
    # As stated by the outlet, or else detected.
    lang = models.CharField(max_length=3)
    version = models.CharField(max_length=100)
    kind = models.CharField(max_length=10)
    tokens = models.BinaryField()
    stems = models.TextField()
    categories = models.BinaryField()
    keywords = models.TextField()

    def __str__(self) -> str:
        return f"terms of article {self.article_id}"


class EventTerms(models.Model):
    """An event's gist, and how far it has come on the way into a storyline."""

    event = models.OneToOneField(
        DuplicateGroup, models.CASCADE, primary_key=True, related_name="gist"
    )
    key = models.CharField(max_length=32)
    hour = models.FloatField(db_index=True)
    articles = models.PositiveIntegerField()
    kind = models.CharField(max_length=10)
    terms = models.BinaryField()
    categories = models.BinaryField()
    threaded = models.BooleanField(default=False)
    linked = models.BooleanField(default=False)
    keywords = models.TextField()

    class Meta:
        indexes = [models.Index(name="unthreaded", fields=["event"], condition=Q(threaded=False))]

    def __str__(self) -> str:
        return f"terms of event {self.event_id}"


class Cue(models.Model):
    """Finds an event, and so its storyline, long after it has left the horizon."""

    cue = models.BigIntegerField()
    event = models.ForeignKey(DuplicateGroup, models.CASCADE, related_name="+")

    class Meta:
        indexes = [models.Index(name="cued_events", fields=["cue", "event"])]

    def __str__(self) -> str:
        return f"cue of event {self.event_id}"


class Cursor(models.Model):
    """The last article revision whose terms are stored. One row."""

    revision = models.PositiveBigIntegerField(default=0)
    # The version of the stored terms, for each language.
    versions = models.JSONField(default=dict)
    # In a rebuild, even terms that are up to date are read again.
    is_rebuilding = models.BooleanField(default=False)

    class Meta:
        constraints = [models.CheckConstraint(name="one_cursor", condition=Q(id=1))]

    def __str__(self) -> str:
        return str(self.revision)

    @classmethod
    def get(cls) -> "Cursor":
        return cls.objects.first() or cls(pk=1)


class FormerPlace(models.Model):
    """Where an article of a pending day was, until ids have been handed back. Null if nowhere."""

    article = models.OneToOneField(
        Article, models.CASCADE, primary_key=True, related_name="former_place"
    )
    event = models.BigIntegerField(null=True)
    storyline = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return f"former place of article {self.article_id}"


class PendingDay(models.Model):
    """A UTC day whose events and storylines are yet to be worked out."""

    # Days since 1970.
    day = models.IntegerField(primary_key=True)

    def __str__(self) -> str:
        return str(self.day)
