from datetime import timedelta

from django.db.models import F

from stories.models import DuplicateGroup
from stories.readers import marks
from stories.readers.models import Reader

EVERYTHING = 10**9


def stay_away(minutes):
    Reader.objects.update(visited=F("visited") - timedelta(minutes=minutes))


def unread(reader):
    return set(marks.unread(reader, DuplicateGroup.objects.all()))


def headlines(response):
    return {event.headline for event in response.context["events"]}
