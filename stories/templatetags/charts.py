"""The timeline and the small bar charts, as the templates need them."""

from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from stories.reading.timeline import Bar, Timeline
from stories.templatetags.wording import counted

register = template.Library()


@register.filter
def chart_data(timeline: Timeline) -> dict[str, Any]:
    """What the chart draws. `asdict` would copy every value, which is slow."""
    parts = {name: getattr(timeline, name) for name in ("storylines", "events", "links")}
    return {
        "first": timeline.first,
        "last": timeline.last,
        **{name: [vars(each) for each in part] for name, part in parts.items()},
    }


@register.filter
def colour(timeline: Timeline, storyline: int | None) -> str:
    """The class that gives a storyline's colour."""
    ids = [strand.id for strand in timeline.storylines]
    return f"strand-{ids.index(storyline)}" if storyline in ids else "strand-other"


@register.filter
def caption(timeline: Timeline, bar: Bar) -> str:
    """In words, what a bar says by its length, colour and diamond."""
    names = [strand.name for strand in timeline.storylines if strand.id == bar.storyline]
    turn = [_("Turning point")] if names and bar.is_turning_point else []
    return " · ".join([counted(bar.articles, "articles"), *turn, *names])


@register.simple_tag
def sparkline(values: list[int], peak: int = 0) -> SafeString:
    """`peak` is the value of a bar of full height, and by default the greatest."""
    top = max(*values, peak, 1)
    bars = [f"M{5 * at + 2} 21v{-20 * value // top}" for at, value in enumerate(values) if value]
    return format_html(
        '<svg class="sparkline" viewBox="0 0 {0} 22" preserveAspectRatio="none" aria-hidden="true">'
        '<path class="ground" d="M0 21.5h{0}"/><path d="{1}"/></svg>',
        5 * len(values),
        "".join(bars),
    )
