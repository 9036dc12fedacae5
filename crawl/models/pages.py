from django.db import models


class Crawl(models.Model):
    """One standing search of the web."""

    def __str__(self) -> str:
        return f"crawl {self.pk}"


class Page(models.Model):
    """A fetched page, as plain paragraphs."""

    crawl = models.ForeignKey(Crawl, models.CASCADE, related_name="pages")
    url = models.URLField(max_length=2000)
    site = models.CharField(max_length=255)
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    lang = models.CharField(max_length=35, blank=True)
    # The addresses that it links to, each once, without those marked `nofollow`.
    links = models.JSONField(default=list)
    # An earlier page of the crawl with the same content.
    copy_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return self.title or self.url
