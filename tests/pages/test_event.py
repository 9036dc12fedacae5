from datetime import timedelta

import pytest
from django.utils.html import strip_tags

from stories.models import EventRedirect, Membership, StorylineRedirect
from tests.pages.factories import NOW, article, chain, event, saga

pytestmark = pytest.mark.django_db
HOUR = timedelta(hours=1)


def test_reports_in_time_order_with_copies_folded(get):
    column = article("Coluna", source="Diário", published=NOW + 2 * HOUR)
    copy = article("Cópia", source="Diário", published=NOW + HOUR)
    wire = article("Original", source="Agência", url="https://example.org/a")
    group = event(articles=[column, copy, wire], text_count=2)
    Membership.objects.filter(article=copy).update(copy_of=wire)
    Membership.objects.filter(article=column).update(kind="opinion")

    response = get(group.get_absolute_url())

    assert [
        (text.original.article, [each.article for each in text.copies])
        for text in response.context["texts"]
    ] == [(wire, [copy]), (column, [])]
    text = strip_tags(response.text)
    assert "3 articles, 2 distinct texts, 2 outlets" in text
    assert "Earliest seen: Agência, 20 Jul, 10:30" in text
    assert text.count("Opinion") == 1
    assert "Report" not in text
    assert 'href="https://example.org/a"' in response.text


def test_neighbours_and_keywords(get):
    keywords = {"people": [["Ana Reis", 0.5]], "words": [["obras", 1]]}
    middle = event("meio", NOW + HOUR, keywords=keywords)
    chain(event("antes"), middle, event("depois", NOW + 2 * HOUR), terms=["Ponte", "Rio"])
    text = " ".join(strip_tags(get(middle.get_absolute_url()).text).split())
    assert "1 article antes In common: Ponte, Rio What came after" in text
    assert "1 article depois In common: Ponte, Rio" in text
    assert "People Ana Reis Words obras" in text


@pytest.mark.parametrize(
    ("precision", "shown"), [("time", True), ("day", False), ("unknown", False)]
)
def test_a_time_is_shown_only_where_one_was_given(get, precision, shown):
    group = event(articles=[article(date_precision=precision)])
    storyline = group.storyline.get_absolute_url()
    for path in ("/", group.get_absolute_url(), storyline, f"/timeline/events/{group.pk}/"):
        assert ("10:30" in get(path).text) == shown


def test_only_an_excerpt_is_shown(get):
    group = event(articles=[article("", "palavra " * 100 + "segredo")])
    page = get(group.get_absolute_url()).text
    assert "palavra…" in page
    assert "segredo" not in page


def test_merged_addresses_redirect_for_now(get):
    group = event()
    EventRedirect.objects.create(pk=9000, target=group)
    StorylineRedirect.objects.create(pk=9000, target=group.storyline)
    assert get("/events/9000/", 302).url == group.get_absolute_url()
    assert get("/storylines/9000/", 302).url == group.storyline.get_absolute_url()
    assert len(get("/api/v1/timeline", storyline=9000).json()["events"]) == 1
    for path in ("/events/9001/", "/storylines/9001/", f"/events/{10**30}/"):
        assert "Page not found" in get(path, 404).text


def test_a_long_storyline_is_paged_and_charted_whole(get):
    url = saga("passo", 45, step=timedelta(days=2)).get_absolute_url()
    second = get(url, page=2).context
    assert [each.headline for each in second["page"]] == [f"passo {n}" for n in range(40, 45)]
    assert len(second["timeline"].events) == 45
    assert get(url, order="newest").context["page"][0].headline == "passo 44"
