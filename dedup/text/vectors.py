"""The word vectors of spaCy's medium pipelines, in tables that load at once and without spaCy."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from dedup.text import downloads
from dedup.text.words import Word, key_of

Vector = NDArray[np.float32]

DIMENSIONS = 300
NOTHING: Vector = np.zeros(DIMENSIONS, np.float32)


def fetch(lang: str) -> Path:
    """A language's table, which is made from its pipeline if it isn't there."""
    target = _path(lang)
    if not target.exists():
        _save(lang, *_read(downloads.download(*downloads.WITH_VECTORS[lang]) / "vocab"))
    return target


def meaning_of(words: Iterable[Word], lang: str) -> Vector:
    """The direction of the words' mean. All zeros if none has a vector on this machine."""
    if lang not in _tables:
        if lang not in downloads.WITH_VECTORS or not _path(lang).exists():
            return NOTHING
        _tables[lang] = _Table(_path(lang))
    total = sum((_tables[lang].vector_of(word.form) for word in words), NOTHING)
    return total / np.linalg.norm(total) if total.any() else NOTHING


class _Table:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self._keys, self._rows = stored["keys"], stored["rows"]
            self._vectors: Vector = stored["vectors"]
        self.vector_of = lru_cache(maxsize=50_000)(self._look_up)

    def _look_up(self, form: str) -> Vector:
        for key in np.array([key_of(form), key_of(form.lower())], np.uint32):
            at = self._keys.searchsorted(key)
            if at < len(self._keys) and self._keys[at] == key:
                return self._vectors[int(self._rows[at]), :]
        return NOTHING


_tables: dict[str, _Table] = {}


def _path(lang: str) -> Path:
    return downloads.cache_dir() / f"vectors-{lang}-{downloads.RELEASE}.npz"


def _read(folder: Path) -> tuple[dict[str, int], Vector]:
    from spacy.vocab import Vocab

    vocab = Vocab().from_disk(folder)
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    return rows, vocab.vectors.data


def _save(lang: str, rows: dict[str, int], vectors: Vector) -> None:
    """`rows` gives each form's vector. Many forms share one."""
    keys, places = np.array(sorted((key_of(form), row) for form, row in rows.items()), np.uint32).T
    centred = vectors - vectors.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True)
    with TemporaryDirectory(dir=downloads.cache_dir()) as scratch:
        whole = Path(scratch) / "table.npz"
        np.savez(whole, keys=keys, rows=places, vectors=centred)
        whole.replace(_path(lang))
