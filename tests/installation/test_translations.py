import gettext
import shutil
import subprocess
from io import BytesIO
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
@pytest.mark.parametrize(
    "source", sorted(ROOT.glob("*/locale/*/*/*.po")), ids=lambda path: str(path.relative_to(ROOT))
)
def test_compiled_catalogue_is_current(source):
    """They are committed, so that installing needs no gettext."""
    fresh = subprocess.check_output(["msgfmt", "-o", "-", source])

    assert messages(source.with_suffix(".mo").read_bytes()) == messages(fresh)


def messages(compiled):
    return gettext.GNUTranslations(BytesIO(compiled))._catalog | {"": "header"}
