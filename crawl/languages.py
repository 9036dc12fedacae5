from functools import lru_cache

import langcodes

MAX_TAG_LENGTH = 35


def language_tag(text: str) -> str:
    """The standard spelling of a code such as `pt_br`, or nothing if it is no code."""
    return _standard(text) if 0 < len(text) <= MAX_TAG_LENGTH else ""


@lru_cache(maxsize=256)
def _standard(text: str) -> str:
    return langcodes.standardize_tag(text) if langcodes.tag_is_valid(text) else ""
