"""Gets a language's spaCy pipeline when that language first appears."""

import logging
import time

from django.conf import settings

from dedup.text import downloads, languages

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 3600
_next_attempts: dict[str, float] = {}


def prepare(lang: str) -> None:
    """Never fails: without its pipeline, a language is read by the general method."""
    if lang not in downloads.PACKAGES or time.time() < _next_attempts.get(lang, 0):
        return
    _next_attempts[lang] = time.time() + _RETRY_SECONDS
    if lang == "ja" and not languages.has_sudachi():
        logger.warning("Japanese is read by the general method. Install the `ja` extra.")
    elif settings.DOWNLOAD_MODELS:
        try:
            downloads.fetch(lang)
        except downloads.DownloadError as error:
            logger.warning("%s. Using the general method until `fetch_models` succeeds.", error)
