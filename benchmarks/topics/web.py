"""`web-wikispeedia` as a site on loopback, and the draws of examples and start pages."""

import gzip
import json
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import NamedTuple
from urllib.parse import quote, unquote

EXAMPLES_FOR = 10
EXAMPLES_AGAINST = 40
STARTS = 10


class Entry(NamedTuple):
    title: str
    body: str
    links: list[str]
    subjects: set[str]


Wiki = dict[str, Entry]


@dataclass(frozen=True)
class Draw:
    like: list[str]
    unlike: list[str]
    starts: list[str]
    # The subject's pages, but for the examples.
    targets: set[str]


def load(folder: Path) -> Wiki:
    with gzip.open(folder / "pages.jsonl.gz", "rt", encoding="utf-8") as lines:
        return {
            row["id"]: Entry(
                row["title"],
                row["body"],
                row.get("links", []),
                {part for path in row.get("categories", []) for part in path.split(".")},
            )
            for row in map(json.loads, lines)
        }


def draw(wiki: Wiki, subject: str, number: int) -> Draw:
    """The start pages are off topic, and two links back from a target."""
    chance = random.Random(f"{subject} {number}")
    on_topic = {name for name, entry in wiki.items() if subject in entry.subjects}
    like = chance.sample(sorted(on_topic), EXAMPLES_FOR)
    unlike = chance.sample(sorted(wiki.keys() - on_topic), EXAMPLES_AGAINST)
    reached = targets = on_topic.difference(like)
    for _ in range(2):
        reached = {name for name, entry in wiki.items() if not reached.isdisjoint(entry.links)}
    starts = chance.sample(sorted(reached.difference(on_topic, unlike)), STARTS)
    return Draw(like, unlike, starts, targets)


class Site(ThreadingHTTPServer):
    """Serves each page's title, text and links, and nothing of its subjects."""

    request_queue_size = 128

    def __init__(self, wiki: Wiki) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.wiki = wiki
        # Each page asked for, and when.
        self.log: list[tuple[str, float]] = []

    def address(self, name: str) -> str:
        return f"http://127.0.0.1:{self.server_port}{_path(name)}"

    def html(self, name: str) -> str:
        title, body, links, _ = self.wiki[name]
        items = "".join(
            f'<li><a href="{_path(link)}">{escape(self.wiki[link].title)}</a></li>'
            for link in links
            if link in self.wiki
        )
        return (
            f"<!DOCTYPE html><html lang=en><head><title>{escape(title)}</title></head><body>"
            f"<h1>{escape(title)}</h1><p>{escape(body)}</p><ul>{items}</ul></body></html>"
        )


def name_in(address: str) -> str:
    return unquote(address.partition("/wiki/")[2])


@contextmanager
def served(wiki: Wiki) -> Iterator[Site]:
    with Site(wiki) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


def _path(name: str) -> str:
    return f"/wiki/{quote(name, safe='')}"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Site

    def do_GET(self) -> None:
        name = name_in(self.path)
        if name not in self.server.wiki:
            self.send_error(404)
            return
        self.server.log.append((name, time.perf_counter()))
        body = self.server.html(name).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments: object) -> None:
        pass
