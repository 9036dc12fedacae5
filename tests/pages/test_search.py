from datetime import timedelta

from stories.search import index
from tests.pages.factories import NOW, article, event


def test_results_fold_by_event_with_true_counts(get):
    wide = event(articles=[article("Trânsito parado"), article("Ponte fecha"), article("Pontes")])
    lone = [event("Ponte nova", NOW + timedelta(hours=n + 1)) for n in range(21)]
    event("Outro assunto")
    index.update()

    first, second = get("/search/", q="ponte"), get("/search/", q="ponte", page=2)

    assert "23 articles in 22 events" in first.text
    assert "found in 2 of 3 articles" in first.text
    assert "<mark>Ponte</mark> fecha" in first.text
    found = [result.event for page in (first, second) for result in page.context["results"]]
    assert found == [wide, *reversed(lone)]
    assert get("/search/", q="ponte", order="newest").context["results"][0].event == lone[-1]


def test_no_match_is_not_everything(get):
    event()
    index.update()
    assert "No article matches" in get("/search/", q="inexistente").text


def test_before_there_is_an_index(get):
    assert "Search will be ready" in get("/search/", q="ponte").text
