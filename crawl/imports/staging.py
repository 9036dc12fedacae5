import pickle
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from crawl.drafts import Draft

# Batches stay short, so that other writers get their turn, and small however long the texts.
BATCH_ROWS = 900
BATCH_BYTES = 8_000_000


class Staged(NamedTuple):
    place: str
    draft: Draft


class Staging:
    """The last version of each article in an import, on disk so that memory stays flat.

    Storing each version as it is read would change a repeated article on every re-import.
    """

    def __init__(self) -> None:
        # With no name, SQLite uses a private file that goes with the process, even on a kill.
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE staged (identity TEXT UNIQUE, place TEXT, draft BLOB)")

    def put(self, place: str, draft: Draft) -> Staged | None:
        """Returns the earlier version, if this one replaces any."""
        identity = draft.identity()
        earlier = self._db.execute(
            "SELECT place, draft FROM staged WHERE identity = ?", [identity]
        ).fetchone()
        self._db.execute(
            "REPLACE INTO staged VALUES (?, ?, ?)", [identity, place, pickle.dumps(draft)]
        )
        return Staged(earlier[0], pickle.loads(earlier[1])) if earlier else None

    def batches(self) -> Iterator[dict[str, Draft]]:
        batch: dict[str, Draft] = {}
        size = 0
        for identity, data in self._db.execute("SELECT identity, draft FROM staged ORDER BY rowid"):
            batch[identity] = pickle.loads(data)
            size += len(data)
            if len(batch) >= BATCH_ROWS or size >= BATCH_BYTES:
                yield batch
                batch, size = {}, 0
        if batch:
            yield batch

    def close(self) -> None:
        self._db.close()
