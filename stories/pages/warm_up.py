"""Loads what the first reader would otherwise wait for.

The pages import the analysis only when they call it. Every command loads their addresses for
Django's checks, and would lose a second or more to SciPy and spaCy.
"""

import gc
from importlib import import_module

from django.conf import settings

from stories.models import Cursor
from stories.pages import assets
from stories.search import vocabulary


def warm_up() -> None:
    from dedup.text import languages

    for module in ("stories.analysis.novelty", "stories.analysis.reasons"):
        import_module(module)
    for code in {settings.LANGUAGE_CODE, *Cursor.get().versions}:
        languages.untagged(code).read(["Newsbrowser"])
    assets.compressed_plotly()
    vocabulary.spellings()
    # All this stays for good, and each full collection would stall a request to look through it.
    gc.freeze()
