"""Stores a small database of this release, from invented news, for later releases to open.

Run `python -m tests.installation.release` when a release is made, and commit what it writes.
"""

import json
import os
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import django

FOLDER = Path(__file__).parent / "releases"
ARTICLES = 40


def summary():
    """What an upgrade has to keep."""
    from crawl.models import Article
    from tests.installation.invented import contents

    places = ("external_id", "title", "membership__group", "membership__group__storyline")
    return {
        "articles": [list(row) for row in Article.objects.order_by("pk").values_list(*places)],
        "rows": {label: len(rows) for label, rows in contents().items() if rows},
    }


def store(version):
    from django.contrib.auth import get_user_model
    from django.core.management import call_command

    from newsbrowser.backups import making
    from stories import sample
    from tests.installation.invented import fill_empty_tables

    call_command("migrate", verbosity=0)
    with TemporaryDirectory() as folder:
        lines = sample.ARTICLES.read_bytes().splitlines(keepends=True)[:ARTICLES]
        (news := Path(folder, "news.jsonl")).write_bytes(b"".join(lines))
        call_command("import_articles", news)
    call_command("analyse")
    get_user_model().objects.create_superuser("rute")
    django.apps.apps.get_model("django_q.OrmQ").objects.all().delete()
    print("Left empty:", ", ".join(model.__name__ for model in fill_empty_tables()))
    making.write(FOLDER / f"{version}.sqlite3.gz")
    (FOLDER / f"{version}.json").write_text(json.dumps(summary(), ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    os.environ.pop("TEST_DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    project = tomllib.loads((FOLDER.parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    store(project["version"])
