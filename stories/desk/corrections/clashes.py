"""Finds the corrections that stand in a decision's way."""

from collections.abc import Collection

from django.db.models import QuerySet

from dedup.corrections.rules import Bonds, Level, contradicted
from stories.analysis.corrections import choices, grouping, links, standing, threading
from stories.desk.corrections import decisions
from stories.desk.corrections.decisions import Decision
from stories.models import Action, Correction, Membership, Party, Side
from stories.models.corrections import REARRANGING_EVENTS, REARRANGING_STORYLINES


def made_since(step: int, decision: Decision, editor: int) -> list[Correction]:
    """What other editors have done or undone to the same thing."""
    level = _level(decision)
    rearranging = REARRANGING_STORYLINES if level is Level.STORYLINE else REARRANGING_EVENTS
    later = Correction.objects.filter(step__gt=step, action__in={decision.action, *rearranging})
    others = [one for one in later if (one.undone_by_id if one.undone else one.editor_id) != editor]
    place = f"article__membership__{standing.PLACES[level]}__in"
    there = Party.objects.filter(correction__in=others, **{place: _places(decision)})
    clashing = set(there.values_list("correction", flat=True))
    return [one for one in others if one.pk in clashing]


def to_overrule(decision: Decision) -> dict[int, QuerySet[Party]]:
    """What each earlier correction must give up."""
    found = {pk: _parties(pk) for pk in (*_other_choices(decision), *_opposite_links(decision))}
    if rules := standing.rules_of(decision.action, decision.sides):
        for pk, lost in contradicted(rules, standing.around(decision.articles).rules).items():
            found.setdefault(pk, _lost(pk, lost))
    return found


def could_stand_whole(correction: Correction) -> bool:
    """Whether it holds with the others, if it gets back what undone corrections took from it."""
    whole = decisions.again(correction)
    taken = correction.parties.exclude(overruled_by=None).filter(overruled_by__undone=None)
    gone = set(taken.values_list("article", flat=True))
    sides = {side: [pk for pk in own if pk not in gone] for side, own in whole.sides.items()}
    rules = standing.around(whole.articles).rules
    rules[correction.pk] = standing.rules_of(whole.action, sides)
    return Bonds(rule for own in rules.values() for rule in own).is_consistent


def _lost(correction: int, articles: Collection[int]) -> QuerySet[Party]:
    """A correction that loses all of one side says nothing any more."""
    parties = _parties(correction)
    remaining = set(parties.exclude(article__in=articles).values_list("side", flat=True))
    is_void = not remaining >= {Side.SUBJECT, Side.OTHER}
    return parties if is_void else parties.filter(article__in=articles)


def _other_choices(decision: Decision) -> list[int]:
    level = _level(decision)
    if decision.action not in choices.FIELDS[level]:
        return []
    places = _places(decision)
    return [
        one.correction
        for one in choices.choices_in(level, places)
        if one.action == decision.action and one.holder in places
    ]


def _opposite_links(decision: Decision) -> list[int]:
    if decision.action not in links.ACTIONS:
        return []
    events = set(grouping.events_of(decision.articles).values())
    return [
        one.correction
        for one in links.decided_in(threading.storylines_of(events))
        if {one.earlier, one.later} == events and one.linked != (decision.action == Action.LINK)
    ]


def _parties(correction: int) -> QuerySet[Party]:
    return Party.objects.standing().filter(correction=correction)


def _level(decision: Decision) -> Level:
    about_storylines = (*REARRANGING_STORYLINES, *choices.FIELDS[Level.STORYLINE])
    return Level.STORYLINE if decision.action in about_storylines else Level.EVENT


def _places(decision: Decision) -> set[int]:
    members = Membership.objects.filter(pk__in=decision.articles)
    return set(members.values_list(standing.PLACES[_level(decision)], flat=True))
