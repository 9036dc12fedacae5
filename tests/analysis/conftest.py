import pytest

from stories.analysis import pipelines


@pytest.fixture(autouse=True)
def _no_failed_downloads(monkeypatch):
    monkeypatch.setattr(pipelines, "_next_attempts", {})
