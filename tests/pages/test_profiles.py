from datetime import timedelta

from crawl.models import Source
from stories.pages import profiles
from stories.search import index
from tests.pages.factories import NOW, event, saga


def lanes(response):
    return [(lane.storyline, lane.articles) for lane in response.context["lanes"]]


def test_a_name_has_its_volume_and_storylines(get):
    small = saga("Chega vota", 2, NOW - timedelta(days=1), timedelta(days=1))
    big = saga("Chega protesta", 2, outlets=2)
    saga("Chegou o verão", 3)
    lone = event("Chega cresce", keywords={"entities": [["Chega", 1]], "words": [["voto", 1]]})
    index.update()

    response = get("/names/", name="Chega")

    assert response.context["volume"][-2:] == [1, 6]
    assert lanes(response) == [(big, 4), (small, 2)]
    links = get(lone.get_absolute_url()).text
    assert 'href="/names/?name=Chega"' in links
    assert 'href="/search/?q=voto"' in links
    assert "No article was found" in get("/names/", name="Ninguém").text


def test_an_outlet_has_only_its_own_articles(get, read):
    shared = saga("Ponte", 3, outlets=2)
    saga("Golo", 2)
    index.update()
    path = f"/outlets/{Source.objects.get(name='Jornal 1').pk}/"

    assert lanes(get(path)) == [(shared, 3)]
    assert "3 articles in 3 events" in read(path)
    assert "Jornal 0 5 articles Jornal 1 3 articles" in read("/outlets/")
    get("/outlets/999/", 404)


def test_a_busy_outlet_starts_with_its_latest_whole_days_and_offers_the_rest(read, monkeypatch):
    monkeypatch.setattr(profiles, "MOST_ARTICLES", 3)
    saga("Ponte", 6, step=timedelta(hours=12))
    index.update()
    path = f"/outlets/{Source.objects.get().pk}/"

    assert "4 articles in 4 events" in read(path)
    assert "covers those since 21 Jul 2025. Include the earlier ones" in read(path)
    whole = read(path, **{"from": "2025-07-20"})
    assert "6 articles in 6 events" in whole
    assert "earlier ones" not in whole
