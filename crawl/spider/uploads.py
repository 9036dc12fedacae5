"""Files as examples."""

import mimetypes

from django.db import transaction

from crawl.models import Crawl, Lead
from crawl.spider import control, documents, pages, traps
from crawl.spider.documents import Document
from crawl.spider.failures import Failure, UnreadableError


def read_file(name: str, body: bytes) -> Document:
    is_markdown = name.lower().endswith(".md")
    media_type = "text/markdown" if is_markdown else mimetypes.guess_type(name)[0]
    document = documents.read(body, media_type or "")
    if not document.text:
        raise UnreadableError(Failure.EMPTY)
    return document


@transaction.atomic
def add_document(crawl: Crawl, document: Document, *, verdict: bool) -> None:
    control.changed(crawl)
    page = pages.page_of(document, crawl.pk, "", verdict)
    if not crawl.pages.filter(key=page.key).update(verdict=verdict):
        page.save()
    leads = [
        Lead(crawl=crawl, key=key, url=url, depth=1, anchor=text, lang=document.lang)
        for key, url, text in document.links_to_follow
        if verdict and not traps.is_hopeless(url)
    ]
    Lead.objects.bulk_create(leads, ignore_conflicts=True)
