import hashlib
import marshal
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from crawl.drafts import Draft, from_iso

# Batches stay short, so that other writers get their turn, and small however long the texts.
BATCH_ROWS = 4000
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
        self._db.execute(
            "CREATE TABLE staged (identity TEXT UNIQUE, has_id INTEGER, place TEXT, draft BLOB)"
        )
        self._digest = hashlib.blake2b(digest_size=16)
        self.rows = 0

    @property
    def fingerprint(self) -> str:
        return self._digest.hexdigest()

    def get(self, identity: str) -> Staged | None:
        query = "SELECT place, draft FROM staged WHERE identity = ?"
        found = self._db.execute(query, [identity]).fetchone()
        return Staged(found[0], _unpack(found[1])) if found else None

    def put(self, place: str, draft: Draft) -> Staged | None:
        """Returns the earlier version, if this one replaces any."""
        identity = draft.identity()
        self._digest.update(identity.encode())
        row = (identity, bool(draft.external_id), place, _pack(draft))
        if self._db.execute("INSERT OR IGNORE INTO staged VALUES (?, ?, ?, ?)", row).rowcount:
            self.rows += 1
            return None
        earlier = self.get(identity)
        self._db.execute("REPLACE INTO staged VALUES (?, ?, ?, ?)", row)
        return earlier

    def batches(self) -> Iterator[dict[str, Draft]]:
        """Rows without an id come first, or a row with one at their address would absorb them."""
        batch: dict[str, Draft] = {}
        size = 0
        query = "SELECT identity, draft FROM staged WHERE has_id = ? ORDER BY rowid"
        for has_id in (False, True):
            for identity, data in self._db.execute(query, [has_id]):
                batch[identity] = _unpack(data)
                size += len(data)
                if len(batch) >= BATCH_ROWS or size >= BATCH_BYTES:
                    yield batch
                    batch, size = {}, 0
        if batch:
            yield batch

    def close(self) -> None:
        self._db.close()


def _pack(draft: Draft) -> bytes:
    """Takes the address's hash along, so that it isn't worked out while the database is locked."""
    published = draft.published and draft.published.isoformat()
    return marshal.dumps(vars(draft) | {"published": published, "address_hash": draft.address_hash})


def _unpack(data: bytes) -> Draft:
    values = marshal.loads(data)
    values["published"] = from_iso(values["published"])
    # Past the constructor, which would drop the hash.
    draft = object.__new__(Draft)
    vars(draft).update(values)
    return draft
