"""Runs inside an installation, to give it a topic as a crawl would have left it."""

from pathlib import Path

from benchmarks.structure.scale import made_up_web
from crawl.addresses import site_name
from crawl.models import Crawl, Page
from stories.models import Topic


def fill(file: str, count: int) -> None:
    crawl = Topic.objects.create(name="Scale", crawl=Crawl.objects.create()).crawl
    Page.objects.bulk_create(
        Page(crawl=crawl, key=key, url=url, site=site_name(url), text=text, lang="en", links=links)
        for key, (url, text, links) in enumerate(made_up_web(Path(file), count))
    )
