from django.db import models

from crawl.models import Article


class ArticleTerms(models.Model):
    """What the analysis read in one article, computed once for each revision."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, related_name="terms")
    version = models.CharField(max_length=60)

    def __str__(self) -> str:
        return f"terms of article {self.article_id}"


class Cursor(models.Model):
    """The last article revision whose terms are stored. One row."""

    revision = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.revision)


class PendingDay(models.Model):
    """A UTC day whose events and storylines are yet to be worked out."""

    day = models.DateField(primary_key=True)

    def __str__(self) -> str:
        return str(self.day)
