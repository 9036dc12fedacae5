"""The headline that an article gives to the event that it leads."""

from textwrap import shorten

from django.conf import settings

from dedup.text import cleaning

OPENING_CHARACTERS = 1000
_HEADLINE_CHARACTERS = 160


def headline_of(title: str, opening: str, source: str) -> str:
    return cleaning.headline(title, source) or _stand_in(opening)


def _stand_in(opening: str) -> str:
    first = next(filter(None, cleaning.sentences("", opening)), opening)
    # It is part of the body, so no more of it may leave than an excerpt.
    length = min(_HEADLINE_CHARACTERS, settings.EXCERPT_CHARACTERS)
    short = shorten(first, length, placeholder="…")
    # A script without spaces leaves `shorten` no whole word.
    return short if short.strip("…") else first[:length] + "…"
