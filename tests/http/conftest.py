import pytest

from crawl.http import Client
from tests.loopback import make_site, site  # noqa: F401


@pytest.fixture
def http():
    with Client() as client:
        yield client
