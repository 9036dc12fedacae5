import pytest
from django.db import OperationalError, connection

from newsbrowser.accounts.models import User

pytestmark = pytest.mark.django_db

OUTSIDE = {"REMOTE_ADDR": "192.0.2.7"}


def test_reader_at_this_machine_needs_no_login(client):
    assert client.get("/").status_code == 200


@pytest.mark.parametrize("visitor", [OUTSIDE, {"HTTP_X_FORWARDED_FOR": "192.0.2.7"}])
def test_other_readers_log_in_unless_the_site_is_public(client, settings, visitor):
    assert client.get("/", **visitor).url == "/accounts/login/?next=/"

    settings.PUBLIC = True
    assert client.get("/", **visitor).status_code == 200


def test_site_with_an_outside_name_does_not_trust_loopback(client, settings):
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "news.example"]

    assert client.get("/").status_code == 302


def test_unknown_host_name_is_refused(client):
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400


def test_api_and_htmx_are_refused_in_their_own_way(client):
    assert client.get("/api/v1/timeline", **OUTSIDE).status_code == 401

    fragment = client.get("/", headers={"HX-Request": "true"}, **OUTSIDE)
    assert fragment["HX-Redirect"].startswith("/accounts/login/")


def test_log_in_and_out(client):
    User.objects.create_user("rute", password="certa")

    def log_in(password):
        client.post("/accounts/login/", {"username": "rute", "password": password}, **OUTSIDE)
        return client.get("/", **OUTSIDE).status_code

    assert log_in("errada") == 302
    assert log_in("certa") == 200
    client.post("/accounts/logout/", **OUTSIDE)
    assert client.get("/", **OUTSIDE).status_code == 302


def test_pages_are_portuguese_unless_english_is_chosen(client):
    assert "<h1>Entrar" in client.get("/accounts/login/", headers={"Accept-Language": "fr"}).text

    client.post("/language/", {"language": "en"}, **OUTSIDE)
    assert "<h1>Log in" in client.get("/accounts/login/").text


def test_health_is_open_to_all_and_follows_the_database(client):
    assert client.get("/healthz", **OUTSIDE).json()["status"] == "ok"

    def fail(*query):
        raise OperationalError

    with connection.execute_wrapper(fail):
        assert client.get("/healthz").status_code == 503
