"""A long archive, made of one set again and again with other dates and names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from random import Random

from benchmarks.harness.sets import Row, published

_WORD = re.compile(r"[^\W\d_]{3,}")
_CONSONANTS = "bcdfglmnprstv"
# A country's own name, its capital and its parties stay in the news for years.
_LASTING_NAMES = 100


def periods(rows: Sequence[Row], count: int) -> Iterator[Row]:
    """The rows, which are oldest first, after `count - 1` earlier periods that are like them."""
    # Whole weeks, so that weekends stay quiet.
    length = timedelta(weeks=(published(rows[-1]) - published(rows[0])).days // 7 + 1)
    names = passing_names(rows)
    for back in range(count - 1, 0, -1):
        renamed = _renamed(names, back)
        for row in rows:
            yield row | {
                "id": f"{back}-{row['id']}",
                "url": row.get("url") and f"{row['url']}-{back}",
                "published": (published(row) - back * length).isoformat(),
                "title": _rewritten(row.get("title") or "", renamed),
                "body": _rewritten(row.get("body") or "", renamed),
            }
    yield from rows


def passing_names(rows: Sequence[Row]) -> list[str]:
    """Words that have a capital nine times in ten, but for the commonest."""
    uses = Counter(
        word
        for row in rows
        for key in ("title", "body")
        for word in _WORD.findall(row.get(key) or "")
    )
    names = [
        word
        for word, count in uses.most_common()
        if word[0].isupper() and count > 9 * uses[word.lower()]
    ]
    return names[_LASTING_NAMES:]


def _renamed(names: list[str], seed: int) -> dict[str, str]:
    others = "".join(Random(seed).sample(_CONSONANTS, len(_CONSONANTS)))
    cipher = str.maketrans(_CONSONANTS + _CONSONANTS.upper(), others + others.upper())
    return {name: name.translate(cipher) for name in names}


def _rewritten(text: str, renamed: dict[str, str]) -> str:
    return _WORD.sub(lambda word: renamed.get(word[0], word[0]), text)
