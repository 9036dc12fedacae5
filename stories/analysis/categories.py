"""Decides an event's category, and keeps the editable map of outlets' sections."""

from collections import defaultdict

from django.db import transaction

from dedup.keywords.categories import CATEGORIES
from dedup.keywords.sections import DEFAULT_MAP, section_key, stated_category
from dedup.text.kinds import folders
from stories.analysis import rows
from stories.analysis.rows import chunks
from stories.analysis.runs import lock
from stories.models import DuplicateGroup, EventTerms, Membership, SectionCategory, Storyline

# In 255ths. Below this, no category is better than a wild guess.
_SURE_ENOUGH = 80
# Home news may be of any category but "world", which the classifier guesses for any disaster.
HOME = "home"
_HOME_SECTIONS = {"nacional", "pais", "portugal", "sociedade", "local", "national", "国内"}


def section_map() -> dict[str, str]:
    return DEFAULT_MAP | dict(SectionCategory.objects.values_list("section", "category"))


def vote_of(sections: tuple[str, ...], url: str, mapping: dict[str, str]) -> str:
    """An article's stated category, else HOME, else nothing."""
    is_home = not _HOME_SECTIONS.isdisjoint(map(section_key, (*sections, *folders(url))))
    return stated_category(sections, mapping) or (HOME if is_home else "")


def category_of(stated: list[str], likelihoods: bytes) -> str:
    """Each article votes for its stated category, or else as the classifier does for the event."""
    # The half breaks a tie between stated categories.
    unstated = stated.count("") + stated.count(HOME) + 0.5
    votes = {
        name: stated.count(name) * 255 + unstated * likelihood
        for name, likelihood in zip(CATEGORIES, likelihoods, strict=True)
    }
    if HOME in stated:
        votes["world"] = stated.count("world") * 255
    best = max(votes, key=votes.__getitem__)
    return best if best in stated or max(likelihoods) >= _SURE_ENOUGH else ""


def map_section(key: str, category: str) -> int:
    """Returns how many events change category. Their storylines follow in the next run."""
    with lock():
        changes = _changed_categories(key, section_map() | {key: category})
        with transaction.atomic():
            SectionCategory.objects.update_or_create(section=key, defaults={"category": category})
            rows.update(DuplicateGroup, [{"id": pk, "category": to} for pk, to in changes.items()])
            for chunk in chunks(changes):
                Storyline.objects.filter(events__in=chunk).update(stale=True)
    return len(changes)


def _changed_categories(key: str, sections: dict[str, str]) -> dict[int, str]:
    members = Membership.objects.values_list(
        "group", "article__category", "article__tags", "article__url"
    )
    concerned = {
        event for event, own, tags, _ in members.iterator() if key in map(section_key, (own, *tags))
    }
    changes = {}
    for chunk in chunks(concerned):
        stated = defaultdict(list)
        for event, own, tags, url in members.filter(group__in=chunk):
            stated[event].append(vote_of((own, *tags), url, sections))
        gists = EventTerms.objects.filter(pk__in=chunk)
        for event, likelihoods, stored in gists.values_list("pk", "categories", "event__category"):
            if (category := category_of(stated[event], bytes(likelihoods))) != stored:
                changes[event] = category
    return changes
