import pytest
from django.core.management import CommandError, call_command

from newsbrowser.accounts.models import User
from newsbrowser.management.commands import add_reader

pytestmark = pytest.mark.django_db


def test_a_reader_is_no_administrator_and_needs_a_good_password(monkeypatch, client):
    monkeypatch.setattr(add_reader, "getpass", lambda *prompt: "1234")
    with pytest.raises(CommandError, match="too short"):
        call_command("add_reader", "rute")

    monkeypatch.setattr(add_reader, "getpass", lambda *prompt: "três pontes velhas")
    call_command("add_reader", "rute")
    with pytest.raises(CommandError, match="already exists"):
        call_command("add_reader", "rute")

    assert client.login(username="rute", password="três pontes velhas")
    assert not User.objects.get().is_superuser
