import pytest
from django.utils import timezone

from stories.models import LinkedSite, LinkStructure, PageKeywords
from stories.topics.structure import queries, services, tasks
from tests.structure.web import add_beat, add_page


def keywords_of(topic, site):
    return queries.pages_of(queries.current(topic), site).get().keywords


def test_clusters_have_their_sites_hubs_and_keywords(topic):
    water, fire = queries.children(queries.current(topic), None)
    assert (water.size, water.hubs, water.keywords[0]) == (5, ["guia-agua.test"], "barragem")
    assert fire.leading_sites == [f"fogo{number}.test" for number in range(4)]
    assert "barragem" not in fire.keywords


def test_a_pages_keywords_are_its_own_nouns_as_its_cluster_weighs_them(topic):
    assert keywords_of(topic, "fogo1.test")[:2] == ["incêndio", "Dourofogo"]
    assert "Tejofogo" not in keywords_of(topic, "fogo1.test")
    assert keywords_of(topic, "sozinho.test")[0] == "bacalhau"


def test_sites_that_link_to_one_uncrawled_site_are_a_cluster(topic):
    for number in range(3):
        add_page(topic, f"junta{number}.test", "freguesia", ["anafre.test"])
    tasks.update(topic.pk)
    assert queries.current(topic).clusters.get(size=3).targets == ["anafre.test"]


def test_uploads_counterexamples_copies_and_broken_links_are_left_out(topic):
    add_page(topic, "", "Um ficheiro.")
    add_page(topic, "contra.test", "Um exemplo contra.", verdict=False)
    add_page(topic, "espelho.test", "", copy_of=topic.crawl.pages.first())
    for site in ("a.test", "b.test"):
        add_page(topic, site, "", ["[", "x" * 300])
    tasks.update(topic.pk)
    assert queries.current(topic).site_count == 12 + 2


def test_a_run_that_dies_leaves_the_last_result_and_the_next_clears_up(topic, monkeypatch):
    before = queries.current(topic)
    add_beat(topic, "mar", "pesca")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(services, "_sites", lambda *arguments: 1 / 0)
        tasks.update(topic.pk)
    assert queries.current(topic) == before
    tasks.update(topic.pk)
    assert LinkStructure.objects.get().clusters.count() == 3
    assert PageKeywords.objects.count() == LinkedSite.objects.count() == 17


def test_requests_that_piled_up_are_answered_by_one_run(topic):
    asked = timezone.now()
    tasks.update(topic.pk, asked)
    first = queries.current(topic)
    tasks.update(topic.pk, asked)
    assert queries.current(topic) == first


def test_all_goes_with_the_topic(topic):
    topic.crawl.delete()
    tasks.update(topic.pk)
    assert not (LinkStructure.objects.exists() or PageKeywords.objects.exists())


def test_a_cluster_within_another_has_its_own_name_and_sites(topic):
    for name, word in ("norte", "vinho"), ("sul", "cortiça"):
        add_beat(topic, name, f"lavoura lavoura {word}", 3)
    farms = [f"{name}{number}.test" for name in ("norte", "sul") for number in range(3)]
    add_page(topic, "campo.test", "lavoura", farms)
    tasks.update(topic.pk)
    structure = queries.current(topic)
    outer = structure.clusters.get(size=6)
    assert [site.name for site in queries.sites_in(structure, outer)] == farms
    assert outer.name.startswith("lavoura")
    for inner in queries.children(structure, outer):
        assert "lavoura" in inner.keywords and "lavoura" not in inner.name
        assert list(queries.holding(structure, inner.number)) == [outer, inner]
    assert [box["parent"] for box in queries.chart(structure, outer)[:2]] == [None, None]
    assert queries.children(structure, outer).count() == 2
