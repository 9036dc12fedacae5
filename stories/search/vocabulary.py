"""Every word that was indexed, in a plain file: Whoosh takes a second to list its terms."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from stories.search import storage, words

SHORTEST = 3


def add(written: Iterable[str]) -> None:
    lines = {word.lower() for word in written if len(word) >= SHORTEST and word.isalpha()}
    with _path().open("a", encoding="utf-8") as file:
        file.writelines(f"{word}\n" for word in sorted(lines.difference(_read(_path()))))


def spellings() -> dict[str, str]:
    """For each folded word, how it is written."""
    return _spellings(_path(), _path().stat().st_mtime_ns) if _path().exists() else {}


@lru_cache(maxsize=1)
def _spellings(path: Path, changed: int) -> dict[str, str]:
    found: dict[str, str] = {}
    for word in _read(path):
        # An accent is left out by mistake more often than it is put in.
        if word.isascii():
            found.setdefault(word, word)
        else:
            found[words.fold(word)] = word
    return found


def _path() -> Path:
    return storage.folder() / "words.txt"


def _read(path: Path) -> list[str]:
    return path.read_text("utf-8", errors="ignore").split()
