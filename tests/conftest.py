import pytest
from django.contrib.auth.models import Permission
from django.test import Client


@pytest.fixture(autouse=True)
def data_dir(settings, tmp_path):
    """Each test gets its own search index and locks."""
    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    return settings.DATA_DIR


@pytest.fixture
def editor(django_user_model):
    user = django_user_model.objects.create_user("editor")
    user.user_permissions.add(Permission.objects.get(codename="edit"))
    return user


@pytest.fixture
def editor_client(editor):
    client = Client()
    client.force_login(editor)
    return client
