import pytest
from django.contrib.auth.models import Permission

from tests.analysis.news import analyse
from tests.corrections.desk import distinct


@pytest.fixture
def news(db):
    """A fire on two days, and a bank."""
    analyse(distinct("a b c") + distinct("d e", day=3) + distinct("x y", "bank"))


@pytest.fixture
def colleague(django_user_model):
    user = django_user_model.objects.create_user("colleague")
    user.user_permissions.add(Permission.objects.get(codename="edit"))
    return user
