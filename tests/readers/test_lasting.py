"""What a reader made, against the real analysis."""

import pytest

from crawl.models import Source
from stories import analysis, sample
from stories.models import DuplicateGroup, Membership, Storyline
from stories.readers import stances
from tests.analysis.news import analyse, command, report, reports, store
from tests.readers.habits import EVERYTHING, unread

pytestmark = pytest.mark.django_db(transaction=True)


def event_of(id):
    return Membership.objects.get(article__external_id=id).group


def test_marks_and_choices_outlast_regrouping_and_rebuilding(reader, post):
    analyse(reports("a b", "fire") + reports("c d", "bank") + reports("e", "opera"))
    post("read/mark", read=event_of("e").pk, until=EVERYTHING)
    post("choices/storyline", storyline=event_of("e").storyline_id, stance="follow")
    post("choices/storyline", storyline=event_of("c").storyline_id, stance="mute")

    def check():
        assert event_of("e") == event_of("a")
        assert unread(reader) == {event_of("c")}
        assert stances.by_storyline(reader) == {
            event_of("a").storyline_id: "follow",
            event_of("c").storyline_id: "mute",
        }

    # A corrected text merges its event and storyline into others.
    analyse([report("e", "fire")])
    check()

    command("analyse", "--rebuild")
    check()

    before = event_of("a").pk
    analysis.reset()
    for model in (Membership, DuplicateGroup, Storyline):
        model.objects.all().delete()
    analyse()
    assert event_of("a").pk != before
    check()


def test_what_was_tied_to_the_sample_goes_with_it(reader, post, get):
    sample.load_if_unused()
    first = DuplicateGroup.objects.first()
    post("read/mark", read=first.pk, until=EVERYTHING)
    post("choices/storyline", storyline=first.storyline_id, stance="mute")
    post("choices/outlet", outlet=Source.objects.first().pk, muted="on")
    post("searches/save", q="incêndio")
    made = reader.marks, reader.anchors, reader.muted_outlets
    assert all(rows.exists() for rows in made)

    store([report("real")])
    analyse()

    assert not any(rows.exists() for rows in made)
    assert list(get("/reader/").context["events"]) == [event_of("real")]
    assert reader.searches.get().covered < event_of("real").lead_id
