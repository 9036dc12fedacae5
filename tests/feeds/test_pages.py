from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from django_q.models import OrmQ

from crawl.feeds.starters import starters
from crawl.feeds.subscribing import enlist
from crawl.models import Article, Feed, Outage, Source
from tests.feeds.outlet import ago, item, rss
from tests.feeds.test_subscribing import listing
from tests.pages.factories import NOW, event

INDEX = "/desk/sources/"


@pytest.fixture(autouse=True)
def in_english(settings):
    settings.LANGUAGE_CODE = "en"


def test_editors_see_and_only_administrators_change(outlet, client, editor_client):
    feed = outlet.poll(item())
    seen = [INDEX, f"{INDEX}feeds/{feed.pk}/", f"{INDEX}feeds.opml"]
    for path in [*seen, reverse("sources:versions", args=[Article.objects.get().pk])]:
        assert (client.get(path).status_code, editor_client.get(path).status_code) == (302, 200)
    changes = ["poll/", "outlets/", "add/address/", "add/list/", "add/starters/"]
    for path in [*changes, f"feeds/{feed.pk}/change/"]:
        assert editor_client.post(INDEX + path).status_code == 403


def test_each_feeds_state_in_plain_words(outlet, editor_client):
    outlet.serve(item(pubDate=ago(days=9)), path="/quiet")
    outlet.serve(status=410, path="/gone")
    outlet.serve(body="<html></html>", status=403, path="/refused")
    outlet.poll(item("/b"))
    enlist({"https://ana:segredo@privado.test/feed": "<img src=x>"})
    text = editor_client.get(INDEX).text
    states = ["for good", "refuses access", "Gone quiet", "Waiting for its first poll", "Working"]
    assert sorted(states, key=text.index) == states
    assert "3 need attention" in text and "&lt;img" in text and "<img" not in text
    assert "segredo" not in text + editor_client.get(f"{INDEX}feeds.opml").text


@pytest.mark.parametrize("path", ["", "outlets/", "add/"])
def test_queries_do_not_grow_with_rows(admin_client, path):
    counts = []
    for size in (1, 1, 10):
        for _ in range(size):
            name = str(Source.objects.count())
            source = Source.objects.create(name=name)
            Feed.objects.create(url=f"http://{name}.test/", key=name, source=source)
        with CaptureQueriesContext(connection) as queries:
            assert admin_client.get(INDEX + path).status_code == 200
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_one_click_leads_from_the_sample_to_the_first_edition(admin_client):
    event("Inventada")
    Source.objects.update(is_sample=True)
    assert 'name="country" value="PT"' in admin_client.get("/").text

    form = {"country": "PT", "to_front": ""}
    response = admin_client.post(f"{INDEX}add/starters/", form, follow=True)

    assert "The feeds are being polled" in response.text and not Source.objects.exists()
    assert {feed.url for feed in Feed.objects.all()} == {
        each.url for each in starters() if each.country == "PT"
    }
    assert [task.func() for task in OrmQ.objects.all()] == ["crawl.feeds.tasks.poll_due"]


def test_subscribing_by_address_and_by_list(outlet, admin_client):
    def post(path, **form):
        return admin_client.post(f"{INDEX}add/{path}/", form, follow=True).text

    assert "HTTP 404" in post("address", address=outlet.site.url("/nada"))
    assert "Subscribed to" in post("address", address=outlet.site.serve("/feed", rss()))
    assert "not an OPML list" in post("list", list=SimpleUploadedFile("a.opml", b"\0\1"))
    body = listing(outlet.site.url("/feed"), outlet.site.url("/novo"), "mailto:x").encode()
    text = post("list", list=SimpleUploadedFile("a.opml", body))
    assert "Feeds added: 1. Subscribed already: 1." in text and "mailto:x" in text
    assert Feed.objects.count() == 2


def test_pausing_resuming_and_unsubscribing(outlet, admin_client):
    path = f"{INDEX}feeds/{outlet.poll(item()).pk}/change/"
    for action, active in [("pause", 0), ("resume", 1), ("remove", 0)]:
        assert admin_client.post(path, {"action": action}, follow=True).status_code == 200
        assert Feed.objects.active().count() == active
    assert (Feed.objects.count(), Article.objects.count()) == (0, 1)


def test_merging_asks_first(admin_client):
    form = {role: Source.objects.create(name=role).pk for role in ("former", "survivor")}
    assert "Merge former into survivor?" in admin_client.post(f"{INDEX}outlets/", form).text
    assert Source.objects.count() == 2
    admin_client.post(f"{INDEX}outlets/", form | {"confirmed": ""})
    assert Source.objects.get().name == "survivor"


def test_versions_show_what_changed(outlet, editor_client):
    outlet.poll(item(title="Três feridos no &lt;Cais&gt;"))
    outlet.poll(item(title="Cinco feridos no &lt;Cais&gt;"))
    text = editor_client.get(reverse("sources:versions", args=[Article.objects.get().pk])).text
    assert "<del>Três </del><ins>Cinco </ins>feridos no &lt;Cais&gt;" in text


def test_timeline_marks_an_outage(db, client):
    event("Farol")
    assert "news may be missing" not in client.get("/timeline/").text
    Outage.objects.create(start=NOW - timedelta(days=2), end=NOW - timedelta(days=1))
    Outage.objects.create(start=NOW - timedelta(days=99), end=NOW - timedelta(days=98))
    assert "news may be missing" in client.get("/timeline/").text
    day = timezone.localdate(NOW - timedelta(days=2)).isoformat()
    assert "news may be missing" in client.get(f"/timeline/?from={day}&to={day}").text
    [marked] = client.get("/api/v1/timeline").json()["outages"]
    assert marked["start"].startswith(day)
