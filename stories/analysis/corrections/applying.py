"""Shows on the site what editors have just done or undone, touching only the events concerned."""

import logging
from collections import Counter
from collections.abc import Iterable
from statistics import mode

from django.db import DatabaseError, transaction
from django.db.models import BooleanField, ExpressionWrapper, Q

from dedup.corrections.restoring import restored
from dedup.corrections.rules import Level
from stories.analysis import addresses, placing, terms
from stories.analysis.categories import section_map
from stories.analysis.corrections import choices, grouping, links, standing, threading
from stories.analysis.events import store_events
from stories.analysis.regrouping import Regrouping
from stories.models import (
    Action,
    ArticleTerms,
    Correction,
    DuplicateGroup,
    EventTerms,
    Membership,
    Storyline,
)
from stories.models.corrections import REARRANGING_STORYLINES

logger = logging.getLogger(__name__)

# Each event or storyline as its id and its articles. A lead comes first, or stands for its event.
Snapshot = list[tuple[int, list[int]]]


def apply_waiting() -> set[int]:
    """Call with the analysis' lock, between two commits. Returns the storylines concerned."""
    concerned: set[int] = set()
    while correction := Correction.objects.filter(is_waiting=True).order_by("step").first():
        try:
            with transaction.atomic():
                concerned |= _apply(correction)
                _end_waiting(correction, before=correction.before)
        except (DatabaseError, MemoryError):
            raise
        except Exception:
            # Left waiting, it would stop every analysis. Those obey it all the same.
            logger.exception("Correction %s is left to the next analysis.", correction.pk)
            with transaction.atomic():
                _reopen_days(list(correction.parties.values_list("article", flat=True)))
                _end_waiting(correction)
    return concerned


def _end_waiting(correction: Correction, **learned: object) -> None:
    """If it has been undone meanwhile, it waits on."""
    is_newer = ExpressionWrapper(Q(step__gt=correction.step), BooleanField())
    Correction.objects.filter(pk=correction.pk).update(is_waiting=is_newer, **learned)


def _apply(correction: Correction) -> set[int]:
    articles = list(correction.parties.values_list("article", flat=True))
    storylines = _storylines_of(articles)
    if standing.shapes_groups(correction.action):
        storylines |= _regroup(correction, articles)
    Storyline.objects.filter(pk__in=storylines).update(slack=0)
    events = list(grouping.events_of(articles).values())
    if correction.action == Action.CUT and correction.undone:
        EventTerms.objects.filter(pk__in=events).update(linked=False)
    choices.lay_over(Level.EVENT, events)
    choices.lay_over(Level.STORYLINE, storylines)
    links.lay_over(storylines)
    if correction.action in links.ACTIONS:
        placing.outdate(storylines, {})
    return storylines


def _regroup(correction: Correction, articles: list[int]) -> set[int]:
    """Returns the storylines concerned."""
    former_events, former_storylines = _to_restore(correction)
    now = grouping.members(_places(former_events, articles, "group"))
    groups = list(restored(now, _by_article(former_events)).values())
    bound, settled = grouping.settled(groups, {}, Q())
    groups = [group for group in groups if group[0] not in bound] + settled
    # Pending articles are no reason to write an event that the correction leaves as it is.
    stored = set(map(frozenset, now.values()))
    groups = [group for group in groups if frozenset(group) not in stored]
    moved = [article for group in groups for article in group]

    storylines = _storylines_of([*articles, *moved])
    before = {"events": _events_snapshot(moved), "storylines": _storylines_snapshot(storylines)}
    _store_events(grouping.as_changes(groups), former_events, before["events"])
    if correction.undone:
        is_about_articles = correction.action not in REARRANGING_STORYLINES
        _reopen_days(moved + articles * is_about_articles)

    storylines |= _places(former_storylines, [*articles, *moved], "group__storyline")
    rethreaded = _rethread(storylines, former_storylines)
    if not correction.undone and not correction.before and (moved or rethreaded):
        correction.before = before
    storylines |= threading.storylines_of(rethreaded)
    threading.recount(storylines)
    return storylines


def _to_restore(correction: Correction) -> tuple[Snapshot, Snapshot]:
    """Also what it had held in place of earlier corrections, which were undone before it."""
    if not correction.undone:
        return [], []
    events = grouping.events_of(correction.parties.values_list("article", flat=True)).values()
    nearby = Q(parties__article__membership__group__storyline__in=threading.storylines_of(events))
    earlier = Correction.objects.filter(nearby, pk__lt=correction.pk, undone__gt=correction.made)
    found = [correction, *Correction.objects.filter(pk__in=earlier.values("pk")).order_by("-pk")]
    return (
        [row for one in found for row in one.before.get("events", ())],
        [row for one in found for row in one.before.get("storylines", ())],
    )


