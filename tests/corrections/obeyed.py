"""Checks the stored result against each standing correction, without the code that applies them."""

from collections import Counter

from stories.models import Action, ChainLink, Correction, Membership, Party, Side

JOINING_EVENTS = (Action.SAME_EVENT, Action.MERGE_EVENTS, Action.MOVE_ARTICLES)
JOINING_STORYLINES = (
    *(Action.SAME_STORYLINE, Action.LINK, Action.MERGE_STORYLINES, Action.MOVE_EVENTS),
)


def assert_obeyed():
    named = Membership.objects.filter(pk__in=Party.objects.values("article"))
    members = named.select_related("group__storyline").in_bulk()
    decided = set()
    for correction in Correction.objects.filter(undone=None).order_by("-pk"):
        parties = correction.parties.filter(overruled_by=None).order_by("pk")
        parties = [party for party in parties if party.article_id in members]
        sides = [[members[p.article_id] for p in parties if p.side == side] for side in Side]
        _assert_grouped(correction, *sides)
        for thing, is_shown in _shown(correction, *sides):
            # Where two have come to be about one thing, the newer holds.
            assert is_shown or thing in decided, correction
            decided.add(thing)


def _assert_grouped(correction, *sides):
    action = correction.action
    events = [{member.group_id for member in side} for side in sides]
    storylines = [{member.group.storyline_id for member in side} for side in sides]
    for (subject, other, former), joining, splitting, parting in (
        (events, JOINING_EVENTS, Action.SPLIT_EVENT, (Action.SAME_STORYLINE, Action.LINK)),
        (storylines, JOINING_STORYLINES, Action.SPLIT_STORYLINE, (Action.UNRELATED,)),
    ):
        if action in joining:
            assert len(subject | other) <= 1, correction
            assert not subject & former, correction
        if action == splitting:
            assert len(subject) <= 1, correction
        if action in (splitting, *parting):
            assert not subject & other, correction


def _shown(correction, subject, other, _):
    if not subject:
        return
    action, value = correction.action, correction.value
    [(event, _)] = Counter(member.group for member in subject).most_common(1)
    [(storyline, _)] = Counter(member.group.storyline for member in subject).most_common(1)
    if action in (Action.LINK, Action.CUT) and other:
        ends = frozenset((event.pk, other[0].group_id))
        is_linked = ChainLink.objects.filter(earlier__in=ends, later__in=ends).exists()
        yield ends, is_linked == (action == Action.LINK)
    choices = {
        Action.LEAD: (event, event.lead_id == subject[0].pk),
        Action.RENAME_EVENT: (event, event.headline == value),
        Action.EVENT_CATEGORY: (event, event.category == value),
        Action.RENAME_STORYLINE: (storyline, storyline.name == value),
        Action.STORYLINE_CATEGORY: (storyline, storyline.category == value),
    }
    if action in choices:
        yield (action, choices[action][0]), choices[action][1]
