"""What is loaded when: the analysis by the server, and Plotly by the browser."""

import gzip
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from tests.pages.factories import event

SLOW = ["scipy", "spacy", "stories.analysis.novelty", "stories.analysis.reasons"]
PROBE = f"""
import sys, django
django.setup()
from django.core.management import call_command
from newsbrowser.database import ensure_migrated
from stories.pages.warm_up import warm_up

def loaded():
    return sum(name in sys.modules for name in {SLOW})

ensure_migrated()
call_command("check")
before = loaded()
warm_up()
print(before, loaded())
"""


def test_commands_load_no_analysis_and_the_warm_up_loads_it_all(tmp_path):
    variables = {"DJANGO_SETTINGS_MODULE": "newsbrowser.settings"}
    probe = subprocess.run(
        [sys.executable, "-c", PROBE],
        env=os.environ | variables | {"NEWSBROWSER_DATA_DIR": str(tmp_path / "new")},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=True,
    )
    assert probe.stdout.splitlines()[-1] == f"0 {len(SLOW)}"


def test_plotly_is_compressed_versioned_and_cached(get, client):
    event()
    path = f"/assets/plotly-{version('plotly')}.min.js"
    assert path in get("/timeline/").text

    plain, packed = get(path), client.get(path, headers={"Accept-Encoding": "gzip, br"})

    assert b"plotly.js v" in plain.content[:100]
    assert packed["Content-Encoding"] == "gzip"
    assert gzip.decompress(packed.content) == plain.content
    assert packed["Cache-Control"] == "public, max-age=31536000, immutable"
    assert "Accept-Encoding" in packed["Vary"]
    get("/assets/plotly-0.1.min.js", 404)
