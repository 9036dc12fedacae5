"""Saved news pages, against the titles, dates and passages that are expected of them."""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import lxml.html

from benchmarks.formats.checks import Check, difference
from crawl.extraction import PageText, read_page

# An expected day is the outlet's own, and all but one of the outlets are Brazilian.
OUTLETS_ZONE = ZoneInfo("America/Sao_Paulo")


def checks(folder: Path) -> Iterator[Check]:
    folder /= "portuguese"
    for line in (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines():
        expected = json.loads(line)
        file = folder / expected["file"]
        page = read_page(file.read_bytes(), expected.get("url", ""))
        yield Check("Saved pages", file, "; ".join(filter(None, _faults(page, expected, folder))))


def _faults(page: PageText, expected: dict[str, Any], folder: Path) -> Iterator[str]:
    yield difference("barrier", page.barrier, None)
    if "title" in expected:
        yield difference("title", page.title, expected["title"])
    if "T" in expected["date"]:
        yield difference("date", page.published, datetime.fromisoformat(expected["date"]))
    else:
        stated = page.published
        day = stated.astimezone(OUTLETS_ZONE).date() if isinstance(stated, datetime) else stated
        yield difference("date", str(day), expected["date"])
    if "body_file" in expected:
        body = lxml.html.fromstring((folder / expected["body_file"]).read_text(encoding="utf-8"))
        yield difference("text", page.text.split(), str(body.xpath("string()")).split())
    wanted, unwanted = (expected.get(f"body_must_{key}", []) for key in ("contain", "not_contain"))
    yield from (f"text lacks {part!r}" for part in wanted if part not in page.text)
    yield from (f"text has {part!r}" for part in unwanted if part in page.text)
