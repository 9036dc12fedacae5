import pytest
from django.test import Client

from tests.review.desk import load_news


@pytest.fixture(autouse=True)
def _in_english(settings):
    settings.LANGUAGE_CODE = "en"


@pytest.fixture
def news(db):
    load_news()


@pytest.fixture
def colleague(django_user_model):
    client = Client()
    client.force_login(django_user_model.objects.create_superuser("colleague"))
    return client