def _store_events(regrouping: Regrouping, former: Snapshot, present: Snapshot) -> None:
    """Unlike a day's new articles, a correction moves no event to another storyline by itself."""
    articles = [article for change in regrouping.changes for article in change.articles]
    members = Membership.objects.filter(pk__in=articles)
    unsettled = list(members.filter(settled=False).values_list("pk", flat=True))
    places = members.values_list("pk", "group__storyline", "group__gist__threaded")
    was = {article: (storyline, threaded) for article, storyline, threaded in places}
    leads = [own[0] for _, own in sorted([*former] or present, key=lambda row: -len(row[1]))]

    store_events(regrouping, {}, section_map(), leads)
    Membership.objects.filter(pk__in=unsettled).update(settled=False)
    events, created = grouping.events_of(articles), set()
    for known, own in regrouping.changes:
        event, (storyline, threaded) = events[own[0]], mode(was[article] for article in own)
        if not known:
            created.add(event)
            place = Storyline.objects.filter(pk=storyline).values("pk")
            DuplicateGroup.objects.filter(pk=event, storyline=None).update(storyline=place)
        # What an editor has split off is new, and looks for its storyline in the next analysis.
        if threaded and (known or former):
            EventTerms.objects.filter(pk=event).update(threaded=True)
    _hand_back(DuplicateGroup, former, created, "group")


def _rethread(storylines: set[int], former: Snapshot) -> list[int]:
    """Returns the events of the storylines that have changed."""
    now = threading.events_in(storylines)
    leads = _by_article(former)
    events = grouping.events_of(leads)
    before = {events[lead]: storyline for lead, storyline in leads.items() if lead in events}
    groups = list(restored(now, before).values())
    settled = threading.settled(groups)
    bound = {event for group in settled for event in group}
    stored = set(map(frozenset, now.values()))
    groups = [group for group in groups if group[0] not in bound] + settled
    groups = [group for group in groups if frozenset(group) not in stored]
    changed = [event for group in groups for event in group]
    known = threading.storylines_of(changed)
    threading.store(groups)
    _hand_back(Storyline, former, threading.storylines_of(changed) - known, "group__storyline")
    return changed


def _hand_back(model: addresses.Addressed, former: Snapshot, created: set[int], place: str) -> None:
    """What a merge had done away with comes back under its own id."""
    if created:
        homes = {pk: _places([(pk, own)], [], place) for pk, own in former}
        addresses.reclaim(model, {new: pk for pk, home in homes.items() for new in home & created})


def _reopen_days(articles: list[int]) -> None:
    """Articles may have come since, which the analysis would have grouped in another way."""
    hours = ArticleTerms.objects.filter(pk__in=articles).values_list("hour", flat=True)
    terms.reopen([], hours)


def _events_snapshot(articles: list[int]) -> Snapshot:
    members = grouping.members(grouping.events_of(articles).values())
    events = DuplicateGroup.objects.filter(pk__in=members).only("lead", "overridden")
    leads = {one.pk: (one.overridden or {}).get("lead_id", one.lead_id) for one in events}
    return [(pk, sorted(own, key=lambda one: one != leads[pk])) for pk, own in members.items()]


def _storylines_snapshot(storylines: set[int]) -> Snapshot:
    events = DuplicateGroup.objects.filter(storyline__in=storylines).order_by("started")
    leads: dict[int, list[int]] = {}
    for storyline, lead in events.values_list("storyline", "lead"):
        leads.setdefault(storyline, []).append(lead)
    return list(leads.items())


def _by_article(snapshot: Snapshot) -> dict[int, int]:
    return {article: pk for pk, articles in snapshot for article in articles}


def _places(snapshot: Snapshot, articles: Iterable[int], place: str) -> set[int]:
    """Where these articles are, and where most of each former group is."""
    found = Membership.objects.filter(**{f"{place}__isnull": False}).order_by("pk")
    places = set(found.filter(pk__in=articles).values_list(place, flat=True))
    for _, own in snapshot:
        homes = Counter(found.filter(pk__in=own).values_list(place, flat=True))
        places.update(home for home, _ in homes.most_common(1))
    return places


def _storylines_of(articles: list[int]) -> set[int]:
    return _places([], articles, "group__storyline")
