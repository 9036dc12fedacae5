import pytest


@pytest.fixture(autouse=True)
def data_dir(settings, tmp_path):
    """Each test gets its own search index and locks."""
    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    return settings.DATA_DIR
