"""Which items are open. That is read from the events and corrections as they stand, never stored,
so an item closes however its question came to be settled, and opens again with an undo.
"""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from stories.models import (
    Action,
    Answer,
    ArticleTerms,
    ChainLink,
    Flag,
    Party,
    Question,
    ReviewDay,
    ReviewItem,
    ReviewStep,
)

RECENT_DAYS = 3
KINDS = {
    "": list(Question),
    "events": [Question.JOIN, Question.MISS],
    "links": [Question.LINK, Question.MISSED_LINK],
    "flags": [Question.FLAG],
}
_DAY_SECONDS = 24 * 3600
_JOINING = (Action.SAME_EVENT, Action.MERGE_EVENTS, Action.MOVE_ARTICLES)


@dataclass(frozen=True)
class Scope:
    """The part of the queue that an editor has chosen."""

    # On the site's clock. None is the latest days with news, and the flags of any day.
    day: date | None = None
    kind: str = ""

    def utc_days(self) -> list[int]:
        if self.day is None:
            return recent_days()
        start, end = (moment.timestamp() for moment in _bounds(self.day))
        return list(range(int(start // _DAY_SECONDS), int((end - 1) // _DAY_SECONDS) + 1))

    def condition(self) -> Q:
        of_kind = Q(question__in=KINDS[self.kind])
        if self.day is None:
            return of_kind & (Q(day__in=recent_days()) | Q(day=None))
        start, end = _bounds(self.day)
        return of_kind & Q(published__gte=start, published__lt=end)


def recent_days() -> list[int]:
    """The latest UTC days with news, however long ago."""
    days: list[int] = []
    articles = ArticleTerms.objects.all()
    while len(days) < RECENT_DAYS:
        hour = articles.aggregate(last=Max("hour"))["last"]
        if hour is None:
            break
        days.append(int(hour // 24))
        articles = ArticleTerms.objects.filter(hour__lt=days[-1] * 24)
    return days


def is_being_prepared(scope: Scope) -> bool:
    days = scope.utc_days()
    return ReviewDay.objects.filter(day__in=days).exclude(searched=None).count() < len(days)


def placed_items() -> QuerySet[Any]:
    """With the events that their articles are in now."""
    return ReviewItem.objects.annotate(
        first_event=F("first__membership__group"), second_event=F("second__membership__group")
    )


def open_items() -> QuerySet[ReviewItem]:
    """Most pressing first."""
    one_event = Q(first_event=F("second_event"))
    one_storyline = Q(first_storyline=F("second_storyline"))
    link = ChainLink.objects.filter(earlier=OuterRef("first_event"), later=OuterRef("second_event"))
    flag = Flag.objects.filter(
        article=OuterRef("second"), complaint=OuterRef("complaint"), closed=None
    )
    decided = ReviewStep.objects.standing().filter(item=OuterRef("pk")).exclude(answer=Answer.SKIP)
    events_judged = _judged("group", "event")
    return (
        placed_items()
        .alias(
            first_storyline=F("first__membership__group__storyline"),
            second_storyline=F("second__membership__group__storyline"),
        )
        .filter(
            Q(Q(question=Question.JOIN), one_event, ~Exists(vouched(article=OuterRef("second"))))
            | Q(Q(question=Question.MISS), ~one_event, ~events_judged)
            | Q(Q(question=Question.LINK), Exists(link), ~events_judged)
            | Q(
                Q(question=Question.MISSED_LINK),
                ~one_storyline,
                ~_judged("group__storyline", "storyline"),
            )
            | Q(Q(question=Question.FLAG), Exists(flag)),
            ~Exists(decided),
            second_event__isnull=False,
        )
        .order_by("-priority", "pk")
    )


def waiting_for(editor: Any, scope: Scope) -> QuerySet[ReviewItem]:
    """Without those that the editor has skipped."""
    skipped = skips(editor).filter(item=OuterRef("pk"))
    return open_items().filter(scope.condition(), ~Exists(skipped))


def skipped_by(editor: Any, scope: Scope) -> QuerySet[ReviewItem]:
    return open_items().filter(scope.condition(), pk__in=skips(editor).values("item"))


def next_item(editor: Any, scope: Scope) -> ReviewItem | None:
    """The one that the editor holds, or else the best about events that no other editor has."""
    waiting = waiting_for(editor, scope)
    held = placed_items().filter(held_until__gt=timezone.now())
    own, taken = [], set[int]()
    for pk, holder, *events in held.values_list("pk", "holder", "first_event", "second_event"):
        if holder == editor.pk:
            own.append(pk)
        else:
            taken.update(filter(None, events))
    free = (Q(first=None) | ~Q(first_event__in=taken)) & ~Q(second_event__in=taken)
    return (waiting.filter(pk__in=own).first() if own else None) or waiting.filter(free).first()


def skips(editor: Any) -> QuerySet[ReviewStep]:
    return ReviewStep.objects.filter(editor=editor, answer=Answer.SKIP)


def last_step_of(editor: Any) -> ReviewStep | None:
    steps = ReviewStep.objects.standing().filter(editor=editor).exclude(item=None)
    return steps.select_related("correction", "item__second").order_by("pk").last()


def vouched(**which: Any) -> QuerySet[Party]:
    """Articles whose company an editor has chosen or confirmed."""
    return Party.objects.standing().filter(correction__action__in=_JOINING, **which)


def _judged(path: str, unit: str) -> Exists:
    """Whether a correction has the item's two events, or storylines, on different sides."""
    return Exists(
        Party.objects.standing().filter(
            Q(correction__parties__side__gt=F("side")) | Q(correction__parties__side__lt=F("side")),
            correction__parties__overruled_by=None,
            **{
                f"article__membership__{path}": OuterRef(f"second_{unit}"),
                f"correction__parties__article__membership__{path}": OuterRef(f"first_{unit}"),
            },
        )
    )


def _bounds(day: date) -> tuple[datetime, datetime]:
    start = timezone.make_aware(datetime.combine(day, time.min))
    return start, start + timedelta(days=1)
