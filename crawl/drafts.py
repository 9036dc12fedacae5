import hashlib
from dataclasses import dataclass
from datetime import date, datetime

from crawl.addresses import address_key


@dataclass(frozen=True)
class Draft:
    """A cleaned article that is not stored yet."""

    source: str
    external_id: str
    url: str
    title: str
    body: str
    published: datetime | date | None
    lang: str
    category: str
    tags: list[str]

    def identity(self) -> str:
        parts: tuple[str, ...]
        if self.external_id:
            parts = ("id", self.source, self.external_id)
        elif self.url:
            parts = ("address", address_key(self.url))
        else:
            # The date counts, since a bulletin may have the same words every day.
            parts = ("text", self.source, self.title, self.body, str(self.published))
        return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()
