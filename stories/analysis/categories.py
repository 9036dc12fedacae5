"""Decides an event's category, and keeps the editable map of outlets' sections."""

from collections import Counter

from django.db import transaction

from crawl.models import Article
from dedup.events.days import day_of
from dedup.keywords.categories import CATEGORIES
from dedup.keywords.sections import DEFAULT_MAP, section_key
from stories.analysis.rows import chunks
from stories.analysis.runs import lock
from stories.models import Membership, PendingDay, SectionCategory

# In 255ths. Below this, no category is better than a wild guess.
_SURE_ENOUGH = 80


def section_map() -> dict[str, str]:
    return DEFAULT_MAP | dict(SectionCategory.objects.values_list("section", "category"))


def category_of(stated: list[str], likelihoods: bytes) -> str:
    """Each article votes for its stated category, or else as the classifier does for the event."""
    votes = Counter({name: stated.count(name) * 255 for name in CATEGORIES})
    for name, likelihood in zip(CATEGORIES, likelihoods, strict=True):
        votes[name] += likelihood * (stated.count("") + 0.5)
    name, _ = votes.most_common(1)[0]
    return name if name in stated or max(likelihoods) >= _SURE_ENOUGH else ""


def map_section(section: str, category: str) -> int:
    """Maps a section, and has the next run revisit its articles. Returns how many there are."""
    key = section_key(section)
    rows = Article.objects.filter(membership__isnull=False)
    with lock():
        hours = {
            pk: hour
            for pk, hour, own, tags in rows.values_list(
                "pk", "terms__hour", "category", "tags"
            ).iterator()
            if key in map(section_key, (own, *tags))
        }
        days = [PendingDay(day) for day in set(map(day_of, hours.values()))]
        with transaction.atomic():
            SectionCategory.objects.update_or_create(section=key, defaults={"category": category})
            for chunk in chunks(hours):
                Membership.objects.filter(pk__in=chunk).update(settled=False)
            PendingDay.objects.bulk_create(days, ignore_conflicts=True)
    return len(hours)
