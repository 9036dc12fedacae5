from django.db import models
from django.urls import reverse

from crawl.models.pages import Crawl


class Topic(models.Model):
    """A subject taught by examples, which the crawler looks for."""

    name = models.CharField(max_length=100, unique=True)
    crawl = models.OneToOneField(Crawl, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("topics:topic", args=[self.pk])
