import pytest
from django.core.management import CommandError, call_command

from newsbrowser.accounts import prompts, throttling
from tests.accounts.conftest import PASSWORD, account, client_of, role_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def typing(monkeypatch):
    return lambda text: monkeypatch.setattr(prompts, "getpass", lambda *prompt: text)


def test_an_added_account_is_a_reader_unless_told_and_needs_a_good_password(typing, client):
    typing("1234")
    with pytest.raises(CommandError, match="too short"):
        call_command("add_account", "rute")

    typing(PASSWORD)
    call_command("add_account", "rute")
    call_command("add_account", "rui", "--role", "editor")
    with pytest.raises(CommandError, match="already exists"):
        call_command("add_account", "rute")

    assert client.login(username="rute", password=PASSWORD)
    assert (role_of("rute"), role_of("rui")) == ("reader", "editor")


def test_a_reset_ends_sessions_and_lets_a_throttled_account_in(typing, client):
    old_session = client_of(account("rute", "administrator"))
    for _ in range(throttling.MOST_FOR_BOTH):
        client.post("/accounts/login/", {"username": "rute", "password": "wrong"})

    typing("sete colinas novas")
    with pytest.raises(CommandError, match="Administrators: rute"):
        call_command("reset_password", "ruth")
    call_command("reset_password", "rute")

    form = {"username": "rute", "password": "sete colinas novas"}
    assert client.post("/accounts/login/", form).status_code == 302
    assert old_session.get("/accounts/").status_code == 302
