import pytest
from django.core.cache import cache
from django.utils import translation
from django.utils.html import strip_tags


@pytest.fixture
def get(client, db):
    """Fetches a page in English."""

    def fetch(path, status=200, **query):
        response = client.get(path, query or None, headers={"Accept-Language": "en"})
        assert response.status_code == status
        return response

    yield fetch
    translation.deactivate()
    cache.clear()


@pytest.fixture
def read(get):
    """A page's text on one line."""
    return lambda *args, **query: " ".join(strip_tags(get(*args, **query).text).split())
