import gettext
import shutil
import subprocess
from pathlib import Path

import pytest
from django.core.management import call_command

ROOT = Path(__file__).parents[2]
CATALOGUE = Path("locale/pt/LC_MESSAGES/django.po")


@pytest.mark.skipif(not shutil.which("xgettext"), reason="gettext is not installed")
def test_the_compiled_portuguese_has_every_message_and_no_other(tmp_path, monkeypatch, settings):
    for name in ("stories", "templates"):
        ignored = shutil.ignore_patterns("accounts", "readers", "locale", "__pycache__")
        shutil.copytree(ROOT / name, tmp_path / name, ignore=ignored)
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    call_command("makemessages", locale=["pt"], verbosity=0)
    subprocess.run(["msgen", "-o", "used.po", CATALOGUE], check=True)
    subprocess.run(["msgfmt", "--use-fuzzy", "-o", "used.mo", "used.po"], check=True)

    assert messages(ROOT / "stories" / CATALOGUE.with_suffix(".mo")) == messages(Path("used.mo"))


def messages(compiled):
    with compiled.open("rb") as file:
        return set(gettext.GNUTranslations(file)._catalog)
