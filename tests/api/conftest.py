from tests.readers.conftest import get, post, reader  # noqa: F401
