import pytest
from django.utils import translation


@pytest.fixture
def get(client, db):
    """Fetches a page in English."""

    def fetch(path, status=200, **query):
        response = client.get(path, query or None, headers={"Accept-Language": "en"})
        assert response.status_code == status
        return response

    yield fetch
    translation.deactivate()
