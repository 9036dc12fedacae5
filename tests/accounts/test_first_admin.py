import time

import pytest

from newsbrowser.accounts import first_admin
from newsbrowser.accounts.forms import AccountForm
from newsbrowser.accounts.models import User

pytestmark = pytest.mark.django_db

PASSWORD = "sete colinas e um rio"
FORM = {"username": "rute", "password1": PASSWORD, "password2": PASSWORD}


def test_link_creates_the_administrator_once(client):
    link = first_admin.link_path()
    assert "Criar o administrador" in client.get(link).text

    assert client.post(link, FORM).url == "/"

    user = User.objects.get()
    assert user.has_perms(["accounts.edit", "accounts.administer"]) and user.check_password(
        PASSWORD
    )
    assert client.session["_auth_user_id"] == str(user.pk)
    assert client.post(link, FORM | {"username": "outro"}).status_code == 404
    assert User.objects.count() == 1


def test_of_two_forms_sent_at_once_one_counts():
    forms = [AccountForm(FORM | {"username": name}) for name in ("ana", "rui")]
    assert all(form.is_valid() for form in forms)

    assert [first_admin.create(form) for form in forms] == [User.objects.get(), None]


def test_link_of_another_installation_is_refused(client, settings):
    link = first_admin.link_path()
    settings.SECRET_KEY = "another"

    assert client.post(link, FORM).status_code == 404
    assert not User.objects.exists()


def test_link_expires(client, monkeypatch):
    link = first_admin.link_path()
    later = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: later)

    assert client.get(link).status_code == 404


def test_weak_password_is_refused(client):
    weak = FORM | {"password1": "12345678", "password2": "12345678"}

    assert "password2" in client.post(first_admin.link_path(), weak).context["form"].errors
    assert not User.objects.exists()


def test_login_page_says_where_the_link_is_without_giving_it(client):
    page = client.get("/accounts/login/").text

    assert "Ainda não há administrador" in page
    assert "/setup/" not in page
