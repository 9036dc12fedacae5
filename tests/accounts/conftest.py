import pytest
from django.test import Client

from newsbrowser.accounts import roles
from newsbrowser.accounts.models import Role, User

PASSWORD = "três pontes velhas"


def account(name, role="reader"):
    user = User.objects.create_user(name, password=PASSWORD)
    roles.assign(user, Role(role))
    return user


def client_of(user):
    client = Client(headers={"Accept-Language": "en"})
    client.force_login(user)
    return client


def role_of(name):
    return roles.accounts().get(username=name).role


@pytest.fixture
def chief(db):
    return client_of(account("chief", "administrator"))
