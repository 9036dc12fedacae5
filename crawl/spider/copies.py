"""Finds pages with the same content, by MinHash over runs of four words."""

from collections.abc import Iterable

import numpy as np

from dedup.text.words import Word

# The share of their runs that two pages have in common, from which one is a copy.
SAME = 0.8
# Two pages that say next to nothing may still have different links.
FEWEST_WORDS = 12

_RUN = 4
_HASHES = 64
# Unlike the generators' methods, a bit generator's stream never changes between NumPy versions.
_ODD_NUMBERS = np.random.PCG64(0).random_raw(_RUN + _HASHES) | np.uint64(1)


def sketch_of(words: list[Word]) -> bytes:
    if len(words) < FEWEST_WORDS:
        return b""
    keys = np.array([word.key for word in words], np.uint64)
    runs = np.lib.stride_tricks.sliding_window_view(keys, _RUN) @ _ODD_NUMBERS[:_RUN]
    least = np.outer(runs, _ODD_NUMBERS[_RUN:]).min(axis=0) >> np.uint64(24)
    return bytes(least.astype("<u4").tobytes())


class Originals:
    """The sketches of a crawl's pages, by each page's key."""

    def __init__(self, sketches: Iterable[tuple[int, bytes]]) -> None:
        self._keys: list[int] = []
        self._sketches = bytearray()
        for key, sketch in sketches:
            self.add(key, sketch)

    def add(self, key: int, sketch: bytes) -> None:
        if sketch:
            self._keys.append(key)
            self._sketches += sketch

    def find(self, sketch: bytes) -> int | None:
        if not sketch or not self._keys:
            return None
        known = np.frombuffer(self._sketches, "<u4").reshape(-1, _HASHES)
        agreement = (known == np.frombuffer(sketch, "<u4")).mean(axis=1)
        best = int(agreement.argmax())
        return self._keys[best] if agreement[best] >= SAME else None
