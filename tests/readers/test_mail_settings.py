import pytest
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string

from newsbrowser import environment
from newsbrowser.serving.schedule import REPEATING_TASKS
from stories.readers import digests
from tests.installation.conftest import Installation
from tests.installation.test_settings import show


def test_variables_become_djangos_settings(tmp_path):
    names = "EMAIL_PORT", "EMAIL_USE_SSL", "EMAIL_USE_TLS", "SITE_URL", "ALLOWED_HOSTS"
    variables = {"SMTP_SECURITY": "TLS", "SITE_URL": "https://News.example:8443/"}

    shown = Installation(tmp_path).run(*show(*names), **variables).stdout

    assert shown.startswith("465 True False https://news.example:8443 [")
    assert "'news.example'" in shown


@pytest.mark.parametrize(
    ("read", "value"),
    [
        (environment.origin, "news.example"),
        (environment.origin, "https://news.example/news"),
        (environment.mailbox, "News"),
        (environment.mailbox, "a@example.org\nBcc: b@example.org"),
        (lambda name: environment.number(name, 7, range(24)), "24"),
        (lambda name: environment.choice(name, "starttls", "tls"), "yes"),
    ],
)
def test_a_wrong_value_is_refused(monkeypatch, read, value):
    monkeypatch.setenv("NEWSBROWSER_X", value)
    with pytest.raises(ImproperlyConfigured, match="NEWSBROWSER_X must be"):
        read("X")


def test_the_digest_is_on_the_schedule():
    assert digests.send_due in map(import_string, REPEATING_TASKS)
