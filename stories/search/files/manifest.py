"""The index's folder, and the record of how far its files reach and what they should hold."""

import json
import os
import time
import zlib
from dataclasses import asdict, dataclass, field
from functools import lru_cache, partial
from pathlib import Path

from django.conf import settings

from stories.search.storage import VERSION

_RECHECK_SECONDS = 3600


def folder() -> Path:
    return Path(settings.DATA_DIR) / "search"


@dataclass
class Manifest:
    revision: int = 0
    languages: list[str] = field(default_factory=list)
    # Of each segment's file, which never changes once it is written.
    checksums: dict[str, int] = field(default_factory=dict)
    version: int = VERSION

    @classmethod
    def load(cls) -> "Manifest | None":
        try:
            manifest = cls(**json.loads((folder() / "state.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
        return manifest if manifest.version == VERSION else None

    def save(self, segments: list[str]) -> None:
        self.checksums = {name: self.checksums.get(name) or _checksum(name) for name in segments}
        draft = folder() / "state.draft"
        draft.write_text(json.dumps(asdict(self)))
        # Whoosh doesn't sync, and after a power cut the cursor must not be ahead of the index.
        for path in folder().iterdir():
            if path.is_file():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
        draft.replace(folder() / "state.json")

    def altered(self, segments: list[str]) -> list[str]:
        known = [name for name in segments if name in self.checksums]
        return [name for name in known if _checksum(name) != self.checksums[name]]


def _checksum(name: str) -> int:
    path = folder() / name
    return _read_checksum(path, path.stat().st_mtime_ns, time.monotonic() // _RECHECK_SECONDS)


@lru_cache(maxsize=1024)
def _read_checksum(path: Path, modified: int, period: float) -> int:
    checksum = 0
    with path.open("rb") as file:
        for block in iter(partial(file.read, 1 << 20), b""):
            checksum = zlib.crc32(block, checksum)
    return checksum
