"""Articles, keywords and charts as the templates need them."""

from dataclasses import asdict
from typing import Any

from django import template
from django.conf import settings
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from crawl.models import Article
from stories.reading import installation, keywords
from stories.reading.timeline import Timeline
from stories.search.highlights import highlight
from stories.search.query import Query

register = template.Library()

_HEADLINE_CHARACTERS = 120
_KEYWORD_KINDS = {
    "people": _("People"),
    "entities": _("Places and organisations"),
    "expressions": _("Expressions"),
    "words": _("Words"),
}

register.simple_tag(installation.shows_sample)
register.filter("label", keywords.label)


def _opening(text: str, length: int) -> str:
    line = " ".join(text[: 2 * length].split())
    if len(line) <= length:
        return line
    return (line[:length].rpartition(" ")[0] or line[:length]).rstrip(".,;:") + "…"


@register.filter
def headline(article: Article) -> str:
    return article.title or _opening(article.body, _HEADLINE_CHARACTERS)


@register.filter
def excerpt(article: Article) -> str:
    """As much of the body as a reader gets. The rest is at the publisher's."""
    opening = _opening(article.body, settings.EXCERPT_CHARACTERS)
    return "" if opening == headline(article) else opening


@register.filter
def publisher_url(article: Article) -> str:
    return article.url if article.url.lower().startswith(("http://", "https://")) else ""


@register.simple_tag
def marked(text: str, query: Query, language: str) -> SafeString:
    pieces = highlight(text, query, language)
    return format_html_join(
        "",
        "{}",
        ([format_html("<mark>{}</mark>", part) if mark else part] for part, mark in pieces),
    )


@register.filter
def by_kind(terms: keywords.Keywords) -> list[tuple[Any, list[tuple[str, float]]]]:
    return [(name, terms[kind]) for kind, name in _KEYWORD_KINDS.items() if terms.get(kind)]


@register.filter
def as_phrase(term: str) -> str:
    """The search that finds a keyword. A single word is left free to find its other forms."""
    return term if term.isalpha() and term.islower() else '"' + term.replace('"', " ") + '"'


@register.filter
def chart_data(timeline: Timeline) -> dict[str, Any]:
    return asdict(timeline)


@register.filter
def colour(timeline: Timeline, storyline: int | None) -> str:
    """The class that gives a storyline's colour."""
    ids = [strand.id for strand in timeline.storylines]
    return f"strand-{ids.index(storyline)}" if storyline in ids else "strand-other"


@register.simple_tag
def sparkline(values: list[int]) -> SafeString:
    heights = [-(-20 * value // max(*values, 1)) for value in values]
    bars = format_html_join(
        "", "M{} 21v-{}", ((5 * at + 2, height + 1) for at, height in enumerate(heights))
    )
    return format_html(
        '<svg class="sparkline" viewBox="0 0 {} 21" aria-hidden="true"><path d="{}"/></svg>',
        5 * len(values),
        bars,
    )
