import pytest

from stories.analysis import sharing
from stories.analysis.sharing import SharedWorkers
from stories.models import SharedJob

pytestmark = pytest.mark.django_db

JOBS = [(f"note {number}", -number) for number in range(20)]
ANSWERS = [(f"note {number}", number) for number in range(20)]


def answers(call_for_help):
    return list(SharedWorkers(call_for_help).map(abs, JOBS, worth_it=True))


def test_the_writer_does_everything_if_nobody_helps():
    assert answers(lambda: None) == ANSWERS
    assert not SharedJob.objects.exists()


def test_helpers_answers_come_in_order():
    helped = []
    assert answers(lambda: helped.append(sharing.do_a_job())) == ANSWERS
    assert helped == [True] * len(JOBS)


def test_the_writer_takes_over_from_a_helper_that_died(monkeypatch):
    monkeypatch.setattr(sharing, "_PATIENCE_SECONDS", 0)
    assert answers(lambda: SharedJob.objects.update(is_taken=True)) == ANSWERS


def test_a_job_that_another_key_signed_is_not_unpickled(settings):
    def help_with_another_key():
        settings.SECRET_KEY = "another"
        sharing.do_a_job()

    with pytest.raises(OSError, match="another secret key"):
        answers(help_with_another_key)
