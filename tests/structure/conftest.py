import pytest

from stories.topics.structure import tasks
from tests.structure.web import two_beats


@pytest.fixture
def topic(db):
    topic = two_beats()
    tasks.update(topic.pk)
    return topic
