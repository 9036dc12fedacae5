import pytest

from tests.feeds.outlet import Outlet
from tests.loopback import make_site, site  # noqa: F401


@pytest.fixture
def make_outlet(db, make_site, monkeypatch):  # noqa: F811
    monkeypatch.setattr("crawl.feeds.fulltext.DELAY", 0)
    return lambda host="jornal.test": Outlet(make_site(host))


@pytest.fixture
def outlet(make_outlet):
    return make_outlet()
