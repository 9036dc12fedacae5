"""Gets a language's spaCy pipeline when that language first appears."""

import logging
import time
from collections.abc import Iterable

from django.conf import settings

from dedup.text import downloads, languages

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 3600
_next_attempts: dict[str, float] = {}


def prepare(langs: Iterable[str]) -> None:
    """Never fails: without its pipeline, a language is read by the general method."""
    for lang in sorted(downloads.PACKAGES.keys() & langs):
        if time.time() >= _next_attempts.get(lang, 0) and not _try_to_get(lang):
            _next_attempts[lang] = time.time() + _RETRY_SECONDS


def _try_to_get(lang: str) -> bool:
    if lang == "ja" and not languages.has_sudachi():
        logger.warning("Japanese is read by the general method. Install the `ja` extra.")
        return False
    if settings.DOWNLOAD_MODELS:
        try:
            downloads.fetch(lang)
        except downloads.DownloadError as error:
            logger.warning("%s. Using the general method until `fetch_models` succeeds.", error)
            return False
    return True
