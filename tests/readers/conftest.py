import pytest

from newsbrowser.accounts.models import User
from stories.readers import visits
from tests.pages.conftest import get, read  # noqa: F401


@pytest.fixture
def reader(client, db):
    """Rute, who is logged in."""
    user = User.objects.create_user("rute")
    client.force_login(user)
    return visits.record(user.pk)


@pytest.fixture
def post(client, reader):
    """Presses a button under /reader/, and gives the page that it leads to."""

    def press(path, **fields):
        headers = {"Accept-Language": "en"}
        response = client.post(f"/reader/{path}/", fields, headers=headers, follow=True)
        assert response.status_code == 200
        return response

    return press
