"""Every word that was indexed, for spelling help."""

from functools import lru_cache

from stories.search import words
from stories.search.engines import engine


def spellings() -> dict[str, str]:
    """For each folded word, how it is written."""
    return _spellings(engine().vocabulary_stamp())


@lru_cache(maxsize=1)
def _spellings(stamp: object) -> dict[str, str]:
    found: dict[str, str] = {}
    for word in engine().vocabulary():
        # An accent is left out by mistake more often than it is put in.
        if word.isascii():
            found.setdefault(word, word)
        else:
            found[words.fold(word)] = word
    return found
