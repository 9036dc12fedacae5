from django.db import models
from django.utils import timezone

from crawl.models.articles import Article


class Import(models.Model):
    """One run of the command, or one upload."""

    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"import {self.pk}"


class Overwritten(models.Model):
    """An article as it was before an import changed it, which an undo puts back."""

    by = models.ForeignKey(Import, models.CASCADE, related_name="overwritten")
    article = models.ForeignKey(Article, models.CASCADE, related_name="overwritten")
    written_by = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="+")
    # A draft's fields.
    content = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(name="overwritten_once", fields=["by", "article"])]

    def __str__(self) -> str:
        return f"article {self.article_id} before import {self.by_id}"
