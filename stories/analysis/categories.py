"""Decides an event's category, and keeps the editable map of outlets' sections."""

from collections import defaultdict

from django.db import transaction

from dedup.keywords.categories import CATEGORIES
from dedup.keywords.sections import DEFAULT_MAP, section_key, stated_category
from dedup.text.kinds import folders
from stories.analysis import rows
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


def recategorise(events: list[int]) -> None:
    """Applies the map as it is now. Their storylines follow in the next run."""
    sections, stated = section_map(), defaultdict(list)
    for event, own, tags, url in Membership.objects.filter(group__in=events).values_list(
        "group", "article__category", "article__tags", "article__url"
    ):
        stated[event].append(vote_of((own, *tags), url, sections))
    gists = EventTerms.objects.filter(pk__in=events).values_list("pk", "categories")
    found = {event: category_of(stated[event], bytes(likelihoods)) for event, likelihoods in gists}
    with transaction.atomic():
        stored = DuplicateGroup.objects.select_for_update().filter(pk__in=found)
        changes = []
        for pk, category, overridden in stored.values_list("pk", "category", "overridden"):
            if overridden and "category" in overridden:
                # An editor's choice stands. This is what undoing it will bring back.
                overridden["category"] = found[pk]
                changes.append({"id": pk, "category": category, "overridden": overridden})
            elif category != found[pk]:
                changes.append({"id": pk, "category": found[pk], "overridden": overridden})
        rows.update(DuplicateGroup, changes)
        Storyline.objects.filter(events__in=[row["id"] for row in changes]).update(
            stale=True, slack=0
        )
