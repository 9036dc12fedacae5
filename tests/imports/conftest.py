from tests.crawl.conftest import run_import  # noqa: F401
