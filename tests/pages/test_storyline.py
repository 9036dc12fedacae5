from datetime import timedelta

import pytest

from stories.models import Storyline
from tests.pages.factories import NOW, article, chain, event, saga

pytestmark = pytest.mark.django_db
DAY = timedelta(days=1)
SENTENCE = "A ponte de Valdouro fechou hoje ao trânsito, e só deve reabrir depois do inverno."


def test_the_name_stands_everywhere_and_the_headline_where_it_is_blank(get, read):
    first = event("Ponte fecha")
    storyline = chain(first, event("Ponte abre", NOW + DAY), name="Obras em Valdouro")
    pages = ["/", "/timeline/", f"/timeline/?storyline={storyline.pk}", first.get_absolute_url()]
    for path in [*pages, storyline.get_absolute_url(), f"/timeline/events/{first.pk}/"]:
        assert "Obras em Valdouro" in read(path), path
    assert get("/api/v1/timeline").json()["storylines"][0]["name"] == "Obras em Valdouro"

    Storyline.objects.update(name="")
    assert get("/api/v1/timeline").json()["storylines"][0]["name"] == "Ponte fecha"


@pytest.fixture
def summed_up():
    report = article("Ponte fecha", f"{SENTENCE} Há barcos.", url="https://example.org/a")
    first, second = event(articles=[report]), event("Ponte abre", NOW + DAY)
    gone, elsewhere = [9000, "Apagada"], [event().lead_id, "Título"]
    summary = [[report.pk, SENTENCE], gone, elsewhere, [second.lead_id, "Ponte abre"]]
    return chain(first, second, summary=summary)


def test_the_summary_is_dated_and_linked_to_events_and_publishers(get, read, summed_up):
    url = summed_up.get_absolute_url()
    assert f"so far 20 Jul {SENTENCE} Gazeta 21 Jul Ponte abre Jornal 0 Timeline" in read(url)
    page = get(url).text
    assert f'"{summed_up.events.earliest("started").get_absolute_url()}" lang="pt">A ponte' in page
    assert 'href="https://example.org/a"' in page


@pytest.mark.parametrize(
    ("limit", "shown"), [(75, SENTENCE.replace(" inverno.", "…")), (30, "Ponte fecha")]
)
def test_the_summary_stops_where_the_excerpt_does(get, summed_up, settings, limit, shown):
    settings.EXCERPT_CHARACTERS = limit
    response = get(summed_up.get_absolute_url())
    assert response.context["summary"][0][0] == shown
    assert "inverno" not in response.text


def test_turning_points_unless_the_summary_has_them_all(get):
    events = [event(str(n), NOW + n * DAY, is_turning_point=n != 1) for n in range(3)]
    first, _, last = ([each.lead_id, each.headline] for each in events)
    url = chain(*events, summary=[first]).get_absolute_url()
    assert get(url).context["turning_points"] == events[::2]

    Storyline.objects.update(summary=[first, last])
    response = get(url)
    assert response.context["turning_points"] == []
    assert response.text.count('aria-label="Turning point"') == 2


def test_the_latest_are_the_newest_and_the_widest_before_it(get):
    sizes = [9] + [1] * 11 + [3, 1, 2, 4, 1, 1]
    storyline = chain(*(event(str(n), NOW + n * DAY, size) for n, size in enumerate(sizes)))
    latest = get(storyline.get_absolute_url()).context["latest"]
    assert [each.headline for each in latest] == ["17", "15", "14", "12"]


def test_chapters_have_a_span_and_a_size_and_can_be_read_alone(get, read):
    events = [event(str(n), NOW + n * DAY, n + 1, chapter=at) for n, at in enumerate([0, 2, 0, 2])]
    url = chain(*events, chapters=["Fecho", "Vazio", "Obras"]).get_absolute_url()

    text = read(url)
    assert "1 Fecho 20 Jul – 22 Jul · 2 events, 4 articles" in text
    assert "3 Obras 21 Jul – 23 Jul · 2 events, 6 articles" in text
    assert "Vazio" not in text

    def listed(**query):
        return "".join(each.headline for each in get(url, **query).context["page"])

    assert listed(chapter=3) == "13"
    assert listed(chapter=1, order="newest") == "20"
    assert listed(chapter=4) == "0123"


def test_a_long_storyline_is_paged_and_charted_whole(get):
    url = saga("passo", 45, step=2 * DAY).get_absolute_url()
    second = get(url, page=2).context
    assert [each.headline for each in second["page"]] == [f"passo {n}" for n in range(40, 45)]
    assert len(second["timeline"].events) == 45
    assert get(url, order="newest").context["page"][0].headline == "passo 44"
