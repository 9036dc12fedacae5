from pathlib import Path
from typing import NamedTuple


class Check(NamedTuple):
    """What came of one file. A module's `checks(folder)` yields one for each of its files."""

    kind: str
    file: Path
    # How the result differs from what was expected, and why. Empty if it doesn't.
    exception: str = ""


def difference(what: str, found: object, expected: object) -> str:
    return "" if found == expected else f"{what} is {found!r:.80}, not {expected!r:.80}"
