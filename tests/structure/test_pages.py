import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.module_loading import import_string
from django_q.models import OrmQ

from stories.topics.structure import queries, tasks
from tests.structure.web import MARKUP, add_beat, add_page

PATHS = ["", "clusters/0/", "clusters/0/panel/", "similar/?site=agua0.test"]


def address(topic, path=""):
    return reverse("structure:tree", args=[topic.pk]) + path


@pytest.mark.parametrize("path", [*PATHS, "update/"])
def test_only_editors_get_in(topic, client, django_user_model, path):
    assert client.get(address(topic, path)).status_code == 302
    client.force_login(django_user_model.objects.create_user("reader"))
    assert client.get(address(topic, path)).status_code == 403


@pytest.mark.parametrize("path", PATHS)
def test_text_stays_text_and_queries_do_not_grow(topic, editor_client, path):
    def count():
        with CaptureQueriesContext(connection) as made:
            response = editor_client.get(address(topic, path))
        assert response.status_code == 200
        assert MARKUP not in response.text
        return len(made)

    count()
    before = count()
    for name in "abc":
        add_beat(topic, name, "pesca", 9)
        add_page(topic, "agua0.test", name)
    tasks.update(topic.pk)
    assert count() == before


def test_the_list_holds_what_the_chart_does(topic, editor_client):
    response = editor_client.get(address(topic))
    assert ">guia-fogo.test</a>" in response.text
    assert ">agua4.test</a>" in response.text
    assert [box["size"] for box in response.context["boxes"] if not box["parent"]] == [5, 4]


def test_a_large_chart_keeps_to_the_largest_clusters(topic, monkeypatch):
    monkeypatch.setattr(queries, "CHART_CLUSTERS", 1)
    monkeypatch.setattr(queries, "CHART_SITES", 8)
    assert [box["size"] for box in queries.chart(queries.current(topic), None)] == [5]


@pytest.mark.parametrize("typed", ["fogo0.test", " https://WWW.fogo0.test/a?b "])
def test_sites_like_this_one(topic, editor_client, typed):
    site = editor_client.get(address(topic, "similar/"), {"site": typed}).context["site"]
    assert site.similar == [[f"fogo{number}.test", 1.0] for number in (1, 2, 3)]


@pytest.mark.parametrize("typed", ["", "outro.test", "http://[", "\0", "x" * 3000])
def test_an_unknown_site_is_said_to_be_so(topic, editor_client, typed):
    response = editor_client.get(address(topic, "similar/"), {"site": typed})
    assert "Esse site não está entre" in response.text


def test_the_button_queues_the_task(topic, editor_client):
    topic.structures.all().delete()
    assert "quando termina uma recolha" in editor_client.get(address(topic)).text
    assert editor_client.get(address(topic, "clusters/0/")).status_code == 404
    editor_client.post(address(topic, "update/"))
    task = OrmQ.objects.get().task
    import_string(task["func"])(*task["args"])
    assert queries.current(topic).clustered_count == 9
