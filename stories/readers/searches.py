"""Saved searches, and the address that their digest goes to."""

from django.db import transaction
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from crawl.text import plain_line
from stories.readers import arrivals
from stories.readers.models import Reader
from stories.readers.refusals import RefusalError
from stories.search.query import QueryError, parse

MOST_SEARCHES = 30


@transaction.atomic
def save(reader: Reader, text: str) -> None:
    query = plain_line(text)
    try:
        parse(query)
    except QueryError as error:
        raise RefusalError(str(error)) from error
    if reader.searches.exclude(query=query).count() >= MOST_SEARCHES:
        message = _("You can save up to %(most)d searches. Delete one first.")
        raise RefusalError(message % {"most": MOST_SEARCHES})
    reader.searches.get_or_create(query=query, defaults={"covered": arrivals.newest()})


def is_saved(reader: Reader, text: str) -> bool:
    return reader.searches.filter(query=plain_line(text)).exists()


def delete(reader: Reader, pk: int) -> None:
    reader.searches.filter(pk=pk).delete()


def set_in_digest(reader: Reader, pk: int, in_digest: bool) -> None:
    changed = reader.searches.filter(pk=pk).exclude(in_digest=in_digest)
    changed.update(in_digest=in_digest, covered=arrivals.newest())


@transaction.atomic
def set_address(reader: Reader, email: str) -> None:
    """A first digest starts from now, however long ago the searches were saved."""
    if not reader.email:
        reader.searches.update(covered=arrivals.newest())
    reader.email, reader.language = email, get_language()
    reader.save(update_fields=["email", "language"])
