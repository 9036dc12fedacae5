from types import SimpleNamespace

import pytest

from newsbrowser.accounts.access import has_outside_name
from newsbrowser.serving import supervisor, web


def listener(address):
    return SimpleNamespace(getsockname=lambda: (address, 8000))


@pytest.mark.parametrize(
    ("address", "origin", "is_outside"),
    [
        ("127.0.0.2", "http://127.0.0.2:8000", False),
        ("::1", "http://[::1]:8000", False),
        ("192.0.2.7", "http://192.0.2.7:8000", True),
        ("0.0.0.0", "http://127.0.0.1:8000", True),
    ],
)
def test_only_loopback_is_served_without_login(settings, address, origin, is_outside):
    # Overriding a setting makes the fixture undo every later change.
    settings.PUBLIC = False

    web.allow_own_names(listener(address), address)

    assert web.origin(listener(address)) == origin
    assert origin.removeprefix("http://").removesuffix(":8000") in settings.ALLOWED_HOSTS
    assert has_outside_name() == is_outside


def test_silence_counts_only_while_no_worker_is_busy(monkeypatch):
    now = 0
    monkeypatch.setattr(supervisor, "monotonic", lambda: now)
    pulse = supervisor.Pulse(task_seconds=300)
    pulse.record(worker=1, is_busy=True)
    pulse.record(worker=2, is_busy=False)

    now = 200
    assert pulse.silence() < 0
    now = 340
    assert pulse.silence() == 40
    pulse.record(worker=1, is_busy=False)
    now = 345
    assert pulse.silence() == 5


def test_workers_whose_results_nobody_records_count_as_silent(monkeypatch):
    now = 0
    monkeypatch.setattr(supervisor, "monotonic", lambda: now)
    pulse = supervisor.Pulse(task_seconds=300)
    for now in range(41):  # noqa: B007
        pulse.record(worker=1, is_busy=True)
        pulse.record(worker=1, is_busy=False)

    assert pulse.silence() == 40
    pulse.record_result()
    assert pulse.silence() == 0
